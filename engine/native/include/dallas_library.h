// Standard functions that a module carries out itself, through the table.
#ifndef DALLAS_LIBRARY_H
#define DALLAS_LIBRARY_H

#include <stdlib.h>

#include "dallas_state.h"

// Each sets fields of `m`, and performs an operation or returns one field of its answer.
#define DO(operation, ...) \
  { msafe_struct m = {}; __VA_ARGS__; MSafe_CallFunction(MSAFE_##operation, &m); }
#define ASK(operation, field, ...) \
  { msafe_struct m = {}; __VA_ARGS__; MSafe_GetValue(MSAFE_##operation, &m); return m.field; }
#define DO_TO(operation, ...) DO(operation, m.objhandle = it; __VA_ARGS__)
#define ASK_OF(operation, field) ASK(operation, field, m.objhandle = it)
#define DO_IN(operation, ...) DO(operation, m.roomnum = room; __VA_ARGS__)

namespace adit::own {

using Text = const char *;

ADIT_STATE uint32_t user_flags;
struct Clipboard { bool is_filled; int room; vector position; matrix orientation; };
ADIT_STATE Clipboard clipboard;

template <size_t size> void copy(char (&to)[size], Text from) {
  strncpy(to, from ? from : "", size - 1);
  to[size - 1] = 0;
}
// The x87 would otherwise carry more digits from one function to the next.
inline float rounded(float value) {
  volatile float stored = value;
  return stored;
}
inline char setting(int on) { return on ? VF_SET_FLAGS : VF_CLEAR_FLAGS; }
inline bool within(int slot, int count) { return slot >= 0 && slot < count; }
template <class T> void set_object(int it, char selector, T value, char op = VF_SET) {
  Obj_Value(it, op, selector, &value);
}
template <class T> T object_value(int it, char selector, T value = T()) {
  Obj_Value(it, VF_GET, selector, &value);
  return value;
}
template <class T> void set_ai(int it, char selector, T value) {
  AI_Value(it, VF_SET, selector, &value);
}
template <class T> T ai_value(int it, char selector, T value = T()) {
  AI_Value(it, VF_GET, selector, &value);
  return value;
}

#include "dallas_library_state.h"

#include "dallas_library_objects.h"

#include "dallas_library_level.h"

} // namespace adit::own

#undef DO
#undef ASK
#undef DO_TO
#undef ASK_OF
#undef DO_IN

// Resets the shared state. The user variables with these numbers hold integers from then on.
inline void dfInit(std::initializer_list<int> integer_variables = {}) {
  adit::reset_arrays(integer_variables);
  adit::own::user_flags = 0;
}

inline void dfSave(void *file) {
  const adit::own::Clipboard &clipboard = adit::own::clipboard;
  const matrix &axes = clipboard.orientation;
  const vector pose[] = {clipboard.position, axes.fvec, axes.uvec, axes.rvec};
  adit::SavedArrays arrays;
  arrays.take_from_module();
  File_WriteBytes(reinterpret_cast<const uint8_t *>(&arrays), sizeof arrays, file);
  File_WriteInt(static_cast<int>(adit::own::user_flags), file);
  File_WriteByte(clipboard.is_filled, file);
  File_WriteInt(clipboard.room, file);
  File_WriteBytes(reinterpret_cast<const uint8_t *>(pose), sizeof pose, file);
}

inline void dfRestore(void *file) {
  adit::SavedArrays arrays;
  vector pose[4];
  File_ReadBytes(reinterpret_cast<uint8_t *>(&arrays), sizeof arrays, file);
  arrays.give_to_module();
  adit::own::user_flags = static_cast<uint32_t>(File_ReadInt(file));
  const bool is_filled = File_ReadByte(file);
  const int room = File_ReadInt(file);
  File_ReadBytes(reinterpret_cast<uint8_t *>(pose), sizeof pose, file);
  adit::own::clipboard = {is_filled, room, pose[0], {pose[3], pose[2], pose[1]}};
}

#endif
