// cuRAND's XORWOW and Philox, and their distributions. Kernels and the host's generators share them.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

namespace __simgpu {

// Marsaglia's xorshift is linear over GF(2). So n steps are the polynomial x^n, modulo that of the recurrence, in the
// single step. A polynomial has 160 bits, from the lowest up.
struct Polynomial {
  unsigned long long low, middle, high;

  __SIMGPU_BOTH bool has(int bit) const { return ((bit < 64 ? low : bit < 128 ? middle : high) >> bit % 64 & 1) != 0; }
  __SIMGPU_BOTH Polynomial plus(Polynomial other, bool adds) const {
    return adds ? Polynomial{low ^ other.low, middle ^ other.middle, high ^ other.high} : *this;
  }
  __SIMGPU_BOTH Polynomial times(Polynomial other) const {
    const Polynomial recurrence = {0x0861003000060001, 0x0f3c003500062121, 0x100000f0e};
    Polynomial sum = {};
    for (int bit = 159; bit >= 0; --bit) {
      sum = {sum.low << 1, sum.middle << 1 | sum.low >> 63, sum.high << 1 | sum.middle >> 63};
      sum = sum.plus(recurrence, sum.has(160)).plus(*this, other.has(bit));
    }
    return sum;
  }
};

__SIMGPU_BOTH void shift(curandStateXORWOW& state) {
  unsigned* v = state.v;
  const unsigned mixed = v[0] ^ v[0] >> 2, next = v[4] ^ v[4] << 4 ^ mixed ^ mixed << 1;
  v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4], v[4] = next;
}

__SIMGPU_BOTH void jump(curandStateXORWOW& state, Polynomial stride, unsigned long long count) {
  if (count == 0) return;
  Polynomial power = stride;
  for (int bit = 62 - __builtin_clzll(count); bit >= 0; --bit) {
    power = power.times(power);
    if ((count >> bit & 1) != 0) power = power.times(stride);
  }
  curandStateXORWOW moving = {0, {state.v[0], state.v[1], state.v[2], state.v[3], state.v[4]}, 0, 0, 0, 0};
  unsigned a = 0, b = 0, c = 0, d = 0, e = 0;
  for (int bit = 0; bit < 160; ++bit, shift(moving)) {
    if (power.has(bit)) a ^= moving.v[0], b ^= moving.v[1], c ^= moving.v[2], d ^= moving.v[3], e ^= moving.v[4];
  }
  state.v[0] = a, state.v[1] = b, state.v[2] = c, state.v[3] = d, state.v[4] = e;
}

// Moves the counter on by 128 bits, and makes its four numbers.
__SIMGPU_BOTH void count_on(curandStatePhilox4_32_10& state, unsigned long long low, unsigned long long high) {
  const unsigned long long lower = (1ULL * state.ctr.y << 32 | state.ctr.x) + low;
  const unsigned long long upper = (1ULL * state.ctr.w << 32 | state.ctr.z) + high + (lower < low);
  uint4 block = state.ctr = {unsigned(lower), unsigned(lower >> 32), unsigned(upper), unsigned(upper >> 32)};
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ULL * block.x, second = 0xcd9e8d57ULL * block.z;
    block = {unsigned(second >> 32) ^ block.y ^ (state.key.x + round * 0x9e3779b9U), unsigned(second),
             unsigned(first >> 32) ^ block.w ^ (state.key.y + round * 0xbb67ae85U), unsigned(first)};
  }
  state.output = block;
}

}  // namespace __simgpu

__SIMGPU_BOTH void skipahead(unsigned long long count, curandStateXORWOW* state) {
  __simgpu::jump(*state, {2, 0, 0}, count);
  state->d += 362437 * unsigned(count);
}

// A sequence has 2^67 numbers.
__SIMGPU_BOTH void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  __simgpu::jump(*state, {0x77bbc24826294934, 0x930052d41a87dad0, 0x947e6dd2}, count);
}

__SIMGPU_BOTH void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                               curandStateXORWOW* state) {
  const unsigned low = 1099087573U * (unsigned(seed) ^ 0xaad26b49U),
                 high = 2591861531U * (unsigned(seed >> 32) ^ 0xf7dcefddU);
  *state = {6615241 + high + low,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            0,
            0,
            0,
            0};
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}

__SIMGPU_BOTH unsigned curand(curandStateXORWOW* state) {
  __simgpu::shift(*state);
  return state->v[4] + (state->d += 362437);
}

__SIMGPU_BOTH void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned place = state->STATE + count % 4;
  state->STATE = place % 4;
  __simgpu::count_on(*state, count / 4 + place / 4, 0);
}

__SIMGPU_BOTH void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  __simgpu::count_on(*state, 0, count);
}

__SIMGPU_BOTH void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                               curandStatePhilox4_32_10* state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4), 0, 0, 0, 0};
  __simgpu::count_on(*state, offset / 4, sequence);
}

__SIMGPU_BOTH unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 block = state->output;
  const unsigned place = state->STATE;
  state->STATE = (place + 1) % 4;
  if (place == 3) __simgpu::count_on(*state, 1, 0);
  return place == 0 ? block.x : place == 1 ? block.y : place == 2 ? block.z : block.w;
}

__SIMGPU_BOTH uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}

namespace __simgpu {

template <class State>
__SIMGPU_BOTH double uniform_53(State* state) {
  const unsigned long long low = curand(state), high = curand(state);
  return fma(double(low ^ high << 21), 0x1p-53, 0x1p-54);
}

}  // namespace __simgpu

// A uniform number is above 0, and may be 1.
template <class State>
__SIMGPU_BOTH float curand_uniform(State* state) {
  return fmaf(float(curand(state)), 0x1p-32F, 0x1p-33F);
}

__SIMGPU_BOTH double curand_uniform_double(curandStateXORWOW* state) { return __simgpu::uniform_53(state); }
__SIMGPU_BOTH double curand_uniform_double(curandStatePhilox4_32_10* state) { return (curand(state) + 1.) * 0x1p-32; }
__SIMGPU_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return {__simgpu::uniform_53(state), __simgpu::uniform_53(state)};
}
__SIMGPU_BOTH float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}

// Normal numbers come in pairs, by the method of Box and Muller.
template <class State>
__SIMGPU_BOTH float2 curand_normal2(State* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = curand_uniform(state) * 6.2831855F;
  return {radius * sinf(angle), radius * cosf(angle)};
}

template <class State>
__SIMGPU_BOTH double2 curand_normal2_double(State* state) {
  const double radius = sqrt(-2 * log(__simgpu::uniform_53(state))),
               angle = __simgpu::uniform_53(state) * 6.283185307179586;
  return {radius * sin(angle), radius * cos(angle)};
}

__SIMGPU_BOTH float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

// The second of a pair is kept for the next call of the same function, which the flag names.
#define __SIMGPU_NORMAL(T, suffix, f)                                              \
  template <class State>                                                           \
  __SIMGPU_BOTH T curand_normal##suffix(State* state) {                            \
    state->boxmuller_flag##suffix = state->boxmuller_flag##suffix == 1 ? 0 : 1;    \
    if (state->boxmuller_flag##suffix == 0) return state->boxmuller_extra##suffix; \
    const T##2 pair = curand_normal2##suffix(state);                               \
    state->boxmuller_extra##suffix = pair.y;                                       \
    return pair.x;                                                                 \
  }                                                                                \
  template <class State>                                                           \
  __SIMGPU_BOTH T curand_log_normal##suffix(State* state, T mean, T deviation) {   \
    state->boxmuller_flag##suffix = state->boxmuller_flag##suffix == 2 ? 0 : 2;    \
    if (state->boxmuller_flag##suffix == 0) return state->boxmuller_extra##suffix; \
    const T##2 pair = curand_normal2##suffix(state);                               \
    state->boxmuller_extra##suffix = exp##f(mean + deviation * pair.y);            \
    return exp##f(mean + deviation * pair.x);                                      \
  }
__SIMGPU_NORMAL(float, , f)
__SIMGPU_NORMAL(double, _double, )
#undef __SIMGPU_NORMAL
