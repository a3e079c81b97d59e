"""Reads a whole program whose comments say how to build it and what must happen. See docs/development.md."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.casefile import MARKER
from harness.checking import Checked
from harness.command import ROOT
from harness.shell import output

FOLDER = ROOT / "tests" / "programs" / "judged"


@dataclass
class Judged:
    path: Path
    flags: list[str]
    expect: list[str]  # finding kinds, any one of which is right; empty for a correct program
    lines: set[int]  # marked lines, any one of which is right

    def build(self, cuda_compiler: Sequence[str], folder: Path) -> Path:
        output(*cuda_compiler, self.path, *self.flags, "-o", folder / "program")
        return folder / "program"

    def shortfall(self, checked: Checked) -> str:
        """Says how the run differs from what the program expects; empty if it does not."""
        done = checked.done
        if self.expect:
            right = [finding for finding in checked.findings if finding["kind"] in self.expect]
            lines = {place.get("line") for finding in right for place in (finding, finding.get("other", {}))}
            holds = done.returncode == 1 and bool(lines & self.lines)
        else:
            holds = done.returncode == 0 and done.stdout.endswith("ok\n") and not checked.findings
        return "" if holds else f"exit status {done.returncode}\n{done.stdout}{done.stderr}"


def load(path: Path) -> Judged:
    text = path.read_text()
    said = dict(re.findall(r"^// (build|expect): (.*)$", text, re.MULTILINE))
    return Judged(
        path=path,
        flags=shlex.split(said.get("build", "")),
        expect=[kind for kind in said["expect"].split() if kind != "clean"],
        lines={number for number, line in enumerate(text.splitlines(), 1) if MARKER.search(line)},
    )
