"""`--coverage`."""

import re
from pathlib import Path

import pytest

from harness import casefile
from harness.checking import essence
from harness.command import ROOT, SIMGPU, run_case
from harness.cuda_programs import CC
from harness.nvidia import NVCC, PYTHON
from harness.shell import output, run

KERNELS = """\
__device__ int sign(int x) {
  switch (x % 3) {
    case 0:
      return 1;
    case 7:
      return 0;
  }
  return -1;
}
extern "C" __global__ void walk(int* x, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    if (i > threadIdx.x && n > 0)
      break;
    sum += sign(i);
  }
  x[threadIdx.x] = sum;
}
extern "C" __global__ void never(int* x) {
  if (*x == 0) *x = 1;
}
"""
WALK = ["--backend", "sim", "--kernel", "walk", "--grid", 1, "--block", 4, "i32:4", "i32=3"]
# Threads 0 and 1 leave the loop early, after one and two whole turns.
LINES = {1: 9, 2: 9, 4: 4, 6: 0, 8: 5, 10: 4, 11: 4, 12: 13, 13: 11, 14: 2, 15: 9, 17: 4, 19: 0, 20: 0}
OPENCL = "\nkernel void k(global int* x) {\n  if (get_global_id(0) < 3)\n    x[get_global_id(0)] = 1;\n}\n"


def records(tracefile):
    found = re.findall(r"^SF:(.*?)\n(.*?)^end_of_record$", tracefile.read_text(), re.MULTILINE | re.DOTALL)
    return {Path(name): body for name, body in found}


def lines_in(record):
    return {int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)$", record, re.MULTILINE)}


def assert_genhtml_opens(folder):
    done = run("genhtml", "--branch-coverage", "-o", "pages", "out.info", cwd=folder)
    assert (done.returncode, "WARNING" in done.stderr) == (0, False), done.stderr
    assert (folder / "pages" / "index.html").exists()


@pytest.mark.parametrize(
    "flags", [[], ["--checks", "none"], ["--checks", "bounds"], ["--repeat", 2, "--seeds", 2]], ids=str
)
def test_lines_branches_and_functions_are_counted(flags, tmp_path):
    (tmp_path / "k.cu").write_text(KERNELS)
    done = run(SIMGPU, "run", "k.cu", *WALK, "--coverage", "out.info", *flags, cwd=tmp_path)
    assert "11 of 14 lines, 7 of 11 branches and 2 of 3 functions ran" in done.stderr
    [(name, record)] = records(tmp_path / "out.info").items()
    assert (name, lines_in(record)) == (tmp_path / "k.cu", LINES)
    assert re.findall(r"BRDA:(?:13|20),.*,(.*)", record) == ["2", "9", "2", "0", "-", "-"]
    assert re.findall(r"FNDA:(.*)", record) == ["9,_Z4signi", "4,walk", "0,never"]
    assert_genhtml_opens(tmp_path)


def test_the_number_of_threads_changes_nothing(tmp_path):
    case = casefile.load(ROOT / "tests" / "benchmarks" / "kernels" / "spmv_csr.cl")
    for threads in (1, 3):
        run_case(case, "--backend", "sim", "--num-threads", threads, "--coverage", tmp_path / f"{threads}.info")
    assert (tmp_path / "1.info").read_text() == (tmp_path / "3.info").read_text()
    [record] = records(tmp_path / "1.info").values()
    assert case.global_size[0] in lines_in(record).values()


def test_ptx_is_covered_by_the_lines_of_its_source_or_its_own(tmp_path):
    (tmp_path / "k.cu").write_text(KERNELS)
    for flags, name in (["-lineinfo"], "k.cu"), ([], "k.ptx"):
        output(NVCC, "-ptx", *flags, "k.cu", cwd=tmp_path)
        output(SIMGPU, "run", "k.ptx", *WALK, "--coverage", "out.info", cwd=tmp_path)
        lines = lines_in(records(tmp_path / "out.info")[tmp_path / name])
        text = (tmp_path / name).read_text().splitlines()
        stores = [count for line, count in lines.items() if re.search(r"st\.global|\] = sum|\*x = 1", text[line - 1])]
        assert stores == [4, 0]
        assert_genhtml_opens(tmp_path)


def test_a_python_kernel_is_covered_by_its_own_lines(tmp_path):
    program = ROOT / "tests" / "programs" / "python" / "ok_numba_histogram.py"
    output(SIMGPU, "check", "--coverage", "out.info", "--", PYTHON, program, cwd=tmp_path)
    found = records(tmp_path / "out.info")
    assert list(found) == [program]
    text = program.read_text().splitlines()
    assert [line for line, count in lines_in(found[program]).items() if count and "cuda.atomic" in text[line - 1]]


def test_processes_add_up_however_they_end(tmp_path):
    (tmp_path / "main.cu").write_text(f"""{KERNELS}#include <unistd.h>
        int main(int count, char**) {{
          int* x;
          cudaMalloc(&x, 16);
          walk<<<1, 4>>>(x, 3);
          cudaDeviceSynchronize();
          if (count > 1) _exit(0);
        }}""")
    output(*CC, "main.cu", cwd=tmp_path)
    output(SIMGPU, "check", "--coverage", "out.info", "--", "sh", "-c", "./a.out & ./a.out now; wait", cwd=tmp_path)
    assert lines_in(records(tmp_path / "out.info")[tmp_path / "main.cu"]) == {n: 2 * c for n, c in LINES.items()}


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_kernel_from_a_string_is_found_in_its_file_or_written_out(is_saved, tmp_path):
    script = f"""import pyopencl as cl
queue = cl.CommandQueue(context := cl.create_some_context(False))
program = cl._cl._Program(context, '''{OPENCL}''')
program.build(b"")
cl.Kernel(program, "k")(queue, (8,), None, cl.Buffer(context, cl.mem_flags.READ_WRITE, 32)).wait()
"""
    if is_saved:
        (tmp_path / "host.py").write_text(script.replace("\n", "\r\n"))
    output(SIMGPU, "check", "--coverage", "out.info", "--", "/usr/bin/python3", "-c", script, cwd=tmp_path)
    [(name, record)] = records(tmp_path / "out.info").items()
    assert name.relative_to(tmp_path).parts[0] == ("host.py" if is_saved else "out.info.sources")
    text = name.read_text().splitlines()
    assert {text[line - 1].split()[0]: count for line, count in lines_in(record).items()} == {
        "kernel": 8,
        "if": 8,
        "x[get_global_id(0)]": 3,
    }
    assert_genhtml_opens(tmp_path)


@pytest.mark.parametrize(
    "name", ["ok_spin_lock_with_both_fences", "ok_lookback_scan", "race_last_block_without_fence", "oob_thread_array"]
)
def test_covering_changes_no_verdict(name, tmp_path):
    case = casefile.load(ROOT / "tests" / "cases" / "cuda" / f"{name}.cu")
    covered = run_case(case, "--backend", "sim", "--coverage", tmp_path / "out.info")
    assert essence(covered.findings) == essence(run_case(case, "--backend", "sim").findings)
    assert any(lines_in(record) for record in records(tmp_path / "out.info").values())


def test_a_tracefile_with_nowhere_to_go_stops_the_run_at_once(tmp_path):
    done = run(SIMGPU, "check", "--coverage", "no/out.info", "--", "touch", "ran", cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "cannot write no/out.info" in done.stderr
