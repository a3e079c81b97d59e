#!/usr/bin/env bash
# Builds simgpu and runs its tests. Arguments are Meson options, such as -Dwerror=true.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" libboost-test-dev libeigen3-dev python3-numpy python3-pytest pocl-opencl-icd gdb git cmake libgtest-dev catch2 \
  ocl-icd-opencl-dev clinfo piglit python3-pyopencl python3-mako make
configure -Dtests=enabled "$@"
ninja -C build
rm -f build/meson-logs/testlog.json
meson test -C build --print-errorlogs || true
/usr/bin/python3 tests/summarize.py build
