#include <cstdio>
#include <vector>

__global__ void k(const float *in, float *out, int r) {
    __shared__ float s[136];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t + r;
    s[t + r] = in[i];
    if (t < r) s[t] = in[i - r];
    else if (t >= blockDim.x - r) s[t + 2 * r] = in[i + r];
    __syncthreads();
    out[i] = s[t] + s[t + 2 * r];
}

int main() {
    float *d0;
    cudaMalloc(&d0, 520 * sizeof(float));
    std::vector<float> h0(520);
    cudaMemcpy(d0, h0.data(), 520 * sizeof(float), cudaMemcpyHostToDevice);
    float *d1;
    cudaMalloc(&d1, 520 * sizeof(float));
    std::vector<float> h1(520);
    cudaMemcpy(d1, h1.data(), 520 * sizeof(float), cudaMemcpyHostToDevice);
    k<<<4, 128>>>(d0, d1, 4);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
