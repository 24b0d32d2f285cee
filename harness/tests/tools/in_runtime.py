"""For a test that builds its files with a package of one of the runtimes."""

import os
import re
import subprocess
import sys

from run_program import PROGRAM, skip


def installed(runtimes):
    listed = subprocess.run([PROGRAM, "backends"], capture_output=True, text=True).stdout
    return re.findall(rf"^({'|'.join(runtimes)}) .* yes", listed, re.MULTILINE)


def restart_in(*runtimes):
    """Starts the test again in the interpreter of one of these. Only CI installs one, the last."""
    if len(sys.argv) > 1:
        return
    found = installed(runtimes)
    if not found and not os.environ.get("CI"):
        skip(f"{runtimes[0]} is not installed; `slicecheck install {runtimes[0]}` installs it")
    said = subprocess.check_output([PROGRAM, "install", found[0] if found else runtimes[-1]], text=True)
    python = said.partition(": ")[2].strip()
    os.execv(python, [python, "-B", sys.argv[0], "--verbose"])
