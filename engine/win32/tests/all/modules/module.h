/* A script module that knows the game only as numbers and offsets.
 * Whoever includes this defines `attach` and `on_event`. */
#ifndef MODULE_H
#define MODULE_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define EXPORT __declspec(dllexport) __stdcall
#define HOST(place, type) ((type)table[place])
/* Shows the line of each condition that fails. */
#define CHECK(condition) ((condition) ? (void)0 : say("line %d fails", __LINE__))

enum { INTERVAL = 0x100, CREATED = 0x104, SAVESTATE = 0x117, RESTORESTATE, MEMRESTORE };
enum { COMMAND = 0x200 };

typedef void (*Function)(void);
typedef struct {
    int data[5], me;
    void *extra;
} Event;

static Function table[256];
static const char *identifier;

static int attach(void *base);
static void on_event(int *instance, int id, Event *event);

/* Shows a line on the HUD. */
static void say(const char *format, ...) {
    char record[920];
    va_list arguments;
    memset(record, 0xCC, sizeof record);
    record[276] = 0;
    va_start(arguments, format);
    vsprintf(record + 278, format, arguments);
    va_end(arguments);
    HOST(1, void (*)(int, void *))(150, record);
}

int __stdcall Entry(void *base, int reason, void *unused) { return reason != 1 || attach(base); }

int EXPORT InitializeDLL(const char *init) {
    memcpy(table, init, sizeof table);
    memcpy(&identifier, init + 1040, sizeof identifier);
    HOST(99, int (*)(const char *))("Box");
    HOST(102, int (*)(const char *))("Gone");
    return 0x12345601;
}

void EXPORT ShutdownDLL(void) {}
int EXPORT GetGOScriptID(const char *name, int is_door) { return strcmp(identifier, "cell") ? 1 : -1; }
int EXPORT GetTriggerScriptID(int room, int face) { return -1; }
int EXPORT GetCOScriptList(int **handles, int **ids) { return 0; }
int EXPORT SaveRestoreState(void *file, int is_saving) { return 0; }
int *EXPORT CreateInstance(int id) { return HeapAlloc(GetProcessHeap(), 8, 16); }
void EXPORT DestroyInstance(int id, int *instance) { HeapFree(GetProcessHeap(), 0, instance); }

int EXPORT CallInstanceEvent(int script, int *instance, int id, Event *event) {
    on_event(instance, id, event);
    return 0x76540101;
}

#endif
