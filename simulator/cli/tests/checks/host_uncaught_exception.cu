// An exception that nothing catches is blamed on its throw, though the stack has unwound by then.
#include <stdexcept>

struct Cleanup {
    ~Cleanup() {
        try {
            throw 1;
        } catch (int) {
        }
    }
};

int checked(int count) {
    Cleanup cleanup;
    if (count < 2) throw std::invalid_argument("too few"); // error: abort
    return count;
}

int main(int argc, char **) {
    try {
        return checked(argc);
    } catch (const std::range_error &) {
    }
}
