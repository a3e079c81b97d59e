"""PTX as a source, and the programs that nvcc has built."""

import re
import sys

import numpy as np
import pytest

from harness import casefile, judged
from harness.checking import check
from harness.command import ROOT, SIMGPU, is_present, run_case, run_source, shortfall, simgpu
from harness.cuda_programs import CC, FOLDER, RECORDED, agree
from harness.nvidia import NVCC, SHARED_RUNTIME, as_ptx
from harness.shell import output

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "cases" / "cuda"])]
# nvcc drops an assumption, inlines the function whose variable dangles, and flattens an array's rows.
NOT_IN_PTX = {"assert_false_assumption", "free_pointer_to_returned_local", "oob_row_runs_into_next_row"}
REVERSE = """.version 8.0
.target sm_80
.address_size 64
.visible .entry reverse(.param .u64 cells) {
  .shared .align 4 .b8 tile[16];
  .shared .align 4 .b8 neighbour[16];
  .reg .b32 %r<5>;
  .reg .b64 %rd<3>;
  ld.param.u64 %rd0, [cells];
  mov.u32 %r0, %tid.x;
  mad.wide.u32 %rd1, %r0, 4, %rd0;
  ld.global.u32 %r1, [%rd1];
  mov.u32 %r2, tile;
  mad.lo.s32 %r3, %r0, 4, %r2;
  st.shared.u32 [%r3], %r1;
  bar.sync 0;
  mad.lo.s32 %r4, %r0, -4, %r2;
  ld.shared.u32 %r1, [%r4+12];
  st.global.u32 [%rd1], %r1;
  ret;
}
"""
OVERRUN = """__global__ void clear(int* x) {
  x[threadIdx.x] = 0;
}
extern "C" void launch() {
  int* x = nullptr; cudaMalloc(&x, 32 * sizeof(int)); clear<<<1, 33>>>(x); cudaDeviceSynchronize();
}
"""
SLOW_CALLBACK = """#include <unistd.h>
namespace shapes {
template <class T> __global__ void set(T* x) { *x = 1; }
}
int seen;
void look(void* x) {
  usleep(200000);
  seen = *static_cast<int*>(x);
}
int main() {
  int* x;
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaMallocHost(&x, sizeof(int));
  shapes::set<<<1, 1, 0, first>>>(x);
  cudaLaunchHostFunc(second, look, x);
  cudaDeviceSynchronize();
}
"""
MISSING_WAITS = [path.stem for path in sorted(judged.FOLDER.glob("wait_*.cu"))]
CORRECT_HOSTS = [
    "ok_callback_gates_stream",
    "ok_callback_starts_reader",
    "ok_conditional_nodes",
    "ok_every_way_to_release_a_kernel",
    "ok_every_way_to_wait",
    "ok_flag_orders_other_stream",
    "ok_host_polls_progress",
    "ok_kernel_and_host_take_turns",
    "ok_kernel_works_until_stopped",
    "ok_many_allocations_in_flight",
    "ok_other_pinned_memory_meanwhile",
    "ok_pinned_staging_reused_after_event",
    "ok_resident_kernel_fed_by_copies",
]
LAUNCH = ["--kernel", "reverse", "--grid", 1, "--block", 4]


def reverse(text, backend="sim"):
    return run_source(text, ".ptx", [*LAUNCH, "--backend", backend], [np.int32([1, 2, 3, 4])])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.name)
def test_a_case_has_the_verdict_of_its_source(case):
    translated = as_ptx(case)
    outcome = run_case(translated, "--backend", "sim")
    if case.path.stem in NOT_IN_PTX:
        assert not outcome.findings
    else:
        assert not shortfall(translated, outcome)


@pytest.mark.parametrize("backend", ["sim", "cuda"])
@pytest.mark.parametrize("text", [REVERSE, "\ufeff" + REVERSE.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_ptx_that_a_person_wrote_runs(text, backend):
    if not is_present(backend):
        pytest.skip("this machine has no cuda device")
    outcome = reverse(text, backend)
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], [4, 3, 2, 1])


@pytest.mark.parametrize(
    ("old", "new", "kind", "lines"),
    [("+12", "+16", "out-of-bounds", {18}), ("bar.sync 0;", "", "data-race", {15, 18})],
)
def test_without_lines_of_a_source_a_finding_is_on_the_ptx(old, new, kind, lines):
    finding = reverse(REVERSE.replace(old, new)).findings[0]
    assert (finding["kind"], finding["file"]) == (kind, "kernel.ptx")
    assert {finding["line"], finding.get("other", finding)["line"]} == lines


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("bar.sync 0", "bar.sink 0", r":16\b.*bar\.sink"),
        ("bar.sync 0", "bra nowhere", r":16\b.*`nowhere`, which is no label"),
        ("%r4+12", "%r5+12", r":18\b.*%r5"),
        ("bar.sync 0", "wgmma.fence.sync.aligned", r":16\b.*wgmma"),
        ("  ret;\n}", "", r"left open|end of the text"),
    ],
)
def test_bad_ptx_gets_its_line_and_the_cause(tmp_path, old, new, said):
    (tmp_path / "k.ptx").write_text(REVERSE.replace(old, new))
    done = simgpu("run", tmp_path / "k.ptx", *LAUNCH, "--backend", "sim", "i32:4=0")
    assert done.returncode == 2
    assert re.search(said, done.stderr), done.stderr


@pytest.mark.parametrize("name", ["stream_pipeline", "templated_reduction"])
def test_a_program_of_nvccs_prints_what_a_gpu_does(name, tmp_path):
    output(
        NVCC,
        "-arch=sm_90",
        "--expt-relaxed-constexpr",
        *SHARED_RUNTIME,
        FOLDER / f"{name}.cu",
        "-o",
        tmp_path / "program",
    )
    done = check("--", tmp_path / "program").done
    assert done.returncode == 0, done.stderr
    assert agree(name, done.stdout, (RECORDED / f"{name}.txt").read_text())


@pytest.mark.parametrize("name", MISSING_WAITS + CORRECT_HOSTS)
def test_a_host_of_nvccs_has_the_verdict_of_ours(name, tmp_path):
    program = judged.load(judged.FOLDER / f"{name}.cu")
    built = program.build([NVCC, "-g", "-arch=sm_90", *SHARED_RUNTIME], tmp_path)
    assert not program.shortfall(check("--allow-none", "--", built))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_callback_is_watched_while_the_host_waits_and_the_launch_has_its_line(level, tmp_path):
    (tmp_path / "main.cu").write_text(SLOW_CALLBACK)
    output(NVCC, "-g", level, "-arch=sm_90", *SHARED_RUNTIME, "main.cu", cwd=tmp_path)
    checked = check("--", "./a.out", cwd=tmp_path)
    assert [(each["kind"], each["line"], each["other"]["line"]) for each in checked.findings] == [
        ("missing-wait", 8, 15)
    ]


@pytest.fixture
def overrun(tmp_path):
    """Builds the faulty launch with nvcc, as a shared library, and checks a program that calls it."""

    def checked(*flags):
        (tmp_path / "overrun.cu").write_text(OVERRUN)
        (tmp_path / "main.c").write_text("void launch(void); int main(void) { launch(); }")
        output(NVCC, "-lineinfo", "-shared", "-Xcompiler", "-fPIC", *flags, "overrun.cu", "-o", "k.so", cwd=tmp_path)
        output("cc", "main.c", "./k.so", "-Wl,--allow-shlib-undefined", cwd=tmp_path)
        return check("--", "./a.out", cwd=tmp_path)

    return checked


@pytest.mark.parametrize("compression", ["none", "speed", "size"])
def test_a_defect_in_a_library_of_nvccs_is_on_its_line(overrun, compression):
    checked = overrun(*SHARED_RUNTIME, f"--compress-mode={compression}")
    assert checked.done.returncode == 1, checked.done.stderr
    assert [(each["kind"], each["file"][-10:], each["line"]) for each in checked.findings] == [
        ("out-of-bounds", "overrun.cu", 2)
    ]


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ([f"-L{NVCC.parents[1] / 'lib'}"], "-cudart shared"),
        ([*SHARED_RUNTIME, "-gencode=arch=compute_90,code=sm_90"], "PTX"),
    ],
    ids=["static runtime", "machine code alone"],
)
def test_what_cannot_be_checked_is_refused_with_the_cure(overrun, flags, cure):
    done = overrun(*flags).done
    assert done.returncode == 2
    assert cure in done.stderr


def test_a_load_that_nvcc_has_widened_reads_only_what_the_source_does(tmp_path):
    (tmp_path / "k.cu").write_text("""extern "C" __global__ void k(float* sum, const float* three) {
        three = (const float*)__builtin_assume_aligned(three, 16); *sum = three[0] + three[1] + three[2]; }""")
    text = output(NVCC, "-ptx", "-arch=sm_90", tmp_path / "k.cu", "-o", "-")
    assert "ld.global.v4" in text
    launch = ["--kernel", "k", "--global", 1, "--backend", "sim"]
    outcome = run_source(text, ".ptx", launch, ["f32:1", "f32:3=iota"])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], [3])
    assert [each["kind"] for each in run_source(text, ".ptx", launch, ["f32:1", "f32:2=0"]).findings] == [
        "out-of-bounds"
    ]


def test_our_own_ptx_keeps_what_only_the_source_knows(tmp_path):
    (tmp_path / "k.cu").write_text(
        'extern "C" __global__ void k(int* x, int i) {\n int rows[2][2] = {};\n *x = rows[0][i]; }'
    )
    output(SIMGPU, "cc", "-ptx", "k.cu", cwd=tmp_path)
    assert ".entry k(" in (tmp_path / "k.ptx").read_text()
    done = simgpu("run", tmp_path / "k.ptx", "--kernel", "k", "--global", 1, "--backend", "sim", "i32:1", "i32=2")
    assert re.search(r"k\.cu:3:\d+: out-of-bounds", done.stderr)


def test_the_ptx_of_wmma_needs_nothing_of_the_simulators(tmp_path):
    (tmp_path / "k.cu").write_text("""#include <mma.h>
        using namespace nvcuda::wmma;
        __global__ void square(const half* in, float* out) {
          fragment<matrix_a, 16, 16, 16, half, row_major> left;
          fragment<matrix_b, 16, 16, 16, half, row_major> right;
          fragment<accumulator, 16, 16, 16, float> sums = {};
          load_matrix_sync(left, in, 16), load_matrix_sync(right, in, 16);
          mma_sync(sums, left, right, sums);
          store_matrix_sync(out, sums, 16, mem_row_major);
        }""")
    output(*CC, "-arch=sm_90", "-ptx", tmp_path / "k.cu", "-o", tmp_path / "k.ptx")
    assert "shfl.sync" in (tmp_path / "k.ptx").read_text()
    output(NVCC, "-arch=sm_90", "-cubin", tmp_path / "k.ptx", "-o", tmp_path / "k.cubin")


def test_the_runtime_of_cuda_12_has_that_releases_parameters():
    program = """
from ctypes import CDLL, byref, c_int, c_size_t, c_void_p
runtime = CDLL("libcudart.so.12")
graph, node, cells, empty = c_void_p(), c_void_p(), c_void_p(), (c_int * 64)(5)
print(
    runtime.cudaGraphCreate(byref(graph), 0),
    runtime.cudaGraphAddNode(byref(node), graph, None, c_size_t(0), empty),
    runtime.cudaMallocManaged(byref(cells), c_size_t(64), 1),
    runtime.cudaMemPrefetchAsync_ptsz(cells, c_size_t(64), 0, None),
    runtime.cudaFree(cells),
)"""
    assert check("--allow-none", "--", sys.executable, "-c", program).done.stdout == "0 0 0 0 0\n"
