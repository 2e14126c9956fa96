// The kernels of kernels.cu in OpenCL, for Oclgrind.

kernel void add(global const float* a, global const float* b, global float* out) {
  const int i = get_global_id(0);
  out[i] = a[i] + b[i];
}

kernel void tree_sum(global const float* in, global float* out) {
  local float partial[256];
  const int t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) out[get_group_id(0)] = partial[0];
}

kernel void transpose(global const float* in, global float* out, int side) {
  local float tile[16][17];
  const int x = get_local_id(0), y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * side + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * 16 + y) * side + get_group_id(1) * 16 + x] = tile[x][y];
}

kernel void polynomial(global const float* in, global float* out, constant float* coefficients,
                       int count) {
  const int i = get_global_id(0);
  const float x = in[i];
  float y = 0;
  for (int k = 0; k < count; ++k) y = y * x + coefficients[k];
  out[i] = y;
}

kernel void histogram(global uint* bins, global const float* in) {
  const uint i = get_global_id(0);
  atomic_add(&bins[(i + (uint)in[i]) * 2654435761u >> 24], 1);
}
