#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int r) {
    __shared__ float s[128];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    float v = 0;
#pragma unroll 1
    for (int j = t - r; j <= t + r; j += 8) if (j >= 0 && j < 128) v += s[j];
    out[t] = v;
}

int main() {
    float *d0;
    cudaMalloc(&d0, 128 * sizeof(float));
    std::vector<float> h0(128);
    cudaMemcpy(d0, h0.data(), 128 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 128 * sizeof(float));
    std::vector<float> h1(128);
    cudaMemcpy(d1, h1.data(), 128 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<1, 128>>>(d0, d1, 48);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
