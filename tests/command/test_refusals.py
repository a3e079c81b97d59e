"""What a vendor's compiler refuses does not build, and no cached result outlives a header that bears on it."""

import shutil

import numpy as np
import pytest

from harness.command import SIMGPU
from harness.cuda_programs import CC
from harness.shell import output, run

APPLY = "template <class F> __global__ void apply(F f) { f(); }\n#define ON_DEVICE __device__\n"
# The source, what stands for X where it is wrong and where it is right, and a part of the error.
RULES = {
    "host array": (
        "X const int weights[3] = {1, 2, 1};\n__global__ void k(int* x) { *x = weights[*x]; }",
        ("", "ON_DEVICE"),
        "`weights` is the host's variable",
    ),
    "constexpr array": (
        "namespace n { X constexpr int weights[3] = {1, 2, 1}; }\n__device__ int f(int i) { return n::weights[i]; }",
        ("", "ON_DEVICE"),
        "`n::weights` is the host's variable",
    ),
    "reference to a constant": (
        "X constexpr int most = 4;\n__device__ int g(const int& a) { return a; }\n"
        "__device__ int f() { return g(most); }",
        ("", "ON_DEVICE"),
        "`most` is the host's variable",
    ),
    "host lambda": ("void f(int* x) { apply<<<1, 1>>>([=] X() { *x = 1; }); }", ("", "ON_DEVICE"), "this lambda"),
    "constant memory": (
        "__constant__ int a[X], b[8192];\n__global__ void k(int* x) { *x = a[*x] + b[*x]; }",
        ("8193", "8192"),
        "65540 bytes of constant memory",
    ),
    "shared memory": (
        "__device__ int f(int i) { __shared__ int a[X]; a[i] = i; __syncthreads(); return a[0]; }\n"
        "__global__ void k(int* x) { *x = f(*x); }",
        ("12289", "12288"),
        "49156 bytes of shared memory",
    ),
    "newer function": (
        "__global__ void k(int* x) { *x = X(~0u, *x); }",
        ("__reduce_add_sync", "__any_sync"),
        "__reduce",
    ),
    "newer PTX": ('__global__ void k() { asm volatile("X;"); }', ("cp.async.wait_all", "membar.gl"), "-arch=sm_80"),
}


def builds(compiler, source, folder):
    (folder / "k.cu").write_text(APPLY + source)
    return run(*compiler, "--extended-lambda", "-c", "k.cu", cwd=folder)


@pytest.mark.parametrize("rule", RULES)
def test_what_nvcc_refuses_is_refused_with_its_line(rule, tmp_path):
    source, (wrong, right), cause = RULES[rule]
    refused = builds(CC, source.replace("X", wrong), tmp_path)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert "k.cu:" in refused.stderr
    assert builds(CC, source.replace("X", right), tmp_path).returncode == 0


@pytest.mark.parametrize("rule", RULES)
def test_nvcc_agrees(rule, tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("this machine has no nvcc")
    source, forms, _ = RULES[rule]
    assert [builds(["nvcc"], source.replace("X", form), tmp_path).returncode == 0 for form in forms] == [False, True]


def test_opencl_c_has_no_c_library(tmp_path):
    (tmp_path / "k.cl").write_text("#include <stdint.h>\nkernel void k() {}")
    words = [SIMGPU, "run", "k.cl", "--backend", "sim", "--kernel", "k", "--global", 1]
    assert "'stdint.h' file not found" in run(*words, cwd=tmp_path).stderr
    (tmp_path / "stdint.h").write_text("")
    output(*words, "-I", ".", cwd=tmp_path)


@pytest.mark.parametrize("file", ["k.cu", "k.cpp"])
def test_a_toolkit_that_shares_a_folder_on_the_path_is_not_seen(file, tmp_path):
    (tmp_path / "include" / "crt").mkdir(parents=True)
    for header in ("cuda_runtime.h", "cusolverDn.h"):
        (tmp_path / "include" / header).write_text("#error the toolkit's")
    (tmp_path / file).write_text("#include <cuda_runtime.h>\n#if __has_include(<cusolverDn.h>)\n#error seen\n#endif")
    output(*CC, "-c", file, cwd=tmp_path, CPATH=tmp_path / "include")


@pytest.mark.parametrize(
    "inclusion",
    [
        "#define QUOTE(name) #name\n#define HEADER(name) QUOTE(name.h)\n#include HEADER(tuning)",
        "#define HEADER <tuning.h>\n#if __has_include(HEADER)\n#include HEADER\n#endif",
        "#if __has_include(<tuning.h>)\n#include <tuning.h>\n#endif",
    ],
    ids=["named by a macro", "probed by a macro", "probed"],
)
def test_the_cache_sees_a_header_change_or_be_shadowed(inclusion, tmp_path):
    (tmp_path / "k.cu").write_text(inclusion + "\n__global__ void k(int* x) { *x = VALUE; }")
    launch = ["--backend", "sim", "--kernel", "k", "--global", 1, "i32:1", "--save", "out"]
    for value, folder in enumerate(["second", "second", "first"]):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "tuning.h").write_text(f"#define VALUE {value}")
        output("touch", "-d", "1 minute ago", tmp_path / folder / "tuning.h")
        output(SIMGPU, "run", "k.cu", "-I", "first", "-I", "second", *launch, cwd=tmp_path)
        assert np.load(tmp_path / "out" / "arg0.npy") == [value]
