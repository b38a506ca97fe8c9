#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *a, int *b, int m) {
    __shared__ float s[256];
    __shared__ int u[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x; int t = threadIdx.x;
    s[t] = in[i];
    u[t] = i;
    __syncthreads();
    if (t < m) a[i] = s[255 - t];
    else b[i] = u[t / 2];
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
    int *d2;
    cudaMalloc(&d2, 512 * sizeof(int));
    std::vector<int> h2(512);
    cudaMemcpy(d2, h2.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1, d2, 100);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    return 0;
}
