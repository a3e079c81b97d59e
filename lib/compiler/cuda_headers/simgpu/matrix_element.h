// What the factors of a warp's matrix product hold. For C++ and OpenCL C alike.
#pragma once

// NOLINTBEGIN(performance-enum-size,bugprone-reserved-identifier): OpenCL C cannot name a size, and users see the names
enum __MatrixElement {
  __matrix_f64,
  __matrix_tf32,
  __matrix_f16,
  __matrix_bf16,
  __matrix_s8,
  __matrix_u8,
  __matrix_e5m2,
  __matrix_e4m3
};
// NOLINTEND(performance-enum-size,bugprone-reserved-identifier)
