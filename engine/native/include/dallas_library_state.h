// Variables, timers, arithmetic, messages and sounds. A part of dallas_library.h.

inline float qUserVarValue(int slot) {
  return within(slot, MAX_USER_VARS) ? rounded(static_cast<float>(User_vars[slot])) : 0;
}
inline int qUserVarValueInt(int slot) {
  Variable nearest = {};
  nearest = rounded(qUserVarValue(slot) + 0.5f);
  return nearest.whole;
}
inline void aUserVarSet(int slot, float value) {
  if (within(slot, MAX_USER_VARS)) User_vars[slot] = value;
}
inline void aUserVarAdd(float value, int slot) {
  aUserVarSet(slot, rounded(qUserVarValue(slot) + value));
}
inline void aUserVarSub(float value, int slot) { aUserVarAdd(-value, slot); }
inline void aUserVarInc(int slot) { aUserVarAdd(1, slot); }
inline void aUserVarDec(int slot) { aUserVarAdd(-1, slot); }
inline bool qUserFlag(int flag) { return within(flag, 32) && user_flags >> flag & 1; }
inline void aUserFlagSet(int flag, bool on) {
  if (within(flag, 32) && qUserFlag(flag) != on) user_flags ^= 1u << flag;
}
inline int qObjSavedHandle(int slot) {
  return within(slot, MAX_SAVED_OBJECT_HANDLES) ? Saved_object_handles[slot] : OBJECT_HANDLE_NONE;
}
inline void aObjSaveHandle(int it, int slot) {
  if (within(slot, MAX_SAVED_OBJECT_HANDLES)) Saved_object_handles[slot] = it;
}

inline void start_timer(uint16_t flags, int it, float seconds, int id) {
  tOSIRISTIMER timer = {flags, id, 0, {it}, OBJECT_HANDLE_NONE, seconds};
  Scrpt_CreateTimer(&timer);
}
inline void aSetLevelTimer(float seconds, int id) { start_timer(OTF_LEVEL, 0, seconds, id); }
inline void aSetObjectTimer(int it, float seconds, int id) { start_timer(0, it, seconds, id); }
inline void aCancelTimer(int id) { Scrpt_CancelTimerID(id); }
inline void aTimerShow(int id) DO(MISC_START_TIMER, m.index = id, m.color = GR_RGB(0, 255, 0))
inline float qFrametime() { return Game_GetFrameTime(); }

inline float qRandomValue(float low, float high) {
  return rounded(low + (high - low) * static_cast<float>(rand() / (RAND_MAX + 0.0)));
}
inline bool qRandomChance(float chance) { return rand() / (RAND_MAX + 1.0) < chance; }
inline float qMathAddFloat(float a, float b) { return rounded(a + b); }
inline float qMathSubFloat(float a, float b) { return rounded(a - b); }
inline float qMathMulFloat(float a, float b) { return rounded(a * b); }
inline float qMathPercentage(float share, float value) { return rounded(share * value); }
inline int qMathAddInt(int a, int b) { return static_cast<int>(0u + a + b); }
inline int qMathSubInt(int a, int b) { return static_cast<int>(0u + a - b); }
inline float qMathAddPercent(float a, float b) { return a + b > 1 ? 1 : rounded(a + b); }
inline float qMathSubPercent(float a, float b) { return a - b < 0 ? 0 : rounded(a - b); }
inline float qMathIntToFloat(int value) { return rounded(static_cast<float>(value)); }

// The first specifier that fits takes the number, if there is one. Others are shown as they stand.
inline void fill_in(char (&line)[255], Text format, const double *number) {
  const size_t longest = 253;
  size_t length = 0;
  for (Text next = format ? format : ""; *next && length < longest; next++) {
    size_t end = 1;
    while (*next == '%' && end < 8 && next[end] && strchr("0123456789+-.", next[end])) end++;
    const size_t last = *next == '%' && next[end] == 'l' ? end + 1 : end;
    if (*next == '%' && number && next[last] && strchr("diuf", next[last])) {
      char specifier[12] = {};
      memcpy(specifier, next, end);
      specifier[end] = next[last] == 'f' ? 'f' : 'd';
      if (next[last] == 'f') snprintf(line + length, longest + 1 - length, specifier, *number);
      else snprintf(line + length, longest + 1 - length, specifier, static_cast<int>(*number));
      length = strlen(line), next += last, number = nullptr;
    } else {
      line[length++] = *next;
      next += *next == '%' && next[1] == '%';
    }
  }
}
inline void show(Text text, const int *player, const double *number, int color = GR_RGB(0, 255,
    0))
  DO(MISC_HUD_MESSAGE, m.state = player != nullptr, m.objhandle = player ? *player : 0,
    m.color = color, fill_in(m.message, text, number))
inline int rgb(int red, int green, int blue) { return GR_RGB(red & 255, green & 255, blue & 255); }
inline void aShowHUDMessage(Text text) { show(text, nullptr, nullptr); }
inline void aShowHUDMessageI(Text text, double number) { show(text, nullptr, &number); }
inline void aShowHUDMessageF(Text text, double number) { show(text, nullptr, &number); }
inline void aShowHUDMessageObj(Text text, int player) { show(text, &player, nullptr); }
inline void aShowHUDMessageObjF(Text text, int player, double number) {
  show(text, &player, &number);
}
inline void aShowColoredHUDMessage(int red, int green, int blue, Text text) {
  show(text, nullptr, nullptr, rgb(red, green, blue));
}
inline void aShowColoredHUDMessageObj(int red, int green, int blue, Text text, int player) {
  show(text, &player, nullptr, rgb(red, green, blue));
}
inline void aAddGameMessage(Text entry, Text headline)
  DO(MISC_GAME_MESSAGE, copy(m.message, entry), copy(m.message2, headline), m.color = GR_RGB(0, 242,
    148))

inline void aMusicSetRegionAll(int region) DO(MUSIC_REGION, m.index = region)
inline void aMusicSetRegion(int region, int) { aMusicSetRegionAll(region); }
inline void aSoundPlay2D(int sound, float volume) DO(SOUND_2D, m.index = sound, m.volume = volume)
inline void aSoundPlay2DObj(int sound, int it, float volume)
  DO_TO(SOUND_2D, m.state = 1, m.index = sound, m.volume = volume)
inline void aSoundPlayObject(int sound, int it, float volume)
  DO_TO(SOUND_OBJECT, m.index = sound, m.volume = volume)
inline void aSoundPlaySteaming(Text file, float volume)
  DO(SOUND_STREAMING, copy(m.name, file), m.volume = volume)
inline void aSoundPlaySteamingText(Text file, float volume) { aSoundPlaySteaming(file, volume); }
inline void aSoundPlaySteamingObj(Text file, int it, float volume)
  DO_TO(SOUND_STREAMING, m.state = 1, copy(m.name, file), m.volume = volume)
inline void aSoundStopObj(int it) DO_TO(SOUND_STOP_OBJ, )
inline void aSoundVolumeObj(int it, float volume) DO_TO(SOUND_VOLUME_OBJ, m.volume = volume)
