__device__ float heat(float x) {
    for (int step = 0; step < 10; ++step) x = x * 1.1f + 1.0f;
    return x;
}

__device__ float chill(float x) {
    for (int step = 0; step < 10; ++step) x = x * 0.9f - 1.0f;
    return x;
}

__global__ void treat(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float gain = i % 2 ? 0.9f : 1.1f, shift = i % 2 ? -1.0f : 1.0f, x = in[i];
    for (int step = 0; step < 10; ++step) x = x * gain + shift;
    out[i] = x;
}

void solve(const float *in, float *out, int n) {
    treat<<<(n + 255) / 256, 256>>>(in, out, n);
}
