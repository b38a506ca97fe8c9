#include <cstdio>
#include <vector>

__global__ void k(const float4 *in, float4 *out) {
    __shared__ float4 s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t] = in[i];
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) { float4 a = s[t], b = s[t + d]; s[t] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

int main() {
    float4 *d0;
    cudaMalloc(&d0, 512 * sizeof(float4));
    std::vector<float4> h0(512);
    cudaMemcpy(d0, h0.data(), 512 * sizeof(float4), cudaMemcpyHostToDevice);
    float4 *d1;
    cudaMalloc(&d1, 2 * sizeof(float4));
    std::vector<float4> h1(2);
    cudaMemcpy(d1, h1.data(), 2 * sizeof(float4), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
