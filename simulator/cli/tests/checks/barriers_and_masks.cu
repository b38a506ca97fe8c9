#include <cooperative_groups.h>

#include "support.h"

__global__ void returnsEarly(int *out, int n) {
    if (threadIdx.x >= n) return;
    __syncthreads(); // warning: sync
    out[threadIdx.x] = 1;
}

__global__ void skipsAndWorksOn(int *out) {
    if (threadIdx.x % 2) __syncthreads(); // error: sync
    out[threadIdx.x] = 1;
}

__global__ void oneInEachBranch(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // error: sync
    } else {
        __syncthreads();
    }
}

__global__ void unequalTrips(int *out) {
    for (int k = 0; k <= threadIdx.x / 32; k++) __syncthreads(); // error: sync
    out[threadIdx.x] = 1;
}

__global__ void maskTooWide(int *out) {
    int value = threadIdx.x;
    if (threadIdx.x < 16) value = __shfl_xor_sync(FULL, value, 1); // error: sync
    out[threadIdx.x] = value;
}

__global__ void maskTooNarrow(unsigned *out) {
    out[threadIdx.x] = __ballot_sync(0xff, 1); // error: sync
}

__global__ void readsALaneThatLeft(int *out, int n) {
    if (threadIdx.x >= n) return;
    int value = 1;
    for (int d = 16; d > 0; d /= 2) value += __shfl_down_sync(FULL, value, d); // error: sync
    if (threadIdx.x == 0) *out = value;
}

__global__ void oddWidth(int *out) {
    out[threadIdx.x] = __shfl_sync(FULL, 1, 0, 12); // error: sync
}

__global__ void syncwarpAgainstBarrier(int *out) {
    if (threadIdx.x < 8) __syncwarp(); // error: sync
    __syncthreads();
    out[threadIdx.x] = 1;
}

__global__ void neverUnlocks(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) {} // error: sync
}

__global__ void waitsForAllBlocks(volatile int *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd((int *)arrived, 1);
        while (*arrived < gridDim.x) {} // error: sync
    }
    __syncthreads();
}

__global__ void syncsAPlainGrid() {
    cooperative_groups::this_grid().sync(); // error: sync
}

int main() {
    syncsAPlainGrid<<<2, 32>>>();
    recover();
    returnsEarly<<<1, 64>>>(zeros<int>(64), 40);
    skipsAndWorksOn<<<1, 64>>>(zeros<int>(64));
    oneInEachBranch<<<1, 64>>>(zeros<int>(64));
    unequalTrips<<<1, 64>>>(zeros<int>(64));
    maskTooWide<<<1, 32>>>(zeros<int>(32));
    maskTooNarrow<<<1, 32>>>(zeros<unsigned>(32));
    readsALaneThatLeft<<<1, 32>>>(zeros<int>(1), 20);
    oddWidth<<<1, 32>>>(zeros<int>(32));
    syncwarpAgainstBarrier<<<1, 32>>>(zeros<int>(32));
    finish();
    neverUnlocks<<<2, 64>>>(zeros<int>(1));
    recover();
    waitsForAllBlocks<<<1000, 1024>>>(zeros<int>(1));
    recover();
}
