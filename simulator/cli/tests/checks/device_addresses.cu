#include "support.h"

__constant__ int weights[4];
__device__ int table[8];

__global__ void overruns(int *data, int *out) {
    __shared__ int first[32], second[32];
    extern __shared__ int dynamic[];
    int local[3] = {};
    int t = threadIdx.x;
    second[t] = 0;
    first[t + 1] = 1;             // error: out-of-bounds
    dynamic[t] = 1;               // error: out-of-bounds
    local[t % 4] = 1;             // error: out-of-bounds
    out[t] = weights[t % 5];      // error: out-of-bounds
    out[t] += data[t - 1];        // error: out-of-bounds
    atomicAdd(&table[t % 9], 1);  // error: out-of-bounds
    ((int4 *)data)[8 + t].x = local[0] + second[t]; // error: out-of-bounds
}

__global__ void rowAboveTheTile(int *out) {
    __shared__ int tile[4][8];
    tile[threadIdx.y][threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.y - 1][threadIdx.x]; // error: out-of-bounds
}

__global__ void wrapsAround(int *data) {
    data[threadIdx.x - 1] = 1; // error: out-of-bounds
}

__global__ void null(int *data) {
    data[threadIdx.x] = 1; // error: out-of-bounds
}

__global__ void misalignedShared(double *out) {
    extern __shared__ int words[];
    double *doubles = (double *)(words + 3);
    doubles[0] = 1; // error: misaligned
    *out = doubles[0];
}

__global__ void hostStack(const int *data, int *out) {
    *out = *data; // error: wrong-space
}

__global__ void leak(int **out) {
    int mine = 3;
    *out = &mine;
}

__global__ void useLeaked(int **in, int *out) {
    *out = **in; // error: wrong-space
}

__global__ void heap(int *out) {
    int *cell = (int *)malloc(sizeof(int));
    *cell = 1;
    free(cell);
    *out = *cell; // error: use-after-free
}

__global__ void readsText(const char *text, int *out) {
    *out = text[0]; // error: wrong-space
}

int main() {
    readsText<<<1, 1>>>("on the host", zeros<int>(1));
    recover();
    overruns<<<1, 32, 32>>>(zeros<int>(32), zeros<int>(32));
    rowAboveTheTile<<<1, dim3(8, 4)>>>(zeros<int>(32));
    finish();
    wrapsAround<<<1, 32>>>(zeros<int>(32));
    recover();
    null<<<1, 32>>>(nullptr);
    recover();
    misalignedShared<<<1, 1, 64>>>(zeros<double>(1));
    recover();
    int onTheStack = 1;
    hostStack<<<1, 1>>>(&onTheStack, zeros<int>(1));
    recover();
    int **pointer = unset<int *>(1);
    leak<<<1, 1>>>(pointer);
    useLeaked<<<1, 1>>>(pointer, zeros<int>(1));
    recover();
    heap<<<1, 1>>>(zeros<int>(1));
    recover();
}
