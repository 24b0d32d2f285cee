"""The installed wheel's program. $TOOLS is the folder of the build's own dependencies."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

import slicecheck

COMMAND = Path(sys.executable).with_name("slicecheck")
PREFIX = slicecheck.PROGRAM.parents[1]


def run(*words, status=0):
    ran = subprocess.run([COMMAND, *words], capture_output=True, text=True, env={**os.environ, "PATH": "/nowhere"})
    assert ran.returncode == status, ran.stdout + ran.stderr
    return ran.stdout + ran.stderr


def test_it_needs_only_numpy_and_holds_its_licences():
    assert [need.partition(">")[0] for need in metadata.requires("slicecheck") if "extra" not in need] == ["numpy"]
    assert (Path(slicecheck.__file__).parent / "py.typed").exists()
    licences = {folder.name for folder in (PREFIX / "share/doc/slicecheck/licences").iterdir()}
    assert licences >= {"cli11", "dlpack", "fmt", "gcc", "libhwy", "nlohmann_json", "rapidcheck"}


def test_every_library_is_its_own_or_the_c_librarys():
    files = [file for file in PREFIX.rglob("*") if file.is_file()]
    for folder in ("bin", "lib"):
        assert [file for file in files if f"{os.environ['TOOLS']}/{folder}".encode() in file.read_bytes()] == []
    for file in [slicecheck.PROGRAM, *(file for file in files if file.suffix == ".so")]:
        for line in subprocess.check_output(["ldd", file], text=True).splitlines():
            name, _, place = line.strip().partition(" => ")
            if place and name.partition(".")[0] not in ("libc", "libm", "libdl", "libpthread", "librt"):
                assert place.startswith(str(PREFIX)), (file, line)


def test_the_default_run_is_clean_and_says_what_it_lacks():
    assert "no libtorch or eigen, so it runs only simd and ascend-sim" in run("fuzz", "--cases", "2000", "--seed", "1")
    assert "this build has no libtorch" in run("fuzz", "--backend", "libtorch", status=3)


def test_python_runs_it_as_a_module():
    ran = subprocess.run([sys.executable, "-m", "slicecheck", "fuzz", "--nonsense"], capture_output=True, text=True)
    assert ran.returncode == 2 and "--nonsense" in ran.stderr


def test_backends_runtimes_and_tools_use_its_interpreter(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sys, slicecheck\nDIALECTS, VERSION = ['numpy'], sys.prefix\n"
        "def run_slice(case, x): return x[slicecheck.index(case)]\n"
    )
    assert sys.prefix in run("fuzz", "--backend", f"py:{tmp_path}/mine.py", "--cases", "100", "--seed", "1")
    run("export", "--cases", "5", "--seed", "1", "--out", tmp_path / "bundle")
    case = {"op": "slice", "dialect": "onnx", "dtype": "int32", "shape": [3], "args": {"starts": [1], "ends": [3]}}
    (tmp_path / "case.json").write_text(json.dumps(case))
    assert metadata.version("onnxruntime") in run("replay", tmp_path / "case.json", "--backend", "onnxruntime")
    assert f"'openvino' (in {sys.executable}" in run("fuzz", "--backend", "openvino", status=3)


def test_the_command_becomes_the_program_and_gets_its_signals(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import pathlib, slicecheck\nDIALECTS = ['numpy']\ndef run_slice(case, x):\n"
        "    pathlib.Path('began').touch()\n    return x[slicecheck.index(case)]\n"
    )
    with subprocess.Popen([COMMAND, "fuzz", "--backend", "py:mine.py", "--time", "300"], cwd=tmp_path) as process:
        while not (tmp_path / "began").exists():
            assert process.poll() is None
            time.sleep(0.05)
        running = Path(f"/proc/{process.pid}/exe").resolve()
        process.send_signal(signal.SIGINT)
    assert (running, process.returncode) == (slicecheck.PROGRAM, 130)
