"""Sets qgen up in an environment of its own, .ci/.venv, and runs it. Needs only Python.

python .ci/start.py demo     the demo; any other qgen command works too
python .ci/start.py test     the tests; further arguments, such as -m thorough, go to pytest
python .ci/start.py check    ruff and mypy
"""

import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".ci" / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TESTED_VERSIONS = ROOT / ".ci" / "versions.txt"


def succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def installer() -> list[str]:
    """The command that runs pip for the environment, which is made if need be."""
    own_pip = [PYTHON, "-m", "pip"]
    if succeeds(*own_pip, "--version"):
        return own_pip
    # Debian and Ubuntu leave out the part of Python that puts pip into an environment.
    has_ensurepip = find_spec("ensurepip") is not None
    if not (has_ensurepip or find_spec("pip")):
        sys.exit('This Python has no pip. On Debian or Ubuntu: "sudo apt install python3-venv".')
    venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=has_ensurepip)
    return own_pip if has_ensurepip else [sys.executable, "-m", "pip", "--python", PYTHON]


def set_up(*, for_checks: bool) -> None:
    """Installs qgen, and again only if the requirements have changed or the folder has moved."""
    stamp = ENVIRONMENT / "installed"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    packages = ["--editable", "."]
    if for_checks:
        # Any warning fails a test, so a library's new release could fail code that has not changed.
        stamp = ENVIRONMENT / "installed-for-checks"
        wanted += TESTED_VERSIONS.read_bytes()
        packages = ["--editable", ".[dev]", "--constraint", str(TESTED_VERSIONS)]
    if stamp.is_file() and stamp.read_bytes() == wanted and succeeds(PYTHON, "-V"):
        return
    print(f"Setting up {ENVIRONMENT}. This is done once.", file=sys.stderr)
    install = ["install", "--quiet", "--disable-pip-version-check", *packages]
    if subprocess.call([*installer(), *install], cwd=ROOT):
        sys.exit("qgen could not be set up. Check the internet connection and try again.")
    stamp.write_bytes(wanted)


def run_tool(*arguments: str) -> int:
    return subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"qgen needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    job, *rest = arguments
    set_up(for_checks=job in ("test", "check"))
    if job == "test":
        return run_tool("pytest", "-n", "auto", "--dist", "loadfile", *rest)
    if job == "check":
        checks = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"])
        return int(sum(run_tool(*check) != 0 for check in checks) > 0)
    return subprocess.call([PYTHON, "-m", "qgen", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
