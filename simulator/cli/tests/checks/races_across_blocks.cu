#include "support.h"

__global__ void shiftInPlace(int *data, int n) {
    int i = globalId();
    int next = i + 1 < n ? data[i + 1] : 0;
    __syncthreads();
    data[i] = next; // error: race
}

__global__ void barrierIsNotGlobal(int *partial, int *total) {
    if (threadIdx.x == 0) partial[blockIdx.x] = blockIdx.x + 1; // error: race
    __syncthreads();
    if (globalId() == 0) *total = partial[0] + partial[1];
}

__global__ void forgotTheBlock(int *out) {
    out[threadIdx.x] = globalId(); // error: race
}

__global__ void clearInsideTheKernel(int *total) {
    if (globalId() == 0) *total = 0;
    __syncthreads();
    atomicAdd(total, 1); // error: race
}

__global__ void plainHistogram(const unsigned char *text, unsigned *bins) {
    bins[text[globalId()] % 4]++; // error: race
}

__global__ void checkThenSet(const int *values, int *largest) {
    int value = values[globalId()];
    if (value > *largest) *largest = value; // error: race
}

__global__ void ticketWithoutFence(volatile int *partial, int *tickets, int *total) {
    partial[blockIdx.x] = 3;
    if (atomicAdd(tickets, 1) == gridDim.x - 1) *total = partial[0] + partial[1]; // error: race
}

__global__ void fenceOfTheBlockOnly(int *partial, int *tickets, int *total) {
    partial[blockIdx.x] = 3;
    __threadfence_block();
    if (atomicAdd(tickets, 1) == gridDim.x - 1) *total = partial[0] + partial[1]; // error: race
}

__global__ void fenceBeforeTheData(int *partial, int *tickets, int *total) {
    __threadfence();
    partial[blockIdx.x] = 3;
    if (atomicAdd(tickets, 1) == gridDim.x - 1) *total = partial[0] + partial[1]; // error: race
}

__global__ void lastThreadReadsTheCount(int *count, int *out) {
    atomicAdd(count, 1);
    __syncthreads();
    if (globalId() == 127) *out = *count; // error: race
}

__global__ void exchangesWhatItRead(int *count) {
    atomicExch(count, *count + 1); // error: race
}

struct Grid { float *cells; };

__global__ void throughALoadedPointer(Grid grid, const float *alias) {
    float left = alias[globalId() / 2];
    grid.cells[globalId()] = left + 1; // error: race
}

__global__ void aliasedArguments(const float *in, float *out) {
    out[globalId()] = in[63 - globalId()] + 1; // error: race
}

__global__ void raiseOneFlag(const int *values, int *found) {
    if (values[globalId()] % 7 == 0) *found = 1; // warning: race
}

int main() {
    shiftInPlace<<<2, 32>>>(ramp(64, 0, 1), 64);
    barrierIsNotGlobal<<<2, 32>>>(zeros<int>(2), zeros<int>(1));
    forgotTheBlock<<<2, 32>>>(zeros<int>(32));
    clearInsideTheKernel<<<2, 32>>>(zeros<int>(1));
    plainHistogram<<<2, 32>>>(ramp<unsigned char>(64, 0, 1), zeros<unsigned>(4));
    checkThenSet<<<2, 32>>>(ramp(64, 1, 1), zeros<int>(1));
    ticketWithoutFence<<<2, 1>>>(zeros<int>(2), zeros<int>(1), zeros<int>(1));
    fenceOfTheBlockOnly<<<2, 1>>>(zeros<int>(2), zeros<int>(1), zeros<int>(1));
    fenceBeforeTheData<<<2, 1>>>(zeros<int>(2), zeros<int>(1), zeros<int>(1));
    lastThreadReadsTheCount<<<4, 32>>>(zeros<int>(1), zeros<int>(1));
    exchangesWhatItRead<<<2, 32>>>(zeros<int>(1));
    float *cells = zeros<float>(64), *both = ramp(64, 0.f, 1.f);
    throughALoadedPointer<<<2, 32>>>(Grid{cells}, cells);
    aliasedArguments<<<2, 32>>>(both, both);
    raiseOneFlag<<<4, 64>>>(ramp(256, 0, 1), zeros<int>(1));
    finish();
}
