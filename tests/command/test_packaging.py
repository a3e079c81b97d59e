"""The Debian package, the set-up scripts, and builds with parts left out or missing."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness.command import ROOT, SIMGPU, is_present
from harness.manual import blocks_of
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
    assert re.search("sudo apt-get install libfmt-dev .*libzstd-dev liblz4-dev", done.stdout)


@pytest.fixture(scope="module")
def package():
    if not shutil.which("dpkg-deb"):
        pytest.skip("this machine has no dpkg")
    return output(ROOT / "tools/deb/build.sh", os.environ["SIMGPU_TEST_BUILD"]).splitlines()[-1]


@pytest.fixture(scope="module")
def unpacked(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    output("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


def test_the_package_names_its_version_and_what_it_needs(package, unpacked):
    version, llvm = re.fullmatch(
        r"simgpu (\S+) \(LLVM (\d+)\.\S+\)\n", output(unpacked / "bin/simgpu", "--version")
    ).groups()
    assert os.environ["SIMGPU_TEST_CLANG"].endswith(llvm)
    assert output("dpkg-deb", "--field", package, "Version").strip() == version
    needed = {each.split()[0] for each in output("dpkg-deb", "--field", package, "Depends").split(",")}
    assert {f"libllvm{llvm}", f"clang-{llvm}", f"libclc-{llvm}", "libzstd1", "libc6"} <= needed
    assert list(unpacked.glob("lib/**/simgpu/cccl/**/thrust/sort.h"))


def test_the_man_page_has_every_flag_and_no_warning(unpacked):
    done = run("man", "--warnings", "--local-file", unpacked / "share/man/man1/simgpu.1.gz", MANWIDTH=200, LC_ALL="C")
    assert (done.returncode, done.stderr) == (0, "")
    for subcommand in ("run", "check", "report", "cc", "toolkit", "compile", "devices"):
        section = done.stdout.split(f"\nSIMGPU {subcommand.upper()}\n")[1].split("\nSIMGPU ")[0]
        assert set(re.findall(r"--[\w-]+", output(SIMGPU, subcommand, "--help"))) <= set(
            re.findall(r"--[\w-]+", section)
        )


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("simgpu c", "check cc compile"),
        ("simgpu check --cou", "--counters"),
        ("simgpu run --backend si", "sim"),
        ("simgpu cc -gen", "-gencode"),
        ("simgpu run meson_o", "meson_options.txt"),
        ("simgpu check -- dpkg-shlibd", "dpkg-shlibdeps"),
    ],
)
def test_bash_completes_a_line(unpacked, line, offered):
    script = f"""
        source /usr/share/bash-completion/bash_completion
        source {unpacked}/share/bash-completion/completions/simgpu
        COMP_LINE='{line}' COMP_POINT={len(line)} COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _simgpu simgpu
        printf '%s\\n' "${{COMPREPLY[@]}}" | sort -u"""
    done = run("bash", "-c", script, cwd=ROOT, PATH=f"{unpacked / 'bin'}:{os.environ['PATH']}")
    assert done.stdout.split() == sorted(offered.split())


def set_up(folder, system, **tools):
    """Asks for the tests' packages on a system that has only those tools, each a line of shell."""
    for name, line in tools.items():
        tool = folder / name.replace("_", "-")
        tool.write_text(f"#!/bin/sh\n{line}\n")
        tool.chmod(0o700)
    for name in ("cat", "dirname", "env", "grep"):
        (folder / name).symlink_to(shutil.which(name))
    (folder / "os-release").write_text(f"ID={system}\n")
    script = f'source {ROOT}/tools/setup.sh; install_packages "${{build_packages[@]}}" "${{test_packages[@]}}"'
    variables = {"PATH": folder, "CI": 1, "CXX": "c++", "SIMGPU_TEST_OS_RELEASE": folder / "os-release"}
    return run("env", *(f"{n}={v}" for n, v in variables.items()), shutil.which("bash"), "-c", script)


APT = {"dpkg_query": "exit 1", "sudo": '"$@"', "apt_get": 'echo "apt-get $*" >&2'}


@pytest.mark.parametrize(("system", "driver"), [("debian", "chromium-driver"), ("ubuntu", "chromium-chromedriver")])
def test_the_scripts_install_each_systems_packages_and_the_manual_lists_them(tmp_path, system, driver):
    done = set_up(tmp_path, system, **APT, apt_cache="echo Candidate: 1")
    asked = done.stderr.split("--no-install-recommends ")[1]
    assert done.returncode == 0
    assert driver in asked.split()
    listed = blocks_of("docs/building.md", "sh")[1].replace("\\", "").split()[3:]
    assert asked.split()[: len(listed) + 1] == [*listed, "libboost-test-dev"]


def test_a_system_whose_apt_lacks_a_package_is_told_which(tmp_path):
    done = set_up(tmp_path, "ubuntu", **APT, apt_cache='[ "$2" = libclc-19 ] || echo Candidate: 1')
    assert done.returncode == 1
    assert "does not have: libclc-19." in done.stderr
    assert "apt-get install" not in done.stderr


def test_a_system_without_apt_is_told_what_is_needed(tmp_path):
    done = set_up(tmp_path, "fedora", python3="", ninja="", **{"c++": ""})
    assert done.returncode == 1
    assert "Clang, LLVM and libclc 19 or 22" in done.stderr
    assert done.stderr.endswith("These are not on the path: meson pkg-config\n")
