// Thrust where the elements, the initial value and the operator have different types, and its unstable partition.
#include <cstdio>
#include <thrust/adjacent_difference.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>

struct Halve { __host__ __device__ double operator()(float x) const { return x / 2.0; } };
struct IsThird { __host__ __device__ bool operator()(int x) const { return x % 3 == 0; } };

template <template <class...> class Vector> void tour(int n) {
    Vector<float> reals(n, 1.5f);
    printf("%d %d %d\n", thrust::reduce(reals.begin(), reals.end(), 0), thrust::reduce(reals.begin(), reals.end(), 0, thrust::plus<float>()),
           thrust::transform_reduce(reals.begin(), reals.end(), Halve(), 0, thrust::plus<double>()));

    Vector<unsigned char> bytes(n);
    Vector<int> numbers(n);
    thrust::sequence(bytes.begin(), bytes.end(), 200, -1);
    thrust::adjacent_difference(bytes.begin(), bytes.end(), numbers.begin());
    printf("%d\n", (int)numbers[1]);

    thrust::sequence(numbers.begin(), numbers.end());
    const long kept = thrust::partition(numbers.begin(), numbers.end(), IsThird()) - numbers.begin();
    printf("%ld: %d %d %d %d\n", kept, (int)numbers[1], (int)numbers[kept], (int)numbers[kept + 1], (int)numbers[n - 1]);
}

int main() {
    for (int n : {7, 10000}) {
        tour<thrust::device_vector>(n);
        tour<thrust::host_vector>(n);
    }
}
