"""`simgpu report`."""

import json

import pytest

from harness.command import SIMGPU
from harness.cuda_programs import CC, FOLDER
from harness.shell import output, run

MEASURED = ["--counters", "--coverage"]


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    """A folder with the reports of a faulty run, a clean one, and one run of both."""
    folder = tmp_path_factory.mktemp("shards")
    output(*CC, FOLDER / "errors" / "two_defects.cu", cwd=folder)
    for name, line in {"faulty": "./a.out", "clean": "./a.out clean", "both": "./a.out; ./a.out clean"}.items():
        run(SIMGPU, "check", "--json", f"{name}.json", *MEASURED, f"{name}.info", "--", "sh", "-c", line, cwd=folder)
    return folder


def report(shards, *words):
    return run(SIMGPU, "report", *words, cwd=shards)


def test_shards_add_up_to_one_run(shards):
    done = report(shards, "faulty.json", "clean.json", "--json", "all.json", "--coverage", "all.info")
    assert done.returncode == 1
    assert done.stderr.endswith("2 findings (1 data-race, 1 missing-wait); 4 launches checked\n")
    assert "in kernel smooth, thread " in done.stderr
    assert (shards / "all.json").read_text() == (shards / "both.json").read_text()
    assert (shards / "all.info").read_text() == (shards / "both.info").read_text()


def test_a_defect_of_two_shards_is_one_finding(shards):
    report(shards, "faulty.json", "both.json", "--json", "twice.json", "--sarif", "twice.sarif", "--html", "twice.html")
    once, twice = (json.loads((shards / f"{name}.json").read_text())["findings"] for name in ("faulty", "twice"))
    assert twice == [each | {"count": 2 * each["count"]} for each in once]
    assert len(json.loads((shards / "twice.sarif").read_text())["runs"][0]["results"]) == 2
    assert "2 findings" in (shards / "twice.html").read_text()


@pytest.mark.parametrize(("line", "status"), [("./a.out clean", 0), ("true", 2), ("./a.out; exit 7", 7)])
def test_the_status_is_that_of_one_run(shards, line, status):
    assert run(SIMGPU, "check", "--json", "own.json", "--", "sh", "-c", line, cwd=shards).returncode == status
    assert report(shards, "clean.json", "own.json").returncode == status


def test_a_report_of_simgpu_run_is_taken_too(shards, tmp_path):
    (tmp_path / "k.cl").write_text("kernel void k(global int* x) { x[1] = 0; }")
    done = run(SIMGPU, "run", tmp_path / "k.cl", "--backend", "sim", "--kernel", "k", "--global", 1, "i32:1", "--json")
    (tmp_path / "run.json").write_text(done.stdout)
    merged = report(shards, "clean.json", tmp_path / "run.json")
    assert merged.returncode == 1
    assert "1 finding (1 out-of-bounds); 3 launches checked" in merged.stderr
    assert "none of the reports has coverage" in report(shards, tmp_path / "run.json", "--coverage", "no.info").stderr


def test_sarif_is_written_where_the_file_of_a_launch_is_gone(shards, tmp_path):
    faulty = json.loads((shards / "faulty.json").read_text())
    faulty["findings"][0]["launched_at"] |= {"file": "gone.cpp", "text": "  launch();"}
    (tmp_path / "moved.json").write_text(json.dumps(faulty))
    assert report(shards, tmp_path / "moved.json", "--sarif", tmp_path / "out.sarif").returncode == 1
    assert "gone.cpp" in (tmp_path / "out.sarif").read_text()


def test_a_report_as_an_editor_saves_it_is_the_same(shards):
    (shards / "saved.json").write_text("\ufeff" + (shards / "faulty.json").read_text().replace("\n", "\r\n").strip())
    assert report(shards, "saved.json").stderr == report(shards, "faulty.json").stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda _: "",
        lambda _: "{}",
        lambda _: "[" * 100000,
        lambda text: text + text,
        lambda text: text.replace('"data-race"', '"data-rage"'),
        lambda text: text.replace('"findings": [', '"findings": null, "other": ['),
        lambda text: text.replace('"taken"', '"token"'),
        lambda text: text.replace('"program_status": 0', '"program_status": 256'),
    ],
)
def test_a_damaged_report_is_refused_by_name_and_nothing_is_written(shards, damage, tmp_path):
    (tmp_path / "bad.json").write_text(damage((shards / "faulty.json").read_text()))
    done = report(shards, "clean.json", tmp_path / "bad.json", "--json", tmp_path / "out.json")
    assert (done.returncode, (tmp_path / "out.json").exists()) == (2, False)
    assert "bad.json is damaged" in done.stderr


def test_a_missing_report_is_refused_by_name(shards):
    done = report(shards, "clean.json", "lost.json")
    assert (done.returncode, done.stderr) == (2, "simgpu: cannot read lost.json: No such file or directory\n")
