#!/usr/bin/env bash
# Builds simgpu, runs a correct kernel, and then finds the defect in a faulty one.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
# A unity build takes half the time.
[[ -f build/build.ninja ]] || configure -Dunity=on -Dunity_size=30
install_cccl build
ninja -C build simgpu

run() {
  printf '\n$ build/simgpu run %s\n' "$*"
  build/simgpu run "$@"
}

shape=(--global 1024 --local 256 f32:1024=random f32:1024 i32=1024)
run examples/blur.cl --kernel blur "${shape[@]}"

status=0
run examples/blur.cl --kernel blur_with_overrun "${shape[@]}" || status=$?
if ((status != 1)); then
  echo "The second kernel's defect was not reported." >&2
  exit 1
fi
printf '\nThe second kernel reads one float past its input. A GPU would have run it without a word.\n'
