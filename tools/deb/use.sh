# What try.sh runs in the bare system.
set -euo pipefail
trap 'echo "This failed: $BASH_COMMAND" >&2' ERR
cd /tmp
install() { DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
finds() {
  local status=0
  "${@:2}" >said 2>&1 || status=$?
  ((status == 1)) && grep --quiet ": $1: " said
}

apt-get update -qq
install ./simgpu.deb
shape=(--global 1024 --local 256 f32:1024=random f32:1024 i32=1024)
simgpu run examples/blur.cl --kernel blur "${shape[@]}"
finds out-of-bounds simgpu run examples/blur.cl --kernel blur_with_overrun "${shape[@]}"

simgpu cc thrust_and_cub.cu -o thrust
simgpu check -- ./thrust >/dev/null
echo '__global__ void k(int* p) { *p += 1; } int main() { int* p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); k<<<1, 2>>>(p); }' >race.cu
"$(simgpu toolkit)/bin/nvcc" race.cu -o race
finds data-race simgpu check -- ./race

# From here on, the project brings its own tools.
install meson cmake make libboost-test-dev clinfo
[[ $(simgpu check --allow-none -- clinfo --list) == *"simgpu simulated GPU"* ]]
meson setup with_meson examples/consumer >/dev/null
meson test -C with_meson >/dev/null
cmake -S examples/consumer -B with_cmake >/dev/null
cmake --build with_cmake >/dev/null
ctest --test-dir with_cmake >/dev/null
echo "The package works in a bare Debian 12."
