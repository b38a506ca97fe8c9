#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int b) {
    __shared__ float s[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t] = in[i];
    __syncthreads();
    if (blockIdx.x == b) s[t] *= 2;
    __syncthreads();
    out[i] = s[127 - t];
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
    k<<<4, 128>>>(d0, d1, 1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
