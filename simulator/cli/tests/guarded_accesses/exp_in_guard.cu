#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int m) {
    __shared__ float s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    if (t < m) s[t] = expf(in[i]);
    __syncthreads();
    out[i] = s[t & 63];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 512 * sizeof(float));
    std::vector<float> h0(512);
    cudaMemcpy(d0, h0.data(), 512 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 512 * sizeof(float));
    std::vector<float> h1(512);
    cudaMemcpy(d1, h1.data(), 512 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, 64);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
