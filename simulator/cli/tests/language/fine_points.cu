// Rules that change what a program prints, though few programs lean on them.
#include <cstdio>
#include <memory>
#include <type_traits>

enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES };
struct Card { Suit suit : 2; unsigned rank : 4; unsigned long serial : 20; };
char pick(int) { return 'i'; }
char pick(unsigned) { return 'u'; }

struct Range { int low = 1, high = low + 10, width = span(); constexpr int span() const { return high - low; } };
struct Outer { int low = 500; Range make() const { return Range{2}; } };
constexpr Range fixed{4};
static_assert(fixed.high == 14 && fixed.width == 10);

struct Left { long padding = 1; };
struct Right { int value = 7; ~Right() { printf("gone "); } };
struct Both : Left, Right {};
void look(Right *right) { printf("%d ", right->value); }

struct Named {
    Named() { printf("%s ", __func__); }
    ~Named() { printf("%s\n", __func__); }
    int twice(int x) { puts(__PRETTY_FUNCTION__); return 2 * x; }
};

int main() {
    Card card{SPADES, 3, 5};
    printf("%d %d %d %c %zu ", card.suit == SPADES, card.rank - 5 < 0, card.rank > -1, pick(HEARTS), sizeof(card.serial + 1));
    card.rank /= -1;
    printf("%d %d %d\n", card.rank, CLUBS - 1 < 0, std::is_unsigned_v<std::underlying_type_t<Suit>>);

    Range given{5}, made = Outer().make();
    printf("%d %d %d\n", given.high, made.high, made.width);

    look(std::make_unique<Both>().get());
    Named().twice(1);

    for (int i = 0; i < 3; i++) {
        switch (i) {
        case 0: printf("%d ", ({ int inner = 0; switch (i) { case 0: inner = 8; } inner; })); break;
        default: printf("other ");
        }
    }
    puts("");
}
