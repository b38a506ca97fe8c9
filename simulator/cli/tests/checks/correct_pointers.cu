// Pointers into rows, fields and vectors that must raise nothing.
#include <algorithm>
#include <array>
#include <vector>
#include "support.h"

struct Body { float position[3]; float mass; };
struct Packet { int length; char data[1]; };

__global__ void walks(float *out) {
    __shared__ float tile[16][8], stages[2][8][8];
    int t = threadIdx.x, warp = t / 32, stage = blockIdx.x % 2;
    float *whole = tile[0], *lower = tile[8], *own = tile[4 * warp], *from_element = &tile[warp][0];
    whole[t] = t;
    lower[t] = t;
    ((float *)stages[stage])[t] = t;
    __syncthreads();
    out[t] = own[t % 32] + from_element[t] + stages[stage][t / 8][t % 8];
    const float *row = tile[warp], *end = row + 8;
    for (const float *at = row; at < end; at++) out[t] += *at;
    for (int y = 0; y < 4; y++) {
        const float *either = y % 2 ? tile[y] : whole;
        out[t] += either[y % 2 ? 7 : 100];
    }
}

// Every vector gets a part of one allocation.
template <class T> struct Pool {
    typedef T value_type;
    static inline char *next = (char *)malloc(4096);
    T *allocate(size_t count) { return (T *)((next += count * sizeof(T)) - count * sizeof(T)); }
    void deallocate(T *, size_t) {}
};

float total(const float *values, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}

int main(int argc, char **) {
    walks<<<1, 64>>>(zeros<float>(64));
    finish();

    Body bodies[4];
    memset(bodies[0].position, 0, sizeof bodies);
    memcpy(bodies[1].position, bodies[0].position, sizeof bodies[1].position);
    float matrix[4][4];
    for (int y = 0; y < 4; y += 2) memset(matrix[y], 0, 2 * sizeof matrix[y]);
    for (int y = 0; y < 4; y += 2) assert(total(matrix[y], 8) == 0);
    std::array<int, 4> four;
    int *end = &four[3 + argc];
    std::fill(&four[0], end, 1);
    assert(end[-1] == 1);
    Packet *packet = (Packet *)malloc(64);
    strcpy(packet->data, "longer than one");

    std::vector<int> values;
    values.reserve(16);
    int *stable = values.data();
    for (int i = 0; i < 6; i++) values.push_back(i);
    values.insert(values.begin() + 1, 3, 9);
    values.erase(values.begin());
    values.resize(12, 7);
    assert(stable[11] == 7 && &values[values.size()] - stable == 12);
    values.assign(stable, stable);
    values.assign(16, 1);
    assert(stable[15] == 1);

    std::vector<int, Pool<int>> first, second(4, 2);
    first.reserve(4);
    second.clear();
    first.push_back(3);
    assert(first[0] == 3);
}
