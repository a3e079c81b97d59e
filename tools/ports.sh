#!/usr/bin/env bash
# Builds simgpu in another way than tools/test.sh does, in build-PORT/, and compares it with the usual build, which
# must exist. With names of Meson's tests after the port, or with `all`, it makes an optimised build and runs those.
#
#   llvm22         with LLVM 22 and its own libclc
#   aarch64        for that processor, with Debian's cross compiler, under qemu-user
#   gcc13, gcc14   with conda-forge's compiler, which micromamba installs
source "$(dirname "$0")/setup.sh"

port=${1:-}
folder=$PWD/build-$port
options=(-Dtests=enabled -Dwerror=true -Dunity=on -Dunity_size=30)

# Unpacks packages of an architecture, with all that they depend on, and leaves the system's own as they are.
unpack() {
  local into=$1 state=$1/apt
  [[ -e $into/unpacked ]] && return
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  : >"$state/status"
  local apt=(apt-get -qq -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "Dir::State=$state" -o "Dir::Cache=$state"
    -o "Dir::State::status=$state/status" -o APT::Sandbox::User=root)
  "${apt[@]}" update
  "${apt[@]}" install --yes --download-only --no-install-recommends "${@:3}"
  for package in "$state"/archives/*.deb; do dpkg -x "$package" "$into"; done
  rm -r "$state"
  touch "$into/unpacked"
}

prepare_llvm22() {
  install_packages clang-22 llvm-22-dev
  mkdir -p "$folder/libclc"
  [[ -d $folder/libclc/usr ]] || (cd "$folder/libclc" && apt-get -qq -o APT::Sandbox::User=root download libclc-22 && dpkg -x ./*.deb .)
  options+=(-Dllvm=22 "-Dlibclc=$folder/libclc/usr/lib/clc/nvptx64--nvidiacl.bc")
}

prepare_aarch64() {
  install_packages g++-aarch64-linux-gnu qemu-user
  local root=$folder/root libraries=$folder/root/usr/lib/aarch64-linux-gnu
  unpack "$root" arm64 "llvm-$llvm-dev" libfmt-dev libxxhash-dev libzstd-dev liblz4-dev libboost-test-dev ocl-icd-opencl-dev \
    libcli11-dev nlohmann-json3-dev libeigen3-dev opencl-c-headers
  # Clang's output for a GPU is the same on any host, so this machine's runs, and takes the host's target from its name.
  ln -sf "$(command -v "clang-$llvm")" "$folder/aarch64-linux-gnu-clang"
  printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s" "$@"\n' "$root" "$root/usr/lib/llvm-$llvm/bin/llvm-config" >"$folder/llvm-config"
  chmod +x "$folder/llvm-config"
  cat >"$folder/cross.ini" <<END
[binaries]
cpp = ['aarch64-linux-gnu-g++', '--sysroot=$root']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
llvm-config-$llvm = '$folder/llvm-config'
clang-$llvm = '$folder/aarch64-linux-gnu-clang'
exe_wrapper = ['qemu-aarch64', '-L', '$root']
[properties]
sys_root = '$root'
pkg_config_libdir = ['$libraries/pkgconfig', '$root/usr/share/pkgconfig']
boost_includedir = '$root/usr/include'
boost_librarydir = '$libraries'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
  options+=(--cross-file "$folder/cross.ini")
  runner="qemu-aarch64 -L $root"
  export NVCC_APPEND_FLAGS="-Xlinker -rpath-link=$libraries:$root/lib/aarch64-linux-gnu"
}

prepare_gcc() {
  command -v micromamba >/dev/null || { echo "This needs micromamba on the path, to install GCC $1." >&2 && exit 1; }
  local prefix=$folder/compiler own
  own=$(g++ -print-multiarch)
  [[ -d $prefix ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "gxx_impl_linux-64=$1"
  # It has an old C library of its own, and LLVM's library needs this system's.
  export CXX="$prefix/bin/x86_64-conda-linux-gnu-g++ --sysroot=/ -B/usr/lib/$own -idirafter /usr/include/$own"
  export LDFLAGS="-L/usr/lib/$own -Wl,-rpath-link,/usr/lib/$own -Wl,-rpath,$prefix/lib"
  # A program must take that compiler's C++ library too, which is newer than the system's.
  export NVCC_APPEND_FLAGS="-L$prefix/lib -Xlinker -rpath=$prefix/lib"
}

install_packages "${build_packages[@]}" "${test_packages[@]}"
runner=
case $port in
  llvm22) prepare_llvm22 ;;
  aarch64) prepare_aarch64 ;;
  gcc13 | gcc14) prepare_gcc "${port#gcc}" ;;
  *) echo "Usage: $0 llvm22|aarch64|gcc13|gcc14 [all | TEST...]" >&2 && exit 2 ;;
esac
shift
[[ -f $folder/build.ninja ]] || meson setup "$folder" "${options[@]}"
meson configure "$folder" -Doptimization=$(($# > 0 ? 2 : 0)) >/dev/null

if (($# == 0)); then
  ninja -C "$folder" simgpu
  SIMGPU_TEST_PORT=$folder SIMGPU_TEST_RUNNER=$runner SIMGPU_CACHE_DIR=$folder/tests/cache PYTHONDONTWRITEBYTECODE=1 \
    /usr/bin/python3 -m pytest tests/command/test_port.py --junitxml "$folder/port.xml" || true
  /usr/bin/python3 tests/summarize.py "$folder/port.xml"
  exit
fi
install_cccl "$folder"
if [[ $1 == all ]]; then
  install_gpu_packages "$folder"
  shift
fi
ninja -C "$folder"
run_tests "$folder" --timeout-multiplier 4 "$@"
