"""`./setup.sh run` decides what to install. A stand-in for Python records what it chose."""

import pytest

from tests.support.stand_ins import Machine


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def locks_installed(machine):
    return [call.split()[-1] for call in machine.called("pip install") if " -r " in call]


def test_only_what_is_missing_is_installed(machine):
    done = machine.setup("run", "--data", "some folder")
    assert locks_installed(machine) == ["build.txt", "runtime.txt"]
    folder, *arguments = done.stdout.splitlines()
    assert folder == str(machine.folder)
    assert arguments[-3:] == ["serve", "--data", "some folder"]

    machine.setup("run")
    assert set(machine.calls) == {"python -V", "python -P -m companion serve"}

    machine.setup("run", "--voice")
    assert locks_installed(machine) == ["voice.txt"]
    assert machine.calls[-1].endswith("serve --voice")

    (machine.checkout / "requirements/runtime.txt").write_text("click==9\n")
    machine.setup("run")
    assert locks_installed(machine) == ["runtime.txt"]

    machine.setup("run", VERSION="3.13.5")
    assert locks_installed(machine) == ["build.txt", "runtime.txt"]


def test_a_moved_checkout_needs_no_network(machine):
    machine.setup("run")
    machine.checkout = machine.checkout.rename(machine.folder / "elsewhere")
    assert machine.setup("run").returncode == 0
    (relinking,) = machine.called("pip")
    assert "--no-index" in relinking


def test_a_first_run_that_was_cut_short_starts_afresh(machine):
    machine.fail("runtime.txt")
    done = machine.setup("run")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Check the network" in done.stderr
    (machine.checkout / ".venv/half-written").touch()
    machine.fail()
    assert machine.setup("run").returncode == 0
    assert not (machine.checkout / ".venv/half-written").exists()


def test_voice_that_cannot_be_fetched_spoils_nothing(machine):
    machine.setup("run")
    machine.fail("pip")
    assert machine.setup("run", "--voice").returncode == 1
    assert machine.setup("run").returncode == 0


@pytest.mark.parametrize(
    ("lacking", "advice"), [("version_info", "Python 3.11 or later"), ("ensurepip", "python3-venv")]
)
def test_a_python_that_will_not_do(machine, lacking, advice):
    machine.fail(lacking)
    done = machine.setup("run")
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert advice in line


def test_only_a_pi_shares_the_systems_packages(machine):
    machine.setup("run")
    assert not machine.called("--system-site-packages")
    (machine.root / "proc/device-tree").mkdir(parents=True)
    (machine.root / "proc/device-tree/model").write_text("Raspberry Pi 5 Model B\0")
    machine.fail("lgpio")
    done = machine.setup("run", VERSION="3.13.5", PYTHON="python3")
    assert machine.called("--system-site-packages")
    assert "apt install python3-lgpio" in done.stderr


def test_the_tests_get_their_programs_and_run_without_micropython(machine):
    machine.stand_in("dpkg-query", "case $* in *sox) exit 1 ;; esac; printf installed")
    machine.stand_in("id", "echo 1000")
    machine.stand_in("nproc", "echo 2")
    for name in ("apt-get", "sudo"):
        machine.stand_in(name)
    done = machine.setup("test", "-k", "a or b")
    assert locks_installed(machine)[-2:] == ["voice.txt", "test.txt"]
    (installing,) = machine.called("apt-get install")
    assert installing.startswith("sudo -n ")
    assert installing.endswith("recommends sox")
    assert "no micropython" in done.stderr
    assert machine.calls[-1] == "python -m pytest -n 4 --dist worksteal -k a or b"
