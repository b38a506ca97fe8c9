// Implicit copies, virtual operators, members of templates, and a class's own allocation.
#include <cstdio>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <vector>

// Copying takes the value away.
struct Owner {
    int value = 1;
    Owner() {}
    Owner(Owner &other) : value(other.value) { other.value = 0; }
    Owner &operator=(Owner &other) { return value = other.value, other.value = 0, *this; }
};
struct Holder { Owner owners[2]; };
struct Heir : Holder {};
struct Pinned {
    Pinned() {}
    Pinned(const Pinned &) { printf("copied "); }
    Pinned(Pinned &&) = delete;
};
struct HasPinned { Pinned pinned; };
Heir made() {
    Heir first, second;
    if (first.owners[0].value) return first;
    return second;
}
void copies() {
    HasPinned pinned, moved(static_cast<HasPinned &&>(pinned));
    printf("%d ", made().owners[0].value);
    Heir a, b(a), c;
    printf("%d %d ", a.owners[1].value, b.owners[1].value);
    a = c;
    printf("%d %d %d\n", a.owners[0].value, c.owners[0].value, std::is_copy_constructible<Heir>::value);
}

struct Shape {
    virtual explicit operator bool() const { return false; }
    virtual operator int() const { return 1; }
    virtual operator char() const { return 2; }
    virtual int take() & { return 1; }
    virtual int take() && { return 2; }
    virtual Shape &operator=(const Shape &) { return printf("shape= "), *this; }
    virtual ~Shape() { printf("~shape "); }
};
struct Circle : Shape {
    explicit operator bool() const override { return true; }
    operator char() const override { return 4; }
    int take() && override { return 3; }
    Shape &operator=(const Shape &) override { return printf("circle= "), *this; }
    ~Circle() { printf("~circle "); }
};
void virtuals() {
    alignas(Circle) char bytes[sizeof(Circle)];
    Circle *circle = new (bytes) Circle;
    Shape &shape = *circle;
    int whole = shape;
    char letter = shape;
    printf("%d %d %d %d %d ", shape ? 1 : 0, whole, letter, shape.take(), static_cast<Shape &&>(shape).take());
    shape = shape;
    *circle = *circle;
    shape.Shape::~Shape();
    printf("\n");
}

struct Left { int value = 1; protected: static int secret() { return 5; } };
struct Right { int value = 2; };
struct Both : Left, Right {
    using Left::secret;
    int sum() { return Left::value + 10 * Right::value; }
};

// Each side has a `Root` of its own.
struct Root {
    int side = 0;
    int which() { return side; }
};
struct Port : Root { Port() { side = 1; } };
struct Starboard : Root { Starboard() { side = 2; } };
struct Ship : Port, Starboard {
    void show() { printf("%d %d %d %zu ", Port::side, Starboard::side, Starboard::which(), sizeof(Right::value)); }
};

// A class inside a template is defined only when it is needed.
template <class T> struct Outer {
    struct Copy { Outer whole; };
    struct Unused { typename T::missing member; };
    struct Inner {
        T value;
        int kind() { return 1; }
        friend int peek(Inner inner) { return inner.value; }
    };
    template <class U> struct Apart;
    template <class U> static U initial;
    T field;
};
template <> struct Outer<char>::Inner { int kind() { return 2; } };
template <class T> template <class U> struct Outer<T>::Apart { U cells[sizeof(T)]; };
template <class T> template <class U> U Outer<T>::initial = U(3);

struct Pooled {
    Pooled(bool fails = false) { if (fails) throw 1; }
    static void *operator new(size_t size) { return printf("new "), malloc(size); }
    static void operator delete(void *memory) { printf("delete "), free(memory); }
};
void allocation() {
    ::delete ::new Pooled;
    std::vector<Pooled> many(2);
    try { new Pooled(true); } catch (int) { printf("caught "); }
    typedef int Row[4];
    int count = 3, *row = new Row(), *cells = new (int[count]);
    cells[2] = 7;
    printf("%d %d %d\n", row[3], cells[2], noexcept(new int));
    delete[] row;
    delete[] cells;
}
static_assert(!noexcept(new int), "");

int main() {
    copies();
    virtuals();
    Ship ship;
    ship.show();
    printf("%d %d\n", ship.Starboard::side, ship.Starboard::which());
    printf("%d %d\n", Both().sum(), Both::secret());
    printf("%zu %d %d %d ", sizeof(Outer<long>::Copy), peek(Outer<int>::Inner{6}), Outer<int>::Inner().kind(), Outer<char>::Inner().kind());
    printf("%zu %d\n", sizeof(Outer<short>::Apart<int>), Outer<int>::initial<int>);
    allocation();
}
