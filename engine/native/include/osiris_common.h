/* The structures that pass between a module and its host, for C11 and C++17. */
#ifndef OSIRIS_COMMON_H
#define OSIRIS_COMMON_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "module.h"
#include "osiris_constants.h"
#include "osiris_vector.h"

#define OSIRIS_SIZE(type, size) static_assert(sizeof(type) == size, "the size of " #type)
#define OSIRIS_OFFSET(type, field, offset) \
  static_assert(offsetof(type, field) == offset, "the offset of " #type "." #field)

typedef struct tOSIRISModuleInit {
  void *fp[MAX_MODULEFUNCS];
  char **string_table;
  int32_t string_count;
  int32_t module_identifier;
  bool module_is_static; /* A game module may set this, to stay loaded until the level ends. */
  char *script_identifier;
  uint32_t game_checksum;
} tOSIRISModuleInit;

typedef struct { float frame_time, game_time; } tOSIRISEVTINTERVAL;
typedef struct { float damage; int32_t it_handle, weapon_handle, damage_type; } tOSIRISEVTDAMAGED;
typedef struct { uint8_t is_dying; } tOSIRISEVTDESTROY;
typedef struct { int32_t id; float game_time; } tOSIRISEVTTIMER;
typedef struct { int32_t handle; uint8_t detonated; } tOSIRISEVTTIMERCANCEL;
typedef struct { int32_t room_num; } tOSIRISEVTCHANGESEG;
typedef struct { int32_t id; void *memory_ptr; } tOSIRISEVTMEMRESTORE;
typedef struct { int32_t it_handle, id; } tOSIRISEVTMATCENCREATE;
typedef struct { void *fileptr; } tOSIRISEVTSAVESTATE, tOSIRISEVTRESTORESTATE;
typedef struct { int32_t level_goal_index; } tOSIRISEVTLEVELGOALCOMPLETE,
    tOSIRISEVTLEVELGOALITEMCOMPLETE;
typedef struct { int32_t it_handle; } tOSIRISEVTCOLLIDE, tOSIRISEVTUSE, tOSIRISEVTCHILDDIED,
    tOSIRISEVTPLAYERRESPAWN, tOSIRISEVTPLAYERDIES;
typedef struct {
  int32_t notify_type, it_handle, goal_num, goal_uid;
  union { int32_t enabler_num, attack_num; };
} tOSIRISEVTAINOTIFY, tOSIRISEVTAINOBJKILLED, tOSIRISEVTAINSEEPLAYER, tOSIRISEVTAINWHITOBJECT,
    tOSIRISEVTAINGOALCOMPLETE, tOSIRISEVTAINGOALFAIL, tOSIRISEVTAINMELEEHIT,
    tOSIRISEVTAINMELEEATTACKFRAME, tOSIRISEVTAINMOVIESTART, tOSIRISEVTAINMOVIEEND;
typedef struct { char nothing; } tOSIRISEVTCREATED, tOSIRISEVTLEVELSTART, tOSIRISEVTLEVELEND,
    tOSIRISEVTAIFRAME, tOSIRISEVTAIINIT, tOSIRISEVTDOORACTIVATE, tOSIRISEVTDOORCLOSE,
    tOSIRISEVTALLLEVELGOALSCOMPLETE, tOSIRISEVTPLAYERMOVIESTART, tOSIRISEVTPLAYERMOVIEEND;

/* Each event has the member of its own name, in lower case. */
typedef struct tOSIRISEventInfo {
  union {
    tOSIRISEVTINTERVAL evt_interval;
    tOSIRISEVTDAMAGED evt_damaged; /* The host reads `damage` back. */
    tOSIRISEVTDESTROY evt_destroy;
    tOSIRISEVTTIMER evt_timer;
    tOSIRISEVTTIMERCANCEL evt_timercancel;
    tOSIRISEVTCHANGESEG evt_changeseg;
    tOSIRISEVTMEMRESTORE evt_memrestore;
    tOSIRISEVTMATCENCREATE evt_matcen_create;
    tOSIRISEVTSAVESTATE evt_savestate, evt_restorestate;
    tOSIRISEVTLEVELGOALCOMPLETE evt_level_goal_complete, evt_level_goal_item_complete;
    tOSIRISEVTCOLLIDE evt_collide, evt_use, evt_child_died, evt_player_respawn, evt_player_dies;
    tOSIRISEVTAINOTIFY evt_ai_notify, evt_ain_objkilled, evt_ain_seeplayer, evt_ain_whitobject,
        evt_ain_goalcomplete, evt_ain_goalfail, evt_ain_melee_hit, evt_ain_melee_attack_frame,
        evt_ain_movie_start, evt_ain_movie_end;
    tOSIRISEVTCREATED evt_created, evt_levelstart, evt_levelend, evt_ai_frame, evt_ai_init,
        evt_door_activate, evt_door_close, evt_all_level_goals_complete, evt_player_movie_start,
        evt_player_movie_end;
  };
  int32_t me_handle;
  void *extra_info;
} tOSIRISEventInfo;

typedef struct tOSIRISTIMER {
  uint16_t flags;
  int32_t id, repeat_count;
  union { int32_t object_handle, trigger_number; };
  int32_t object_handle_detonator;
  float timer_interval;
} tOSIRISTIMER;

typedef struct tOSIRISSCRIPTID {
  int32_t type;
  union { int32_t objhandle, triggernum; };
} tOSIRISSCRIPTID;

typedef struct tOSIRISMEMCHUNK {
  tOSIRISSCRIPTID my_id;
  uint16_t id;
  int32_t size;
} tOSIRISMEMCHUNK;

typedef struct ray_info {
  int32_t fate, hit_room;
  vector hit_point;
  int32_t hit_object, hit_subobject, hit_face;
  vector hit_face_pnt;
  int32_t hit_face_room;
  vector hit_wallnorm;
} ray_info;

typedef struct tKillObjectItem {
  uint8_t info_type; /* 0 spares the kind `id`, and 1 the object `objhandle`. */
  int32_t id, objhandle;
} tKillObjectItem;

typedef struct osiris_path_node_info {
  vector pos;
  int32_t roomnum, flags;
  vector fvec, uvec;
} osiris_path_node_info;

typedef struct { float min, max; } PercentageRange;

typedef struct tGameCinematic {
  uint32_t flags;
  int32_t target_objhandle, end_transition, start_transition, pathid;
  vector position;
  matrix *orient;
  int32_t room;
  float max_time_play;
  void (*callback)(int);
  PercentageRange text_display, track_target, player_disabled, in_camera_view, quick_exit;
} tGameCinematic;

typedef struct tCannedCinematicInfo {
  int32_t type, camera_pathid, target_pathid;
  const char *text_to_display;
  int32_t target_objhandle, room;
  float time;
  int32_t object_to_use_for_point;
  vector pos;
  matrix orient;
} tCannedCinematicInfo;

/* Commands that one module sends to another's robots, in `extra_info`. */
typedef struct gb_com { int8_t action, index; void *ptr; } gb_com;
#ifndef OSIRIS_OWN_BOT_COM /* It belongs to a game module, whose header a script may include. */
typedef struct bot_com { char action; void *ptr; } bot_com;
OSIRIS_SIZE(bot_com, OSIRIS_BY_ABI(16, 8));
#endif
typedef struct gb_menu {
  char title[256];
  int32_t num_commands;
  char command_text[60][256], command_id[60], command_type[60], dialog_text[60][256];
} gb_menu;

/* Offset, type, name and array length. An operation reads only its own fields. */
#define OSIRIS_MSAFE_FIELDS(FIELD) \
  FIELD(0, int32_t, roomnum, ) \
  FIELD(4, int16_t, facenum, ) \
  FIELD(6, int16_t, texnum, ) \
  FIELD(8, int16_t, portalnum, ) \
  FIELD(12, float, fog_r, ) \
  FIELD(16, float, fog_g, ) \
  FIELD(20, float, fog_b, ) \
  FIELD(24, float, fog_depth, ) \
  FIELD(28, vector, wind, ) \
  FIELD(40, uint8_t, pulse_time, ) \
  FIELD(41, uint8_t, pulse_offset, ) \
  FIELD(44, uint32_t, objhandle, ) \
  FIELD(48, uint32_t, ithandle, ) \
  FIELD(52, float, shields, ) \
  FIELD(56, float, energy, ) \
  FIELD(60, int16_t, start_tick, ) \
  FIELD(62, int16_t, end_tick, ) \
  FIELD(64, float, cycle_time, ) \
  FIELD(68, int32_t, type, ) \
  FIELD(72, int32_t, id, ) \
  FIELD(76, int32_t, aux_type, ) \
  FIELD(80, int32_t, aux_id, ) \
  FIELD(84, uint32_t, checksum, ) \
  FIELD(88, int32_t, path_id, ) \
  FIELD(92, float, amount, ) \
  FIELD(96, uint8_t, damage_type, ) \
  FIELD(100, uint32_t, killer_handle, ) \
  FIELD(104, float, ammo, ) \
  FIELD(108, uint8_t, playsound, ) \
  FIELD(109, uint8_t, remove, ) \
  FIELD(110, uint8_t, do_powerup, ) \
  FIELD(112, vector, velocity, ) \
  FIELD(124, vector, rot_velocity, ) \
  FIELD(136, float, rot_drag, ) \
  FIELD(140, vector, thrust, ) \
  FIELD(152, vector, rot_thrust, ) \
  FIELD(164, int8_t, control_type, ) \
  FIELD(165, int8_t, movement_type, ) \
  FIELD(168, float, creation_time, ) \
  FIELD(172, int32_t, physics_flags, ) \
  FIELD(176, vector, pos, ) \
  FIELD(188, matrix, orient, ) \
  FIELD(224, float, anim_frame, ) \
  FIELD(228, uint8_t, is_real, ) \
  FIELD(229, uint8_t, random, ) \
  FIELD(230, uint8_t, unused2, ) \
  FIELD(231, int8_t, gunpoint, ) \
  FIELD(232, uint8_t, effect_type, ) \
  FIELD(233, uint8_t, phys_info, ) \
  FIELD(236, float, drag, ) \
  FIELD(240, float, mass, ) \
  FIELD(244, uint16_t, unused, ) \
  FIELD(248, int32_t, randval, ) \
  FIELD(252, uint8_t, trigger_num, ) \
  FIELD(256, int32_t, sound_handle, ) \
  FIELD(260, float, volume, ) \
  FIELD(264, int32_t, index, ) \
  FIELD(268, float, scalar, ) \
  FIELD(272, float, interval, ) \
  FIELD(276, uint8_t, state, ) \
  FIELD(277, int8_t, slot, ) \
  FIELD(278, char, message, [255]) \
  FIELD(533, char, name, [32]) \
  FIELD(568, int32_t, color, ) \
  FIELD(572, float, longevity, ) \
  FIELD(576, float, lifetime, ) \
  FIELD(580, float, size, ) \
  FIELD(584, float, speed, ) \
  FIELD(588, int32_t, count, ) \
  FIELD(592, int32_t, flags, ) \
  FIELD(OSIRIS_BY_ABI(600, 596), void *, list, ) \
  FIELD(OSIRIS_BY_ABI(608, 600), uint32_t, control_mask, ) \
  FIELD(OSIRIS_BY_ABI(612, 604), uint8_t, control_val, ) \
  FIELD(OSIRIS_BY_ABI(616, 608), float, light_distance, ) \
  FIELD(OSIRIS_BY_ABI(620, 612), float, r1, ) \
  FIELD(OSIRIS_BY_ABI(624, 616), float, g1, ) \
  FIELD(OSIRIS_BY_ABI(628, 620), float, b1, ) \
  FIELD(OSIRIS_BY_ABI(632, 624), float, r2, ) \
  FIELD(OSIRIS_BY_ABI(636, 628), float, g2, ) \
  FIELD(OSIRIS_BY_ABI(640, 632), float, b2, ) \
  FIELD(OSIRIS_BY_ABI(644, 636), float, time_interval, ) \
  FIELD(OSIRIS_BY_ABI(648, 640), float, flicker_distance, ) \
  FIELD(OSIRIS_BY_ABI(652, 644), float, directional_dot, ) \
  FIELD(OSIRIS_BY_ABI(656, 648), int32_t, timebits, ) \
  FIELD(OSIRIS_BY_ABI(660, 652), vector, pos2, ) \
  FIELD(OSIRIS_BY_ABI(672, 664), char, message2, [255])

#define OSIRIS_DECLARE_FIELD(offset, type, name, length) type name length;
#define OSIRIS_CHECK_FIELD(offset, type, name, length) OSIRIS_OFFSET(msafe_struct, name, offset);
typedef struct msafe_struct {
  OSIRIS_MSAFE_FIELDS(OSIRIS_DECLARE_FIELD)
} msafe_struct;
OSIRIS_MSAFE_FIELDS(OSIRIS_CHECK_FIELD)

OSIRIS_SIZE(vector, 12);
OSIRIS_SIZE(matrix, 36);
OSIRIS_OFFSET(matrix, fvec, 24);
OSIRIS_SIZE(msafe_struct, OSIRIS_BY_ABI(928, 920));
OSIRIS_SIZE(tOSIRISModuleInit, OSIRIS_BY_ABI(2088, 1048));
OSIRIS_OFFSET(tOSIRISModuleInit, string_table, OSIRIS_BY_ABI(2048, 1024));
OSIRIS_OFFSET(tOSIRISModuleInit, string_count, OSIRIS_BY_ABI(2056, 1028));
OSIRIS_OFFSET(tOSIRISModuleInit, module_identifier, OSIRIS_BY_ABI(2060, 1032));
OSIRIS_OFFSET(tOSIRISModuleInit, module_is_static, OSIRIS_BY_ABI(2064, 1036));
OSIRIS_OFFSET(tOSIRISModuleInit, script_identifier, OSIRIS_BY_ABI(2072, 1040));
OSIRIS_OFFSET(tOSIRISModuleInit, game_checksum, OSIRIS_BY_ABI(2080, 1044));
OSIRIS_SIZE(tOSIRISEventInfo, OSIRIS_BY_ABI(40, 28));
OSIRIS_OFFSET(tOSIRISEventInfo, evt_memrestore.memory_ptr, OSIRIS_BY_ABI(8, 4));
OSIRIS_OFFSET(tOSIRISEventInfo, evt_ai_notify.attack_num, 16);
OSIRIS_OFFSET(tOSIRISEventInfo, me_handle, OSIRIS_BY_ABI(24, 20));
OSIRIS_OFFSET(tOSIRISEventInfo, extra_info, OSIRIS_BY_ABI(32, 24));
OSIRIS_SIZE(tOSIRISTIMER, 24);
OSIRIS_OFFSET(tOSIRISTIMER, id, 4);
OSIRIS_OFFSET(tOSIRISTIMER, trigger_number, 12);
OSIRIS_OFFSET(tOSIRISTIMER, timer_interval, 20);
OSIRIS_SIZE(tOSIRISSCRIPTID, 8);
OSIRIS_SIZE(tOSIRISMEMCHUNK, 16);
OSIRIS_OFFSET(tOSIRISMEMCHUNK, id, 8);
OSIRIS_OFFSET(tOSIRISMEMCHUNK, size, 12);
OSIRIS_SIZE(ray_info, 60);
OSIRIS_OFFSET(ray_info, hit_object, 20);
OSIRIS_OFFSET(ray_info, hit_face_pnt, 32);
OSIRIS_OFFSET(ray_info, hit_wallnorm, 48);
OSIRIS_SIZE(tKillObjectItem, 12);
OSIRIS_OFFSET(tKillObjectItem, objhandle, 8);
OSIRIS_SIZE(osiris_path_node_info, 44);
OSIRIS_OFFSET(osiris_path_node_info, fvec, 20);
OSIRIS_SIZE(tGameCinematic, OSIRIS_BY_ABI(96, 88));
OSIRIS_OFFSET(tGameCinematic, orient, 32);
OSIRIS_OFFSET(tGameCinematic, max_time_play, OSIRIS_BY_ABI(44, 40));
OSIRIS_OFFSET(tGameCinematic, callback, OSIRIS_BY_ABI(48, 44));
OSIRIS_OFFSET(tGameCinematic, quick_exit, OSIRIS_BY_ABI(88, 80));
OSIRIS_SIZE(tCannedCinematicInfo, OSIRIS_BY_ABI(88, 80));
OSIRIS_OFFSET(tCannedCinematicInfo, text_to_display, OSIRIS_BY_ABI(16, 12));
OSIRIS_OFFSET(tCannedCinematicInfo, time, OSIRIS_BY_ABI(32, 24));
OSIRIS_OFFSET(tCannedCinematicInfo, orient, OSIRIS_BY_ABI(52, 44));
OSIRIS_SIZE(gb_com, OSIRIS_BY_ABI(16, 8));
OSIRIS_SIZE(gb_menu, 31100);
OSIRIS_OFFSET(gb_menu, command_id, 15620);
OSIRIS_OFFSET(gb_menu, dialog_text, 15740);

#endif
