"""A scratch copy of setup.sh, run where PATH holds only harmless tools and stand-ins that log."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
HARMLESS = (
    "bash cat chmod cksum cp cut dirname env grep head install ln mkdir mv readlink rm sed sleep "
    "touch tr"
)

# Each call is one line of the log. A call that matches a line of `failing` fails.
LOGGING = """#!/bin/sh
call="${0##*/} $*"
echo "$call" >>"$SCRATCH/log"
if echo "$call" | grep -q -f "$SCRATCH/failing"; then exit 1; fi
"""
PYTHON = r"""
case $* in
    -V) echo "Python ${VERSION:-3.11.2}" ;;
    *_base_executable*) echo "$0" ;;
    "-m venv"*) for last; do :; done; mkdir -p "$last/bin"; cp "$0" "$last/bin/python" ;;
    *"-m companion"*) printf '%s\n' "$PWD" "$@" ;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "root"
        self.checkout = folder / "my games" / "table companion"
        for name in ("scripts", "requirements"):
            shutil.copytree(ROOT / name, self.checkout / name)
        for name in ("setup.sh", "pyproject.toml"):
            shutil.copy(ROOT / name, self.checkout)
        (folder / "bin").mkdir()
        for name in HARMLESS.split():
            (folder / "bin" / name).symlink_to(shutil.which(name))
        self.stand_in("python3", PYTHON)
        self.fail()

    def stand_in(self, name, script=""):
        """`name` is a command, or a whole path."""
        path = self.folder / "bin" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(LOGGING + script)
        path.chmod(0o755)

    def fail(self, *patterns):
        (self.folder / "failing").write_text("".join(f"{pattern}\n" for pattern in patterns))

    def setup(self, *arguments, **environment):
        """Runs setup.sh from another folder. `calls` is then what it asked of the stand-ins."""
        (self.folder / "log").write_text("")
        scratch = {"SCRATCH": self.folder, "COMPANION_ROOT": self.root, "PATH": self.folder / "bin"}
        done = subprocess.run(
            [self.checkout / "setup.sh", *arguments],
            cwd=self.folder,
            env=scratch | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        self.calls = (self.folder / "log").read_text().splitlines()
        assert "not found" not in done.stderr
        return done

    def called(self, words):
        return [call for call in self.calls if words in call]
