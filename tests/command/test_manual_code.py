"""Runs the manual's commands, its fragments of C++ and its CI recipes. test_adoption.py has its whole files."""

import json
import os
import re
import shutil

import numpy as np
import pytest
import yaml

from harness.command import ROOT, is_present
from harness.cuda_programs import path_without_toolkit
from harness.installed import install_and_move
from harness.manual import PAGES, blocks_of, files_of
from harness.nvidia import NVCC, PACKAGES, TOOLKIT
from harness.shell import output, run

EXAMPLES = ROOT / "examples"
SUM = """
namespace ns {
template <class T, int N> __global__ void sum(const T* in, T* out) { atomicAdd(out, in[blockIdx.x * N + threadIdx.x]); }
}
template <class T, int N> __global__ void reduce(T* cells) { cells[0] = N; }"""
SCALE = 'extern "C" __global__ void scale(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }'
# These build or install simgpu itself. .ci/run and test_packaging.py run them.
OF_THE_PROJECT = re.compile(r"tools/|sudo |meson setup build\n|doxygen ")
SCRIPTS = [
    pytest.param(script, id=f"{page}-{number}")
    for page in PAGES
    for number, script in enumerate(blocks_of(page, "sh"))
    if not OF_THE_PROJECT.match(script) and page != "docs/tutorial.md"
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    copy = install_and_move(os.environ["SIMGPU_TEST_BUILD"], tmp_path_factory.mktemp("installed"))
    copy.variables["PATH"] = f"{copy.prefix / 'bin'}:{path_without_toolkit()}"
    return copy


@pytest.fixture(scope="module")
def project(installed, tmp_path_factory):
    """A folder with every file that the commands name."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    shutil.copytree(EXAMPLES / "cuda", folder, dirs_exist_ok=True)
    for name, text in {"sum.cu": SUM, "reduce.cu": SUM, "scale.cu": SCALE, **dict(files_of("README.md"))}.items():
        (folder / name).write_text(text)
    np.save(folder / "image.npy", np.ones(1024, "f4"))
    installed.build(folder / "blur_test.cpp")
    output(NVCC, "-ptx", "scale.cu", cwd=folder)
    output("cc", "opencl_test.c", "-o", "opencl_test", "-lOpenCL", cwd=folder)
    (folder / "CTestTestfile.cmake").write_text("add_test(first opencl_test)\nadd_test(second opencl_test)\n")
    (folder / "wrapped").mkdir()
    (folder / "wrapped" / "meson.build").write_text("project('a')\ntest('a', find_program('../opencl_test'))\n")
    # NVIDIA's package has the runtime only under its soname.
    (folder / "libcudart.so").symlink_to(TOOLKIT / "lib" / "libcudart.so.13")
    return folder


@pytest.mark.parametrize("script", SCRIPTS)
def test_each_command_succeeds(installed, project, tmp_path, script):
    folder = shutil.copytree(project, tmp_path / "project", symlinks=True)
    variables = dict(installed.variables)
    if "meson test" in script:
        output("meson", "setup", "build", "wrapped", cwd=folder)
    if "pytest" in script:
        variables["PATH"] = f"{PACKAGES / 'bin'}:{variables['PATH']}"
    if "\nnvcc " in script:
        variables |= {"PATH": f"{NVCC.parent}:{variables['PATH']}", "LIBRARY_PATH": folder}
    for_each_line = re.sub(r"^(?!#|export)(.*?)( +#.*)?$", r"{ \1; } </dev/null || exit", script.strip(), flags=re.M)
    printed = output("bash", "-c", for_each_line, cwd=folder, **variables)
    if "gdb" in script:
        assert re.search(r"Breakpoint 1,.*blur.cl:13.*SIGTRAP", printed, re.DOTALL)


FILL = 'simgpu::Program::opencl(device, "kernel void k(global int* p) { p[get_global_id(0)] = 1; }").kernel("k")'
# For each fragment, by how it begins: what stands before it, and what must hold after it.
SURROUNDINGS = {
    "simgpu::transform(x, y, y": (
        """simgpu::Buffer<float> x(device, 4, 1.F), y(device, 4, 1.F), out(device, 4, 0.F);
        simgpu::Buffer<int> keys(device, std::vector{1, 2}), values(device, std::vector{3, 4});
        simgpu::Var<float> product(device, 0.F);
        const auto queue = device.default_queue();""",
        "sum == 12 && kept == 4 && values.to_vector().front() == 4",
    ),
    "simgpu::for_each(p": (
        "simgpu::Buffer<float> p(device, 2, 1.F), v(device, 2, 4.F); simgpu::Buffer2D<int> c(device, {2, 2}, 0);",
        "p.to_vector().back() == 3 && c.to_vector().back() == 2",
    ),
    "simgpu::Buffer<float> a(": ("const std::vector<float> values(3);", "b.size() == 3 && image.size() == 480 * 640"),
    "simgpu::Buffer<float> x = simgpu::cuda::adopt": (
        """const int count = 4, blocks = 1, threads = 4;
        const float a = 2;
        float* pointer;
        cudaStream_t stream;
        cublasHandle_t handle;
        cudaMalloc(&pointer, count * sizeof(float)), cudaStreamCreate(&stream), cublasCreate(&handle);
        simgpu::Buffer<float> y(device, count, 0.F);
        const auto kernel = simgpu::Program::cuda(
            device, "__global__ void k(float* x, float* y) { x[threadIdx.x] = y[threadIdx.x] = 1; }").kernel("k");""",
        "y.to_vector().back() == 3",
    ),
    "#include <simgpu/parallel_for.hpp>": (
        """struct Particle { float position, velocity; };
        simgpu::Buffer<Particle> particles(device, 2, Particle{1, 4});
        const float dt = 0.5F;""",
        "particles.to_vector().back().position == 3",
    ),
    "#include <simgpu/kernel.h>": (
        "simgpu::Buffer2D<float> image(device, {2, 2}, 1.F);",
        "image.to_vector().back() == 4",
    ),
    "shade.launch(": (
        """const std::size_t width = 16, height = 16, blocks = 1, threads = 2, shared_bytes = 0;
        const int n = 2;
        simgpu::Buffer<float> image(device, 1, 0.F);
        simgpu::Buffer<int> data(device, 2, 0);
        const auto program = simgpu::Program::opencl(device, R"(
            kernel void shade(global float* image, float value, local float* tile) { *image = value; }
            kernel void count(global int* data, int n) { data[get_global_id(0)] = n; })");
        const auto shade = program.kernel("shade"), count = program.kernel("count");""",
        "image.to_vector().back() == 2 && data.to_vector().back() == 2",
    ),
    "first.launch(produce": (
        f"""const std::size_t n = 2;
        simgpu::Buffer<int> data(device, n, 0);
        const auto first = device.make_queue(), second = device.make_queue();
        const auto produce = {FILL}, consume = produce;""",
        "data.to_vector().back() == 1",
    ),
    "std::string name = device.info": (
        "simgpu::Buffer<int> buffer(device, 2, 0);",
        'name.starts_with("simgpu") && size[0] == std::byte{8}',
    ),
    "const simgpu::sim::Cost cost": (
        """const auto transpose = simgpu::Program::cuda(
            device, "__global__ void k(float* in, float* out) { out[threadIdx.x] = in[threadIdx.x]; }").kernel("k");
        const auto shape = simgpu::grid(1, 32);
        simgpu::Buffer<float> in(device, 32, 1.F), out(device, 32, 0.F);""",
        "cost.launches == 1",
    ),
    'auto program = simgpu::Program::from_file(device, "reduce.sgm")': (
        "simgpu::Buffer<float> cell(device, 1, 0.F);",
        '(program.kernel("reduce<float,128>").launch(simgpu::grid(1, 1), cell), cell.to_vector().back() == 128)',
    ),
    "const simgpu::sim::Controls": ("", "controls.memory_in_use() < 1 << 30"),
}
HEAD = """
#include <cublas_v2.h>
#include <simgpu/algorithms.hpp>
#include <simgpu/cuda.hpp>
#include <simgpu/parallel_for.hpp>
#include <simgpu/sim.hpp>
#include <simgpu/simgpu.hpp>
#include <cstdio>
#define BOOST_TEST(...) std::puts((__VA_ARGS__) ? "holds" : "fails: " #__VA_ARGS__)
int main() {
  const auto device = simgpu::Device::open();
"""


def test_each_fragment_does_what_it_shows(installed, tmp_path):
    fragments = [text for page in PAGES for text in blocks_of(page, "cpp")]
    fragments.remove(blocks_of("docs/modules.md", "cpp")[1])  # it needs a subproject's generator
    program = HEAD
    for fragment in fragments:
        ((before, after),) = [around for start, around in SURROUNDINGS.items() if fragment.startswith(start)]
        statements = re.sub("#include .*", "", fragment)
        if "__global__ void twice" in fragment:
            sources = {"cuda": fragment, "opencl": blocks_of("docs/buffers.md", "c")[0]}
            launch = 'simgpu::Program::{}(device, R"({})").kernel("twice").launch({}, image.viewer());'
            statements = launch.format("cuda", sources["cuda"], "simgpu::grid(2, 2)")
            statements += launch.format("opencl", sources["opencl"], "{.global = {2, 2}}")
        program += f"{{\n{before}\n{statements}\nBOOST_TEST({after});\n}}\n"
    (tmp_path / "fragments.cu").write_text(program + "}")
    (tmp_path / "reduce.cu").write_text(SUM)
    output("sh", "-c", blocks_of("docs/modules.md", "sh")[0], cwd=tmp_path, **installed.variables)
    output("simgpu", "cc", "-std=c++20", "fragments.cu", "-lcublas", cwd=tmp_path, **installed.variables)
    assert output(tmp_path / "a.out", cwd=tmp_path) == "holds\n" * (len(SURROUNDINGS) + 2)


def jobs_of(recipe):
    """Each job's commands, but for those that install packages."""
    jobs = yaml.safe_load(dict(files_of("docs/ci.md"))[recipe])
    if "jobs" in jobs:
        lines = {name: [step.get("run", "") for step in job["steps"]] for name, job in jobs["jobs"].items()}
    else:
        lines = {name: job["script"] for name, job in jobs.items() if "script" in job}
    return {name: "\n".join(line for line in own if not line.startswith("apt-get")) for name, own in lines.items()}


RECIPES = [".github/workflows/kernels.yml", ".gitlab-ci.yml"]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_passes_a_correct_project_and_fails_a_faulty_one(installed, tmp_path, recipe):
    jobs = jobs_of(recipe)
    shutil.copytree(EXAMPLES / "cuda", tmp_path, dirs_exist_ok=True)
    (tmp_path / "results").symlink_to(".")

    def statuses():
        shards = [{"SHARD": shard, "CI_NODE_INDEX": shard} for shard in (1, 2)]
        steps = [(jobs["check"], shard) for shard in shards] + [(jobs["report"], {})]
        return [run("bash", "-ec", s, cwd=tmp_path, **installed.variables, **own).returncode for s, own in steps]

    assert statuses() == [0, 0, 0]
    assert "DA:7,288" in (tmp_path / "kernels.info").read_text()
    source = tmp_path / "test.cu"
    source.write_text(source.read_text().replace("__syncthreads();", ""))
    assert 0 not in statuses()
    results = json.loads((tmp_path / "kernels.sarif").read_text())["runs"][0]["results"]
    assert "data-race" in {result["ruleId"] for result in results}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_runs_on_a_gpu(tmp_path, recipe):
    if not is_present("cuda"):
        pytest.skip("this machine has no cuda device")
    shutil.copytree(EXAMPLES / "cuda", tmp_path, dirs_exist_ok=True)
    assert "100% tests passed" in output("bash", "-ec", jobs_of(recipe)["hardware"], cwd=tmp_path)
