"""Where the program is, and how it is started."""

from __future__ import annotations

import os
import shutil
import signal
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent

# A wheel has the program inside the package. A build or an installed copy has the package in lib/slicecheck/python.
PROGRAM = (HERE / "prefix" if (HERE / "prefix").is_dir() else HERE.parents[3]) / "bin" / "slicecheck"


def environment() -> dict[str, str]:
    """Has the program run Python backends, runtimes and its own scripts with this interpreter."""
    return {**os.environ, "SLICECHECK_OWN_PYTHON": sys.executable}


def command_name() -> str:
    """What the user would type, for the commands that findings show."""
    script = Path(sysconfig.get_path("scripts"), "slicecheck")
    if not (HERE / "prefix").is_dir() or not script.exists():
        return str(PROGRAM)
    return "slicecheck" if shutil.which("slicecheck") == str(script) else str(script)


def main() -> NoReturn:
    """Becomes the program, so that signals and the exit status are its own."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(PROGRAM, [command_name(), *sys.argv[1:]], environment())
