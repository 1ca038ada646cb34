//! The parts of the generated C++ that are the same in every module.

pub(super) const DECLARATIONS: &str = r#"extern "C" {
DLLEXPORT char STDCALL InitializeDLL(tOSIRISModuleInit *func_list);
DLLEXPORT void STDCALL ShutdownDLL(void);
DLLEXPORT int STDCALL GetGOScriptID(const char *name, uint8_t is_door);
DLLEXPORT void *STDCALL CreateInstance(int id);
DLLEXPORT void STDCALL DestroyInstance(int id, void *ptr);
DLLEXPORT int16_t STDCALL CallInstanceEvent(int id, void *ptr, int event, tOSIRISEventInfo *data);
DLLEXPORT int STDCALL GetTriggerScriptID(int trigger_room, int trigger_face);
DLLEXPORT int STDCALL GetCOScriptList(int **list, int **id_list);
DLLEXPORT int STDCALL SaveRestoreState(void *file_ptr, uint8_t saving_state);
}
"#;

pub(super) const BASE_CLASS: &str = "class BaseScript {
public:
  virtual ~BaseScript() {}
  virtual int16_t CallEvent(int event, tOSIRISEventInfo *data) = 0;
};
";

pub(super) const MESSAGES: &str = r#"namespace dallas {

// One allocation holds the links, the name and the text.
struct Message {
  Message *next;
  const char *text;
  const char *name() const { return (const char *)(this + 1); }
};

static Message *messages = NULL;

static const char *find_message(const char *name) {
  for (const Message *message = messages; message; message = message->next)
    if (strcmp(message->name(), name) == 0)
      return message->text;
  return NULL;
}

static void add_message(char *line) {
  size_t length = strlen(line);
  while (length > 0 && isspace((unsigned char)line[length - 1]))
    line[--length] = 0;
  for (; isspace((unsigned char)*line); length--)
    line++;
  char *equals = strchr(line, '=');
  if (!equals || strncmp(line, "//", 2) == 0)
    return;
  *equals = 0;
  Message *message = find_message(line) ? NULL : (Message *)malloc(sizeof(Message) + length + 1);
  if (!message)
    return;
  memcpy(message + 1, line, length + 1);
  message->text = message->name() + (equals + 1 - line);
  message->next = messages;
  messages = message;
}

static void free_messages(void) {
  while (Message *message = messages) {
    messages = message->next;
    free(message);
  }
}

static bool read_messages(const char *stem, const char *suffix) {
  char line[1024], mode[] = "rt";
  snprintf(line, sizeof(line), "%s%s.msg", stem, suffix);
  void *file = File_Open(line, mode);
  if (!file)
    return false;
  while (!File_eof(file)) {
    line[0] = 0;
    File_ReadString(line, sizeof(line), file);
    add_message(line);
  }
  File_Close(file);
  return true;
}

static void load_messages(const char *stem) {
  static const char *const suffixes[] = {"", "_GER", "_SPN", "_ITN", "_FRN", "_POL"};
  unsigned language = Game_GetLanguage();
  bool is_translated = language > 0 && language < sizeof(suffixes) / sizeof(*suffixes);
  free_messages();
  if (stem && !(is_translated && read_messages(stem, suffixes[language])))
    read_messages(stem, "");
}

} // namespace dallas

const char *GetMessage(const char *name) {
  const char *text = dallas::find_message(name);
  return text ? text : "*Message Not Found*";
}
"#;

pub(super) const FIXED_ENTRY_POINTS: &str =
    "void STDCALL ShutdownDLL(void) { dallas::free_messages(); }

int STDCALL GetGOScriptID(const char *name, uint8_t is_door) { return -1; }

void STDCALL DestroyInstance(int id, void *ptr) { delete (BaseScript *)ptr; }

int16_t STDCALL CallInstanceEvent(int id, void *ptr, int event, tOSIRISEventInfo *data) {
  return ptr ? ((BaseScript *)ptr)->CallEvent(event, data) : CONTINUE_CHAIN | CONTINUE_DEFAULT;
}

int STDCALL SaveRestoreState(void *file_ptr, uint8_t saving_state) { return 0; }
";

/// Spelt out by layout, so that the file depends on no header's names for the union's members.
pub(super) const EVENT_RECORDS: &str =
    "// What each event keeps at the start of its tOSIRISEventInfo.
namespace dallas {
struct ContactEvent { int it_handle; };
struct DamageEvent { float damage; int it_handle; };
struct DestroyEvent { uint8_t is_dying; };
struct TimerEvent { int id; };
struct AiEvent { int notify_type, it_handle, goal_num, goal_uid; };
struct MatcenEvent { int it_handle, id; };
struct GoalEvent { int level_goal_index; };
struct FileEvent { void *fileptr; };
} // namespace dallas
";
