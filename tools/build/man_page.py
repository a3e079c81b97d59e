"""Writes the man page from the command's own help, so that the two cannot differ."""

import re
import subprocess
import sys
from pathlib import Path

DESCRIPTION = r"""
.SH NAME
simgpu \- run GPU kernels on a simulated device that finds their defects
.SH SYNOPSIS
.B simgpu
.I SUBCOMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
simgpu runs OpenCL C, CUDA C++ and PTX kernels on a deterministic simulated GPU.
It names their overruns, data races, uninitialised values and other defects by source line, and needs no GPU.
.SH EXIT STATUS
The status is 0 for a run that was checked and is clean, 1 if something was found, and 2 for anything else.
""".lstrip()

ENDING = """
.SH SEE ALSO
The manual begins with
.IR /usr/share/doc/simgpu/README.md .
Its page
.I docs/environment.md
lists the environment variables.
""".lstrip()


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("`", "\\(ga")


def section(name: str, help_text: str) -> str:
    # A long flag has its meaning on the next line.
    lines = re.sub(r"\n {10,}", "  ", help_text).splitlines()
    parts = [f'.SH "SIMGPU {name.upper()}"']
    for line in filter(None, lines):
        if entry := re.fullmatch(r"  (\S.*?)  +(.*)", line):
            parts += [".TP", f"\\fB{escaped(entry[1])}\\fR", escaped(entry[2])]
        elif line not in ("Options:", "Positionals:"):
            parts += [".PP", escaped(line.strip())]
    return "\n".join(parts) + "\n"


def main(command: str, output: str) -> None:
    def ask(*words: str) -> str:
        return subprocess.run([Path(command).resolve(), *words], capture_output=True, text=True, check=True).stdout

    names = re.findall(r"^  (\w+) ", ask("--help").partition("Subcommands:")[2], re.MULTILINE)
    head = f'.TH SIMGPU 1 "" "{ask("--version").strip()}" "User Commands"\n.ad l\n.nh\n'
    Path(output).write_text(head + DESCRIPTION + "".join(section(name, ask(name, "--help")) for name in names) + ENDING)


if __name__ == "__main__":
    main(*sys.argv[1:])
