/* Calls every function of the table and every operation of MSafe, as a module for either ABI. It
 * knows only numbers and offsets, and like real ones leaves garbage in the fields that it does not
 * use and above every narrow argument. A failed check is a HUD line. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport) __attribute__((stdcall))
#define BY_ABI(port, win32) win32
#else
#define EXPORT
#define BY_ABI(port, win32) port
#endif

typedef struct { float x, y, z; } vec;
typedef const char *text;

static void (*table[123])(void);
static char is_called[123], is_performed[256];
static int player, guard, box, pet, gate, hall, vault, wire, beat, heard;
static _Alignas(8) unsigned char m[928];

#define HOST(place, result, ...) (is_called[place] = 1, (result(*)(__VA_ARGS__))table[place])
#define AT(base, offset, type) (*(type *)(void *)((char *)(base) + (offset)))
#define INT(offset) AT(m, offset, int)
#define REAL(offset) AT(m, offset, float)
#define BYTE(offset) AT(m, offset, int8_t)
#define NARROW(value) (0x5EADBE00 | ((value) & 0xFF))
#define FIND(place, name) HOST(place, int, text)(name)
#define SAY(...) do { char line[200]; snprintf(line, sizeof line, __VA_ARGS__); \
                      HOST(71, void, int, text)(player, line); } while (0)
#define CHECK(holds) do { if (!(holds)) SAY("line %d: %s", __LINE__, #holds); } while (0)

enum { SET = NARROW(0), GET = NARROW(1), SET_BITS = NARROW(2), YES = NARROW(1), NO = NARROW(0) };
enum { ROOM = 0, OBJECT = 44, IT = 48, TYPE = 68, ID = 72, AMOUNT = 92, INDEX = 264, SCALAR = 268 };
enum { INTERVAL = 272, STATE = 276, MESSAGE = 278, NAME = 533, COLOR = 568, LIFETIME = 576 };
enum { SIZE = 580, COUNT = 588, FLAGS = 592, LIGHT = BY_ABI(616, 608) };

static void about(int object) { memset(m, 0xA5, sizeof m), INT(OBJECT) = object; }
static void in_hall(void) { about(-1), INT(ROOM) = hall, AT(m, 8, int16_t) = 0, BYTE(STATE) = 1; }
static void call(int code) { is_performed[code] = 1, HOST(1, void, int, void *)(NARROW(code), m); }
static void get(int code) { is_performed[code] = 1, HOST(2, void, int, void *)(NARROW(code), m); }
static int holds(int code) { return BYTE(STATE) = 9, get(code), BYTE(STATE); }
static void value(int place, int subject, int op, int selector, void *data, int index) {
  HOST(place, void, int, int, int, void *, int)(subject, op, NARROW(selector), data, index);
}
static void ai_value(int op, int selector, void *data) {
  HOST(30, void, int, int, int, void *)(guard, op, NARROW(selector), data);
}
static void goal_value(int slot, int op, int selector, void *data) {
  HOST(85, void, int, int, int, int, void *, int)(guard, NARROW(slot), op, NARROW(selector),
      data, NO);
}
/* Sets a float with an operation, and gets it back. */
static int keeps(int code, int object, int offset) {
  about(object), BYTE(STATE) = 1, REAL(offset) = 0.5f, call(code), REAL(offset) = 9, get(code);
  return REAL(offset) == 0.5f;
}

static void names(void) {
  guard = FIND(99, "Guard"), box = FIND(99, "Box"), pet = FIND(99, "Pet"), gate = FIND(102, "Gate");
  hall = FIND(97, "Hall"), vault = FIND(97, "Vault"), wire = FIND(98, "Wire");
  beat = FIND(112, "Beat");
  CHECK(beat == 0 && FIND(21, "beat") == 0 && FIND(111, "Forge") == 0 && FIND(66, "forge") == 0);
  CHECK(FIND(96, "Hum") == FIND(82, "HUM") && FIND(103, "Lava") >= 0 && FIND(113, "Escape") == 0);
  CHECK(FIND(114, "Drone") == 2 && FIND(114, "Nothing") == 255 && FIND(6, "Drone") > 2);
  CHECK(HOST(100, int, int)(wire) == hall && HOST(101, int, int)(wire) >= 0);
  HOST(0, void, int, text, ...)(0, "%s %f\n", "unread", 2.0);
  HOST(5, void, text)("Hum");
  CHECK(HOST(57, float, void)() == 0 && HOST(58, float, void)() > 0.016f);
  CHECK(HOST(120, int8_t, void)() == 2 && HOST(121, int, void)() == 0);
  HOST(67, void, int, int)(3, YES), HOST(67, void, int, int)(4, NO);
  CHECK(HOST(68, int, int)(3) && !HOST(68, int, int)(4));
  HOST(107, void, text, int)("Phoenix", YES);
  about(-1), strcpy(&AT(m, NAME, char), "Magnum"), BYTE(STATE) = 1, call(157);
  CHECK(holds(157) == 1 && HOST(108, int8_t, text)("phoenix") && !HOST(108, int8_t, text)("Raft"));
}

static void rooms(void) {
  const vec some = {0.25f, 0.5f, 0.75f};
  in_hall(), AT(m, 4, int16_t) = 1, INT(INDEX) = FIND(103, "Lava"), call(0);
  in_hall(), AT(m, 28, vec) = some, REAL(INTERVAL) = 2, call(1), call(7);
  in_hall(), AT(m, 12, vec) = some, REAL(24) = 90, REAL(INTERVAL) = 2, call(2), call(6);
  in_hall(), BYTE(40) = 29, BYTE(41) = 3, call(3), call(9), call(10), call(5), call(15), call(14);
  CHECK(holds(5) == 1 && holds(12) == 1 && holds(14) == 0);
  in_hall(), INT(FLAGS) = 1, call(4);
  CHECK(holds(4) == 1);
  call(13), BYTE(STATE) = 0, call(4);
  in_hall(), REAL(AMOUNT) = 0.5f, INT(INDEX) = 2, call(8), INT(INDEX) = 0, get(8);
  CHECK(REAL(AMOUNT) == 0.5f && INT(INDEX) == 2);
  in_hall(), INT(ROOM) = vault, call(11);
  about(gate), BYTE(STATE) = 1, call(170), INT(IT) = player;
  CHECK(holds(170) == 1 && holds(174) == 0);
  call(170), REAL(SCALAR) = 1, call(172), call(173), call(171), get(172);
  CHECK(REAL(SCALAR) == 0);
  about(-1), BYTE(252) = (int8_t)wire, BYTE(STATE) = 0, call(190);
  CHECK(holds(190) == 0);
  BYTE(STATE) = 1, REAL(SCALAR) = 0.5f, INT(248) = 16000, call(190), call(100), call(101),
      call(102);
  INT(INDEX) = 0, call(151), get(151);

  vec wind, point;
  int number = 0, room = -1;
  value(10, hall, GET, 1, &wind, 0), value(10, hall, GET, 6, &number, 1);
  CHECK(wind.y == 0.5f && number == FIND(103, "Lava") && HOST(11, uint8_t, int)(vault) == 2);
  CHECK(HOST(32, vec, int)(vault).z > 60 && HOST(33, int, int)(player) == vault);
  CHECK(HOST(109, int8_t, int, int, vec *, int *, void *)(beat, 1, &point, &room, NULL));
  HOST(122, void, int, int, int, int, void *)(beat, 0, GET, 0x10000, &number);
  CHECK(point.z == 20 && room == hall && number == 3);
  const int copy = FIND(65, "Copy");
  number = 7, value(62, 0, SET, 6, &number, 0), HOST(64, void, int, int)(copy, 0);
  HOST(63, void, int)(copy), number = 0, value(62, copy, GET, 6, &number, 0);
  CHECK(copy == 1 && number == 7);
  about(-1), INT(INDEX) = 0, INT(TYPE) = 0x2004, INT(COUNT) = 5, BYTE(MESSAGE) = 0, call(158);
  HOST(115, void, int, int, void *, int, int)(GET, NARROW(10), &number, 0, -1);
  CHECK(number == 5);
}

static int create(int type, int id, vec at) {
  return HOST(56, int, int, int, int, vec *, void *, int, void *)(
      NARROW(type), 0x5EAD0000 | id, hall, &at, NULL, -1, NULL);
}

static void objects(void) {
  CHECK(keeps(20, guard, 52) && keeps(49, box, 168) && keeps(53, box, 136) &&
      keeps(59, box, LIGHT));
  CHECK(keeps(55, box, LIFETIME) && HOST(8, float, int)(box) == -0.5f);
  about(guard), get(30), get(31), get(38), get(39), get(40), get(41), get(42), get(45), get(46);
  CHECK(INT(TYPE) == 2 && INT(ID) == FIND(6, "Drone") && REAL(176) == 30 && INT(ROOM) == hall);
  get(51), get(48), get(47), get(71), call(45), call(51), call(48), call(47), get(64), call(64);
  about(box), INT(IT) = guard, call(52), get(52);
  CHECK(INT(OBJECT) == guard);
  about(box), call(35), get(30);
  CHECK(INT(TYPE) == 21);
  call(36), call(58), HOST(72, void, int, int)(box, NO);
  about(box), AT(m, LIGHT + 4, vec) = (vec){1, 0.5f, 0}, REAL(AMOUNT) = REAL(SCALAR) = 0.25f;
  REAL(LIFETIME) = 1, call(23), call(60), call(66), call(61), call(68);
  about(guard), INT(100) = player, BYTE(96) = 0, REAL(AMOUNT) = 0.25f, call(29);
  about(pet), INT(IT) = -1, REAL(572) = 0.5f, REAL(INTERVAL) = 0.25f, call(67);
  HOST(73, void, int, float, float)(pet, 1, 0.25f);
  CHECK(HOST(74, int8_t, int, int)(pet, 4) && !HOST(74, int8_t, int, int)(guard, 4));

  const int drone = FIND(6, "Drone"), made = create(2, drone, (vec){0, 20, 20});
  CHECK(HOST(15, int, int, int, int, int, int)(guard, NO, made, NO, YES));
  CHECK(HOST(14, int, int, int)(guard, NO) == made && HOST(12, int, int)(made) == guard);
  HOST(17, void, int)(made);
  CHECK(HOST(16, int, int, int, int, float)(guard, NO, made, 0.5f) && HOST(13, int, int)(guard)
      == 0);
  HOST(18, void, int, int)(guard, NO), HOST(19, void, int)(guard);
  CHECK(HOST(12, int, int)(made) == -1);
  int list[8];
  CHECK(HOST(116, int, int, int, int, int, int, int, int *)(player, 2, drone, NO, -1, 8, list)
      == 2);
  CHECK(list[0] == guard && HOST(31, int, int, int, int, int, int)(player, 11, -1, NO, -1) != -1);
  vec from = {0, 0, 0}, to = {0, -100, 0}, direction;
  CHECK(HOST(86, int, vec *, int, float, int *, int, int, int, int, int)(
            &from, hall, 10, list, 8, NO, YES, NO, YES) == 1 && list[0] == player);
  about(-1);
  
      CHECK(HOST(20, int, int, vec *, vec *, int, float, int, void *)(player, &from, &to, hall, 0, 0, m));
  HOST(9, void, int, int, vec *, vec *)(guard, 0, &from, NULL);
  HOST(106, void, int, int, vec *, vec *)(guard, 0, &to, &direction);
  CHECK(from.x == 30 && to.x == 30);
  HOST(104, void, int, vec *, int, int, float)(3, &from, hall, -1, 1);
  HOST(70, void, int, float, float, float, int, int, int)(box, 4, 9, 1, NARROW(16), -1, NARROW(-1));
  value(61, box, GET, 18, m, 0);
  CHECK(REAL(0) == 4);
  HOST(117, void, int, int, float, int, float, float)(made, player, 10, 0, 0, 0);
  about(create(2, drone, (vec){0, -20, 20})), call(37);
  const int spared[] = {NARROW(1), -7, guard};
  create(2, drone, (vec){20, -20, 20});
  about(-1), AT(m, BY_ABI(600, 596), const int *) = spared, INT(COUNT) = 1, call(74);
  INT(TYPE) = 2, INT(ID) = drone, get(65);
  CHECK(INT(COUNT) == 1);

  const int laser = FIND(7, "Laser"), shot = create(5, laser, (vec){0, 30, 0});
  about(guard), INT(INDEX) = laser, BYTE(231) = -1, call(73);
  about(shot), get(70);
  CHECK(REAL(AMOUNT) > 0 && holds(69) == 1);
  HOST(59, void, int, int, int, int, void *, int)(guard, NO, GET, NARROW(14), m, NO);
  CHECK(BYTE(0) == 0);
}

static void pilot(void) {
  CHECK(keeps(21, player, 56) && keeps(54, player, LIFETIME));
  for (int code = 24; code <= 28; code++) CHECK(keeps(code, player, SCALAR));
  about(player), BYTE(STATE) = 1, REAL(LIFETIME) = 2, call(50), call(72);
  CHECK(holds(72) == 1);
  INT(BY_ABI(608, 600)) = 1, BYTE(BY_ABI(612, 604)) = 0, call(57), get(57), BYTE(277) = 0;
  CHECK((INT(BY_ABI(608, 600)) & 3) == 2 && holds(63) == 0);
  about(-1), INT(IT) = player, INT(INDEX) = 2, call(62);
  about(player), INT(INDEX) = 11, INT(COUNT) = 2, REAL(104) = 1, call(251), call(32);
  CHECK(holds(250) == 1 && INT(COUNT) == 3);
  value(69, player, GET, 7, m, 11);
  CHECK(INT(0) == 3);
  about(player), INT(TYPE) = 11, INT(ID) = FIND(6, "Crate"), INT(FLAGS) = 0, call(200), call(200);
  call(203), get(202), get(204);
  CHECK(holds(201) == 1 && INT(COUNT) == 1 && REAL(SIZE) == 1);
  INT(INDEX) = 0, INT(ID) = -1, get(205), INT(IT) = pet, BYTE(MESSAGE) = 0, call(206);
  CHECK(INT(ID) == FIND(6, "Crate") && holds(207) == 1);
  call(208);
  about(player), strcpy(&AT(m, NAME, char), "Chaff"), INT(COUNT) = 3, call(210);
  INT(ID) = FIND(7, "Chaff"), call(213), get(211), get(214);
  CHECK(INT(COUNT) == 2 && REAL(SIZE) == 1 && holds(212) == 1);
  INT(INDEX) = 0, INT(ID) = -1, get(215);
  CHECK(INT(ID) == FIND(7, "Chaff"));
  strcpy(&AT(m, NAME, char), "Rex"), call(159), BYTE(NAME) = 0, get(159);
  CHECK(!strcmp(&AT(m, NAME, char), "Rex"));
  about(box), INT(IT) = player, HOST(55, void, void *)(m);
}

static void minds(void) {
  typedef int (*adder)(int, int, int, float, int, int, ...);
  const vec corner = {30, 20, 20}, forward = {1, 0, 0}, up = {0, 1, 0};
  float number = 5;
  int target = player, room = 0;
  CHECK(HOST(23, int, int, int)(guard, YES));
  HOST(25, void, int, int)(guard, 0);
  for (int selector = 0; selector <= 53; selector++) {
    const int is_unserved = selector == 17 || selector == 18 || selector == 31;
    if (!is_unserved) ai_value(GET, selector, m), ai_value(SET, selector, m);
  }
  ai_value(SET, 19, &target), target = 0, ai_value(GET, 19, &target);
  CHECK(target == player && HOST(84, int8_t, int, int)(guard, player));
  CHECK(!HOST(83, int8_t, int, int)(guard, player) && HOST(34, float, int, int)(guard, player)
      == 0);
  CHECK(HOST(22, int, int, int, int, int, int)(guard, beat, 7, 0x100, 0) == 0);
  CHECK((is_called[28] = 1, (adder)table[28])(guard, 0x100000, 3, 1, 8, 0x100, &corner, hall) == 3);
  CHECK(HOST(27, int, int, int, int, float, float, void *)(guard, 3, 14, 1, 0, &number) == 0);
  CHECK(HOST(35, int, int, int, int, int)(guard, 3, 4, YES));
  HOST(36, void, int, int, float)(guard, 3, 2.5f), goal_value(3, GET, 26, &number);
  goal_value(3, GET, 12, m), goal_value(3, GET, 36, m + 12);
  CHECK(number == 2.5f && REAL(4) == 20 && INT(12) == 0x104);
  HOST(29, void, int, int)(guard, 3), goal_value(3, GET, 50, m);
  CHECK(BYTE(0) == 0 && HOST(87, int8_t, int)(guard) <= 0);
  CHECK(!HOST(24, uint8_t, int, const vec *, const vec *)(guard, &forward, &up));
  HOST(26, vec, int, int, float, int *)(guard, player, 1, &room);
  CHECK(room == -1 && HOST(118, int8_t, int, int)(guard, hall) &&
      HOST(119, int8_t, int, int)(guard, box));
}

static void storage(void) {
  unsigned char bytes[4] = {1, 2, 3, 4};
  char word[8];
  void *file = HOST(75, void *, text, text)("note", "wb");
  HOST(44, int, void *, int, void *)(bytes, 4, file), HOST(45, int, text, void *)("ab", file);
  HOST(46, void, int, void *)(-5, file), HOST(47, void, int, void *)(0x5EADFFFA, file);
  HOST(48, void, int, void *)(NARROW(-7), file), HOST(49, void, float, void *)(0.5f, file);
  HOST(50, void, double, void *)(0.125, file);
  CHECK(HOST(77, int, void *)(file) == 26);
  HOST(76, void, void *)(file), file = HOST(75, void *, text, text)("NOTE", "rb");
  CHECK(HOST(37, int, void *, int, void *)(m, 4, file) == 4 && !memcmp(m, bytes, 4));
  CHECK(HOST(43, int, char *, size_t, void *)(word, sizeof word, file) == 2);
  CHECK(HOST(38, int, void *)(file) == -5 && HOST(39, int16_t, void *)(file) == -6);
  CHECK(HOST(40, int8_t, void *)(file) == -7 && HOST(41, float, void *)(file) == 0.5f);
  CHECK(HOST(42, double, void *)(file) == 0.125 && HOST(78, uint8_t, void *)(file));

  int chunk[] = {2, -9, 0x5EAD0001, 8}, *kept = HOST(51, void *, void *)(chunk);
  kept[1] = 1, HOST(52, void, void *)(kept);
  const int block = HOST(88, int, size_t, int, text)(16, 7, "all");
  AT(HOST(89, void *, int)(block), 12, int) = 44, HOST(91, void, int)(block);
  CHECK(HOST(92, int, int, text)(7, "ALL") == block);
  HOST(90, void, int)(block);
  CHECK(!HOST(93, int8_t, int, void *, void *, void *, void *)(block, m, NULL, NULL, NULL));

  int timer[] = {0x5EAD0004, 6, -9, -9, -9, 0x40000000}, first = HOST(54, int, void *)(timer);
  about(-1), INT(INDEX) = 6, call(161);
  CHECK(HOST(60, uint8_t, int)(first));
  const int second = HOST(54, int, void *)(timer);
  HOST(105, void, int)(6), HOST(53, void, int)(second);
  CHECK(!HOST(60, uint8_t, int)(first) && !HOST(60, uint8_t, int)(second));
  about(-1), AT(m, BY_ABI(32, 24), int *) = &first;
  CHECK(HOST(3, int8_t, int, int, void *)(box, 0x300, m) && heard == first);
  CHECK(HOST(4, int8_t, int, int, void *)(wire, 0x300, m));
}

static void show(void) {
  const int hum = FIND(96, "Hum");
  HOST(79, void, int, int)(HOST(80, int, int, int, float)(player, hum, 1), YES);
  HOST(81, int, int, int, float)(guard, hum, 1);
  about(player), BYTE(STATE) = 1, INT(INDEX) = hum, REAL(260) = 1, call(110), call(111), call(115);
  strcpy(&AT(m, NAME, char), "talk.osf"), call(114), call(112), INT(INDEX) = 2, call(156);
  INT(COLOR) = 0x102030, strcpy(&AT(m, MESSAGE, char), "Seen"), call(150), call(160), call(163);
  strcpy(&AT(m, BY_ABI(672, 664), char), "Posted"), call(155);
  about(guard), BYTE(231) = -1, BYTE(232) = 7, BYTE(228) = BYTE(229) = BYTE(233) = 0;
  REAL(236) = REAL(240) = REAL(INTERVAL) = REAL(SCALAR) = REAL(572) = REAL(LIFETIME) = 1;
  REAL(SIZE) = REAL(584) = 1, call(33), call(34), call(153), HOST(1, void, int, void *)(154, NULL);
  CHECK(INT(ID) >= 0);
  INT(IT) = box, INT(FLAGS) = 0, AT(m, 6, int16_t) = (int16_t)FIND(103, "Arc");
  INT(COUNT) = INT(INDEX) = 1, call(103), call(154);

  about(-1), INT(0) = 0, INT(4) = guard, INT(8) = INT(12) = 0, INT(16) = beat;
  REAL(BY_ABI(44, 40)) = 5, AT(m, BY_ABI(48, 44), void *) = NULL;
  for (int at = 0; at < 10; at++) REAL(BY_ABI(56, 48) + 4 * at) = (float)(at % 2);
  CHECK(HOST(94, int8_t, void *, text)(m, "Look"));
  HOST(95, void, void)();
  about(-1), INT(0) = 5, AT(m, BY_ABI(16, 12), text) = "Bye", REAL(BY_ABI(32, 24)) = 1;
  HOST(110, void, void *)(m);
  about(-1), BYTE(STATE) = 1, call(152);
}

/* What the game has, but for setting an object's type or id and for reading thrusts. */
static void check_that_nothing_is_left_out(void) {
  static const uint8_t ranges[][2] = {
      {0, 15},    {20, 21},   {23, 42},   {45, 74},   {100, 103}, {110, 112}, {114, 115},
      {150, 161}, {163, 163}, {170, 174}, {190, 190}, {200, 208}, {210, 215}, {250, 251}};
  is_called[71] = 1;
  for (int place = 0; place < 123; place++)
    if (!is_called[place]) SAY("function %d is not called", place);
  for (size_t at = 0; at < sizeof ranges / sizeof *ranges; at++)
    for (int code = ranges[at][0]; code <= ranges[at][1]; code++)
      if (!is_performed[code]) SAY("operation %d is not used", code);
}

EXPORT char InitializeDLL(void *init) {
  memcpy(table, init, sizeof table);
  about(-1), BYTE(277) = 0, get(56), player = INT(OBJECT);
  return AT(init, BY_ABI(2080, 1044), uint32_t) == BY_ABI(2273889835u, 2273873307u);
}

EXPORT int16_t CallInstanceEvent(int id, void *instance, int event, void *data) {
  (void)id, (void)instance;
  if (event == 0x300) heard = *AT(data, BY_ABI(32, 24), int *);
  if (event == 0x200) {
    names(), rooms(), minds(), objects(), pilot(), storage(), show();
    check_that_nothing_is_left_out();
  }
  return 0x101;
}

EXPORT void ShutdownDLL(void) {}
EXPORT int GetGOScriptID(text name, uint8_t is_door) {
  return !is_door && !strcmp(name, "Crate") ? 1 : -1;
}
EXPORT void *CreateInstance(int id) { return m + id; }
EXPORT void DestroyInstance(int id, void *instance) { (void)id, (void)instance; }
EXPORT int GetCOScriptList(int **objects, int **scripts) { return (void)objects, (void)scripts, 0; }
EXPORT int GetTriggerScriptID(int room, int face) { return (void)room, (void)face, -1; }
EXPORT int SaveRestoreState(void *file, uint8_t saving) { return (void)file, (void)saving, 0; }
