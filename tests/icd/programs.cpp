#include <fstream>
#include <sstream>

#include "fixture.hpp"

namespace {

std::string binary_of(cl_program program) {
  std::string bytes(info<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
  char* room = bytes.data();
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, static_cast<void*>(&room), nullptr));
  return bytes;
}

struct Building : OnIcd {
  cl_program from_binary(const std::string& bytes, cl_int* code = nullptr) const {
    const std::size_t size = bytes.size();
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    return clCreateProgramWithBinary(context, 1, &device, &size, &data, nullptr, code);
  }

  [[nodiscard]] cl_program compiled(const char* source) const {
    cl_program program = program_of(source);
    cl_program header = program_of("int helper(int x);");
    const char* name = "parts/helper.h";
    OK(clCompileProgram(program, 0, nullptr, nullptr, 1, &header, &name, nullptr, nullptr));
    return program;
  }

  cl_program linked(const std::vector<cl_program>& inputs, const char* options, cl_int* code) const {
    return clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr, nullptr, code);
  }

  [[nodiscard]] std::string log_of(cl_program program) const {
    return info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
  }

  [[nodiscard]] Ints result_of(cl_program program, const Ints& values) const {
    cl_mem buffer = buffer_of(values);
    launch(queue, kernel_of(program, buffer), values.size());
    return contents(buffer);
  }
};

constexpr const char* caller = "#include \"parts/helper.h\"\nkernel void k(global int* x) { *x = helper(*x); }";
constexpr const char* callee = "int helper(int x) { return x + 100; }";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(programs, Building)

BOOST_AUTO_TEST_CASE(options_reach_the_compiler) {
  cl_mem buffer = buffer_of({0, 0, 0});
  const char* source = "kernel void k(global int* x) { x[0] = A + B; x[1] = sizeof(1.0); x[2] = sizeof(TEXT); }";
  launch(queue,
         kernel_of(source, buffer, R"( -D A -DB="2 * 3" -DTEXT=\"ab\" -cl-single-precision-constant -cl-mad-enable)"),
         1);
  BOOST_TEST(contents(buffer) == (Ints{7, 4, 3}));
  for (const char* bad : {"-cl-nv-verbose", "-cl-std=CL2.1", "-D", "-D'A"})
    BOOST_TEST(clBuildProgram(program_of(doubling), 0, nullptr, bad, nullptr, nullptr) == CL_INVALID_BUILD_OPTIONS,
               bad);
}

BOOST_AUTO_TEST_CASE(the_last_word_on_a_macro_holds) {
  cl_mem buffer = buffer_of({0, 0, 0});
  const char* source = "kernel void k(global int* x) { int C = 3; x[0] = A; x[1] = B; x[2] = C; }";
  launch(queue, kernel_of(source, buffer, "-UA -DA -DB=5 -UB -DB=2 -UC -DC=7 -UC"), 1);
  BOOST_TEST(contents(buffer) == (Ints{1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(the_log_has_warnings_and_errors) {
  cl_program program = program_of("#warning mind this\nkernel void k() {}");
  BOOST_TEST(clBuildProgram(program, 0, nullptr, "-Werror", nullptr, nullptr) == CL_BUILD_PROGRAM_FAILURE);
  BOOST_TEST(log_of(program).find(":1:2: error: mind this") != std::string::npos);
  BOOST_TEST(code_of(clCreateKernel, program, "k") == CL_INVALID_PROGRAM_EXECUTABLE);
  OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  BOOST_TEST(log_of(program).find("warning: mind this") != std::string::npos);
  BOOST_TEST(code_of(clCreateKernel, program, "other") == CL_INVALID_KERNEL_NAME);
  OK(code_of(clCreateKernel, program, "k"));
  BOOST_TEST(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr) == CL_INVALID_OPERATION);
}

BOOST_AUTO_TEST_CASE(objects_and_libraries_link_also_from_their_binaries) {
  cl_program library = from_binary(binary_of(linked({compiled(callee)}, "-create-library", nullptr)));
  BOOST_TEST(info<cl_program_binary_type>(clGetProgramBuildInfo, library, device, CL_PROGRAM_BINARY_TYPE) ==
             CL_PROGRAM_BINARY_TYPE_LIBRARY);
  cl_program whole = linked({from_binary(binary_of(compiled(caller))), library}, nullptr, nullptr);
  BOOST_TEST(result_of(whole, {1}) == Ints{101});
  cl_program again = from_binary(binary_of(whole));
  OK(clBuildProgram(again, 0, nullptr, nullptr, nullptr, nullptr));
  BOOST_TEST(result_of(again, {2}) == Ints{102});
}

BOOST_AUTO_TEST_CASE(a_link_names_what_is_missing_or_doubled) {
  for (const auto& inputs : {std::vector{compiled(caller)}, {compiled(caller), compiled(callee), compiled(callee)}}) {
    cl_int code = 0;
    cl_program failed = linked(inputs, nullptr, &code);
    BOOST_TEST(code == CL_LINK_PROGRAM_FAILURE);
    BOOST_TEST(log_of(failed).find("helper") != std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(a_stored_binary_runs_and_a_damaged_one_is_refused) {
  const std::string bytes = (std::ostringstream() << std::ifstream(SIMGPU_TEST_MODULES "/opencl_1.bin").rdbuf()).str();
  cl_program program = from_binary(bytes);
  OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  BOOST_TEST(result_of(program, {3, 4}) == (Ints{6, 8}));
  for (const std::string& bad :
       {bytes.substr(0, bytes.size() - 1), bytes.substr(1), std::string("simgpu object 99\n")}) {
    cl_int code = 0;
    BOOST_TEST(from_binary(bad, &code) == nullptr);
    BOOST_TEST(code == CL_INVALID_BINARY);
  }
}

BOOST_AUTO_TEST_CASE(a_kernel_tells_of_itself) {
  cl_kernel kernel = kernel_of(R"(
    __attribute__((reqd_work_group_size(4, 1, 1), vec_type_hint(uint4)))
    kernel void k(global const uint* restrict in, local float2* room) { local int own[8]; own[in[0]] = 1; *room = own[1]; })",
                               nullptr, "-cl-kernel-arg-info");
  BOOST_TEST(info<std::string>(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES) ==
             "reqd_work_group_size(4,1,1) vec_type_hint(uint4)");
  BOOST_TEST(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME) == "uint*");
  BOOST_TEST(info<std::string>(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME) == "room");
  BOOST_TEST(info<cl_bitfield>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER) ==
             (CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT));
  OK(clSetKernelArg(kernel, 1, 64, nullptr));
  BOOST_TEST(info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE) == 96U);
}

BOOST_AUTO_TEST_CASE(each_misuse_of_a_launch_has_its_code) {
  cl_kernel kernel = kernel_of("kernel void k(constant int* table, local int* room, int n) {}", nullptr);
  const auto attempt = [&](std::array<std::size_t, 3> global, std::array<std::size_t, 3> local,
                           std::size_t offset = 0) {
    const std::array<std::size_t, 3> offsets{offset};
    return clEnqueueNDRangeKernel(queue, kernel, 3, offsets.data(), global.data(), local.data(), 0, nullptr, nullptr);
  };
  const cl_long wide = 0;
  BOOST_TEST(clSetKernelArg(kernel, 2, 8, &wide) == CL_INVALID_ARG_SIZE);
  BOOST_TEST(clSetKernelArg(kernel, 1, 8, &wide) == CL_INVALID_ARG_VALUE);
  BOOST_TEST(clSetKernelArg(kernel, 3, 4, &wide) == CL_INVALID_ARG_INDEX);
  OK(clSetKernelArg(kernel, 2, 4, &wide));
  BOOST_TEST(attempt({1, 1, 1}, {1, 1, 1}) == CL_INVALID_KERNEL_ARGS);
  OK(clSetKernelArg(kernel, 1, 1 << 20, nullptr));
  BOOST_TEST(attempt({1, 1, 1}, {1, 1, 1}) == CL_OUT_OF_RESOURCES);
  OK(clSetKernelArg(kernel, 1, 4, nullptr));
  OK(attempt({1, 1, 1}, {1, 1, 1}));
  OK(attempt({0, 1, 1}, {1, 1, 1}));
  BOOST_TEST(attempt({10, 1, 1}, {4, 1, 1}) == CL_INVALID_WORK_GROUP_SIZE);
  BOOST_TEST(attempt({1, 1, 128}, {1, 1, 128}) == CL_INVALID_WORK_ITEM_SIZE);
  BOOST_TEST(attempt({2, 1, 1}, {1, 1, 1}, SIZE_MAX) == CL_INVALID_GLOBAL_OFFSET);
  cl_mem large = buffer_of(counting(1 << 15));
  OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&large)));
  BOOST_TEST(attempt({1, 1, 1}, {1, 1, 1}) == CL_OUT_OF_RESOURCES);
}

BOOST_AUTO_TEST_SUITE_END()
