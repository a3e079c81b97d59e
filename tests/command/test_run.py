"""`simgpu run` and `simgpu devices`: their words, files, reports and errors."""

import json

import numpy as np
import pytest

from harness.command import ROOT, SIMGPU, run_source, simgpu
from harness.shell import run

BLUR = ROOT / "examples" / "blur.cl"
ONE_ITEM = ["--kernel", "k", "--global", "1"]


@pytest.fixture(autouse=True)
def on_the_simulator(monkeypatch):
    monkeypatch.setenv("SIMGPU_BACKEND", "sim")


@pytest.fixture
def idle(tmp_path):
    path = tmp_path / "idle.cl"
    path.write_text("kernel void k(global char* data) {}")
    return path


def test_the_exit_status_tells_clean_from_findings():
    shape = ["--global", 64, "--local", 16, "f32:64=1", "f32:64", "i32=64"]
    clean = simgpu("run", BLUR, "--kernel", "blur", *shape)
    assert (clean.returncode, clean.stdout) == (0, "")
    faulty = simgpu("run", BLUR, "--kernel", "blur_with_overrun", *shape)
    assert faulty.returncode == 1
    assert "blur.cl:15:21: out-of-bounds: read of 4 bytes at index 64" in faulty.stderr


@pytest.mark.parametrize("flags", ["--global 1 --checks none", "--global 1,0"])
def test_a_run_that_checks_nothing_says_so(idle, tmp_path, flags):
    words = ["run", idle, "--kernel", "k", *flags.split(), "u8:1"]
    assert simgpu(*words).stderr.startswith("nothing was checked")
    (tmp_path / "run.json").write_text(simgpu(*words, "--json").stdout)
    assert "1 launch run with no checks" in simgpu("report", tmp_path / "run.json").stderr


def test_json_is_alone_on_standard_output(tmp_path):
    path = tmp_path / 'a "quoted" é.cl'
    path.write_text('kernel void k(global int* p) {\n  printf("hello\\n"); p[1] = 0; }')
    done = simgpu("run", path, *ONE_ITEM, "--json", "--seed", 7, "i32:1=0")
    report = json.loads(done.stdout)
    assert "hello" in done.stderr
    assert report.keys() >= {"findings", "seed", "compile_seconds", "kernel_seconds"}
    assert report["seed"] == 7
    expected = {"kind": "out-of-bounds", "file": str(path), "line": 2, "count": 1}
    assert [{key: finding[key] for key in expected} for finding in report["findings"]] == [expected]


def test_words_make_buffers_and_scalars():
    source = """kernel void k(global double* out, global int* a, global half* b, global float* c, global char* unset,
                              uchar d, long e, double f, local int* scratch) {
        scratch[1] = a[3];
        vstore4((double4)(scratch[1] + vload_half(1, b), d, e, f), 0, out); }"""
    words = ["f64:4", "i32:4=iota", "f16:2=0.5", "f32:999=random", "u8:3", "u8=255", "i64=-5", "f64=1e300", "local:8"]
    outputs = run_source(source, ".cl", ONE_ITEM, words).outputs
    assert outputs[0].tolist() == [3.5, 255, -5, 1e300]
    assert 0 <= outputs[3].min() < 0.1 < 0.9 < outputs[3].max() < 1
    assert sorted(outputs) == [0, 1, 2, 3, 4]


def test_grid_defines_and_includes(tmp_path):
    (tmp_path / "base.h").write_text("#define BASE 100")
    source = """#include <base.h>
        namespace ns { template <int N> __global__ void k(int* p) { atomicAdd(p, BASE + N * STEP + FLAG); } }"""
    flags = ["--kernel", "ns::k<2>", "--grid", "2,3", "--block", "4", "-DSTEP=10", "-D", "FLAG", f"-I{tmp_path}"]
    assert run_source(source, ".cu", flags, ["i32:1=0"]).outputs[0].tolist() == [24 * 121]


def test_repeat_restores_buffers_and_variables():
    source = "__device__ int calls; __global__ void k(int* p) { *p += ++calls; }"
    assert run_source(source, ".cu", [*ONE_ITEM, "--repeat", 3], ["i32:1=10"]).outputs[0].tolist() == [11]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize(
    "array",
    [
        np.arange(24, dtype=">f8").reshape(2, 3, 4),
        np.asfortranarray(np.arange(24, dtype="i2").reshape(2, 3, 4)),
        np.zeros((0, 3), "f4"),
        np.array(7, "u8"),
    ],
    ids=["big-endian", "fortran", "empty", "scalar"],
)
def test_an_array_comes_back_as_it_went_in(idle, tmp_path, array, version):
    with (tmp_path / "in.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    assert simgpu("run", idle, *ONE_ITEM, "--save", tmp_path / "out", tmp_path / "in.npy").returncode == 0
    saved = np.load(tmp_path / "out" / "arg0.npy")
    assert saved.shape == array.shape
    assert np.array_equal(saved, array)


def test_bad_arrays_are_refused(idle, tmp_path):
    path = tmp_path / "in.npy"

    def refusal():
        done = simgpu("run", idle, *ONE_ITEM, path)
        assert done.returncode == 2
        return done.stderr

    assert "No such file" in refusal()
    np.save(path, np.array([{}]))
    assert "pickled" in refusal()
    np.save(path, np.arange(9))
    path.write_bytes(path.read_bytes()[:-1])
    assert "ends before" in refusal()
    np.save(path, np.zeros(4, "u1"))
    path.write_bytes(path.read_bytes().replace(b"|u1", b"|c1"))
    assert "no number that a kernel can use" in refusal()
    path.write_text("1, 2, 3, 4")
    assert "not a .npy file" in refusal()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--kernel absent --global 1 u8:1", "has no kernel absent; its kernels are: k"),
        ("--kernel k u8:1", "--global"),
        ("--kernel k --global 1,x u8:1", "whole number"),
        ("--kernel k --global 1,1,1,1 u8:1", "one to three"),
        ("--kernel k --global 1", "takes 1 argument"),
        ("--kernel k --global 1 i32=1", "pass a buffer"),
        ("--kernel k --global 1 q8:1", "TYPE is one of"),
        ("--kernel k --global 1 u8:1=256", "not a number that u8 can hold"),
        ("--kernel k --global 1 f64:99999999999999999", "largest buffer"),
        ("--kernel k --global 1 --checks typo u8:1", "typo"),
        ("--kernel k --global 1 --backend typo u8:1", "not a backend"),
        ("--kernel k --global 1 --repeat 0 u8:1", "at least 1"),
        ("--kernel k --global 1 --save /dev/null/x u8:1", "--save"),
        ("--global 1 u8:1", "--kernel"),
    ],
)
def test_a_mistake_is_named_and_exits_with_2(idle, words, said):
    done = simgpu("run", idle, "--json", *words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_source_with_a_byte_order_mark_and_other_line_ends_keeps_its_lines(tmp_path, end):
    lines = [b"\xef\xbb\xbf// caf\xe9", b'#include "one.h"', b"kernel void k(global int* p) {", b"  p[ONE] = 0;", b"}"]
    (tmp_path / "k.cl").write_bytes(end.join(lines))
    (tmp_path / "one.h").write_text("#define ONE 1")
    assert simgpu("compile", tmp_path / "k.cl", "-o", tmp_path / "k.sgm").returncode == 0
    (tmp_path / "one.h").rename(tmp_path / "moved.h")
    report = json.loads(simgpu("run", tmp_path / "k.sgm", *ONE_ITEM, "--json", "i32:1").stdout)
    assert [(finding["line"], finding["text"]) for finding in report["findings"]] == [(4, "  p[ONE] = 0;")]


def test_a_latin_1_byte_on_the_line_of_a_finding_leaves_the_report_whole(tmp_path):
    (tmp_path / "k.cl").write_bytes(b"kernel void k(global int* p) {\r\n  p[1] = 0; // caf\xe9\r\n}")
    (finding,) = json.loads(simgpu("run", tmp_path / "k.cl", *ONE_ITEM, "--json", "i32:1").stdout)["findings"]
    assert (finding["line"], finding["text"]) == (2, "  p[1] = 0; // caf\N{REPLACEMENT CHARACTER}")


@pytest.mark.parametrize(("name", "start"), [("k.cl", "kernel"), ("k.cu", "__global__")])
def test_a_process_that_ignores_its_children_can_compile(tmp_path, name, start):
    def run_ignoring(body):
        (tmp_path / name).write_text(f"{start} void k() {{ {body} }}")
        return run("env", "--ignore-signal=CHLD", SIMGPU, "run", tmp_path / name, *ONE_ITEM)

    assert run_ignoring("").returncode == 0
    assert f"cannot compile {tmp_path / name}" in run_ignoring("oops;").stderr


def test_seeds_tells_when_the_order_matters(tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(global int* p) { UPDATE(p, (int)get_global_id(0)); }")
    words = ["run", tmp_path / "k.cl", "--kernel", "k", "--global", 64, "--seeds", 5, "i32:1=0"]
    assert simgpu(*words, "-DUPDATE=atomic_add").returncode == 0
    done = simgpu(*words, "-DUPDATE=atomic_xchg", "--json")
    other = json.loads(done.stdout)["order_dependence"]
    assert done.returncode == 1
    flags = ["--kernel", "k", "--global", 64, "--seed", other["seed"], "-DUPDATE=atomic_xchg"]
    replayed = run_source((tmp_path / "k.cl").read_text(), ".cl", flags, ["i32:1=0"]).outputs[0][0]
    assert str(replayed) == other["differences"][0]["other"] != "63"


def test_findings_are_suppressed_by_flag_or_file(tmp_path):
    words = ["run", BLUR, "--kernel", "blur_with_overrun", "--global", 4, "f32:4=1", "f32:4", "i32=4"]
    (tmp_path / "known.txt").write_text("# the last work-item\nfile=blur.cl,line=15\n")
    assert simgpu(*words, "--suppressions", tmp_path / "known.txt").returncode == 0
    assert simgpu(*words, "--suppress", "kind=out-of-bounds").returncode == 0
    assert simgpu(*words, "--suppress", "line=14").returncode == 1
    assert "absent.txt" in simgpu(*words, "--suppressions", tmp_path / "absent.txt").stderr


def test_devices_lists_the_simulator():
    assert simgpu("devices").stdout.startswith("sim ")
    first = json.loads(simgpu("devices", "--json").stdout)["devices"][0]
    assert (first["backend"], first["max_group_size"]) == ("sim", 1024)
