// A parallel-for over device lambdas, which move rigid bodies with Eigen.
#include <Eigen/Geometry>
#include <vector>

#include "check.h"

template <class Body>
__global__ void for_each_index(int count, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

template <class Body>
void parallel_for(int count, Body body) {
  int grid = 0, block = 0;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, for_each_index<Body>, 0, 128));
  for_each_index<<<(count + block - 1) / block, block>>>(count, body);
  CHECK(cudaGetLastError());
}

int main() {
  using Eigen::Matrix3f;
  using Eigen::Vector3f;
  const int count = 500;
  std::vector<Vector3f> points(count);
  for (int i = 0; i < count; ++i) points[i] = {noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)};
  const Matrix3f turn = Eigen::AngleAxisf(0.3f, Vector3f(1, 2, 2) / 3).toRotationMatrix();
  const Vector3f shift(0.5f, -1, 2);
  const auto move = [=] __host__ __device__(const Vector3f& p)
      -> Vector3f { return turn * p + shift.cross(p).normalized(); };

  Vector3f* moved;
  float* moments;
  CHECK(cudaMalloc(&moved, count * sizeof(Vector3f)));
  CHECK(cudaMalloc(&moments, sizeof(Matrix3f)));
  CHECK(cudaMemcpy(moved, points.data(), count * sizeof(Vector3f), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(moments, 0, sizeof(Matrix3f)));
  parallel_for(count, [=] __device__(int i) { moved[i] = move(moved[i]); });
  parallel_for(count, [=] __device__(int i) {
    const Matrix3f outer = moved[i] * moved[i].transpose();
    for (int k = 0; k < 9; ++k) atomicAdd(moments + k, outer(k));
  });
  Matrix3f found, expected = Matrix3f::Zero();
  CHECK(cudaMemcpy(found.data(), moments, sizeof found, cudaMemcpyDeviceToHost));
  for (const Vector3f& p : points) expected += move(p) * move(p).transpose();
  for (int k : {0, 1, 4, 8}) show("moment", found(k), expected(k), 1e-4);
  CHECK(cudaFree(moved));
  CHECK(cudaFree(moments));
}
