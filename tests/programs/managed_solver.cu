// Conjugate gradients on a Poisson problem, with every array and scalar in managed memory.
#include <algorithm>

#include "check.h"

struct Managed {
  static void* operator new(size_t size) {
    void* memory;
    CHECK(cudaMallocManaged(&memory, size));
    return memory;
  }
  static void operator delete(void* memory) { cudaFree(memory); }
};

struct Vector : Managed {
  explicit Vector(int length) : size(length) {
    CHECK(cudaMallocManaged(&data, size * sizeof(double)));
    std::fill_n(data, size, 0.0);
  }
  ~Vector() { cudaFree(data); }
  __host__ __device__ double& operator[](int i) const { return data[i]; }

  double* data;
  int size;
};

__managed__ double diagonal = 2.25;
__managed__ double product;

__host__ __device__ double row_times(const Vector& x, int i, double centre) {
  return centre * x[i] - (i > 0 ? x[i - 1] : 0) - (i + 1 < x.size ? x[i + 1] : 0);
}

__global__ void multiply(const Vector& x, Vector& y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < x.size; i += gridDim.x * blockDim.x)
    y[i] = row_times(x, i, diagonal);
}

__global__ void combine(Vector* y, double a, const Vector* x, double b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y->size) (*y)[i] = a * (*y)[i] + b * (*x)[i];
}

__global__ void add_products(const double* x, const double* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&product, x[i] * y[i]);
}

double dot(const Vector& x, const Vector& y) {
  CHECK(cudaDeviceSynchronize());
  product = 0;
  add_products<<<8, 128>>>(x.data, y.data, x.size);
  CHECK(cudaDeviceSynchronize());
  return product;
}

int main() {
  const int n = 1000;
  Vector *x = new Vector(n), *r = new Vector(n), *p = new Vector(n), *q = new Vector(n);
  for (int i = 0; i < n; ++i) (*r)[i] = (*p)[i] = noise(i);
#if CUDART_VERSION >= 13000
  CHECK(cudaMemPrefetchAsync(p->data, n * sizeof(double), {cudaMemLocationTypeDevice, 0}, 0));
#else
  CHECK(cudaMemPrefetchAsync(p->data, n * sizeof(double), 0));
#endif
  int steps = 0;
  for (double error = dot(*r, *r); error > 1e-20 && steps < 200; ++steps) {
    multiply<<<2, 64>>>(*p, *q);
    const double step = error / dot(*p, *q);
    combine<<<8, 128>>>(x, 1, p, step);
    combine<<<8, 128>>>(r, 1, q, -step);
    const double next = dot(*r, *r);
    combine<<<8, 128>>>(p, next / error, r, 1);
    error = next;
  }
  CHECK(cudaDeviceSynchronize());
  printf("steps %d\n", steps);
  for (int i : {0, 400, n - 1}) show("row", row_times(*x, i, diagonal), noise(i), 1e-9);
  for (Vector* vector : {x, r, p, q}) delete vector;
}
