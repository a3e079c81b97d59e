// A step of gradient descent with momentum, in a loop whose stride is the whole grid.
// run-large: --kernel descend --grid 264 --block 256 f32:16777216=random f32:16777216=random f32:16777216=random i32=16777216
// expect: clean
// check: np.allclose(out0, in0 - 0.125 * (0.75 * in1 + in2), atol=1e-5)
__global__ void descend(float* position, float* velocity, const float* slope, int count) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += gridDim.x * blockDim.x) {
    velocity[at] = 0.75f * velocity[at] + slope[at];
    position[at] -= 0.125f * velocity[at];
  }
}
