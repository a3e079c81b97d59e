"""The programs of tests/programs/python, whose kernels Numba, Triton and cuda.core compile."""

import pytest

from harness import judged
from harness.checking import check
from harness.command import ROOT, is_present
from harness.nvidia import PYTHON
from harness.shell import output

FOLDER = ROOT / "tests" / "programs" / "python"
PROGRAMS = [judged.load(path) for path in sorted(FOLDER.glob("*_*.py"))]


def name(program):
    return program.path.name


@pytest.mark.parametrize("program", PROGRAMS, ids=name)
def test_the_simulator_judges_it_rightly(program):
    checked = check("--", PYTHON, program.path)
    assert not program.shortfall(checked)
    # A finding of the host's has no Python line.
    assert {each["file"] for each in checked.findings} <= {str(program.path) if program.lines else ""}
    assert not [each for each in checked.findings if "[abi:" in each["kernel"]]


@pytest.mark.parametrize("program", [each for each in PROGRAMS if not each.expect], ids=name)
def test_a_correct_one_passes_on_a_gpu(program):
    if not is_present("cuda"):
        pytest.skip("this machine has no cuda device")
    assert output(PYTHON, program.path).endswith("ok\n")
