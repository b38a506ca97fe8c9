// Packed fields, pointers to members and a copy of *this in device code.
#include <cstdio>

#pragma pack(push, 1)
struct Record { char tag; int count; float2 at; short pair[2]; };
#pragma pack(pop)

struct Scaler {
    int factor;
    __host__ __device__ int twice(int x) const { return 2 * factor * x; }
    __device__ int apply(int x) const { return [*this](int y) { return factor * y; }(x); }
};

__global__ void update(Record *records, Scaler scaler) {
    int Scaler::*field = &Scaler::factor;
    Record &mine = records[threadIdx.x];
    int (Scaler::*method)(int) const = threadIdx.x % 2 ? &Scaler::twice : &Scaler::apply;
    mine.count += (scaler.*method)(10) + scaler.*field;
    mine.at = make_float2(mine.count, 0.5f);
    mine.pair[1] = mine.at.x + 1;
}

int main() {
    Record *records;
    cudaMallocManaged(&records, 4 * sizeof(Record));
    for (int i = 0; i < 4; i++) records[i].count = i;
    update<<<1, 4>>>(records, Scaler{3});
    cudaDeviceSynchronize();
    for (int i = 0; i < 4; i++) printf("%d %g %d\n", records[i].count, records[i].at.y, records[i].pair[1]);
    cudaFree(records);
}
