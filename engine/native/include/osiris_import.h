/* The host's functions. Call osicommon_Initialize first thing in InitializeDLL. */
#ifndef OSIRIS_IMPORT_H
#define OSIRIS_IMPORT_H

#include "osiris_common.h"

/* Place in the table, result, name and parameters. C++ may leave off the last arguments of those
 * marked SHORTENED. */
#define OSIRIS_HOST_FUNCTIONS(PLAIN, SHORTENED) \
  PLAIN(0, void, mprintf, (int, const char *, ...)) \
  PLAIN(1, void, MSafe_CallFunction, (int, msafe_struct *)) \
  PLAIN(2, void, MSafe_GetValue, (int, msafe_struct *)) \
  PLAIN(3, bool, Obj_CallEvent, (int, int, tOSIRISEventInfo *)) \
  PLAIN(4, bool, Trgr_CallEvent, (int, int, tOSIRISEventInfo *)) \
  PLAIN(5, void, Sound_TouchFile, (const char *)) \
  PLAIN(6, int, Obj_FindID, (const char *)) \
  PLAIN(7, int, Wpn_FindID, (const char *)) \
  PLAIN(8, float, Obj_GetTimeLived, (int)) \
  SHORTENED(9, void, Obj_GetGunPos, (int, int, vector *, vector *)) \
  SHORTENED(10, void, Room_Value, (int, char, char, void *, int)) \
  PLAIN(11, uint8_t, Room_IsValid, (int)) \
  PLAIN(12, int, Obj_GetAttachParent, (int)) \
  PLAIN(13, int, Obj_GetNumAttachSlots, (int)) \
  PLAIN(14, int, Obj_GetAttachChildHandle, (int, char)) \
  SHORTENED(15, int, Obj_AttachObjectAP, (int, char, int, char, uint8_t)) \
  PLAIN(16, int, Obj_AttachObjectRad, (int, char, int, float)) \
  PLAIN(17, void, Obj_UnattachFromParent, (int)) \
  PLAIN(18, void, Obj_UnattachChild, (int, char)) \
  PLAIN(19, void, Obj_UnattachChildren, (int)) \
  PLAIN(20, int, FVI_RayCast, (int, const vector *, const vector *, int, float, int, ray_info *)) \
  PLAIN(21, int, AI_GetPathID, (const char *)) \
  SHORTENED(22, int, AI_GoalFollowPathSimple, (int, int, int, int, int)) \
  PLAIN(23, int, AI_PowerSwitch, (int, uint8_t)) \
  PLAIN(24, uint8_t, AI_TurnTowardsVectors, (int, const vector *, const vector *)) \
  PLAIN(25, void, AI_SetType, (int, int)) \
  PLAIN(26, vector, AI_FindHidePos, (int, int, float, int *)) \
  PLAIN(27, int, AI_GoalAddEnabler, (int, int, int, float, float, void *)) \
  PLAIN(28, OSIRIS_BY_ABI(float, int), AI_AddGoal, (int, int, int, float, int, int, ...)) \
  PLAIN(29, void, AI_ClearGoal, (int, int)) \
  PLAIN(30, void, AI_Value, (int, char, char, void *)) \
  SHORTENED(31, int, AI_FindObjOfType, (int, int, int, bool, int)) \
  PLAIN(32, vector, AI_GetRoomPathPoint, (int)) \
  PLAIN(33, int, AI_FindEnergyCenter, (int)) \
  PLAIN(34, float, AI_GetDistToObj, (int, int)) \
  PLAIN(35, int, AI_SetGoalFlags, (int, int, int, uint8_t)) \
  PLAIN(36, void, AI_SetGoalCircleDist, (int, int, float)) \
  PLAIN(37, int, File_ReadBytes, (uint8_t *, int, void *)) \
  PLAIN(38, int, File_ReadInt, (void *)) \
  PLAIN(39, int16_t, File_ReadShort, (void *)) \
  PLAIN(40, int8_t, File_ReadByte, (void *)) \
  PLAIN(41, float, File_ReadFloat, (void *)) \
  PLAIN(42, double, File_ReadDouble, (void *)) \
  PLAIN(43, int, File_ReadString, (char *, size_t, void *)) \
  PLAIN(44, int, File_WriteBytes, (const uint8_t *, int, void *)) \
  PLAIN(45, int, File_WriteString, (const char *, void *)) \
  PLAIN(46, void, File_WriteInt, (int, void *)) \
  PLAIN(47, void, File_WriteShort, (int16_t, void *)) \
  PLAIN(48, void, File_WriteByte, (int8_t, void *)) \
  PLAIN(49, void, File_WriteFloat, (float, void *)) \
  PLAIN(50, void, File_WriteDouble, (double, void *)) \
  PLAIN(51, void *, Scrpt_MemAlloc, (tOSIRISMEMCHUNK *)) \
  PLAIN(52, void, Scrpt_MemFree, (void *)) \
  PLAIN(53, void, Scrpt_CancelTimer, (int)) \
  PLAIN(54, int, Scrpt_CreateTimer, (tOSIRISTIMER *)) \
  PLAIN(55, void, MSafe_DoPowerup, (msafe_struct *)) \
  SHORTENED(56, int, Obj_Create, (uint8_t, uint16_t, int, const vector *, const matrix *, int, \
        const vector *)) \
  PLAIN(57, float, Game_GetTime, (void)) \
  PLAIN(58, float, Game_GetFrameTime, (void)) \
  SHORTENED(59, void, Obj_WBValue, (int, char, char, char, void *, char)) \
  PLAIN(60, uint8_t, Scrpt_TimerExists, (int)) \
  SHORTENED(61, void, Obj_Value, (int, char, char, void *, int)) \
  SHORTENED(62, void, Matcen_Value, (int, char, char, void *, int)) \
  PLAIN(63, void, Matcen_Reset, (int)) \
  PLAIN(64, void, Matcen_Copy, (int, int)) \
  PLAIN(65, int, Matcen_Create, (const char *)) \
  PLAIN(66, int, Matcen_FindID, (const char *)) \
  PLAIN(67, void, Msn_FlagSet, (int, uint8_t)) \
  PLAIN(68, int, Msn_FlagGet, (int)) \
  SHORTENED(69, void, Player_Value, (int, char, char, void *, int)) \
  SHORTENED(70, void, Obj_SetCustomAnim, (int, float, float, float, char, int, char)) \
  PLAIN(71, void, Player_AddHudMessage, (int, const char *)) \
  PLAIN(72, void, Obj_Ghost, (int, bool)) \
  SHORTENED(73, void, Obj_Burning, (int, float, float)) \
  PLAIN(74, bool, Obj_IsEffect, (int, int)) \
  PLAIN(75, void *, File_Open, (const char *, const char *)) \
  PLAIN(76, void, File_Close, (void *)) \
  PLAIN(77, int, File_Tell, (void *)) \
  PLAIN(78, uint8_t, File_eof, (void *)) \
  SHORTENED(79, void, Sound_Stop, (int, bool)) \
  SHORTENED(80, int, Sound_Play2d, (int, int, float)) \
  SHORTENED(81, int, Sound_Play3d, (int, int, float)) \
  PLAIN(82, int, Sound_FindId, (const char *)) \
  PLAIN(83, bool, AI_IsObjFriend, (int, int)) \
  PLAIN(84, bool, AI_IsObjEnemy, (int, int)) \
  SHORTENED(85, bool, AI_GoalValue, (int, char, char, char, void *, char)) \
  SHORTENED(86, int, AI_GetNearbyObjs, (const vector *, int, float, int *, int, bool, bool, bool, \
        bool)) \
  PLAIN(87, char, AI_GetCurGoalIndex, (int)) \
  PLAIN(88, int, OMMS_Malloc, (size_t, uint32_t, const char *)) \
  PLAIN(89, void *, OMMS_Attach, (int)) \
  PLAIN(90, void, OMMS_Detach, (int)) \
  PLAIN(91, void, OMMS_Free, (int)) \
  PLAIN(92, int, OMMS_Find, (uint32_t, const char *)) \
  PLAIN(93, char, OMMS_GetInfo, (int, uint32_t *, uint32_t *, uint16_t *, uint8_t *)) \
  PLAIN(94, bool, Cine_Start, (tGameCinematic *, const char *)) \
  PLAIN(95, void, Cine_Stop, (void)) \
  PLAIN(96, int, Scrpt_FindSoundName, (const char *)) \
  PLAIN(97, int, Scrpt_FindRoomName, (const char *)) \
  PLAIN(98, int, Scrpt_FindTriggerName, (const char *)) \
  PLAIN(99, int, Scrpt_FindObjectName, (const char *)) \
  PLAIN(100, int, Scrpt_GetTriggerRoom, (int)) \
  PLAIN(101, int, Scrpt_GetTriggerFace, (int)) \
  PLAIN(102, int, Scrpt_FindDoorName, (const char *)) \
  PLAIN(103, int, Scrpt_FindTextureName, (const char *)) \
  SHORTENED(104, void, Game_CreateRandomSparks, (int, const vector *, int, int, float)) \
  PLAIN(105, void, Scrpt_CancelTimerID, (int)) \
  SHORTENED(106, void, Obj_GetGroundPos, (int, int, vector *, vector *)) \
  PLAIN(107, void, Game_EnableShip, (const char *, bool)) \
  PLAIN(108, bool, Game_IsShipEnabled, (const char *)) \
  PLAIN(109, bool, Path_GetInformation, (int, int, vector *, int *, matrix *)) \
  PLAIN(110, void, Cine_StartCanned, (tCannedCinematicInfo *)) \
  PLAIN(111, int, Scrpt_FindMatcenName, (const char *)) \
  PLAIN(112, int, Scrpt_FindPathName, (const char *)) \
  PLAIN(113, int, Scrpt_FindLevelGoalName, (const char *)) \
  PLAIN(114, int, Obj_FindType, (const char *)) \
  SHORTENED(115, void, LGoal_Value, (char, char, void *, int, int)) \
  PLAIN(116, int, Obj_MakeListOfType, (int, int, int, bool, int, int, int *)) \
  SHORTENED(117, void, Obj_Kill, (int, int, float, int, float, float)) \
  PLAIN(118, bool, AI_IsDestReachable, (int, int)) \
  PLAIN(119, bool, AI_IsObjReachable, (int, int)) \
  PLAIN(120, char, Game_GetDiffLevel, (void)) \
  PLAIN(121, int, Game_GetLanguage, (void)) \
  PLAIN(122, void, Path_Value, (int, int, char, int, void *))

#ifndef _WIN32
/* Tells Adit that OBJ_NONE is the game's 255 here. In its first headers that was -1. */
#ifdef __cplusplus
extern "C"
#endif
DLLEXPORT __attribute__((weak)) void AditSecondHeaders(void) {}
#endif

#define OSIRIS_POINTER(place, result, name, parameters) OSIRIS_SHARED result(*name) parameters = 0;
#define OSIRIS_COPY(place, result, name, parameters) memcpy(&name, &init->fp[place], sizeof name);

#ifdef __cplusplus
#define OSIRIS_FULL_POINTER(place, result, name, parameters) \
  OSIRIS_POINTER(place, result, name##_full, parameters)
#define OSIRIS_FULL_COPY(place, result, name, parameters) \
  OSIRIS_COPY(place, result, name##_full, parameters)
#else
#define OSIRIS_FULL_POINTER OSIRIS_POINTER
#define OSIRIS_FULL_COPY OSIRIS_COPY
#endif

OSIRIS_HOST_FUNCTIONS(OSIRIS_POINTER, OSIRIS_FULL_POINTER)

static inline void osicommon_Initialize(const tOSIRISModuleInit *init) {
  OSIRIS_HOST_FUNCTIONS(OSIRIS_COPY, OSIRIS_FULL_COPY)
}

#ifdef __cplusplus
inline void Obj_Value(int object, char op, char selector, void *value, int index = 0) {
  Obj_Value_full(object, op, selector, value, index);
}
inline void Player_Value(int player, char op, char selector, void *value, int index = 0) {
  Player_Value_full(player, op, selector, value, index);
}
inline void Room_Value(int room, char op, char selector, void *value, int index = 0) {
  Room_Value_full(room, op, selector, value, index);
}
inline void Matcen_Value(int matcen, char op, char selector, void *value, int index = 0) {
  Matcen_Value_full(matcen, op, selector, value, index);
}
inline void LGoal_Value(char op, char selector, void *value, int goal = -1, int item = -1) {
  LGoal_Value_full(op, selector, value, goal, item);
}
inline void Obj_WBValue(int object, char battery, char op, char selector, void *value,
                        char gun = 0) {
  Obj_WBValue_full(object, battery, op, selector, value, gun);
}
inline bool AI_GoalValue(int object, char slot, char op, char selector, void *value,
                         char index = 0) {
  return AI_GoalValue_full(object, slot, op, selector, value, index);
}
inline void Obj_GetGunPos(int object, int gun, vector *point, vector *direction = nullptr) {
  Obj_GetGunPos_full(object, gun, point, direction);
}
inline void Obj_GetGroundPos(int object, int number, vector *point, vector *normal = nullptr) {
  Obj_GetGroundPos_full(object, number, point, normal);
}
inline int Obj_AttachObjectAP(int parent, char socket, int child, char plug, uint8_t aligned = 0) {
  return Obj_AttachObjectAP_full(parent, socket, child, plug, aligned);
}
inline int Obj_Create(uint8_t type, uint16_t id, int room, const vector *position,
                      const matrix *orientation = nullptr, int parent = OBJECT_HANDLE_BAD,
                      const vector *velocity = nullptr) {
  return Obj_Create_full(type, id, room, position, orientation, parent, velocity);
}
inline void Obj_Kill(int object, int killer = OBJECT_HANDLE_NONE, float damage = 0, int flags = -1,
                     float least_delay = 0, float most_delay = 0) {
  Obj_Kill_full(object, killer, damage, flags, least_delay, most_delay);
}
inline void Obj_SetCustomAnim(int object, float first, float last, float seconds, char flags,
                              int sound = -1, char next = -1) {
  Obj_SetCustomAnim_full(object, first, last, seconds, flags, sound, next);
}
inline void Obj_Burning(int object, float seconds, float damage_a_second = 1) {
  Obj_Burning_full(object, seconds, damage_a_second);
}
inline int AI_GoalFollowPathSimple(int object, int path, int id, int flags, int slot = 3) {
  return AI_GoalFollowPathSimple_full(object, path, id, flags, slot);
}
inline int AI_FindObjOfType(int object, int type, int id, bool skip_own_room,
                            int parent = OBJECT_HANDLE_NONE) {
  return AI_FindObjOfType_full(object, type, id, skip_own_room, parent);
}
inline int AI_GetNearbyObjs(const vector *centre, int room, float radius, int *found, int most,
                            bool only_lightmapped, bool only_players_and_ais = true,
                            bool with_intangible = false, bool stop_at_doors = true) {
  return AI_GetNearbyObjs_full(centre, room, radius, found, most, only_lightmapped,
                               only_players_and_ais, with_intangible, stop_at_doors);
}
inline void Sound_Stop(int playing, bool at_once = true) { Sound_Stop_full(playing, at_once); }
inline int Sound_Play2d(int object, int sound, float volume = 1) {
  return Sound_Play2d_full(object, sound, volume);
}
inline int Sound_Play3d(int object, int sound, float volume = 1) {
  return Sound_Play3d_full(object, sound, volume);
}
inline void Game_CreateRandomSparks(int count, const vector *position, int room, int kind = -1,
                                    float force = 1) {
  Game_CreateRandomSparks_full(count, position, room, kind, force);
}
#endif

#endif
