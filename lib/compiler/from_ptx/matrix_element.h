// For C++ and OpenCL C alike.
#pragma once

// NOLINTNEXTLINE(performance-enum-size): OpenCL C cannot name one
enum MatrixElement { matrix_f64, matrix_tf32, matrix_f16, matrix_bf16, matrix_s8, matrix_u8, matrix_e5m2, matrix_e4m3 };
