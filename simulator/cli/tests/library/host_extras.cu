#include <bits/stdc++.h>
using namespace std;

static_assert(is_constructible_v<string, const char *> && !is_constructible_v<string, int *> && is_default_constructible_v<int>);
static_assert(is_invocable_v<negate<int>, int> && !is_invocable_v<int> && is_same_v<result_of_t<less<int>(int, int)>, bool>);
static_assert(tuple_size_v<pair<int, int>> + tuple_size_v<const array<int, 3>> == 5);

struct Base { virtual ~Base() { cout << "gone "; } };
struct Derived : Base { int value = 2; int plus(int more) { return value + more; } };
template <template <class...> class C, class T> size_t size_of(const C<T> &values) { return values.size(); }
int subtract(int a, int b) { return a - b; }

int main() {
    using namespace placeholders;
    seed_seq seeds{1, 2, 3};
    mt19937 engine(seeds);
    mt19937_64 wide(seeds);
    function<int()> roll = bind(uniform_int_distribution<int>(1, 100), ref(engine));
    cout << engine() << ' ' << wide() << ' ' << roll() << ' ' << roll() << ' ' << bind(subtract, _2, _1)(1, 5) << not_fn(less<int>())(1, 2) << '\n';

    shared_ptr<Base> base = make_shared<Derived>();
    weak_ptr<Base> weak = base;
    cout << dynamic_pointer_cast<Derived>(weak.lock())->value << bind(&Derived::plus, static_pointer_cast<Derived>(base), 3)() << (nullptr != base);
    base.reset();
    cout << weak.expired() << '\n';

    set<int, bool (*)(int, int)> up([](int a, int b) { return a < b; }), down([](int a, int b) { return a > b; });
    swap(up, down);
    up.insert({1, 2});
    map<string, int> ages;
    ages.emplace_hint(ages.end(), "a", map<string, int>::mapped_type(4));
    int counter = 1;
    auto tied = make_tuple(ref(counter), 2.5);
    get<0>(tied)++;
    optional some = 3;
    vector<bool> flags(2, false, allocator<bool>());
    flags.flip();
    cout << *up.begin() << ages["a"] << size_of(set<int>{1, 2}) << counter << get<double>(tied) << *some << flags[1] << max({1, 5, 2}, greater<int>()) << '\n';

    ostringstream captured;
    streambuf *screen = cout.rdbuf(captured.rdbuf());
    cout << "hidden";
    cout.rdbuf(screen);
    string line, word = "warp";
    getline(istringstream("one\ntwo"), line);
    istringstream in("x 1.5");
    long double real;
    in.get(), in.unget() >> word >> real;
    word.insert(0, "abc", 2).replace(0, 1, "yz", 1) += {'!', '?'};
    cout << captured.str() << line << word << real << word.find("bxq", 0, 2) << (const signed char *)"s" << hypot(1.0, 2.0, 2.0) << '\n';

    using namespace chrono;
    cout << round<seconds>(2500ms).count() << round<seconds>(2501ms).count() << floor<seconds>(-1ms).count() << ceil<seconds>(1ms).count() << '\n';
}
