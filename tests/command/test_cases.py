"""The kernels of tests/cases: each defect is found on its line, and each correct kernel runs cleanly and rightly."""

import pytest

from harness import casefile
from harness.command import ROOT, is_present, run_case, shortfall

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "cases"])]
CORRECT = [case for case in CASES if not case.expect]
DEFECTIVE = [case for case in CASES if case.expect]


def name(case):
    return case.path.name


@pytest.mark.parametrize("case", CORRECT + DEFECTIVE, ids=name)
def test_the_simulator_judges_it_rightly_under_ten_seeds(case):
    for seed in (0,) if "hang" in case.expect else range(10):
        assert not shortfall(case, run_case(case, "--backend", "sim", "--seed", seed)), f"seed {seed}"


@pytest.mark.parametrize("case", CORRECT, ids=name)
def test_exact_code_finds_it_correct_too(case, monkeypatch):
    monkeypatch.setenv("SIMGPU_NO_SPECULATION", "1")
    assert not shortfall(case, run_case(case, "--backend", "sim", "--seed", 1))


@pytest.mark.parametrize("case", CORRECT, ids=name)
def test_it_gives_the_right_result_without_checks(case):
    assert not shortfall(case, run_case(case, "--backend", "sim", "--checks", "none"))


@pytest.mark.parametrize(
    ("backend", "case"),
    [("opencl", case) for case in CORRECT if case.path.suffix == ".cl"] + [("cuda", case) for case in CORRECT],
    ids=lambda value: value if isinstance(value, str) else name(value),
)
def test_it_gives_the_right_result_on_hardware(backend, case):
    if not is_present(backend):
        pytest.skip(f"this machine has no {backend} device")
    assert not shortfall(case, run_case(case, "--backend", backend))


def everything_under(seed, case):
    outcome = run_case(case, "--backend", "sim", "--seed", seed)
    return outcome.findings, {index: data.tobytes() for index, data in outcome.outputs.items()}


def test_a_seed_replays_the_report_and_the_results():
    """What a racy kernel gives mostly depends on the schedule, so it is the same again only if all of that is."""
    racy = [case for case in DEFECTIVE if case.expect == ["data-race"]]
    varying = 0
    for case in racy:
        runs = [everything_under(seed, case) for seed in range(1, 5)]
        assert runs == [everything_under(seed, case) for seed in range(1, 5)], name(case)
        varying += any(run != runs[0] for run in runs)
    assert varying > 0.9 * len(racy)
