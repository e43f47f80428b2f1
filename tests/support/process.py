"""`companion serve` in a process of its own, on loopback."""

import os
import re
import subprocess
import sys

from tests.support.served import PATIENCE_S, PIN, Client


def serve_command(data, *flags, program=(sys.executable, "-m", "companion")):
    """Later flags override these. The serial port keeps it away from any real box."""
    loopback = ["--host", "127.0.0.1", "--port", "0", "--camera", "none", "--silent"]
    return [*program, "serve", *loopback, "--serial", f"{data}/no-box", "--data", str(data), *flags]


class Process(Client):
    """`with Process(serve_command(tmp_path)) as table:`. With `pin=None` the table makes one."""

    def __init__(self, command, pin=PIN, **popen):
        environment = os.environ | {"COMPANION_PIN": pin or "", "GPIOZERO_PIN_FACTORY": "mock"}
        options = {"env": environment, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, encoding="utf-8", **options | popen)
        self.banner = self.errors = ""

    def __enter__(self):
        for line in self.process.stdout:
            self.banner += line
            if pin := re.match(r"Host PIN: (\S+)", line):
                self.port, self.pin = int(re.search(r":(\d+)/", self.banner)[1]), pin[1]
                return self
        raise AssertionError(f"the table did not start: {self.process.communicate()[1]}")

    def __exit__(self, *error):
        self.process.terminate()
        self.errors = self.process.communicate(timeout=PATIENCE_S)[1]
