"""Measures what the checks cost as launches grow: peak memory against the bytes touched, and time against the size."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.command import SIMGPU

MEGABYTE = 10**6
INDEX = "size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;"
# The body, and the bytes of an element. Each has `a`, an element for each thread, and `flags`, some for each block.
KERNELS = {
    "words": ("a[i] = i; __syncthreads(); a[i ^ 1] += a[i ^ 1] & 1;", 4),
    "shared reads": ("a[i] = i; __syncthreads(); flags[blockIdx.x] = a[i ^ 1] + a[i ^ 2] >= 0 || true;", 4),
    "bytes": ("a[i] = i; __syncthreads(); flags[blockIdx.x] = a[i ^ 1] + a[i ^ 2] >= 0 || true;", 1),
    "atomics": ("a[i] = atomicAdd(flags + i % 7, 1);", 4),
    "last block": (
        """a[i] = 1; __threadfence();
        __shared__ bool last;
        __syncthreads();
        if (threadIdx.x == 0) last = atomicAdd(flags, 1) == gridDim.x - 1;
        __syncthreads();
        int sum = 0;
        if (last) for (size_t j = threadIdx.x; j < gridDim.x * blockDim.x; j += blockDim.x) sum += a[j];
        if (last) atomicAdd(flags + 1, sum);""",
        4,
    ),
    "chain": (
        """volatile int* done = flags;
        if (threadIdx.x == 0 && blockIdx.x > 0) { while (done[blockIdx.x - 1] == 0) {} __threadfence(); }
        __syncthreads();
        a[i] = blockIdx.x > 0 ? a[i - blockDim.x] + 1 : 0;
        __syncthreads();
        if (threadIdx.x == 0) { __threadfence(); done[blockIdx.x] = 1; }""",
        4,
    ),
    "lock": (
        """while (atomicCAS(flags, 0, 1) != 0) {}
        __threadfence(); a[i] = ++flags[1]; __threadfence();
        atomicExch(flags, 0);""",
        4,
    ),
}


def measure(body: str, element: int, items: int, elements: int, repeat: int = 1) -> tuple[float, int]:
    """The kernel's seconds, and the peak bytes of a process that finds it in the cache."""
    kind = {1: "signed char", 4: "int"}[element]
    source = f"__global__ void k({kind}* a, int* flags) {{ {INDEX} {body} }}"
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "k.cu").write_text(source)
        command = [SIMGPU, "run", f"{name}/k.cu", "--backend", "sim", "--checks", "all", "--kernel", "k", "--json"]
        arguments = ["--local", "128", f"i{8 * element}:{elements}", f"i32:{items // 128 + 7}=0"]
        subprocess.run([*command, "--global", "0", *arguments], capture_output=True, check=True)
        with subprocess.Popen(
            [*command, "--global", str(items), "--repeat", str(repeat), *arguments], stdout=subprocess.PIPE
        ) as process:
            report = json.loads(process.stdout.read() if process.stdout else "")
            usage = os.wait4(process.pid, 0)[2]
    if report["findings"]:
        raise RuntimeError(report["findings"][0]["message"])
    return report["kernel_seconds"], usage.ru_maxrss * 1024


def main() -> int:
    met = True
    small = 128 * 10000
    print(f"{'kernel':14}{'10x time':>9}{'touched MB':>12}{'peak MB':>9}{'limit MB':>10}")
    for name, (body, element) in KERNELS.items():
        sizes = (small, 10 * small)
        rounds = [[measure(body, element, items, items)[0] for items in sizes] for _ in range(3)]
        growth = min(large for _, large in rounds) / min(first for first, _ in rounds)
        touched = 20 * small * element
        peak = measure(body, element, 20 * small, 20 * small)[1]
        limit = (5 if element >= 4 else 16) * touched + 300 * MEGABYTE
        print(
            f"{name:14}{growth:9.1f}{touched / MEGABYTE:12.0f}{peak / MEGABYTE:9.0f}{limit / MEGABYTE:10.0f}",
            flush=True,
        )
        met &= growth <= 12 and peak <= limit
    snug, huge = (measure("a[i] = i;", 4, 2**18, elements)[1] for elements in (2**18, 10**10))
    print(f"1 MB of a 40 GB buffer: {(huge - snug) / MEGABYTE:.1f} MB more than a buffer of 1 MB")
    return 0 if met and huge - snug < 4 * MEGABYTE else 1


if __name__ == "__main__":
    sys.exit(main())
