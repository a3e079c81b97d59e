#!/usr/bin/env bash
# Builds simgpu and runs its tests. Arguments are Meson options, such as -Dwerror=false.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}"
configure -Dtests=enabled -Dwerror=true "$@"
install_cccl build
install_gpu_packages build
ninja -C build
run_tests build
