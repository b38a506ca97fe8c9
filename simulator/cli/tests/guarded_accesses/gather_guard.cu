#include <cstdio>
#include <vector>

__global__ void k(const int *idx, const float *a, float *out, int m) {
    __shared__ float s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    if (t < m) s[t] = a[idx[i]];
    __syncthreads();
    out[i] = s[t & 63];
}

int main() {
    int *d0;
    cudaMalloc(&d0, 512 * sizeof(int));
    std::vector<int> h0(512);
    for (int i = 0; i < 512; i++) h0[i] = i * 5 % 512;
    cudaMemcpy(d0, h0.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 512 * sizeof(float));
    std::vector<float> h1(512);
    cudaMemcpy(d1, h1.data(), 512 * sizeof(float), cudaMemcpyHostToDevice);
    float *d2;
    cudaMalloc(&d2, 512 * sizeof(float));
    std::vector<float> h2(512);
    cudaMemcpy(d2, h2.data(), 512 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, d2, 64);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    return 0;
}
