#include <cstdio>
#include <vector>

__global__ void k(const int *in, int *out, int n) {
    __shared__ int s[256];
    int t = threadIdx.x;
    if (t < n) s[t] = in[t];
    __syncthreads();
    if (t < n) out[t] = s[n - 1 - t];
}

int main() {
    int *d0;
    cudaMalloc(&d0, 150 * sizeof(int));
    std::vector<int> h0(150);
    cudaMemcpy(d0, h0.data(), 150 * sizeof(int), cudaMemcpyHostToDevice);
    int *d1;
    cudaMalloc(&d1, 150 * sizeof(int));
    std::vector<int> h1(150);
    cudaMemcpy(d1, h1.data(), 150 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<1, 256>>>(d0, d1, 150);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
