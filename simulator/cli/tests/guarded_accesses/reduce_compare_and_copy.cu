#include <cstdio>
#include <vector>

__global__ void k(const int *in, int *out) {
    __shared__ int s[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t] = in[i];
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) { int o = s[t + d]; if (o > s[t]) s[t] = o; }
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

int main() {
    int *d0;
    cudaMalloc(&d0, 512 * sizeof(int));
    std::vector<int> h0(512);
    for (int i = 0; i < 512; i++) h0[i] = i * 37 % 101;
    cudaMemcpy(d0, h0.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    int *d1;
    cudaMalloc(&d1, 2 * sizeof(int));
    std::vector<int> h1(2);
    cudaMemcpy(d1, h1.data(), 2 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
