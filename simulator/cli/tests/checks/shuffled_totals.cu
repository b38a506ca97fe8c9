// Totals made with shuffles. Some leave values out, and the others only look as if they did.
#include "support.h"

template <int First, int Last = 1> __device__ int sum_down(int value) {
    for (int offset = First; offset >= Last; offset /= 2) value += __shfl_down_sync(FULL, value, offset);
    return value;
}

__global__ void starts_low(const int *in, int *out) {
    int total = sum_down<8>(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0) atomicAdd(out, total); // warning: suspicious
}

__global__ void stops_early(const float *in, float *out) {
    float best = in[threadIdx.x];
    for (int mask = 16; mask > 1; mask /= 2) best = fmaxf(best, __shfl_xor_sync(FULL, best, mask));
    if (threadIdx.x == 0) *out = best; // warning: suspicious
}

__global__ void one_warp_of_many(const int *in, int *out, int n) {
    int sum = 0;
    for (int i = globalId(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
    sum = sum_down<16>(sum);
    if (threadIdx.x == 0) atomicAdd(out, sum); // warning: suspicious
}

__global__ void half_warps(const int *in, int *out) {
    int total = sum_down<8>(in[threadIdx.x]);
    if (threadIdx.x % 16 == 0) out[threadIdx.x / 16] = total;
}

__global__ void only_eight_values(const int *in, int *out) {
    int total = sum_down<4>(threadIdx.x < 8 ? in[threadIdx.x] : 0) + sum_down<4>(in[threadIdx.x % 8]);
    if (threadIdx.x == 0) *out = total;
}

__global__ void every_warp_alike(const int *in, int *out) {
    int total = sum_down<16>(in[threadIdx.x % 32]);
    if (threadIdx.x == 0) *out = total;
}

__global__ void large_totals_only(const int *in, int *out) {
    int total = sum_down<16>(in[127 - threadIdx.x]);
    if (threadIdx.x % 32 == 0 && total > 3000) atomicAdd(out, total);
    if (threadIdx.x == 0) out[1] = 1;
}

__global__ void rows_past_the_end(const int *in, int *out, int rows) {
    int row = threadIdx.x / 32, total = sum_down<16>(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0 && row < rows) out[row] = total;
}

__global__ void first_group(const int *in, int *out) {
    int value = in[threadIdx.x];
    for (int offset = 4; offset > 0; offset /= 2) value += __shfl_down_sync(FULL, value, offset, 8);
    if (threadIdx.x == 0) *out = value;
}

int main() {
    const int *in = ramp<int>(1024, 2, 1);
    starts_low<<<1, 64>>>(in, zeros<int>(1));
    stops_early<<<1, 32>>>(ramp<float>(32, 2, 1), zeros<float>(1));
    one_warp_of_many<<<2, 128>>>(in, zeros<int>(1), 1024);
    half_warps<<<1, 64>>>(in, zeros<int>(4));
    only_eight_values<<<1, 32>>>(in, zeros<int>(1));
    every_warp_alike<<<1, 128>>>(in, zeros<int>(1));
    large_totals_only<<<1, 128>>>(in, zeros<int>(2));
    rows_past_the_end<<<1, 128>>>(in, zeros<int>(4), 1);
    first_group<<<1, 32>>>(in, zeros<int>(1));
    finish();
}
