"""The manual's examples of findings, and its links."""

import os
import re
from pathlib import Path

import pytest

from harness.command import ROOT, SIMGPU
from harness.shell import run

PAGE = (ROOT / "docs" / "findings.md").read_text()
EXAMPLES = {
    kind: (diff, shown)
    for kind, diff, shown in re.findall(r"\n## (\S+)\n.*?```diff\n(.*?)```\n```\n(.*?)\n```", PAGE, re.DOTALL)
}


def run_side(diff, sign, folder):
    lines = [line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign)]
    (folder / re.search(r"k\.c[lu]", lines[0])[0]).write_text("".join(lines))
    path = f"{Path(SIMGPU).parent}{os.pathsep}{os.environ['PATH']}"
    return run("sh", "-c", lines[0].removeprefix("//"), cwd=folder, PATH=path, SIMGPU_BACKEND="sim")


def test_every_kind_has_an_example():
    kinds = re.findall(r'Kind::\w+: return "(.*)"', (ROOT / "lib" / "core" / "finding.cpp").read_text())
    assert sorted(EXAMPLES) == sorted(kinds)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_an_example_has_its_finding_alone_and_its_cure_has_none(kind, tmp_path):
    diff, shown = EXAMPLES[kind]
    faulty = run_side(diff, "-", tmp_path)
    assert faulty.returncode == 1
    headlines = re.findall(rf"^\S+: (?:{'|'.join(EXAMPLES)}): .*", faulty.stdout + faulty.stderr, re.MULTILINE)
    assert headlines == [shown]
    assert f": {kind}: " in shown
    cured = run_side(diff, "+", tmp_path)
    assert cured.returncode == 0, cured.stdout + cured.stderr


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    pages = sorted((ROOT / "docs").glob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
    assert not [page.name for page in pages if f"(docs/{page.name})" not in (ROOT / "README.md").read_text()]
