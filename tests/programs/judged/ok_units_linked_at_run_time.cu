// NVRTC compiles two units for link-time optimisation and nvJitLink joins them. One alone does not link.
// expect: clean
// build: -lcuda -lnvrtc -lnvJitLink
// seeds: 1
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

#define MUST(call) \
  if ((call) != 0) return std::printf("line %d\n", __LINE__)

int main() {
  const char* sources[] = {R"(__device__ int thrice(int); extern "C" __global__ void k(int* x) { *x = thrice(7); })",
                           "__device__ int thrice(int x) { return FACTOR * x; }"};
  const char* compiling[] = {"-dlto", "-rdc=true", "-DFACTOR=2", "-UFACTOR", "-DFACTOR=3"};
  const char* linking[] = {"-lto", "-arch=sm_90"};
  nvJitLinkHandle whole, part;
  MUST(nvJitLinkCreate(&whole, 2, linking));
  MUST(nvJitLinkCreate(&part, 2, linking));
  size_t size = 0;
  for (const char* source : sources) {
    nvrtcProgram program;
    MUST(nvrtcCreateProgram(&program, source, source == sources[0] ? "k.cu" : "thrice.cu", 0, nullptr, nullptr));
    MUST(nvrtcCompileProgram(program, 5, compiling));
    MUST(nvrtcGetLTOIRSize(program, &size));
    std::string code(size, '\0');
    MUST(nvrtcGetLTOIR(program, code.data()));
    MUST(nvJitLinkAddData(whole, NVJITLINK_INPUT_LTOIR, code.data(), size, "unit"));
    if (source == sources[0]) MUST(nvJitLinkAddData(part, NVJITLINK_INPUT_LTOIR, code.data(), size, "unit"));
  }
  MUST(nvJitLinkComplete(part) == NVJITLINK_SUCCESS);
  MUST(nvJitLinkGetErrorLogSize(part, &size));
  std::string log(size + 1, '\0');
  MUST(nvJitLinkGetErrorLog(part, log.data()));
  MUST(log.find("thrice") == std::string::npos);

  MUST(nvJitLinkComplete(whole));
  MUST(nvJitLinkGetLinkedCubinSize(whole, &size));
  std::string image(size, '\0');
  MUST(nvJitLinkGetLinkedCubin(whole, image.data()));
  MUST(nvJitLinkDestroy(&whole) + nvJitLinkDestroy(&part));
  int* result;
  CUmodule module;
  CUfunction kernel;
  void* arguments[] = {&result};
  MUST(cudaMallocManaged(&result, sizeof *result));
  MUST(cuModuleLoadData(&module, image.data()));
  MUST(cuModuleGetFunction(&kernel, module, "k"));
  MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  MUST(cuCtxSynchronize());
  std::puts(*result == 21 ? "ok" : "wrong");
}
