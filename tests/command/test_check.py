"""`simgpu check`: its options, its reports and its exit status."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness.checking import check
from harness.command import SIMGPU
from harness.shell import output, run

SOURCE = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <string>

const char* source = R"(
kernel void overrun(global int* x) {
  x[get_global_id(0) + 1] = 1;
}
kernel void race(global int* x) { x[0] = get_global_id(0); }
kernel void unset(global int* x) { int y; if (y) x[get_global_id(0)] = 0; }
kernel void clean(global int* x) { x[get_global_id(0)] += 1; }
#ifdef EXTRA
kernel void extra(global int* x) { x[get_global_id(0)] = EXTRA; }
#endif
kernel void unrunnable(global int* x) { __asm__ volatile("wgmma.fence.sync.aligned;"); }
)";

int main(int count, char** words) {
  cl_context context = clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
  cl_device_id device;
  if (clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, nullptr) != CL_SUCCESS) return 9;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr), on = queue;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr);
  int values[4] = {};
  size_t items = 4;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
  for (int i = 1; i < count; ++i) {
    const std::string step = words[i];
    if (step == "fail") return 7;
    if (step == "abort") abort();
    if (step == "leave") return 0;
    if (step == "pause") puts("paused"), fflush(stdout), pause();
    if (step == "print") {
      clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
      printf("%d\n", values[0]);
    } else if (step == "size") {
      clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items, &items, nullptr);
      printf("%zu\n", items);
    } else if (step == "switch") {
      on = clCreateCommandQueue(context, device, 0, nullptr);
    } else if (step == "map") {
      clEnqueueMapBuffer(on, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr, nullptr);
    } else {
      cl_kernel kernel = clCreateKernel(program, step == "stale" ? "clean" : step.c_str(), nullptr);
      clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
      if (step == "stale") clReleaseMemObject(buffer);
      clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
      clReleaseKernel(kernel);
    }
  }
  clFinish(queue);
  clReleaseMemObject(buffer), clReleaseProgram(program), clReleaseCommandQueue(queue), clReleaseContext(context);
}
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a project")
    (folder / "my client.cpp").write_text(SOURCE)
    output("c++", folder / "my client.cpp", "-lOpenCL", "-o", folder / "client")
    return folder / "client"


def test_a_clean_program_keeps_its_output_and_status(client):
    done = run(SIMGPU, "check", "--checks", "all,leak", client, "clean", "print")
    assert (done.returncode, done.stdout, done.stderr) == (0, "1\n", "simgpu: no findings; 1 launch checked\n")


def test_a_finding_has_its_line_and_shows_once_for_all_launches_and_children(client):
    checked = check("--", "sh", "-c", '"$0" overrun print overrun clean print 2>/dev/null; "$0" overrun', client)
    assert (checked.done.returncode, checked.done.stdout) == (1, "0\n1\n")
    assert [(each["kind"], each["line"], each["count"]) for each in checked.findings] == [("out-of-bounds", 3, 3)]
    assert checked.done.stderr.count("    3 |   x[get_global_id(0) + 1] = 1;") == 1
    assert checked.done.stderr.endswith("simgpu: 1 finding (1 out-of-bounds); 4 launches checked\n")


@pytest.mark.parametrize(("ending", "status"), [("fail", 7), ("abort", 128 + signal.SIGABRT), ("leave", 1)])
def test_the_status_is_the_programs_own_if_it_fails(client, ending, status):
    checked = check("--", client, "overrun", "print", ending)
    assert (checked.done.returncode, checked.kinds) == (status, ["out-of-bounds"])


def test_what_nobody_waits_for_is_checked_at_exit(client):
    assert check("--", client, "race", "leave").kinds == ["data-race"]


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ([], ["out-of-bounds", "data-race", "uninitialized"]),
        (["--checks", "bounds"], ["out-of-bounds"]),
        (["--checks", "bounds", "--data-races"], ["out-of-bounds", "data-race"]),
        (["--checks", "bounds", "--uninitialized"], ["out-of-bounds", "uninitialized"]),
        (["--suppress", "kernel=race", "--suppress", "kind=out-of-bounds,line=3"], ["uninitialized"]),
    ],
)
def test_options_choose_the_findings(client, options, kinds):
    assert check(*options, "--", client, "overrun", "race", "unset").kinds == kinds


def test_files_of_settings_hold_after_the_program_changes_its_folder(client, tmp_path):
    (tmp_path / "rules").write_bytes(b"\xef\xbb\xbf# known\r\nkernel=race")
    (tmp_path / "gpu.json").write_text(output(SIMGPU, "devices", "--json", SIMGPU_PROFILE="portable"))
    options = ["--suppressions", "rules", "--profile", "gpu.json#sim"]
    checked = check(*options, "--", "sh", "-c", 'cd / && "$0" race size', client, cwd=tmp_path)
    assert (checked.done.returncode, checked.done.stdout) == (0, "128\n")


def test_the_program_gets_a_number_in_any_form_that_the_command_takes(client):
    assert check("--max-steps", "0x100000", "--", client, "clean").done.returncode == 0


def test_the_seed_picks_the_order(client):
    winners = {check("--seed", seed, "--", client, "race", "print").done.stdout for seed in range(6)}
    assert len(winners) > 1


def test_objects_left_at_exit_count_only_when_asked_for(client):
    assert check("--", client, "clean", "leave").done.returncode == 0
    leaks = [each["message"] for each in check("--checks", "all,leak", "--", client, "leave").findings]
    assert leaks == [
        f"{each} was never released" for each in ("a context", "a command queue", "a program", "buffer 1 (16 bytes)")
    ]


@pytest.mark.parametrize(
    ("steps", "kind", "printed"),
    [("clean switch print", "missing-wait", "1\n"), ("map clean", "missing-wait", ""), ("stale", "use-after-free", "")],
)
def test_the_hosts_mistakes_are_findings_that_set_off_nothing(client, steps, kind, printed):
    checked = check("--", client, *steps.split())
    assert (checked.kinds, checked.done.stdout) == ([kind], printed)


def test_oclgrinds_flags_keep_their_meaning(client, tmp_path):
    options = ["--log", tmp_path / "log", "--max-errors", 1, "--check-api", "--build-options", "-DEXTRA=5"]
    checked = check(*options, "--", client, "absent", "extra", "print", "overrun", "race")
    log = (tmp_path / "log").read_text()
    assert checked.done.stdout == "5\n"
    assert "clCreateKernel returned CL_INVALID_KERNEL_NAME: the program has no kernel absent" in log
    assert ("out-of-bounds:" in log, "data-race:" in log) == (True, False)
    assert checked.done.stderr == log.splitlines(keepends=True)[-1]
    assert checked.kinds == ["out-of-bounds", "data-race"]


def test_sarif_points_at_the_file_that_the_string_is_in(client, tmp_path):
    run(SIMGPU, "check", "--sarif", tmp_path / "%p.sarif", client, "overrun", "race", cwd=client.parent)
    (report,) = tmp_path.glob("[0-9]*.sarif")
    log = json.loads(report.read_text())
    overrun, race = log["runs"][0]["results"]
    place = overrun["locations"][0]["physicalLocation"]
    assert (log["version"], overrun["ruleId"], race["relatedLocations"][0]["id"]) == ("2.1.0", "out-of-bounds", 0)
    assert place["artifactLocation"]["uri"] == "my%20client.cpp"
    assert SOURCE.splitlines()[place["region"]["startLine"] - 1] == "  x[get_global_id(0) + 1] = 1;"


def test_a_kernel_that_cannot_run_never_passes_for_clean(client):
    done = check("--", client, "unrunnable").done
    assert done.returncode == 2
    assert "wgmma" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--checks races -- echo", '"races" is not a check'),
        ("--profile nothing -- echo", 'the profile "nothing" is no file'),
        ("--suppressions nothing -- echo", "cannot read the suppressions in nothing"),
        ("--sarif /nowhere/report -- echo", "cannot write /nowhere/report"),
        ("--json -- echo", "--json: it needs the name of a file"),
        ("-- ./nothing", "cannot run ./nothing"),
    ],
)
def test_a_bad_option_is_named_before_anything_runs(words, cause):
    done = run(SIMGPU, "check", *words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("options", "variable", "status"), [([], "", 2), (["--allow-none"], "", 0), ([], "1", 0), ([], "0", 2)]
)
def test_a_program_that_launches_nothing_fails_unless_that_is_allowed(options, variable, status):
    done = run(SIMGPU, "check", *options, "echo", "--json", "-h", SIMGPU_ALLOW_NONE=variable)
    assert (done.returncode, done.stdout) == (status, "--json -h\n")
    assert ("echo ran no launch" in done.stderr) == (status != 0)
    assert done.stderr.endswith("0 launches checked\n")


def test_the_bare_driver_fails_a_program_with_a_finding(client):
    driver = Path(SIMGPU).parent / "sim" / "dropin" / "libsimgpu_opencl.so"
    steps = (["clean"], ["overrun"], ["overrun", "leave"], ["overrun", "fail"])
    assert [run(client, *each, OCL_ICD_VENDORS=driver).returncode for each in steps] == [0, 1, 1, 7]


def test_reports_are_written_through_links_and_pipes(client, tmp_path):
    (tmp_path / "link").symlink_to("new.sarif")
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["cat", tmp_path / "pipe"], stdout=subprocess.PIPE) as reader:
        run(SIMGPU, "check", "--json", "pipe", "--sarif", "link", client, "overrun", cwd=tmp_path)
        assert json.load(reader.stdout)["launches"] == 1
    assert (tmp_path / "pipe").is_fifo()
    assert (tmp_path / "link").is_symlink()
    assert "out-of-bounds" in (tmp_path / "new.sarif").read_text()


def test_a_report_on_standard_output_follows_what_the_program_printed(client, tmp_path):
    (tmp_path / "output").symlink_to("/proc/self/fd/1")
    run("sh", "-c", '"$0" check --json output "$1" clean print > file', SIMGPU, client, cwd=tmp_path)
    printed, report = (tmp_path / "file").read_text().split("\n", 1)
    assert (printed, json.loads(report)["launches"]) == ("1", 1)


def test_sarif_names_the_program_for_a_mistake_that_has_no_line(client, tmp_path):
    run(SIMGPU, "check", "--sarif", tmp_path / "report", "./client", "stale", cwd=client.parent)
    (result,) = json.loads((tmp_path / "report").read_text())["runs"][0]["results"]
    assert result["locations"] == [{"physicalLocation": {"artifactLocation": {"uri": "client"}}}]


def test_a_signal_reaches_the_program_and_the_report_is_still_written(client, tmp_path):
    command = [SIMGPU, "check", "--json", tmp_path / "report", client, "overrun", "print", "pause"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        assert [running.stdout.readline() for _ in range(2)] == ["0\n", "paused\n"]
        running.terminate()
    assert running.returncode == 128 + signal.SIGTERM
    assert len(json.loads((tmp_path / "report").read_text())["findings"]) == 1


def test_it_wraps_a_meson_test(client, tmp_path):
    tests = "".join(f"test('{name}', find_program('{client}'), args: '{name}')\n" for name in ("clean", "race"))
    (tmp_path / "meson.build").write_text("project('theirs')\n" + tests)
    output("meson", "setup", tmp_path / "build", tmp_path)
    run("meson", "test", "-C", tmp_path / "build", "--wrapper", f"'{SIMGPU}' check --")
    lines = (tmp_path / "build" / "meson-logs").glob("testlog*.json")
    results = [json.loads(line) for line in next(lines).read_text().splitlines()]
    assert {each["name"]: each["result"] for each in results} == {"clean": "OK", "race": "FAIL"}
