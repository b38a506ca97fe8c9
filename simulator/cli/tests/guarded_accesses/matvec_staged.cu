#include <cstdio>
#include <vector>

__global__ void k(const float *m, const float *v, float *out, int rows, int cols) {
    __shared__ float x[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < cols) x[threadIdx.x] = v[threadIdx.x];
    __syncthreads();
    if (i < rows) {
        float sum = 0;
#pragma unroll 1
        for (int c = 0; c < cols; c++) sum += m[i * cols + c] * x[c];
        out[i] = sum;
    }
}

int main() {
    float *d0;
    cudaMalloc(&d0, 4000 * sizeof(float));
    std::vector<float> h0(4000);
    cudaMemcpy(d0, h0.data(), 4000 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 20 * sizeof(float));
    std::vector<float> h1(20);
    cudaMemcpy(d1, h1.data(), 20 * sizeof(float), cudaMemcpyHostToDevice);
    float *d2;
    cudaMalloc(&d2, 200 * sizeof(float));
    std::vector<float> h2(200);
    cudaMemcpy(d2, h2.data(), 200 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<2, 128>>>(d0, d1, d2, 200, 20);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    cudaFree(d2);
    return 0;
}
