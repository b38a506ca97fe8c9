#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int n) {
    __shared__ float s[256];
    int t = threadIdx.x;
    if (t < n) s[t] = in[t];
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d && t + d < n) s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0) out[0] = s[0];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 150 * sizeof(float));
    std::vector<float> h0(150);
    cudaMemcpy(d0, h0.data(), 150 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 1 * sizeof(float));
    std::vector<float> h1(1);
    cudaMemcpy(d1, h1.data(), 1 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<1, 256>>>(d0, d1, 150);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
