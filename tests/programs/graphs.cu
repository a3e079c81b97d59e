// Graphs by capture and by hand, memory pools, launch attributes and a cooperative launch, with their errors.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "check.h"

namespace cg = cooperative_groups;

#define TELL(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()

__global__ void scale(int* cells, int factor, int added) { cells[threadIdx.x] = cells[threadIdx.x] * factor + added; }
__global__ void total(const int* a, const int* b, int* sum) { atomicAdd(sum, a[threadIdx.x] * b[threadIdx.x]); }

__global__ void rotate(int* cells, int steps) {
  const cg::grid_group grid = cg::this_grid();
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  for (int step = 0; step < steps; ++step) {
    const int next = cells[(grid.thread_rank() + 100) % grid.size()];
    const int sum = cg::reduce(tile, next, cg::plus<int>());
    grid.sync();
    cells[grid.thread_rank()] = (next + sum + tile.shfl(next, 37)) % 1009;
    grid.sync();
  }
}

int *a, *b, *sum, *seen;
cudaStream_t first, second;
cudaEvent_t event;

void report(void* name) { printf("%s: %d\n", static_cast<const char*>(name), *seen); }

cudaGraph_t captured(int factor) {
  cudaGraph_t graph;
  int* spare;
  CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  CHECK(cudaEventRecord(event, first));
  CHECK(cudaStreamWaitEvent(second, event));
  CHECK(cudaMemsetAsync(sum, 0, sizeof(int), second));
  scale<<<1, 32, 0, second>>>(b, 1, 2);
  CHECK(cudaEventRecord(event, second));
  scale<<<1, 32, 0, first>>>(a, factor, 1);
  if (factor == 0) {
    CHECK(cudaMallocAsync(&spare, 32 * sizeof(int), first));
    CHECK(cudaMemsetAsync(spare, 0, 32 * sizeof(int), first));
    scale<<<1, 32, 0, first>>>(spare, 1, 5);
    CHECK(cudaMemcpyAsync(a, spare, 32 * sizeof(int), cudaMemcpyDeviceToDevice, first));
    CHECK(cudaFreeAsync(spare, first));
  }
  CHECK(cudaStreamWaitEvent(first, event));
  total<<<1, 32, 0, first>>>(a, b, sum);
  CHECK(cudaMemcpyAsync(seen, sum, sizeof(int), cudaMemcpyDeviceToHost, first));
  CHECK(cudaLaunchHostFunc(first, report, (void*)"captured"));
  CHECK(cudaStreamEndCapture(first, &graph));
  return graph;
}

void capture() {
  cudaGraph_t graphs[] = {captured(2), captured(3), captured(0)}, outer;
  size_t nodes = 0, roots = 0, edges = 0;
  CHECK(cudaGraphGetNodes(graphs[0], nullptr, &nodes));
  CHECK(cudaGraphGetRootNodes(graphs[0], nullptr, &roots));
  CHECK(cudaGraphGetEdges(graphs[0], nullptr, nullptr, nullptr, &edges));
  printf("%zu nodes, %zu roots, %zu edges\n", nodes, roots, edges);
  cudaGraphExec_t exec, nested, allocating;
  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphInstantiate(&exec, graphs[0]));
  for (cudaStream_t stream : {first, second}) CHECK(cudaGraphLaunch(exec, stream));
  CHECK(cudaGraphExecUpdate(exec, graphs[1], &info));
  CHECK(cudaGraphLaunch(exec, 0));
  CHECK(cudaDeviceSynchronize());

  cudaGraphNode_t fill, child;
  const cudaMemsetParams sevens{a, 0, 7, sizeof(int), 32, 1};
  CHECK(cudaGraphCreate(&outer, 0));
  CHECK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graphs[0]));
  CHECK(cudaGraphAddMemsetNode(&fill, outer, nullptr, 0, &sevens));
  CHECK(cudaGraphAddDependencies(outer, &fill, &child, nullptr, 1));
  TELL(cudaGraphExecUpdate(exec, outer, &info));
  CHECK(cudaGraphInstantiate(&nested, outer));
  CHECK(cudaGraphInstantiate(&allocating, graphs[2]));
  for (cudaGraphExec_t each : {nested, allocating, allocating}) CHECK(cudaGraphLaunch(each, first));
  CHECK(cudaStreamSynchronize(first));
  for (cudaGraphExec_t each : {exec, nested, allocating}) CHECK(cudaGraphExecDestroy(each));
  for (cudaGraph_t each : {graphs[0], graphs[1], graphs[2], outer}) CHECK(cudaGraphDestroy(each));
}

void ruin_captures() {
  cudaGraph_t graph;
  int* cells;
  TELL(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  TELL(cudaStreamEndCapture(first, &graph));
  for (int mistake = 0; mistake < 6; ++mistake) {
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    CHECK(cudaEventRecord(event, first));
    if (mistake == 0) TELL(cudaStreamSynchronize(first));
    if (mistake == 1) TELL(cudaMalloc(&cells, 4));
    if (mistake == 2) TELL(cudaMemsetAsync(a, 0, 4, 0));
    if (mistake == 3) TELL(cudaDeviceSynchronize());
    if (mistake == 4) TELL(cudaEventSynchronize(event));
    if (mistake == 5) {
      CHECK(cudaStreamWaitEvent(second, event));
      scale<<<1, 1, 0, second>>>(a, 1, 1);
    }
    TELL(cudaStreamEndCapture(first, &graph));
  }
}

void use_a_pool() {
  cudaMemPoolProps properties{cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool;
  int* cells;
  unsigned long long used, most;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  CHECK(cudaMallocAsync(&cells, 4096, pool, first));
  CHECK(cudaFreeAsync(cells, first));
  CHECK(cudaStreamSynchronize(first));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most));
  printf("the pool has %llu in use, and had %llu\n", used, most);
  CHECK(cudaMemPoolDestroy(pool));
}

void cooperate() {
  int* cells;
  CHECK(cudaMallocManaged(&cells, 640 * sizeof(int)));
  for (int i = 0; i < 640; ++i) cells[i] = i;
  cudaLaunchAttribute together{cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  cudaLaunchConfig_t how{5, 128, 0, first, &together, 1};
  CHECK(cudaLaunchKernelEx(&how, rotate, cells, 3.5));
  CHECK(cudaStreamSynchronize(first));
  printf("rotated: %d %d %d\n", cells[0], cells[333], cells[639]);
  how.gridDim = 1 << 20;
  TELL(cudaLaunchKernelEx(&how, rotate, cells, 0));
  CHECK(cudaFree(cells));
}

int main() {
  for (int** cells : {&a, &b, &sum}) {
    CHECK(cudaMalloc(cells, 32 * sizeof(int)));
    CHECK(cudaMemset(*cells, 0, 32 * sizeof(int)));
  }
  CHECK(cudaMallocHost(&seen, sizeof(int)));
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  CHECK(cudaEventCreate(&event));
  capture();
  ruin_captures();
  use_a_pool();
  cooperate();
  for (int* cells : {a, b, sum}) CHECK(cudaFree(cells));
  CHECK(cudaFreeHost(seen));
}
