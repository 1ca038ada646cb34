/* Tries the imported C library. */
#include "module.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#define SAME(a, b) (strcmp(a, b) == 0)
#define PRINTS(expected, ...) CHECK((sprintf(text, __VA_ARGS__), SAME(text, expected)))

void _initterm(const Function *first, const Function *end);

static char text[200], *volatile nothing;
static int constructed;
static volatile int accented = -23;

static const Function *standard;

__declspec(dllexport) void AditConnect(const Function *functions) { standard = functions; }

static void construct(void) { constructed++; }
static int by_size(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int attach(void *base) {
    static const Function constructors[] = {NULL, construct, construct};
    _initterm(constructors, constructors + 3);
    return 1;
}

static void print(void) {
    PRINTS("-5|  7|7  |007|+7|ff|0XFF|17", "%d|%3d|%-3d|%03d|%+d|%x|%#X|%o", -5, 7, 7, 7, 7, 255, 255, 15);
    PRINTS("0.500000 3 -001.25", "%f %.0f %07.2f", 0.5, 2.6, -1.25);
    PRINTS("1.5e+003 0.0001 1e-005 100000 1e+006", "%.1e %g %g %g %g", 1500.0, 1e-4, 1e-5, 1e5, 1e6);
    PRINTS("ab|   x|(null)|%|  12", "%.2s|%4c|%s|%%|%*d", "abc", 'x', nothing, 4, 12);
    PRINTS("-4294967296 4294967295", "%I64d %u", -4294967296LL, ~0u);
    strcpy(text, "zzzzzz");
    CHECK(_snprintf(text, 3, "%d", 12345) == -1 && SAME(text, "123zzz"));
    CHECK(SAME(_itoa(-42, text, 10), "-42"));
}

static void scan(void) {
    int number = 0;
    float real = 0;
    char *end, letters[8] = "";
    CHECK(sscanf(" 12, 2.5e1 abc9", "%d,%f %7[a-z]", &number, &real, letters) == 3);
    CHECK(number == 12 && real == 25 && SAME(letters, "abc"));
    CHECK(atoi(" -17x") == -17 && atof("1.5e") == 1.5 && strtol("0x1fz", &end, 0) == 31 && *end == 'z');
}

static void strings(void) {
    char drive[3], folder[20], stem[20];
    _splitpath("C:\\d3/missions\\level.1.d3l", drive, folder, stem, NULL);
    CHECK(SAME(drive, "C:") && SAME(folder, "\\d3/missions\\") && SAME(stem, "level.1"));
    strcpy(text, ",one,,two");
    CHECK(SAME(strtok(text, ","), "one") && SAME(strtok(NULL, ","), "two") && !strtok(NULL, ","));
    CHECK(SAME(strncat(strcat(strncpy(text, "ab", 9), "cd"), "efg", 2), "abcdef") && !text[8]);
    CHECK(strchr(text, 0) == text + 6 && strstr(text, "cd") == text + 2 && !strrchr(text, 'z'));
    CHECK(SAME((char *)memmove(text + 1, text, 4) - 1, "aabcdf") && strspn(text, "ab") == 3);
    CHECK(!_stricmp(text, "AABcdf") && strncmp(text, "aac", 3) < 0 && memchr(text, 'f', 9) == text + 5);
    CHECK(isspace('\v') && !isspace(accented) && toupper('q') == 'Q' && isalpha('q') && !isdigit('q'));
}

static void numbers(void) {
    int list[] = {5, 3, 9, 1, 7, 3}, key = 7;
    volatile double half = 0.5;
    CHECK(rand() == 41 && rand() == 18467 && time(NULL) == 929102400);
    CHECK(fabs(asin(half) * 6 - M_PI) < 1e-15 && _hypot(half * 6, 4) == 5);
    qsort(list, 6, sizeof *list, by_size);
    CHECK(list[0] == 1 && list[2] == 3 && list[5] == 9 && bsearch(&key, list, 6, sizeof key, by_size) == list + 4);
    void *too_much = malloc(65 << 20), *much = calloc(60, 1 << 20);
    CHECK(!too_much && much);
    free(too_much);
    free(much);
}

static void on_event(int *instance, int id, Event *event) {
    if (id != CREATED) return;
    ATOM atom = FindAtomA("Shared") ? 0 : AddAtomA("Shared");
    CHECK(atom && FindAtomA("SHARED") == atom && GetAtomNameA(atom, text, 9) == 6 && SAME(text, "Shared"));
    CHECK(((double (*)(const char *, void *, int))standard[0])("qGetDifficulty", NULL, 0) == 2);
    print();
    scan();
    strings();
    numbers();
    FILE *file = fopen("cell.dll", "rb");
    CHECK(!file && CreateFileA("cell.dll", GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE);
    if (file) fclose(file);
    say("%d constructed", constructed);
}
