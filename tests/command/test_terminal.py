"""What a person at a terminal or in a debugger gets."""

import os
import pty
import select
import shutil
import signal
import subprocess
import time

import pytest

from harness.command import ROOT, SIMGPU
from harness.shell import run

BLUR = ["run", ROOT / "examples" / "blur.cl", "--backend", "sim", "--global", 4, "f32:4=1", "f32:4", "i32=4"]

needs_gdb = pytest.mark.skipif(not shutil.which("gdb"), reason="this machine has no gdb")


def on_terminal(words, until, **variables):
    """Starts the command, and returns it with what it has shown once that has `until`."""
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    process = subprocess.Popen([SIMGPU, *map(str, words)], stderr=theirs, env=environment)
    shown = ""
    deadline = time.monotonic() + 60
    while until not in shown and time.monotonic() < deadline:
        if select.select([ours], [], [], 1)[0]:
            shown += os.read(ours, 4096).decode()
    return process, shown


@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_a_report_is_in_colour_unless_that_is_refused(no_color, colored):
    process, shown = on_terminal([*BLUR, "--kernel", "blur_with_overrun"], "1 finding", NO_COLOR=no_color)
    assert process.wait() == 1
    assert ("\033[1;31mout-of-bounds" in shown) == colored


def test_a_slow_launch_shows_progress_and_ends_on_an_interrupt(tmp_path):
    (tmp_path / "k.cl").write_text("kernel void slow(global int* p) { for (int i = 0; i < *p; ++i) p[1] = 1; }")
    words = ["run", tmp_path / "k.cl", "--backend", "sim", "--kernel", "slow", "--global", 2**36, "i32:2=100"]
    process, shown = on_terminal(words, "groups)")
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == -signal.SIGINT
    assert "simgpu: slow: 0% (" in shown


def in_gdb(kernel, commands, **variables):
    words = ["gdb", "-nx", "-batch", "-ex", "set breakpoint pending on"]
    words += [word for command in commands for word in ("-ex", command)]
    words += ["--args", SIMGPU, *map(str, BLUR), "--kernel", kernel]
    environment = os.environ | {"SIMGPU_DEBUG": "1"} | variables
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=300, check=False).stdout


@needs_gdb
def test_gdb_steps_a_kernel_by_line():
    shown = in_gdb("blur", ["break blur.cl:4", "run", "next", "next", "next"])
    lines = [line.split()[0] for line in shown.splitlines() if line[:1].isdigit()]
    assert lines == ["4", "5", "6", "7"], shown


TURNS = """
struct Pair { int a; float b; };
__global__ void turns(float* cells, int factor) {
  int own = factor * threadIdx.x, row[2] = {own, 7};
  Pair pair{own + 1, 0.5f};
  __syncthreads();
  cells[threadIdx.x] = row[own & 1] + pair.b;
}"""


@needs_gdb
@pytest.mark.parametrize("checks", ["all", "none"])
def test_gdb_prints_each_threads_own_variables(tmp_path, checks):
    (tmp_path / "turns.cu").write_text(TURNS)
    asked = ["threadIdx.x", "factor", "own", "row", "pair", "cells[3]"]
    commands = ["set breakpoint pending on", "break turns.cu:7 if threadIdx.x == 2", "run", *(f"p {a}" for a in asked)]
    launch = [
        "run",
        "turns.cu",
        "--kernel",
        "turns",
        "--global",
        "4",
        "--local",
        "4",
        "--checks",
        checks,
        "f32:4=9",
        "i32=3",
    ]
    words = ["gdb", "-nx", "-batch", *(word for each in commands for word in ("-ex", each)), "--args", SIMGPU, *launch]
    shown = run(*words, cwd=tmp_path, SIMGPU_DEBUG=1).stdout
    values = [line.split(" = ", 1)[1] for line in shown.splitlines() if line.startswith("$")]
    assert values == ["2", "3", "6", "{6, 7}", "{a = 7, b = 0.5}", "9"], shown


@needs_gdb
def test_gdb_stops_at_the_first_finding():
    shown = in_gdb("blur_with_overrun", ["run", "backtrace"], SIMGPU_BREAK_ON_FINDING="1")
    assert "SIGTRAP" in shown
    assert "blur.cl:15" in shown
