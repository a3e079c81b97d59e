"""Builds the programs of tests/programs with nvcc or its stand-in, and compares what they print."""

import math
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from harness.command import ROOT, SIMGPU
from harness.shell import output

FOLDER = ROOT / "tests" / "programs"
NAMES = [*sorted(path.stem for path in FOLDER.glob("*.cu")), "library"]
CC = [SIMGPU, "cc"]
# What each command printed on a GPU.
RECORDED = FOLDER / "printed"
CRASHES = ["null", "far", "misaligned", "assert", "trap"]
# Relative to a number, or to 1 if it is smaller. Any other program prints the same text everywhere.
TOLERANCES = {
    "complex_fft": 1e-8,
    "eigen_parallel_for": 1e-4,
    "managed_solver": 1e-8,
    "math_libraries": 1e-4,
    "mixed_precision": 1e-2,
    "transformer_step": 1e-4,
}
# GoogleTest names the folder that it was built in, and NVIDIA's cuBLAS prints what it refuses.
CHATTER = re.compile(r"^(Running main\(\) from| \*\* On entry to) .*\n", re.MULTILINE)
NUMBER = re.compile(r"(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?)")


def path_without_toolkit() -> str:
    return os.pathsep.join(folder for folder in os.get_exec_path() if not (Path(folder) / "nvcc").exists())


def build(compiler: Sequence[str], name: str, folder: Path, **variables: object) -> list[object]:
    """Returns the command that runs the program."""
    if name == "library":
        output("make", "-f", FOLDER / name / "Makefile", f"NVCC={shlex.join(compiler)}", cwd=folder, **variables)
        return [folder / "program", "--gtest_print_time=0"]
    flags = ["-arch=sm_90", "-std=c++17", "--extended-lambda", "--expt-relaxed-constexpr", "-I/usr/include/eigen3"]
    flags += ["-lcublas", "-lcufft", "-lcurand", "-lcusparse"]
    flags += ["-rdc=true"] * (name == "errors/kernel_mistakes")
    output(*compiler, *flags, FOLDER / f"{name}.cu", "-o", folder / "program", **variables)
    return [folder / "program"]


def agree(name: str, ours: str, theirs: str) -> bool:
    ours, theirs = CHATTER.sub("", ours), CHATTER.sub("", theirs)
    if name not in TOLERANCES:
        return ours == theirs
    tolerance = TOLERANCES[name]
    first, second = NUMBER.split(ours), NUMBER.split(theirs)
    return first[::2] == second[::2] and all(
        math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=tolerance)
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )
