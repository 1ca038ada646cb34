/* A module that uses none of our headers: it knows the interface only as numbers and offsets.
 * The tests send it commands, and it answers with HUD lines. A failed check is a line too. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { float x, y, z; } vec;
typedef struct { _Alignas(8) unsigned char bytes[928]; } record;

static void (*table[256])(void);
static int player, guard, box, gate, hall, vault, level_count, *kept, handles[1], ids[1] = {1};

#define HOST(place, result, ...) ((result(*)(__VA_ARGS__))table[place])
#define AT(base, offset, type) (*(type *)(void *)((char *)(base) + (offset)))
#define FIND(place, name) HOST(place, int, const char *)(name)
#define SAY(...) do { char line[200]; snprintf(line, sizeof line, __VA_ARGS__); \
                      HOST(71, void, int, const char *)(player, line); } while (0)
#define CHECK(holds) do { if (!(holds)) SAY("line %d: %s", __LINE__, #holds); } while (0)

enum { SET, GET, SET_BITS, CLEAR_BITS, JUNK = 0xA5, OBJECT = 44, STATE = 276, INDEX = 264 };

static record m;
static void fresh(void) { memset(&m, JUNK, sizeof m); }
static void call(int operation) { HOST(1, void, int, void *)(operation, &m); }
static void get(int operation) { HOST(2, void, int, void *)(operation, &m); }
static void about(int object) { fresh(); AT(&m, OBJECT, int) = object; }
static void value(int place, int subject, char op, char selector, void *data, int index) {
  HOST(place, void, int, char, char, void *, int)(subject, op, selector, data, index);
}
static int changed(const record *r) {
  int count = 0;
  for (size_t i = 0; i < sizeof *r; i++) count += r->bytes[i] != JUNK;
  return count;
}

char InitializeDLL(void *init) {
  memcpy(table, init, sizeof table);
  fresh();
  AT(&m, 277, int8_t) = 0;
  get(56);
  player = AT(&m, OBJECT, int);
  for (int i = 0; i < 256; i++) CHECK((table[i] != NULL) == (i < 123));
  CHECK(!AT(init, 2064, bool) && AT(init, 2060, unsigned) < 64);
  if (AT(init, 2056, int) > 1) SAY("%s: %s", AT(init, 2072, char *), AT(init, 2048, char **)[1]);
  guard = FIND(99, "GUARD"), handles[0] = box = FIND(99, "box"), gate = FIND(102, "Gate");
  hall = FIND(97, "Hall"), vault = FIND(97, "Vault");
  HOST(0, void, int, const char *, ...)(0, "%s %d %f\n", "ignored", 1, 2.0);
  return AT(init, 2080, uint32_t) == 2273889835u;
}

void ShutdownDLL(void) { SAY("shut down"); }
int GetGOScriptID(const char *name, uint8_t is_door) {
  return !is_door && !strcmp(name, "Pet") ? 3 : -1;
}
void *CreateInstance(int id) { return calloc(1, 1 + (size_t)id); }
void DestroyInstance(int id, void *instance) { (void)id; free(instance); }
int GetCOScriptList(int **objects, int **scripts) { *objects = handles, *scripts = ids; return 1; }

int GetTriggerScriptID(int room, int face) {
  const int wire = FIND(98, "Wire");
  return room == HOST(100, int, int)(wire) && face == HOST(101, int, int)(wire) ? 2 : -1;
}

int SaveRestoreState(void *file, uint8_t saving) {
  if (saving) HOST(50, void, double, void *)(0.125, file);
  else CHECK(HOST(42, double, void *)(file) == 0.125);
  return 8;
}

static void read_objects(void) {
  about(guard), get(38);
  CHECK(AT(&m, 176, vec).x == 30 && changed(&m) == 4 + 12);
  get(30), get(40), get(39);
  CHECK(AT(&m, 68, int) == 2 && AT(&m, 0, int) == hall && AT(&m, 188 + 24, vec).z == 1);
  about(12345), get(30), get(31), get(20), get(0x100 + 64);
  CHECK(AT(&m, 68, int) == -1 && AT(&m, 72, int) == -1 && AT(&m, 52, float) == -1);
  CHECK(AT(&m, 0, int) == -1 && AT(&m, 176, vec).y == 0 && AT(&m, 188, vec).x == 1);
  fresh(), AT(&m, 277, int8_t) = 1, get(56);
  CHECK(AT(&m, OBJECT, int) == -1 && FIND(99, "Nobody") == -1 && FIND(6, "Nothing") == -1);

  uint16_t id;
  value(61, guard, GET, 2, &id, 0);
  CHECK(id == FIND(6, "drone") && FIND(114, "Crate") == 11);
  const vec place = {0, 20, 20}, speed = {0, 1, 0};
  const int made = HOST(56, int, uint8_t, uint16_t, int, const vec *, void *, int, const vec *)(
      2, id, hall, &place, NULL, box, &speed);
  about(made), get(41), get(52), AT(&m, 68, int) = 2, AT(&m, 72, int) = id, get(65);
  CHECK(AT(&m, 112, vec).y == 1 && AT(&m, OBJECT, int) == box && AT(&m, 588, int) == 2);
  CHECK(HOST(31, int, int, int, int, bool, int)(made, 11, -1, false, -1) == box);
  CHECK(HOST(15, int, int, char, int, char, uint8_t)(guard, 0, made, 0, 1));
  CHECK(HOST(14, int, int, char)(guard, 0) == made && HOST(12, int, int)(made) == guard);

  const vec centre = HOST(32, vec, int)(vault), from = {0, 0, 0}, far = {-100, 0, 0};
  CHECK(centre.z > 60 && centre.z < 160 && HOST(11, uint8_t, int)(vault) == 2);
  int (*ray)(int, const vec *, const vec *, int, float, int, void *) =
      HOST(20, int, int, const vec *, const vec *, int, float, int, void *);
  fresh();
  CHECK(ray(player, &from, &far, hall, 0, 0, &m) == 1 && AT(&m, 44, int) == hall);
  CHECK(AT(&m, 8, vec).x < -49 && AT(&m, 48, vec).x > 0.99f && m.bytes[60] == JUNK);
  CHECK(ray(player, &from, &far, hall, 0, 1, &m) == 2 && AT(&m, 20, int) == box);
}

static void change_world(void) {
  fresh(), AT(&m, 0, int) = hall, AT(&m, 28, vec) = (vec){1, 2, 3}, call(1);
  AT(&m, 12, vec) = (vec){0.25f, 0.5f, 0.75f}, AT(&m, 24, float) = 90, call(2);
  AT(&m, 40, uint8_t) = 29, AT(&m, 41, uint8_t) = 0, call(3);
  AT(&m, 4, int16_t) = 1, AT(&m, INDEX, int) = FIND(103, "Lava"), call(0);
  AT(&m, 8, int16_t) = 0, AT(&m, STATE, uint8_t) = 1, AT(&m, 592, int) = 0, call(4);
  about(gate), AT(&m, STATE, uint8_t) = 1, call(170);
  about(guard), AT(&m, 52, float) = 7, call(20), call(35);
  about(player), AT(&m, 48, int) = -1, AT(&m, INDEX, int) = 2, call(62);
  about(player), AT(&m, 48, int) = FIND(99, "Pet"), AT(&m, 592, int) = 1;
  strcpy(&AT(&m, 278, char), "Tiddles"), call(206);
  fresh(), AT(&m, STATE, uint8_t) = 0, AT(&m, 568, int) = 0x102030;
  strcpy(&AT(&m, 278, char), "100% caf\xE9"), call(150);
  about(box), AT(&m, INDEX, int) = FIND(96, "Hum"), call(111);
  CHECK(AT(&m, 256, int) >= 0);

  float energy = 42;
  int active = 2, done = 8;
  value(69, player, SET, 0, &energy, 0);
  value(62, FIND(111, "Forge"), SET_BITS, 8, &active, 0);
  HOST(115, void, char, char, void *, int, int)(SET_BITS, 12, &done, FIND(113, "Escape"), -1);
  HOST(67, void, int, uint8_t)(5, 1);
  HOST(70, void, int, float, float, float, char, int, char)(box, 4, 9, 1, 0, -1, -1);
}

static void give_goals(void) {
  float (*add)(int, int, int, float, int, int, ...) =
    HOST(28, float, int, int, int, float, int, int, ...);
  const vec corner = {-30, 20, 20};
  CHECK(add(guard, 0x4000, 3, 1, 77, 0x100, FIND(112, "Beat"), 1, 2, 1) == 3);
  CHECK(add(box, 0x100000, 0, 1, 78, 0x100, &corner, hall) == 0);
  CHECK(add(FIND(99, "Pet"), 8, 1, 1, 79, 0, guard, 2, 5, 0.75, 0, 1) == 1);
  CHECK(add(guard, 0x800, 4, 1, 0, 0) == -1 && HOST(87, char, int)(guard) == 3);
}

static void start_timers(void) {
  struct { uint16_t flags; int id, repeats, target, detonator; float interval; } timer =
    {5, 1, 2, 0, 0, 0.1f};
  int (*create)(void *) = HOST(54, int, void *);
  CHECK(create(&timer) == 0x100);
  timer.flags = 2, timer.id = 2, timer.target = FIND(98, "Wire"), timer.interval = 0.15f;
  CHECK(create(&timer) == 0x201);
  timer.flags = 0, timer.target = box;
  const int handle = create(&timer);
  CHECK(HOST(60, uint8_t, int)(handle));
  HOST(53, void, int)(handle);
  CHECK(!HOST(60, uint8_t, int)(handle));
}

static void use_files(void) {
  void *(*open)(const char *, const char *) = HOST(75, void *, const char *, const char *);
  void *file = open("CELL.MSG", "rt");
  while (!HOST(78, uint8_t, void *)(file)) {
    char text[8];
    const int length = HOST(43, int, char *, size_t, void *)(text, sizeof text, file);
    SAY("%d [%s]", length, text);
  }
  CHECK(HOST(38, int, void *)(file) == 0 && !open("absent.txt", "rb"));
  HOST(76, void, void *)(file);
  CHECK(HOST(78, uint8_t, void *)(file));
}

static void keep_memory(void) {
  struct { int type, owner; uint16_t id; int size; } chunk = {2, 0, 9, sizeof(int)};
  kept = HOST(51, void *, void *)(&chunk);
  *kept = 1234, level_count = 56;
  int (*allocate)(size_t, uint32_t, const char *) = HOST(88, int, size_t, uint32_t, const char *);
  const int block = allocate(16, 7, "probe");
  CHECK(block == 0x10001 && allocate(8, 7, "PROBE") == -2 && HOST(89, void *, int)(block));
  uint32_t size = 0;
  uint16_t users = 0;
  CHECK(HOST(93, char, int, uint32_t *, void *, uint16_t *, void *)(block, &size, NULL, &users,
  NULL));
  CHECK(size == 16 && users == 1);
}

/* Every operation and selector, on each kind of subject, with bytes that mean nothing. */
static void try_everything(void) {
  const int subjects[] = {player, guard, gate, hall, vault, -1, INT32_MIN, INT32_MAX};
  const int fills[] = {0, 1, 0x4B, 0x7F, 0xFF}, places[] = {10, 61, 62, 69};
  static unsigned next;
  const int subject = subjects[next % 8], fill = fills[next++ / 8 % 5];
  for (int code = 0; code < 512; code++) {
    memset(&m, fill, sizeof m);
    AT(&m, 0, int) = AT(&m, OBJECT, int) = subject, AT(&m, 600, void *) = NULL;
    if (code % 256 != 152) (code < 256 ? get : call)(code);
  }
  for (int code = 0; code < 60 * 5; code++) {
    const char op = (char)(code / 60), selector = (char)(code % 60 - 1);
    for (int which = 0; which < 8; which++) {
      memset(&m, fill, sizeof m), m.bytes[300] = 0;
      if (which < 4) value(places[which], subject, op, selector, &m, fill);
      if (which == 4) HOST(30, void, int, char, char, void *)(subject, op, selector, &m);
      if (which == 5)
        HOST(115, void, char, char, void *, int, int)(op, selector, &m, subject, fill);
      if (which == 6)
        HOST(85, bool, int, char, char, char, void *, char)(subject, 3, op, selector, &m, 0);
      if (which == 7)
        HOST(59, void, int, char, char, char, void *, char)(subject, 0, op, selector, &m, 0);
      CHECK(m.bytes[256] == fill);
    }
  }
  /* Zero is a null pointer, and a number that nothing has or that is harmless. */
  for (int place = 0; place < 123; place++)
    HOST(place, void, long, long, long, long, long, long, long, long, long, double, double, double)(
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

static void ask_for_what_is_lacking(void) {
  for (int i = 0; i < 3; i++) {
    int texture = 7;
    value(62, 0, GET, 13, &texture, 0);
    about(guard), call(31);
    CHECK(texture == 7);
  }
}

static void set_and_get_back(void) {
  const float half = 0.5f;
  const uint8_t one = 1;
  const int wire = FIND(98, "Wire"), flags = 0x400;
  const struct { int code, subject, offset, size; const void *value; } operations[] = {
      {4, guard, STATE, 1, &one},   {5, guard, STATE, 1, &one},   {8, guard, 92, 4, &half},
      {20, guard, 52, 4, &half},    {21, player, 56, 4, &half},   {24, player, 268, 4, &half},
      {25, player, 268, 4, &half},  {28, player, 268, 4, &half},  {45, guard, 592, 4, &flags},
      {48, guard, 165, 1, &one},    {51, guard, 172, 4, &flags},  {53, guard, 136, 4, &half},
      {54, player, 576, 4, &half},  {55, guard, 576, 4, &half},   {59, guard, 616, 4, &half},
      {170, gate, STATE, 1, &one},  {190, guard, STATE, 1, &one}, {251, player, 588, 4, &flags}};
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
    const int code = operations[i].code;
    unsigned char *field = m.bytes + operations[i].offset;
    about(operations[i].subject), AT(&m, 0, int) = hall, AT(&m, 8, int16_t) = 0;
    AT(&m, 252, uint8_t) = (uint8_t)wire, AT(&m, INDEX, int) = 3;
    memcpy(field, operations[i].value, operations[i].size), call(code);
    memset(field, JUNK, operations[i].size), get(code == 251 ? 250 : code);
    if (memcmp(field, operations[i].value, operations[i].size)) SAY("operation %d", code);
  }
  const vec up = {0, 7, 0};
  const struct { int place, subject, size; const void *value; const char *selectors; } values[] = {
      {61, box, 4, &half, "0 15"}, {61, box, 12, &up, "3 6 7"},
      {61, box, 1, &one, "13 25 26"}, {61, box, 4, &flags, "10 16"},
      {61, box, 4, &guard, "17"},
      {69, player, 4, &half, "0 1 2 5"}, {69, player, 4, &flags, "8"},
      {10, hall, 12, &up, "1"}, {10, hall, 4, &half, "16"},
      {10, hall, 4, &flags, "15"}, {62, 0, 1, &one, "0 1 9 15 17"},
      {62, 0, 4, &flags, "2 6 8 10"}, {62, 0, 12, &up, "3"},
      {62, 0, 4, &half, "7 11 12"},
      {30, guard, 4, &half, "0 1 2"}};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    for (char *next = (char *)values[i].selectors; *next;) {
      const char selector = (char)strtol(next, &next, 10);
      value(values[i].place, values[i].subject, SET, selector, (void *)values[i].value, 0);
      fresh(), value(values[i].place, values[i].subject, GET, selector, &m, 0);
      if (memcmp(&m, values[i].value, values[i].size) || m.bytes[values[i].size] != JUNK)
        SAY("selector %d of %d", selector, values[i].place);
    }
  }
}

static void put_on_a_show(void) {
  memset(&m, 0, sizeof m);
  AT(&m, OBJECT, int) = guard, AT(&m, 48, int) = box, AT(&m, 231, int8_t) = -1;
  AT(&m, 232, uint8_t) = 7, AT(&m, 272, float) = 0.05f, AT(&m, 576, float) = 2;
  AT(&m, 580, float) = 3, AT(&m, 588, int) = AT(&m, INDEX, int) = 1, AT(&m, 568, int) = 31 << 10;
  AT(&m, 6, int16_t) = (int16_t)FIND(103, "Arc"), AT(&m, 72, int) = -1;
  call(33), call(103);
  CHECK(AT(&m, 72, int) != -1);
  fresh(), AT(&m, 0, int) = 5, AT(&m, 16, const char *) = "The end", AT(&m, 32, float) = 0.5f;
  HOST(110, void, void *)(&m);
}

static void report_memory(void) { SAY("%d %d", *kept, level_count); }
static void loop(void) { for (;;) HOST(57, float, void)(); }
static void raise_again(void) {
  for (int i = 0; i < 2; i++) HOST(3, bool, int, int, void *)(box, 0x300, NULL);
}
static void recurse(void) {
  record big;
  memset(&big, 0, sizeof big);
  HOST(2, void, int, void *)(38, &big);
  if (player) recurse();
}

static void idle(void) { while (player) {} }
static void sink(void) {
  record big[30];
  memset(big, 0, sizeof big);
  if (player) sink();
}

int16_t CallInstanceEvent(int id, void *instance, int event, void *data) {
  static void (*const commands[])(void) = {
      read_objects, change_world, give_goals, start_timers, use_files, keep_memory, report_memory,
      try_everything, ask_for_what_is_lacking, loop, raise_again, recurse, idle, sink,
      set_and_get_back, put_on_a_show};
  CHECK(instance);
  if (event >= 0x200 && event < 0x200 + (int)(sizeof commands / sizeof *commands))
    commands[event - 0x200]();
  if (event == 0x300) raise_again();
  if (event == 0x102) {
    CHECK(id == 1 && AT(data, 24, int) == box && AT(data, 4, int) == player);
    AT(data, 0, float) = 0.5f;
  }
  if (event == 0x104 && id == 3) SAY("pet created");
  if (event == 0x106) SAY("timer %d for %d", AT(data, 0, int), id);
  if (event == 0x11A) SAY("cancelled %#x for %d", AT(data, 0, unsigned), id);
  if (event == 0x11E && id == 0) SAY("goal %d in slot %d", AT(data, 12, int), AT(data, 8, int));
  if (event == 0x117 && id == 0)
    HOST(47, void, int16_t, void *)((int16_t)level_count, AT(data, 0, void *));
  if (event == 0x118 && id == 0) level_count = HOST(39, int16_t, void *)(AT(data, 0, void *));
  if (event == 0x119 && AT(data, 0, int) == 9) kept = AT(data, 8, void *);
  return event == 0x107 ? 0x100 : 0x101;
}
