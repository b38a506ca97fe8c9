#include <cstdio>
#include <vector>

__global__ void k(const float *a, const float *b, const float *c, float *out, int m) {
    __shared__ float x[64], y[64], z[64];
    int t = threadIdx.x;
    if (t < m) { x[t] = a[t]; y[t] = b[t]; z[t] = c[t]; }
    __syncthreads();
    out[t] = x[t & 63] + y[t >> 2] * z[t & 31];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 64 * sizeof(float));
    std::vector<float> h0(64);
    cudaMemcpy(d0, h0.data(), 64 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 64 * sizeof(float));
    std::vector<float> h1(64);
    cudaMemcpy(d1, h1.data(), 64 * sizeof(float), cudaMemcpyHostToDevice);
    float *d2;
    cudaMalloc(&d2, 64 * sizeof(float));
    std::vector<float> h2(64);
    cudaMemcpy(d2, h2.data(), 64 * sizeof(float), cudaMemcpyHostToDevice);
    float *d3;
    cudaMalloc(&d3, 256 * sizeof(float));
    std::vector<float> h3(256);
    cudaMemcpy(d3, h3.data(), 256 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<1, 256>>>(d0, d1, d2, d3, 64);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    cudaFree(d3);
    return 0;
}
