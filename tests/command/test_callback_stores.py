"""A host that simgpu has not compiled learns of a callback by reading what it has stored, with whatever instruction."""

import platform

import pytest

from harness.checking import check
from harness.cuda_programs import FOLDER
from harness.shell import output

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 can follow a callback")

HOST = r"""
#include <stdio.h>

#include "opencl.h"

volatile char flags[64] __attribute__((aligned(64)));
int values[8];

static void CL_CALLBACK set_flag(cl_event event, cl_int status, void* data) {
  __asm__ volatile("lea flags(%%rip), %%rdi; mov $2, %%esi; mov $-1, %%rax; pcmpeqb %%xmm0, %%xmm0;" STORE
                   : : : "rax", "rcx", "rsi", "rdi", "xmm0", "cc", "memory");
}

int main(int count, char** words) {
  cl_event read;
  cl_command_queue queue = make_queue(0);
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, (int[8]){7}, NULL);
  int index;
  sscanf(words[1], "%d", &index);
  clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof values, values, 0, NULL, &read);
  clSetEventCallback(read, CL_COMPLETE, set_flag, NULL);
  const char flag = flags[index];
  printf("%d %d\n", flag, values[0]);
  clFinish(queue);
}
"""

# Each with the first byte that it stores, and their number.
STORES = {
    "movb %%al, 9(%%rdi)": (9, 1),
    "movw $-1, flags+10(%%rip)": (10, 2),
    "movl %%eax, -4(%%rdi, %%rsi, 8)": (12, 4),
    "lock orq $-1, flags+16(%%rip)": (16, 8),
    "lock xaddl %%eax, 8(%%rdi)": (8, 4),
    "xchg %%eax, 8(%%rdi)": (8, 4),
    "movups %%xmm0, 16(%%rdi)": (16, 16),
    "add $20, %%rdi; mov $5, %%ecx; rep stosb": (20, 5),
    "cmpb $0, 7(%%rdi); movb 9(%%rdi), %%cl; decb 8(%%rdi)": (8, 1),
}


@pytest.mark.parametrize("store", STORES)
def test_exactly_the_stored_bytes_tell_the_host(store, tmp_path):
    first, size = STORES[store]
    (tmp_path / "host.c").write_text(HOST)
    output("cc", "-g", f'-DSTORE="{store}"', f"-I{FOLDER}", "host.c", "-lOpenCL", cwd=tmp_path)

    def after_reading(index):
        checked = check("--allow-none", "--", "./a.out", index, cwd=tmp_path)
        return checked.done.stdout, [finding["kind"] for finding in checked.findings]

    assert after_reading(first) == after_reading(first + size - 1) == ("-1 7\n", [])
    assert after_reading(first - 1) == after_reading(first + size) == ("0 7\n", ["missing-wait"])
