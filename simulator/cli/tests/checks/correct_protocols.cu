// Ways for threads to communicate that must raise nothing, and must not hang.
#include "support.h"

__device__ void lock(int *mutex) {
    while (atomicCAS(mutex, 0, 1) != 0) {}
    __threadfence();
}

__device__ void unlock(int *mutex) {
    __threadfence();
    atomicExch(mutex, 0);
}

__global__ void everyLaneLocks(int *mutex, int *count) {
    lock(mutex);
    *count += 1;
    unlock(mutex);
}

__global__ void lockInsideTheLoop(int *mutexes, volatile int *counts) {
    int bin = threadIdx.x % 3;
    for (bool done = false; !done;) {
        if (atomicExch(&mutexes[bin], 1) == 0) {
            counts[bin] = counts[bin] + 1;
            __threadfence();
            atomicExch(&mutexes[bin], 0);
            done = true;
        }
    }
}

__global__ void blockHoldsTheLock(int *mutex, int *data) {
    if (threadIdx.x == 0) lock(mutex);
    __syncthreads();
    data[threadIdx.x] += 1;
    __syncthreads();
    if (threadIdx.x == 0) unlock(mutex);
}

__global__ void sharedLock(int *out) {
    __shared__ int mutex, count;
    if (threadIdx.x == 0) mutex = count = 0;
    __syncthreads();
    while (atomicCAS(&mutex, 0, 1) != 0) {}
    __threadfence_block();
    count++;
    __threadfence_block();
    atomicExch(&mutex, 0);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = count;
}

// Each block waits for the next one, which has not started.
__global__ void chain(volatile int *ready, int *sums) {
    int b = blockIdx.x, later = 0;
    if (b + 1 < gridDim.x) {
        while (ready[b + 1] == 0) {}
        __threadfence();
        later = sums[b + 1];
    }
    sums[b] = later + 1;
    __threadfence();
    ready[b] = 1;
}

__global__ void laneWaitsForALaterLane(int *out) {
    __shared__ volatile int flag, message;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (!flag) {}
        *out = message;
    } else if (threadIdx.x == 7) {
        message = 42;
        __threadfence_block();
        flag = 1;
    }
}

__global__ void lastBlockSums(int *partial, unsigned *tickets, int *total) {
    __shared__ bool last;
    partial[globalId()] = 2;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) last = atomicAdd(tickets, 1) == gridDim.x - 1;
    __syncthreads();
    if (!last) return;
    for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x) atomicAdd(total, partial[i]);
    if (threadIdx.x == 1) *tickets = 0;
}

__global__ void everyThreadTakesATicket(int *partial, int *tickets, int *total) {
    partial[globalId()] = 2;
    __threadfence();
    if (atomicAdd(tickets, 1) != 127) return;
    for (int i = 0; i < 128; i++) *total += partial[i];
}

__global__ void readsTheFlagAgain(volatile int *flag, int *out) {
    if (threadIdx.x == 32) *flag = 7;
    if (threadIdx.x != 0) return;
    while (*flag == 0) {}
    *out = *flag;
}

__global__ void gridBarrier(int *data, int *arrived, int *out) {
    data[globalId()] = globalId();
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {}
    }
    __syncthreads();
    out[globalId()] = data[gridDim.x * blockDim.x - 1 - globalId()];
}

__device__ void atomicMaxFloat(float *address, float value) {
    int *bits = (int *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (assumed != old);
}

__global__ void guessThenConfirm(float *largest, int *best) {
    atomicMaxFloat(largest, globalId() * 0.5f);
    if (globalId() > *best) atomicMax(best, globalId());
}

int main() {
    int *count = zeros<int>(1), *counts = zeros<int>(3), *data = zeros<int>(64), *perBlock = zeros<int>(2);
    everyLaneLocks<<<3, 64>>>(zeros<int>(1), count);
    lockInsideTheLoop<<<2, 96>>>(zeros<int>(3), counts);
    blockHoldsTheLock<<<5, 64>>>(zeros<int>(1), data);
    sharedLock<<<2, 96>>>(perBlock);
    int *sums = zeros<int>(20), *message = zeros<int>(1), *total = zeros<int>(1), *mirrored = zeros<int>(256);
    chain<<<20, 1>>>(zeros<int>(20), sums);
    laneWaitsForALaterLane<<<1, 32>>>(message);
    lastBlockSums<<<9, 64>>>(zeros<int>(9 * 64), zeros<unsigned>(1), total);
    gridBarrier<<<4, 64>>>(zeros<int>(256), zeros<int>(1), mirrored);
    int *lastThreadsSum = zeros<int>(1);
    everyThreadTakesATicket<<<2, 64>>>(zeros<int>(128), zeros<int>(1), lastThreadsSum);
    int *flagValue = zeros<int>(1);
    readsTheFlagAgain<<<1, 64>>>(zeros<int>(1), flagValue);
    float *largest = zeros<float>(1);
    int *best = zeros<int>(1);
    guessThenConfirm<<<3, 64>>>(largest, best);
    finish();
    assert(*count == 192 && counts[2] == 64 && data[63] == 5 && perBlock[1] == 96);
    assert(sums[0] == 20 && *message == 42 && *total == 9 * 128 && mirrored[0] == 255);
    assert(*largest == 95.5f && *best == 191 && *lastThreadsSum == 256 && *flagValue == 7);
}
