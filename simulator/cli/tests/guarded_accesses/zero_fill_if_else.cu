#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int n) {
    __shared__ float s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    if (i < n) s[t] = in[i];
    else s[t] = 0.0f;
    __syncthreads();
    if (i < n) out[i] = s[t ^ 33];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 300 * sizeof(float));
    std::vector<float> h0(300);
    cudaMemcpy(d0, h0.data(), 300 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 300 * sizeof(float));
    std::vector<float> h1(300);
    cudaMemcpy(d1, h1.data(), 300 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, 300);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
