"""CUDA's driver, as a program finds it with dlopen and dlsym."""

import sys
import textwrap

import pytest

from harness.checking import check

HOST = """
from ctypes import CDLL, byref, c_size_t, c_uint64, c_void_p, create_string_buffer
cu = CDLL("libcuda.so.1")
INVALID_VALUE, INVALID_CONTEXT, INVALID_HANDLE, CAPTURE_UNSUPPORTED = 1, 201, 400, 900
PTX = b".version 8.0\\n.target sm_80\\n.address_size 64\\n.entry k() { ret; }"
def ok(code):
    assert code == 0, code
def made(function, *arguments):
    ok(function(byref(result := c_void_p()), *arguments))
    return result
ok(cu.cuInit(0))
context = made(cu.cuCtxCreate_v2, 0, 0)
"""
SCRIPTS = {
    "unversioned symbols of contexts": """
        assert made(cu.cuCtxPopCurrent).value == context.value and not made(cu.cuCtxGetCurrent)
        ok(cu.cuCtxPushCurrent(context))
        assert made(cu.cuCtxGetCurrent).value == context.value
        ok(cu.cuCtxDestroy(context))
        assert cu.cuCtxSynchronize() == INVALID_CONTEXT""",
    "unversioned symbols of the primary context": """
        ok(cu.cuDevicePrimaryCtxSetFlags(0, 4))
        made(cu.cuDevicePrimaryCtxRetain, 0)
        ok(cu.cuDevicePrimaryCtxRelease(0))
        assert cu.cuDevicePrimaryCtxRelease(0) == INVALID_CONTEXT
        ok(cu.cuDevicePrimaryCtxReset(0))""",
    "unversioned symbols of streams, events and memory": """
        stream, event, array = made(cu.cuStreamCreate, 0), made(cu.cuEventCreate, 0), create_string_buffer(64)
        ok(cu.cuEventRecord(event, stream))
        ok(cu.cuEventSynchronize(event))
        assert not made(cu.cuEventElapsedTime, event, event)
        ok(cu.cuEventDestroy(event))
        ok(cu.cuStreamDestroy(stream))
        assert cu.cuEventDestroy(None) == cu.cuStreamDestroy(None) == INVALID_HANDLE
        ok(cu.cuDeviceGetUuid(array, 0))
        ok(cu.cuMemHostRegister(array, c_size_t(64), 0))
        ok(cu.cuMemHostUnregister(array))""",
    "unversioned symbols of linking": """
        ok(cu.cuLinkCreate(0, None, None, byref(link := c_void_p())))
        ok(cu.cuLinkAddData(link, 1, PTX, c_size_t(len(PTX)), None, 0, None, None))
        assert cu.cuLinkAddFile(link, 1, None, 0, None, None) == INVALID_VALUE
        ok(cu.cuLinkComplete(link, byref(image := c_void_p()), None))
        made(cu.cuModuleGetFunction, made(cu.cuModuleLoadData, image), b"k")""",
    "a context takes its arrays and registered memory with it": """
        array = create_string_buffer(64)
        for _ in range(2):
            ok(cu.cuMemHostRegister_v2(array, c_size_t(64), 0))
            made(cu.cuArrayCreate_v2, (c_uint64 * 3)(4, 4, 0x20 | 1 << 32))  # 4 by 4, of one float
            ok(cu.cuCtxDestroy_v2(context))
            context = made(cu.cuCtxCreate_v2, 0, 0)""",
    "no two streams have one id": """
        ids = set()
        for _ in range(20):
            ok(cu.cuStreamGetId(stream := made(cu.cuStreamCreate, 0), byref(number := c_uint64())))
            ok(cu.cuStreamDestroy_v2(stream))
            ids.add(number.value)
        assert len(ids) == 20""",
    "a memset is refused if it overflows, or waits in a capture": """
        cells = made(cu.cuMemAlloc_v2, c_size_t(64))
        assert cu.cuMemsetD32_v2(cells, 0, c_size_t(2**62 + 1)) == INVALID_VALUE
        ok(cu.cuStreamBeginCapture_v2_ptsz(None, 0))
        assert cu.cuMemsetD32_v2_ptds(cells, 0, c_size_t(1)) == CAPTURE_UNSUPPORTED
        ok(cu.cuCtxDestroy_v2(context))""",
    "a pitched texture has at most 65000 rows": """
        cells, sampling = made(cu.cuMemAlloc_v2, c_size_t(32 * 65001)), create_string_buffer(256)
        for rows, code in (65000, 0), (65001, INVALID_VALUE):
            resource = (c_uint64 * 18)(3, cells.value, 0x20 | 1 << 32, 8, rows, 32)
            assert cu.cuTexObjectCreate(byref(c_uint64()), resource, sampling, None) == code
        ok(cu.cuCtxDestroy_v2(context))""",
}


def on_the_host(script, *options, **variables):
    return check("--allow-none", *options, "--", sys.executable, "-c", HOST + textwrap.dedent(script), **variables)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_gets_its_answers_and_leaks_nothing(name):
    checked = on_the_host(SCRIPTS[name], "--checks", "leak")
    assert (checked.done.returncode, checked.findings) == (0, []), checked.done.stderr


def test_a_launch_past_the_simulators_limit_fails_the_run():
    script = """
        kernel = made(cu.cuModuleGetFunction, made(cu.cuModuleLoadData, PTX), b"k")
        cu.cuLaunchKernel(kernel, 1, 1, 1, 8, 1, 1, 0, None, None, None)"""
    done = on_the_host(script, SIMGPU_MAX_WORK_ITEMS=4).done
    assert done.returncode == 2
    assert "(SIMGPU_MAX_WORK_ITEMS)" in done.stderr
