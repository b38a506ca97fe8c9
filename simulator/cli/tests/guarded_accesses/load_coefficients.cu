#include <cstdio>
#include <vector>

__global__ void k(const float *w, const float *in, float *out, int taps) {
    __shared__ float s[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    if (t < taps) s[t] = w[t];
    __syncthreads();
    float sum = 0;
#pragma unroll 1
    for (int j = 0; j < taps; j++) sum += s[j] * in[i + j];
    out[i] = sum;
}

int main() {
    float *d0;
    cudaMalloc(&d0, 9 * sizeof(float));
    std::vector<float> h0(9);
    cudaMemcpy(d0, h0.data(), 9 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 300 * sizeof(float));
    std::vector<float> h1(300);
    cudaMemcpy(d1, h1.data(), 300 * sizeof(float), cudaMemcpyHostToDevice);
    float *d2;
    cudaMalloc(&d2, 256 * sizeof(float));
    std::vector<float> h2(256);
    cudaMemcpy(d2, h2.data(), 256 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 128>>>(d0, d1, d2, 9);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    return 0;
}
