// One training step of a one-block transformer, in the style of a single-file trainer: all tensors lie in one arena.
// The gradient is checked against the slope of the loss.
#include <vector>

#include "check.h"

constexpr int T = 16, C = 32, H = 64, V = 24;  // tokens, channels, hidden units, vocabulary

__device__ float warp_sum(float x) {
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0U, x, step);
  return x;
}

__device__ float warp_max(float x) {
  for (int step = 16; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0U, x, step));
  return x;
}

// c += scale * a * b, where either may be stored transposed.
template <bool flip_a, bool flip_b>
__global__ void matmul(float* c, const float* a, const float* b, int m, int n, int k, float scale) {
  __shared__ float tile_a[8][8], tile_b[8][8];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 8 + y, column = blockIdx.x * 8 + x;
  float sum = 0;
  for (int base = 0; base < k; base += 8) {
    tile_a[y][x] = flip_a ? a[(base + x) * m + row] : a[row * k + base + x];
    tile_b[y][x] = flip_b ? b[column * k + base + y] : b[(base + y) * n + column];
    __syncthreads();
    for (int i = 0; i < 8; ++i) sum += tile_a[y][i] * tile_b[i][x];
    __syncthreads();
  }
  c[row * n + column] += scale * sum;
}

__global__ void embed(float* x, const float* table, const int* tokens) {
  x[blockIdx.x * C + threadIdx.x] =
      table[tokens[blockIdx.x] * C + threadIdx.x] + 0.1f * sinf(blockIdx.x * (threadIdx.x + 1) * 0.1f);
}

__global__ void embed_back(float* table, const float* x, const int* tokens) {
  atomicAdd(&table[tokens[blockIdx.x] * C + threadIdx.x], x[blockIdx.x * C + threadIdx.x]);
}

__global__ void norm(float* y, float* scales, const float* x) {
  const int i = blockIdx.x * C + threadIdx.x;
  const float centred = x[i] - warp_sum(x[i]) / C, scale = rsqrtf(warp_sum(centred * centred) / C + 1e-5f);
  y[i] = centred * scale;
  if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

__global__ void norm_back(float* dx, const float* dy, const float* y, const float* scales) {
  const int i = blockIdx.x * C + threadIdx.x;
  const float mean = warp_sum(dy[i]) / C, along = warp_sum(dy[i] * y[i]) / C;
  dx[i] += scales[blockIdx.x] * (dy[i] - mean - y[i] * along);
}

__global__ void softmax(float* x, int width, bool causal) {
  const int lane = threadIdx.x, i = blockIdx.x * width + lane;
  const float value = lane < width && (!causal || lane <= blockIdx.x) ? x[i] : -INFINITY;
  const float weight = expf(value - warp_max(value)), total = warp_sum(weight);
  if (lane < width) x[i] = weight / total;
}

__global__ void softmax_back(float* d, const float* p) {
  const int i = blockIdx.x * T + threadIdx.x;
  const float along = warp_sum(threadIdx.x < T ? d[i] * p[i] : 0);
  if (threadIdx.x < T) d[i] = p[i] * (d[i] - along);
}

__global__ void activate(float* h) { h[blockIdx.x * H + threadIdx.x] = tanhf(h[blockIdx.x * H + threadIdx.x]); }

__global__ void activate_back(float* d, const float* h) {
  const int i = blockIdx.x * H + threadIdx.x;
  d[i] *= 1 - h[i] * h[i];
}

__global__ void cross_entropy(float* loss, float* d, const float* p, const int* targets) {
  const int i = blockIdx.x * V + threadIdx.x;
  const bool is_target = threadIdx.x == targets[blockIdx.x];
  d[i] = (p[i] - is_target) / T;
  if (is_target) atomicAdd(loss, -logf(p[i]) / T);
}

__global__ void descend(float* weights, const float* gradient, float rate, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) weights[i] -= rate * gradient[i];
}

struct Weights {
  float table[V * C], query[C * C], key[C * C], value[C * C], up[C * H], down[H * C], head[C * V];
};
struct Activations {
  float x[T * C], normed[T * C], scales[T], q[T * C], k[T * C], v[T * C], attention[T * T], mixed[T * C], hidden[T * H],
      out[T * C], logits[T * V], loss;
};
struct Arena {
  Weights w, dw;
  Activations a, da;
  int tokens[T + 1];
};
constexpr int weight_count = sizeof(Weights) / sizeof(float);

template <bool flip_a = false, bool flip_b = false>
void product(float* c, const float* a, const float* b, int m, int n, int k, float scale = 1) {
  matmul<flip_a, flip_b><<<dim3(n / 8, m / 8), dim3(8, 8)>>>(c, a, b, m, n, k, scale);
}

// For c = a * b, with a of T rows.
void product_back(float* da, float* db, const float* dc, const float* a, const float* b, int n, int k) {
  product<false, true>(da, dc, b, T, k, n);
  product<true>(db, a, dc, k, n, T);
}

void copy_rows(float* to, const float* from) {
  CHECK(cudaMemcpy(to, from, T * C * sizeof(float), cudaMemcpyDeviceToDevice));
}

float forward(Arena* m) {
  Activations* a = &m->a;
  CHECK(cudaMemset(a, 0, 2 * sizeof *a));
  embed<<<T, C>>>(a->x, m->w.table, m->tokens);
  norm<<<T, C>>>(a->normed, a->scales, a->x);
  product(a->q, a->normed, m->w.query, T, C, C);
  product(a->k, a->normed, m->w.key, T, C, C);
  product(a->v, a->normed, m->w.value, T, C, C);
  product<false, true>(a->attention, a->q, a->k, T, T, C, rsqrtf(C));
  softmax<<<T, 32>>>(a->attention, T, true);
  copy_rows(a->mixed, a->x);
  product(a->mixed, a->attention, a->v, T, C, T);
  product(a->hidden, a->mixed, m->w.up, T, H, C);
  activate<<<T, H>>>(a->hidden);
  copy_rows(a->out, a->mixed);
  product(a->out, a->hidden, m->w.down, T, C, H);
  product(a->logits, a->out, m->w.head, T, V, C);
  softmax<<<T, 32>>>(a->logits, V, false);
  cross_entropy<<<T, V>>>(&a->loss, m->da.logits, a->logits, m->tokens + 1);
  float loss;
  CHECK(cudaMemcpy(&loss, &a->loss, sizeof loss, cudaMemcpyDeviceToHost));
  return loss;
}

void backward(Arena* m) {
  Activations *a = &m->a, *d = &m->da;
  CHECK(cudaMemset(&m->dw, 0, sizeof m->dw));
  product_back(d->out, m->dw.head, d->logits, a->out, m->w.head, V, C);
  product_back(d->hidden, m->dw.down, d->out, a->hidden, m->w.down, C, H);
  activate_back<<<T, H>>>(d->hidden, a->hidden);
  copy_rows(d->mixed, d->out);
  product_back(d->mixed, m->dw.up, d->hidden, a->mixed, m->w.up, H, C);
  product_back(d->attention, d->v, d->mixed, a->attention, a->v, C, T);
  softmax_back<<<T, 32>>>(d->attention, a->attention);
  product(d->q, d->attention, a->k, T, C, T, rsqrtf(C));
  product<true>(d->k, d->attention, a->q, T, C, T, rsqrtf(C));
  product_back(d->normed, m->dw.query, d->q, a->normed, m->w.query, C, C);
  product_back(d->normed, m->dw.key, d->k, a->normed, m->w.key, C, C);
  product_back(d->normed, m->dw.value, d->v, a->normed, m->w.value, C, C);
  copy_rows(d->x, d->mixed);
  norm_back<<<T, C>>>(d->x, d->normed, a->normed, a->scales);
  embed_back<<<T, C>>>(m->dw.table, d->x, m->tokens);
}

int main() {
  Arena* model;
  CHECK(cudaMalloc(&model, sizeof *model));
  std::vector<float> weights(weight_count);
  for (int i = 0; i < weight_count; ++i) weights[i] = 0.5f * (noise(i) - 0.5f);
  int tokens[T + 1];
  for (int t = 0; t <= T; ++t) tokens[t] = t * t % V;
  CHECK(cudaMemcpy(&model->w, weights.data(), sizeof(Weights), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(model->tokens, tokens, sizeof tokens, cudaMemcpyHostToDevice));

  const float before = forward(model), rate = 1e-3f;
  backward(model);
  CHECK(cudaMemcpy(weights.data(), &model->dw, sizeof(Weights), cudaMemcpyDeviceToHost));
  double slope = 0;
  for (float gradient : weights) slope += gradient * gradient;
  descend<<<(weight_count + 255) / 256, 256>>>((float*)&model->w, (float*)&model->dw, rate, weight_count);
  const float after = forward(model);
  printf("loss %.6f, then %.6f\n", before, after);
  show("slope", slope, (before - after) / rate, 0.02);
  CHECK(cudaFree(model));
}
