"""The flags and the files that Oclgrind's users have."""

import re

import pytest

from harness.checking import check
from harness.command import run_source, simgpu

KERNEL = """kernel void k(global const int* in, global float* out, global uchar* bits, local int* spare, float scale) {
  size_t i = get_global_id(0); out[i] = in[i] * scale; bits[i] |= 1 << i; }"""
LAUNCH = """# a comment
k.cl
k
4 1 1
2 1 1
<size=16 range=1:2:7>
<size=16 noinit dump>
<size=4 hex dump> 10 20 40 80
<size=8>
<size=4> 0.5
"""
DUMPS = """
Argument 'out': 16 bytes
  out[0] = 0.5
  out[1] = 1.5
  out[2] = 2.5
  out[3] = 3.5


Argument 'bits': 4 bytes
  bits[0] = 0x11
  bits[1] = 0x22
  bits[2] = 0x44
  bits[3] = 0x88

"""


@pytest.fixture(autouse=True)
def on_the_simulator(monkeypatch):
    monkeypatch.setenv("SIMGPU_BACKEND", "sim")


@pytest.fixture
def run_sim(tmp_path):
    def run(text, *flags):
        (tmp_path / "k.cl").write_text(KERNEL)
        (tmp_path / "k.sim").write_bytes(text.encode())
        return simgpu("run", tmp_path / "k.sim", *flags)

    return run


@pytest.mark.parametrize(
    "text",
    [LAUNCH, "\ufeff" + LAUNCH.replace("\n", "\r\n"), LAUNCH.replace("=", " = ").replace(" 1 1", "\t1 1 # x").rstrip()],
    ids=["plain", "windows", "loose"],
)
def test_a_launch_prints_oclgrinds_dumps(run_sim, text):
    done = run_sim(text)
    assert (done.returncode, done.stdout) == (0, DUMPS)


def test_a_launch_is_checked(run_sim):
    done = run_sim(LAUNCH.replace("16 noinit", "12 noinit"))
    assert done.returncode == 1
    assert re.search(r"k\.cl:2:\d+: out-of-bounds", done.stderr)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("k.cl", "other.cl", "2: there is no file"),
        ("k.cl", "k" * 300, "2: there is no file"),
        ("2 1 1", "2 1 one", '5: "one" is not one of the three numbers'),
        ("1:2:7", "1:2:9", "6: argument `in` has room for 4 values, and its range has 5"),
        ("noinit", "noinit dumb", '7: argument `out` has "dumb"'),
        ("40 80", "40 800", '8: argument `bits` has "800"'),
        ("<size=4> 0.5\n", "", "9: the file ends before argument `scale`"),
        ("<size=4> 0.5", "<size=4 0.5", "10: the header has no `>`"),
    ],
)
def test_a_bad_launch_gets_its_line_and_the_cause(run_sim, old, new, said):
    done = run_sim(LAUNCH.replace(old, new))
    assert done.returncode == 2
    assert f"k.sim:{said}" in done.stderr


def test_quick_runs_the_first_and_the_last_group():
    source = "kernel void k(global int* ran) { ran[get_global_id(0)] = 1; }"
    outcome = run_source(source, ".cl", ["--kernel", "k", "--global", 8, "--local", 2, "-q"], ["i32:8=0"])
    assert outcome.outputs[0].tolist() == [1, 1, 0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(("flags", "kinds"), [([], []), (["--uniform-writes"], ["data-race"])])
def test_stores_of_one_value_race_on_request(flags, kinds):
    source = "kernel void k(global int* x) { *x = 1; }"
    outcome = run_source(source, ".cl", ["--kernel", "k", "--global", 8, *flags], ["i32:1"])
    assert [each["kind"] for each in outcome.findings] == kinds


def test_instructions_are_counted(run_sim):
    done = run_sim(LAUNCH, "--inst-counts")
    assert re.search(r"\b4 - fmul\n", done.stdout + done.stderr)


@pytest.mark.parametrize(
    ("flag", "value", "query"),
    [
        ("--max-wgsize", 96, "MAX_WORK_GROUP_SIZE"),
        ("--compute-units", 3, "MAX_COMPUTE_UNITS"),
        ("--global-mem-size", 1 << 28, "GLOBAL_MEM_SIZE"),
        ("--local-mem-size", 4096, "LOCAL_MEM_SIZE"),
        ("--constant-mem-size", 8192, "MAX_CONSTANT_BUFFER_SIZE"),
    ],
)
def test_a_flag_sets_the_devices_limit(flag, value, query):
    printed = check("--allow-none", "--num-threads", 1, flag, value, "--", "clinfo", "--raw").done.stdout
    assert re.search(rf"CL_DEVICE_{query} +{value}\n", printed)
