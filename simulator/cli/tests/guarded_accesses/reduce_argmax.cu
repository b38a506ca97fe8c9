#include <cstdio>
#include <vector>

__global__ void k(const float *in, int *out) {
    __shared__ float v[256];
    __shared__ int at[256];
    int t = threadIdx.x;
    v[t] = in[t];
    at[t] = t;
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) {
            float other = v[t + d];
            if (other > v[t]) { v[t] = other; at[t] = at[t + d]; }
        }
        __syncthreads();
    }
    if (t == 0) out[0] = at[0];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 256 * sizeof(float));
    std::vector<float> h0(256);
    for (int i = 0; i < 256; i++) h0[i] = i * 37 % 101;
    cudaMemcpy(d0, h0.data(), 256 * sizeof(float), cudaMemcpyHostToDevice);
    int *d1;
    cudaMalloc(&d1, 1 * sizeof(int));
    std::vector<int> h1(1);
    cudaMemcpy(d1, h1.data(), 1 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<1, 256>>>(d0, d1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
