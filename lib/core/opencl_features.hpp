/// What the compiler's OpenCL C has, which the simulator's queries tell too. Doubles depend on the device.
#pragma once

#include <array>

namespace simgpu {

inline constexpr std::array opencl_extensions{"cl_khr_byte_addressable_store",
                                              "cl_khr_global_int32_base_atomics",
                                              "cl_khr_global_int32_extended_atomics",
                                              "cl_khr_local_int32_base_atomics",
                                              "cl_khr_local_int32_extended_atomics",
                                              "cl_khr_int64_base_atomics",
                                              "cl_khr_int64_extended_atomics",
                                              "cl_khr_fp16",
                                              "cl_khr_3d_image_writes",
                                              "cl_khr_image2d_from_buffer",
                                              "cl_khr_subgroups",
                                              "cl_khr_subgroup_extended_types",
                                              "cl_khr_subgroup_non_uniform_vote",
                                              "cl_khr_subgroup_ballot",
                                              "cl_khr_subgroup_non_uniform_arithmetic",
                                              "cl_khr_subgroup_shuffle",
                                              "cl_khr_subgroup_shuffle_relative",
                                              "cl_khr_subgroup_clustered_reduce",
                                              "cl_khr_subgroup_rotate"};

/// The optional features of OpenCL C 3.0.
inline constexpr std::array opencl_features{"__opencl_c_3d_image_writes",
                                            "__opencl_c_atomic_order_acq_rel",
                                            "__opencl_c_atomic_order_seq_cst",
                                            "__opencl_c_atomic_scope_device",
                                            "__opencl_c_atomic_scope_all_devices",
                                            "__opencl_c_generic_address_space",
                                            "__opencl_c_images",
                                            "__opencl_c_int64",
                                            "__opencl_c_program_scope_global_variables",
                                            "__opencl_c_read_write_images",
                                            "__opencl_c_subgroups",
                                            "__opencl_c_work_group_collective_functions"};

}  // namespace simgpu
