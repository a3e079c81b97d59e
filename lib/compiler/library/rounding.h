#pragma once

enum Rounding { to_nearest, to_zero, to_negative, to_positive };

// The 16-bit formats differ in their number of exponent bits.
enum { half_exponent_bits = 5, bfloat_exponent_bits = 8 };
