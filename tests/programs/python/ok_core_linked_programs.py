# cuda.core compiles two sources and links them into machine code, and a kernel of one calls the other.
# expect: clean
import numpy as np
from cuda.core import (
    Device,
    LaunchConfig,
    LegacyPinnedMemoryResource,
    Linker,
    LinkerOptions,
    Program,
    ProgramOptions,
    launch,
)

SOURCES = [
    "__device__ int cube(int x) { return x * x * x; }",
    '__device__ int cube(int); extern "C" __global__ void fill(int* x) { x[threadIdx.x] = cube(threadIdx.x); }',
]

device = Device()
device.set_current()
architecture = f"sm_{device.arch}"
options = ProgramOptions(arch=architecture, relocatable_device_code=True)
parts = [Program(source, "c++", options).compile("ptx") for source in SOURCES]
fill = Linker(*parts, options=LinkerOptions(arch=architecture)).link("cubin").get_kernel("fill")
memory = LegacyPinnedMemoryResource().allocate(4 * 5)
stream = device.create_stream()
launch(stream, LaunchConfig(grid=1, block=5), fill, memory)
stream.sync()
assert np.from_dlpack(memory).view("i4").tolist() == [0, 1, 8, 27, 64]
print("ok")
