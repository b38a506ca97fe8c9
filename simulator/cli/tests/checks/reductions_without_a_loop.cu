// Reductions whose steps are written out, or are launches. Some leave values out.
#include "support.h"

__global__ void written_for_eight(const int *in, int *out) {
    __shared__ int part[16];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    if (t < 4) part[t] += part[t + 4]; // warning: suspicious
    __syncthreads();
    if (t < 2) part[t] += part[t + 2];
    __syncthreads();
    if (t < 1) part[t] += part[t + 1];
    if (t == 0) *out = part[0];
}

template <int Threads> __global__ void written_for_any(const int *in, int *out, int n) {
    __shared__ int part[Threads];
    int t = threadIdx.x;
    part[t] = t < n ? in[t] : 0;
    __syncthreads();
    if (Threads >= 16 && t < 8) part[t] += part[t + 8];
    __syncthreads();
    if (t < 4) part[t] += part[t + 4];
    __syncthreads();
    if (t < 2) part[t] += part[t + 2];
    __syncthreads();
    if (t < 1) part[t] += part[t + 1];
    if (t == 0) *out = part[0];
}

__global__ void by_half(int *values, int half) {
    int i = globalId();
    if (i < half) values[i] += values[i + half];
}

__global__ void by_count(int *values, long n) {
    int i = globalId();
    if (i < n / 2) values[i] = max(values[i], values[i + n / 2]);
}

__global__ void rounding_up(int *values, int half, int n) {
    int i = globalId();
    if (i < half && i + half < n) values[i] += values[i + half];
}

__global__ void with_the_odd_one(int *values, int n) {
    int i = globalId(), half = n / 2;
    if (i < half) values[i] += values[i + half];
    if (i == 0 && n % 2) values[0] += values[n - 1];
}

int main() {
    written_for_eight<<<1, 16>>>(ramp<int>(16, 2, 1), zeros<int>(1));
    written_for_any<8><<<1, 8>>>(ramp<int>(8, 2, 1), zeros<int>(1), 8);
    written_for_any<16><<<1, 16>>>(ramp<int>(16, 2, 1), zeros<int>(1), 16);
    written_for_any<64><<<1, 64>>>(ramp<int>(16, 2, 1), zeros<int>(1), 16);

    int *values = ramp<int>(128, 2, 1);
    for (int half = 50; half > 0; half /= 2) by_half<<<2, 32>>>(values, half); // warning: suspicious
    for (long n = 100; n > 1; n /= 2) by_count<<<2, 32>>>(values, n); // warning: suspicious
    for (int half = 64; half > 0; half /= 2) by_half<<<2, 32>>>(values, half);
    for (int n = 100; n > 1; n = (n + 1) / 2) rounding_up<<<2, 32>>>(values, (n + 1) / 2, n);
    for (int n = 100; n > 1; n /= 2) with_the_odd_one<<<2, 32>>>(values, n);
    finish();
}
