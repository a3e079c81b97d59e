// A radix-2 FFT in shared memory with cuComplex, against the plain transform in std::complex.
#include <cuComplex.h>
#include <math_constants.h>

#include <complex>
#include <vector>

#include "check.h"

constexpr int bits = 8, points = 1 << bits;

__global__ void fft(cuDoubleComplex* data) {
  __shared__ cuDoubleComplex cells[points];
  for (unsigned i = threadIdx.x; i < points; i += blockDim.x) cells[__brev(i) >> (32 - bits)] = data[i];
  for (int half = 1; half < points; half *= 2) {
    __syncthreads();
    const int k = threadIdx.x % half, low = 2 * threadIdx.x - k;
    double sine, cosine;
    sincos(-CUDART_PI * k / half, &sine, &cosine);
    const cuDoubleComplex even = cells[low], odd = cuCmul(cells[low + half], make_cuDoubleComplex(cosine, sine));
    cells[low] = cuCadd(even, odd);
    cells[low + half] = cuCsub(even, odd);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < points; i += blockDim.x) data[i] = cuCdiv(cells[i], make_cuDoubleComplex(0, 16));
}

int main() {
  using Complex = std::complex<double>;
  std::vector<Complex> signal;
  for (int i = 0; i < points; ++i) signal.emplace_back(noise(2 * i), noise(2 * i + 1));
  std::vector<cuDoubleComplex> spectrum(points);
  cuDoubleComplex* data;
  CHECK(cudaMalloc(&data, points * sizeof *data));
  CHECK(cudaMemcpy(data, signal.data(), points * sizeof *data, cudaMemcpyHostToDevice));
  fft<<<1, points / 2>>>(data);
  CHECK(cudaMemcpy(spectrum.data(), data, points * sizeof *data, cudaMemcpyDeviceToHost));
  for (int k : {0, 1, 77, 255}) {
    Complex sum = 0;
    for (int i = 0; i < points; ++i)
      sum += signal[i] * std::polar(1.0, -2 * CUDART_PI * i * k / points) / Complex(0, 16);
    show("real", cuCreal(spectrum[k]), sum.real(), 1e-11);
    show("size", cuCabs(spectrum[k]), std::abs(sum), 1e-11);
  }
  CHECK(cudaFree(data));
}
