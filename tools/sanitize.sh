#!/usr/bin/env bash
# Runs tests under sanitizers: `address` runs all of them, with undefined behaviour too, and `thread` those with threads.
# Further arguments are the names of tests to run instead.
source "$(dirname "$0")/setup.sh"

case ${1:-} in
  address) sanitizers=address,undefined runtime=libasan.so tests=() ;;
  thread) sanitizers=thread runtime=libtsan.so tests=(contract_sim sim icd terminal cuda_programs) ;;
  *) echo "Usage: $0 address|thread [TEST...]" >&2 && exit 2 ;;
esac
folder=build-$1
(($# == 1)) || tests=("${@:2}")

install_packages "${build_packages[@]}" "${test_packages[@]}"
[[ -f $folder/build.ninja ]] ||
  CXX=g++ meson setup "$folder" -Dtests=enabled -Db_sanitize=$sanitizers -Doptimization=1 -Dunity=on -Dunity_size=30
install_cccl "$folder"
install_gpu_packages "$folder"
ninja -C "$folder"

# Programs that were built without the sanitizer load the library too. The harness puts the runtime first where it can.
export SIMGPU_TEST_PRELOAD="$(g++ -print-file-name=$runtime) $(g++ -print-file-name=libstdc++.so)"
# GCC 12's leak check can crash on the thread-local storage of a library that was opened at run time.
export ASAN_OPTIONS=verify_asan_link_order=0:allocator_may_return_null=1:intercept_tls_get_addr=0:suppressions=$PWD/tests/sanitizers/address.txt
export LSAN_OPTIONS=suppressions=$PWD/tests/sanitizers/leak.txt:print_suppressions=0
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:exitcode=70:suppressions=$PWD/tests/sanitizers/undefined.txt
# The CUDA runtime words a finding in its handler of faults, which only the program's own instructions raise.
export TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:report_signal_unsafe=0
# In this case the runtime writes through a device's pointer, so ThreadSanitizer faults first, in its own code.
[[ $1 != thread ]] || export PYTEST_ADDOPTS="-k 'not field'"
run_tests "$folder" --timeout-multiplier 4 "${tests[@]}"
