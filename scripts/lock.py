"""Writes requirements/*.txt from pyproject.toml, and checks that a Pi has a wheel for each version.

Run `.venv/bin/python scripts/lock.py` after `./setup.sh test`. Each file lists only what it adds
to those before it. Versions stay as they are unless pyproject.toml or --upgrade moves them.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[1]
LOCKS = ROOT / "requirements"
HEADER = "# Written by scripts/lock.py from pyproject.toml.\n"
ON_THE_PI = ("runtime", "build", "voice")
PI_PLATFORM = "aarch64-manylinux_2_36"
"""Bookworm's glibc. Trixie's is newer, so it takes the same wheels."""
PI_PYTHONS = ("3.11", "3.13")


def wanted() -> dict[str, list[str]]:
    """What pyproject.toml asks for, by lock, in the order of installing."""
    file = tomllib.loads((ROOT / "pyproject.toml").read_text())
    project = file["project"]
    extras = project["optional-dependencies"]
    return {
        "runtime": project["dependencies"],
        # Hatchling asks for `editables` only when it links a checkout.
        "build": [*file["build-system"]["requires"], "editables~=0.3"],
        "voice": extras["voice"],
        "test": [line for line in extras["test"] if not line.startswith(project["name"])],
    }


def locked(*names: str) -> list[str]:
    paths = (LOCKS / f"{name}.txt" for name in names)
    lines = (line for path in paths if path.exists() for line in path.read_text().splitlines())
    return [line for line in lines if not line.startswith("#")]


def resolve(requirements: list[str], *flags: str, preferring: list[str] | None = None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "lock.txt")
        output.write_text("\n".join(preferring or []))
        uv = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "-o", str(output)]
        done = subprocess.run(
            [*uv, "--no-header", "--no-annotate", *flags], input="\n".join(requirements), text=True
        )
        if done.returncode:
            raise click.ClickException(f"No versions fit {' '.join(flags)}.")
        return output.read_text().splitlines()


def write_locks(upgrade: bool) -> None:
    groups, everywhere = wanted(), ("--universal", "--python-version", PI_PYTHONS[0])
    everything = [line for group in groups.values() for line in group]
    versions = resolve(everything, *everywhere, preferring=[] if upgrade else locked(*groups))
    asked: list[str] = []
    written: set[str] = set()
    for name, group in groups.items():
        asked += group
        lines = resolve(asked, *everywhere, preferring=versions)
        added = "".join(f"{line}\n" for line in lines if line not in written)
        (LOCKS / f"{name}.txt").write_text(HEADER + added)
        written.update(lines)


def check_wheels() -> None:
    for python in PI_PYTHONS:
        target = ("--python-platform", PI_PLATFORM, "--python-version", python)
        found = resolve(locked(*ON_THE_PI), *target, "--only-binary", ":all:")
        click.echo(f"Python {python} on {PI_PLATFORM}: wheels for all {len(found)} packages.")


@click.command(help=__doc__)
@click.option("--upgrade", is_flag=True, help="Move to the newest versions.")
@click.option("--check", is_flag=True, help="Only check the wheels.")
def main(upgrade: bool, check: bool) -> None:
    if not check:
        write_locks(upgrade)
    check_wheels()


if __name__ == "__main__":
    main()
