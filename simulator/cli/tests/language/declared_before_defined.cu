// Function templates that differ only in what depends on their parameters, each declared before it is defined.
#include <cstdio>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

struct Sized {
    typedef int size_type;
    int size() const { return 3; }
};
struct Counted {
    typedef long count_type;
    long count() const { return 4; }
};

template <class T> auto length(const T &t) -> decltype(t.size());
template <class T> auto length(const T &t) -> decltype(t.count());
template <class U> auto length(const U &u) -> decltype(u.count()) { return 10 * u.count(); }
template <class U> auto length(const U &u) -> decltype(u.size()) { return 100 * u.size(); }

template <class T> typename T::size_type by_result(T);
template <class T> typename T::count_type by_result(T) { return 2; }
template <class T> typename T::size_type by_result(T) { return 1; }

template <class T> int by_parameter(T, typename T::size_type = 0);
template <class T> int by_parameter(T, typename T::count_type = 0);
template <class T> int by_parameter(T, typename T::count_type) { return 2; }
template <class T> int by_parameter(T, typename T::size_type) { return 1; }

template <class T, typename T::size_type = 0> int by_value(T);
template <class T, typename T::count_type = 0> int by_value(T);
template <class T, typename T::count_type> int by_value(T) { return 2; }
template <class T, typename T::size_type> int by_value(T) { return 1; }

// Only a pointer's type can choose between these.
template <class T> int by_pointer(T);
template <class T> long by_pointer(T);
template <class T> long by_pointer(T) { return 2; }
template <class T> int by_pointer(T) { return 1; }

struct Owner {
    template <class T> auto get(T t) -> decltype(t.size());
    template <class T> auto get(T t) -> decltype(t.count());
};
template <class U> auto Owner::get(U u) -> decltype(u.count()) { return 2; }
template <class U> auto Owner::get(U u) -> decltype(u.size()) { return 1; }

// Each of these is one template, however it is spelt.
template <class T> using List = std::vector<T>;
template <class T> using SizeOf = typename T::size_type;
#define DECLARE(name) template <class T> typename T::size_type name(T);
#define DEFINE(name) template <class V> typename V::size_type name(V) { return 7; }
template <class T> List<T> list_of(T);
template <class T> SizeOf<T> aliased(T);
template <class T> auto sum(T a) -> decltype(std::declval<T>() + a);
template <class T> std::enable_if_t<std::is_class<T>::value, int> guarded(T, typename T::size_type);
DECLARE(from_macros)
using namespace std;
template <class T> vector<T> list_of(T t) { return {t, t}; }
template <class T> typename T::size_type aliased(T) { return 6; }
template <class U> auto sum(U b) -> decltype(declval<U>() + b) { return b + b; }
template <class T> typename enable_if<is_class<T>::value, int>::type guarded(T, const typename T::size_type n) { return n; }
DEFINE(from_macros)

// <string> declares the streams.
void copy_text(std::istream &from, std::ostream &to);

template <class A, class B> struct Pair;
template <class A, class B = int> struct Pair;
template <class A = char, class B> struct Pair { A a; B b; };

int main() {
    Sized s;
    Counted c;
    printf("%d %ld\n", length(s), length(c));
    printf("%d %ld\n", by_result(s), by_result(c));
    printf("%d %d\n", by_parameter(s), by_parameter(c));
    printf("%d %d\n", by_value(s), by_value(c));
    int (*narrow)(char) = by_pointer;
    long (*wide)(char) = by_pointer;
    printf("%d %ld\n", narrow(0), wide(0));
    printf("%d %ld\n", Owner().get(s), Owner().get(c));
    printf("%zu %d %d %d\n", list_of(1).size(), aliased(s), sum(4), from_macros(s));
    printf("%d %zu\n", guarded(s, 5), sizeof(Pair<>));
}
