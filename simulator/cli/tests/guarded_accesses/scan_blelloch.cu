#include <cstdio>
#include <vector>

__global__ void k(const int *in, int *out, int n) {
    __shared__ int s[512];
    int t = threadIdx.x;
    s[t] = in[t];
    s[t + n / 2] = in[t + n / 2];
    int off = 1;
#pragma unroll 1
    for (int d = n >> 1; d > 0; d >>= 1) {
        __syncthreads();
        if (t < d) { int a = off * (2 * t + 1) - 1, b = off * (2 * t + 2) - 1; s[b] += s[a]; }
        off *= 2;
    }
    if (t == 0) s[n - 1] = 0;
#pragma unroll 1
    for (int d = 1; d < n; d *= 2) {
        off >>= 1;
        __syncthreads();
        if (t < d) {
            int a = off * (2 * t + 1) - 1, b = off * (2 * t + 2) - 1;
            int x = s[a], y = s[b];
            s[a] = y;
            s[b] = x + y;
        }
    }
    __syncthreads();
    out[t] = s[t];
    out[t + n / 2] = s[t + n / 2];
}

int main() {
    int *d0;
    cudaMalloc(&d0, 512 * sizeof(int));
    std::vector<int> h0(512);
    cudaMemcpy(d0, h0.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    int *d1;
    cudaMalloc(&d1, 512 * sizeof(int));
    std::vector<int> h1(512);
    cudaMemcpy(d1, h1.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<1, 256>>>(d0, d1, 512);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
