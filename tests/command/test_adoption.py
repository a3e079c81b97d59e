"""The ways that a project takes simgpu, and the code that the README and the manual show."""

import json
import os
import re
import shlex
import shutil

import pytest

from harness.command import ROOT, is_present
from harness.shell import output, quick_compiler, run

CONSUMER = ROOT / "examples" / "consumer"


def blocks_of(page):
    """Each fenced block, by the file name in backquotes that ends the line before it."""
    return re.findall(r"`([\w./]+)`:\n\n```\w*\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


class Installed:
    def __init__(self, prefix):
        self.prefix = prefix
        self.variables = {
            "PKG_CONFIG_PATH": next(prefix.rglob("simgpu.pc")).parent,
            "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }

    def build(self, source, *flags):
        own = shlex.split(output("pkg-config", "--cflags", "--libs", "simgpu", **self.variables))
        output("c++", "-std=c++20", source.name, "-o", source.stem, *own, *flags, cwd=source.parent)
        return source.with_suffix("")

    def check_with_cmake(self, folder):
        output("cmake", "-G", "Ninja", "-S", CONSUMER, "-B", folder, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output("cmake", "--build", folder)
        assert "100% tests passed" in output("ctest", "--test-dir", folder)


def install_and_move(build, folder):
    output("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder / "stage")
    return Installed(next((folder / "stage").rglob("bin/simgpu")).parents[1].rename(folder / "moved"))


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


def test_cmake_finds_a_moved_copy(installed, tmp_path):
    installed.check_with_cmake(tmp_path)


def test_the_readme_s_program_prints_its_finding(installed, tmp_path):
    (name, code), *_ = blocks_of("README.md")
    (tmp_path / name).write_text(code)
    shutil.copy(ROOT / "examples" / "blur.cl", tmp_path)
    done = run(installed.build(tmp_path / name), cwd=tmp_path)
    assert "out-of-bounds" in done.stderr
    assert f"```\n{done.stderr}```" in (ROOT / "README.md").read_text()


def test_the_tutorial_catches_a_race_and_then_passes(installed, tmp_path):
    *start, cure = blocks_of("docs/tutorial.md")
    for name, text in start:
        if not name.endswith(".wrap"):  # the installed copy stands in for it
            (tmp_path / name).write_text(text)
    output("meson", "setup", "build", cwd=tmp_path, **installed.variables)
    failed = run("meson", "test", "-C", "build", "--print-errorlogs", cwd=tmp_path)
    report = re.search(r"```\n(sum.cl.*?)\n  in kernel", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL)[1]
    assert failed.returncode != 0
    assert report in failed.stdout
    (tmp_path / cure[0]).write_text(cure[1])
    for backend in filter(is_present, ["sim", "opencl", "cuda"]):
        output("meson", "test", "-C", "build", cwd=tmp_path, SIMGPU_BACKEND=backend)


@pytest.mark.parametrize(
    ("name", "flags", "verdict"),
    [("with_gtest.cpp", ["-lgtest_main", "-lgtest"], "PASSED  ] 1 test"), ("with_catch.cpp", [], "All tests passed")],
)
def test_other_frameworks_work_as_the_manual_shows(installed, tmp_path, name, flags, verdict):
    (tmp_path / name).write_text(dict(blocks_of("docs/testing.md"))[name])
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
    for name in output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    for words in ("init -b main", "add .", "-c user.name=test -c user.email=test@localhost commit -m Start"):
        output("git", *words.split(), cwd=origin)
    shutil.copytree(CONSUMER, parent)
    (parent / "subprojects").mkdir()
    wrap = dict(blocks_of("docs/tutorial.md"))["subprojects/simgpu.wrap"]
    (parent / "subprojects" / "simgpu.wrap").write_text(re.sub("url = .*", f"url = {origin.as_uri()}", wrap))
    with (parent / "meson.build").open("a") as file:
        file.write("modules = subproject('simgpu').get_variable('module_generator')\n")
        file.write(
            "static_library('generated', 'brightness.cpp', modules.process('brightness.cl'), dependencies: simgpu)\n"
        )
        file.write(dict(blocks_of("docs/lambdas.md"))["meson.build"])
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
    assert output("meson", "test", "--list", cwd=build).splitlines()[-1:] == ["brightness"]
    output("meson", "test", cwd=build)

    copy = install_and_move(build, tmp_path)
    shutil.rmtree(parent)
    shutil.rmtree(origin)
    assert output(copy.prefix / "bin" / "simgpu", "devices").startswith("sim ")
    shutil.copy(ROOT / "examples" / "saxpy.cpp", tmp_path)
    assert output(copy.build(tmp_path / "saxpy.cpp")).endswith(": 12 14 16\n")
    copy.check_with_cmake(tmp_path / "cmake")
