"""The manual's examples of findings and of files, its links, and its reference pages."""

import os
import re
from pathlib import Path

import pytest

from harness import casefile
from harness.command import ROOT, SIMGPU, run_case, shortfall
from harness.manual import blocks_of
from harness.shell import output, run

OCLGRIND = (ROOT / "docs" / "oclgrind.md").read_text()
SCALE = """kernel void scale(global float* in, global float* out, float by) {
  out[get_global_id(0)] = in[get_global_id(0)] * by;
}"""
SUM = """kernel void sum(global float* in, global float* out, local float* tile) {
  tile[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float total = 0;
  for (int i = 0; i < 64; ++i) total += tile[i];
  out[get_group_id(0)] = total;
}"""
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
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *pages]:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
    assert not [page.name for page in pages if f"(docs/{page.name})" not in (ROOT / "README.md").read_text()]


def test_the_table_of_variables_has_all_that_the_product_reads():
    sources = [file for folder in ("lib", "sim", "backends", "tools") for file in (ROOT / folder).rglob("*.[ch]pp")]
    # The algorithms' names are macros of their kernels.
    text = "".join(file.read_text() for file in sources if "algorithms" not in file.parts)
    read = set(re.findall(r'"(SIMGPU_[A-Z_]+)"', text))
    assert set(re.findall(r"SIMGPU_\w+", (ROOT / "docs" / "environment.md").read_text())) == read


def test_the_api_reference_has_no_warning(tmp_path):
    (command,) = blocks_of("docs/library.md", "sh")
    for folder in ("docs", "lib"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    done = run("sh", "-c", command, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Rounds to the nearest" in (tmp_path / "build-reference" / "classsimgpu_1_1half.html").read_text()


def test_the_case_and_the_launch_file_that_it_shows_run(tmp_path):
    (tmp_path / "case.cl").write_text(blocks_of("docs/development.md", "c")[0] + SUM)
    case = casefile.load(tmp_path / "case.cl")
    assert not shortfall(case, run_case(case))
    (tmp_path / "scale.sim").write_text(re.search(r"```\n(scale.cl.*?)```", OCLGRIND, re.DOTALL)[1])
    (tmp_path / "scale.cl").write_text(SCALE)
    assert "out[7] = 8.75" in output(SIMGPU, "run", tmp_path / "scale.sim")
