// Valid forms that few programs use, and the life of an exception.
#include <cstdio>
#include <new>

struct Twice {
    int get() const & { return 1; }
    int get() && { return 2; }
    Twice &operator=(const Twice &) & = default;
};
template <class... F> struct Overloaded : F... {
    Overloaded(F... parts) : F(parts)... {}
    using F::operator()...;
};
namespace pair { int left = 1, right = 2; }
using pair::left, pair::right;
static union { int whole; unsigned char low; };
enum class Level : char {};
template <class T, size_t N> size_t length(const T (&)[N]) { return N; }
typedef __attribute__((aligned(16))) struct { float x, y, z, w; } Wide;
struct Roomy { char tag; int value __attribute__((aligned)); };

struct Loud { int id; ~Loud() { printf("-%d ", id); } };
struct Base { virtual ~Base() {} };
struct Derived : Base {};
struct Catches { ~Catches() { try { throw 'c'; } catch (char) { printf("inner "); } } };
int guarded() try { Catches catches; throw 3; } catch (int code) { return code; }

int main() {
    Twice twice;
    Overloaded both{[](int) { return 'i'; }, [](double) { return 'd'; }};
    whole = 0x107;
    printf("%d%d %c%c %d %d %d %zu %zu %zu\n", twice.get(), Twice().get(), both(1), both(1.0), left + right, low, (int)Level{5}, length({1, 2, 3}), alignof(Wide), sizeof(Roomy));

    for (int left = 3; int shown = left; left--) printf("%d ", shown);
    int *listed = new int[]{4, 5, 6}, **cell = new (int *), *calm = new (std::nothrow) int(7), source[] = {8, 9};
    auto [first, second] = source;
    first = 0;
    printf("%d %d %d %d\n", listed[2], *calm, source[0] + second, [one{1}, two(2)]() noexcept(true) { return one + two; }());
    delete[] listed, delete cell, delete calm;
    delete[] new float[3][4]();
    ::operator delete(::operator new(8));

    try { throw Loud{1}; } catch (const Loud &) { printf("caught "); }
    try {
        try { throw Loud{2}; } catch (...) {
            try { throw 2.5; } catch (double) { printf("nested "); }
            throw;
        }
    } catch (Loud &again) { printf("again%d ", again.id); }
    Derived derived;
    try { throw &derived; } catch (const Base *base) { printf("%d ", base == &derived); }
    try { listed = new int[1UL << 46]; } catch (const std::bad_alloc &error) { printf("%s ", error.what()); }
    printf("%d\n", guarded());
}
