// A default capture takes `this` only for a member that needs it, and a constant only for its address.
#include <algorithm>
#include <cstdio>

struct Base {
    int inherited = 1;
    int describe() const { return 2; }
};
struct Widget : Base {
    int field = 3;
    static const int constant = 4;
    static int helper() { return 5; }
    int max() { return 6; }
    int describe() const { return 7; }
    template <class T> int generic(T t) { return field + t; }
    template <class F> void show(F f) { printf("%zu:%d ", sizeof f, f()); }

    void run() {
        char a = 1, b = 2;
        show([=] { return +a; });
        show([&] { return 0; });
        show([=] { return constant + helper() + std::max(a, b); });
        show([=] { return (int)sizeof(field) + (int)sizeof(*this); });
        show([=] { int field = 9; return field; });
        printf("\n");
        show([=] { return field; });
        show([&] { return this->field; });
        show([=] { return inherited; });
        show([=] { return max(); });
        show([=] { return generic(1); });
        show([=] { return Base::describe(); });
        show([=] { return [=] { return field; }(); });
        show([=] { return [this] { return 0; }(); });
        show([=] { return [=](auto x) { return x + field; }(1); });
        printf("\n");
        // Captures are laid out in the order of their first uses.
        show([=] { return a + b + field; });
        show([=] { return a + field + b; });
        printf("\n");
    }
};

float read(const float *value) { return *value; }

template <class T> int through_reference(T &value) { return value; }

int main() {
    Widget().run();
    const float alpha = 1.5f;
    constexpr int count = 3;
    const auto by_reference = [&] { return &alpha; };
    const auto by_copy = [=] { return read(&alpha); };
    const auto by_name = [&count] { return &count; };
    const auto by_value = [=] { int cells[count]; return sizeof cells; };
    const auto nested = [&] { return [&] { return &count; }(); };
    printf("%d %g %d %zu %d\n", by_reference() == &alpha, by_copy(), by_name() == &count, by_value(), nested() == &count);
    printf("%zu %zu %zu %zu\n", sizeof by_reference, sizeof by_copy, sizeof by_name, sizeof by_value);
    printf("%d\n", [&] { return through_reference(count); }());
    const auto plain = [] { return 8; };
    const bool is_set = plain;
    printf("%d %d\n", is_set, (*plain)());
}
