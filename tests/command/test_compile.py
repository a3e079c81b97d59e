"""`simgpu compile`, and the modules that each version of the format has made."""

import numpy as np
import pytest

from harness.command import ROOT, is_present, simgpu

STORED = ROOT / "tests" / "modules"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "my include").mkdir()
    (tmp_path / "my include" / "at.h").write_text("int at(global int* p) {\n  return p[INDEX];\n}")
    (tmp_path / "k.cl").write_text('#include "my include/at.h"\nkernel void k(global int* p) { *p = at(p); }')
    return tmp_path / "k.cl"


def test_a_finding_in_a_module_shows_its_header(source, tmp_path):
    assert simgpu("compile", source, "-o", tmp_path / "k.sgm", "-DINDEX=4").returncode == 0
    (tmp_path / "my include" / "at.h").unlink()
    done = simgpu("run", tmp_path / "k.sgm", "--backend", "sim", "--kernel", "k", "--global", 1, "i32:4=0")
    assert "my include/at.h:2:10: out-of-bounds" in done.stderr
    assert "return p[INDEX];" in done.stderr


def test_the_depfile_names_the_source_and_its_headers(source, tmp_path):
    simgpu("compile", source, "-o", tmp_path / "k.sgm", "-DINDEX=0", "--depfile", tmp_path / "k.d")
    assert (tmp_path / "k.d").read_text().startswith(f"{tmp_path}/k.sgm: \\\n  {source} \\\n")
    assert f"{tmp_path}/my\\ include/at.h" in (tmp_path / "k.d").read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([], "INDEX"),
        (["-DINDEX=0", "--arch", "hopper"], "not an architecture"),
        (["-DINDEX=0", "--kernel", "absent"], "absent"),
    ],
)
def test_a_failure_leaves_the_old_module(source, tmp_path, flags, said):
    (tmp_path / "k.sgm").write_text("old")
    done = simgpu("compile", source, "-o", tmp_path / "k.sgm", *flags)
    assert done.returncode == 2
    assert said in done.stderr
    assert (tmp_path / "k.sgm").read_text() == "old"


@pytest.mark.parametrize(
    ("operand", "flushes"), [("*p + 1e-5f", True), ("*p * *p - 1.f", True), ("*p", False), ("*p + 1e-37f", False)]
)
def test_a_root_allows_for_a_subnormal_unless_there_can_be_none(tmp_path, operand, flushes):
    (tmp_path / "k.cl").write_text(f"kernel void k(global float* p) {{ *p = rsqrt({operand}); }}")
    done = simgpu("compile", tmp_path / "k.cl", "-o", tmp_path / "k.sgm")
    assert done.returncode == 0, done.stderr
    module = (tmp_path / "k.sgm").read_bytes()
    assert (b"rsqrt.approx.ftz.f32" in module, b"rsqrt.approx.f32" in module) == (flushes, not flushes)


def test_the_source_is_never_overwritten(source):
    before = source.read_text()
    assert "is an input" in simgpu("compile", source, "-o", source, "-DINDEX=0").stderr
    assert source.read_text() == before


@pytest.mark.parametrize(
    ("backend", "module", "kernel", "extra"),
    [(backend, "opencl_1.sgm", "reverse", ["local:16"]) for backend in ("sim", "opencl", "cuda")]
    + [(backend, "cuda_1.sgm", "reverse<int>", []) for backend in ("sim", "cuda")],
)
def test_a_stored_module_still_runs(tmp_path, backend, module, kernel, extra):
    if not is_present(backend):
        pytest.skip(f"this machine has no {backend} device")
    words = ["--backend", backend, "--kernel", kernel, "--global", 4, "--local", 4, "--save", tmp_path, "i32:4=iota"]
    # Only the simulator needs the compiler.
    done = simgpu("run", STORED / module, *words, *extra, **({} if backend == "sim" else {"SIMGPU_CLANG": "/absent"}))
    assert done.returncode == 0, done.stderr
    assert np.load(tmp_path / "arg0.npy").tolist() == [35, 25, 15, 5]
