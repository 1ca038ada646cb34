/* Keeps state in every place that a module can, and shows it each frame. */
#include "module.h"

#include <stdlib.h>

enum { OBJECT, LEVEL = 2, CHUNK = 9 };

static int frames, *on_heap, *shared;

static int attach(void *base) { return (on_heap = calloc(1, 4)) != NULL; }

static void on_event(int *instance, int id, Event *event) {
    int **chunk = (int **)(instance + 1);
    if (id == CREATED) {
        int request[] = {event->me == -1 ? LEVEL : OBJECT, event->me, CHUNK, 4};
        *chunk = HOST(51, int *(*)(int *))(request);
        shared = HOST(89, int *(*)(int))(HOST(88, int (*)(int, int, const char *))(4, 1, "both"));
    } else if (id == MEMRESTORE) {
        *chunk = (int *)event->data[1];
        say("%s has its memory: %d", identifier, **chunk);
    } else if (id == SAVESTATE) {
        HOST(46, void (*)(int, int))(*instance + rand() * 0, event->data[0]);
    } else if (id == RESTORESTATE) {
        *instance = HOST(38, int (*)(int))(event->data[0]);
    } else if (id == COMMAND) {
        abort();
    } else if (id == INTERVAL && *chunk) {
        int common = shared ? ++*shared : -1;
        say("%s: own %d chunk %d global %d heap %d shared %d rand %d", identifier, ++*instance,
            ++**chunk, ++frames, *on_heap += 2, common, rand());
    }
}
