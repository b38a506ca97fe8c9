// Types and categories that choose an overload or a specialisation.
#include <cstdio>
#include <functional>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
using namespace std;

#define SAME(A, ...) static_assert(is_same_v<A, __VA_ARGS__>, #__VA_ARGS__)
template <class T, class = void> constexpr bool has_type = false;
template <class T> constexpr bool has_type<T, void_t<typename T::type>> = true;
template <class T> constexpr bool fits_const = false;
template <class T> constexpr bool fits_const<const T> = true;

struct Item {
    Item() {}
    Item(const Item &) { puts("copied"); }
    Item(Item &&) { puts("moved"); }
    void touch() { puts("touched"); }
    void touch() const { puts("touched as const"); }
};
struct Row { Item items[2]; int count; int grow(int); };
struct Number { operator int() const { return 7; } };
struct Maker { operator Item() { return Item(); } };
struct Flags { unsigned wide : 31; };
struct Alias { int value; int &other; };
enum Small { small };
enum Large { large = 0x100000000 };

static_assert(!fits_const<int &> && !fits_const<int(int)> && fits_const<const int[2]>);
static_assert(!has_type<common_type<bool, int *>> && !has_type<invoke_result<int Row::*, int>> && rank_v<int[][3]> == 2);
static_assert(!is_convertible_v<void (*)(), void *> && !is_invocable_v<decltype(&Row::grow), const Row &, int>);
SAME(int, remove_pointer_t<int *volatile>);
SAME(const void, add_lvalue_reference_t<const void>);
SAME(int (*)(int, ...), decay_t<int(int, ...)>);
SAME(volatile unsigned, make_unsigned_t<volatile int>);
SAME(unsigned long, underlying_type_t<Large>);
SAME(void, common_type_t<void, void>);
SAME(int, common_type_t<Small, Number>);
SAME(const int &, invoke_result_t<int Row::*, const Row *>);
SAME(int &&, invoke_result_t<int Row::*, Row>);

const Item fixed_item() { return {}; }
void which(bool) { puts("bool"); }
void which(const void *) { puts("pointer"); }
int say(int i) { return printf("%d ", i), 0; }

struct Pooled {
    static void *operator new(size_t) noexcept { return nullptr; }
    Pooled() { puts("built"); }
};
struct Sealed {
    int value;
    void operator&() const = delete;
};

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) puts(TEXT(__VA_ARGS__))
#define NOTHING
#define BRACKETS(x) [x]
#define BOTH(x, y) x y
#define CALL(x, ...) f(x, ##__VA_ARGS__)

int main() {
    fixed_item().touch();
    Item from_const = fixed_item(), from_row = Row().items[0];
    Maker maker;
    Item made(maker);
    (true ? made : throw 1).touch();
    which(say);

    int x = 1, y = 2, cells[1] = {};
    say(1)[say(2) + cells] = 0;
    pair<int &, int &>(x, x) = pair<int &, int &>(y, y);
    Flags flags{5};
    printf("%d %d %d %d\n", x, (x ? -1 : flags.wide) < 0, (0, flags.wide) - 6 < 0, x ? Number() : small);

    Alias alias{0, x};
    tuple<int &&, int> pair_of(std::move(x), 0);
    auto [value, other] = alias;
    auto &[expiring, plain] = pair_of;
    const auto [only] = cells;
    SAME(int &, decltype(other));
    SAME(int &&, decltype(expiring));
    SAME(const int, decltype(only));

    printf("%d %d\n", new Pooled == nullptr, new (nothrow) int[size_t(1) << 45]() == nullptr);
    vector<Sealed> sealed(1);
    printf("%d %d\n", sealed.rbegin()->value, ref(sealed[0]).get().value);

    EXPANDED(a NOTHING+b);
    EXPANDED(BRACKETS( a ) BRACKETS(NOTHING a) BRACKETS(a NOTHING) BRACKETS());
    EXPANDED(+BOTH(,b) +BOTH(a,)+ CALL(1) CALL(1,2) CALL(1, 2));
}
