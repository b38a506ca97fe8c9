#include <cstdio>
#include <vector>

__global__ void k(const double *in, double *out) {
    __shared__ double s[256];
    int t = threadIdx.x;
    s[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int d = blockDim.x / 2; d > 0; d >>= 1) {
        if (t < d) s[t] = fmax(s[t], s[t + d]);
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = s[0];
}

int main() {
    double *d0;
    cudaMalloc(&d0, 512 * sizeof(double));
    std::vector<double> h0(512);
    cudaMemcpy(d0, h0.data(), 512 * sizeof(double), cudaMemcpyHostToDevice);
    double *d1;
    cudaMalloc(&d1, 2 * sizeof(double));
    std::vector<double> h1(2);
    cudaMemcpy(d1, h1.data(), 2 * sizeof(double), cudaMemcpyHostToDevice);
    k<<<2, 256>>>(d0, d1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d0);
    cudaFree(d1);
    return 0;
}
