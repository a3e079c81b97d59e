// The driver API: NVRTC compiles a template, the module's variable is set from the host, and the launch is captured in a
// graph and replayed. The runtime shares the primary context and its memory.
// expect: clean
// build: -lcuda -lnvrtc
// seeds: 2
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

#define MUST(call) \
  if ((call) != 0) return std::printf("line %d\n", __LINE__)

const char* source = R"(
static __constant__ int step;
template <int times> __global__ void add(int* x) { x[threadIdx.x] += times * step + threadIdx.x; })";

int main() {
  nvrtcProgram program;
  const char *options[] = {"-arch=compute_80"}, *symbol = nullptr;
  MUST(nvrtcCreateProgram(&program, source, "add.cu", 0, nullptr, nullptr));
  MUST(nvrtcAddNameExpression(program, "add<10>"));
  MUST(nvrtcCompileProgram(program, 1, options));
  MUST(nvrtcGetLoweredName(program, "add<10>", &symbol));
  size_t size = 0;
  MUST(nvrtcGetPTXSize(program, &size));
  std::string ptx(size, '\0');
  MUST(nvrtcGetPTX(program, ptx.data()));

  CUcontext context;
  MUST(cuInit(0));
  MUST(cuDevicePrimaryCtxRetain(&context, 0));
  MUST(cuCtxSetCurrent(context));
  CUmodule module;
  CUfunction add;
  CUdeviceptr step, cells;
  MUST(cuModuleLoadData(&module, ptx.c_str()));
  MUST(cuModuleGetFunction(&add, module, "absent") != CUDA_ERROR_NOT_FOUND);
  MUST(cuModuleGetFunction(&add, module, symbol));
  MUST(cuFuncSetBlockShape(add, 4, 1, 1));
  MUST(cuModuleGetGlobal(&step, &size, module, "step"));
  MUST(cuMemsetD32(step, 3, size / 4));
  MUST(cuMemAlloc(&cells, 4 * sizeof(int)));
  MUST(cuMemsetD32(cells, 0, 4));

  CUstream stream;
  CUgraph graph;
  CUgraphExec ready;
  void* arguments[] = {&cells};
  MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  MUST(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, stream, arguments, nullptr));
  MUST(cuStreamEndCapture(stream, &graph));
  MUST(cuGraphInstantiateWithFlags(&ready, graph, 0));
  for (int round = 0; round < 2; ++round) MUST(cuGraphLaunch(ready, stream));

  int seen[4];
  MUST(cudaMemcpy(seen, reinterpret_cast<void*>(cells), sizeof seen, cudaMemcpyDeviceToHost));
  MUST(seen[0] != 60 || seen[3] != 66);
  std::puts("ok");
}
