# The same project, with an installed simgpu.
cmake_minimum_required(VERSION 3.20)
project(brightness CXX)

find_package(simgpu 0.1 REQUIRED)
find_package(Boost REQUIRED COMPONENTS unit_test_framework)

add_custom_command(
  OUTPUT brightness_module.hpp
  DEPENDS brightness.cl
  COMMAND simgpu::command compile ${CMAKE_CURRENT_SOURCE_DIR}/brightness.cl -o brightness_module.hpp --embed brightness_module)
add_executable(brightness_test brightness.cpp brightness_test.cpp brightness_module.hpp)
target_include_directories(brightness_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(brightness_test PRIVATE simgpu::simgpu Boost::unit_test_framework)

enable_testing()
add_test(NAME brightness COMMAND brightness_test)

add_executable(fade)
simgpu_cuda_sources(fade fade.cu)
target_compile_definitions(fade PRIVATE STEP=2)
add_test(NAME fade COMMAND fade)
