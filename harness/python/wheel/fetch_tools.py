"""fetch_tools.py ENVIRONMENT.yml PREFIX CACHE: installs the pinned compiler and libraries, without conda."""

import asyncio
import os
import re
import sys
from pathlib import Path

import rattler

# What only the peers, the tests and the checkout's Python backends need.
LEFT_OUT = ("libtorch", "eigen", "catch2", "python", "numpy", "ml_dtypes")


async def fetch(environment: Path, prefix: Path, cache: Path) -> None:
    pins = re.findall(r"^ *- (([\w-]+)=\S+)", environment.read_text(), re.MULTILINE)
    records = await rattler.solve(
        ["conda-forge"],
        [pin for pin, name in pins if name not in LEFT_OUT],
        gateway=rattler.Gateway(cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(*map(Path, sys.argv[1:])))
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
