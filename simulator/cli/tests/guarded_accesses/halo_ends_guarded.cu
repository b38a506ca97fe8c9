#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int n) {
    __shared__ float s[130];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t + 1] = in[i];
    if (t == 0) s[0] = i > 0 ? in[i - 1] : 0.0f;
    if (t == blockDim.x - 1) s[t + 2] = i + 1 < n ? in[i + 1] : 0.0f;
    __syncthreads();
    out[i] = s[t] + s[t + 1] + s[t + 2];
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
    k<<<4, 128>>>(d0, d1, 512);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
