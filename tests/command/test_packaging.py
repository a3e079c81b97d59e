"""The ways that a project takes simgpu: installed, or as a subproject."""

import os
import shlex
import subprocess

from harness.command import ROOT

EXAMPLE = ROOT / "examples" / "saxpy.cpp"


def run(*command, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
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


def test_a_parent_project_gets_the_headers_and_no_tests(tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects" / "simgpu").symlink_to(ROOT)
    (tmp_path / "main.cpp").write_text(EXAMPLE.read_text())
    (tmp_path / "meson.build").write_text("""
project('parent', 'cpp', default_options: ['cpp_std=c++20', 'force_fallback_for=simgpu'])
executable('main', 'main.cpp', dependencies: dependency('simgpu'))
""")
    output("meson", "setup", tmp_path / "build", tmp_path)
    output("ninja", "-C", tmp_path / "build", "main.p/main.cpp.o")
    assert output("meson", "introspect", "--tests", tmp_path / "build").strip() == "[]"


def test_a_missing_dependency_names_the_command_that_installs_it(tmp_path):
    done = run("meson", "setup", tmp_path, ROOT, PKG_CONFIG_LIBDIR=tmp_path, CMAKE="false")
    assert done.returncode != 0
    assert "sudo apt-get install libfmt-dev" in done.stdout
