// Forms that the parser can read only by knowing more than the tokens say.
#include <cstdio>
#include <initializer_list>

struct Narrow {
    typedef char y;
    static const int factor = 3;
};
template <class T> struct Traits { typedef T x; };
struct Valued { enum : int { z = 5 }; };

template <class... T> struct alignas(T...) Storage { char byte; };
template <int... N> struct Padded { char byte alignas(N...); };
struct alignas(0) Plain { short value; };

typedef void Nothing;
int none(Nothing) { return 1; }
int grouped(int (a), int ((b)), int (f)(int)) { return f(a + b); }
struct Node { int cells [[maybe_unused]] [2]; };
static __thread int per_thread = 6;

int note(int step) { return printf("%d ", step), step; }
int (*pick(int step))(int) { return note(step), note; }

struct Range {
    int cells[2] = {1, 2};
    int *begin(int) { return nullptr; }
};
int *begin(Range &range) { return range.cells; }
int *end(Range &range) { return range.cells + 2; }

int main() {
    int value = 300, *p = &value;
    printf("%d %d %d\n", (Traits<Narrow>::x::y)*p, 88 / (Traits<Narrow>::x::y)*p * 2, (Traits<Narrow>::x::y)-value * 2);
    printf("%d %d\n", (Traits<Narrow>::x::factor) * value, (Traits<Valued>::x::z) - value);
    printf("%zu %zu %zu %zu\n", alignof(Storage<char, int, double>), alignof(Storage<>), alignof(Padded<4, 32>), alignof(Plain));
    void *bytes = &value;
    printf("%d %d %d\n", (*(unsigned char((*)[4]))bytes)[1], none(), per_thread);
    grouped(1, 2, note);
    pick(4)(note(5));
    Node *node = new struct Node;
    delete node;
    for ([[maybe_unused]] int each : {1, 2}) printf("- ");
    Range range;
    for (int each : range) note(each);
    long (in_brackets)(4);
    note(in_brackets);
    bool is_null(nullptr);
    printf("%d\n", is_null);
}
