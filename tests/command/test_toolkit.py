"""`simgpu toolkit` in the place of NVIDIA's, under each build system."""

import os
from pathlib import Path

import pytest

from harness.command import SIMGPU
from harness.cuda_programs import path_without_toolkit
from harness.shell import output, run

SOURCES = {
    "value.cu": "__device__ int value() { return 7; }",
    "launch.cu": """
        __device__ int value();
        __global__ void fill(int* cells) { cells[threadIdx.x] = value(); }
        extern "C" void launch(int* cells, int count) { fill<<<1, count>>>(cells); }""",
    "main.c": """
        #include <cuda_runtime.h>
        #include <stdio.h>
        void launch(int* cells, int count);
        int main(int count, char** words) {
          struct cudaDeviceProp device;
          int *cells, seen = 0;
          cudaGetDeviceProperties(&device, 0);
          cudaMalloc((void**)&cells, sizeof seen);
          launch(cells, count);
          cudaMemcpy(&seen, cells, sizeof seen, cudaMemcpyDeviceToHost);
          printf("%d %d\\n", device.warpSize, seen);
        }""",
}
# What nvcc 13.0 gives with NVIDIA's headers.
LAYOUTS = {
    "sizeof(cudaDeviceProp)": 1008,
    "sizeof(cudaFuncAttributes)": 144,
    "sizeof(cudaPointerAttributes)": 88,
    "sizeof(cudaMemcpy3DParms)": 160,
    "sizeof(cudaResourceDesc)": 144,
    "sizeof(cudaTextureDesc)": 72,
    "sizeof(cudaLaunchAttribute)": 72,
    "sizeof(cudaLaunchConfig_t)": 56,
    "sizeof(cudaMemPoolProps)": 88,
    "sizeof(cudaKernelNodeParams)": 56,
    "sizeof(cudaGraphNodeParams)": 256,
    "offsetof(cudaDeviceProp, warpSize)": 308,
    "offsetof(cudaDeviceProp, major)": 360,
    "offsetof(cudaDeviceProp, multiProcessorCount)": 384,
    "offsetof(cudaDeviceProp, sharedMemPerBlockOptin)": 672,
}


@pytest.fixture(scope="module")
def toolkit(tmp_path_factory):
    return Path(output(SIMGPU, "toolkit", tmp_path_factory.mktemp("toolkit")).strip())


@pytest.fixture
def build(tmp_path):
    """Runs a command beside the sources, with no other toolkit on the path."""
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    return lambda *words, **more: output(*words, cwd=tmp_path, **{"PATH": path_without_toolkit(), **more})


def assert_is_checked(program):
    assert output(program) == "32 7\n"
    overrun = run(program, "one more")
    assert overrun.returncode == 1
    assert "launch.cu:3:" in overrun.stderr
    assert "out-of-bounds" in overrun.stderr


def test_cmake_takes_it(toolkit, build, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.20)
        project(p C CXX CUDA)
        find_package(CUDAToolkit 13 REQUIRED)
        add_library(kernels STATIC value.cu launch.cu)
        set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
        add_executable(program main.c)
        target_link_libraries(program kernels CUDA::cudart CUDA::cublas)
        enable_testing()
        add_test(NAME program COMMAND program)""")
    build("cmake", "-B", "out", f"-DCUDAToolkit_ROOT={toolkit}", f"-DCMAKE_CUDA_COMPILER={toolkit}/bin/nvcc")
    build("cmake", "--build", "out")
    assert "100% tests passed" in build("ctest", "--test-dir", "out")
    assert_is_checked(tmp_path / "out" / "program")


def test_meson_takes_it(toolkit, build, tmp_path):
    (tmp_path / "meson.build").write_text("""
        project('p', 'c', 'cuda')
        executable('program', 'main.c', 'value.cu', 'launch.cu',
          cuda_args: '-rdc=true', dependencies: dependency('cuda', modules: ['cudart', 'cublas']))""")
    path = f"{toolkit / 'bin'}{os.pathsep}{path_without_toolkit()}"
    build("meson", "setup", "out", CUDA_HOME=toolkit, PATH=path)
    build("ninja", "-C", "out", PATH=path)
    assert_is_checked(tmp_path / "out" / "program")


def test_meson_links_a_cpp_program_with_it(toolkit, build, tmp_path):
    (tmp_path / "count.cpp").write_text("""#include <cuda_runtime.h>
        int main() { int count = 0; cudaGetDeviceCount(&count); return count != 1; }""")
    (tmp_path / "meson.build").write_text("""
        project('p', 'cpp', 'cuda')
        executable('program', 'count.cpp', dependencies: dependency('cuda'))""")
    settings = {"PATH": f"{toolkit / 'bin'}{os.pathsep}{path_without_toolkit()}", "LIBRARY_PATH": ""}
    build("meson", "setup", "out", CUDA_HOME=toolkit, **settings)
    build("ninja", "-C", "out", **settings)
    assert "libsimgpu_cudart" in build("ldd", "out/program")
    assert run(tmp_path / "out" / "program").returncode == 0


def test_make_and_gcc_take_it(toolkit, build, tmp_path):
    (tmp_path / "Makefile").write_text(
        "program:\n\t$(CUDA_HOME)/bin/nvcc -dc value.cu launch.cu\n"
        "\t$(CUDA_HOME)/bin/nvcc -dlink value.o launch.o -o link.o\n"
        "\tgcc -std=c99 -Wall -Werror -I$(CUDA_HOME)/include -c main.c\n"
        "\tg++ main.o value.o launch.o link.o -L$(CUDA_HOME)/lib64 -lcudart -o program\n"
    )
    build("make", CUDA_HOME=toolkit)
    assert_is_checked(tmp_path / "program")


def test_its_types_have_nvidias_layouts(toolkit, tmp_path):
    lines = "".join(f'static_assert({measure} == {size}, "{measure}");\n' for measure, size in LAYOUTS.items())
    (tmp_path / "layouts.cpp").write_text(f"#include <cuda_runtime.h>\n#include <stddef.h>\n{lines}")
    done = run(toolkit / "bin" / "nvcc", "-c", "layouts.cpp", cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "version.txt").write_text("mine")
    done = run(SIMGPU, "toolkit", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "has other files" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("version.txt", "mine")]


def test_a_second_call_changes_nothing(tmp_path):
    nvcc = Path(output(SIMGPU, "toolkit", SIMGPU_CACHE_DIR=tmp_path / "cache").strip()) / "bin" / "nvcc"
    made = nvcc.stat().st_mtime_ns
    assert output(SIMGPU, "toolkit", SIMGPU_CACHE_DIR=tmp_path / "cache").strip() == str(nvcc.parents[1])
    assert nvcc.stat().st_mtime_ns == made
    assert "release 13.0" in output(nvcc, "--version")


def test_it_hides_a_toolkit_among_the_systems_headers_from_gcc(tmp_path):
    system = tmp_path / "system"
    (system / "crt").mkdir(parents=True)
    for header in ("cuda_runtime.h", "cusolverDn.h"):
        (system / header).write_text("")
    own = output(SIMGPU, "toolkit", tmp_path / "own", CPATH=system).strip()
    (tmp_path / "solve.cpp").write_text("#include <cuda_runtime.h>\n#include <cusolverDn.h>\n")
    done = run("g++", f"-I{own}/include", "-c", "solve.cpp", cwd=tmp_path, CPATH=system)
    assert "simgpu does not have cusolverDn.h" in done.stderr
    assert done.stderr.count("error:") == 1
