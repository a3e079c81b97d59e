"""The hardware backends with no GPU: their errors, their compilers' output, and `--compare`."""

import ctypes.util
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import casefile
from harness.command import ROOT, is_present, run_case, simgpu
from harness.shell import run

MOCKS = Path(os.environ["SIMGPU_TEST_BUILD"]) / "tests"
MOCK_CUDA = MOCKS / "libmock_cuda.so"
BLUR = [ROOT / "examples" / "blur.cl", "--kernel", "blur", "--global", 8, "f32:8=1", "f32:8", "i32=8"]
CORRECT = [case for case in map(casefile.load, casefile.collect([ROOT / "tests" / "cases"])) if not case.expect]

needs_opencl = pytest.mark.skipif(not is_present("opencl"), reason="this machine has no opencl device")
needs_nvrtc = pytest.mark.skipif(not ctypes.util.find_library("nvrtc"), reason="this machine has no NVRTC")


def refusal(backend, **variables):
    done = simgpu("run", "--backend", backend, *BLUR, **variables)
    assert done.returncode == 2
    return done.stderr


@pytest.mark.parametrize(
    ("backend", "variable", "remedy"),
    [("cuda", "SIMGPU_CUDA_DRIVER", "install NVIDIA's driver"), ("opencl", "SIMGPU_OPENCL_LOADER", "apt install")],
)
def test_a_driver_that_is_missing_or_too_old(backend, variable, remedy):
    assert remedy in refusal(backend, **{variable: "/absent.so"})
    assert "too old to have" in refusal(backend, **{variable: "libm.so.6"})
    listed = simgpu("devices", **{variable: "/absent.so"})
    assert listed.returncode == 0
    assert f"{backend}:" not in listed.stdout


@pytest.mark.parametrize(
    ("failure", "name", "remedy"),
    [
        ("cuInit=100", "CUDA_ERROR_NO_DEVICE", "CUDA_VISIBLE_DEVICES"),
        ("cuMemAlloc_v2=2", "CUDA_ERROR_OUT_OF_MEMORY", "free some buffers"),
        ("cuModuleLoadDataEx=222", "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "update NVIDIA's driver"),
        ("cuLaunchKernel=701", "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "smaller"),
        ("cuCtxSynchronize=700", "CUDA_ERROR_ILLEGAL_ADDRESS", "SIMGPU_BACKEND=sim"),
        ("cuStreamCreate=12345", "CUDA error 12345", "documentation"),
    ],
)
def test_a_cuda_failure_has_its_name_and_a_remedy(failure, name, remedy):
    said = refusal("cuda", SIMGPU_CUDA_DRIVER=MOCK_CUDA, MOCK_FAILURE=failure)
    assert name in said
    assert remedy in said


def test_a_cuda_device_is_chosen_by_number():
    assert "cuda:0    mock GPU" in simgpu("devices", SIMGPU_CUDA_DRIVER=MOCK_CUDA).stdout
    assert "the driver sees 1" in refusal("cuda:1", SIMGPU_CUDA_DRIVER=MOCK_CUDA)
    assert "cuda:N" in refusal("cuda:x", SIMGPU_CUDA_DRIVER=MOCK_CUDA)


@needs_opencl
@pytest.mark.parametrize(
    ("failure", "name", "remedy"),
    [
        ("clGetPlatformIDs=-1001", "CL_DEVICE_NOT_FOUND", "install a driver"),
        ("clCreateBuffer=-4", "CL_MEM_OBJECT_ALLOCATION_FAILURE", "free some buffers"),
        ("clEnqueueNDRangeKernel=-54", "CL_INVALID_WORK_GROUP_SIZE", "smaller"),
        ("clFinish=-5", "CL_OUT_OF_RESOURCES", "SIMGPU_BACKEND=sim"),
    ],
)
def test_an_opencl_failure_has_its_name_and_a_remedy(failure, name, remedy):
    said = refusal("opencl", SIMGPU_OPENCL_LOADER=MOCKS / "libmock_opencl.so", MOCK_FAILURE=failure)
    assert name in said
    assert remedy in said


@needs_opencl
def test_an_opencl_device_is_chosen_by_number_or_name():
    first = next(
        each for each in json.loads(simgpu("devices", "--json").stdout)["devices"] if each["backend"] == "opencl"
    )
    for which in ("0", first["vendor"].upper(), first["name"][1:8]):
        assert simgpu("run", "--backend", f"opencl:{which}", *BLUR).returncode == 0
    assert f"opencl:0 ({first['name']})" in refusal("opencl:no such maker")


@needs_opencl
def test_without_clang_the_opencl_driver_gives_the_signature():
    assert simgpu("run", "--backend", "opencl", *BLUR, SIMGPU_CLANG="/absent").returncode == 0
    said = simgpu("run", "--backend", "opencl", *BLUR[:-1], "f32=8", SIMGPU_CLANG="/absent").stderr
    assert "(`int n`) is a value of type float" in said


@needs_nvrtc
def test_without_clang_nvrtc_gives_the_sizes(tmp_path):
    (tmp_path / "k.cu").write_text(
        "namespace ns { template <class T> __global__ void k(T* p, T a, short b) { *p = a + b; } }"
    )

    def run(kernel, *args):
        words = [tmp_path / "k.cu", "--backend", "cuda", "--kernel", kernel, "--global", 1, *args]
        return simgpu("run", *words, SIMGPU_CLANG="/absent", SIMGPU_CUDA_DRIVER=MOCK_CUDA)

    assert run("ns::k<float>", "f32:1", "f32=1", "i16=1").returncode == 0
    assert "a value of 2 bytes" in run("ns::k<float>", "f32:1", "f32=1", "i32=1").stderr
    assert "takes 3 arguments" in run("ns::k<float>", "f32:1").stderr
    assert "no single kernel" in run("ns::absent<float>").stderr


@needs_nvrtc
@pytest.mark.parametrize(
    ("header", "by_clang"), [("cuda_fp16.h", False), ("mma.h", False), ("vector", True)], ids=["both", "nvrtc", "clang"]
)
def test_nvrtc_compiles_what_it_can_and_clang_the_rest(tmp_path, header, by_clang):
    (tmp_path / "k.cu").write_text(f"#include <{header}>\nstatic __global__ void k() {{}}")
    done = simgpu(
        "run", tmp_path / "k.cu", "--backend", "cuda", "--kernel", "k", "--global", 1, SIMGPU_CUDA_DRIVER=MOCK_CUDA
    )
    assert done.returncode == 0, done.stderr
    assert ("in place of NVRTC" in done.stderr) == by_clang


@pytest.mark.skipif(not shutil.which("ptxas"), reason="this machine has no ptxas")
@pytest.mark.parametrize("case", CORRECT, ids=lambda case: case.path.name)
def test_nvidias_assembler_takes_clangs_ptx(case, tmp_path, monkeypatch):
    monkeypatch.setenv("SIMGPU_CUDA_DRIVER", str(MOCK_CUDA))
    monkeypatch.setenv("SIMGPU_NVRTC", "/absent.so")
    monkeypatch.setenv("MOCK_IMAGE", str(tmp_path / "k.ptx"))
    run_case(case, "--backend", "cuda")
    done = subprocess.run(["ptxas", "-arch=sm_90", "k.ptx"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert not re.search(r"\.func.* (_Z\d+get_|__nv_fma)", (tmp_path / "k.ptx").read_text()), (
        "built-ins must be inlined"
    )


def test_a_table_of_pointers_compiles_to_ptx(tmp_path):
    (tmp_path / "k.cl").write_text("""
        constant char* constant names[] = {"a", "b", "c"};
        kernel void k(global int* p) { *p = *names[*p]; }""")
    done = simgpu("compile", tmp_path / "k.cl", "-o", tmp_path / "k.sgm")
    assert done.returncode == 0, done.stderr


def test_compare_tells_where_and_by_how_much(tmp_path):
    # The mock runs nothing, so its buffers keep their inputs.
    source = (
        "kernel void k(global float* x, global int* n) { x[2] = nextafter(x[2], 9); x[5] = -0x1p-148f; n[1] += STEP; }"
    )
    (tmp_path / "k.cl").write_text(source)

    def run(*flags):
        words = [tmp_path / "k.cl", "--kernel", "k", "--global", 1, "--compare", "cuda", *flags, "f32:8=0", "i32:2=-1"]
        return simgpu("run", *words, SIMGPU_CUDA_DRIVER=MOCK_CUDA)

    done = run("-DSTEP=3", "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["comparison"]["differences"] == [
        {
            "argument": 0,
            "elements": 8,
            "count": 2,
            "first": 2,
            "worst": 5,
            "ulp": 2,
            "simulated": "-3e-45",
            "other": "0",
        },
        {"argument": 1, "elements": 2, "count": 1, "first": 1, "worst": 1, "ulp": 3, "simulated": "2", "other": "-1"},
    ]
    assert "2 of 8 elements differ, the first at index 2; the most is 2 ULP at index 5" in run("-DSTEP=0").stderr
    assert run("-DSTEP=0", "--ulp", 2).returncode == 0
    assert run("-DSTEP=1", "--ulp", 2).returncode == 1


def test_compare_keeps_a_faulty_kernel_off_the_hardware():
    words = [word if word != "blur" else "blur_with_overrun" for word in BLUR]
    done = simgpu("run", "--compare", "cuda", *words, SIMGPU_CUDA_DRIVER=MOCK_CUDA, MOCK_FAILURE="cuLaunchKernel=700")
    assert done.returncode == 1
    assert "out-of-bounds" in done.stderr


@needs_opencl
def test_compare_finds_a_real_device_the_same():
    done = simgpu("run", "--compare", "opencl", "--ulp", 3, *BLUR)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("dress", [bytes, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").rstrip()])
def test_the_list_of_devices_is_a_profile(tmp_path, dress):
    listed = simgpu("devices", "--json", SIMGPU_CUDA_DRIVER=MOCK_CUDA).stdout
    file = tmp_path / "my gpu.json"
    file.write_bytes(dress(listed.encode()))
    gpu = next(device for device in json.loads(listed)["devices"] if device["device"] == "cuda:0")
    simulated = json.loads(simgpu("devices", "--json", SIMGPU_PROFILE=f"{file}#cuda:0").stdout)["devices"][0]
    assert (simulated["backend"], simulated["name"]) == ("sim", "mock GPU")
    assert simulated["global_memory_bytes"] == gpu["global_memory_bytes"] == 1 << 30
    done = simgpu("run", "--profile", f"{file}#cuda:0", *BLUR[:-2], "f32:300000000", "i32=8")
    assert "largest buffer is 1073741824 bytes" in done.stderr


def test_a_lambda_is_refused_by_name_on_opencl():
    if not is_present("opencl"):
        pytest.skip("this machine has no opencl device")
    done = run(Path(os.environ["SIMGPU_TEST_BUILD"]) / "examples" / "cloth", SIMGPU_BACKEND="opencl")
    assert done.returncode == 1
    assert "a lambda or a __global__ function cannot run on the OpenCL backend" in done.stderr
