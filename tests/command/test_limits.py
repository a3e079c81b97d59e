"""Input that would take the machine down is refused, with the name of the limit."""

import re

import pytest

from harness.command import ROOT, simgpu

KERNEL = "__global__ void k(int* p) { *p = VALUE; }"
DEEP = "template <int N> struct A { static const int v = A<N - 1>::v; }; template <> struct A<0> { enum { v }; };"
BRANCHING = """
    template <int N, class T> struct A { static const int v = A<N - 1, A<N, T>>::v + A<N - 1, A<N, T*>>::v; };
    template <class T> struct A<0, T> { static const int v = 0; };"""
DOUBLING = "__device__ void f0() { __syncthreads(); }" + "".join(
    f"__device__ void f{n + 1}() {{ f{n}(); f{n}(); }}" for n in range(40)
)
MACROS = "#define M0 1 +\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))


def launch(tmp_path, source, value="0", shape="1", **variables):
    (tmp_path / "k.cu").write_text(f"{source}\n{KERNEL.replace('VALUE', value)}")
    return simgpu("run", tmp_path / "k.cu", "--kernel", "k", "--grid", shape, "--block", 1, "i32:1=0", **variables)


@pytest.mark.parametrize(
    ("source", "value", "variable", "setting"),
    [
        ("// A line of more than a hundred bytes. " * 3, "0", "SIMGPU_MAX_SOURCE_BYTES", 100),
        (DEEP, "A<-1>::v", "SIMGPU_MAX_TEMPLATE_DEPTH", ""),
        (BRANCHING, "A<60, int>::v", "SIMGPU_MAX_COMPILE_SECONDS", 2),
        (MACROS, "M40 0", "SIMGPU_MAX_COMPILE_BYTES", 200 << 20),
        (DOUBLING, "(f40(), 0)", "SIMGPU_MAX_INSTRUCTIONS", 100_000),
    ],
    ids=["source", "depth", "time", "memory", "instructions"],
)
def test_a_source_past_a_limit_is_refused(tmp_path, source, value, variable, setting):
    done = launch(tmp_path, source, value, **{variable: setting})
    assert done.returncode == 2
    assert re.search(rf"the limit of \d+ [a-z ]+ \({variable}\)", done.stderr)


def test_a_limit_can_be_raised_and_must_be_a_number(tmp_path):
    assert launch(tmp_path, DEEP, "A<1100>::v", SIMGPU_MAX_TEMPLATE_DEPTH=1200).returncode == 0
    assert 'SIMGPU_MAX_FINDINGS is "many"' in launch(tmp_path, "", SIMGPU_MAX_FINDINGS="many").stderr


def test_an_error_that_names_bad_alloc_is_no_lack_of_memory(tmp_path):
    said = launch(tmp_path, "__device__ int f() { throw std::bad_alloc(); }", "f()").stderr
    assert "k.cu:1:" in said
    assert "SIMGPU_MAX_COMPILE_BYTES" not in said


def test_an_endless_file_is_refused(tmp_path):
    (tmp_path / "zero.cl").symlink_to("/dev/zero")
    assert "SIMGPU_MAX_SOURCE_BYTES" in simgpu("run", tmp_path / "zero.cl", "--kernel", "k", "--global", 1).stderr


def test_a_huge_private_array_is_refused(tmp_path):
    done = launch(tmp_path, "__device__ int f(int i) { int a[1L << 36]; a[i] = 1; return a[2]; }", "f(*p)")
    assert "needs 274877906944 bytes of private memory" in done.stderr


def test_a_launch_of_2_to_the_60_is_refused(tmp_path):
    done = launch(tmp_path, "", shape=f"{1 << 30},{1 << 15},{1 << 15}")
    assert done.returncode == 2
    assert f"its {1 << 60} work-items exceed the limit of {1 << 40} work-items (SIMGPU_MAX_WORK_ITEMS)" in done.stderr


def test_printing_stops_at_its_limit(tmp_path):
    done = launch(tmp_path, "", '(printf("0123456789"), 0)', shape=100, SIMGPU_MAX_PRINT_BYTES=30)
    assert (done.returncode, done.stdout) == (0, "0123456789" * 3)
    assert "the rest is dropped (SIMGPU_MAX_PRINT_BYTES)" in done.stderr


def test_the_manual_has_every_limit():
    def names_in(file):
        return set(re.findall(r"SIMGPU_MAX_\w+", (ROOT / file).read_text()))

    assert names_in("docs/limits.md") == names_in("lib/support/limits.hpp")
