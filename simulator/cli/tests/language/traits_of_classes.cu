// The type traits over classes whose special members are deleted, private or written by the compiler.
#include <cstdio>
#include <type_traits>
#include <utility>
using namespace std;

struct Plain { int a; };
struct Empty {};
struct Built { Built() {} };
struct NoDefault { NoDefault(int) {} };
struct Copied { Copied() = default; Copied(const Copied &) {} };
struct Ended { ~Ended() {} };
struct NoCopy { NoCopy() = default; NoCopy(const NoCopy &) = delete; };
struct NoMove { NoMove() = default; NoMove(const NoMove &) = default; NoMove(NoMove &&) = delete; };
struct NoAssignment { NoAssignment &operator=(const NoAssignment &) = delete; };
struct NoEnd { ~NoEnd() = delete; };
struct MoveOnly { MoveOnly() = default; MoveOnly(MoveOnly &&) = default; MoveOnly &operator=(MoveOnly &&) = default; };
struct OwnMove { OwnMove() = default; OwnMove(const OwnMove &) = default; OwnMove(OwnMove &&) {} };
class HiddenEnd { ~HiddenEnd() = default; };
class HiddenAssignment { HiddenAssignment &operator=(const HiddenAssignment &) = default; };
struct NamedOnly { NamedOnly &operator=(const NamedOnly &) & = default; };
struct EmptyTwice : Empty { Empty first; };
struct NoLength { int none[0]; };
template <class T> struct Holds { T part; };
template <class T> union Either { T part; int number; };
auto capturing(int x) { return [x] { return x; }; }
static_assert(!is_default_constructible_v<decltype(capturing(0))> && !is_copy_assignable_v<decltype(capturing(0))>);

#define MEMBERS(IS) IS##_default_constructible_v<T>, IS##_copy_constructible_v<T>, IS##_move_constructible_v<T>, \
    IS##_copy_assignable_v<T>, IS##_move_assignable_v<T>
template <class T> void show(const char *name) {
    for (bool answer : {MEMBERS(is), MEMBERS(is_trivially), MEMBERS(is_nothrow), is_trivial_v<T>, is_trivially_copyable_v<T>,
                        is_trivially_destructible_v<T>, is_standard_layout_v<T>, is_empty_v<T>, is_base_of_v<T, T>,
                        is_convertible_v<T, T>, is_assignable_v<T, T>, is_integral_v<T>, is_scalar_v<T>})
        printf("%d", answer);
    printf(" %s\n", name);
}
#define SHOW(...) show<__VA_ARGS__>(#__VA_ARGS__)

int main() {
    SHOW(Plain); SHOW(volatile Plain); SHOW(NoCopy); SHOW(NoMove); SHOW(NoAssignment); SHOW(NoEnd); SHOW(MoveOnly); SHOW(OwnMove);
    SHOW(HiddenEnd); SHOW(HiddenAssignment); SHOW(NamedOnly); SHOW(EmptyTwice); SHOW(NoLength);
    SHOW(Holds<int &>); SHOW(Holds<int &&>); SHOW(Holds<const int>); SHOW(Holds<Holds<const int>>); SHOW(Holds<NoCopy>);
    SHOW(Holds<MoveOnly>); SHOW(Holds<NoEnd>); SHOW(Holds<NoDefault>);
    SHOW(Either<Plain>); SHOW(Either<Built>); SHOW(Either<Copied>); SHOW(Either<Ended>);
    SHOW(int &); SHOW(const int &); SHOW(int &&); SHOW(int(int)); SHOW(void); SHOW(int[]);
    printf("%zu %zu\n", sizeof(NoLength), sizeof(Holds<NoLength>));
}
