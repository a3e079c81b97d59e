"""Forms of PTX that compilers seldom write. The expressions have the values that NVIDIA's assembler gives them."""

import numpy as np
import pytest

from harness.command import run_source
from harness.nvidia import NVCC
from harness.shell import output

MODULE = """.version 8.3
.target sm_90
.address_size 64
.global .align 4 .u32 cells[2] = {5, 6};
.global .u8 packed[11] = {3, BYTES, 4};
.global .align 8 .u8 masked[8] = {0xFF(1000 + 546), 0xFF0000(0x123456), 1 + 2 * 3, -(1), WARP_SZ};
.global .align 8 .f32 reals[2] = {1.0 / 4.0, -(1.5 + 5e-1)};
.global .u64 second = generic(cells) + 2 * 2;
.func (.param .b64 pair) upper_half_first() {
  st.param.b32 [pair+4], 1;
  st.param.b32 [pair], 2;
  ret;
}
.visible .entry k(.param .u64 out, .param .u64 %number) {
  .shared .align 8 .b8 stage[8];
  .reg .b64 place, result, other;
  .reg .pred p;
  ld.param.u64 place, [out];
  BODY
  st.global.u64 [place], result;
  ret;
}
""".replace("BYTES", ", ".join(f"0xFF{'00' * byte}(generic(cells)+4)" for byte in range(8)))
LAUNCH = ["--kernel", "k", "--global", 1, "--backend", "sim"]
FORMS = {
    "parameter named like a register": ("ld.param.u64 result, [%number];", 77),
    "register with a parameter's address": ("mov.u64 other, %number; ld.param.u64 result, [other];", 77),
    "parameter stored in parts": (
        "{ .param .b64 pair; call (pair), upper_half_first, (); ld.param.b64 result, [pair]; }",
        1 << 32 | 2,
    ),
    "even number as a predicate": ("mov.pred p, 2; selp.b64 result, 1, 0, p;", 1),
    "long offset": ("sub.u64 other, place, 0x100000000; ld.global.u64 result, [other+0x100000000];", 9),
    "negated predicate of a copy": (
        "mov.pred p, 1; cp.async.ca.shared.global [stage], [place], 8, !p; cp.async.wait_all;"
        "ld.shared.u64 result, [stage];",
        9,
    ),
    "flushed double": ("rsqrt.approx.ftz.f64 result, 0d0000000000000001;", 0x7FF << 52),
    "address in bytes": (
        "mov.u64 other, 0;"
        + "".join(f"ld.global.u8 result, [packed+{1 + n}]; bfi.b64 other, result, other, {8 * n}, 8;" for n in range(8))
        + "ld.u32 other, [other]; ld.global.u8 result, [packed+9]; mad.lo.u64 result, result, 10, other;",
        46,
    ),
    "numbered vectors": (
        ".reg .v2 .b32 %v<2>; ld.global.v2.b32 %v1, [place]; mov.b32 %v0.x, %v1.y; mov.b32 %v0.g, %v1.r;"
        "mov.b64 result, {%v0.x, %v0.y};",
        9 << 32,
    ),
    "first values of integers": ("ld.global.u64 result, [masked];", 0x20FF07120A),
    "first values of reals": ("ld.global.u64 result, [reals];", 0xC00000003E800000),
    "first value of an address": ("ld.global.u64 other, [second]; ld.u32 result, [other];", 6),
    "expression of reals": ("mov.f64 result, 0d3FF0000000000000 + 2.0 * 0.5;", 1 << 62),
    "selected subnormal": (
        ".reg .f32 real; slct.ftz.f32.f32 real, 0f00000005, 0f3F800000, 0f80000001; mov.b64 result, {real, 0};",
        5,
    ),
    "borrow": ("sub.cc.u64 other, 1, 2; subc.cc.u64 other, 5, 5; subc.u64 result, 9, 2;", 6),
    "no borrow is a carry": ("sub.cc.u64 other, 2, 1; addc.u64 result, 0, 0;", 1),
    "unsigned shift": ("mov.u64 result, (-1U >> 60) + (~0 >> 60) + ((.u64)-1 >> 60) + (-1 >> 60U);", 44),
    "unsigned comparison": ("mov.u64 result, 0xffffffffffffffff > 1;", 1),
    "unsigned division": ("mov.u64 result, -8 / 2U;", (1 << 63) - 4),
}


@pytest.mark.parametrize(("body", "wanted"), FORMS.values(), ids=FORMS)
def test_a_rare_form_has_its_value(body, wanted):
    outcome = run_source(MODULE.replace("BODY", body), ".ptx", LAUNCH, [np.uint64([9]), "u64=77"])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], [wanted])


@pytest.mark.parametrize(("size", "kinds"), [(16, []), (24, ["misaligned"])])
def test_a_bulk_copy_has_a_multiple_of_16_bytes(size, kinds):
    body = f""".shared .align 16 .b8 tile[32]; mbarrier.init.shared.b64 [stage], 1;
      mbarrier.arrive.expect_tx.shared.b64 result, [stage], {size};
      cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [place], {size}, [stage];
      WAIT: mbarrier.try_wait.parity.shared.b64 p, [stage], 0; @!p bra WAIT;"""
    outcome = run_source(MODULE.replace("BODY", body), ".ptx", LAUNCH, ["u64:4=0", "u64=77"])
    assert [each["kind"] for each in outcome.findings] == kinds


def test_the_operands_of_inline_ptx_keep_their_values():
    source = """extern "C" __global__ void k(unsigned long long* out) {
      unsigned __int128 wide;
      asm("mov.b128 %0, {%1, %2};" : "=q"(wide) : "l"(5ULL), "l"(6ULL));
      out[0] = wide, out[1] = wide >> 64;
      asm("mov.u64 %0, %1;" : "=l"(out[2]) : "n"(true));
      float real;
      asm("mov.f32 %0, %1;" : "=f"(real) : "i"(3.0f));
      out[3] = real;
    }"""
    outcome = run_source(source, ".cu", LAUNCH, ["u64:4=0"])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], [5, 6, 1, 3])


def test_nvccs_division_of_128_bits_is_right(tmp_path):
    (tmp_path / "k.cu").write_text("""extern "C" __global__ void k(unsigned __int128* x) {
        x += 2 * threadIdx.x; const auto a = x[0], b = x[1]; x[0] = a / b, x[1] = a % b; }""")
    text = output(NVCC, "-ptx", "-arch=sm_90", tmp_path / "k.cu", "-o", "-")
    pairs = [(3**80, 7**power) for power in range(32)]

    def words(rows):
        return [number >> shift & (1 << 64) - 1 for row in rows for number in row for shift in (0, 64)]

    launch = ["--kernel", "k", "--grid", 1, "--block", len(pairs), "--backend", "sim"]
    outcome = run_source(text, ".ptx", launch, [np.array(words(pairs), np.uint64)])
    assert (outcome.findings, outcome.outputs[0].tolist()) == ([], words(divmod(a, b) for a, b in pairs))
