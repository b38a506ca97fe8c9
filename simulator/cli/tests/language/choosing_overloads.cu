// Deduction from an overloaded name, and the choices between members, free functions and conversions.
#include <cstdio>
#include <functional>
#include <initializer_list>
#include <sstream>

int scale(int x) { return 2 * x; }
double scale(double x, double y) { return x * y; }
long scale(char *) noexcept { return 5; }
template <class R> R on_int(R (*f)(int)) { return f(4); }
template <class A, class B> double on_two(double (&f)(A, B)) { return f(1.5, 3); }
template <class R, class T> R on_pointer(R (*f)(T *)) { return f(nullptr); }
template <class T> T with_value(T x, T (*f)(T)) { return f(x); }
struct Cell {
    int get() { return 1; }
    long get() const { return 2; }
};
template <class R, class C> R on_const(R (C::*f)() const) { return (C().*f)(); }

template <class T> int narrowest(T) { return 1; }
template <class T> int narrowest(T *) { return 2; }

struct Log {
    template <class T> int operator<<(const T &) { return 1; }
};
template <class T> struct Box {};
template <class T> int operator<<(Log &, const Box<T> &) { return 2; }

// A stream's own `<<` belongs to its base, so it is no nearer than these.
enum Colour { red };
std::ostream &operator<<(std::ostream &out, Colour) { return out << "red"; }
struct Metres {
    operator int() const { return 7; }
};
std::ostream &operator<<(std::ostream &out, const Metres &) { return out << "7m"; }

struct Source;
struct Target {
    int from;
    explicit Target(int from) : from(from) {}
    Target(const Source &) : from(1) {}
};
struct Source {
    operator Target() { return Target(2); }
};
struct Handle {
    operator bool() const { return true; }
    operator const char *() const { return "ab"; }
};

struct Tree {
    int depth = 0;
    Tree() {}
    Tree(std::initializer_list<Tree> children) : depth(children.begin()->depth + 1) {}
};

struct Span {
    explicit Span(bool) {}
};
int match(std::function<bool(int)>) { return 1; }
int match(std::function<Span(int)>) { return 2; }
int call(void (*)()) { return 1; }
int call(std::function<void()>) { return 2; }

template <class... A> int after_pack(A..., int last) { return 10 * sizeof...(A) + last; }
template <auto N> struct Constant {};
template <class T, T N> int width(Constant<N>) { return sizeof(T); }
template <class F> struct IsConst { enum { value = 0 }; };
template <class R> struct IsConst<R() const> { enum { value = 1 }; };

int null(long) { return 1; }
int null(const char *, int = 0) { return 2; }

namespace events {
struct Click {};
int listen(void (*)(Click)) { return 3; }
}
void on_click(events::Click) {}

int promoted(int) { return 1; }
int promoted(unsigned) { return 2; }
struct Bits { unsigned long narrow : 31, word : 32; };

int main() {
    Bits bits{};
    printf("%d %d %d\n", listen(on_click), promoted(+bits.narrow), promoted(+bits.word));
    printf("%d %g %ld %d %ld\n", on_int(scale), on_two(scale), on_pointer(&scale), with_value(3, scale), on_const(&Cell::get));
    int (*pointer)(int *) = narrowest;
    Log log;
    printf("%d %d %d\n", pointer(nullptr), log << 1, log << Box<int>());
    std::ostringstream text;
    text << red;
    text << Metres();
    puts(text.str().c_str());
    Source source;
    const Source fixed{};
    Target a = source, b = fixed;
    printf("%d %d %c\n", a.from, b.from, *Handle());
    Tree leaf, parent{leaf};
    printf("%d %d %d\n", parent.depth, match([](int) { return true; }), call([&] {}));
    printf("%d %d %d\n", after_pack(3), after_pack<int, char>(1, 'a', 4), width(Constant<'a'>()));
    printf("%d %d %d\n", IsConst<int()>::value, IsConst<int() const>::value, null(__null));
}
