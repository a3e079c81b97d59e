"""`simgpu cc` in the place of nvcc: its flags, its files and its refusals."""

import math
import shlex
import signal
from statistics import NormalDist

import pytest

from harness.command import ROOT
from harness.cuda_programs import CC
from harness.shell import output, run

SHOW = """
__global__ void show() {
#ifdef __CUDA_ARCH__
  printf("%d %d\\n", __CUDA_ARCH__, VALUE);
#endif
}
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""


@pytest.fixture
def cc(tmp_path):
    """Writes the files, whose names have `_` for the last dot, and runs the command beside them."""

    def call(words, **files):
        for name, text in files.items():
            (tmp_path / ".".join(name.rsplit("_", 1))).write_text(text)
        return run(*CC, *shlex.split(words), cwd=tmp_path)

    return call


def succeeds(done):
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("flags", "architecture"),
    [
        (
            "-O3 -g -G -w -lineinfo --use_fast_math --extended-lambda --expt-relaxed-constexpr -cudart shared -lcudart",
            750,
        ),
        ("-arch sm_70 -code sm_70 -ccbin g++ -std=c++14 -m64 -Xptxas -v -Xcompiler=-fPIC,-Wall -L/nowhere -lm", 700),
        ("-gencode arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=[sm_86,compute_86] -arch=sm_120", 860),
        ("--gpu-architecture=sm_120 --std c++20", 1200),
    ],
)
def test_the_flags_of_real_makefiles_are_taken(cc, tmp_path, flags, architecture):
    succeeds(cc(f"{flags} -x cu -D VALUE=7 'my show.cpp' -o show", **{"my show_cpp": SHOW}))
    assert output(tmp_path / "show") == f"{architecture} 7\n"


def test_one_flag_defines_a_list_of_macros(cc, tmp_path):
    succeeds(
        cc(
            r"""'-DA,B=4,VALUE=A+B+sizeof"x,y"+max(1\,20)' show.cu -o show""",
            show_cu=SHOW.replace("VALUE", "int(VALUE)"),
        )
    )
    assert output(tmp_path / "show") == "750 29\n"


@pytest.mark.parametrize(
    "flags",
    [
        "-Ia,b -include first.h,second.h",
        "-isystem a,b -include first.h -include second.h",
        "-Xcompiler '-I a' -Xcompiler -isystem -Xcompiler b -Xcompiler -include,first.h,-D,TENS=20",
    ],
)
def test_lists_of_paths_and_the_hosts_preprocessor_flags_reach_the_device(cc, tmp_path, flags):
    for folder, name, text in (("a", "first.h", "#define ONES 1"), ("b", "second.h", "#define TENS 20")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text(text)
    source = "#if !__has_include(<second.h>)\n#error\n#endif" + SHOW.replace("VALUE", "ONES + TENS")
    succeeds(cc(f"{flags} show.cu -o show", show_cu=source))
    assert output(tmp_path / "show") == "750 21\n"


def test_a_dash_names_standard_output(cc, tmp_path):
    assert ".entry k(" in cc("-ptx a.cu -o -", a_cu='extern "C" __global__ void k() {}').stdout
    output("sh", "-c", '"$0" cc -c a.cu -o - > a.o', CC[0], cwd=tmp_path)
    assert (tmp_path / "a.o").read_bytes().startswith(b"\x7fELF")
    assert not (tmp_path / "-").exists()


def test_an_archive_is_written_through_a_link_and_outlives_a_failure(cc, tmp_path):
    (tmp_path / "link.a").symlink_to("real.a")
    succeeds(cc("-lib f.c -o link.a", f_c="int f(void) { return 1; }"))
    assert cc("-lib absent.o -o real.a").returncode == 2
    assert (tmp_path / "link.a").is_symlink()
    assert " T f" in output("nm", tmp_path / "real.a")


def test_the_variables_of_nvcc_add_flags_before_and_after(cc, tmp_path, monkeypatch):
    monkeypatch.setenv("NVCC_PREPEND_FLAGS", "-DA=1 -DB=1")
    monkeypatch.setenv("NVCC_APPEND_FLAGS", " -UC -DC=3  -arch=sm_80")
    succeeds(cc("-UB -DB=2 -DC=2 -DVALUE=100*A+10*B+C show.cu -o show", show_cu=SHOW))
    assert output(tmp_path / "show") == "800 123\n"


def test_options_files_nest_and_unknown_flags_go_to_the_host_on_request(cc, tmp_path):
    files = {"outer_txt": "-optf inner.txt\r\n-forward-unknown-to-host-compiler -fPIC\r\n", "inner_txt": "-DVALUE=6"}
    succeeds(cc("--options-file=outer.txt show.cu -o show", show_cu=SHOW, **files))
    assert output(tmp_path / "show") == "750 6\n"


def test_units_that_flush_link_with_those_that_do_not(cc, tmp_path):
    half = '__global__ void {0}(float x) {{ printf("%g\\n", x * 0.5f); }}\n'
    half += "void call_{0}() {{ {0}<<<1, 1>>>(0x1p-126f); }}\n"
    main = "void call_a(), call_b();\nint main() { call_a(), call_b(); return cudaDeviceSynchronize(); }"
    succeeds(cc("-dc -ftz=true a.cu", a_cu=half.format("a")))
    succeeds(cc("-dc --use_fast_math -ftz=false b.cu", b_cu=half.format("b")))
    succeeds(cc("-rdc=true a.o b.o main.cu", main_cu=main))
    assert output(tmp_path / "a.out") == "0\n5.87747e-39\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-optix-ir a.cu", "the flag -optix-ir"),
        ("-fPIC a.cu", "the flag -fPIC"),
        ("--default-stream mine a.cu", "-default-stream=mine"),
        ("-ftz=maybe a.cu", "-ftz=maybe"),
        ("-std=c++23 a.cu", "-std=c++23"),
        ("-arch=sm_35 a.cu", '"sm_35"'),
        ("a.cu -lcusolver", "-lcusolver"),
        ("--options-file none.txt a.cu", "none.txt"),
        ("a.cu -o", "-o needs a value"),
        ("a.cu -o a.cu", "would overwrite"),
        ("-c a.cu a.cu -o a.o", "-o names one file"),
        ("a.txt", "the language of a.txt"),
        ("b.cu", "cannot read b.cu"),
        ("", "no file"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(cc, tmp_path, words, cause):
    done = cc(words, a_cu="int main() {}")
    assert done.returncode == 2
    assert cause in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.cu", "int main() {}")]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("void f(void* p) { cudaIpcGetMemHandle(0, p); }", "simgpu has no sharing between processes"),
        ("void f() { cudaMallocMipmappedArray(); }", "simgpu has no mipmaps"),
        ("#include <npp.h>", "has no NPP"),
        ("#include <cusolverDn.h>", "has no cuSOLVER"),
        ('__global__ void k() {\nasm("wgmma.fence.sync.aligned;"); }', "a.cu:2: the simulator cannot run kernel k"),
        ("__device__ int f();\n__global__ void k() { f(); }", "a.cu:2: error: `f()` has no definition"),
    ],
)
def test_what_is_missing_fails_the_build_by_name(cc, tmp_path, source, cause):
    done = cc("-c a.cu", a_cu=source)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not (tmp_path / "a.o").exists()


def test_relocatable_code_is_checked_when_it_is_linked(cc, tmp_path):
    succeeds(
        cc(
            "-dc a.cu b.cu",
            a_cu="__device__ int f();\n" + SHOW.replace("VALUE", "f()"),
            b_cu="__device__ int f() { return 3; }",
        )
    )
    assert "`f()` has no definition" in cc("a.o -o broken").stderr
    assert not (tmp_path / "broken").exists()
    succeeds(cc("-dlink a.o b.o -o link.o"))
    succeeds(cc("-lib b.o -o libb.a"))
    output("c++", "a.o", "b.o", "link.o", *output(*CC, "--libs").split(), cwd=tmp_path)
    assert output(tmp_path / "a.out") == "750 3\n"
    succeeds(cc("a.o -L. -lb -o from_archive"))
    assert output(tmp_path / "from_archive") == "750 3\n"


def test_plain_cxx_and_a_shared_library_use_the_runtime(cc, tmp_path):
    library = """
        #include <cuda_fp16.h>
        __global__ void twice(__half* x) { x[threadIdx.x] += x[threadIdx.x]; }
        void run(__half* x, int n) { twice<<<1, n>>>(x); }"""
    (tmp_path / "main.cpp").write_text("""
        #include <cuComplex.h>
        #include <cuda_bf16.h>
        #include <cuda_runtime_api.h>
        #include <cstdio>
        void run(__half* x, int n);
        int main(int count, char**) {
          __half* x;
          cudaMallocManaged(&x, sizeof *x);
          *x = __float2half(1.5f);
          run(x, count);
          cudaDeviceSynchronize();
          printf("%g\\n", __half2float(*x));
        }""")
    succeeds(cc("-shared -Xcompiler -fPIC twice.cu -o libtwice.so", twice_cu=library))
    flags = (output(*CC, "--cflags") + output(*CC, "--libs")).split()
    output("c++", "main.cpp", tmp_path / "libtwice.so", *flags, cwd=tmp_path)
    assert output(tmp_path / "a.out") == "3\n"
    overrun = run(tmp_path / "a.out", "one more")
    assert (overrun.returncode, overrun.stdout) == (1, "3\n")


def test_rules_for_make_have_the_headers_of_both_sides(cc, tmp_path):
    source = '#include "both.h"\n#ifdef __CUDA_ARCH__\n#include "device.h"\n#endif\n'
    succeeds(cc("-c -MMD -MP -MF rules -MT target a.cu", a_cu=source, both_h="", device_h=""))
    (tmp_path / "Makefile").write_text("include rules\ntarget:\n\t@touch target; echo made")
    for changed in ("a.cu", "both.h", "device.h"):
        assert output("make", "-s", "-W", changed, "target", cwd=tmp_path) == "made\n"
        assert output("make", "-s", "target", cwd=tmp_path) == ""
    listed = cc("-MM a.cu").stdout
    assert listed.startswith("a.o: a.cu")
    assert "device.h" in listed


def test_a_toolkit_on_the_include_path_is_passed_over(cc, tmp_path):
    (tmp_path / "toolkit" / "crt").mkdir(parents=True)
    (tmp_path / "toolkit" / "cuda_runtime.h").write_text("#error the toolkit's")
    succeeds(cc("-Itoolkit -c a.cu", a_cu="#include <cuda_runtime.h>"))


def test_meson_takes_it_for_nvcc(tmp_path):
    (tmp_path / "show.cu").write_text(SHOW)
    (tmp_path / "meson.build").write_text("project('p', 'cuda')\nexecutable('show', 'show.cu', cuda_args: '-DVALUE=4')")
    (tmp_path / "native.ini").write_text(f"[binaries]\ncuda = {CC}")
    output("meson", "setup", "build", "--native-file", "native.ini", cwd=tmp_path)
    output("ninja", "-C", tmp_path / "build")
    assert output(tmp_path / "build" / "show") == "750 4\n"


def test_the_host_has_cudas_own_math(cc, tmp_path):
    normal = NormalDist()
    expected = {
        "rsqrt(16.0)": 0.25,
        "rcbrtf(-8)": -0.5,
        "sinpi(1e6 + 0.25)": math.sqrt(0.5),
        "cospi(7.5)": 0,
        "erf(erfinv(-0.3))": -0.3,
        "erfc(erfcinv(1e-200))": 1e-200,
        "erfcx(3.0)": math.exp(9) * math.erfc(3),
        "erfcx(1e9)": 1e-9 / math.sqrt(math.pi),
        "normcdf(-1.0)": normal.cdf(-1),
        "normcdfinv(0.975)": normal.inv_cdf(0.975),
    }
    lines = "".join(f'printf("%.17g ", double({call}));' for call in expected)
    succeeds(cc("a.cu", a_cu=f"int main() {{ {lines} }}"))
    assert list(map(float, output(tmp_path / "a.out").split())) == pytest.approx(list(expected.values()), 1e-12, 0)


def test_the_programs_own_crash_and_status_stay_its_own(cc, tmp_path):
    source = """
        #include <sys/wait.h>
        #include <unistd.h>
        __global__ void overrun(int* x) { x[1] = 0; }
        int main(int count, char** words) {
          int* x, status = 0;
          cudaMalloc(&x, 4);
          overrun<<<1, 1>>>(x);
          if (fork() == 0) exit(0);
          wait(&status);
          return count > 1 ? *(volatile int*)words[count] : 5 + status;
        }"""
    succeeds(cc("a.cu", a_cu=source))
    done = run(tmp_path / "a.out")
    assert (done.returncode, done.stderr.count("out-of-bounds: ")) == (5, 1)
    assert run(tmp_path / "a.out", "crash").returncode == -signal.SIGSEGV


def test_a_kernel_is_compiled_while_the_program_exits(cc, tmp_path):
    source = """
        __global__ void fill(int* x, int at) { printf("%d\\n", x[at] = at); }
        struct Last {
          int* x;
          ~Last() { fill<<<1, 1>>>(x, 1); cudaDeviceSynchronize(); }
        } last;
        __global__ void first(int* x) { printf("%d\\n", *x = 7); }
        int main() { cudaMalloc(&last.x, 4); first<<<1, 1>>>(last.x); cudaDeviceSynchronize(); }"""
    succeeds(cc("a.cu", a_cu=source))
    done = run(tmp_path / "a.out", SIMGPU_CACHE_DIR=tmp_path / "cache")
    assert (done.returncode, done.stdout, done.stderr.count("out-of-bounds: ")) == (1, "7\n1\n", 1)


def test_a_stored_object_still_links_and_runs(cc, tmp_path):
    succeeds(cc(shlex.quote(str(ROOT / "tests" / "modules" / "cuda_1.o"))))
    assert output(tmp_path / "a.out") == "the last thread is 79 of block 195\n0 wrong, the last is 25000.5: no error\n"


def test_a_program_goes_on_after_a_cast_that_an_arrays_declaration_does_not_allow(cc, tmp_path):
    source = """#include <cstdio>
        __global__ void k(int* x) { __shared__ char bytes[4]; *(int*)bytes = 7; *x = bytes[0]; }
        int main() { int* x; cudaMallocManaged(&x, 4); k<<<1, 1>>>(x); int code = cudaDeviceSynchronize();
          printf("%d %d", code, *x); }"""
    succeeds(cc("a.cu", a_cu=source))
    done = run(tmp_path / "a.out")
    assert (done.returncode, done.stdout) == (1, "0 7")
    assert "misaligned" in done.stderr


def test_a_header_in_nvccs_dialect_is_mended_again_once_it_changes(cc, tmp_path):
    header = """#define UNROLL #pragma unroll
        __device__ int sum() {{ int n = 0; UNROLL for (int i = 0; i < {}; ++i) n += i; return n; }}"""
    for count, total in ((3, 3), (3, 3), (5, 10)):
        (tmp_path / "sum.h").write_text(header.format(count))
        succeeds(cc("a.cu", a_cu='#include "sum.h"\n' + SHOW.replace("VALUE", "sum()")))
        assert output(tmp_path / "a.out").split()[1] == str(total)
