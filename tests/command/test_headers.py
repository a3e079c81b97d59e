"""The public headers, as compilers see them."""

import shutil

import pytest

from harness.command import ROOT
from harness.shell import output, run

INCLUDE = ROOT / "lib" / "include"
# These need a library or a compiler that the others do not.
PLAIN = sorted(
    path.name
    for path in (INCLUDE / "simgpu").glob("*.*")
    if path.name not in ("eigen.hpp", "boost_test.hpp", "parallel_for.hpp")
)


def syntax_of(tmp_path, text, *flags):
    (tmp_path / "user.cpp").write_text(text)
    return run("c++", "-std=c++20", "-fsyntax-only", f"-I{INCLUDE}", *flags, tmp_path / "user.cpp")


@pytest.mark.parametrize("header", sorted(INCLUDE.glob("simgpu/**/*.*")), ids=lambda path: path.name)
def test_each_compiles_alone(tmp_path, header):
    eigen = output("pkg-config", "--cflags", "eigen3").split()
    done = syntax_of(tmp_path, f"#include <{header.relative_to(INCLUDE)}>", *eigen)
    assert "is for .cu files" in done.stderr if header.name == "parallel_for.hpp" else done.returncode == 0, done.stderr


def test_they_need_no_other_library(tmp_path):
    done = syntax_of(tmp_path, "".join(f"#include <simgpu/{name}>\n" for name in PLAIN), "-H")
    assert done.returncode == 0, done.stderr
    assert not [word for word in ("/boost/", "Eigen", "/llvm", "/CL/", "/fmt/", "nlohmann") if word in done.stderr]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("kernel.launch({.global = 1}, std::vector<int>())", "specialise simgpu::KernelArg"),
        ("kernel.launch({.global = 1}, &kernel)", "cannot use a host pointer"),
        ("kernel.launch({.global = 1}, std::span<int>())", "cannot use a host pointer"),
        ("simgpu::Buffer<std::string> names", "must be trivially copyable"),
        ("simgpu::Buffer<int>().span()", "deleted"),
        ("simgpu::Buffer<int> a; simgpu::Dense1D<int> cells = a.map()", "deleted"),
        ("simgpu::Buffer<int> a; a.view(0, 0) = a.view()", "discards qualifiers"),
        ("simgpu::Buffer<int> a; a.viewer()(0)", "no match for call"),
        ("kernel.info(simgpu::info::size_bytes)", "another kind of object"),
        ("simgpu::Dense2D<int>()(1)", "one index for each of its axes"),
    ],
)
def test_a_misuse_fails_to_compile_with_its_cause(tmp_path, statement, message):
    done = syntax_of(tmp_path, f"#include <simgpu/simgpu.hpp>\nvoid use(simgpu::Kernel kernel) {{ {statement}; }}")
    assert message in next(line for line in done.stderr.splitlines() if "error" in line)


def test_an_older_standard_is_named(tmp_path):
    done = syntax_of(tmp_path, "#include <simgpu/simgpu.hpp>", "-std=c++17", "-Wfatal-errors")
    assert "simgpu needs C++20" in done.stderr


def test_lambdas_compile_under_nvcc(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("this machine has no nvcc")
    flags = ["-std=c++20", "--extended-lambda", "--expt-relaxed-constexpr", f"-I{INCLUDE}", "-I/usr/include/eigen3"]
    output("nvcc", *flags, "-c", ROOT / "tests" / "lambdas" / "lambdas.cu", "-o", tmp_path / "lambdas.o")
    assert (tmp_path / "lambdas.o").stat().st_size > 0


def test_they_compile_under_nvcc(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("this machine has no nvcc")
    (tmp_path / "user.cu").write_text(
        "".join(f"#include <simgpu/{name}>\n" for name in [*PLAIN, "eigen.hpp", "boost_test.hpp"])
        + """
        __global__ void twice(simgpu::Dense2D<float> cells) { cells(blockIdx.x, threadIdx.x) *= 2; }
        float use(simgpu::Device device, simgpu::Kernel kernel) {
          simgpu::Buffer2D<float> cells(device, {.height = 2, .width = 3}, 1.F);
          simgpu::Buffer<bool> flags(device, std::vector{true});
          simgpu::Buffer<float4> points(device, 2, make_float4(1, 2, 3, 4));
          simgpu::Var<float> sum(device, 0.F);
          twice<<<2, 3>>>(cells.viewer().dense());
          kernel.launch({.global = {3, 2}}, cells.cviewer(), flags.view(1), points, sum, simgpu::Local<int>(2), 1);
          cells.view({.row = 1, .column = 0}).copy_from(device.default_queue(), cells.view({}, {1, 3}));
          simgpu::Buffer<float> values(device, 4, 1.F);
          simgpu::transform(values, values, {"a * x", {{"a", 2.F}}});
          simgpu::transform(values, values, values, simgpu::op::plus);
          simgpu::transform_reduce(values, "x * x", sum);
          simgpu::reduce(values, sum);
          simgpu::exclusive_scan(values, values, simgpu::reduce(values) + simgpu::transform_reduce(values, "x"));
          simgpu::sort(values);
          return sum.load() + cells.map()(0, 0) + device.info(simgpu::info::name).size() +
                 simgpu::to_eigen(cells).sum() + simgpu::compare(cells, cells).differences + flags.to_vector().front();
        }"""
    )
    eigen = output("pkg-config", "--cflags", "eigen3").split()
    output("nvcc", "-std=c++20", f"-I{INCLUDE}", *eigen, "-c", tmp_path / "user.cu", "-o", tmp_path / "user.o")
    assert (tmp_path / "user.o").stat().st_size > 0
