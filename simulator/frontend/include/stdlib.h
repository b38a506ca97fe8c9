#pragma once
#include <sys/types.h>
#include <warpsim/intrinsics.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

__host__ __device__ void *malloc(size_t size);
__host__ __device__ void free(void *pointer);
// For <vector>: the bytes that its elements take, and those that it has allocated.
void __ws_vector_size(const void *elements, size_t size, size_t capacity);
// The compiler calls this before it passes a struct's array to a library function.
void __ws_field(const void *field, size_t size, size_t struct_size);
void *calloc(size_t count, size_t size);
void *realloc(void *pointer, size_t size);
// Every block is aligned to 256 bytes at least.
inline void *aligned_alloc(size_t, size_t size) { return malloc(size); }
inline void *memalign(size_t, size_t size) { return malloc(size); }
inline int posix_memalign(void **out, size_t, size_t size) { return (*out = malloc(size)) ? 0 : 12; }

int rand();
void srand(unsigned seed);
int rand_r(unsigned *state);
inline long random() { return rand(); }
inline void srandom(unsigned seed) { srand(seed); }
unsigned long __ws_rand48();
void srand48(long seed);
inline double drand48() { return __ws_rand48() / 281474976710656.0; }
inline long lrand48() { return __ws_rand48() >> 17; }
inline long mrand48() { return (int)(__ws_rand48() >> 16); }

long strtol(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
double strtod(const char *text, char **end);
float strtof(const char *text, char **end);
inline long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
inline unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
inline long double strtold(const char *text, char **end) { return strtod(text, end); }
inline int atoi(const char *text) { return (int)strtol(text, nullptr, 10); }
inline long atol(const char *text) { return strtol(text, nullptr, 10); }
inline long long atoll(const char *text) { return strtol(text, nullptr, 10); }
inline double atof(const char *text) { return strtod(text, nullptr); }

__host__ __device__ inline int abs(int n) { return __ws_abs(n); }
__host__ __device__ inline long abs(long n) { return __ws_abs(n); }
__host__ __device__ inline long long abs(long long n) { return __ws_abs(n); }
__host__ __device__ inline long labs(long n) { return abs(n); }
__host__ __device__ inline long long llabs(long long n) { return abs(n); }
struct div_t { int quot, rem; };
struct ldiv_t { long quot, rem; };
inline div_t div(int a, int b) { return {a / b, a % b}; }
inline ldiv_t ldiv(long a, long b) { return {a / b, a % b}; }

char *getenv(const char *name);
int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
int putenv(char *entry);
// A simulated program starts no process.
int system(const char *command);

void abort();
void _Exit(int status);
// A number for the line that is running. Given to `__ws_terminate`, it is the line that is blamed.
int __ws_this_line();
void __ws_terminate(const char *what, int line);
int atexit(void (*handler)());
void exit(int status);

__host__ __device__ void *memcpy(void *to, const void *from, size_t size);

// A merge sort, so that equal elements keep their order as they do under glibc.
inline void __ws_merge_sort(char *base, size_t count, size_t size, char *spare,
                            int (*compare)(const void *, const void *)) {
    if (count < 2) return;
    char *left = base, *middle = base + count / 2 * size, *right = middle, *end = base + count * size;
    __ws_merge_sort(left, count / 2, size, spare, compare);
    __ws_merge_sort(right, count - count / 2, size, spare, compare);
    char *out = spare;
    for (; left < middle; out += size) {
        bool from_left = right == end || compare(left, right) <= 0;
        memcpy(out, from_left ? left : right, size);
        if (from_left) left += size;
        else right += size;
    }
    memcpy(base, spare, out - spare);
}

inline void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *spare = (char *)malloc(count * size);
    __ws_merge_sort((char *)base, count, size, spare, compare);
    free(spare);
}

inline void *bsearch(const void *key, const void *base, size_t count, size_t size,
                     int (*compare)(const void *, const void *)) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        char *element = (char *)base + middle * size;
        int order = compare(key, element);
        if (order == 0) return element;
        if (order < 0) high = middle;
        else low = middle + 1;
    }
    return nullptr;
}

namespace std {
using ::malloc; using ::free; using ::calloc; using ::realloc; using ::aligned_alloc; using ::rand;
using ::srand; using ::strtol; using ::strtoul; using ::strtod; using ::strtof; using ::strtoll;
using ::strtoull; using ::strtold; using ::atoi; using ::atol; using ::atoll; using ::atof; using ::abs;
using ::labs; using ::llabs; using ::div_t; using ::ldiv_t; using ::div; using ::ldiv; using ::getenv;
using ::system; using ::abort; using ::_Exit; using ::atexit; using ::exit; using ::qsort; using ::bsearch;
}
