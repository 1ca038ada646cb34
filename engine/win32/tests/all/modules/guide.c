/* Answers the guide-bot's menu, and keeps a file of its own open between events. */
#include "module.h"

enum { AI_NOTIFY = 0x110, USER_DEFINED = 16 };

typedef struct {
    char action, index;
    char *data;
} Request;

static int file;

static int attach(void *base) { return 1; }

static void on_event(int *instance, int id, Event *event) {
    if (id == AI_NOTIFY && event->data[0] == USER_DEFINED) {
        const Request *request = event->extra;
        int count = 2;
        if (request->action != 0) {
            say("command %d", request->index);
            return;
        }
        memcpy(request->data + 256, &count, sizeof count);
        strcpy(request->data + 260, "Fetch");
        strcpy(request->data + 260 + 256, "Sit");
        request->data[15620] = 7;
        request->data[15621] = 9;
    } else if (id == COMMAND) {
        file = HOST(75, int (*)(const char *, const char *))("notes.bin", "wb");
        HOST(46, void (*)(int, int))(11, file);
        HOST(46, void (*)(int, int))(22, file);
        HOST(76, void (*)(int))(file);
        file = HOST(75, int (*)(const char *, const char *))("notes.bin", "rb");
    } else if (id == COMMAND + 1) {
        say("read %d", HOST(38, int (*)(int))(file));
    }
}
