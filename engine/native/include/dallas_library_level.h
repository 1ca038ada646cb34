// Rooms, doors, goals, matcens, weather and cut-scenes. A part of dallas_library.h.

inline void aRoomSetWind(int room, float x, float y, float z, float speed)
  DO_IN(ROOM_WIND, m.wind = vector{x, y, z} * speed)
inline void aRoomChangeWind(int room, float x, float y, float z, float speed, float seconds)
  DO_IN(ROOM_CHANGING_WIND, m.wind = vector{x, y, z} * speed, m.interval = seconds)
inline void aRoomSetFog(int room, float red, float green, float blue, float depth)
  DO_IN(ROOM_FOG, m.fog_r = red, m.fog_g = green, m.fog_b = blue, m.fog_depth = depth)
inline void aRoomChangeFog(int room, float red, float green, float blue, float depth,
    float seconds)
  DO_IN(ROOM_CHANGING_FOG, m.fog_r = red, m.fog_g = green, m.fog_b = blue, m.fog_depth = depth,
    m.interval = seconds)
inline void aRoomFogSetState(int on, int room) DO_IN(ROOM_FOG_STATE, m.state = on != 0)
inline bool qRoomFogOn(int room) ASK(ROOM_FOG_STATE, state, m.roomnum = room)
inline void aRoomToggleFog(int room) { aRoomFogSetState(!qRoomFogOn(room), room); }
inline void aRoomSetLightingFlicker(int on, int room) DO_IN(ROOM_LIGHT_FLICKER, m.state = on != 0)
inline void aRoomSetLightingStrobe(int on, int room) DO_IN(ROOM_LIGHT_STROBE, m.state = on != 0)
inline void aRoomSetLightingPulse(int room, float seconds, float offset)
  DO_IN(ROOM_LIGHT_PULSE, m.pulse_time = static_cast<int>(rounded(seconds * 100)),
    m.pulse_offset = static_cast<int>(rounded(offset * 100)))
inline void aRoomSetFaceTexture(int room, int face, int texture)
  DO_IN(ROOM_TEXTURE, m.facenum = face, m.index = texture)
inline void aRoomSetDamage(int room, float rate, int sound)
  DO_IN(ROOM_DAMAGE, m.amount = rate, m.index = sound)
inline float qRoomGetDamage(int room) ASK(ROOM_DAMAGE, amount, m.roomnum = room)
inline void aRoomSetFuelcen(int on, int room) DO_IN(ROOM_REFUEL, m.state = on != 0)
inline bool qRoomHasPlayer(int room) ASK(ROOM_HAS_PLAYER, state, m.roomnum = room)
inline void aRemovePowerupsInRoom(int room) DO_IN(ROOM_REMOVE_ALL_POWERUPS, )
inline void aPortalRenderSet(int on, int portal, int room, bool both)
  DO_IN(ROOM_PORTAL_RENDER, m.portalnum = portal, m.state = on != 0, m.flags = both)
inline bool qPortalIsOn(int portal, int room)
  ASK(ROOM_PORTAL_RENDER, state, m.roomnum = room, m.portalnum = portal)
inline void aPortalRenderToggle(int portal, int room, bool both) {
  aPortalRenderSet(!qPortalIsOn(portal, room), portal, room, both);
}
inline void aPortalBlockageSet(int on, int portal, int room)
  DO_IN(ROOM_PORTAL_BLOCK, m.portalnum = portal, m.state = on != 0)
inline void aPortalBreakGlass(int portal, int room) DO_IN(ROOM_BREAK_GLASS, m.portalnum = portal)

inline void aDoorLockUnlock(int locks, int it) DO_TO(DOOR_LOCK_STATE, m.state = locks != 0)
inline void aDoorActivate(int it) DO_TO(DOOR_ACTIVATE, )
inline void aDoorSetPos(int it, float opening) DO_TO(DOOR_POSITION, m.scalar = opening)
inline void aDoorStop(int it) DO_TO(DOOR_STOP, )
inline bool qDoorLocked(int it) ASK_OF(DOOR_LOCK_STATE, state)
inline float qDoorGetPos(int it) ASK_OF(DOOR_POSITION, scalar)
inline bool qDoorOpenable(int it, int opener)
  ASK(DOOR_OPENABLE, state, m.objhandle = it, m.ithandle = opener)
inline void aTriggerSetState(int on, int trigger)
  DO(TRIGGER_SET, m.trigger_num = trigger, m.state = on != 0)
inline bool qTriggerGetState(int trigger) ASK(TRIGGER_SET, state, m.trigger_num = trigger)

inline void mark_goal(int goal, int flag, int on) {
  LGoal_Value(setting(on), LGSV_I_STATUS, &flag, goal);
}
inline int goal_flags(char selector, int goal) {
  int flags = 0;
  LGoal_Value(VF_GET, selector, &flags, goal);
  return flags;
}
inline void aGoalCompleted(int goal, int on) { mark_goal(goal, LGF_COMPLETED, on); }
inline void aGoalFailed(int goal, int on) { mark_goal(goal, LGF_FAILED, on); }
inline void aGoalEnableDisable(int on, int goal) { mark_goal(goal, LGF_ENABLED, on); }
inline void aGoalSetGBKnowledge(int knows, int goal) {
  mark_goal(goal, LGF_GB_DOESNT_KNOW_LOC, !knows);
}
inline void aGoalItemCompleted(int goal, int item, bool done) {
  LGoal_Value(VF_SET, LGSSV_B_ITEM_DONE, &done, goal, qMathSubInt(item, 1));
}
inline void aGoalSetPriority(int goal, int priority) {
  LGoal_Value(VF_SET, LGSV_I_PRIORITY, &priority, goal);
}
inline void aGoalSetCompletionMessage(int goal, Text text) {
  LGoal_Value(VF_SET, LGSV_PC_COMPLETION_MESSAGE, const_cast<char *>(text), goal);
}
inline bool qGoalCompleted(int goal) { return goal_flags(LGSV_I_STATUS, goal) & LGF_COMPLETED; }
inline bool qGoalFailed(int goal) { return goal_flags(LGSV_I_STATUS, goal) & LGF_FAILED; }
inline bool qGoalEnabled(int goal) { return goal_flags(LGSV_I_STATUS, goal) & LGF_ENABLED; }
inline bool qGoalPrimariesComplete() {
  return goal_flags(LGV_I_STATUS, -1) & LF_ALL_PRIMARIES_DONE;
}

inline void mark_matcen(int matcen, int flag, int on) {
  Matcen_Value(matcen, setting(on), MTNV_I_STATUS, &flag);
}
inline void aMatcenSetState(int on, int matcen) { mark_matcen(matcen, MSTAT_ACTIVE, on); }
inline void aMatcenSetEnableState(int on, int matcen) { mark_matcen(matcen, MSTAT_DISABLED, !on); }
inline void aMatcenSetValues(int matcen, int total, float speed, int most_alive) {
  Matcen_Value(matcen, VF_SET, MTNV_I_MAX_PROD, &total);
  Matcen_Value(matcen, VF_SET, MTNV_F_PROD_MULTIPLIER, &speed);
  Matcen_Value(matcen, VF_SET, MTNV_I_MAX_ALIVE_CHILDREN, &most_alive);
}

inline void aMissionSetFlag(int flag, bool on) {
  if (flag >= 1 && flag <= 32) Msn_FlagSet(flag, on);
}
inline bool aMissionGetFlag(int flag) { return flag >= 1 && flag <= 32 && Msn_FlagGet(flag); }
inline void aMissionSetSecretFlag(bool on) { aMissionSetFlag(32, on); }
inline void aMissionSetLevelFlag(int, bool) {}
inline bool aMissionGetLevelFlag(int) { return false; }
inline void aEnableShip(Text ship) { Game_EnableShip(ship, true); }
inline void aDisableShip(Text ship) { Game_EnableShip(ship, false); }
inline bool qIsShipEnabled(Text ship) { return Game_IsShipEnabled(ship); }
inline int qGetDifficulty() { return Game_GetDiffLevel(); }
inline void aSetWaypoint(int start) DO(MISC_WAYPOINT, m.index = start)
inline void aEndLevel() DO(MISC_END_LEVEL, m.state = 1)
inline void aFailLevel() DO(MISC_END_LEVEL, )

inline void aRainTurnOn(float density) DO(WEATHER_RAIN, m.state = 1, m.scalar = density)
inline void aRainTurnOff() DO(WEATHER_RAIN, )
inline void aSnowTurnOn(float density) DO(WEATHER_SNOW, m.state = 1, m.scalar = density)
inline void aSnowTurnOff() DO(WEATHER_SNOW, )
inline void aLightningTurnOn(float seconds, float chance)
  DO(WEATHER_LIGHTNING, m.state = 1, m.scalar = seconds, m.randval = static_cast<int>((chance < 0 ?
    0 : chance > 1 ? 1 : chance) * INT16_MAX))
inline void aLightningTurnOff() DO(WEATHER_LIGHTNING, )

inline void aCreatePopupView(int gun, int it, float seconds, float zoom)
  DO_TO(MISC_POPUP_CAMERA, m.gunpoint = gun, m.interval = seconds, m.scalar = zoom)
inline void aClosePopupView() DO(MISC_CLOSE_POPUP, )
inline tGameCinematic plain_scene(int path, int target, float seconds) {
  tGameCinematic scene = {};
  scene.flags = GCF_TEXT_WIPEIN, scene.end_transition = GCTT_FADEINOUT;
  scene.pathid = path, scene.target_objhandle = target, scene.max_time_play = seconds;
  scene.track_target = scene.player_disabled = scene.in_camera_view = {0, 1};
  scene.text_display = {0.4f, 1}, scene.quick_exit = {1, 1};
  return scene;
}
inline void aCinematicSimple(int path, Text caption, int target, float seconds, bool fades) {
  tGameCinematic scene = plain_scene(path, target, seconds);
  scene.start_transition = fades ? GCTT_FADE : GCTT_NONE;
  Cine_Start(&scene, caption);
}
inline void aCinematicStop() { Cine_Stop(); }
inline void play_stock(int type, int camera, int flight, float seconds, Text caption, int player) {
  tCannedCinematicInfo info = {type, camera, flight, caption, player, clipboard.room, seconds,
                               camera, clipboard.position, clipboard.orientation};
  Cine_StartCanned(&info);
}
inline void aCinematicIntro(int camera, Text caption, int, int flight, float seconds) {
  play_stock(CANNED_LEVEL_INTRO, camera, flight, seconds, caption, player_in(0));
}
inline void aStartEndlevelSequence(int camera, int flight, float seconds, Text caption) {
  play_stock(CANNED_LEVEL_END_POINT, camera, flight, seconds, caption, player_in(0));
}
inline void aStartEndlevelSequencePath(int camera, int flight, float seconds, Text caption) {
  play_stock(CANNED_LEVEL_END_PATH, camera, flight, seconds, caption, player_in(0));
}
inline void aFadeWhiteAndEndlevel(float seconds, Text caption) {
  play_stock(CANNED_LEVEL_END_FADE_WHITE, -1, -1, seconds, caption, player_in(0));
}
inline void aFadeAndMovePlayer(int player) {
  if (clipboard.is_filled && qObjIsPlayer(player)) play_stock(CANNED_MOVE_PLAYER_FADE, -1, -1, 0,
      "", player);
}

ADIT_STATE tGameCinematic draft;
ADIT_STATE bool is_drafting;
inline void draft_flags(uint32_t group, int bits) {
  draft.flags = (draft.flags & ~group) | (bits & group);
}
inline void aComplexCinematicStart() {
  draft = plain_scene(-1, OBJECT_HANDLE_NONE, 10);
  draft.flags |= GCF_STOPIFTAGETDEAD, is_drafting = true;
}
inline void aComplexCinematicEnd(Text caption, float seconds) {
  if (!is_drafting) return;
  draft.max_time_play = seconds, is_drafting = false;
  Cine_Start(&draft, caption);
}
inline void aComplexCinematicTrack(int target, float first, float last) {
  draft.target_objhandle = target, draft.track_target = {first, last};
}
inline void aComplexCinematicCameraOnPath(int path) {
  draft.pathid = path, draft_flags(GCF_USEPOINT, 0);
}
inline void aComplexCinematicCameraAtPoint(const vector *point, int room) {
  draft.position = point ? *point : vector{}, draft.room = room, draft.flags |= GCF_USEPOINT;
}
inline void aComplexCinematicCameraAtStoredPt(int room) {
  if (clipboard.is_filled) aComplexCinematicCameraAtPoint(&clipboard.position, room);
}
inline void aComplexCinematicText(float first, float last) { draft.text_display = {first, last}; }
inline void aComplexCinematicCameraView(float first, float last) {
  draft.in_camera_view = {first, last};
}
inline void aComplexCinematicPlayerDisabled(float first, float last) {
  draft.player_disabled = {first, last};
}
inline void aComplexCinematicQuickExit(float first, float last) {
  draft.quick_exit = {first, last};
}
inline void aComplexCinematicStartTrans(bool fades) {
  draft.start_transition = fades ? GCTT_FADE : GCTT_NONE;
}
inline void aComplexCinematicEndTrans(int transition) { draft.end_transition = transition; }
inline void aComplexCinematicTextMode(int bits) { draft_flags(GCF_TEXT_MASK, bits); }
inline void aComplexCinematicTextLayoutMode(int bits) { draft_flags(GCF_LAYOUT_MASK, bits); }
inline void aComplexCinematicScreenMode(int bits) { draft_flags(GCF_FULLSCREEN, bits); }
inline void aComplexCinematicFlags(int bits) {
  draft_flags(GCF_STOPIFTAGETDEAD | GCF_FORCETARGETTOEND, bits);
}
