"""Compares a build that tools/ports.sh has made with the usual one."""

import os
import re
from pathlib import Path

import pytest

from harness import casefile, command
from harness.command import ROOT, SIMGPU, run_case, shortfall
from harness.shell import output, run

PORT = Path(os.environ.get("SIMGPU_TEST_PORT", "")) / "simgpu"
RUNNER = os.environ.get("SIMGPU_TEST_RUNNER", "").split()
CASES = casefile.collect([ROOT / "tests" / "cases"])[::3]
PROGRAMS = ROOT / "tests" / "programs"
ADDED = "the last thread is 79 of block 195\n0 wrong, the last is 25000.5: no error\n"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    script = tmp_path_factory.mktemp("port") / "simgpu"
    script.write_text(f'#!/bin/sh\nexec {" ".join(RUNNER)} "{PORT}" "$@"\n')
    script.chmod(0o700)
    return script


def llvm_of(simgpu):
    return int(re.search(r"LLVM (\d+)", output(simgpu, "--version"))[1])


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_a_case_has_the_same_outcome(port, path, monkeypatch):
    case = casefile.load(path)
    usual = run_case(case)
    monkeypatch.setattr(command, "SIMGPU", str(port))
    own = run_case(case)
    assert not shortfall(case, own)
    assert [(each["kind"], each["line"]) for each in own.findings] == [(e["kind"], e["line"]) for e in usual.findings]
    if llvm_of(port) == llvm_of(SIMGPU):  # another libclc has other last bits
        assert own.findings == usual.findings
        assert {n: cells.tobytes() for n, cells in own.outputs.items()} == {
            n: cells.tobytes() for n, cells in usual.outputs.items()
        }


def test_a_cuda_program_runs(port, tmp_path):
    output(port, "cc", "-rdc=true", PROGRAMS / "vector_add.cu", cwd=tmp_path)
    assert output(*RUNNER, tmp_path / "a.out") == ADDED


def test_the_hosts_access_to_the_device_is_found(port, tmp_path):
    (tmp_path / "k.cpp").write_text(
        "#include <cuda_runtime.h>\nint main() { int* p; cudaMalloc(&p, 4);\n  return *p; }"
    )
    output(port, "cc", "-g", "k.cpp", cwd=tmp_path)
    assert re.search(r"k.cpp:3:\d+: address-space", run(*RUNNER, tmp_path / "a.out").stderr)


def test_stored_code_passes_between_the_two(port, tmp_path):
    for maker, taker in ((SIMGPU, port), (port, SIMGPU)):
        output(maker, "compile", ROOT / "examples" / "blur.cl", "-o", "blur.sgm", cwd=tmp_path)
        output(taker, "run", "blur.sgm", "--kernel", "blur", "--global", 4, "f32:4=1", "f32:4", "i32=4", cwd=tmp_path)
        if RUNNER:  # an object file is for one processor
            continue
        output(maker, "cc", "-c", PROGRAMS / "vector_add.cu", "-o", "add.o", cwd=tmp_path)
        linked = run(taker, "cc", "add.o", cwd=tmp_path)
        done = run(tmp_path / "a.out") if linked.returncode == 0 else linked
        if llvm_of(maker) <= llvm_of(taker):
            assert done.stdout == ADDED
        else:
            assert done.returncode != 0
            assert f"with LLVM {llvm_of(maker)}, and this one has LLVM {llvm_of(taker)}" in done.stderr
