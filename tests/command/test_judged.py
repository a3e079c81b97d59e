"""The programs of tests/programs/judged: each defect is found on its line, and each correct one passes its own check."""

import shutil

import pytest

from harness import judged
from harness.checking import check
from harness.command import is_present
from harness.cuda_programs import CC
from harness.shell import output

PROGRAMS = [judged.load(path) for path in sorted(judged.FOLDER.iterdir())]


def name(program):
    return program.path.name


@pytest.mark.parametrize("program", PROGRAMS, ids=name)
def test_the_simulator_judges_it_rightly_under_ten_seeds(program, tmp_path):
    built = program.build(CC, tmp_path)
    for seed in range(10):
        assert not program.shortfall(check("--seed", seed, "--", built)), f"seed {seed}"
    if not program.expect:
        assert output(built, SIMGPU_CHECKS="none").endswith("ok\n")


@pytest.mark.parametrize("program", [each for each in PROGRAMS if not each.expect], ids=name)
def test_a_correct_one_passes_on_a_gpu(program, tmp_path):
    if not shutil.which("nvcc") or not is_present("cuda"):
        pytest.skip("this machine has no nvcc or no cuda device")
    assert output(program.build(["nvcc"], tmp_path)).endswith("ok\n")
