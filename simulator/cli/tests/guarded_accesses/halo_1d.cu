#include <cstdio>
#include <vector>

__global__ void k(const int *in, int *out, int r) {
    __shared__ int s[256 + 8];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int l = threadIdx.x + r;
    s[l] = in[i + r];
    if (threadIdx.x < r) {
        s[l - r] = in[i];
        s[l + blockDim.x] = in[i + r + blockDim.x];
    }
    __syncthreads();
    int sum = 0;
#pragma unroll 1
    for (int d = -r; d <= r; d++) sum += s[l + d];
    out[i] = sum;
}

int main() {
    int *d0;
    cudaMalloc(&d0, 520 * sizeof(int));
    std::vector<int> h0(520);
    cudaMemcpy(d0, h0.data(), 520 * sizeof(int), cudaMemcpyHostToDevice);
    int *d1;
    cudaMalloc(&d1, 512 * sizeof(int));
    std::vector<int> h1(512);
    cudaMemcpy(d1, h1.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, 3);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
