/* Goes wrong in the way that an event asks for. As a game module it passes a number on. */
#include "module.h"

#include <stdlib.h>

static int *volatile nowhere;

static int attach(void *base) { return 1; }

static int descend(volatile int depth) { return depth < 0 ? 0 : descend(depth + 1) + depth; }

static int send_to(const char *name, int id, Event *event) {
    int handle = HOST(99, int (*)(const char *))(name);
    return HOST(3, int (*)(int, int, Event *))(handle, id, event);
}

static void on_event(int *instance, int id, Event *event) {
    static char text[2000];
    static int gift = 77;
    switch (id - COMMAND) {
    case 0: say("%s is alive", identifier); break;
    case 1: __asm__ volatile("mov 8, %%eax" : : : "eax"); break;
    case 2: __asm__ volatile("int $0x2e"); break;
    case 3: __asm__ volatile("movq %mm1, %mm0"); break;
    case 4: for (;;) continue;
    case 5: descend(0); break;
    case 6: WinExec("nothing", 0); break;
    case 7: abort();
    case 8: HOST(99, int (*)(const char *))((const char *)16); break;
    case 9: for (;;) HOST(120, int (*)(void))();
    case 10: for (;;) memset(text, 0, sizeof text);
    case 11: sprintf(text, "%n", &gift); break;
    case 12: table[200](); break;
    case 13: __asm__ volatile("movb $0, (%0)" : : "a"(Entry)); break;
    case 14: strcpy(text, (const char *)nowhere); break;
    case 20:
        event->extra = &gift;
        send_to("Pet", COMMAND + event->data[0], event);
        say("%s goes on", identifier);
        break;
    case 21: say("%s got %d", identifier, *(int *)event->extra); break;
    case 22: send_to("Pet", id, event); break;
    default: break;
    }
}
