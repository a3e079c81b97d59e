"""The programs of tests/programs/judged: each defect is found on its line, and each correct one passes."""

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
def test_the_simulator_judges_it_rightly_under_each_seed(program, tmp_path):
    built = program.build(CC, tmp_path)
    for seed in range(program.seeds):
        assert not program.shortfall(check("--allow-none", "--seed", seed, "--", built)), f"seed {seed}"
    if not program.expect:
        assert check("--checks", "none", "--", built).done.stdout.endswith("ok\n")


@pytest.mark.parametrize("program", [each for each in PROGRAMS if each.path.suffix == ".c"], ids=name)
def test_a_program_under_address_sanitizer_is_judged_alike(program, tmp_path):
    built = program.build(CC, tmp_path, "-fsanitize=address")
    assert not program.shortfall(check("--allow-none", "--", built, ASAN_OPTIONS="detect_leaks=0"))


@pytest.mark.parametrize(
    "program", [each for each in PROGRAMS if not each.expect and each.path.suffix == ".cu"], ids=name
)
def test_a_correct_one_passes_on_a_gpu(program, tmp_path):
    if not shutil.which("nvcc") or not is_present("cuda"):
        pytest.skip("this machine has no nvcc or no cuda device")
    assert output(program.build(["nvcc"], tmp_path)).endswith("ok\n")
