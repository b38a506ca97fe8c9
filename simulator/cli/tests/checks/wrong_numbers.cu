// Arithmetic that gives a wrong number and no fault.
#include <cuda_fp16.h>
#include "support.h"

__global__ void integers(long long *out, int large, unsigned pitch) {
    int t = threadIdx.x, distance = INT_MAX - 31 + t, total = 0;
    out[t] = distance + 1; // warning: arithmetic
    for (int k = 0; k < 40; k++) total += large; // warning: arithmetic
    out[t] += total;
    out[t] += large * t * 2; // warning: arithmetic
    size_t offset = threadIdx.x * pitch + 5; // warning: arithmetic
    out[t] += offset;
    long long square = large;
    out[t] += square * square * square; // warning: arithmetic
}

__global__ void normalize(const float *in, float *out) {
    float x = in[threadIdx.x];
    out[threadIdx.x] = x / sqrtf(x * x); // warning: arithmetic
}

__global__ void through_shared(const double *in, double *out) {
    __shared__ double logs[32];
    double spare = sqrt(in[threadIdx.x] - 100);
    logs[threadIdx.x] = log(in[threadIdx.x] - 4); // warning: arithmetic
    __syncthreads();
    out[threadIdx.x] = logs[31 - threadIdx.x];
    if (spare > 0) out[threadIdx.x] = 0;
}

__global__ void into_a_struct(const float *in, float4 *out, float *total) {
    float big = expf(in[threadIdx.x] * 10);
    float difference = big - big; // warning: arithmetic
    out[threadIdx.x] = make_float4(0, difference, 0, 0);
    atomicAdd(total, acosf(in[threadIdx.x])); // warning: arithmetic
}

__global__ void odd_block(float *out) {
    __shared__ float part[100];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (t < stride) part[t] += part[t + stride]; // warning: suspicious
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

__global__ void stops_early(int *out) {
    __shared__ int best[64];
    unsigned t = threadIdx.x;
    best[t] = t + 1;
    __syncthreads();
    for (unsigned stride = 32; stride > 1; stride /= 2) {
        if (t < stride) best[t] = max(best[t], best[t + stride]); // warning: suspicious
        __syncthreads();
    }
    if (t == 0) *out = best[0];
}

__global__ void starts_low(float *out) {
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = 1;
    __syncthreads();
    for (int stride = 64; stride > 0; stride /= 2) {
        if (t < stride) part[t] += part[t + stride]; // warning: suspicious
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

__global__ void short_last_block(float *values, int n) {
    int t = threadIdx.x, count = min(64, n - (int)blockIdx.x * 64);
    values += blockIdx.x * 64;
    while (count > 1) {
        int half = count / 2;
        if (t < half) values[t] += values[t + half]; // warning: suspicious
        __syncthreads();
        count = half;
    }
}

__global__ void totals(const int *prices, int *total, double *entropy, __half *difference) {
    int t = threadIdx.x;
    atomicAdd(total, prices[t]); // warning: arithmetic
    total[1 + t] = prices[t] * 255 / 1000; // warning: arithmetic
    atomicAdd(entropy, t * log(1.0 * t)); // warning: arithmetic
    __half large = __float2half(prices[t]);
    difference[t] = large - large; // warning: arithmetic
}

struct Scaling { int count; float factor; };

__global__ void scale(Scaling scaling, float *out) { // error: uninitialized
    out[threadIdx.x] = scaling.count * scaling.factor;
}

// Every thread that finds the mark unset stores the same value.
__global__ void visit(int *level, int next) {
    int neighbour = globalId() % 5;
    if (level[neighbour] == 0) level[neighbour] = next; // warning: race
}

__global__ void claim(int *table) {
    if (table[0] == 0) table[0] = globalId() + 1; // error: race
}

__global__ void bit_of_each_thread(unsigned long long *bits) {
    bits[threadIdx.x] |= 1 << threadIdx.x; // warning: arithmetic
    bits[threadIdx.x] += 1ull << threadIdx.x | (unsigned)((1 << threadIdx.x % 32) - 1u);
}

__global__ void doubling_stops_early(float *out) {
    __shared__ float part[96];
    int t = threadIdx.x;
    part[t] = t + 2;
    __syncthreads();
    for (int stride = 1; stride < blockDim.x / 2; stride *= 2) {
        if (t % (2 * stride) == 0 && t + stride < 96) part[t] += part[t + stride]; // warning: suspicious
        __syncthreads();
    }
    if (t == 0) *out = part[0];
}

__device__ float warp_total(float value) {
    for (int d = 16; d > 0; d /= 2) value += __shfl_down_sync(FULL, value, d);
    return value;
}

__global__ void too_few_warps(float *out) {
    __shared__ float first[32];
    int t = threadIdx.x;
    float total = warp_total(t + 2), sum = 0;
    if (t % 32 == 0) first[t / 32] = total;
    __syncthreads();
    for (int warp = 0; warp < 4; warp++) sum += first[warp]; // warning: suspicious
    out[t] = sum;
}

__global__ void too_few_lanes(float *out) {
    __shared__ float totals[32];
    int t = threadIdx.x;
    float total = warp_total(t + 2);
    if (t % 32 == 0) totals[t / 32] = total;
    __syncthreads();
    if (t >= 32) return;
    total = warp_total(t < blockDim.x / 64 ? totals[t] : 0); // warning: suspicious
    if (t == 0) *out = total;
}

int main(int argc, char **) {
    integers<<<1, 32>>>(zeros<long long>(32), 100000000, 1u << 28);
    normalize<<<1, 32>>>(ramp<float>(32, 0, 1), zeros<float>(32));
    through_shared<<<1, 32>>>(ramp<double>(32, 0, 1), zeros<double>(32));
    into_a_struct<<<1, 32>>>(ramp<float>(32, 0, 1), (float4 *)zeros<float>(128), zeros<float>(1));
    odd_block<<<1, 100>>>(zeros<float>(1));
    stops_early<<<1, 64>>>(zeros<int>(1));
    starts_low<<<1, 256>>>(zeros<float>(1));
    short_last_block<<<3, 64>>>(ramp<float>(150, 2, 1), 150);
    totals<<<1, 32>>>(ramp<int>(32, 100000000, 1), zeros<int>(33), zeros<double>(1), unset<__half>(32));
    bit_of_each_thread<<<1, 64>>>(zeros<unsigned long long>(64));
    doubling_stops_early<<<1, 96>>>(zeros<float>(1));
    too_few_warps<<<1, 256>>>(zeros<float>(256));
    too_few_lanes<<<1, 256>>>(zeros<float>(1));
    Scaling scaling;
    scaling.count = 3;
    scale<<<1, 32>>>(scaling, zeros<float>(32));
    visit<<<4, 64>>>(zeros<int>(5), 2);
    claim<<<4, 1>>>(zeros<int>(1));
    finish();
    int side = 50000;
    size_t bytes = side * side * sizeof(float); // warning: arithmetic
    int megabytes = 4095 + argc;
    bytes += 1 << (30 + argc); // warning: arithmetic
    bytes += megabytes << 20; // warning: arithmetic
    bytes += 1 << 31; // warning: arithmetic
    bytes += (argc << 20) + (1u << 31) + (unsigned)(1 << 31);
    int sum = INT_MAX;
    printf("%zu %d\n", bytes, sum + argc); // warning: arithmetic
}
