// User-defined literals, conversion templates, deduction guides and the rarer captures.
#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

constexpr unsigned long long operator""_KiB(unsigned long long count) { return count << 10; }
constexpr double operator"" _percent(long double part) { return part / 100; }
constexpr int operator""_digit(char c) { return c - '0'; }
size_t operator""_length(const char *, size_t size) { return size; }
static_assert(0x10_KiB == 16384 && '7'_digit == 7);

struct Untyped {
    void *memory;
    template <class T> operator T *() const { return (T *)memory; }
};
struct Setting {
    double value;
    template <class T> operator T() const { return T(value); }
    operator char() const { return '!'; }
};
int whole(int value) { return value; }

template <class T> struct Box { T held; };
struct Wraps { template <class T> explicit operator Box<T>() const { return {T(6.5)}; } };
template <class T> Box(T) -> Box<T>;
Box(const char *) -> Box<std::string>;
template <class... F> struct Visitor : F... {};
template <class... F> Visitor(F...) -> Visitor<F...>;

struct Counter {
    int count = 1;
    auto snapshot() { return [*this] { return count; }; }
    auto view() { return [=] { return count; }; }
};
template <class... T> auto later(T... values) { return [=] { return (0 + ... + values); }; }
template <class... T> void bump(T &...values) { [&values...] { (++values, ...); }(); }

int main() {
    using namespace std::literals;
    char buffer[2_KiB];
    auto wait = 1min + 2s + 250ms;
    printf("%zu %g %zu %ld %g\n", sizeof buffer, 12.5_percent, "warp" "s"_length, (long)wait.count(), (double)(1.5us).count());
    printf("%s %zu %zu\n", ("a"s + "b").c_str(), "a\0b"s.size(), "lane"sv.size());

    float numbers[] = {1.5f, 2.5f};
    const float *typed = Untyped{numbers};
    Setting setting{3.75};
    float real = setting;
    char sign = setting;
    printf("%g %g %d %c %ld\n", typed[1], real, whole(setting), sign, static_cast<long>(setting));

    Box number{2.5}, other{1.5};
    Box text{"guide"};
    printf("%d ", static_cast<Box<int>>(Wraps()).held);
    Visitor one{[](int x) { return x + 1; }};
    std::vector copy(numbers, numbers + 2);
    std::tuple three(1, 2.5, 'c');
    printf("%g %zu %d %g %c\n", number.held + other.held, text.held.size(), one(1), copy[1], std::get<2>(three));

    Counter counter;
    auto snapshot = counter.snapshot();
    auto view = counter.view();
    counter.count = 5;
    int a = 1, b = 2, c = 7, d = 8;
    bump(a, b);
    printf("%d %d %d %d %d%d ", snapshot(), view(), later(1, 2, 3)(), later()(), a, b);
    std::tie(a, b) = std::tie(c, d);
    printf("%d%d\n", a, b);
}
