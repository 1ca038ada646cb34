//! A demo acted out on a stage, frame by frame: its objects as puppets, and its shots and deaths
//! by the rules of play.

use std::collections::{BTreeMap, HashMap};

use adit_bytes::text::same;
use adit_demo::{Actor, Change, Demo, Record, State, kind, player_flags, weapon_hashes};
use adit_level::{Handle, Location, ObjectType};
use adit_world::{Death, DeathFlags, Pose, STEPS_PER_SECOND, SpewId, Stage, Stance, Timed, World};

use super::{ReplayDoors, rooms};

type Frame = State<ReplayDoors>;

/// The step of the world that a game time falls nearest to.
pub(super) fn step_at(time: f32) -> u64 {
    u64::from((f64::from(time) * f64::from(STEPS_PER_SECOND)).round() as u32)
}

/// The level's own name for a recorded place. One that the level lacks is looked up.
pub(super) fn location(world: &World, pose: &adit_demo::Pose) -> Location {
    let (level, stated) = (world.level(), Location::from_bits(pose.location.0));
    let room = stated.room().and_then(|room| level.rooms.get(room));
    if level.has_location(stated) && !room.is_some_and(|room| room.is_external()) {
        return stated;
    }
    let outdoors = Location::Terrain(adit_level::terrain::cell_at(pose.position).unwrap_or(0));
    world.locate(pose.position, outdoors).unwrap_or(outdoors)
}

/// A demo, and what its numbers mean.
#[derive(Debug)]
pub(super) struct Script<'a> {
    demo: &'a Demo,
    weapons: HashMap<u32, &'a str>,
}

impl<'a> Script<'a> {
    pub(super) fn new(demo: &'a Demo) -> Self {
        let names = &demo.snapshot().names.weapons;
        let weapons = weapon_hashes(names).into_iter().zip(names.iter().map(String::as_str));
        Self { demo, weapons: weapons.collect() }
    }

    pub(super) fn weapon(&self, hash: u32) -> &'a str {
        self.weapons.get(&hash).copied().unwrap_or_default()
    }

    fn page(&self, world: &World, recorded: &adit_demo::Object) -> Option<String> {
        let names = &self.demo.snapshot().names;
        if recorded.kind != kind::PLAYER {
            return names.page(recorded.kind, recorded.id).map(str::to_owned);
        }
        // The snapshot names each ship's model but not its page.
        let model = recorded.model.and_then(|model| names.models.get(usize::from(model)));
        let has_it = |page: &&adit_formats::table::ShipPage| {
            model.is_some_and(|model| same(&page.model, model))
        };
        let mut pages = [world.ship_page()].into_iter().chain(world.data().pages().ships);
        Some(pages.find(has_it).unwrap_or(world.ship_page()).name.clone())
    }
}

#[derive(Clone, Copy, Debug)]
struct Role {
    puppet: Handle,
    has_ended: bool,
}

/// The stage after one frame of the demo.
#[derive(Clone, Debug)]
pub(super) struct Show {
    pub(super) frame: usize,
    pub(super) stage: Stage,
    /// By the slot in the demo.
    roles: BTreeMap<u16, Role>,
    emitters: BTreeMap<u8, SpewId>,
}

fn is_same(world: &World, recorded: &adit_demo::Object) -> bool {
    let object = world.object(Handle(recorded.handle));
    recorded.kind != kind::PLAYER && object.is_some_and(|o| o.object_type().0 == recorded.kind)
}

impl Show {
    /// Sets the stage for any frame, with nothing in flight yet. `level` has not started.
    pub(super) fn open(level: &World, script: &Script, frame: &Frame) -> Self {
        // A demo whose snapshot was lost is shown among the level's own objects.
        let keeps_all = script.demo.snapshot().objects.is_empty();
        let recorded = |handle: Handle| Some(&frame.actor(handle.slot().try_into().ok()?)?.object);
        let stage = Stage::new(level.clone(), |object| {
            let handle = object.handle();
            keeps_all
                || recorded(handle).is_some_and(|it| it.handle == handle.0 && is_same(level, it))
        });
        let mut show =
            Self { frame: frame.frame(), stage, roles: BTreeMap::new(), emitters: BTreeMap::new() };
        show.stage.world_mut().ship_mut().hidden = true;
        show.stage.run_to(step_at(frame.time()));
        for actor in frame.actors().filter(|actor| is_same(level, &actor.object)) {
            show.cast(script, actor, Handle(actor.object.handle));
        }
        show.follow(script, frame, 0.0);
        show.stage.run_to(step_at(frame.time()));
        show.act_out(script, frame);
        show.switch_effects(script);
        show
    }

    /// Goes on to `frame`, which is the next one.
    pub(super) fn advance(&mut self, script: &Script, frame: &Frame) {
        let seconds = frame.time() - script.demo.frame_time(self.frame);
        self.frame = frame.frame();
        self.stage.world_mut().take_happenings();
        // Guns fire before their owners move, or die.
        for record in script.demo.records(self.frame) {
            if let Record::Shot { time, shooter, weapon, origin, direction, slot, .. } = record
                && let Some(role) = self.role(script, frame, shooter)
            {
                let is_held = time >= frame.time();
                self.stage.fire(
                    role.puppet,
                    script.weapon(weapon),
                    [origin, direction],
                    slot,
                    is_held,
                );
            }
        }
        self.act_out(script, frame);
        self.follow(script, frame, seconds);
        self.switch_effects(script);
        self.stage.run_to(step_at(frame.time()));
    }

    /// The puppet that plays the object in a slot.
    pub(super) fn puppet(&self, slot: u16) -> Option<Handle> {
        self.roles.get(&slot).map(|role| role.puppet)
    }

    /// The role of a slot, which is cast when there is first something to see in it.
    fn role(&mut self, script: &Script, frame: &Frame, slot: u16) -> Option<Role> {
        if let Some(&role) = self.roles.get(&slot) {
            return Some(role);
        }
        let actor = frame.actor(slot).filter(|actor| actor.is_visible())?;
        let puppet = if frame.ship() == Some(slot) {
            self.stage.world().ship().handle()
        } else {
            let page = script.page(self.stage.world(), &actor.object).unwrap_or_default();
            self.stage.add(ObjectType(actor.object.kind), &page)?
        };
        let role = self.cast(script, actor, puppet);
        self.place(puppet, &frame.pose(slot)?);
        Some(role)
    }

    fn cast(&mut self, script: &Script, actor: &Actor, puppet: Handle) -> Role {
        let recorded = &actor.object;
        if let Some(page) = script.page(self.stage.world(), recorded) {
            self.stage.dress(puppet, &page);
        }
        // One that was made during the recording has no stated size.
        let is_sized = recorded.model.is_some() && (0.01..1e4).contains(&recorded.radius);
        if let Some(object) = self.stage.world_mut().object_mut(puppet).filter(|_| is_sized) {
            object.radius = recorded.radius;
        }
        let role = Role { puppet, has_ended: false };
        self.roles.insert(recorded.slot(), role);
        role
    }

    fn place(&mut self, puppet: Handle, pose: &adit_demo::Pose) {
        let location = location(self.stage.world(), pose);
        self.stage
            .place(puppet, &Stance::new(Pose::new(pose.position, pose.orientation), location));
    }

    /// Carries out the records whose effects the demo leaves to the rules.
    fn act_out(&mut self, script: &Script, frame: &Frame) {
        for record in script.demo.records(self.frame) {
            match record {
                Record::Kill { slot, damage, flags, delay, .. } => {
                    let flags = DeathFlags::from_bits_retain(flags) - DeathFlags::ANIMATED;
                    let death = (!flags.is_empty()).then_some(Death { flags, delay });
                    self.puppet(slot).inspect(|&puppet| self.stage.kill(puppet, damage, death));
                }
                Record::Create { object } if frame.ship() != Some(object.slot) => {
                    self.roles
                        .remove(&object.slot)
                        .inspect(|gone| self.stage.end(gone.puppet, false));
                }
                _ => {}
            }
        }
        rooms::set_ways(self.stage.world_mut(), frame);
    }

    /// Starts and stops effects, once the puppets that they are on are in place.
    fn switch_effects(&mut self, script: &Script) {
        for record in script.demo.records(self.frame) {
            if let Record::Change { change } = record {
                self.change(&change);
            }
        }
    }

    fn change(&mut self, change: &Change) -> Option<()> {
        let (roles, world) = (&self.roles, self.stage.world_mut());
        let share =
            |on: bool, intensity: f32| if on && intensity > 0.0 { intensity.min(1.0) } else { 0.0 };
        let puppet = |slot: u16| roles.get(&slot).map(|role| role.puppet);
        match *change {
            Change::Cloak { slot, on, seconds } => {
                world.object_mut(puppet(slot)?)?.cloak_seconds = if on { seconds } else { 0.0 }
            }
            Change::Deform { slot, amount, seconds } => {
                world.object_mut(puppet(slot)?)?.deform = Timed { amount, seconds }
            }
            Change::Sparks { slot, amount, seconds } => {
                world.object_mut(puppet(slot)?)?.arcs = Timed { amount, seconds }
            }
            // Its rate is damage, which is not for a puppet to take.
            Change::Burn { slot, seconds, rate, .. } => {
                world.object_mut(puppet(slot)?)?.burning =
                    Timed { amount: rate.min(100.0), seconds }
            }
            Change::StartEmitter { id, slot, .. } => {
                let started = world.start_spew(puppet(slot)?, crate::emitters::spew(change)?)?;
                world.stop_spew(self.emitters.insert(id, started)?);
            }
            Change::StopEmitter { id } => world.stop_spew(self.emitters.remove(&id)?),
            Change::Rain { on, intensity } => world.weather_mut().rain = share(on, intensity),
            Change::Snow { on, intensity } => world.weather_mut().snow = share(on, intensity),
            _ => {}
        }
        Some(())
    }

    /// Makes the puppets as the demo has its objects, `seconds` after the frame before.
    fn follow(&mut self, script: &Script, frame: &Frame, seconds: f32) {
        self.roles.retain(|&slot, role| {
            let stays = frame.actor(slot).is_some();
            if !stays {
                self.stage.end(role.puppet, false);
            }
            stays
        });
        for actor in frame.actors() {
            let slot = actor.object.slot();
            let (Some(role), Some(pose)) = (self.role(script, frame, slot), frame.pose(slot))
            else {
                continue;
            };
            let is_blown_up = actor.flags & player_flags::DEAD != 0;
            match (role.has_ended, actor.is_wreck, is_blown_up) {
                (false, true, _) => self.stage.end(role.puppet, true),
                (false, _, true) => self.stage.blow_up(role.puppet),
                _ => {}
            }
            self.roles.insert(slot, Role { has_ended: actor.is_wreck || is_blown_up, ..role });
            let is_ship = role.puppet == self.stage.world().ship().handle();
            let Some(object) = self.stage.world_mut().object_mut(role.puppet) else { continue };
            let velocity = (pose.position - object.position()) / seconds;
            object.velocity = if velocity.is_finite() { velocity } else { object.velocity };
            (object.hidden, object.ghost) = (!actor.is_visible(), !actor.is_visible() && !is_ship);
            if let Some(light) = actor.object.light.filter(|light| light.colour.is_finite()) {
                (object.light.radius, object.light.color) = (Some(light.range), Some(light.colour));
            }
            let (to, location) =
                (Pose::new(pose.position, pose.orientation), location(self.stage.world(), &pose));
            self.stage.place_in_turn(role.puppet, slot, stance(actor, to, location, frame.time()));
        }
    }
}

/// An actor at a place, bent as it is at a game time.
pub(super) fn stance(actor: &Actor, pose: Pose, location: Location, time: f32) -> Stance {
    let (mut stance, recorded) = (Stance::new(pose, location), &actor.object.animation);
    let is_animated = (recorded.frame, recorded.first, recorded.last) != (0, 0, 0);
    stance.frame =
        (is_animated && actor.object.kind != kind::DOOR).then(|| recorded.frame_at(time));
    if actor.turrets.iter().all(|turns| turns.is_finite()) {
        stance.turrets = actor.turrets.to_vec();
    }
    stance
}
