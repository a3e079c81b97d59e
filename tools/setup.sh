# Sourced by demo.sh and test.sh. Moves to the project's root, and defines how they install and build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Without dpkg-dev, Meson installs into lib64, where Debian's tools do not look.
build_packages=(g++ dpkg-dev meson ninja-build pkg-config python3 clang-19 llvm-19-dev libclc-19
  libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev opencl-c-headers libeigen3-dev libzstd-dev liblz4-dev
  python3-pip)
test_packages=(libboost-test-dev python3-numpy python3-pytest pocl-opencl-icd gdb git cmake libgtest-dev
  catch2 ocl-icd-opencl-dev clinfo piglit python3-pyopencl python3-mako make llvm-spirv-15 llvm-15 python3-dev python3-venv
  lcov chromium chromium-driver python3-selenium fonts-dejavu-core)

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install your system's equivalents of these yourself: $*" >&2
    return
  fi
  local missing=() package answer as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "These Debian packages are needed: ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    if [[ -z ${CI:-} ]]; then
      read -r -p "Install them with sudo apt-get? [y/N] " answer || true
      if [[ ${answer:-} != [yY]* ]]; then
        echo "Nothing was installed. To do it yourself: sudo apt-get install ${missing[*]}" >&2
        exit 1
      fi
    fi
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Sets up build/ with the given Meson options, or adds them to it.
configure() {
  if [[ ! -f build/build.ninja ]]; then
    meson setup build "$@"
  elif (($#)); then
    meson configure build "$@"
  fi
}

# Puts NVIDIA's Thrust, CUB and libcu++ where the `simgpu cc` of a build folder looks for them.
install_cccl() {
  [[ -d $1/cccl/nvidia ]] || /usr/bin/python3 -m pip install --quiet --target "$1/cccl" --requirement tools/cccl.txt
}

# Puts nvcc, Numba and Triton where the tests of a build folder look for them.
install_gpu_packages() {
  cmp --silent tools/gpu_packages.txt "$1/gpu_packages/installed.txt" && return
  /usr/bin/python3 -m venv --clear "$1/gpu_packages"
  "$1/gpu_packages/bin/pip" install --quiet --requirement tools/gpu_packages.txt
  cp tools/gpu_packages.txt "$1/gpu_packages/installed.txt"
}

# Runs `meson test` in a build folder, with any further arguments, and ends with the count.
run_tests() {
  rm -f "$1/meson-logs/testlog.json"
  meson test -C "$@" --print-errorlogs || true
  /usr/bin/python3 tests/summarize.py "$1"
}
