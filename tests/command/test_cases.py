"""The kernels of tests/cases: each defect is found on its line, and each correct kernel runs cleanly and rightly."""

import pytest

from harness import casefile
from harness.command import ROOT, run_case, shortfall

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "cases"])]
CORRECT = [case for case in CASES if not case.expect]
DEFECTIVE = [case for case in CASES if case.expect]


def name(case):
    return case.path.name


@pytest.mark.parametrize("case", CORRECT + DEFECTIVE, ids=name)
def test_the_simulator_judges_it_rightly_under_several_seeds(case):
    for seed in (0,) if "hang" in case.expect else (0, 1, 2):
        assert not shortfall(case, run_case(case, "--backend", "sim", "--seed", seed)), f"seed {seed}"


@pytest.mark.parametrize("case", CORRECT, ids=name)
def test_it_gives_the_right_result_without_checks(case):
    assert not shortfall(case, run_case(case, "--backend", "sim", "--checks", "none"))
