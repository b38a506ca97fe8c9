// Pointers to fields and to member functions.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

struct Point { char tag; float x, y; };
struct Shape {
    int scale = 2;
    virtual ~Shape() {}
    virtual int sides() const { return 0; }
    virtual std::string name(std::string before) { return before + "shape"; }
    int grow(int by) { return scale += by; }
    int grow(int by, int again) { return scale += by + again; }
    int &size() { return scale; }
    static int zero() { return 0; }
};
struct Square : Shape {
    int sides() const override { return 4; }
    std::string name(std::string before) override { return before + "square"; }
};

float sum(const std::vector<Point> &points, float Point::*axis) {
    float total = 0;
    for (const Point &point : points) total += point.*axis;
    return total;
}
template <float Point::*Axis> float along(const Point *point) { return point->*Axis; }
template <int (Shape::*Count)() const> int count(const Shape &shape) { return (shape.*Count)(); }
template <class C, class R, class... A> R call(C &object, R (C::*method)(A...), A... values) { return (object.*method)(values...); }
template <class C, class T> T field_of(const C &object, T C::*field) { return object.*field; }
typedef int (Shape::*Growth)(int);
using Counter = int (Shape::*)() const;
constexpr float Point::*axes[] = {&Point::x, &Point::y};

int main() {
    std::vector<Point> points = {{'a', 1, 2}, {'b', 3, 4}};
    points[0].*axes[1] += 10;
    printf("%g %g %g %c\n", sum(points, &Point::x), sum(points, axes[1]), along<&Point::y>(&points[1]), field_of(points[1], &Point::tag));
    char Point::*none = nullptr, Point::*first = &Point::tag;
    printf("%d %d %d %d %zu %zu\n", !none, !!first, first == &Point::tag, first != nullptr, sizeof first, sizeof(Growth));

    Square square;
    Shape *shape = &square;
    Growth grow = &Shape::grow;
    Counter sides = &Shape::sides;
    int (Square::*inherited)(int, int) = &Shape::grow;
    int (*plain)() = &Shape::zero;
    auto size = &Shape::size;
    (shape->*grow)(3);
    (square.*inherited)(1, 1);
    (square.*size)() *= 2;
    printf("%d %d %d %d %d\n", square.scale, (shape->*sides)(), count<&Shape::sides>(square), sides == &Shape::sides, plain());
    puts(call(*shape, &Shape::name, std::string("a ")).c_str());

    std::function<int(const Shape &)> counter = &Shape::sides;
    std::vector<float> heights(2);
    std::transform(points.begin(), points.end(), heights.begin(), std::mem_fn(&Point::y));
    printf("%d %d %g %g\n", counter(square), std::invoke(&Shape::sides, shape), std::invoke(&Point::x, points[1]), heights[0]);
}
