"""Launches a case through PyOpenCL or CuPy, in a process of its own so that a tool can be wrapped around it."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness import casefile
from harness.command import Outcome, saved_buffers


def run_peer(case: casefile.Case, wrapper: Sequence[str], run: str, repeat: int) -> Outcome:
    """Uses the GPU for CUDA C++, and else the first OpenCL platform, or the one that `wrapper` puts in its place."""
    with tempfile.TemporaryDirectory() as name:
        command = [*wrapper, sys.executable, "-B", "-m", "harness.peer", str(case.path), run, str(repeat), name]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1], check=True)
        return Outcome([], saved_buffers(Path(name)), float(done.stdout))


def launch_opencl(case: casefile.Case, repeat: int, folder: Path) -> float:
    """Saves the buffers in `folder`, and returns the kernel's median seconds."""
    import pyopencl as cl

    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, case.source).build(case.defines, cache_dir=False), case.kernel)
    buffers = {
        i: cl.Buffer(context, cl.mem_flags.READ_WRITE, arg.count * arg.dtype.itemsize)
        for i, arg in enumerate(case.args)
        if arg.kind == "buffer"
    }
    kernel.set_args(
        *(buffers.get(i, cl.LocalMemory(a.count) if a.kind == "local" else a.data) for i, a in enumerate(case.args))
    )
    times = []
    for _ in range(repeat):
        for i, buffer in buffers.items():
            if case.args[i].data is not None:
                cl.enqueue_copy(queue, buffer, case.args[i].data)
        queue.finish()
        start = time.perf_counter()
        cl.enqueue_nd_range_kernel(queue, kernel, case.global_size, case.local_size).wait()
        times.append(time.perf_counter() - start)
    for i, buffer in buffers.items():
        contents = np.empty(case.args[i].count, case.args[i].dtype)
        cl.enqueue_copy(queue, contents, buffer)
        np.save(folder / f"arg{i}.npy", contents)
    return statistics.median(times)


def launch_cuda(case: casefile.Case, repeat: int, folder: Path) -> float:
    """As `launch_opencl`."""
    import cupy

    cupy.cuda.set_allocator(None)  # a pool would hide the ends of buffers from a checker
    module = cupy.RawModule(code=case.source, options=("-std=c++17", *case.defines), name_expressions=[case.kernel])
    kernel = module.get_function(case.kernel)
    grid = tuple(items // block for items, block in zip(case.global_size, case.local_size, strict=True))
    buffers = {i: cupy.empty(arg.count, arg.dtype) for i, arg in enumerate(case.args) if arg.kind == "buffer"}
    times = []
    for _ in range(repeat):
        for i, buffer in buffers.items():
            if case.args[i].data is not None:
                buffer.set(case.args[i].data)
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        arguments = tuple(buffers.get(i, arg.data) for i, arg in enumerate(case.args))
        kernel(grid, case.local_size, arguments, shared_mem=case.shared_bytes)
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    for i, buffer in buffers.items():
        np.save(folder / f"arg{i}.npy", buffer.get())
    return statistics.median(times)


if __name__ == "__main__":
    launch = launch_cuda if sys.argv[1].endswith(".cu") else launch_opencl
    print(launch(casefile.load(Path(sys.argv[1]), sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])))
