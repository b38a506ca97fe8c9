// A program's own names beside the library's, where the parser must tell `<` from a template's bracket.
#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <list>
#include <set>
#include <stdexcept>
using namespace std;

int total(int array, int function);
int max(int a, int b, int c) { return max<long>(a, max<int>(b, c)); }

class Late {
public:
    int run() {
        array[0] = 1;
        list.x = scaled<2>();
        set(4);
        return count < 9 && count > (0) ? array[0] + list.x : -1;
    }

private:
    template <int N> int scaled() const { return N * 3; }
    void set(int value) { count = value; }
    int array[1], count;
    struct { int x; } list;
};

struct Index { int x, y; };
struct Failure : runtime_error { using runtime_error::runtime_error; };

int main() {
    array<int, 2> pair_of{1, 2};
    function<int()> late = [] { return Late().run(); };
    Index at{1, 5};
    int (*negated)(int) = +[](int x) { return -x; };
    printf("%d %d %d %d %d\n", pair_of[1], late(), max(1, 3, 2), at.x < 3 && at.y > (4), negated(1));
    set<int> unique(pair_of.begin(), pair_of.end());
    puts(Failure(string("made ") + to_string(unique.size())).what());
}
