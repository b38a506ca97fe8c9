#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int w) {
    __shared__ float s[18][18];
    int x = threadIdx.x + 1, y = threadIdx.y + 1;
    int g = (blockIdx.y * 16 + y) * w + blockIdx.x * 16 + x;
    s[y][x] = in[g];
    if (x == 1) s[y][0] = in[g - 1];
    if (x == 16) s[y][17] = in[g + 1];
    if (y == 1) s[0][x] = in[g - w];
    if (y == 16) s[17][x] = in[g + w];
    __syncthreads();
    out[g] = s[y - 1][x] + s[y + 1][x] + s[y][x - 1] + s[y][x + 1];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 1156 * sizeof(float));
    std::vector<float> h0(1156);
    cudaMemcpy(d0, h0.data(), 1156 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 1156 * sizeof(float));
    std::vector<float> h1(1156);
    cudaMemcpy(d1, h1.data(), 1156 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<dim3(2, 2), dim3(16, 16)>>>(d0, d1, 34);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
