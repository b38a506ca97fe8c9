// typeid and dynamic_cast.
#include <cstdio>
#include <typeinfo>

struct Animal { virtual ~Animal() {} int age = 1; };
struct Bird : Animal { int wings = 2; };
struct Wren : Bird {};
struct Fish : Animal {};
namespace zoo { template <class T, int N> struct Cage { struct Door {}; }; }
template <class T, int N> struct Pen {};
enum Diet { SEEDS };

template <class T> void show() { printf("%s ", typeid(T).name()); }

int main() {
    const float weight = 1;
    int counts[3][2];
    printf("%s %s %s %s\n", typeid(weight).name(), typeid(counts).name(), typeid(1u + 1L).name(), typeid("a" + 1).name());
    show<unsigned char>(), show<const double *const *>(), show<Diet>(), show<Bird &>(), show<int (*)(float, char)>();
    show<Pen<bool, -3>>(), show<zoo::Cage<long long, 2>::Door>(), show<int Bird::*>();
    puts("");

    Wren wren;
    Fish fish;
    Animal *all[] = {&wren, &fish, nullptr};
    for (Animal *animal : all) {
        Bird *bird = dynamic_cast<Bird *>(animal);
        printf("%d %d ", bird ? bird->wings : 0, dynamic_cast<const Fish *>(animal) != nullptr);
        if (animal) printf("%s %d %d\n", typeid(*animal).name(), typeid(*animal) == typeid(Wren), typeid(animal) != typeid(Animal *));
    }
    try {
        printf("%d ", dynamic_cast<Bird &>(*all[0]).wings + dynamic_cast<Animal &>(wren).age);
        printf("%d ", dynamic_cast<Bird &>(*all[1]).wings);
    } catch (const std::bad_cast &error) {
        puts(error.what());
    }
    printf("%zu %zu\n", sizeof(Animal), sizeof(Bird));
}
