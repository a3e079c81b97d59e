"""Reads a whole program whose comments say how to build it and what must happen. See docs/development.md."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
    lines: set[int]  # marked lines, any one of which is right; empty if the finding is in a kernel's string
    seeds: int

    def build(self, cuda_compiler: Sequence[str], folder: Path, *flags: str) -> Path:
        words = [*cuda_compiler, self.path] if self.path.suffix == ".cu" else ["cc", "-g", self.path, "-lOpenCL"]
        output(*words, *self.flags, *flags, "-o", folder / "program")
        return folder / "program"

    def is_expected(self, finding: dict[str, Any]) -> bool:
        lines = {place.get("line") for place in (finding, finding.get("other", {}))}
        return finding["kind"] in self.expect and (not self.lines or bool(lines & self.lines))

    def shortfall(self, checked: Checked) -> str:
        """Says how the run differs from what the program expects; empty if it does not."""
        done = checked.done
        if self.expect:
            holds = done.returncode == 1 and bool(checked.findings) and all(map(self.is_expected, checked.findings))
        else:
            holds = done.returncode == 0 and done.stdout.endswith("ok\n") and not checked.findings
        return "" if holds else f"exit status {done.returncode}\n{done.stdout}{done.stderr}"


def load(path: Path) -> Judged:
    text = path.read_text()
    said = dict(re.findall(r"^(?://|#) (build|expect|seeds): (.*)$", text, re.MULTILINE))
    return Judged(
        path=path,
        flags=shlex.split(said.get("build", "")),
        expect=[kind for kind in said["expect"].split() if kind != "clean"],
        lines={number for number, line in enumerate(text.splitlines(), 1) if MARKER.search(line)},
        seeds=int(said.get("seeds", 10)),
    )
