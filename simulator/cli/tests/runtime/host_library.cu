// Random numbers, sorting, strings, dates, options and exit handlers.
#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct Entry { int key; char tag; };
int by_key(const void *a, const void *b) { return ((const Entry *)a)->key - ((const Entry *)b)->key; }
void first() { puts("registered first"); }
void second() { puts("registered second"); }

void random_numbers() {
    printf("%d", rand());
    for (unsigned seed : {0u, 42u, 2147483647u, 4000000000u}) {
        srand(seed);
        for (int i = 0; i < 100; i++) rand();
        printf(" %d", rand());
    }
    unsigned state = 7;
    printf(" %d", rand_r(&state));
    printf(" %.12f", drand48());
    srand48(5);
    printf(" %ld", lrand48());
    printf(" %ld\n", mrand48());
}

void strings() {
    char line[40] = "  one,two;;three ";
    for (char *word = strtok(line, " ,;"); word; word = strtok(nullptr, " ,;")) printf("%s(%zu) ", word, strlen(word));
    strcpy(line, "banana");
    strncat(strcat(line, "-"), "split!", 5);
    memmove(line + 1, line, 3);
    printf("%s %s %s %d %d %c\n", line, strstr(line, "na"), strrchr(line, 'a'), strcmp(line, "c") < 0,
           strcasecmp(line, "BBANNA-SPLIT"), toupper(line[0]));
    int *grown = (int *)calloc(2, sizeof(int));
    grown[1] = 9;
    grown = (int *)realloc(grown, 100 * sizeof(int));
    printf("%d %d %s\n", grown[0], grown[1], strerror(2));
    free(grown);
}

void options() {
    char words[][12] = {"program", "-vn5", "-s", "7", "--size=9", "--size", "3", "rest"};
    char *arguments[8];
    for (int i = 0; i < 8; i++) arguments[i] = words[i];
    const option names[] = {{"size", required_argument, nullptr, 'S'}, {}};
    for (int c; (c = getopt_long(8, arguments, "vn:s:", names, nullptr)) != -1;) printf("%c=%s ", c, optarg ? optarg : "");
    puts(arguments[optind]);
}

int main() {
    atexit(first);
    atexit(second);
    random_numbers();
    strings();
    options();
    Entry entries[] = {{3, 'a'}, {1, 'b'}, {3, 'c'}, {2, 'd'}, {1, 'e'}}, wanted = {2, 0};
    qsort(entries, 5, sizeof(Entry), by_key);
    for (Entry entry : entries) putchar(entry.tag);
    printf(" %c\n", ((Entry *)bsearch(&wanted, entries, 5, sizeof(Entry), by_key))->tag);
    time_t leap_day = 1709210096;
    printf("%s", asctime(gmtime(&leap_day)));
    char date[64];
    for (size_t room : {sizeof date, (size_t)4}) printf("%zu ", strftime(date, room, "%F %X, %y%%", gmtime(&leap_day)));
    strftime(date, sizeof date, "%d/%m %H.%M", gmtime(&leap_day));
    puts(strndup(date, 8));
    exit(0);
}
