"""Arithmetic that the host's processor has no instruction for, or does in another way than a GPU."""

from pathlib import Path

import numpy as np
import pytest

from harness.command import SIMGPU, run_source
from harness.shell import output, run

LAUNCH = ["--kernel", "k", "--global", 1, "--backend", "sim"]
PLAIN_C = r"""#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  const char* source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "kernel void k(global double* x) { x[0] = (half)x[0]; x[1] = __builtin_fmod(x[1], x[2]); }";
  double x[3] = {2049.5, 7, 5};
  const size_t one = 1;
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL);
  printf("%g %g", x[0], x[1]);
}
"""


def test_a_program_needs_neither_libm_nor_libgcc_for_its_kernels(tmp_path):
    (tmp_path / "main.c").write_text(PLAIN_C)
    output("cc", "main.c", "-lOpenCL", cwd=tmp_path)
    done = run(tmp_path / "a.out", OCL_ICD_VENDORS=Path(SIMGPU).parent / "sim" / "dropin" / "libsimgpu_opencl.so")
    assert done.stdout == "2050 2", done.stderr


def test_a_cast_to_bfloat16_rounds_once():
    source = """extern "C" __global__ void k(unsigned short* out, double wide, float narrow) {
      out[0] = __builtin_bit_cast(unsigned short, (__bf16)wide);
      out[1] = __builtin_bit_cast(unsigned short, (__bf16)narrow);
    }"""
    outcome = run_source(source, ".cu", LAUNCH, ["u16:2=0", f"f64={1 + 2**-8 + 2**-40}", f"f32={1 + 2**-8}"])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], [0x3F81, 0x3F80])


@pytest.mark.parametrize("checks", ["all", "none"])
@pytest.mark.parametrize(("is_shared", "wanted"), [(1, [0, 5]), (0, [0, 0])])
def test_an_atomic_sum_flushes_only_in_global_memory(checks, is_shared, wanted):
    source = """extern "C" __global__ void k(unsigned* out, int is_shared) {
      __shared__ float sum;
      sum = 0;
      atomicAdd(is_shared ? &sum : (float*)out, __uint_as_float(5));
      out[1] = __float_as_uint(sum);
    }"""
    outcome = run_source(source, ".cu", [*LAUNCH, "--checks", checks], [np.uint32([0, 0]), f"i32={is_shared}"])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], wanted)
