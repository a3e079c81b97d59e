"""Other people's OpenCL programs, and the cases, on the OpenCL driver."""

import os
import re
import sys
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import pytest

from harness import casefile, piglit
from harness.checking import check, essence
from harness.command import ROOT, Outcome, run_case, saved_buffers, shortfall

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "cases" / "opencl"])]
EXCUSES = tomllib.loads((ROOT / "tests" / "clients" / "piglit_excuses.toml").read_text())["excuse"]


def excuses_of(test):
    return [excuse for excuse in EXCUSES if any(fnmatch(test[-1].name, name) for name in excuse["tests"])]


SAMPLE = [
    test for number, test in enumerate(piglit.all_tests()) if len(test) == 1 or number % 12 == 0 or excuses_of(test)
]


@pytest.mark.parametrize("test", SAMPLE, ids=lambda test: test[-1].name)
def test_piglit(test):
    assert [piglit.result_of(test)] == ([excuse["result"] for excuse in excuses_of(test)] or ["pass"])


def test_each_of_piglits_excuses_names_a_test():
    names = [test[-1].name for test in SAMPLE]
    assert not [name for excuse in EXCUSES for name in excuse["tests"] if not any(fnmatch(n, name) for n in names)]


def test_clinfo_has_an_answer_for_everything():
    done = check("--allow-none", "--", "clinfo").done
    assert done.returncode == 0
    assert re.search(r"Number of platforms +1\n", done.stdout)
    assert "error" not in done.stdout.replace("Error Correction", "").lower()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.name)
def test_a_case_has_the_findings_of_simgpu_run(case, tmp_path):
    steps = ["--max-steps", 10**8]
    checked = check(*steps, "--", sys.executable, "-m", "harness.peer", case.path, "run", 1, tmp_path)
    assert not shortfall(case, Outcome(checked.findings, saved_buffers(tmp_path))), checked.done.stderr
    assert essence(checked.findings) == essence(run_case(case, "--backend", "sim", *steps).findings)


def test_pyopencls_arrays_are_right_and_its_scan_lacks_only_a_global_fence(tmp_path):
    program = [sys.executable, ROOT / "tests" / "clients" / "pyopencl_arrays.py"]
    for _ in ("from source", "from its cache of binaries"):
        checked = check("--", *program, XDG_CACHE_HOME=tmp_path)
        assert checked.done.stdout == "right\n", checked.done.stderr
        assert {(each["kind"], each["kernel"][:-1]) for each in checked.findings} == {("data-race", "scan_lev")}
    fenced = check("--", *program, "fenced", XDG_CACHE_HOME=tmp_path / "other")
    assert (fenced.done.stdout, fenced.findings) == ("right\n", [])


def test_boost_computes_algorithms_are_right_and_its_merge_reads_past_the_end():
    program = Path(os.environ["SIMGPU_TEST_BUILD"]) / "tests" / "boost_compute"
    checked = check("--", program)
    assert (checked.done.stdout, checked.findings) == ("right\n", [])
    checked = check("--", program, "merge")
    assert (checked.done.stdout, checked.kinds) == ("right\n", ["out-of-bounds"])
    assert checked.findings[0]["text"].strip() == "j_value = _buf0[++j];"
