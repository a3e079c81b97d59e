"""Builds a benchmark whose peer the tests do not need, and runs it: a .cu with nvcc, and a .cpp with OpenCL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness.command import ROOT

SKIPPED = 77  # as Meson counts it


def main() -> int:
    source = Path(sys.argv[1])
    build = Path(os.environ["SIMGPU_TEST_BUILD"])
    program = build / "tests" / source.stem
    compiler, flags = "c++", ["-l:libOpenCL.so.1", "-lfmt"]
    if source.suffix == ".cu":
        compiler, flags = "nvcc", ["-arch=native", "--extended-lambda", "-lcublas"]
    if shutil.which(compiler) is None:
        print(f"This machine has no {compiler}.")
        return SKIPPED
    own = [f"-I{ROOT / 'lib' / 'include'}", f"-L{build}", "-lsimgpu"]
    subprocess.run([compiler, "-std=c++20", "-O2", source, "-o", program, *own, *flags], check=True)
    paths = f"{build}{os.pathsep}{os.environ.get('LD_LIBRARY_PATH', '')}"
    return subprocess.run([program], env=os.environ | {"LD_LIBRARY_PATH": paths}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
