"""`--counters`. The counts in tests/counters are those that Nsight Compute read on an H200."""

import json
import re

import pytest

from harness import casefile
from harness.command import ROOT, SIMGPU, run_case, run_source, shortfall
from harness.cuda_programs import CC
from harness.nvidia import as_ptx
from harness.shell import output, run

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "counters"])]
COUNTED = ["--backend", "sim", "--counters"]


def named(name):
    return next(case for case in CASES if case.path.stem == name)


def gpu_counts(case):
    words = re.search(r"^// counts: (.*)$", case.path.read_text(), re.MULTILINE)[1].split()
    return {name: int(count) for name, count in (word.split("=") for word in words)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.stem)
def test_the_counts_are_a_gpus(case):
    outcome = run_case(case, *COUNTED)
    assert not shortfall(case, outcome)
    assert gpu_counts(case).items() <= outcome.report["counters"].items()


@pytest.mark.parametrize("name", ["tiled_product", "tree_sum", "struct_of_three"])
def test_ptx_has_the_counts_of_its_source(name):
    assert gpu_counts(named(name)).items() <= run_case(as_ptx(named(name)), *COUNTED).report["counters"].items()


@pytest.mark.parametrize("name", ["tiled_product", "branch_in_a_loop"])
def test_no_setting_changes_a_count(name):
    settings = (["--num-threads", 1], ["--num-threads", 5], ["--seed", 3], ["--checks", "bounds"], ["--repeat", 2])
    sources = [run_case(named(name), *COUNTED, *flags).report["sources"] for flags in settings]
    assert sources[0][0]["traffic"]
    assert sources == sources[:1] * len(settings)


def test_opencl_has_the_same_counts():
    source = """kernel void k(global const float4* in, global float* out, local float* tile, constant float* weights) {
      const size_t i = get_local_id(0);
      const float4 quad = in[i];
      tile[2 * i] = quad.x + quad.y + quad.z + quad.w + weights[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[62 - 2 * i];
    }"""
    flags = ["--kernel", "k", "--global", 32, "--local", 32, *COUNTED]
    assert run_source(source, ".cl", flags, ["f32:128=1", "f32:32", "local:256", "f32:32=1"]).report["counters"] == {
        "global_load_requests": 1,
        "global_load_sectors": 16,
        "global_store_requests": 1,
        "global_store_sectors": 4,
        "local_load_requests": 1,
        "local_load_passes": 2,
        "local_store_requests": 1,
        "local_store_passes": 2,
        "active_lanes": 128,
    }


def test_calls_that_stay_calls_are_counted_turn_by_turn():
    source = """__device__ float below(const float* in, int n) { return n == 0 ? 0 : below(in + 32, n - 1) * *in + 1; }
    __global__ void k(const float* in, float* out) {
      out[threadIdx.x] = below(in + threadIdx.x, 40 + threadIdx.x / 16);
    }"""
    flags = ["--kernel", "k", "--grid", 1, "--block", 32, *COUNTED]
    counted = run_source(source, ".cu", flags, ["f32:2048=0", "f32:32"]).report["counters"]
    assert (counted["global_load_requests"], counted["active_lanes"]) == (41, 32 * 40 + 16 + 32)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("out[t] = in[32 * t];", "a global load takes 32 sectors a request where 4 would do: the stride is 128 bytes"),
        ("out[t + 1] = 1;", "5 sectors a request where 4 would do: the lanes' cells do not begin at a multiple of 32"),
        ("out[t] = in[t * t];", "the lanes' addresses are scattered"),
        ("if (t < 8) out[8 * t] = 1;", "8 sectors a request where 1 would do: the stride is 32 bytes; 8 of 32 lanes"),
        (
            "tile[8 * t] = 1; __syncthreads(); out[t] = tile[0];",
            "a shared store takes 8 passes a request where 1 would do: the stride is 32 bytes",
        ),
    ],
)
def test_the_worst_lines_are_told_with_their_cause(statement, words, tmp_path):
    head = "__global__ void k(const float* in, float* out) { __shared__ float tile[256]; const int t = threadIdx.x;"
    (tmp_path / "k.cu").write_text(f"{head}\n{statement}\n}}")
    launch = ["--kernel", "k", "--grid", 1, "--block", 32, "f32:1024=0", "f32:64"]
    done = run(SIMGPU, "run", "k.cu", *launch, *COUNTED, cwd=tmp_path)
    assert done.returncode == 0
    assert re.search(rf"^k.cu:2: in kernel k, .*{re.escape(words)}.*\n    2 \| {re.escape(statement)}", done.stderr)


def test_a_program_runs_as_it_would_and_is_told_what_is_missing(tmp_path):
    (tmp_path / "main.cu").write_text("""#include <cstdio>
        __global__ void bump(int* cells) { printf("%d ", ++cells[threadIdx.x]); }
        __global__ void churn() { free(malloc(4)); }
        int main() {
          int* cells;
          cudaMallocManaged(&cells, 8);
          cells[0] = 0, cells[1] = 10;
          for (int turn = 0; turn < 2; ++turn) bump<<<1, 2>>>(cells);
          churn<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }""")
    output(*CC, "main.cu", cwd=tmp_path)
    done = run(SIMGPU, "check", "--counters", "--json", "out.json", "--", "./a.out", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "1 11 2 12 ")
    report = json.loads((tmp_path / "out.json").read_text())
    assert report["kernels"]["bump"]["global_store_requests"] == 2
    assert report["uncounted"] == ["the traffic of kernel churn cannot be counted, since it uses the heap"]
    assert report["uncounted"][0] in done.stderr


def test_counting_leaves_managed_memory_that_is_partly_written_as_it_is(tmp_path):
    (tmp_path / "main.cu").write_text("""#include <cstdio>
        __global__ void next(const int* from, int* to) { *to = *from + 1; }
        int main() {
          int *from, *to;
          cudaMallocManaged(&from, 64), cudaMallocManaged(&to, 64);
          *from = 7;
          next<<<1, 1>>>(from, to);
          cudaDeviceSynchronize();
          printf("%d %d", *from, *to);
        }""")
    output(*CC, "main.cu", cwd=tmp_path)
    done = run(SIMGPU, "check", "--counters", "--", "./a.out", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "7 8")


@pytest.mark.parametrize("name", ["oob_shared_halo", "race_tile_overwritten", "uninit_gradient_not_cleared"])
def test_counting_changes_no_finding(name):
    case = casefile.load(ROOT / "tests" / "cases" / "cuda" / f"{name}.cu")
    assert run_case(case, *COUNTED).findings == run_case(case, "--backend", "sim").findings != []


def test_it_needs_a_check():
    done = run(SIMGPU, "check", "--counters", "--checks", "none", "--", "true")
    assert (done.returncode, done.stderr) == (2, "simgpu: --counters needs a check; try --checks bounds\n")
