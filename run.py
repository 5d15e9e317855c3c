"""Set up a private environment in .venv, if need be, and then:

    python run.py [OPTIONS]        open the lab (the options are those of manifold-lab)
    python run.py test [OPTIONS]   run the tests (the options are pytest's)
    python run.py lint             run ruff and mypy
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install the package and an extra. Once that is done, no network is needed again."""
    wanted = f"{ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / f"installed-{extra or 'lab'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv. The first time takes a minute or two.", flush=True)
    if not (PYTHON.exists() and any(HOME.glob("installed-*"))):
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", target], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above. It needs the network once.")
    for done in (stamp, HOME / "installed-lab"):
        done.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"manifold_lab needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    job = arguments[0] if arguments[:1] in (["test"], ["lint"]) else ""
    install(job)
    if job == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if job == "lint":
        checks = ["ruff", "check"], ["mypy"]
        return max(subprocess.call([PYTHON, "-m", *check], cwd=ROOT) for check in checks)
    lab = subprocess.Popen([PYTHON, "-m", "manifold_lab.cli", *arguments])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for JupyterLab, which asks first
    signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
    return lab.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
