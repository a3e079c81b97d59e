"""Removes one barrier, fence, guard or initialisation at a time from the correct kernels of tests/cases.

Each mutant must have a finding under one of three seeds, or be explained in tests/cases/surviving_mutants.toml.
"""

import re
import tomllib
from dataclasses import replace

import pytest

from harness import casefile
from harness.command import ROOT, run_case

# What is removed, and what stands in its place.
MUTATIONS = {
    "barrier": (r"\b(barrier|wait_group_events|__syncthreads|__syncwarp|\w+\.sync)\([^()]*\);", ";"),
    "fence": (r"\b(mem_fence|__threadfence\w*)\([^()]*\);", ";"),
    "guard": (r"\bif \([^()]* >= [^()]*\) return;|\bif \([^();]* < \w+\) (?=[\w*][^;{]*\[)", " "),
    "initialisation": (
        r"(?m)(?:(?<=float )|(?<=int )|(?<=double ))(\w+(?:\[\w+\])*) = (?:0|0\.0?f|\{0?\})(?=;$)",
        r"\1",
    ),
}


def mutants():
    for case in map(casefile.load, casefile.collect([ROOT / "tests" / "cases"])):
        for kind, (pattern, replacement) in ({} if case.expect else MUTATIONS).items():
            for match in re.finditer(pattern, case.source):
                before, after = case.source[: match.start()], case.source[match.end() :]
                line = before.count("\n") + 1
                yield f"{case.path.name}:{line}", kind, replace(case, source=before + match.expand(replacement) + after)


MUTANTS = list(mutants())
SURVIVORS = tomllib.loads((ROOT / "tests" / "cases" / "surviving_mutants.toml").read_text())


@pytest.mark.parametrize(("place", "kind", "case"), MUTANTS, ids=[f"{place}-{kind}" for place, kind, _ in MUTANTS])
def test_a_mutant_is_found_unless_it_is_explained(place, kind, case):
    runs = (run_case(case, "--backend", "sim", "--seed", seed, "--max-steps", 10**8) for seed in range(3))
    assert any(outcome.findings for outcome in runs) == (place not in SURVIVORS)


def test_each_mutation_applies_and_each_explanation_has_its_mutant():
    assert {kind for _, kind, _ in MUTANTS} == set(MUTATIONS)
    assert set(SURVIVORS) <= {place for place, _, _ in MUTANTS}
