// When globals and statics start and end, and what an exception destroys on its way.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

struct Loud {
    int id;
    Loud(int id) : id(id) {
        if (id < 0) throw id;
        printf("+%d ", id);
    }
    Loud(const Loud &other) : id(other.id + 100) {}
    ~Loud() { printf("-%d ", id); }
};

struct Registry { static Loud entry; };
extern Loud declared_early;
Loud first(1);
Loud declared_early(first.id + 1);
Loud Registry::entry(declared_early.id + 1);

void early() { static Loud kept(10); }
void late() { static Loud kept(11); }
void never() { static Loud kept(12); }

struct Parts : Loud {
    Loud good, bad;
    Parts(int id) : Loud(20), good(21), bad(id) { throw 0; }
    ~Parts() { printf("whole "); }
};

Loud named(bool fails) {
    Loud result(30);
    if (fails) throw 0;
    return result;
}

int main(int count, char **) {
    if (count > 1) never();
    late();
    atexit([] { printf("handler "); });
    early();
    puts("");
    for (int id : {-1, 22}) {
        try { Parts parts(id); } catch (int) { puts("caught"); }
    }
    try { named(false); named(true); } catch (int) { puts("caught"); }
    Loud skipped(40);
    exit(0);
}
