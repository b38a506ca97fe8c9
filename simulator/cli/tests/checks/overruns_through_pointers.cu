// Overruns of a row, a field or a vector's elements that go through a pointer, a reference or a library function.
#include <algorithm>
#include <array>
#include <vector>
#include "support.h"

struct Body {
    float position[3], mass;
    __device__ float &operator[](int axis) { return position[axis]; }
};
struct Person { int id; char name[8]; int marks[4]; int age; };

__device__ float total(const float *values, int last) {
    float sum = 0;
    for (int i = 0; i <= last; i++) sum += values[i]; // warning: out-of-bounds
    return sum;
}

__global__ void rows_and_fields(Body *bodies, float *out) {
    __shared__ float tile[8][8];
    int t = threadIdx.x;
    tile[t / 8][t % 8] = t;
    __syncthreads();
    if (t >= 4) return;
    const float *row = tile[t];
    for (int x = 0; x <= 8; x++) out[t] += row[x]; // warning: out-of-bounds
    out[t] += total(bodies[t].position, 3);
    out[t] += bodies[t][3 + t / 4]; // warning: out-of-bounds
    float *position = bodies[t].position;
    for (int axis = 0; axis <= 3; axis++) position[axis] += 1; // warning: out-of-bounds
}

void number(float *values, int count) {
    for (int i = 0; i < count; i++) values[i] = i; // warning: out-of-bounds
}

int main(int argc, char **) {
    rows_and_fields<<<1, 64>>>((Body *)zeros<float>(16), zeros<float>(4));
    finish();

    int grid[4][4] = {};
    auto &second = grid[1];
    second[3 + argc] = 1; // warning: out-of-bounds
    std::array<std::array<int, 4>, 4> nested{};
    nested[1][3 + argc] = 1; // warning: out-of-bounds

    Person person = {};
    strcpy(person.name, "Alexandra"); // warning: out-of-bounds
    sprintf(person.name, "guest%d", 1000 + argc); // warning: out-of-bounds
    strcpy(person.name, "Ada");
    strcat(person.name, " King"); // warning: out-of-bounds
    memset(person.marks, 0, 5 * sizeof(int)); // warning: out-of-bounds
    cudaMemcpy(person.marks, zeros<int>(5), 5 * sizeof(int), cudaMemcpyDefault); // warning: out-of-bounds

    std::vector<float> reserved;
    reserved.reserve(8);
    number(reserved.data(), 8);
    std::vector<int> ones(8, 1), copy;
    copy.reserve(8);
    std::copy(ones.begin(), ones.end(), copy.begin()); // warning: out-of-bounds
    int *first = ones.data();
    ones.resize(4);
    grid[0][0] = first[6]; // warning: out-of-bounds
    std::vector<int> stack = {1, 2, 3};
    int &top = stack.back();
    stack.pop_back();
    grid[0][1] = top; // warning: out-of-bounds
}
