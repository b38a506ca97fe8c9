#include <cstdio>
#include <vector>

__global__ void k(int *data, int n) {
    __shared__ int s[128];
    int t = threadIdx.x;
    s[t] = data[t];
    __syncthreads();
    for (int size = 2; size <= n; size *= 2)
        for (int j = size / 2; j > 0; j /= 2) {
            int p = t ^ j;
            if (p > t) {
                int a = s[t], b = s[p];
                if ((a > b) == ((t & size) == 0)) { s[t] = b; s[p] = a; }
            }
            __syncthreads();
        }
    data[t] = s[t];
}

int main() {
    int *d0;
    cudaMalloc(&d0, 128 * sizeof(int));
    std::vector<int> h0(128);
    for (int i = 0; i < 128; i++) h0[i] = i * 77 % 131;
    cudaMemcpy(d0, h0.data(), 128 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<1, 128>>>(d0, 128);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    return 0;
}
