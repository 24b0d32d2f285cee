"""Finds the sources and headers of an operator, in the layout of ops-math or of msOpGen."""

from __future__ import annotations

import os
import re
from pathlib import Path

from compiler import BuildError

# By __NPU_ARCH__: the names in a definition, and the folders of op_host that are for that chip alone.
CHIPS = {3510: ("ascend950", "ascend910_95"), 2201: ("ascend910b", "ascend910_93")}
CHIP_FOLDERS = {3510: ("arch35",), 2201: ("arch22", "arch32")}
# Subfolders of op_host for other chips, the aclnn interface, and tests.
NOT_HOST = r"arch\d+|ascend\w+|op_api|tests?"


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def code_of(path: Path) -> str:
    return re.sub(r"//[^\n]*|/\*.*?\*/", " ", text_of(path), flags=re.DOTALL)


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for part in ("op_host", "op_kernel"):
            if not (folder / part).is_dir():
                raise BuildError(f"there is no folder {folder / part}")
        lists = re.sub("#.*", "", text_of(folder / "CMakeLists.txt") + text_of(folder / "op_host/CMakeLists.txt"))
        named = " ".join(re.findall(r"DEPENDENCIES((?:\s+[a-z0-9_]+)+)", lists)).split()
        self.root = next((above for above in folder.parents if (above / "common/inc").is_dir()), folder)
        self.dependencies = [self.find_operator(name) for name in named]
        self.opbase = self.find_opbase()

    def find_operator(self, name: str) -> Path:
        for folder in (self.folder.parent / name, *sorted(self.root.glob(f"*/{name}"))):
            if folder.is_dir():
                return folder
        raise BuildError(f"it depends on the operator {name}, which is not beside it")

    def find_opbase(self) -> Path | None:
        if given := os.environ.get("SLICECHECK_OPBASE"):
            if not Path(given, "include/op_common").is_dir():
                raise BuildError(f"SLICECHECK_OPBASE is {given}, which has no include/op_common")
            return Path(given).resolve()
        places = [*self.root.glob("third_party/opbase"), *sorted(self.root.parent.glob("*opbase*"))]
        is_ours = self.root != self.folder
        return next((place for place in places if is_ours and (place / "include/op_common").is_dir()), None)

    def archs(self) -> list[int]:
        """The simulated chips that its definition names."""
        code = "".join(code_of(path) for path in self.folder.glob("op_host/**/*.cpp"))
        return [arch for arch, names in CHIPS.items() if any(f'"{name}"' in code for name in names)]

    def host_sources(self, arch: int) -> list[Path]:
        def sources(folder: Path) -> list[Path]:
            parts = [
                part
                for part in (folder / "op_host").glob("*")
                if part.name in CHIP_FOLDERS[arch] or not re.fullmatch(NOT_HOST, part.name)
            ]
            found = (path for part in (folder / "op_host", *parts) for path in part.glob("*.cpp"))
            return sorted(path for path in found if not path.name.startswith("aclnn_"))

        borrowed = [path for folder in self.dependencies for path in sources(folder) if "tiling" in path.name]
        shared = ("log/log.cpp", "op_host/tiling_util.cpp", "op_host/util/*.cpp")
        base = (
            [path for pattern in shared for path in sorted(self.opbase.glob(f"src/op_common/{pattern}"))]
            if self.opbase
            else []
        )
        return sources(self.folder) + borrowed + base

    def include_folders(self, side: str) -> list[Path]:
        folders = [self.folder / side, self.root, self.root / "common/inc"]
        if side == "op_host":
            folders += [self.root / "common/inc/op_api", self.root / "common/inc/op_host"]
        if self.opbase:
            common = self.opbase / "include/op_common"
            folders += [
                common.parent,
                common,
                common / side,
                self.opbase / "pkg_inc",
                self.opbase / "pkg_inc/op_common",
            ]
        return folders

    def kernel_source(self, named: str | None, operator: str) -> Path:
        sources = sorted(self.folder.glob("op_kernel/*.cpp")) or sorted(self.folder.glob("op_kernel/*/*.cpp"))
        stem = named or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", operator).lower()
        chosen = [path for path in sources if path.stem == stem] or sources
        if len(chosen) != 1:
            raise BuildError(f"there is no op_kernel/{stem}.cpp")
        return chosen[0]


def entry_of(source: Path) -> tuple[str, bool]:
    """The kernel's function, and whether it is a template."""
    entry = re.search(r"(template\s*<[^;{]*>\s*)?(?:\w+\s+)*?__global__[\w\s]*?\bvoid\s+(\w+)\s*\(", code_of(source))
    if entry is None:
        raise BuildError(f"{source.name} has no __global__ function")
    return entry[2], entry[1] is not None
