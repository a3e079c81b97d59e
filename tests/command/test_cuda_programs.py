"""Whole CUDA programs, built by `simgpu cc`: their results, their errors and their findings."""

import re
import shutil

import numpy as np
import pytest

from harness import casefile
from harness.checking import check, essence
from harness.command import ROOT, Outcome, is_present, run_case, shortfall
from harness.cuda_programs import CC, CRASHES, FOLDER, NAMES, RECORDED, agree, build, path_without_toolkit
from harness.shell import output, run

CASES = [casefile.load(path) for path in casefile.collect([ROOT / "tests" / "cases" / "cuda"])]
MISTAKES = [
    (f"errors/{file}", *found.groups(), number)
    for file in ("mistakes", "toolkit_mistakes", "kernel_mistakes")
    for number, line in enumerate((FOLDER / "errors" / f"{file}.cu").read_text().splitlines(), 1)
    if (found := re.search(r"// ([a-z-]+): ([a-z-]+)$", line))
]


def expected_of(name):
    return (RECORDED / f"{name}.txt").read_text()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    commands = {}

    def command_of(name):
        if name not in commands:
            commands[name] = build(CC, name, tmp_path_factory.mktemp("program"), PATH=path_without_toolkit())
        return commands[name]

    return command_of


@pytest.fixture
def nvcc():
    if not shutil.which("nvcc") or not is_present("cuda"):
        pytest.skip("this machine has no nvcc or no cuda device")
    return ["nvcc"]


@pytest.mark.parametrize("name", NAMES)
def test_a_program_prints_what_is_expected_and_has_no_finding(built, name):
    for settings in (
        {"SIMGPU_CHECKS": "all,leak"},
        {"SIMGPU_SEED": 5, "SIMGPU_PROFILE": "h100"},
        {"SIMGPU_CHECKS": "none"},
    ):
        printed = output(*built(name), **settings)
        assert agree(name, printed, expected_of(name)), printed


@pytest.mark.parametrize("crash", ["none", *CRASHES])
def test_each_error_has_the_code_that_a_gpu_gave(built, crash):
    done = run(*built("errors/errors"), crash)
    assert done.returncode == 1
    assert done.stdout == (RECORDED / f"errors_{crash}.txt").read_text()


@pytest.mark.parametrize("name", NAMES)
def test_a_gpu_prints_what_is_expected(nvcc, name, tmp_path):
    printed = output(*build(nvcc, name, tmp_path))
    assert agree(name, printed, expected_of(name)), printed


def test_a_gpu_gives_the_recorded_codes(nvcc, tmp_path):
    program = build(nvcc, "errors/errors", tmp_path)
    for crash in ("none", *CRASHES):
        assert output(*program, crash) == (RECORDED / f"errors_{crash}.txt").read_text()


def test_a_failed_launch_is_told_and_other_errors_on_request(built):
    done = run(*built("errors/errors"), "none")
    assert re.search(r"errors.cu:\d+: cannot launch kernel idle: a group of 2048", done.stderr)
    told = check("--check-api", "--", *built("errors/errors"), "none").done.stderr
    assert "cudaSetDevice returned cudaErrorInvalidDevice: there is one device" in told


@pytest.mark.parametrize(("file", "name", "kind", "line"), MISTAKES, ids=[each[1] for each in MISTAKES])
def test_a_mistake_is_one_finding_on_its_line(built, file, name, kind, line):
    checks = "all,leak" if kind == "leak" else "all"
    checked = check("--checks", checks, "--", *built(file), name)
    assert [(each["kind"], each["line"]) for each in checked.findings] == [(kind, line)]
    alone = run(*built(file), name, SIMGPU_CHECKS=checks)
    assert alone.returncode == 1
    assert re.search(rf"mistakes.cu:{line}(:\d+)?: {kind}: .*simgpu: 1 finding", alone.stderr, re.DOTALL)


def test_a_refused_child_fails_the_run_unless_its_error_is_fetched(built):
    done = run(*built("errors/kernel_mistakes"), "child-refused")
    assert done.returncode == 2
    assert re.search(
        r"kernel_mistakes.cu:\d+: cannot launch kernel store: the device has no grid of 0x1x1", done.stderr
    )


def test_leaks_and_suppressed_findings_do_not_count(built):
    assert run(*built("errors/mistakes"), "leak").returncode == 0
    assert (
        check(
            "--allow-none", "--suppress", "file=mistakes.cu", "--", *built("errors/mistakes"), "overrun"
        ).done.returncode
        == 0
    )


def test_bad_settings_fail_the_program(built):
    done = run(*built("errors/mistakes"), "none", SIMGPU_CHECKS="races")
    assert done.returncode == 2
    assert '"races" is not a check' in done.stderr


@pytest.fixture(scope="module")
def case_runner(tmp_path_factory):
    file = tmp_path_factory.mktemp("runner") / "runner.o"
    output(*CC, "-c", FOLDER / "errors" / "case_runner.cu", "-o", file)
    return file


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.name)
def test_a_case_has_the_findings_of_simgpu_run(case_runner, case, tmp_path):
    (tmp_path / "kernel.cu").write_text(f"{case.source}\nconst void* case_kernel = (const void*)&{case.kernel};\n")
    output(*CC, "-arch=sm_90", *case.defines, "kernel.cu", case_runner, cwd=tmp_path)
    kinds = []
    for index, arg in enumerate(case.args):
        (tmp_path / str(index)).write_bytes(b"" if arg.data is None else arg.data.tobytes())
        kinds.append(arg.count * arg.dtype.itemsize if arg.data is None else arg.kind.replace("scalar", "value"))
    block = [*case.local_size, 1, 1][:3]
    grid = [size // each for size, each in zip([*case.global_size, 1, 1], block, strict=False)]
    steps = ["--max-steps", 10**8]
    checked = check(*steps, "--", tmp_path / "a.out", tmp_path, *grid, *block, case.shared_bytes, *kinds)
    outputs = {index: np.fromfile(tmp_path / str(index), arg.dtype) for index, arg in enumerate(case.args)}
    assert not shortfall(case, Outcome(checked.findings, outputs)), checked.done.stderr
    assert essence(checked.findings) == essence(run_case(case, "--backend", "sim", *steps).findings)
