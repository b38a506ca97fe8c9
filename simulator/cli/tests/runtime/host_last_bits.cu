// The last bits of glibc's results, which decide where an iteration ends.
#include <math.h>
#include <stdio.h>

int main() {
    for (int step = 1; step <= 24; step++) {
        volatile double x = step * 0.83, y = 4.1 - step / 3.0;
        printf("%a %a %a %a %a\n", exp(x), log(x), pow(x, y), pow(-x, step % 5), hypot(x, y));
    }
    volatile double values[] = {0, 1, -1, 0.5, -2, 1e-310, 1e300, 705, -740, INFINITY, -INFINITY};
    for (double x : values) {
        printf("%g %g %g", exp(x), fabs(log(fabs(x))), hypot(x, x));
        for (double y : values) printf(" %g", isnan(pow(x, y)) ? 99 : pow(x, y));
        printf("\n");
    }
}
