"""However a program ends, and whatever it is built with, its exit status tells whether it was checked and clean."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness.checking import check
from harness.command import ROOT, SIMGPU
from harness.cuda_programs import CC
from harness.shell import output, run

CUDA = r"""
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <string>
__global__ void clear(int* x) { x[threadIdx.x] = 0; }
__global__ void dawdle(unsigned* x) {
  unsigned y = x[64];
  for (int i = 0; i < 1000000; ++i) y = y * 1664525 + (y >> 7) + i;
  *x = y == 42;
}
int main(int count, char** words) {
  int *x, *y, host[64];
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMalloc(&x, sizeof host), cudaMallocManaged(&y, sizeof host);
  for (int i = 1; i < count; ++i) {
    const std::string step = words[i];
    if (step == "clean") clear<<<1, 64>>>(x);
    if (step == "half") clear<<<1, 32>>>(x);
    if (step == "overrun") clear<<<1, 65>>>(x);
    if (step == "refused") clear<<<1, 2048>>>(x);
    if (step == "long") dawdle<<<1000000, 1>>>((unsigned*)x);
    if (step == "fetch") cudaGetLastError();
    if (step == "wait") cudaDeviceSynchronize();
    if (step == "query") while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {}
    if (step == "callback") cudaLaunchHostFunc(nullptr, [](void*) { abort(); }, nullptr);
    if (step == "reset") cudaDeviceReset();
    if (step == "abort") abort();
    if (step == "_exit") _exit(0);
    if (step == "quick_exit") quick_exit(0);
    if (step == "exit256") exit(256);
    if (step == "close") closefrom(3);
    if (step == "large") cudaMalloc(&x, 8 << 20);
    if (step == "kill") raise(SIGKILL);
    if (step == "clash") cudaMemsetAsync(x, 0, 4), cudaMemsetAsync(x, 1, 4, stream);
    if (step == "show") {
      cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
      printf("%x %x %x\n", host[31], host[32], y[0]);
    }
  }
}
"""

LIBRARY = r"""
#include <unistd.h>
#include <simgpu/sim.hpp>
#include <cstdlib>
#include <string>
int main(int, char** words) {
  const std::string how = words[1];
  const auto device = simgpu::sim::open({.checks = how == "unchecked" ? "none" : "all"});
  const simgpu::Buffer<int> x(device, 64, 1);
  const auto program = simgpu::Program::opencl(device, "kernel void k(global int* x) { x[get_global_id(0)] = 0; }");
  const auto launch = [&](size_t items) { program.kernel("k").launch({.global = items}, x); };
  if (how == "expected") return simgpu::sim::findings_of(device, [&] { launch(65); }).size() != 1;
  launch(how == "clean" || how == "unchecked" ? 64 : 65);
  if (how == "caught") try { device.wait(); } catch (const simgpu::Fault&) {}
  if (how == "logged") try { device.wait(); } catch (const std::exception&) {}
  if (how == "downloaded") try { (void)x.to_vector(); } catch (const simgpu::Fault&) {}
  if (how == "polled") while (!device.default_queue().record().done()) {}
  if (how == "polled") _exit(0);
  if (how == "exit") std::exit(0);
}
"""


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cuda")
    (folder / "main.cu").write_text(CUDA)
    output(*CC, "main.cu", cwd=folder)
    return folder / "a.out"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder, build = tmp_path_factory.mktemp("library"), Path(SIMGPU).parent
    (folder / "main.cpp").write_text(LIBRARY)
    flags = [f"-I{ROOT}/lib/include", f"-L{build}", f"-Wl,-rpath,{build}", "-lsimgpu"]
    output("c++", "-std=c++20", "main.cpp", *flags, cwd=folder)
    return folder / "a.out"


def test_launches_are_counted_over_all_processes(cuda):
    checked = check("--", "sh", "-c", '"$0" clean clean; "$0" clean', cuda)
    assert (checked.done.returncode, checked.launches) == (0, 3)
    assert check("--", cuda, "wait").done.returncode == 2


@pytest.mark.parametrize(
    "steps", ["wait abort", "wait _exit", "wait kill", "query abort", "query _exit", "callback", "reset", "quick_exit"]
)
def test_a_finding_survives_the_programs_end(cuda, steps):
    checked = check("--", cuda, "overrun", *steps.split())
    assert checked.kinds == ["out-of-bounds"]
    assert checked.done.returncode != 0
    assert "out-of-bounds" in run(cuda, "overrun", *steps.split()).stderr


def test_a_status_that_the_parent_sees_as_0_hides_no_finding(cuda):
    assert run(cuda, "overrun", "wait", "exit256").returncode == 1


def test_a_program_may_close_descriptors_that_are_not_its_own(cuda):
    steps = "large half wait close large half show"
    assert output(cuda, *steps.split()) == "0 7ff5a5a5 7ff5a5a5\n"


def test_a_chain_of_child_grids_that_never_ends_is_a_hang(tmp_path):
    (tmp_path / "main.cu").write_text("""
      __global__ void again() { again<<<1, 1, 0, cudaStreamTailLaunch>>>(); }
      int main() { again<<<1, 1>>>(); cudaDeviceSynchronize(); }""")
    output(*CC, "-rdc=true", "main.cu", cwd=tmp_path)
    findings = check("--", tmp_path / "a.out", SIMGPU_MAX_STEPS=10**9).findings
    assert [(each["kind"], each["line"]) for each in findings] == [("hang", 2)]


def test_a_finding_is_out_while_its_launch_still_runs(cuda):
    for command in ([cuda], [SIMGPU, "check", cuda]):
        with subprocess.Popen([*command, "long"], stderr=subprocess.PIPE, start_new_session=True) as running:
            first_line = running.stderr.readline()
            os.killpg(running.pid, signal.SIGTERM)
        assert b"out-of-bounds" in first_line


def test_a_long_wait_for_another_thread_is_told_and_is_no_hang(tmp_path):
    (tmp_path / "main.cu").write_text("""#include <cstdio>
        #include <thread>
        __global__ void await(volatile int* flag) { while (*flag == 0) {} }
        int main() {
          int* flag;
          cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
          *flag = 0;
          await<<<1, 1>>>(flag);
          std::thread setter([&] { *(volatile int*)flag = getchar(); });
          const cudaError_t status = cudaDeviceSynchronize();
          setter.join();
          return status;
        }""")
    output(*CC, "main.cu", cwd=tmp_path)
    with subprocess.Popen(tmp_path / "a.out", stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        told = process.stderr.readline()
        assert process.communicate("go")[1] == ""
    assert "kernel await waits for a flag" in told
    assert process.returncode == 0


def test_a_launch_that_never_ran_fails_the_run(cuda):
    done = check("--", cuda, "clean", "wait", "clean", "_exit").done
    assert done.returncode == 2
    assert "1 launch did not run to the end" in done.stderr


@pytest.mark.parametrize(("steps", "status"), [("refused fetch", 0), ("refused", 2), ("refused wait reset fetch", 2)])
def test_a_refused_launch_fails_the_run_unless_the_program_asks(cuda, steps, status):
    assert check("--", cuda, "clean", *steps.split()).done.returncode == status
    assert run(cuda, "clean", *steps.split()).returncode == status


def test_what_nothing_wrote_is_poison(cuda):
    assert output(cuda, "half", "show") == "0 7ff5a5a5 7ff5a5a5\n"


def test_sarif_has_the_line_of_a_command_that_is_no_launch(cuda, tmp_path):
    run(SIMGPU, "check", "--sarif", tmp_path / "report", cuda, "clash", cwd=cuda.parent)
    (result,) = json.loads((tmp_path / "report").read_text())["runs"][0]["results"]
    assert '"clash"' in CUDA.splitlines()[result["locations"][0]["physicalLocation"]["region"]["startLine"] - 1]


@pytest.mark.parametrize(
    ("how", "alone", "checked", "findings"),
    [
        ("clean", 0, 0, 0),
        ("unchecked", 0, 2, 0),
        ("expected", 0, 0, 0),
        ("caught", 0, 0, 0),
        ("logged", 0, 1, 1),
        ("downloaded", 0, 1, 1),
        ("return", 1, 1, 1),
        ("exit", 1, 1, 1),
        ("polled", 0, 1, 1),
    ],
)
def test_a_program_on_the_library_is_judged_too(library, how, alone, checked, findings):
    under_check = check("--", library, how)
    assert run(library, how).returncode == alone
    assert (under_check.done.returncode, under_check.kinds) == (checked, ["out-of-bounds"] * findings)


@pytest.mark.parametrize("compiler", [[], ["-ccbin", "g++"]], ids=["clang", "gcc"])
def test_an_early_read_is_found_in_any_compilers_object(compiler, tmp_path):
    (tmp_path / "kernels.cu").write_text("""
      __global__ void set(int* x) { x[threadIdx.x] = 1; }
      int* start() { int* x; cudaMallocManaged(&x, 512); x[100] = 0; set<<<1, 64>>>(x); return x; }
      void finish() { cudaDeviceSynchronize(); }""")
    (tmp_path / "main.cpp").write_text("""int* start(); void finish();
      int main(int count, char**) {
        int *x = start(), sum = x[100];
        if (count == 1) finish();
        sum += x[3];
        finish();
        return sum != 1;
      }""")
    output(*CC, *compiler, "main.cpp", "kernels.cu", cwd=tmp_path)
    assert check("--", tmp_path / "a.out").done.returncode == 0
    findings = check("--", tmp_path / "a.out", "early").findings
    assert [(each["kind"], each["line"]) for each in findings] == [("missing-wait", 5)]


def test_a_python_host_that_reads_early_is_found_and_one_that_waits_is_not():
    program = """
import sys, numpy, pyopencl
context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices())
queue = pyopencl.CommandQueue(context)
ones = numpy.ones(100000, numpy.int32)
target = numpy.empty_like(ones)
buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=ones)
event = pyopencl.enqueue_copy(queue, target, buffer, is_blocking=False)
print(sum(len(str(number)) for number in range(1000)))
if sys.argv[1] == "waits":
    event.wait()
print(target.sum())
"""
    waits, hurries = (check("--allow-none", "--", "/usr/bin/python3", "-c", program, how) for how in ("waits", "no"))
    assert (waits.done.returncode, waits.done.stdout) == (0, "2890\n100000\n")
    assert hurries.kinds == ["missing-wait"]
