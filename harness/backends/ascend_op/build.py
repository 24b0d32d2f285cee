"""build.py OPERATOR CACHE: builds an Ascend operator project into CACHE/plugin.so, or says why not in CACHE/error."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from compiler import BuildError, Step, run_all, write_if_changed
from mapping import mapping_fields, read_file
from project import CHIPS, Project, entry_of, text_of

HERE = Path(__file__).parent
SETTINGS = json.loads((HERE / "settings.json").read_text())

# The kernel's type for each of the definition's that cases have.
TYPES = {
    **{f"DT_{name.upper()}": f"{name}_t" for bits in (8, 16, 32, 64) for name in (f"int{bits}", f"uint{bits}")},
    **{f"DT_{name.upper()}": name for name in ("bool", "float", "double", "complex32", "complex64")},
    "DT_FLOAT16": "half",
    "DT_BF16": "bfloat16_t",
    "DT_HIFLOAT8": "hifloat8_t",
    **{f"DT_FLOAT8_{name.upper()}": f"fp8_{name}_t" for name in ("e5m2", "e4m3fn", "e8m0")},
}

# The search learns from the host code's and the kernel's edges and comparisons, and reports name their lines.
# Some releases of addr2line take a header of DWARF 5 for the file that includes it.
TRACED = ["-gdwarf-4", "-g1", "-fsanitize-coverage=trace-pc,trace-cmp"]


def compiler() -> list[str]:
    return shlex.split(os.environ.get("CXX", "")) or [shutil.which(SETTINGS["compiler"]) or "g++"]


class Builder:
    def __init__(self, folder: Path, cache: Path) -> None:
        self.project = Project(folder)
        self.cache = cache
        self.given = read_file(folder)
        self.arch = self.choose_arch()

    def choose_arch(self) -> int:
        named = (
            {"a2": [2201], "950": [3510]}.get(str(self.given["chip"]).lower())
            if "chip" in self.given
            else self.project.archs()
        )
        if not named:
            raise BuildError('it names no simulated chip; "chip" in slicecheck.json can be "a2" or "950"')
        return named[0]

    def compile(self, label: str, source: Path, flags: list[str], folders: list[Path]) -> Step:
        output = self.cache / f"{source.stem}-{hashlib.sha256(bytes(source)).hexdigest()[:8]}.o"
        folders = [
            *folders,
            self.cache / "generated",
            *(HERE / "include" / part for part in ("toolkit", "host", "sim", "")),
        ]
        command = [*compiler(), "-std=c++20", "-w", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing", *flags]
        command += [f"-I{folder}" for folder in folders]
        return Step(
            label,
            output,
            [[*command, "-MMD", "-MF", str(output.with_suffix(".d")), "-c", str(source), "-o", str(output)]],
        )

    def link(self, name: str, objects: list[Path], flags: list[str]) -> Path:
        inputs = [*objects, HERE / "libslicecheck-ascend-op.a", HERE.parent.parent / "libslicecheck-ascend-sim.a"]
        # Our archives need the program's own libstdc++, which can be newer than the user's compiler.
        for runtime in filter(Path.exists, (HERE.parent / "bundled/libstdc++.so.6", Path(SETTINGS["runtime"]))):
            inputs.append(runtime)
            flags = [*flags, "-Xlinker", f"-rpath={runtime.resolve().parent}"]
        command = [
            *compiler(),
            *flags,
            *SETTINGS["link_flags"].split(),
            *map(str, inputs),
            "-o",
            str(self.cache / name),
        ]
        run_all("its program", [Step(name, self.cache / name, [command], inputs)])
        return self.cache / name

    def build_host(self) -> list[Path]:
        folders = self.project.include_folders("op_host")
        flags = ["-O1", "-DOP_TILING_LIB", f"-DASCEND_HOST_CHIPS={json.dumps(CHIPS[self.arch])[1:-1]}"]
        own = (self.project.folder, *self.project.dependencies)
        steps = [
            self.compile(path.name, path, flags + (TRACED if any(map(path.is_relative_to, own)) else []), folders)
            for path in self.project.host_sources(self.arch)
        ]
        run_all("the host code", steps)
        return [step.output for step in steps]

    def describe(self, host: list[Path]) -> tuple[str, dict[str, Any]]:
        """Also writes the tiling structs, which the toolkit makes for the kernel from the host's."""
        done = subprocess.run([self.link("describe", host, [])], capture_output=True, check=False)
        if done.returncode != 0:
            raise BuildError(f"its host code ended with status {done.returncode} as it was loaded")
        registry = json.loads(done.stdout.splitlines()[-1])
        defined = [(name, operator) for name, operator in registry["operators"].items() if operator["defined"]]
        if len(defined) != 1:
            raise BuildError(f"op_host defines {len(defined)} operators with OP_ADD, and must define one")
        name, operator = defined[0]
        if not operator["tiles"] or len(operator["outputs"]) != 1:
            raise BuildError(f"{name} must have a tiling for this chip, and one output")
        if len({len(operand["types"]) for operand in operator["inputs"] + operator["outputs"]}) != 1:
            raise BuildError(f"the operands of {name} list different numbers of types")
        classes = registry["classes"]
        lines = [*registry["structs"], f"using DefaultTilingData = {classes[name]};"] if name in classes else []
        write_if_changed(
            self.cache / "generated/kernel_tiling/kernel_tiling.h",
            "\n".join(["#pragma once", "#include <cstdint>", *lines, ""]),
        )
        return name, operator

    def kernel_folders(self) -> list[Path]:
        """The toolkit installs the op_kernel folders side by side, each under its operator's name."""
        installed = self.cache / "installed"
        (installed / "here").mkdir(parents=True, exist_ok=True)
        links = {folder.name: folder / "op_kernel" for folder in (self.project.folder, *self.project.dependencies)}
        for name, target in links.items():
            (installed / name).unlink(missing_ok=True)
            (installed / name).symlink_to(target)
        return [*self.project.include_folders("op_kernel"), installed / "here"]

    def kernel_step(
        self, source: Path, operator: dict[str, Any], types: dict[str, str], folders: list[Path]
    ) -> tuple[str, Step]:
        entry, is_template = entry_of(source)
        if is_template and not operator["instances"]:
            raise BuildError(f"{entry} is a template, and the host code has no ASCENDC_TPL_SEL for it")
        arguments = ", ".join(f"a[{i}]" for i in range(len(operator["inputs"]) + 3))
        instances = operator["instances"] if is_template else {}
        calls = [
            f"if (key == {key}U) return ::{entry}<{str(values)[1:-1]}>({arguments}), true;"
            for key, values in instances.items()
        ]
        inside = source.relative_to(self.project.folder / "op_kernel")
        symbol = "_".join(["kernel", *types.values()])
        text = "\n".join(
            [
                '#include "kernel_operator.h"\n#include "kernel_tiling/kernel_tiling.h"\n#include "mapping.h"',
                *(
                    f"#define DTYPE_{name} {TYPES[dtype]}\n#define ORIG_DTYPE_{name} {dtype}"
                    for name, dtype in types.items()
                ),
                f'#include "installed/{self.project.folder.name}/{inside}"',
                f'extern "C" const slicecheck::ascend_op::Kernel {symbol};',
                f"const slicecheck::ascend_op::Kernel {symbol}{{[](uint64_t key, uint8_t* const* a) {{",
                "slicecheck::ascend_sim::detail::g_tiling_key = key;",
                *(calls + ["return false;"] if is_template else [f"return ::{entry}({arguments}), true;"]),
                "}, []() -> const std::set<uint64_t>& {",
                "auto& keys = slicecheck::ascend_sim::detail::tested_keys();",
                *(f"keys.insert({key}U);" for key in instances),
                "return keys; }};\n",
            ]
        )
        # The instrumentation shows raw accesses to the simulator. Every other symbol becomes local, since the kernels
        # of two dtypes give different code the same names.
        flags = [
            "-O1",
            *TRACED,
            f"-D__NPU_ARCH__={self.arch}",
            "-DASCENDC_CPU_DEBUG",  # samples keep their <<<>>> launches behind this or the next
            "-D__CCE_KT_TEST__",
            "-fsanitize=thread",
            "-fno-gnu-unique",
            "-fno-threadsafe-statics",
        ]
        label = " ".join(dtype[3:].lower() for dtype in types.values()) or "all dtypes"
        step = self.compile(label, write_if_changed(self.cache / f"{symbol}.cpp", text), flags, folders)
        whole = str(step.output.with_suffix(".whole"))
        step.commands += [
            [*compiler(), "-r", "-nostdlib", "-Wl,--force-group-allocation", str(step.output), "-o", whole],
            [shutil.which(SETTINGS["objcopy"]) or "objcopy", f"--keep-global-symbol={symbol}", whole, str(step.output)],
        ]
        return symbol, step

    def build_kernels(self, name: str, operator: dict[str, Any]) -> tuple[list[str | None], list[Path]]:
        """One for each combination of the types that its sources mention."""
        settings = (operator["settings"].get(f"{chip}/opFile.value") for chip in CHIPS[self.arch])
        source = self.project.kernel_source(next(filter(None, settings), None), name)
        kernels = (folder / "op_kernel" for folder in (self.project.folder, *self.project.dependencies))
        code = "".join(text_of(path) for folder in kernels for path in folder.rglob("*") if path.is_file())
        operands = operator["inputs"] + operator["outputs"]
        used = [operand for operand in operands if re.search(rf"DTYPE_{re.escape(operand['name'].upper())}\b", code)]
        folders = self.kernel_folders()
        symbols: list[str | None] = []
        steps = {}
        for row in range(len(operands[0]["types"])):
            symbol = None
            if all(operand["types"][row] in TYPES for operand in operands):
                types = {operand["name"].upper(): operand["types"][row] for operand in used}
                symbol, step = self.kernel_step(source, operator, types, folders)
                steps[symbol] = step
            symbols.append(symbol)
        if not steps:
            raise BuildError(f"{name} takes no dtype that slicecheck has")
        run_all("the kernel", list(steps.values()))
        return symbols, [step.output for step in steps.values()]

    def build(self) -> None:
        host = self.build_host()
        name, operator = self.describe(host)
        fields = mapping_fields(name, operator, self.given)
        symbols, kernels = self.build_kernels(name, operator)
        text = "\n".join(
            [
                '#include "mapping.h"\nnamespace slicecheck::ascend_op {',
                *(f'extern "C" const Kernel {symbol};' for symbol in sorted(set(filter(None, symbols)))),
                "const Mapping& mapping() {",
                f'static const Mapping kMapping{{"{name}", {self.arch}, {fields},',
                "{" + ", ".join(f"&{symbol}" if symbol else "nullptr" for symbol in symbols) + "}};",
                "return kMapping; }}\n",
            ]
        )
        step = self.compile("its operands", write_if_changed(self.cache / "mapping.cpp", text), [], [])
        run_all("the mapping", [step])
        self.link(
            "plugin.so", [*host, *kernels, step.output], ["-shared", "-Wl,-u,slicecheck_get_backend,--no-undefined"]
        )


def main() -> int:
    folder, cache = map(Path, sys.argv[1:])
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        (cache / "error").unlink(missing_ok=True)
        try:
            Builder(folder, cache).build()
        except (BuildError, OSError) as error:
            (cache / "error").write_text(str(error), errors="replace")
            return 1
        except KeyboardInterrupt:
            return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
