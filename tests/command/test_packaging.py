"""Builds with parts left out or missing."""

import os
from pathlib import Path

import pytest

from harness.command import ROOT, SIMGPU, is_present
from harness.shell import output, quick_compiler, run


def parent_project(folder, main, rest, options=()):
    (folder / "subprojects").mkdir()
    (folder / "subprojects" / "simgpu").symlink_to(ROOT)
    (folder / "main.cpp").write_text(main)
    head = "project('parent', 'cpp', default_options: ['cpp_std=c++20', 'force_fallback_for=simgpu'])\n"
    (folder / "meson.build").write_text(head + rest)
    path = f"{Path(SIMGPU).parent}{os.pathsep}{os.environ['PATH']}"
    output("meson", "setup", folder / "build", folder, *options, PATH=path, CXX=quick_compiler(folder))
    return folder / "build"


def test_a_build_with_no_llvm_runs_the_algorithms_and_a_module_that_follows_its_header(tmp_path):
    if not is_present("opencl"):
        pytest.skip("this machine has no opencl device")
    (tmp_path / "value.h").write_text("#define VALUE 1")
    (tmp_path / "fill.cl").write_text('#include "value.h"\nkernel void k(global int* out) { *out = VALUE + ADDED; }')
    main = """
        #include <iostream>
        #include <simgpu/algorithms.hpp>
        #include "fill_module.hpp"
        int main(int count, char**) {
          const auto device = simgpu::Device::open();
          if (count > 1) try {
            simgpu::Buffer<float> values(device, 100000, 1.F);
            simgpu::Buffer<unsigned> counts(device, 100000, 0);
            simgpu::inclusive_scan(values, values);
            simgpu::histogram(values, counts, 0, 10);
            simgpu::sort_by_key(counts, values);
            std::cout << simgpu::reduce(values, simgpu::op::max) << ' ' << simgpu::transform_reduce(counts, "2 * x");
            return 0;
          } catch (const simgpu::Error& error) {
            std::cout << error.what();
            return 0;
          }
          const simgpu::Buffer<int> out(device, 1, 0);
          simgpu::Program::from_module(device, fill_module).kernel("k").launch({.global = 1}, out);
          std::cout << device.backend() << ' ' << out.to_vector().front();
        }"""
    rest = """
modules = subproject('simgpu').get_variable('module_generator')
header = modules.process('fill.cl', extra_args: '-DADDED=10')
executable('main', 'main.cpp', header, dependencies: dependency('simgpu'))"""
    options = [
        "--unity=on",
        "--unity-size=1000",
        "-Dsimgpu:sim=disabled",
        "-Dsimgpu:compiler=disabled",
        "-Dsimgpu:default_backend=opencl",
    ]
    build = parent_project(tmp_path, main, rest, options)
    output("ninja", "-C", build, "main")
    assert "LLVM" not in output("ldd", build / "main")
    assert output(build / "main", SIMGPU_BACKEND="") == "opencl 11"
    assert output(build / "main", "algorithms", SIMGPU_BACKEND="") == "100000 18"
    mock = Path(os.environ["SIMGPU_TEST_BUILD"]) / "tests" / "libmock_cuda.so"
    said = output(build / "main", "algorithms", SIMGPU_BACKEND="cuda", SIMGPU_CUDA_DRIVER=mock)
    assert said.startswith("0 reduce needs the compiler for an expression")  # the mock runs no kernel
    (tmp_path / "value.h").write_text("#define VALUE 2")
    output("ninja", "-C", build, "main")
    assert output(build / "main", SIMGPU_BACKEND="") == "opencl 12"


def test_a_missing_dependency_names_the_command_that_installs_it(tmp_path):
    done = run("meson", "setup", tmp_path, ROOT, PKG_CONFIG_LIBDIR=tmp_path, CMAKE="false")
    assert done.returncode != 0
    assert "sudo apt-get install libfmt-dev" in done.stdout
