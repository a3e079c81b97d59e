// Launches the kernel that `case_kernel` points to. The words are the folder of its arguments, the grid, the block, the
// bytes of shared memory, and for each argument "value", "buffer" or the size of an uninitialised buffer.
#include <cuda_runtime.h>

#include <deque>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

extern const void* case_kernel;

int main(int count, char** words) {
  const auto number = [&](int word) { return static_cast<unsigned>(std::stoul(words[word])); };
  const auto file = [&](size_t argument) { return words[1] + ("/" + std::to_string(argument)); };
  std::deque<std::string> bytes;
  std::deque<void*> buffers;
  std::vector<void*> arguments;
  for (int word = 9; word < count; ++word) {
    const std::string kind = words[word];
    std::string& own =
        bytes.emplace_back((std::ostringstream() << std::ifstream(file(arguments.size())).rdbuf()).str());
    void*& buffer = buffers.emplace_back();
    arguments.push_back(kind == "value" ? static_cast<void*>(own.data()) : &buffer);
    if (kind == "value") continue;
    if (kind != "buffer") own.resize(number(word));
    cudaMalloc(&buffer, own.size());
    if (kind == "buffer") cudaMemcpy(buffer, own.data(), own.size(), cudaMemcpyHostToDevice);
  }
  if (number(8) != 0) cudaFuncSetAttribute(case_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, number(8));
  cudaLaunchKernel(case_kernel, {number(2), number(3), number(4)}, {number(5), number(6), number(7)}, arguments.data(),
                   number(8), nullptr);
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] != nullptr) cudaMemcpy(bytes[i].data(), buffers[i], bytes[i].size(), cudaMemcpyDeviceToHost);
    std::ofstream(file(i)) << bytes[i];
  }
}
