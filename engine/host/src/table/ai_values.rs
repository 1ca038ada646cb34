//! `AI_Value`, `AI_GoalValue` and `Obj_WBValue`.

use adit_dallas::Type;
use adit_formats::table::{AiFlags, MovementClass};
use adit_level::{Handle, Location};
use adit_script::NONE;
use adit_world::{Ai, AiGoal, AiGoalFlags, AiStatus, Enabler, Joint, SHOT, Task};

use super::access::{Access, Failure, Outcome, exchange, found};
use crate::host::{Host, index};
use crate::numbers::{AiGoalValue, AiValue, BatteryValue};
use crate::pointer::Ptr;

entries! { host;
    30 AI_Value(object: Handle, op: i8, selector: i8, value: Ptr) =>
        host.access((op, selector, value), |host, access, selector| {
            host.ai_value(access, selector, object)
        })?;
    85 AI_GoalValue(
        object: Handle, slot: i8, op: i8, selector: i8, value: Ptr, part: i8
    ) -> bool = false =>
        host.access((op, selector, value), |host, access, selector| {
            host.ai_goal_value(access, selector, object, index(slot), index(part))
        }).is_some();
    59 Obj_WBValue(object: Handle, battery: i8, op: i8, selector: i8, value: Ptr, part: i8) =>
        host.access((op, selector, value), |host, access, selector| {
            host.battery_value(access, selector, object, index(battery), index(part))
        })?;
}

impl Host<'_> {
    fn ai_value(&mut self, access: Access, selector: AiValue, it: Handle) -> Outcome {
        use AiValue::*;
        let world = &mut *self.cx.world;
        let (playing, queued) = world.animation_numbers(it).unwrap_or_default();
        let ai = found(world.ai_mut(it))?;
        match selector {
            I_TARGET_HANDLE => {
                exchange!(access, target = ai.target() => world.set_target(it, target))
            }
            C_ANIMATION_TYPE => exchange!(access, to = playing => world.force_animation(it, to)),
            C_NEXT_ANIMATION_TYPE => exchange!(access, to = queued.map_or(-1, u8::cast_signed) =>
                world.queue_animation(it, to.try_into().ok())),
            C_MOVEMENT_TYPE => exchange!(access, class = ai.settings.movement.0 =>
                ai.settings.movement = MovementClass(class)),
            C_MOVEMENT_SUBTYPE => access.field(&mut ai.settings.subtype),
            F_DIST_TO_TARGET => exchange!(access, to = ai.perceived.distance =>
                (ai.perceived.distance, ai.actual.distance) = (to, to)),
            V_VEC_TO_TARGET => exchange!(access, to = ai.perceived.direction =>
                (ai.perceived.direction, ai.actual.direction) = (to, to)),
            V_LAST_SEE_TARGET_POS => access.field(&mut ai.remembered_point),
            V_MOVEMENT_DIR => access.field(&mut ai.direction),
            I_FLAGS => exchange!(bits access, flags = ai.flags().bits() =>
                ai.set_flags(AiFlags::from_bits_retain(flags))),
            I_STATUS_REG => exchange!(bits access, status = ai.status.bits() =>
                ai.status = AiStatus::from_bits_retain(status)),
            _ => access.field(number_of(ai, selector).ok_or(Failure::Unserved)?),
        }
    }

    fn ai_goal_value(
        &mut self,
        access: Access,
        selector: AiGoalValue,
        it: Handle,
        slot: usize,
        part: usize,
    ) -> Outcome {
        use AiGoalValue::*;
        if selector == B_USED {
            return access.get(found(self.cx.world.ai(it))?.goal(slot).is_some());
        }
        let level = self.cx.world.level().clone();
        let goal = found(self.goal(it, slot))?;
        match selector {
            I_TYPE => access.get_only(goal.task.number()),
            C_ACTIVATION_LEVEL => access.get_only(slot as u8),
            F_MIN_INFLUENCE | F_MAX_INFLUENCE => access.field(&mut goal.influence),
            // The game keeps an object's handle and a point's room in one field.
            I_HANDLE | I_ROOMNUM => match goal.task.place_mut() {
                Some((_, room)) => exchange!(access, to = *room =>
                    *room = found(Some(to).filter(|to: &Location| level.has_location(*to)))?),
                None => access.field(found(goal.task.object_mut())?),
            },
            V_POS => access.field(found(goal.task.place_mut())?.0),
            F_CIRCLE_DIST => access.field(&mut goal.arrival_distance),
            I_STATUS_REG => {
                let near = AiStatus::NEAR_TARGET.bits();
                exchange!(bits access, status = near * u32::from(goal.is_near) =>
                    goal.is_near = status & near != 0)
            }
            F_START_TIME => access.field(&mut goal.start_time),
            F_NEXT_PATH_TIME => access.field(&mut goal.next_plan_time),
            F_DIST_TO_GOAL => access.field(&mut goal.distance),
            I_FLAGS => exchange!(bits access, flags = goal.flags.bits() =>
                goal.flags = AiGoalFlags::from_bits_retain(flags)),
            V_ORIENT_FVEC => access.field(&mut goal.forward),
            V_ORIENT_UVEC => access.field(&mut goal.up),
            C_NUM_ENABLERS => access.get_only(goal.enablers.iter().flatten().count() as u8),
            C_ENABLER_TYPE
            | F_ENABLER_TIME
            | F_ENABLER_FLOAT_VALUE
            | I_ENABLER_FLAGS
            | F_ENABLER_DIST => {
                let enabler = found(goal.enablers.get_mut(part).and_then(Option::as_mut))?;
                let (number, bits) = enabler.number_and_bits();
                if selector == C_ENABLER_TYPE {
                    exchange!(access, to = number as u8 =>
                        *enabler = found(Enabler::numbered(to.into(), bits))?)
                } else {
                    exchange!(bits access, to = bits => *enabler = found(Enabler::numbered(number, to))?)
                }
            }
            _ => task_value(access, selector, goal),
        }
    }

    fn battery_value(
        &mut self,
        access: Access,
        selector: BatteryValue,
        it: Handle,
        battery: usize,
        part: usize,
    ) -> Outcome {
        use BatteryValue::*;
        let world = &mut *self.cx.world;
        let points = found(world.battery_guns(it, battery));
        match selector {
            C_NUM_WBS => {
                found(world.object(it))?;
                access.get((0..).map_while(|at| world.battery_guns(it, at)).count() as u8)
            }
            C_NUM_GUNPTS => access.get(points?.len() as u8),
            V_GUNPT_POS => access.get(found(world.gun(it, *found(points?.get(part))?))?.0),
            F_ANIM_FRAME | F_LAST_FIRE_TIME | I_DYNAMIC_FLAGS => {
                const ENABLED: u32 = 1;
                const ANIMATING: u32 = 4;
                const QUAD: u32 = 16;
                let guns = found(found(world.ai_mut(it))?.guns.get_mut(battery))?;
                let states =
                    [(ENABLED, guns.enabled), (ANIMATING, guns.is_animating()), (QUAD, guns.quad)];
                let flags = states.iter().map(|(bit, is_set)| bit * u32::from(*is_set)).sum();
                match selector {
                    F_ANIM_FRAME => access.field(&mut guns.frame),
                    F_LAST_FIRE_TIME => {
                        exchange!(access, time = guns.last_fired() => guns.set_last_fired(time))
                    }
                    _ => exchange!(bits access, to = flags =>
                        (guns.enabled, guns.quad) = (to & ENABLED != 0, to & QUAD != 0)),
                }
            }
            _ => self.battery_page_value(access, selector, it, battery, part),
        }
    }

    /// What holds for every object of a kind.
    fn battery_page_value(
        &mut self,
        access: Access,
        selector: BatteryValue,
        it: Handle,
        battery: usize,
        part: usize,
    ) -> Outcome {
        use BatteryValue::*;
        let mut page = found(self.cx.world.page_battery(it, battery))?.clone();
        let step = found(page.steps.get_mut(part));
        match selector {
            US_GUNPT_WEAPON_ID => {
                let weapon = found(page.weapons.get_mut(part))?;
                exchange!(access, id = self.cx.kind_id(SHOT, weapon).unwrap_or(NONE) as u16 =>
                    *weapon = found(self.cx.kind_name(SHOT, id.into()))?)
            }
            I_FIRE_SOUND => {
                let sound = found(page.sounds.get_mut(part))?;
                exchange!(access, id = self.cx.find(Type::Sound, sound) =>
                    *sound = self.cx.name_of(Type::Sound, id).unwrap_or_default().to_string())
            }
            C_NUM_MASKS => access.field(&mut page.step_count),
            C_MASK => access.field(&mut step?.gun_mask),
            F_LATENCY => access.field(&mut step?.wait),
            // Its seconds, and its first, firing and last frame.
            _ => access.field(&mut step?.animation[selector as usize - F_ANIM_TIME as usize]),
        }?;
        if !access.is_get() {
            *found(self.cx.world.page_battery_mut(it, battery))? = page;
        }
        Ok(())
    }
}

/// The values of a goal that only some types have.
fn task_value(access: Access, selector: AiGoalValue, goal: &mut AiGoal) -> Outcome {
    use AiGoalValue::*;
    match (selector, &mut goal.task) {
        (I_ID, Task::Path { path, .. }) => access.get_only(*path),
        (C_SUBTYPE, Task::TakeStation(_, side)) => access.field(side),
        (C_ATTACH_PARENT_AP, Task::Dock { point, .. }) => {
            exchange!(access, to = *point as i8 => *point = index(to))
        }
        (C_ATTACH_CHILD_AP, Task::Dock { joint: Joint::Aligned(plug) | Joint::Free(plug), .. }) => {
            exchange!(access, to = *plug as i8 => *plug = index(to))
        }
        (F_ATTACH_RAD, Task::Dock { joint: Joint::Radius(share), .. }) => access.field(share),
        (B_ATTACH_F_ALIGNED, Task::Dock { joint, .. }) => {
            access.get_only(matches!(joint, Joint::Aligned(_)))
        }
        (B_ATTACH_F_SPHERE, Task::Dock { joint, .. }) => {
            access.get_only(matches!(joint, Joint::Radius(_)))
        }
        _ => Err(Failure::Unserved),
    }
}

fn number_of(ai: &mut Ai, selector: AiValue) -> Option<&mut f32> {
    use AiValue::*;
    let settings = &mut ai.settings;
    Some(match selector {
        F_MAX_SPEED => &mut ai.max_speed,
        F_MAX_DELTA_SPEED => &mut ai.acceleration,
        F_MAX_TURN_RATE => &mut ai.turn_rate,
        F_MAX_DELTA_TURN_RATE => &mut settings.turn_acceleration,
        F_ATTACK_VEL_PERCENT => &mut settings.attack_speed,
        F_FLEE_VEL_PERCENT => &mut settings.flee_speed,
        F_DODGE_VEL_PERCENT => &mut settings.dodge_speed,
        F_CIRCLE_DIST => &mut settings.circle_distance,
        F_DODGE_PERCENT => &mut settings.dodge_chance,
        F_MELEE_DAMAGE1 => &mut settings.melee_damage_1,
        F_MELEE_DAMAGE2 => &mut settings.melee_damage_2,
        F_MELEE_LATENCY1 => &mut settings.melee_pause_1,
        F_MELEE_LATENCY2 => &mut settings.melee_pause_2,
        F_NEXT_TARGET_UPDATE_TIME => &mut ai.next_target_time,
        F_NEXT_CHECK_SEE_TARGET_TIME => &mut ai.next_look_time,
        F_LAST_SEE_TARGET_TIME => &mut ai.seen_time,
        F_LAST_HEAR_TARGET_TIME => &mut ai.heard_time,
        F_WEAPON_SPEED => &mut ai.weapon_speed,
        F_NEXT_MELEE_TIME => &mut ai.next_melee_time,
        F_LAST_RENDER_TIME => &mut ai.drawn_time,
        F_NEXT_FLINCH_TIME => &mut ai.next_flinch_time,
        F_FOV => &mut settings.field_of_view,
        F_AVOID_FRIENDS_DIST => &mut settings.friend_distance,
        F_FRUSTRATION => &mut settings.frustration,
        F_CURIOUSITY => &mut settings.curiosity,
        F_FIRE_SPREAD => &mut settings.fire_spread,
        F_AGRESSION => &mut settings.aggression,
        F_NIGHT_VISION => &mut settings.night_vision,
        F_FOG_VISION => &mut settings.fog_vision,
        F_LEAD_ACCURACY => &mut settings.lead_accuracy,
        F_LEAD_VARIENCE => &mut settings.lead_variance,
        F_FIGHT_TEAM => &mut settings.fights_team,
        F_FIGHT_SAME => &mut settings.fights_own_kind,
        F_HEARING => &mut settings.hearing,
        F_ROAMING => &mut settings.roaming,
        F_LIFE_PRESERVATION => &mut settings.self_preservation,
        F_BIASED_FLIGHT_IMPORTANCE => &mut settings.height_weight,
        F_BIASED_FLIGHT_MIN => &mut settings.lowest_height,
        F_BIASED_FLIGHT_MAX => &mut settings.highest_height,
        F_AWARENESS => &mut ai.awareness,
        _ => return None,
    })
}
