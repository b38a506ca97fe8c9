#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int w, int h) {
    __shared__ float s[32][33];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    if (x < w && y < h) s[threadIdx.y][threadIdx.x] = in[y * w + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x; y = blockIdx.x * 32 + threadIdx.y;
    if (x < h && y < w) out[y * h + x] = s[threadIdx.x][threadIdx.y];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 2000 * sizeof(float));
    std::vector<float> h0(2000);
    cudaMemcpy(d0, h0.data(), 2000 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 2000 * sizeof(float));
    std::vector<float> h1(2000);
    cudaMemcpy(d1, h1.data(), 2000 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<dim3(2, 2), dim3(32, 32)>>>(d0, d1, 50, 40);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
