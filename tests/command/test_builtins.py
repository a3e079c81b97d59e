"""OpenCL's integer, conversion, relational and geometric functions, against exact arithmetic."""

import math
import os
import random
import re
import subprocess
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from harness.command import run_source

INTEGERS = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
INTEGERS |= {"long": "i8", "ulong": "u8"}
REALS = {"float": "f4", "double": "f8"}
TYPES = INTEGERS | REALS
MODES = {"_rte": round, "_rtz": math.trunc, "_rtn": math.floor, "_rtp": math.ceil}


def evaluate(kind, columns, result, expressions, lanes=1):
    """Each expression's values, as the type `result`, where a, b and c come from `columns` of the type `kind`."""
    count = len(columns[0])
    width = "" if lanes == 1 else lanes
    lines = [
        f"T {name} = vload{width}(i, data + {place * count});"
        for place, name in zip(range(len(columns)), "abc", strict=False)
    ]
    lines += [
        f"vstore{width}(convert_{result}{width}({text}), i, out + {n * count});" for n, text in enumerate(expressions)
    ]
    source = f"""
        typedef {kind}{width} T;
        #define vload(i, p) (p)[i]
        #define vstore(value, i, p) (p)[i] = value
        kernel void k(global {kind}* data, global {result}* out) {{ size_t i = get_global_id(0); {" ".join(lines)} }}"""
    args = [np.array(columns, TYPES[kind]), np.zeros(count * len(expressions), TYPES[result])]
    outcome = run_source(source, ".cl", ["--kernel", "k", "--global", count // lanes], args)
    assert not outcome.findings
    return outcome.outputs[1].reshape(len(expressions), count).tolist()


def clamp(value, kind):
    return min(max(value, int(np.iinfo(TYPES[kind]).min)), int(np.iinfo(TYPES[kind]).max))


def wrap(value, kind):
    info = np.iinfo(TYPES[kind])
    return (value - int(info.min)) % 2**info.bits + int(info.min)


def integer_samples(kind):
    edges = [
        sign * 2**power + step
        for power in (0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64)
        for sign in (1, -1)
        for step in (-1, 0, 1)
    ]
    generator = random.Random(1)
    noise = [wrap(generator.getrandbits(64), kind) >> generator.randrange(8) for _ in range(24)]
    return sorted({clamp(value, kind) for value in edges + noise})


def padded(rows):
    return rows + rows[: -len(rows) % 48]


@pytest.mark.parametrize("lanes", [1, 3, 8])
@pytest.mark.parametrize("kind", INTEGERS)
def test_integer_functions(kind, lanes):
    bits = np.iinfo(TYPES[kind]).bits
    true = 1 if lanes == 1 else -1
    functions = {
        "abs(a)": lambda a, b, c: abs(a),
        "abs_diff(a, b)": lambda a, b, c: abs(a - b),
        "add_sat(a, b)": lambda a, b, c: clamp(a + b, kind),
        "sub_sat(a, b)": lambda a, b, c: clamp(a - b, kind),
        "hadd(a, b)": lambda a, b, c: (a + b) >> 1,
        "rhadd(a, b)": lambda a, b, c: (a + b + 1) >> 1,
        "clamp(a, min(b, c), max(b, c))": lambda a, b, c: sorted([a, b, c])[1],
        "clz(a)": lambda a, b, c: bits - (a % 2**bits).bit_length(),
        "popcount(a)": lambda a, b, c: (a % 2**bits).bit_count(),
        "mul_hi(a, b)": lambda a, b, c: a * b >> bits,
        "mad_hi(a, b, c)": lambda a, b, c: (a * b >> bits) + c,
        "mad_sat(a, b, c)": lambda a, b, c: clamp(a * b + c, kind),
        "rotate(a, b)": lambda a, b, c: (a % 2**bits) * (2**bits + 1) << b % bits >> bits,
        "bitselect(a, b, c)": lambda a, b, c: a & ~c | b & c,
        "select(a, b, c)": lambda a, b, c: b if (c if lanes == 1 else c >> bits - 1) else a,
        "a < b": lambda a, b, c: true * (a < b),
    }
    if bits == 32:
        functions["mad24(a >> 8, b >> 8, c)"] = lambda a, b, c: (a >> 8) * (b >> 8) + c
        functions["mul24(a >> 8, b >> 8)"] = lambda a, b, c: (a >> 8) * (b >> 8)
    samples = integer_samples(kind)
    generator = random.Random(2)
    rows = padded([(a, b, generator.choice(samples)) for a, b in product(samples, repeat=2)])
    results = evaluate(kind, list(zip(*rows, strict=True)), kind, functions, lanes)
    wrong = {
        text: (row, value)
        for (text, function), values in zip(functions.items(), results, strict=True)
        for row, value in zip(rows, values, strict=True)
        if value != wrap(function(*row), kind)
    }
    assert not wrong


def to_real(value, kind, rounding):
    if value == 0 or math.isinf(value):
        return value
    info = np.finfo(TYPES[kind])
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    unit = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    rounded = rounding(Fraction(value) / unit) * unit
    if abs(rounded) <= float(info.max):
        return float(rounded)
    inward = rounding in (math.trunc, math.floor if value > 0 else math.ceil)
    return math.copysign(float(info.max) if inward else math.inf, value)


def to_integer(value, kind, rounding):
    return 0 if math.isnan(value) else clamp(value if math.isinf(value) else rounding(value), kind)


@pytest.mark.parametrize("source", TYPES)
@pytest.mark.parametrize("target", TYPES)
def test_conversions(source, target):
    if source in INTEGERS:
        samples = integer_samples(source)
    else:
        samples = [value / part for value in integer_samples("long") for part in (1, 2, 1 + 2**-24, 2**180)]
        samples += [2.0**64, 1e39, -1e39, math.inf, -math.inf] + ([math.nan] if target in INTEGERS else [])
        with np.errstate(over="ignore"):
            samples = np.array(samples, TYPES[source]).tolist()
    samples = (samples * 8)[: len(samples) + -len(samples) % 4]
    if target in REALS:
        expected = {mode: [to_real(x, target, how) for x in samples] for mode, how in (MODES | {"": round}).items()}
    else:
        modes = MODES | {"": math.trunc}
        expected = {f"_sat{mode}": [to_integer(x, target, how) for x in samples] for mode, how in modes.items()}
        for mode, how in modes.items():
            # Without _sat, a real that is out of range may give any value.
            fits = [source in INTEGERS or (math.isfinite(x) and clamp(how(x), target) == how(x)) for x in samples]
            expected[mode] = [wrap(how(x), target) if fit else None for x, fit in zip(samples, fits, strict=True)]
    lanes = 1 + 3 * ((list(TYPES).index(source) + list(TYPES).index(target)) % 2)
    names = [f"convert_{target}{lanes if lanes > 1 else ''}{suffix}" for suffix in expected]
    results = evaluate(source, [samples], target, [f"{name}(a)" for name in names], lanes)
    wrong = {
        name: (sample, value, right)
        for name, values, rights in zip(names, results, expected.values(), strict=True)
        for sample, value, right in zip(samples, values, rights, strict=True)
        if right is not None and value != right
    }
    assert not wrong


@pytest.mark.parametrize("lanes", [1, 4])
@pytest.mark.parametrize("kind", REALS)
def test_relational_functions(kind, lanes):
    tiny = float(np.finfo(TYPES[kind]).tiny)
    rows = list(product([0.0, -0.0, 1.0, -2.0, tiny / 4, math.inf, -math.inf, math.nan], repeat=2))
    a, b = np.array(rows).T
    expected = {
        "isequal(a, b)": a == b,
        "isnotequal(a, b)": a != b,
        "isgreater(a, b)": a > b,
        "isgreaterequal(a, b)": a >= b,
        "isless(a, b)": a < b,
        "islessequal(a, b)": a <= b,
        "islessgreater(a, b)": (a < b) | (a > b),
        "isfinite(a)": np.isfinite(a),
        "isinf(a)": np.isinf(a),
        "isnan(a)": np.isnan(a),
        "isnormal(a)": np.isfinite(a) & (abs(a) >= tiny),
        "isordered(a, b)": ~np.isnan(a) & ~np.isnan(b),
        "isunordered(a, b)": np.isnan(a) | np.isnan(b),
        "signbit(a)": np.signbit(a),
    }
    results = dict(zip(expected, evaluate(kind, [a, b], "int", expected, lanes), strict=True))
    assert results == {text: (truth * (1 if lanes == 1 else -1)).tolist() for text, truth in expected.items()}


@pytest.mark.parametrize("kind", REALS)
@pytest.mark.parametrize("lanes", [1, 2, 3, 4])
def test_geometric_and_common_functions(kind, lanes):
    a, b, c = np.random.default_rng(1).uniform(-2, 2, (3, 48, lanes)).astype(TYPES[kind]).astype(np.longdouble)
    huge = 1e30 if kind == "float" else 1e300
    length = np.sqrt((a * a).sum(1, keepdims=True))
    ramp = np.clip((a + 1) / 2, 0, 1)
    expected = {
        "(T)dot(a, b)": (a * b).sum(1, keepdims=True),
        "(T)length(a)": length,
        f"(T)length(a * (T){huge}) / (T){huge}": length,
        f"(T)length(a / (T){huge}) * (T){huge}": length,
        "(T)distance(a, b)": np.sqrt(((a - b) ** 2).sum(1, keepdims=True)),
        "normalize(a)": a / length,
        f"normalize(a * (T){huge})": a / length,
        f"normalize(a / (T){huge})": a / length,
        "normalize((T)0)": 0,
        "mix(a, b, c)": a + (b - a) * c,
        f"clamp(a, ({kind})-1, ({kind})1)": np.clip(a, -1, 1),
        "smoothstep((T)-1, (T)1, a)": ramp * ramp * (3 - 2 * ramp),
        f"smoothstep(({kind})-1, ({kind})1, a)": ramp * ramp * (3 - 2 * ramp),
        f"step(({kind})1, a)": a >= 1,
    }
    if kind == "float":
        expected |= {"(T)fast_length(a)": length, "fast_normalize(a)": a / length, "(T)fast_distance(a, (T)0)": length}
    if lanes >= 3:
        expected["cross(a, b)"] = np.pad(np.cross(a[:, :3], b[:, :3]), ((0, 0), (0, lanes - 3)))
    results = evaluate(kind, [a.ravel(), b.ravel(), c.ravel()], kind, expected, lanes)
    tolerance = 16 * np.finfo(TYPES[kind]).eps
    for (text, right), values in zip(expected.items(), results, strict=True):
        assert np.abs(np.reshape(values, a.shape) - right).max() <= tolerance, text


def test_every_function_that_opencl_declares_has_a_definition():
    clang = [os.environ["SIMGPU_TEST_CLANG"], "-x", "cl", "-cl-std=CL1.2", "--target=nvptx64--nvidiacl", "-nogpulib"]
    clang += ["-Xclang", "-cl-ext=-all,+cl_khr_fp64,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"]
    clang[-1] += "".join(
        f",+cl_khr_{space}_int32_{kind}_atomics" for space in ("global", "local") for kind in ("base", "extended")
    )

    def output(command, text=""):
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    header = re.sub(r"__attribute__\(\(\w+\)\)", "", output([*clang, "-E", "-P", "-"], "#include <opencl-c.h>"))
    declared = re.findall(r"^\w+\s+(\w+)\s*\(([^()]*)\);", header, re.MULTILINE)
    calls = []
    for name, parameters in declared:
        if "image" in parameters or name == "printf":
            continue
        types = [re.sub(r"(?<=[\w*])\s+\w+$|(?<=\*)\w+$", "", part.strip()) for part in parameters.split(",")]
        types = [] if types == ["void"] else types
        variables = [f"a{i}" for i in range(len(types))]
        signature = ", ".join(f"{kind} {variable}" for kind, variable in zip(types, variables, strict=True))
        calls.append(f"void f{len(calls)}({signature}) {{ {name}({', '.join(variables)}); }}")
    ir = output([*clang, "-O0", "-w", "-S", "-emit-llvm", "-o", "-", "-"], "\n".join(calls))
    needed = set(re.findall(r"^declare .*@(_Z\w+)", ir, re.MULTILINE))
    libraries = os.environ["SIMGPU_TEST_LIBRARIES"].split(os.pathsep)
    defined = output([os.environ["SIMGPU_TEST_NM"], "--defined-only", "--just-symbol-name", *libraries]).split()
    assert len(needed) > 9000
    assert not sorted(needed - set(defined))
