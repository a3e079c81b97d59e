"""Times a whole `simgpu run` of a small kernel, with an empty cache and with a full one.

The peer is Clang alone, compiling the same arithmetic as a C file.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.command import SIMGPU

SOURCES = {
    ".cl": "kernel void k(global float* y) { size_t i = get_global_id(0); y[i] = 2 * y[i] + sqrt(y[i]); }",
    ".cu": "__global__ void k(float* y) { int i = threadIdx.x; y[i] = 2 * y[i] + sqrtf(y[i]); }",
    ".c": "void k(float* y, int i) { y[i] = 2 * y[i] + __builtin_sqrtf(y[i]); }",
}
MOST_CUDA_OVER_OPENCL = 2
RUNS = 7


def seconds_of(command: list[str], cache: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | {"SIMGPU_CACHE_DIR": str(cache)}, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> int:
    times = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix, source in SOURCES.items():
            (folder / f"k{suffix}").write_text(source)
        clang = [os.environ.get("SIMGPU_TEST_CLANG", "clang-19"), "-O2", "-c", f"{name}/k.c", "-o", f"{name}/k.o"]
        peer = statistics.median(seconds_of(clang, folder) for _ in range(RUNS))
        print(f"Clang alone {peer:.3f} s")
        for suffix in (".cl", ".cu"):
            command = [SIMGPU, "run", f"{name}/k{suffix}", "--backend", "sim", "--kernel", "k", "--global", "256"]
            for state in ("cold", "cached"):
                caches = [folder / f"cache{run}" for run in range(RUNS)]
                seconds = statistics.median(seconds_of([*command, "f32:256=1"], cache) for cache in caches)
                print(f"{suffix} {state:7}{seconds:.3f} s, {seconds / peer:.1f} times Clang's")
                times[suffix, state] = seconds
    ratio = times[".cu", "cold"] / times[".cl", "cold"]
    print(f"With an empty cache, CUDA C++ takes {ratio:.2f} times as long (target {MOST_CUDA_OVER_OPENCL})")
    return 0 if ratio <= MOST_CUDA_OVER_OPENCL else 1


if __name__ == "__main__":
    sys.exit(main())
