#!/usr/bin/env bash
# Builds the fuzz targets in build-fuzz/ and runs them. Arguments are those of fuzz/run.py, such as --seconds 600.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" libclang-rt-19-dev python3-numpy pocl-opencl-icd
# Each library is one unit, since Meson 1.0 miscounts the objects when the size of a unit divides the count of sources.
[[ -f build-fuzz/build.ninja ]] ||
  CXX=clang++-19 meson setup build-fuzz -Dfuzz=true -Dcuda=disabled -Dunity=on -Dunity_size=1000 -Dwerror=true
# Optimising pays only for a long run.
meson configure build-fuzz -Doptimization="$([[ $* == *--seconds* ]] && echo 1 || echo 0)" >/dev/null
ninja -C build-fuzz
/usr/bin/python3 fuzz/run.py build-fuzz "$@"
