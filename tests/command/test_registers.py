"""A kernel that nvcc has built is held to the registers that its machine code has."""

import re
import subprocess
import sys

import pytest

from harness.checking import check
from harness.nvidia import NVCC, SHARED_RUNTIME
from harness.shell import output

KERNEL = """
template <int sums>
__global__ void gather(float* cells, int rounds) {
  float own[sums] = {};
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < sums; ++i) own[i] = own[i] * own[(i + 1) % sums] + cells[threadIdx.x] + i;
  }
  float total = 0;
#pragma unroll
  for (int i = 0; i < sums; ++i) total += own[i];
  cells[threadIdx.x] = total;
}
template __global__ void gather<90>(float*, int);
"""
# For each kernel: its registers, its largest block, the blocks of 96 and of 256 threads that are resident, and what a
# launch of the largest block and of one more warp gives.
PROGRAM = f"""#include <cstdio>
{KERNEL}
int main() {{
  float* cells;
  cudaMalloc(&cells, 1024 * sizeof(float));
  cudaMemset(cells, 0, 1024 * sizeof(float));
  for (auto* kernel : {{gather<4>, gather<40>, gather<66>, gather<90>, gather<150>}}) {{
    cudaFuncAttributes is;
    cudaFuncGetAttributes(&is, kernel);
    printf("%d %d", is.numRegs, is.maxThreadsPerBlock);
    for (int resident; int threads : {{96, 256}}) {{
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, 0);
      printf(" %d", resident);
    }}
    for (int threads : {{is.maxThreadsPerBlock, min(is.maxThreadsPerBlock + 32, 1024)}}) {{
      kernel<<<1, threads>>>(cells, 1);
      printf(" %d", cudaGetLastError());
    }}
    puts("");
  }}
}}
"""
ON_AN_H200 = """18 1024 21 8 0 0
47 1024 13 5 0 0
71 896 9 3 0 701
95 640 6 2 0 701
167 384 4 1 0 701
"""


def build(folder, *flags, text=PROGRAM):
    """Returns the registers that the assembler says it has used, in ascending order."""
    (folder / "main.cu").write_text(text)
    words = [NVCC, "-std=c++20", "-arch=sm_90", "main.cu", "--resource-usage", *SHARED_RUNTIME, *flags]
    said = subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stderr
    return sorted(int(count) for count in re.findall(r"[Uu]sed (\d+) registers", said))


def test_blocks_and_occupancy_are_those_of_a_gpu(tmp_path):
    build(tmp_path)
    done = check("--profile", "h100", "--", "./a.out", cwd=tmp_path).done
    assert (done.returncode, done.stdout) == (0, ON_AN_H200)


@pytest.mark.parametrize("flags", [["--compress-mode=size"], ["-maxrregcount=64"], ["-arch=sm_75"]], ids=str)
def test_the_count_is_the_assemblers_however_it_is_built(tmp_path, flags):
    registers = build(tmp_path, *flags)
    printed = check("--", "./a.out", cwd=tmp_path).done.stdout
    assert sorted(int(line.split()[0]) for line in printed.splitlines()) == registers


def test_relocatable_code_has_the_count_that_it_is_linked_with(tmp_path):
    build(tmp_path, "-dc")
    output(NVCC, "-arch=sm_90", "-dlink", f"-L{NVCC.parents[1] / 'lib'}", "main.o", "-o", "linked.o", cwd=tmp_path)
    output(NVCC, *SHARED_RUNTIME, "main.o", "linked.o", cwd=tmp_path)
    assert check("--profile", "h100", "--", "./a.out", cwd=tmp_path).done.stdout == ON_AN_H200


def test_a_launch_with_too_many_fails_the_run(tmp_path):
    (registers,) = build(tmp_path, text=KERNEL + "int main() { gather<90><<<1, 1024>>>(nullptr, 0); }")
    done = check("--allow-none", "--", "./a.out", cwd=tmp_path).done
    assert done.returncode == 2
    assert f"with {registers} registers each" in done.stderr


def test_the_driver_reads_them_from_a_fat_binary_and_refuses_a_damaged_one(tmp_path):
    (registers,) = build(tmp_path, "-fatbin", "--compress-mode=none", text=KERNEL)
    program = """
from ctypes import CDLL, byref, c_int, c_void_p
cuda, context, module, kernel, count = CDLL("libcuda.so.1"), c_void_p(), c_void_p(), c_void_p(), c_int()
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(byref(context), 0), cuda.cuCtxSetCurrent(context)
code = cuda.cuModuleLoad(byref(module), b"main.fatbin")
cuda.cuModuleGetFunction(byref(kernel), module, b"_Z6gatherILi90EEvPfi")
cuda.cuFuncGetAttribute(byref(count), 4, kernel)
print(code, count.value)"""
    assert check("--allow-none", "--", sys.executable, "-c", program, cwd=tmp_path).done.stdout == f"0 {registers}\n"
    image = bytearray((tmp_path / "main.fatbin").read_bytes())
    sections_offset = image.index(b"\x7fELF") + 40
    image[sections_offset : sections_offset + 8] = b"\xff" * 8
    (tmp_path / "main.fatbin").write_bytes(image)
    assert "damaged" in check("--allow-none", "--", sys.executable, "-c", program, cwd=tmp_path).done.stderr
