// Objects, the pilot and the AI. A part of dallas_library.h.

inline int qObjType(int it) ASK_OF(OBJECT_TYPE, type)
inline bool qObjExists(int it) { return qObjType(it) != -1; }
inline bool qObjIsType(int it, int type) { return qObjType(it) == type; }
inline int qObjParent(int it) ASK_OF(OBJECT_PARENT, objhandle)
inline int qObjRoom(int it) ASK_OF(OBJECT_ROOMNUM, roomnum)
inline bool qObjOnTerrain(int it) { return qObjRoom(it) < 0; }
inline vector position(int it) ASK_OF(OBJECT_POS, pos)
inline matrix orientation(int it) ASK_OF(OBJECT_ORIENT, orient)
inline float qObjectPosition(int it, int axis) {
  const vector at = position(it);
  return axis == 0 ? at.x : axis == 1 ? at.y : axis == 2 ? at.z : 0;
}
inline float qObjGetDistance(int one, int other) {
  const vector between = position(one) - position(other);
  return rounded(vm_GetMagnitude(&between));
}
inline int count_of(int type, int id) ASK(OBJECT_COUNT_TYPE, count, m.type = type, m.id = id)
inline int qObjCountTypeID(int type, Text kind) {
  const int id = Obj_FindID(kind);
  return id < 0 ? 0 : count_of(type, id);
}

inline void aObjGhostSet(int on, int it) {
  if (on) DO_TO(OBJECT_GHOST, ) else DO_TO(OBJECT_UNGHOST, );
}
inline void aObjHide(int it) DO_TO(OBJECT_NO_RENDER, )
inline void aObjDelete(int it) DO_TO(OBJECT_REMOVE, )
inline void aObjDestroy(int it) { Obj_Kill(it, OBJECT_HANDLE_NONE, 1000); }
inline void aObjKill(int it, int delay, int size, int flags, float least, float most) {
  flags |= static_cast<int>((0u + size) << 10) | (delay == 2 ? 2 : 0);
  Obj_Kill(it, OBJECT_HANDLE_NONE, 1000, flags, delay ? least : 0, delay ? most : 0);
}
inline void aSetScriptedDeath(int it, int on) {
  set_object(it, OBJV_I_FLAGS, OF_AI_DEATH, setting(on));
}

ADIT_STATE struct Spared { tKillObjectItem items[256]; int count; } spared;
inline void spare(tKillObjectItem item) {
  if (spared.count < 256) spared.items[spared.count++] = item;
}
inline void aDestroyAllRobotsInit() { spared.count = 0; }
inline void aDestroyAllRobotsSpareHandle(int robot) { spare({1, 0, robot}); }
inline void aDestroyAllRobotsSpareType(Text kind) { spare({0, Obj_FindID(kind), 0}); }
inline void aDestroyAllRobotsEnd() {
  if (spared.count) DO(OBJECT_DESTROY_ROBOTS_EXCEPT, m.list = spared.items, m.count = spared.count)
  spared.count = 0;
}

inline float qObjShields(int it) ASK_OF(OBJECT_SHIELDS, shields)
inline float qObjShieldsOriginal(int it) ASK_OF(OBJECT_SHIELDS_ORIGINAL, shields)
inline void aObjSetShields(int it, float shields) DO_TO(OBJECT_SHIELDS, m.shields = shields)
inline void aObjApplyDamage(int it, float amount)
  DO_TO(OBJECT_DAMAGE_OBJECT, m.killer_handle = it, m.amount = amount)
inline void aObjMakeInvuln(int it, int seconds)
  DO_TO(OBJECT_INVULNERABLE, m.state = 1, m.lifetime = static_cast<float>(seconds))
inline void aObjMakeVulnerable(int it) DO_TO(OBJECT_INVULNERABLE, )
inline void aSetObjectOnFire(int it, float seconds, float rate)
  DO_TO(OBJECT_SETONFIRE, m.longevity = seconds, m.interval = rate, m.ithandle = OBJECT_HANDLE_NONE)
inline void aObjFireWeapon(Text name, int gun, int it) {
  const int weapon = Wpn_FindID(name);
  if (weapon >= 0) DO_TO(OBJECT_FIRE_WEAPON, m.index = weapon, m.gunpoint = gun)
}
inline void aObjFireFlare(int gun, int it) { aObjFireWeapon("Yellow flare", gun, it); }
inline float qObjDamage(int it) ASK_OF(OBJECT_DAMAGE_AMOUNT, amount)
inline bool qObjIsEnergyWeapon(int it) ASK_OF(OBJECT_ENERGY_WEAPON, state)

inline void aObjPlayAnim(int it, int first, int last, float seconds, bool loops) {
  Obj_SetCustomAnim(it, first, last, seconds, loops ? AIAF_LOOPING : 0);
}
inline float qObjAnimFrame(int it) { return object_value<float>(it, OBJV_F_ANIM_FRAME); }
inline void aObjSetVelocity(int it, float x, float y, float z, float speed) {
  set_object(it, OBJV_V_VELOCITY, vector{x, y, z} * speed);
}
inline void aObjSetMovementType(int it, int type) {
  set_object<char>(it, OBJV_C_MOVEMENT_TYPE, type);
}
inline void aPhysFlags(int on, int flags, int it) {
  set_object(it, OBJV_I_PHYSICS_FLAGS, flags, setting(on));
}
inline void aObjGravityEnable(int on, int it) { aPhysFlags(on, PF_GRAVITY, it); }
inline void aStoreObjectInPositionClipboard(int it) {
  clipboard = qObjExists(it) ? Clipboard{true, qObjRoom(it), position(it), orientation(it)} :
      Clipboard{};
}
inline void aMoveObjectToPositionClipboard(int it) {
  if (clipboard.is_filled)
    DO_TO(OBJECT_WORLD_POSITION, m.roomnum = clipboard.room, m.pos = clipboard.position,
      m.orient = clipboard.orientation)
}

inline void aAttachExistingObject(int child, int plug, int parent, int socket) {
  Obj_AttachObjectAP(parent, socket, child, plug, 1);
}
inline void aAttachObject(Text kind, int plug, int parent, int socket) {
  const int id = Obj_FindID(kind);
  if (id < 0 || !qObjExists(parent)) return;
  const vector at = position(parent);
  const matrix axes = orientation(parent);
  const int child = Obj_Create(Obj_FindType(kind), id, qObjRoom(parent), &at, &axes, parent);
  aAttachExistingObject(child, plug, parent, socket);
}
inline void aUnAttachObject(int child) { Obj_UnattachFromParent(child); }
inline void aDropObjects(int parent) { Obj_UnattachChildren(parent); }
inline int qGetAtachedChild(int parent, int socket) {
  return Obj_GetAttachChildHandle(parent, socket);
}

inline void aTurnOnSpew(int it, int gun, int kind, float mass, float drag, int physics,
    bool is_real, float life, float interval, float seconds, float size, float speed, bool varies,
    int slot) {
  msafe_struct m = {};
  m.objhandle = it, m.gunpoint = gun, m.effect_type = kind, m.mass = mass, m.drag = drag;
  m.phys_info = physics, m.is_real = is_real, m.lifetime = life, m.interval = interval;
  m.longevity = seconds, m.size = size, m.speed = speed, m.random = varies, m.id = -1;
  MSafe_CallFunction(MSAFE_OBJECT_START_SPEW, &m);
  if (within(slot, MAX_SPEW_HANDLES)) Spew_handles[slot] = m.id;
}
inline void aTurnOffSpew(int slot) {
  if (within(slot, MAX_SPEW_HANDLES) && Spew_handles[slot] != -1)
    DO(OBJECT_STOP_SPEW, m.id = Spew_handles[slot], Spew_handles[slot] = -1)
}
inline void bolt(msafe_struct &m, int from, int to, float seconds, float thickness, int tiles,
    int texture, float slide, int times, int red, int green, int blue, bool tiles_itself) {
  if (!qObjExists(from) || !qObjExists(to) || texture < 0) return;
  m.objhandle = from, m.ithandle = to, m.pos = position(from), m.pos2 = position(to);
  m.roomnum = qObjRoom(from), m.lifetime = seconds, m.size = thickness, m.index = tiles;
  m.texnum = texture, m.interval = slide, m.count = times, m.state = tiles_itself;
  m.color = (red >> 3 & 31) << 10 | (green >> 3 & 31) << 5 | (blue >> 3 & 31);
  MSafe_CallFunction(MSAFE_WEATHER_LIGHTNING_BOLT, &m);
}
template <class... Look> void aLightningCreate(int from, int to, Look... look) {
  msafe_struct m = {};
  bolt(m, from, to, look...);
}
template <class... Look> void aLightningCreateGunpoints(int from, int to, int it, Look... look) {
  msafe_struct m = {};
  m.flags = 1, m.g1 = static_cast<float>(from), m.g2 = static_cast<float>(to);
  bolt(m, it, it, look...);
}
inline void aObjSpark(int it, float rate, float seconds)
  DO_TO(OBJECT_SPARKS, m.amount = rate, m.lifetime = seconds)
inline void aObjDeform(int it, float amount, float seconds)
  DO_TO(OBJECT_DEFORM, m.amount = amount, m.lifetime = seconds)
inline void aMiscViewerShake(float amount) DO(OBJECT_VIEWER_SHAKE, m.amount = amount)
inline void aMiscShakeArea(int it, float amount, float reach)
  DO_TO(OBJECT_SHAKE_AREA, m.amount = amount, m.scalar = reach)
inline void aObjSetLightingDist(int it, float radius)
  DO_TO(OBJECT_LIGHT_DIST, m.light_distance = radius < 0 ? 0 : radius)
inline float qObjGetLightingDist(int it) ASK_OF(OBJECT_LIGHT_DIST, light_distance)
inline void aObjSetLightingColor(int it, float red, float green, float blue)
  DO_TO(OBJECT_LIGHT_COLOR, m.r1 = red, m.g1 = green, m.b1 = blue)
inline void aEnableNegativeLighting(int on, int it) {
  set_object<char>(it, OBJV_C_NEGATIVE_LIGHT, on != 0);
}
inline bool qNegativeLight(int it) { return object_value<char>(it, OBJV_C_NEGATIVE_LIGHT); }
inline void aEnableVirusInfection(int on, int it) {
  set_object<char>(it, OBJV_C_VIRUS_INFECTED, on != 0);
}
inline bool qVirusInfected(int it) { return object_value<char>(it, OBJV_C_VIRUS_INFECTED); }
inline void aCloakObject(int it, float seconds)
  DO_TO(OBJECT_CLOAK, m.state = 1, m.lifetime = seconds)
inline void aUnCloakObject(int it) DO_TO(OBJECT_CLOAK, )
inline float qObjectCloakTime(int it) ASK_OF(OBJECT_CLOAK, lifetime)

inline int player_in(int slot) ASK(OBJECT_PLAYER_HANDLE, objhandle, m.slot = slot)
inline bool qObjIsPlayer(int it) { return qObjIsType(it, OBJ_PLAYER); }
inline bool qObjIsPlayerWeapon(int it) {
  return qObjIsType(it, OBJ_WEAPON) && qObjIsPlayer(qObjParent(it));
}
inline bool qObjIsPlayerOrPlayerWeapon(int it) {
  return qObjIsPlayer(it) || qObjIsPlayerWeapon(it);
}
inline float items_of(int it) ASK_OF(INVEN_SIZE, size)
inline void aObjectPlayerGiveKey(int player, int it, int number, Text name, int tells) {
  if (!qObjIsPlayerOrPlayerWeapon(player)) return;
  const float before = items_of(player);
  DO_TO(OBJECT_PLAYER_KEY, m.ithandle = player, m.index = number, copy(m.message, name))
  if (tells && items_of(player) > before) aShowHUDMessageObj(name, player);
}
inline void aObjectPlayerGiveInvisibleKey(int player, int number) {
  aObjectPlayerGiveKey(player, OBJECT_HANDLE_NONE, number, "", 0);
}
inline void aAddObjectToInventoryNamed(int item, int it, Text name, bool drops)
  DO_TO(INVEN_ADD_OBJECT, m.ithandle = item, m.flags = !drops, copy(m.message, name))
inline void aAddObjectToInventory(int item, int it, bool drops) {
  aAddObjectToInventoryNamed(item, it, "", drops);
}
inline void aRemoveObjectFromInventory(int item, int it)
  DO_TO(INVEN_REMOVE_OBJECT, m.ithandle = item)
inline bool qHasObjectInInventory(int it, int item)
  ASK(INVEN_CHECK_OBJECT, state, m.objhandle = it, m.ithandle = item)
inline void aTogglePlayerObjControl(int on, int controls, int it)
  DO_TO(OBJECT_PLAYER_CMASK, m.control_val = on != 0, m.control_mask = controls)
inline void aTogglePlayerObjAllControls(int on, int it) { aTogglePlayerObjControl(on, -1, it); }
inline void aObjSetEnergy(int it, float energy) DO_TO(OBJECT_ENERGY, m.energy = energy)
inline float qObjEnergy(int it) ASK_OF(OBJECT_ENERGY, energy)
inline void strip(int player) {
  int all = -1;
  Player_Value(player, VF_SET, PLYV_I_STRIP_WEAPONS, &all);
}
inline void aStripWeaponsEnergy(int it) { if (it != OBJECT_HANDLE_NONE) strip(it); }
inline void aStripWeaponsEnergyFromAll() { strip(OBJECT_HANDLE_NONE); }
inline void aCloakAllPlayers(float seconds)
  DO(OBJECT_CLOAKALLPLAYERS, m.state = 1, m.lifetime = seconds)
inline void aUnCloakAllPlayers() DO(OBJECT_CLOAKALLPLAYERS, )

inline int qPlayerClosest(int it, int variable) {
  int closest = OBJECT_HANDLE_NONE;
  float least = 3.4e38f;
  for (int slot = 0; slot < MAX_PLAYERS; slot++) {
    const int player = player_in(slot);
    if (player != OBJECT_HANDLE_NONE && qObjGetDistance(it, player) < least)
      closest = player, least = qObjGetDistance(it, player);
  }
  aUserVarSet(variable, least);
  return closest;
}
inline bool qObjCanSeeObj(int target, int cone, int viewer) {
  vector towards = position(target) - position(viewer);
  vm_VectorNormalize(&towards);
  const bool is_ahead = towards * orientation(viewer).fvec > cos(cone * OSIRIS_PI / 360);
  return qObjExists(viewer) && qObjExists(target) && (cone >= 360 || is_ahead);
}
inline bool qObjCanSeeObjAdvanced(int target, int cone, int viewer, int flags) {
  if (!qObjCanSeeObj(target, cone, viewer)) return false;
  const vector from = position(viewer), to = position(target);
  ray_info ray = {};
  flags |= FQ_CHECK_OBJS;
  const int fate = FVI_RayCast(viewer, &from, &to, qObjRoom(viewer), 0, flags, &ray);
  const bool hits_object = fate == HIT_OBJECT || fate == HIT_SPHERE_2_POLY_OBJECT;
  return fate == HIT_NONE || (hits_object && ray.hit_object == target);
}
// With no flags, walls do not count.
inline int player_seen(int cone, int viewer, float reach, const int *flags) {
  for (int slot = 0; slot < MAX_PLAYERS; slot++) {
    const int player = player_in(slot);
    if (player == OBJECT_HANDLE_NONE || qObjGetDistance(viewer, player) >= reach) continue;
    if (flags ? qObjCanSeeObjAdvanced(player, cone, viewer, *flags | FQ_ONLY_PLAYER_OBJ)
              : qObjCanSeeObj(player, cone, viewer))
      return player;
  }
  return OBJECT_HANDLE_NONE;
}
inline bool qObjCanSeePlayer(int cone, int viewer, float reach) {
  return player_seen(cone, viewer, reach, nullptr) != OBJECT_HANDLE_NONE;
}
inline bool qObjCanSeePlayerAdvancedWithStore(int slot, int cone, int viewer, float reach,
    int flags) {
  const int seen = player_seen(cone, viewer, reach, &flags);
  aObjSaveHandle(seen, slot);
  return seen != OBJECT_HANDLE_NONE;
}
inline bool qObjCanSeePlayerAdvanced(int cone, int viewer, float reach, int flags) {
  return qObjCanSeePlayerAdvancedWithStore(-1, cone, viewer, reach, flags);
}

inline void aAISetState(int on, int it) { AI_PowerSwitch(it, on != 0); }
inline void aAISetMode(int it, int type) { AI_SetType(it, type); }
inline void aAISetMaxSpeed(int it, float speed) { set_ai(it, AIV_F_MAX_SPEED, speed); }
inline float qAIQueryMaxSpeed(int it) { return ai_value<float>(it, AIV_F_MAX_SPEED); }
inline void aAISetFOV(int it, float degrees) {
  set_ai(it, AIV_F_FOV, static_cast<float>(cos(degrees * OSIRIS_PI / 360)));
}
inline void aAISetTarget(int it, int target) { set_ai(it, AIV_I_TARGET_HANDLE, target); }
inline int qAIGetTarget(int it) {
  return ai_value<int>(it, AIV_I_TARGET_HANDLE, OBJECT_HANDLE_NONE);
}
inline bool qAIIsObjectAware(int it) {
  return object_value<char>(it, OBJV_C_CONTROL_TYPE) == CT_AI && ai_value<float>(it,
      AIV_F_AWARENESS) >= AWARE_BARELY;
}
inline bool qAICloseToTarget(int it) {
  return qAIIsObjectAware(it) && qAIGetTarget(it) != OBJECT_HANDLE_NONE && ai_value<int>(it,
      AIV_I_STATUS_REG) & AISR_CIRCLE_DIST;
}
inline void aAISetTeam(int team, int it) {
  const int others = ai_value<int>(it, AIV_I_FLAGS) & ~AIF_TEAM_MASK;
  set_ai(it, AIV_I_FLAGS, others | (team & AIF_TEAM_MASK));
  aAISetTarget(it, OBJECT_HANDLE_NONE);
}
inline void aAIFlags(int on, int flags, int it) {
  const int first_team = 0x8000, before = ai_value<int>(it, AIV_I_FLAGS);
  const int kept = flags & (AIF_TEAM_MASK | first_team) ? before & ~AIF_TEAM_MASK : before;
  set_ai(it, AIV_I_FLAGS, on ? kept | (flags & ~first_team) : before & ~(flags & ~AIF_TEAM_MASK));
}
inline void aAIClearGoal(int slot, int it) { AI_ClearGoal(it, slot); }
inline void aAIGoalSetCircleDistance(int it, int slot, float distance) {
  AI_GoalValue(it, slot, VF_SET, AIGV_F_CIRCLE_DIST, &distance);
}
inline void aAIGoalFollowPathSimple(int it, int path, int flags, int id, int slot) {
  if (path >= 0) AI_GoalFollowPathSimple(it, path, id, flags, slot);
}
inline void aAIGoalFollowPath(int it, int path, int first, int last, int next, int slot,
    int flags, int id) {
  if (path >= 0) AI_AddGoal(it, AIG_FOLLOW_PATH, slot, 1, id, flags, path, first, last, next);
}
inline void aAIGoalGotoRoom(int it, int room, int slot, int flags, int id) {
  vector point = {};
  Room_Value(room, VF_GET, RMV_V_PATH_PNT, &point);
  if (Room_IsValid(room) == 2) AI_AddGoal(it, AIG_GET_TO_POS, slot, 1, id, flags, &point, room);
}
inline void aAIGoalGotoObject(int it, int target, int slot, int flags, int id) {
  AI_AddGoal(it, AIG_GET_TO_OBJ, slot, 1, id, flags, target);
}
inline void aAIGoalPickUpObject(int it, int point, int load, int plug, bool aligned, int slot,
    int flags, int id) {
  AI_AddGoal(it, AIG_ATTACH_TO_OBJ, slot, 1, id, flags, load, point, plug, 0.0, aligned, 0);
}
inline void aAIGoalPickUpObjectRad(int it, int point, int load, float share, int slot, int flags,
    int id) {
  AI_AddGoal(it, AIG_ATTACH_TO_OBJ, slot, 1, id, flags, load, point, 0, share, 0, 1);
}
inline void aAIGoalLandOnObject(int it, int plug, int base, int point, int slot, int flags,
    int id) {
  aAIGoalPickUpObject(it, point, base, plug, true, slot, flags | GF_IS_ATTACH_CHILD, id);
}
inline void aAIGoalSetObjectOnObject(int it, int plug, int base, int point, int slot, int flags,
    int id) {
  AI_AddGoal(it, AIG_PLACE_OBJ_ON_OBJ, slot, 1, id, flags, base, point, plug, 0.0, 1, 0);
}
