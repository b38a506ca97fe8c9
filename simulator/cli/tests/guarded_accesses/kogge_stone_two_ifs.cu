#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, float *sums) {
    __shared__ float s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t] = in[i];
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        float v;
        if (t >= d) v = s[t] + s[t - d];
        __syncthreads();
        if (t >= d) s[t] = v;
    }
    __syncthreads();
    if (t == blockDim.x - 1) sums[blockIdx.x] = s[0];
    out[i] = s[t];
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
    float *d2;
    cudaMalloc(&d2, 2 * sizeof(float));
    std::vector<float> h2(2);
    cudaMemcpy(d2, h2.data(), 2 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, d2);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    return 0;
}
