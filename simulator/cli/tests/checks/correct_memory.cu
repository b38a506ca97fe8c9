// Uses of memory that must raise nothing.
#include "support.h"

struct Padded { char tag; double value; short count; };
struct Flags { unsigned low : 3, high : 9; };

__global__ void copiesPadding(Padded *out, int *bits) {
    __shared__ Padded staged[32];
    Padded mine;
    mine.tag = 'a', mine.value = threadIdx.x, mine.count = 2;
    staged[threadIdx.x] = mine;
    __syncthreads();
    out[threadIdx.x] = staged[31 - threadIdx.x];
    Flags flags[2];
    flags[threadIdx.x % 2].low = 5;
    flags[threadIdx.x % 2].high = 300;
    bits[threadIdx.x] = flags[threadIdx.x % 2].low + flags[threadIdx.x % 2].high;
}

__global__ void neighbouringBytes(unsigned char *bytes, unsigned *words) {
    __shared__ unsigned packed[16];
    ((unsigned char *)packed)[threadIdx.x] = threadIdx.x;
    bytes[globalId()] += 1;
    __syncthreads();
    if (threadIdx.x < 16) words[blockIdx.x * 16 + threadIdx.x] = packed[threadIdx.x];
}

__global__ void transposesAnUnsetEdge(const int *in, int *out, int n) {
    __shared__ int tile[8][9];
    int x = threadIdx.x, y = threadIdx.y;
    if (x < n && y < n) tile[y][x] = in[y * n + x];
    __syncthreads();
    int value = tile[x][y];
    if (x < n && y < n) out[y * n + x] = value;
}

__global__ void eitherArray(int *a, int *b) {
    __shared__ int s[32];
    int local[1];
    int t = threadIdx.x, *chosen = t % 4 == 0 ? a + t : t % 4 == 1 ? b + t : t % 4 == 2 ? s + t : local;
    *chosen = t;
    a[t] = *chosen + 1;
}

__global__ void pointsBeforeTheStart(const int *in, int *out) {
    const int *oneBased = in - 1;
    for (long k = 1; k <= 4; k++) out[threadIdx.x] += oneBased[k];
}

__global__ void globalMemoryAcrossABarrier(int *data) {
    int base = blockIdx.x * blockDim.x, t = threadIdx.x;
    for (int d = blockDim.x / 2; d > 0; d /= 2) {
        if (t < d) data[base + t] += data[base + t + d];
        __syncthreads();
    }
}

struct Tagged { char tag; int value; };

__global__ void shufflesPaddedWords(int *out) {
    Tagged mine;
    mine.tag = threadIdx.x, mine.value = 100;
    int words[2];
    memcpy(words, &mine, sizeof mine);
    for (int &word : words) word = __shfl_xor_sync(FULL, word, 1);
    memcpy(&mine, words, sizeof mine);
    out[threadIdx.x] = mine.tag + mine.value;
}

__global__ void addsSubnormals(float *sum) { atomicAdd(sum, 1e-40f); }

__device__ int depth(int n, int *trail) {
    int here[2] = {n, trail[0]};
    return n == 0 ? trail[1] : depth(n - 1, here) + here[0];
}

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }

__global__ void callsAndHeap(int *out) {
    int t = threadIdx.x, start[2] = {0, 0};
    int (*pick[2])(int) = {twice, square};
    int *cell = new int[2];
    memset(cell, 0, 2 * sizeof(int));
    cell[1] += depth(t % 5, start);
    out[t] = cell[1] * 1000 + pick[t % 2](t);
    delete[] cell;
}

int main() {
    Padded *padded = unset<Padded>(32), back[32];
    int *bits = zeros<int>(32), *turned = zeros<int>(25), *a = zeros<int>(32), *four = zeros<int>(32);
    int *ones = ramp(256, 1, 0), *called = zeros<int>(32);
    unsigned *words = zeros<unsigned>(48);
    copiesPadding<<<1, 32>>>(padded, bits);
    neighbouringBytes<<<3, 64>>>(zeros<unsigned char>(200) + 3, words);
    transposesAnUnsetEdge<<<1, dim3(8, 8)>>>(ramp(25, 0, 1), turned, 5);
    eitherArray<<<1, 32>>>(a, zeros<int>(32));
    pointsBeforeTheStart<<<1, 32>>>(ramp(4, 1, 1), four);
    globalMemoryAcrossABarrier<<<2, 128>>>(ones);
    callsAndHeap<<<1, 32>>>(called);
    int *swapped = zeros<int>(32);
    float *flushed = zeros<float>(1);
    shufflesPaddedWords<<<1, 32>>>(swapped);
    addsSubnormals<<<1, 32>>>(flushed);
    cudaMemcpy(back, padded, sizeof back, cudaMemcpyDeviceToHost);
    Padded first = back[0];
    assert(first.value == 31 && first.count == 2 && bits[1] == 305 && words[17] == 0x07060504);
    assert(turned[1] == 5 && a[6] == 7 && a[7] == 8 && four[9] == 10 && ones[128] == 128);
    assert(swapped[4] == 105 && *flushed == 0);
    assert(called[3] == (6 + 2) * 1000 + 9 && called[10] == 20);
}
