//! `MSafe_CallFunction`. Each operation lists the fields that it reads.

use adit_dallas::Type;
use adit_level::{DoorFlags, Fog, GoalFlags, Handle, ObjectType, PortalFlags};
use adit_script::NONE;
use adit_world::{Bolt, BoltEnd, ControlMask, Damage, DamageKind, Message, Outcome};
use adit_world::{PhysicsFlags, Pose, SHOT, SkyLightning, Spew, SpewId, SpewOrigin, Timed};

use crate::host::{Host, index};
use crate::layouts::{Msafe, Spared};
use crate::numbers::{Numbered, Operation};

/// The inventory flag of what stays with the pilot through death.
const KEPT_THROUGH_DEATH: u32 = 1;

entries! { host;
    1 MSafe_CallFunction(number: u8, fields: Msafe) =>
        host.operate("MSafe_CallFunction", number, fields, &[rooms, objects, players, senses])?;
    55 MSafe_DoPowerup(fields: Msafe) =>
        _ = host.cx.world.take_powerup(fields.objhandle().get()?, fields.ithandle().get()?);
}

/// Performs an operation, and says whether it is one of its own.
pub(super) type Group = fn(&mut Host, Operation, Msafe) -> bool;

/// Defines a [`Group`]. Each operation is `NAME(field, …) => expression;`, in which `?` gives up.
macro_rules! operations {
    (fn $function:ident($host:ident, $fields:ident);
        $($name:ident($($field:ident),*) => $body:expr;)*) => {
        fn $function($host: &mut Host, operation: Operation, $fields: Msafe) -> bool {
            let perform: fn(&mut Host, Msafe) -> Option<()> = match operation {
                $(Operation::$name => |$host, $fields| {
                    let _ = (&$host, $fields);
                    $(let $field = $fields.$field().get()?;)*
                    $body;
                    Some(())
                },)*
                _ => return false,
            };
            perform($host, $fields);
            true
        }
    };
}
pub(super) use operations;

operations! { fn rooms(host, fields);
    ROOM_TEXTURE(roomnum, facenum) => {
        let texture = host.cx.name_of(Type::Texture, fields.index().get()?)?;
        host.cx.world.set_face_texture(roomnum, index(facenum), &texture)
    };
    ROOM_WIND(roomnum, wind) => host.cx.world.room_mut(roomnum)?.wind = wind;
    ROOM_CHANGING_WIND(roomnum, wind, interval) =>
        host.cx.world.room_mut(roomnum)?.change_wind(wind, interval);
    ROOM_FOG(roomnum, fog_color, fog_depth) =>
        host.cx.world.room_mut(roomnum)?.set_fog(Fog { color: fog_color, depth: fog_depth });
    ROOM_CHANGING_FOG(roomnum, fog_color, fog_depth, interval) => {
        let fog = Fog { color: fog_color, depth: fog_depth };
        host.cx.world.room_mut(roomnum)?.change_fog(fog, interval)
    };
    ROOM_FOG_STATE(roomnum, state) => host.cx.world.room_mut(roomnum)?.fog_on = state;
    ROOM_LIGHT_PULSE(roomnum, pulse_time, pulse_offset) =>
        host.cx.world.room_mut(roomnum)?.set_pulse(pulse_time, pulse_offset);
    ROOM_LIGHT_FLICKER(roomnum, state) => host.cx.world.room_mut(roomnum)?.flicker = state;
    ROOM_LIGHT_STROBE(roomnum, state) => host.cx.world.room_mut(roomnum)?.strobe = state;
    ROOM_DAMAGE(roomnum, amount, index) => {
        let room = host.cx.world.room_mut(roomnum)?;
        (room.damage, room.damage_kind) = (amount, index as u8)
    };
    ROOM_REFUEL(roomnum, state) => host.cx.world.room_mut(roomnum)?.refuels = state;
    ROOM_REMOVE_ALL_POWERUPS(roomnum) => host.cx.world.remove_powerups_in(roomnum);
    ROOM_PORTAL_RENDER(roomnum, portalnum, state, flags) => {
        let (portal, drawn) = (index(portalnum), PortalFlags::RENDERED);
        host.cx.world.set_portal_flags(roomnum, portal, drawn, state, flags != 0)
    };
    ROOM_PORTAL_BLOCK(roomnum, portalnum, state) =>
        host.cx.world.block_portal(roomnum, index(portalnum), state);
    ROOM_BREAK_GLASS(roomnum, portalnum) => host.cx.world.break_glass(roomnum, index(portalnum));
    DOOR_LOCK_STATE(objhandle, state) =>
        host.cx.world.door_mut(objhandle)?.flags.set(DoorFlags::LOCKED, state);
    DOOR_ACTIVATE(objhandle) => host.cx.world.activate_door(objhandle);
    DOOR_POSITION(objhandle, scalar) => host.cx.world.move_door(objhandle, scalar);
    DOOR_STOP(objhandle) => host.cx.world.door_mut(objhandle)?.stop();
    TRIGGER_SET(trigger_num, state) => host.cx.world.enable_trigger(trigger_num.into(), state);
    MISC_WAYPOINT() => host.cx.world.set_waypoint(index(fields.index().get()?));
    MISC_END_LEVEL(state) =>
        host.cx.world.end_level(if state { Outcome::Won } else { Outcome::Lost });
    MISC_LEVELGOAL(kind, count) => {
        let (goal, flags) = (index(fields.index().get()?), kind.cast_unsigned());
        let found = host.cx.world.goal_mut(goal)?;
        (found.name, found.priority) = (fields.message().string().into(), count);
        host.cx.world.replace_goal_flags(goal, GoalFlags::from_bits_retain(flags))
    };
}

operations! { fn objects(host, fields);
    OBJECT_SHIELDS(objhandle, shields) => host.cx.world.set_shields(objhandle, shields);
    OBJECT_DAMAGE_OBJECT(objhandle, killer_handle, damage_type, amount) => {
        let mut damage = Damage::new(amount, damage_kind(damage_type));
        damage.attacker = host.living(killer_handle);
        host.cx.world.damage(objhandle, damage)
    };
    OBJECT_GHOST(objhandle) => host.cx.world.set_ghost(objhandle, true);
    OBJECT_UNGHOST(objhandle) => host.cx.world.set_ghost(objhandle, false);
    OBJECT_NO_RENDER(objhandle) => host.object_mut(objhandle)?.hidden = true;
    OBJECT_REMOVE(objhandle) => host.cx.world.delete(objhandle);
    OBJECT_FLAGS(objhandle, flags) => host.set_object_flags(objhandle, flags);
    OBJECT_MOVEMENT_TYPE(objhandle, movement_type) =>
        host.cx.world.set_movement_type(objhandle, movement_type.into());
    OBJECT_CONTROL_TYPE(objhandle, control_type) => host.set_control_type(objhandle, control_type);
    OBJECT_CREATION_TIME(objhandle, creation_time) =>
        host.cx.world.set_creation_time(objhandle, creation_time);
    OBJECT_PHYSICS_FLAGS(objhandle, physics_flags) =>
        host.object_mut(objhandle)?.physics.flags = PhysicsFlags::from_bits_retain(physics_flags);
    OBJECT_ROTDRAG(objhandle, rot_drag) =>
        host.object_mut(objhandle)?.physics.rotational_drag = rot_drag;
    OBJECT_PARENT(objhandle, ithandle) =>
        host.object_mut(objhandle)?.parent = host.living(ithandle);
    OBJECT_INVULNERABLE(objhandle, state, lifetime) =>
        host.cx.world.protect(objhandle, state.then_some(lifetime));
    OBJECT_CLOAK(objhandle, state, lifetime) =>
        host.object_mut(objhandle)?.cloak_seconds = if state { lifetime } else { 0.0 };
    OBJECT_WORLD_POSITION(objhandle, location, pos, orient) =>
        host.cx.world.teleport(objhandle, Pose::new(pos, orient), location);
    OBJECT_SETONFIRE(objhandle, ithandle, longevity, interval) =>
        host.cx.world.ignite(objhandle, longevity, interval, host.living(ithandle));
    OBJECT_FIRE_WEAPON(objhandle, index, gunpoint) => {
        let weapon = host.cx.kind_name(SHOT, index)?;
        host.cx.world.fire(objhandle, &weapon, gunpoint.try_into().ok())
    };
    OBJECT_DESTROY_ROBOTS_EXCEPT(count) => host.remove_robots(fields, count);
}

operations! { fn players(host, fields);
    OBJECT_ENERGY(objhandle, energy) => host.cx.world.pilot_mut(objhandle)?.set_energy(energy);
    OBJECT_MOVEMENT_SCALAR(objhandle, scalar) =>
        host.cx.world.pilot_mut(objhandle)?.movement_factor = scalar;
    OBJECT_RECHARGE_SCALAR(objhandle, scalar) =>
        host.cx.world.pilot_mut(objhandle)?.recharge_factor = scalar;
    OBJECT_ARMOR_SCALAR(objhandle, scalar) =>
        host.cx.world.pilot_mut(objhandle)?.armour_factor = scalar;
    OBJECT_WSPEED_SCALAR(objhandle, scalar) =>
        host.cx.world.pilot_mut(objhandle)?.weapon_speed_factor = scalar;
    OBJECT_DAMAGE_SCALAR(objhandle, scalar) =>
        host.cx.world.pilot_mut(objhandle)?.damage_factor = scalar;
    OBJECT_CLOAKALLPLAYERS(state, lifetime) =>
        host.cx.world.ship_mut().cloak_seconds = if state { lifetime } else { 0.0 };
    OBJECT_PLAYER_CMASK(objhandle, control_val, control_mask) => {
        let controls = ControlMask::from_bits_truncate(control_mask);
        host.cx.world.pilot_mut(objhandle)?.allowed.set(controls, control_val)
    };
    OBJECT_PLAYER_KEY(objhandle, ithandle) => {
        // The player belongs in `ithandle`, but the first release took either order.
        let key = host.pilot(ithandle).map(|()| objhandle);
        let key = host.living(key.or(host.pilot(objhandle).map(|()| ithandle))?);
        let name = key.map(|_| label(fields)).unwrap_or_default();
        host.cx.world.give_key(index(fields.index().get()?), key.map(|key| (key, &*name)))
    };
    OBJECT_ADD_WEAPON(objhandle, ammo) => {
        host.pilot(objhandle)?;
        host.cx.world.add_ammo(index(fields.index().get()?), ammo)
    };
    WEAPON_ADD(objhandle, count, state) => {
        host.pilot(objhandle)?;
        host.cx.world.change_weapon(index(fields.index().get()?), count, state)
    };
    INVEN_ADD_TYPE_ID(objhandle, kind, id, flags) => {
        let name = host.pilot(objhandle).and(host.cx.kind_name(ObjectType(kind as u8), id))?;
        host.cx.world.give_item(&name, flags & KEPT_THROUGH_DEATH == 0)
    };
    INVEN_REMOVE(objhandle, kind, id) => {
        let name = host.pilot(objhandle).and(host.cx.kind_name(ObjectType(kind as u8), id))?;
        host.cx.world.take_item(&name)
    };
    INVEN_ADD_OBJECT(objhandle, ithandle, flags) => {
        let name = host.pilot(objhandle).map(|()| label(fields))?;
        let name = Some(&*name).filter(|name| !name.is_empty());
        host.cx.world.carry_object(ithandle, name, flags & KEPT_THROUGH_DEATH == 0)
    };
    INVEN_REMOVE_OBJECT(objhandle, ithandle) => {
        let is_pilot = host.cx.world.stands_for_pilot(objhandle);
        fields.state().set(is_pilot && host.cx.world.release_object(ithandle))
    };
    COUNTERMEASURE_ADD(objhandle, count) => {
        let weapon = host.pilot(objhandle).map(|()| fields.name().string());
        let weapon = weapon.filter(|weapon| host.cx.world.knows_weapon(weapon));
        let give = |weapon: String| host.cx.world.give_countermeasure(&weapon, count.max(0) as u32);
        fields.count().cast().set(weapon.map_or(0, give))
    };
    COUNTERMEASURE_REMOVE(objhandle, id) => {
        let weapon = host.pilot(objhandle).and(host.cx.kind_name(SHOT, id))?;
        host.cx.world.take_countermeasure(&weapon)
    };
    MISC_GUIDEBOT_NAME(objhandle) =>
        host.pilot(objhandle).map(|()| host.cx.world.set_guide_bot_name(&fields.name().string()));
    SHOW_ENABLED_CONTROLS(objhandle, state) =>
        host.pilot(objhandle).map(|()| host.cx.world.list_controls(state));
    MISC_ENABLE_SHIP(state) => host.cx.world.allow_ship(&fields.name().string(), state);
}

operations! { fn senses(host, fields);
    OBJECT_LIGHT_COLOR(objhandle, light_color) =>
        host.object_mut(objhandle)?.light.color = Some(light_color);
    OBJECT_LIGHT_DIST(objhandle, light_distance) =>
        host.object_mut(objhandle)?.light.radius = Some(light_distance);
    OBJECT_DEFORM(objhandle, amount, lifetime) =>
        host.object_mut(objhandle)?.deform = Timed { amount, seconds: lifetime };
    OBJECT_SPARKS(objhandle, amount, lifetime) =>
        host.object_mut(objhandle)?.arcs = Timed { amount, seconds: lifetime };
    OBJECT_VIEWER_SHAKE(amount) => host.cx.world.shake(amount);
    OBJECT_SHAKE_AREA(objhandle, scalar, amount) =>
        host.cx.world.shake_near(objhandle, amount, scalar);
    OBJECT_START_SPEW(objhandle) => {
        let id = host.cx.world.start_spew(objhandle, spew(fields)?);
        fields.id().set(id.map_or(NONE, |id| id.0.cast_signed()))
    };
    OBJECT_STOP_SPEW(id) => host.cx.world.stop_spew(SpewId(id.try_into().ok()?));
    WEATHER_RAIN(state, scalar) =>
        host.cx.world.weather_mut().rain = if state { scalar } else { 0.0 };
    WEATHER_SNOW(state, scalar) =>
        host.cx.world.weather_mut().snow = if state { scalar } else { 0.0 };
    WEATHER_LIGHTNING(state, scalar, randval) => {
        let storm = SkyLightning { interval: scalar, chance: chance(randval) };
        host.cx.world.weather_mut().lightning = state.then_some(storm)
    };
    WEATHER_LIGHTNING_BOLT() => host.add_bolt(fields);
    SOUND_2D(index, volume) => {
        let playing = host.audience(fields).and_then(|()| host.play(index, None, volume));
        fields.sound_handle().set(playing.unwrap_or(NONE))
    };
    SOUND_OBJECT(objhandle, index) =>
        fields.sound_handle().set(host.play(index, Some(objhandle), 1.0).unwrap_or(NONE));
    SOUND_STREAMING(volume) => {
        fields.sound_handle().set(NONE);
        host.audience(fields)?;
        host.cx.world.speak(&fields.name().string(), volume)
    };
    SOUND_STOP_OBJ(objhandle) => host.cx.world.stop_sounds_on(objhandle);
    SOUND_VOLUME_OBJ(objhandle, volume) => host.cx.world.set_sound_volume_on(objhandle, volume);
    MUSIC_REGION(index) => host.cx.world.set_music_region(index.try_into().ok()?);
    MISC_HUD_MESSAGE() => host.show(fields);
    MISC_FILTERED_HUD_MESSAGE() => host.show(fields);
    MISC_GAME_MESSAGE() => {
        host.audience(fields)?;
        host.cx.world.post_message(&fields.message2().string(), &fields.message().string())
    };
    MISC_UPDATE_HUD_ITEM(color) =>
        host.cx.world.set_standing_text(&fields.message().string(), rgb(color));
    MISC_POPUP_CAMERA(objhandle, interval, scalar, gunpoint) =>
        host.cx.world.open_popup(objhandle, gunpoint.try_into().ok(), interval, scalar);
    MISC_CLOSE_POPUP() => host.cx.world.close_popup();
    MISC_START_TIMER(index) => host.cx.show_timer(index);
    // The game has numbers for these, and does nothing.
    OBJECT_BLANK() => None?;
    WEATHER_LIGHTNING_BOLT_POS() => None?;
    SOUND_STOP() => None?;
    MISC_ADD_HUD_ITEM() => None?;
}

fn rgb(color: i32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

/// The name of an item. Modules that have none to give may leave the field uninitialised.
fn label(fields: Msafe) -> String {
    Some(fields.message().string())
        .filter(|name| !name.contains(char::is_control))
        .unwrap_or_default()
}

/// A probability, which modules scale by the largest random number: C's or the game's.
fn chance(scaled: i32) -> f32 {
    let largest = if (0..=i16::MAX.into()).contains(&scaled) { i16::MAX.into() } else { i32::MAX };
    scaled.unsigned_abs() as f32 / largest as f32
}

/// The kind that events report with this number.
fn damage_kind(number: u8) -> DamageKind {
    use DamageKind::*;
    let kinds = [Electrical, Blast, Fire, Matter, Energy, Impact, Melee, Corrosive];
    kinds.into_iter().find(|kind| *kind as u8 == number).unwrap_or(Scripted)
}

fn spew(fields: Msafe) -> Option<Spew> {
    let mut spew = Spew::default();
    spew.origin = SpewOrigin::from_number(fields.gunpoint().get()?.into());
    spew.kind = fields.effect_type().get()?;
    spew.gravity = u32::from(fields.phys_info().get()?) & PhysicsFlags::GRAVITY.bits() != 0;
    (spew.real, spew.randomize) = (fields.is_real().get()?, fields.random().get()?);
    (spew.mass, spew.drag) = (fields.mass().get()?, fields.drag().get()?);
    (spew.size, spew.speed) = (fields.size().get()?, fields.speed().get()?);
    (spew.particle_seconds, spew.interval) = (fields.lifetime().get()?, fields.interval().get()?);
    spew.seconds = fields.longevity().get()?;
    Some(spew)
}

impl Host<'_> {
    pub(super) fn operate(
        &mut self,
        function: &str,
        number: u8,
        fields: Msafe,
        groups: &[Group],
    ) -> Option<()> {
        let Some(operation) = Operation::from_number(number.into()) else {
            return self.unserved(&format!("{function} with {number}"));
        };
        let is_served = groups.iter().any(|group| group(self, operation, fields));
        if is_served {
            Some(())
        } else {
            self.unserved(&format!("{function} with {}", operation.name()))
        }
    }

    /// Succeeds if a sound or message is meant for the pilot. `state` says that it is for one.
    fn audience(&self, fields: Msafe) -> Option<()> {
        let is_for_one = fields.state().cast::<u8>().get()? == 1;
        if is_for_one { self.pilot(fields.objhandle().get()?) } else { Some(()) }
    }

    fn show(&mut self, fields: Msafe) -> Option<()> {
        const USUAL_GREEN: [u8; 3] = [0, 255, 0];
        self.audience(fields)?;
        let color = Some(rgb(fields.color().get()?)).filter(|color| *color != USUAL_GREEN);
        self.cx.world.show(Message::scripted(&fields.message().string(), color));
        Some(())
    }

    fn add_bolt(&mut self, fields: Msafe) -> Option<()> {
        let from = self.living(fields.objhandle().get()?)?;
        let ends = if fields.flags().get()? == 0 {
            [from, self.living(fields.ithandle().get()?)?].map(BoltEnd::Object)
        } else {
            [fields.g1().get()?, fields.g2().get()?]
                .map(|gun| BoltEnd::Gun(from, index(gun as i32)))
        };
        let (mut bolt, color) = (Bolt::new(ends, fields.lifetime().get()?), fields.color().get()?);
        bolt.set_color([10, 5, 0].map(|shift| (color >> shift << 3) as u8));
        bolt.texture =
            Some((*self.cx.name_of(Type::Texture, fields.texnum().get()?.into())?).into());
        (bolt.thickness, bolt.tiles) = (fields.size().get()?, fields.index().get()? as f32);
        (bolt.auto_tile, bolt.slide_seconds) = (fields.state().get()?, fields.interval().get()?);
        bolt.times_drawn = (fields.count().get()? as u8).into();
        self.cx.world.add_bolt(bolt);
        Some(())
    }

    fn remove_robots(&mut self, fields: Msafe, count: i32) -> Option<()> {
        let (mut handles, mut kinds) = (Vec::<Handle>::new(), Vec::new());
        for at in 0..usize::try_from(count).unwrap_or(0).min(adit_world::MOST_OBJECTS) {
            let spared = Spared(fields.list().follow::<()>().offset(at * Spared::SIZE));
            if spared.is_object().get()? {
                handles.push(spared.object().get()?);
            } else {
                kinds.extend(self.cx.kind_name(ObjectType::ROBOT, spared.id().get()?));
            }
        }
        self.cx.world.remove_robots_except(&handles, &kinds);
        Some(())
    }
}
