"""What OpenCL has beyond buffers and 1.2: images, shared virtual memory, halves, sub-groups and SPIR-V."""

import sys
import textwrap

import numpy as np
import pytest

from harness.checking import check
from harness.command import is_present, run_source, simgpu
from harness.shell import output

HOST = """
import numpy as np
import pyopencl as cl
from pyopencl import addressing_mode as addressing, channel_order as order, channel_type as channel, mem_flags as flags
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
def kernel(source, options=""):
    return cl.Program(context, source).build(options, cache_dir=False).k
def image(data, shape, kind=channel.FLOAT, channels=order.R, access=flags.READ_WRITE):
    copy = 0 if data is None else flags.COPY_HOST_PTR
    return cl.Image(context, access | copy, cl.ImageFormat(channels, kind), shape, hostbuf=data)
def buffer(data):
    return cl.Buffer(context, flags.COPY_HOST_PTR, hostbuf=data)
def read(memory, like):
    region = {"origin": (0,) * len(memory.shape), "region": memory.shape} if isinstance(memory, cl.Image) else {}
    data = np.empty_like(like)
    cl.enqueue_copy(queue, data, memory, **region)
    return data
"""
CORRECT = {
    "address modes": """
        texels, at = np.float32([10, 20, 30, 40]), np.float32([-0.3, -0.1, 0.3, 1.1, 1.3])
        sample = kernel('''kernel void k(read_only image2d_t in, sampler_t how, global float* at) {
            int i = get_global_id(0); at[i] = read_imagef(in, how, (float2)(at[i], 0.5f)).x; }''')
        for mode, expected in {
            addressing.CLAMP_TO_EDGE: [10, 10, 20, 40, 40], addressing.CLAMP: [0, 0, 20, 0, 0],
            addressing.REPEAT: [30, 40, 20, 10, 20], addressing.MIRRORED_REPEAT: [20, 10, 20, 40, 30],
        }.items():
            out, how = buffer(at), cl.Sampler(context, True, mode, cl.filter_mode.NEAREST)
            sample(queue, at.shape, None, picture := image(texels, (4, 1)), how, out)
            assert read(out, at).tolist() == expected, mode""",
    "a linear filter in three dimensions": """
        texels, at = np.arange(8, dtype="f4"), np.float32([0.75, 1, 1.5, 0])
        kernel('''constant sampler_t how = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            kernel void k(read_only image3d_t in, global float4* at) { at->w = read_imagef(in, how, *at).x; }''')(
            queue, (1,), None, volume := image(texels, (2, 2, 2)), out := buffer(at))
        assert read(out, at)[3] == 0.25 + 2 * 0.5 + 4""",
    "the least signed texel is filtered as -1": """
        at = np.float32([1])
        kernel('''constant sampler_t how = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            kernel void k(read_only image2d_t in, global float* at) {
              *at = read_imagef(in, how, (float2)(*at, 0.5f)).x; }''')(
            queue, (1,), None, picture := image(np.int8([-128, 127]), (2, 1), channel.SNORM_INT8), out := buffer(at))
        assert read(out, at)[0] == 0""",
    "formats round, saturate and order their channels": """
        store = kernel('''kernel void k(write_only image2d_t out) {
            write_imagef(out, (int2)0, (float4)(0.5f, -2, 2, 0.25f)); }''')
        for channels, kind, expected in [
            (order.RGBA, channel.UNORM_INT8, np.uint8([128, 0, 255, 64])),
            (order.BGRA, channel.UNORM_INT8, np.uint8([255, 0, 128, 64])),
            (order.RG, channel.SNORM_INT16, np.int16([16384, -32768])),
            (order.RGBA, channel.HALF_FLOAT, np.float16([0.5, -2, 2, 0.25])),
        ]:
            store(queue, (1,), None, out := image(None, (1, 1), kind, channels))
            assert np.array_equal(read(out, expected), expected), kind""",
    "an image that is read and written": """
        texels = np.arange(6, dtype="i4")
        kernel('''kernel void k(read_write image2d_t both) { int2 at = {get_global_id(0), get_global_id(1)};
            write_imagei(both, at, read_imagei(both, at) * get_image_width(both)); }''', "-cl-std=CL3.0")(
            queue, (3, 2), None, both := image(texels, (3, 2), channel.SIGNED_INT32))
        assert np.array_equal(read(both, texels), 3 * texels)""",
    "fills, copies and mappings": """
        first, second = image(None, (4, 2)), image(np.arange(8, dtype="f4"), (4, 2))
        cl.enqueue_fill_image(queue, first, np.float32([9, 0, 0, 0]), (0, 0), (4, 2))
        cl.enqueue_copy(queue, first, second, src_origin=(2, 0), dest_origin=(1, 1), region=(2, 1))
        kernel('kernel void k(write_only image2d_t out) { write_imagef(out, (int2)0, 7); }')(queue, (1,), None, first)
        mapped = cl.enqueue_map_image(queue, first, cl.map_flags.READ, (0, 0), (4, 2), (2, 4), "f4")[0]
        assert mapped.tolist() == [[7, 9, 9, 9], [9, 2, 3, 9]]""",
    "a list in coarse shared memory": """
        nodes = cl.csvm_empty(context, (4, 2), np.uint64)
        with cl.SVM(nodes).map_rw(queue) as cells:
            cells[:] = [[1, nodes[2].ctypes.data], [100, 0], [2, nodes[3].ctypes.data], [4, 0]]
        kernel('''struct node { ulong value; global struct node* next; };
            kernel void k(global struct node* head) {
              for (global struct node* at = head->next; at; at = at->next) head->value += at->value; }''',
            "-cl-std=CL2.0")(queue, (1,), None, cl.SVM(nodes))
        with cl.SVM(nodes).map_ro(queue) as cells:
            assert cells[0, 0] == 7""",
    "fine shared memory needs only a wait": """
        cells = cl.fsvm_empty(context, 4, np.int32)
        cells[:] = range(4)
        kernel('kernel void k(global int* x) { x[get_global_id(0)] *= 5; }')(queue, (4,), None, cl.SVM(cells)).wait()
        assert cells.tolist() == [0, 5, 10, 15]""",
    "subnormals are flushed only on request": """
        for options, expected in {"": 2**-127, "-cl-fast-relaxed-math": 2**-127, "-cl-denorms-are-zero": 0}.items():
            cells = np.float32([2**-126, 0.5])
            kernel('kernel void k(global float* x) { x[0] *= x[1]; }', options)(queue, (1,), None, out := buffer(cells))
            assert read(out, cells)[0] == expected, options""",
    "a last group that is smaller, and a variable that lasts": """
        cells = np.zeros(10, "i4")
        sizes = kernel('''global atomic_int calls;
            kernel void k(global int* x) {
              x[get_global_id(0)] = work_group_reduce_add(1) * 10 + get_enqueued_local_size(0);
              work_group_barrier(CLK_GLOBAL_MEM_FENCE);
              if (get_global_id(0) == 0) *x = atomic_fetch_add(&calls, 1); }''',
            "-cl-std=CL2.0")
        for _ in range(3):
            sizes(queue, (10,), (4,), out := buffer(cells)).wait()
        assert read(out, cells).tolist() == [2] + [44] * 7 + [24] * 2""",
}
FAULTY = {
    "a texel is read past the edge": (
        "out-of-bounds",
        """kernel('kernel void k(read_only image2d_t in, global float* x) { *x = read_imagef(in, (int2)(2, 0)).x; }')(
            queue, (1,), None, picture := image(np.ones(4, "f4"), (2, 2)), out := buffer(np.float32([0]))).wait()""",
    ),
    "a texel is written past the edge": (
        "out-of-bounds",
        """kernel('kernel void k(write_only image2d_t out) { write_imagef(out, (int2)(get_global_id(0), 0), 1); }')(
            queue, (3,), None, picture := image(None, (2, 2))).wait()""",
    ),
    "a texel was never written": (
        "uninitialized",
        """kernel('kernel void k(image2d_t in, global int* x) { if (read_imagef(in, (int2)0).x > 0) *x = 1; }')(
            queue, (1,), None, picture := image(None, (2, 2)), out := buffer(np.int32([0]))).wait()""",
    ),
    "two work-items write one texel": (
        "data-race",
        """kernel('kernel void k(write_only image2d_t out) { write_imagef(out, (int2)0, get_global_id(0)); }')(
            queue, (2,), None, picture := image(None, (2, 2))).wait()""",
    ),
    "coarse memory is written with no mapping": (
        "missing-wait",
        """cells = cl.csvm_empty(context, 4, np.int32); cells[0] = 1""",
    ),
    "a buffer outlives its shared memory": (
        "use-after-free",
        """cells = cl.fsvm_empty(context, 4, np.int32); over = cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=cells)
cells.base.release()
try: read(over, np.zeros(4, "i4"))
except cl.LogicError: pass""",
    ),
    "fine memory is read before the wait": (
        "missing-wait",
        """cells = cl.fsvm_empty(context, 4, np.int32); k = kernel('kernel void k(global int* x) { *x = 1; }'); k(
            queue, (1,), None, cl.SVM(cells)); print(cells[0]); queue.finish()""",
    ),
}
SUB_GROUPS = "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
HALVES = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
LANES = np.arange(64) % 32
VALUES = np.arange(64, dtype="i4") ** 2 % 19
BY_SUB_GROUP = VALUES.reshape(2, 32)
COLLECTIVES = {
    "get_sub_group_local_id() + 100 * get_sub_group_id()": LANES + np.arange(64) // 32 * 100,
    "sub_group_reduce_max(x)": BY_SUB_GROUP.max(1).repeat(32),
    "sub_group_scan_exclusive_add(x)": BY_SUB_GROUP.cumsum(1).ravel() - VALUES,
    "sub_group_broadcast(x, 5)": BY_SUB_GROUP[:, 5].repeat(32),
    "sub_group_shuffle_xor(x, 3)": VALUES[np.arange(64) ^ 3],
    "sub_group_ballot_bit_count(sub_group_ballot(x > 9))": (BY_SUB_GROUP > 9).sum(1).repeat(32),
    "x > 9 ? sub_group_non_uniform_reduce_add(x) : 0": (VALUES > 9)
    * (BY_SUB_GROUP * (BY_SUB_GROUP > 9)).sum(1).repeat(32),
    "work_group_scan_inclusive_add(x)": VALUES.cumsum(),
    "work_group_any(x == 17) + 2 * work_group_all(x > 0)": np.ones(64),
}
MESSAGE = """kernel void k(global int* data, global atomic_int* flag) {
  if (get_group_id(0) == 0) { data[0] = 7; atomic_store_explicit(flag, 1, memory_order_%s, memory_scope_%s); }
  else { while (!atomic_load_explicit(flag, memory_order_acquire, memory_scope_device)) {} data[1] = data[0]; } }"""


def on_the_host(script, **variables):
    return check("--allow-none", "--", sys.executable, "-c", HOST + script, **variables)


def in_one_group(source, *args, items=64, backend="sim", flags=()):
    shape = ["--kernel", "k", "--global", items, "--local", items, "--std", "CL3.0", "--backend", backend]
    return run_source(source, ".cl", [*shape, *flags], args)


@pytest.fixture(params=["sim", "cuda"])
def backend(request):
    if not is_present(request.param):
        pytest.skip("this machine has no cuda device")
    return request.param


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_is_clean_and_right(name):
    checked = on_the_host(textwrap.dedent(CORRECT[name]))
    assert (checked.done.returncode, checked.findings) == (0, []), checked.done.stderr
    assert checked.launches > 0


@pytest.mark.parametrize("name", FAULTY)
def test_a_defect_is_found(name):
    kind, script = FAULTY[name]
    checked = on_the_host(script)
    assert (checked.done.returncode, checked.kinds) == (1, [kind]), checked.done.stderr


def test_a_launch_past_the_simulators_limit_fails_the_run_and_spoils_no_wait():
    script = """
        cells, out = np.zeros(4, "i4"), buffer(np.int32([1, 2, 3, 4]))
        k = kernel('kernel void k(global int* x) { *x = 1; }')
        pending = cl.enqueue_copy(queue, cells, out, is_blocking=False)
        try:
            k(queue, (8,), None, out)
        except cl.Error:
            queue.finish()
            print(cells[3])"""
    checked = on_the_host(textwrap.dedent(script), SIMGPU_MAX_WORK_ITEMS=4)
    assert (checked.done.returncode, checked.done.stdout, checked.findings) == (2, "4\n", [])
    assert "(SIMGPU_MAX_WORK_ITEMS)" in checked.done.stderr


@pytest.mark.parametrize("expression", COLLECTIVES)
def test_a_collective_has_its_value(backend, expression):
    source = f"kernel void k(global int* p) {{ int x = p[get_global_id(0)]; p[get_global_id(0)] = {expression}; }}"
    outcome = in_one_group(SUB_GROUPS + source, VALUES, backend=backend)
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], COLLECTIVES[expression].tolist())


def test_halves_round_after_each_operation(backend):
    x = np.linspace(0.1, 40, 64).astype("f2")
    source = """kernel void k(global half* p, global half* root) { size_t i = get_global_id(0);
        root[i] = sqrt(p[i]); half product = p[i] * p[i]; p[i] = product / 3.0h; }"""
    outcome = in_one_group(HALVES + source, x, "f16:64", backend=backend)
    assert np.array_equal(outcome.outputs[0], x * x / np.float16(3))
    assert np.array_equal(outcome.outputs[1], np.sqrt(x))


def test_a_generic_pointer_knows_its_space(backend):
    source = """int space(int* p) { return to_global(p) ? 1 : to_local(p) ? 2 : to_private(p) ? 3 : 0; }
        kernel void k(global int* out) { local int shared; int own;
          *out = 100 * space(out) + 10 * space(&shared) + space(&own); }"""
    assert in_one_group(source, "i32:1", items=1, backend=backend).outputs[0].tolist() == [123]


def test_generic_pointers_become_ptx(tmp_path):
    (tmp_path / "k.cl").write_text(
        "kernel void k(global int* x) { int* p = x; local int* q = to_local(p); *x = q ? *q : 1; }"
    )
    done = simgpu("compile", tmp_path / "k.cl", "--std", "CL2.0", "-o", tmp_path / "k.sgm")
    assert done.returncode == 0, done.stderr


def test_a_sub_group_has_the_profiles_size():
    source = SUB_GROUPS + "kernel void k(global int* p) { p[get_global_id(0)] = sub_group_reduce_add(1); }"
    assert set(in_one_group(source, "i32:64", flags=["--profile", "rx6800xt"]).outputs[0]) == {32}
    assert set(in_one_group(source, "i32:40", items=40).outputs[0]) == {32, 8}


@pytest.mark.parametrize(("function", "expected"), [("find_msb", 29), ("find_lsb", 20), ("bit_count", 2)])
def test_a_short_sub_group_sees_a_ballots_bits_up_to_the_largest_size(function, expected):
    value = f"sub_group_ballot_{function}((uint4)(1 << 29 | 1 << 20, 1, 0, 0))"
    source = SUB_GROUPS + f"kernel void k(global int* p) {{ p[get_global_id(0)] = {value}; }}"
    assert set(in_one_group(source, "i32:40", items=40).outputs[0]) == {expected}


def test_a_collective_that_some_lanes_skip_is_divergent():
    source = "kernel void k(global int* p) { if (get_global_id(0) < 5) p[get_global_id(0)] = sub_group_reduce_add(1); }"
    assert [each["kind"] for each in in_one_group(SUB_GROUPS + source, "i32:64").findings] == ["barrier-divergence"]


@pytest.mark.parametrize(
    ("order", "scope", "kinds"),
    [("release", "device", set()), ("relaxed", "device", {"data-race"}), ("release", "work_group", {"data-race"})],
)
def test_an_atomics_order_and_scope_go_to_the_race_check(order, scope, kinds):
    flags = ["--kernel", "k", "--global", 2, "--local", 1, "--std", "CL2.0", "--backend", "sim"]
    outcome = run_source(MESSAGE % (order, scope), ".cl", flags, ["i32:2=0", "i32:1=0"])
    assert {each["kind"] for each in outcome.findings} == kinds


@pytest.fixture
def spirv(tmp_path):
    """A kernel that triples its buffer, as the translator makes it of LLVM's IR."""
    (tmp_path / "k.ll").write_text("""target triple = "spir64-unknown-unknown"
        declare spir_func i64 @_Z13get_global_idj(i32)
        define spir_kernel void @k(i32 addrspace(1)* %x) {
          %i = call spir_func i64 @_Z13get_global_idj(i32 0)
          %at = getelementptr i32, i32 addrspace(1)* %x, i64 %i
          %old = load i32, i32 addrspace(1)* %at
          %new = mul i32 %old, 3
          store i32 %new, i32 addrspace(1)* %at
          ret void
        }""")
    output("llvm-as-15", "-opaque-pointers=0", "k.ll", cwd=tmp_path)
    output("llvm-spirv-15", "k.bc", cwd=tmp_path)
    return tmp_path / "k.spv"


def test_spirv_runs_and_is_checked(spirv):
    launch = ["run", spirv, "--kernel", "k", "--backend", "sim", "--save", spirv.parent, "i32:4=iota", "--global"]
    assert simgpu(*launch, 4).returncode == 0
    assert np.load(spirv.with_name("arg0.npy")).tolist() == [0, 3, 6, 9]
    assert "out-of-bounds" in simgpu(*launch, 5).stderr
    checked = on_the_host(
        f"cl.Program(context, open({str(spirv)!r}, 'rb').read()).build().k(\n"
        "queue, (1,), None, x := buffer(np.int32([5])))\n"
        "assert read(x, np.int32([0])) == 15"
    )
    assert (checked.done.returncode, checked.launches) == (0, 1), checked.done.stderr


def test_damaged_spirv_is_refused(spirv):
    spirv.write_bytes(spirv.read_bytes()[:50])
    done = simgpu("run", spirv, "--kernel", "k", "--backend", "sim", "--global", 1, "i32:1")
    assert done.returncode == 2
    assert "SPIR-V" in done.stderr
