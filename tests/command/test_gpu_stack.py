"""What a recursive call counts of the stack, beside the frame that NVIDIA's assembler gives it."""

import re
import subprocess

import pytest

from harness.checking import check
from harness.cuda_programs import CC
from harness.nvidia import NVCC, SHARED_RUNTIME
from harness.shell import output

STACK_BYTES = 1024
BODIES = {
    "halve": "return halve(p, n - 1) / 3 + 1;",
    "write_back": "write_back(p + 1, n - 1); p[0] = n; return 0;",
    "compress_path": "const int root = compress_path(p + p[0], n - 1); p[1] = root; return root;",
    "shade": "const int a = p[0], b = p[1], c = p[2], d = p[3], e = p[4]; p[5] = n;"
    "const int r = shade(p + a, n - 1); return (r / (a + 1) + b) / (c + 1) - d * r + e / (r | 1);",
    "by_value": "return bounce({p[0], p[1], n}, {n, p[2], p[3]}, n).x;",
    "each_child": "int sum = 0; for (int i = 0; i <= p[0]; ++i) sum += each_child(p + i, n - 1) / (i + 2); return sum;",
}
FUNCTIONS = "".join(
    f"__device__ int {name}(int* p, int n) {{ if (n == 0) return 0; {body} }}\n"
    f"__global__ void run_{name}(int* p, int n) {{ p[999] = {name}(p, n); }}\n"
    for name, body in BODIES.items()
)
SOURCE = f"""#include <cstdlib>
__device__ int3 bounce(int3 at, int3 way, int n) {{
  if (n == 0) return at;
  const int3 next = bounce({{way.x, at.y + way.y, at.z}}, {{at.x, way.z, n}}, n - 1);
  return {{next.x / 3 + at.x, next.y / 3, next.z / 3}};
}}
{FUNCTIONS}
int main(int, char** words) {{
  void (*kernels[])(int*, int) = {{{", ".join(f"run_{name}" for name in BODIES)}}};
  int* p;
  cudaMalloc(&p, 1000 * sizeof(int));
  cudaMemset(p, 0, 1000 * sizeof(int));
  kernels[atoi(words[1])]<<<1, 1>>>(p, atoi(words[2]));
  cudaDeviceSynchronize();
}}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recursion")
    (folder / "main.cu").write_text(SOURCE)
    output(*CC, "main.cu", "-o", "from_source", cwd=folder)
    words = [NVCC, "-arch=sm_90", "-Xptxas", "-v", *SHARED_RUNTIME, "main.cu", "-o", "from_ptx"]
    said = subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stderr
    sizes = dict(re.findall(r"for _Z\d+([a-z_]+)\w*\n\s+(\d+) bytes stack", said))
    return folder, {name: int(sizes["bounce" if name == "by_value" else name]) for name in BODIES}


@pytest.mark.parametrize("program", ["from_source", "from_ptx"])
@pytest.mark.parametrize("name", BODIES)
def test_what_fits_is_clean_and_three_times_as_much_is_found(built, name, program):
    folder, frame_bytes = built
    deepest = STACK_BYTES // frame_bytes[name]

    def kinds(depth):
        return [each["kind"] for each in check("--", folder / program, list(BODIES).index(name), depth).findings]

    assert kinds(deepest) == []
    assert kinds(3 * deepest) == ["out-of-bounds"]
