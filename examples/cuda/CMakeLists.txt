cmake_minimum_required(VERSION 3.20)
project(reverse CUDA)

add_executable(reverse test.cu)

enable_testing()
add_test(NAME one_warp COMMAND reverse 32)
add_test(NAME whole_block COMMAND reverse 256)
