"""Times building the library and the command from nothing, with two jobs and no compiler cache."""

import os
import subprocess
import sys
import tempfile
import time

from harness.command import ROOT

TARGET_SECONDS = 300


def main() -> int:
    environment = os.environ | {"CCACHE_DISABLE": "1"}
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        for command in (["meson", "setup", folder, str(ROOT), "-Dtests=disabled"], ["ninja", "-C", folder, "-j2"]):
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - start
    print(f"built in {seconds:.0f} s (target {TARGET_SECONDS} s)")
    return 0 if seconds <= TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
