// Averages each value with its neighbours.
kernel void blur(global const float* in, global float* out, int n) {
  int i = get_global_id(0);
  float sum = in[i];
  if (i > 0) sum += in[i - 1];
  if (i + 1 < n) sum += in[i + 1];
  out[i] = sum / 3;
}

// The same, with a guard that is off by one.
kernel void blur_with_overrun(global const float* in, global float* out, int n) {
  int i = get_global_id(0);
  float sum = in[i];
  if (i > 0) sum += in[i - 1];
  if (i < n) sum += in[i + 1];
  out[i] = sum / 3;
}
