# Sourced by the other scripts. Moves to the project's root, and defines how they install and build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# It is 19, unless the script was given -Dllvm=22 or the system has only that.
llvm=19
if [[ " $* " == *" -Dllvm=22 "* ]] || { is_installed llvm-22-dev && ! is_installed llvm-19-dev; }; then llvm=22; fi
# One libclc would remove the other, and LLVM 22 reads both.
libclc=libclc-$llvm
if is_installed libclc-19; then libclc=libclc-19; fi

browser=(chromium chromium-driver)
if grep --quiet --no-messages '^ID\(_LIKE\)\?=.*ubuntu' "${SIMGPU_TEST_OS_RELEASE:-/etc/os-release}"; then
  browser=(chromium-browser chromium-chromedriver)
fi

# Without dpkg-dev, Meson installs into lib64, where Debian's tools do not look.
build_packages=(g++ dpkg-dev meson ninja-build pkg-config python3 "clang-$llvm" "llvm-$llvm-dev" "$libclc"
  libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev opencl-c-headers libeigen3-dev libzstd-dev liblz4-dev
  python3-pip)
test_packages=(libboost-test-dev python3-numpy python3-pytest pocl-opencl-icd gdb git cmake libgtest-dev
  catch2 ocl-icd-opencl-dev clinfo piglit python3-pyopencl python3-mako make llvm-spirv-15 llvm-15 python3-dev python3-venv
  lcov "${browser[@]}" python3-selenium fonts-dejavu-core doxygen man-db bash-completion python3-yaml)

list_needs() {
  cat >&2 <<END
simgpu builds with GCC 12 or later, Meson 1.0, Ninja, pkg-config, Python 3 with pip, and Clang, LLVM and libclc 19 or 22.
It needs the development files of LLVM, CLI11, fmt, xxHash, nlohmann-json, Eigen, Zstandard, LZ4 and OpenCL.
On Debian 12, this script would install: $*
END
}

# Installs those of the named packages that are missing. Without apt, it lists them and goes on if the tools are there.
install_packages() {
  local missing=() unknown=() package tool answer as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt, so nothing is installed for you." >&2
    list_needs "$@"
    for tool in meson ninja pkg-config python3 "${CXX:-c++}"; do
      command -v "${tool%% *}" >/dev/null || missing+=("$tool")
    done
    ((${#missing[@]} == 0)) || { echo "These are not on the path: ${missing[*]}" >&2 && exit 1; }
    return
  fi
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  echo "These packages are needed: ${missing[*]}"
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
  for package in "${missing[@]}"; do
    [[ $(LC_ALL=C apt-cache policy "$package") == *"Candidate: "[0-9]* ]] || unknown+=("$package")
  done
  if ((${#unknown[@]})); then
    echo "This system's apt does not have: ${unknown[*]}. Debian 12 and Ubuntu 24.04 have all, with their updates." >&2
    list_needs "$@"
    exit 1
  fi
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
