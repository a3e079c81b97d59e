"""The ways that a project takes simgpu, and the code that the README and the manual show."""

import json
import os
import re
import shutil

import pytest

from harness.command import ROOT, is_present
from harness.installed import CONSUMER, commit_sources, install_and_move
from harness.manual import blocks_of, files_of
from harness.shell import output, quick_compiler, run

APP = """
#include <iostream>
#include <simgpu/simgpu.hpp>
#include "blur_module.hpp"
int main() {
  const auto device = simgpu::Device::open();
  @
  const simgpu::Buffer<float> in(device, 3, 2.F), out(device, 3, 0.F);
  program.kernel("blur").launch({.global = 3}, in, out, 3);
  std::cout << out.to_vector()[1];
}"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_and_move(os.environ["SIMGPU_TEST_BUILD"], tmp_path_factory.mktemp("installed"))


def test_a_moved_copy_has_a_command_that_needs_nothing_of_the_build(installed):
    assert output(installed.prefix / "bin" / "simgpu", "devices").startswith("sim ")
    assert str(ROOT) not in output("ldd", installed.prefix / "bin" / "simgpu")


def test_a_moved_copy_checks_opencl_and_cuda_programs(installed, tmp_path):
    command = installed.prefix / "bin" / "simgpu"
    assert "simgpu simulated GPU" in output(command, "check", "--allow-none", "clinfo", "--list")
    assert str(ROOT) not in output(command, "cc", "--cflags") + output(command, "cc", "--libs")
    assert "0 wrong" in output(command, "cc", "-run", ROOT / "tests" / "programs" / "vector_add.cu", cwd=tmp_path)


def test_cmake_builds_a_lambda_as_the_manual_shows(installed, tmp_path):
    (lines,) = blocks_of("docs/lambdas.md", "cmake")
    (tmp_path / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.20)\nproject(fade CXX)\n" + lines)
    (tmp_path / "fade.cu").write_text("#define STEP 2\n" + (CONSUMER / "fade.cu").read_text())
    output("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={installed.prefix}", cwd=tmp_path)
    output("cmake", "--build", "build", cwd=tmp_path)
    assert not output(tmp_path / "build" / "fade")


def test_cmake_finds_a_moved_copy(installed, tmp_path):
    installed.check_with_cmake(tmp_path)


def test_the_readme_s_program_prints_its_finding(installed, tmp_path):
    (name, code), *_ = files_of("README.md")
    (tmp_path / name).write_text(code)
    shutil.copy(ROOT / "examples" / "blur.cl", tmp_path)
    done = run(installed.build(tmp_path / name), cwd=tmp_path)
    assert "out-of-bounds" in done.stderr
    assert f"```\n{done.stderr}```" in (ROOT / "README.md").read_text()


def test_the_tutorial_catches_a_race_and_then_passes(installed, tmp_path):
    *start, cure = files_of("docs/tutorial.md")
    for name, text in start:
        if not name.endswith(".wrap"):  # the installed copy stands in for it
            (tmp_path / name).write_text(text)
    first_run, on_hardware = blocks_of("docs/tutorial.md", "sh")
    failed = run("sh", "-c", first_run, cwd=tmp_path, **installed.variables)
    report = re.search(r"```\n(sum.cl.*?)\n  in kernel", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)[1]
    assert failed.returncode != 0
    assert report in failed.stdout
    (tmp_path / cure[0]).write_text(cure[1])
    for backend in filter(is_present, ["sim", "opencl", "cuda"]):
        output("sh", "-c", on_hardware.splitlines()[0].replace("cuda", backend), cwd=tmp_path)


@pytest.mark.parametrize(
    ("name", "flags", "verdict"),
    [("with_gtest.cpp", ["-lgtest_main", "-lgtest"], "PASSED  ] 1 test"), ("with_catch.cpp", [], "All tests passed")],
)
def test_other_frameworks_work_as_the_manual_shows(installed, tmp_path, name, flags, verdict):
    (tmp_path / name).write_text(dict(files_of("docs/testing.md"))[name])
    if name == "with_catch.cpp":  # version 3 has a library
        flags = run("pkg-config", "--libs", "catch2-with-main").stdout.split()
    assert verdict in output(installed.build(tmp_path / name, *flags))


def test_fixtures_fail_and_skip_tests(installed, tmp_path):
    (tmp_path / "cases.cpp").write_text("""
        #define BOOST_TEST_MODULE cases
        #include <simgpu/boost_test.hpp>
        using namespace simgpu::test;
        void overrun(const simgpu::Device& device) {
          const auto program = simgpu::Program::opencl(device, "kernel void k(global int* p) { *p = 1; }");
          program.kernel("k").launch({.global = 1}, nullptr);
        }
        BOOST_FIXTURE_TEST_CASE(leaks, SimFixture) { BOOST_TEST(new simgpu::Var<int>(device, 0, {.label = "lost"})); }
        BOOST_FIXTURE_TEST_CASE(never_waits, DeviceFixture) { overrun(device); }
        BOOST_FIXTURE_TEST_CASE(finds_nothing, SimFixture) { SIMGPU_CHECK_FINDS(device, data_race, device.wait()); }
        BOOST_AUTO_TEST_CASE(seeded) { for_each_seed(1, overrun, {.seed = 5}); }
        BOOST_FIXTURE_TEST_CASE(doubles, DeviceFixture, *needs(Feature::doubles)) { BOOST_TEST(true); }
        BOOST_FIXTURE_TEST_CASE(cuda, DeviceFixture, *needs(Feature::cuda)) { BOOST_TEST(true); }""")
    program = installed.build(tmp_path / "cases.cpp", "-DBOOST_TEST_DYN_LINK", "-lboost_unit_test_framework")
    for case, words in {
        "leaks": 'leak: "lost"',
        "never_waits": "out-of-bounds",
        "finds_nothing": "nothing was found",
        "seeded": "with seed 5",
    }.items():
        done = run(program, "-t", case)
        assert done.returncode != 0
        assert words in done.stdout
    assert "has no doubles" in run(program, "-l", "all", SIMGPU_PROFILE="portable").stdout
    assert "skipped" not in output(program, "-l", "all", "-t", "doubles,cuda").replace("skipped because disabled", "")
    if is_present("opencl"):
        assert "takes no CUDA C++" in run(program, "-l", "all", "-t", "doubles,cuda", SIMGPU_BACKEND="opencl").stdout


def test_a_wrap_serves_a_static_debug_parent_with_sanitizers_and_then_installs(tmp_path):
    origin, parent = tmp_path / "origin", tmp_path / "parent"
    commit_sources(origin)
    # The wrap's repository is made of a release's archive, so that one build tries both.
    output("meson", "setup", tmp_path / "dist", origin, "-Dtests=disabled")
    output("meson", "dist", "-C", tmp_path / "dist", "--no-tests", "--formats", "gztar")
    (archive,) = (tmp_path / "dist" / "meson-dist").glob("simgpu-*.tar.gz")
    output("git", "rm", "-r", "--quiet", ".", cwd=origin)
    output("tar", "-xf", archive, "--strip-components=1", cwd=origin)
    output("git", "add", ".", cwd=origin)
    assert not output("git", "status", "--short", cwd=origin)
    shutil.copytree(CONSUMER, parent)
    (parent / "subprojects").mkdir()
    wrap = dict(files_of("docs/tutorial.md"))["subprojects/simgpu.wrap"]
    (parent / "subprojects" / "simgpu.wrap").write_text(re.sub("url = .*", f"url = {origin.as_uri()}", wrap))
    with (parent / "meson.build").open("a") as file:
        file.writelines(blocks_of("docs/modules.md", "meson"))
        file.write(dict(files_of("docs/building.md"))["meson.build"])
        file.write(dict(files_of("docs/lambdas.md"))["meson.build"])
    shutil.copy(ROOT / "examples" / "blur.cl", parent)
    shutil.copy(ROOT / "examples" / "saxpy.cpp", parent / "kernel_tests.cpp")
    (parent / "app.cpp").write_text(APP.replace("@", blocks_of("docs/modules.md", "cpp")[1].partition("\n")[2]))
    options = ["-Db_sanitize=address,undefined", "-Ddefault_library=static", "--force-fallback-for=simgpu"]
    options += ["--buildtype=debug", "--unity=on", "--unity-size=1000", "-Dpkgconfig.relocatable=true"]
    output("meson", "setup", "build", *options, cwd=parent, CXX=quick_compiler(tmp_path))

    build = parent / "build"
    commands = json.loads((build / "compile_commands.json").read_text())
    own = next(entry["command"] for entry in commands if "brightness_test" in entry["file"])
    assert {"-O0", "-fsanitize=address,undefined"} <= set(own.split())
    assert not re.search("llvm|visibility|simgpu/(sim|backends)|-Wextra", own)
    assert "-O2" in next(entry["command"] for entry in commands if "simgpu_plain" in entry["file"])
    assert not [entry for entry in commands if re.search("simgpu/(tests|examples)/", entry["file"])]
    assert not re.search("(?i)simgpu\\|.*boost", (build / "meson-logs" / "meson-log.txt").read_text())
    output("meson", "compile", cwd=build)
    assert "No errors detected" in run(build / "brightness_test", UBSAN_OPTIONS="halt_on_error=1").stderr
    assert not output(build / "fade")
    assert output("meson", "test", "--list", cwd=build).splitlines()[-2:] == ["brightness", "kernels"]
    assert output(build / "app") == "2"
    output("meson", "test", cwd=build)

    copy = install_and_move(build, tmp_path)
    shutil.rmtree(parent)
    shutil.rmtree(origin)
    assert output(copy.prefix / "bin" / "simgpu", "devices").startswith("sim ")
    shutil.copy(ROOT / "examples" / "saxpy.cpp", tmp_path)
    assert output(copy.build(tmp_path / "saxpy.cpp")).endswith(": 12 14 16\n")
    copy.check_with_cmake(tmp_path / "cmake")
