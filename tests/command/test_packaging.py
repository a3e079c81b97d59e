"""The ways that a project takes simgpu: installed, or as a subproject."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from harness.command import ROOT, SIMGPU, is_present

EXAMPLE = ROOT / "examples" / "saxpy.cpp"


def run(*command, **variables):
    # Meson points the library path at the build under test.
    environment = os.environ | {"LD_LIBRARY_PATH": ""} | {name: str(value) for name, value in variables.items()}
    return subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, check=False)


def output(*command, **variables):
    done = run(*command, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_installed_copy_builds_and_runs_a_program(tmp_path):
    output("meson", "install", "-C", os.environ["SIMGPU_TEST_BUILD"], "--no-rebuild", "--destdir", tmp_path)
    description = next(tmp_path.rglob("simgpu.pc"))
    prefix = next(tmp_path.rglob("bin/simgpu")).parents[1]
    flags = output("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs", description)
    output("c++", "-std=c++20", EXAMPLE, "-o", tmp_path / "saxpy", *shlex.split(flags))
    libraries = description.parents[1]
    assert output(tmp_path / "saxpy", LD_LIBRARY_PATH=libraries).endswith(": 12 14 16\n")
    assert output(prefix / "bin" / "simgpu", "devices", LD_LIBRARY_PATH=libraries).startswith("sim ")


def parent_project(folder, main, rest, options=()):
    (folder / "subprojects").mkdir()
    (folder / "subprojects" / "simgpu").symlink_to(ROOT)
    (folder / "main.cpp").write_text(main)
    head = "project('parent', 'cpp', default_options: ['cpp_std=c++20', 'force_fallback_for=simgpu'])\n"
    (folder / "meson.build").write_text(head + rest)
    path = f"{Path(SIMGPU).parent}{os.pathsep}{os.environ['PATH']}"
    output("meson", "setup", folder / "build", folder, *options, PATH=path)
    return folder / "build"


def test_a_parent_project_gets_the_headers_and_no_tests(tmp_path):
    build = parent_project(
        tmp_path, EXAMPLE.read_text(), "executable('main', 'main.cpp', dependencies: dependency('simgpu'))"
    )
    output("ninja", "-C", build, "main.p/main.cpp.o")
    assert output("meson", "introspect", "--tests", build).strip() == "[]"


def test_a_build_with_no_llvm_runs_an_embedded_module_that_follows_its_header(tmp_path):
    if not is_present("opencl"):
        pytest.skip("this machine has no opencl device")
    (tmp_path / "value.h").write_text("#define VALUE 1")
    (tmp_path / "fill.cl").write_text('#include "value.h"\nkernel void k(global int* out) { *out = VALUE + ADDED; }')
    main = """
        #include <iostream>
        #include <simgpu/simgpu.hpp>
        #include "fill_module.hpp"
        int main() {
          const auto device = simgpu::Device::open();
          const simgpu::Buffer<int> out(device, 1, 0);
          simgpu::Program::from_module(device, fill_module).kernel("k").launch({.global = 1}, out);
          std::cout << device.backend() << ' ' << out.to_vector().front();
        }"""
    rest = """
modules = subproject('simgpu').get_variable('module_generator')
header = modules.process('fill.cl', extra_args: '-DADDED=10')
executable('main', 'main.cpp', header, dependencies: dependency('simgpu'))"""
    options = [
        "-Dsimgpu:sim=disabled",
        "-Dsimgpu:compiler=disabled",
        "-Dsimgpu:default_backend=opencl",
        "-Ddebug=false",
    ]
    build = parent_project(tmp_path, main, rest, options)
    output("ninja", "-C", build, "main")
    assert "LLVM" not in output("ldd", build / "main")
    assert output(build / "main", SIMGPU_BACKEND="") == "opencl 11"
    (tmp_path / "value.h").write_text("#define VALUE 2")
    output("ninja", "-C", build, "main")
    assert output(build / "main", SIMGPU_BACKEND="") == "opencl 12"


def test_a_missing_dependency_names_the_command_that_installs_it(tmp_path):
    done = run("meson", "setup", tmp_path, ROOT, PKG_CONFIG_LIBDIR=tmp_path, CMAKE="false")
    assert done.returncode != 0
    assert "sudo apt-get install libfmt-dev" in done.stdout
