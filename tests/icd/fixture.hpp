/// The tests of the OpenCL driver run under `simgpu check`, which fails them on any finding.
#pragma once

#include <CL/cl.h>

#include <boost/test/unit_test.hpp>

#include <array>
#include <numeric>
#include <string>
#include <vector>

#define OK(call) BOOST_TEST_REQUIRE((call) == CL_SUCCESS)

using Ints = std::vector<cl_int>;

inline Ints counting(std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// The answer to an info query. `keys` are its arguments before the room.
template <class T, class Query, class... Keys>
T info(Query query, Keys... keys) {
  std::size_t size = 0;
  OK(query(keys..., 0, nullptr, &size));
  T answer{};
  if constexpr (std::is_same_v<T, std::string>) {
    answer.resize(size - 1);
    OK(query(keys..., size, answer.data(), nullptr));
  } else {
    BOOST_TEST_REQUIRE(size == sizeof(T));
    OK(query(keys..., size, static_cast<void*>(&answer), nullptr));
  }
  return answer;
}

/// Calls a function that makes an object, and returns its code.
template <class Make, class... Args>
cl_int code_of(Make make, Args... args) {
  cl_int code = 1;
  make(args..., &code);
  return code;
}

struct OnIcd {
  OnIcd() {
    OK(clGetPlatformIDs(1, &platform, nullptr));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = make_queue(0);
  }

  [[nodiscard]] cl_command_queue make_queue(cl_command_queue_properties properties) const {
    return clCreateCommandQueue(context, device, properties, nullptr);
  }

  [[nodiscard]] cl_mem buffer_of(Ints values, cl_mem_flags flags = 0) const {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_int), values.data(),
                          nullptr);
  }

  [[nodiscard]] Ints contents(cl_mem buffer) const {
    Ints values(info<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(cl_int));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(cl_int), values.data(), 0, nullptr,
                           nullptr));
    return values;
  }

  [[nodiscard]] cl_program program_of(const char* source) const {
    return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  }

  /// The program's kernel `k`, with `first` as its first argument.
  static cl_kernel kernel_of(cl_program program, cl_mem first) {
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&first)));
    return kernel;
  }

  [[nodiscard]] cl_kernel kernel_of(const char* source, cl_mem first, const char* options = nullptr) const {
    cl_program program = program_of(source);
    OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return kernel_of(program, first);
  }

  static cl_event launch(cl_command_queue on, cl_kernel kernel, std::size_t items,
                         const std::vector<cl_event>& after = {}) {
    cl_event event = nullptr;
    OK(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &items, nullptr, after.size(),
                              after.empty() ? nullptr : after.data(), &event));
    return event;
  }

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

inline constexpr const char* doubling = "kernel void k(global int* x) { x[get_global_id(0)] *= 2; }";
inline constexpr const char* adding_one = "kernel void k(global int* x) { x[get_global_id(0)] += 1; }";
