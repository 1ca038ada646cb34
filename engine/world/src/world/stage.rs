//! A world in which a recording moves the objects, and the rules do the rest.

use std::rc::Rc;

use adit_formats::table::WeaponFlags;
use adit_level::{Handle, Location, ObjectType};
use glam::Vec3;

use crate::objects::{BUILDING_SKIN, SHOT};
use crate::space::mesh::is_sane;
use crate::{
    Animation, Controls, Death, DeathFlags, Event, Happening, Object, Pose, Receiver, Scripts,
    World,
};

/// Hits show on a puppet as on anything else, but only the recording may kill it.
const PUPPET_SHIELDS: f32 = 1e6;
const SHIP_DEBRIS_SPEED: f32 = 30.0;

struct NoScripts;

impl Scripts for NoScripts {
    fn event(&self, _: &mut World, _: Receiver, _: &mut Event) -> bool {
        true
    }
}

/// A level whose ships, robots and other objects are puppets: they neither think nor move unless
/// they are placed. Shots, blasts, deaths and weather run as in play, and [`World::scene_from`]
/// draws it all.
#[derive(Clone, Debug)]
pub struct Stage {
    world: World,
    /// The shots in flight: the turn of each in a step, and whether it sits out the next one.
    shots: Vec<(Handle, u16, bool)>,
    /// The moves that wait for their turn.
    moves: Vec<(u16, Handle, Stance)>,
    /// What waits until the shots have moved, since one of them may be its cause.
    exits: Vec<(Handle, Exit)>,
}

#[derive(Clone, Copy, Debug)]
enum Exit {
    Killed { damage: f32, death: Option<Death> },
    Ended { leaves_wreck: bool },
}

/// Where a puppet is, and how it is bent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stance {
    /// Its position and orientation.
    pub pose: Pose,
    /// What that is in.
    pub location: Location,
    /// The frame of its model, if that is to change.
    pub frame: Option<f32>,
    /// See [`World::turret_angles`]. Those beyond the list stay as they are.
    pub turrets: Vec<f32>,
}

impl Stance {
    /// One that leaves the frame and the turrets alone.
    pub fn new(pose: Pose, location: Location) -> Self {
        Self { pose, location, frame: None, turrets: Vec::new() }
    }
}

impl Stage {
    /// Takes a world that has not started, and clears it of all objects that `keeps` refuses.
    pub fn new(mut world: World, keeps: impl Fn(&Object) -> bool) -> Self {
        (world.scripts, world.is_started) = (Rc::new(NoScripts), true);
        for handle in world.objects.handles(|object| object.object_type() != BUILDING_SKIN) {
            if handle != world.player.ship && !world.object(handle).is_some_and(&keeps) {
                world.objects.remove(handle);
            }
        }
        world.objects.iter_mut().for_each(|object| object.shields = PUPPET_SHIELDS);
        Self { world, shots: Vec::new(), moves: Vec::new(), exits: Vec::new() }
    }

    /// The level as it stands.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level, for changing.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Makes a puppet from a page. It is nowhere in particular until it is placed.
    pub fn add(&mut self, object_type: ObjectType, page: &str) -> Option<Handle> {
        let (kind, ship) = (self.world.kind(object_type, page), self.world.ship());
        let object = Object::new(kind, ship.pose, ship.location, self.world.time());
        let puppet = self.world.add(Object { shields: PUPPET_SHIELDS, ..object })?;
        // Its turrets belong to its AI.
        self.world.prepare_ai(puppet);
        Some(puppet)
    }

    /// Gives a puppet another page.
    pub fn dress(&mut self, handle: Handle, page: &str) {
        let Some(object_type) = self.world.object(handle).map(Object::object_type) else { return };
        let kind = self.world.kind(object_type, page);
        if let Some(object) = self.world.object_mut(handle) {
            (object.radius, object.kind) = (kind.radius, kind);
        }
    }

    /// Puts a puppet exactly there, unless the level has no such place.
    pub fn place(&mut self, handle: Handle, stance: &Stance) {
        let Stance { pose, location, frame, .. } = *stance;
        if let Some(frame) = frame {
            let held = Animation { first: frame, last: frame, seconds: 0.0, looping: false };
            self.world.animate(handle, held, true);
        }
        self.world.set_turret_angles(handle, &stance.turrets);
        let exists = is_sane(pose.position) && self.world.level().has_location(location);
        if let Some(object) = self.world.object_mut(handle).filter(|_| exists) {
            (object.pose, object.location, object.previous) = (pose, location, (pose, location));
        }
    }

    /// Places a puppet during the next step, or when [`Self::run_to`] ends. In play objects move in
    /// the order of their slots, so a shot meets those of a lower `turn` moved, and others not yet.
    pub fn place_in_turn(&mut self, handle: Handle, turn: u16, stance: Stance) {
        self.moves.push((turn, handle, stance));
    }

    /// Fires a shot from a point near a puppet. One that is `held` sits out the next step.
    pub fn fire(
        &mut self,
        shooter: Handle,
        weapon: &str,
        [muzzle, direction]: [Vec3; 2],
        turn: u16,
        held: bool,
    ) {
        let direction = direction.try_normalize().filter(|_| is_sane(muzzle));
        let shot = direction.and_then(|way| self.world.launch(shooter, weapon, muzzle, way));
        let sprays = self.world.weapon_page(weapon).flags.contains(WeaponFlags::SPRAY);
        if let Some(way) = direction.filter(|_| sprays) {
            self.world.show_spray(shooter, weapon, muzzle, way);
        }
        self.shots.extend(shot.map(|shot| (shot, turn, held)));
    }

    /// Starts a puppet's death in the next step, or when [`Self::run_to`] ends. It is one of its
    /// page's unless `death` says how.
    pub fn kill(&mut self, handle: Handle, damage: f32, death: Option<Death>) {
        if handle != self.world.player.ship {
            self.exits.push((handle, Exit::Killed { damage, death }));
        }
    }

    /// Shows a ship's explosion, and leaves the ship to the recording.
    pub fn blow_up(&mut self, handle: Handle) {
        use DeathFlags as F;
        let flags = F::FIREBALL | F::MEDIUM | F::BREAKS_UP | F::DEBRIS_SMOKES | F::DEBRIS_EXPLODES;
        self.world.show_wreckage(handle, flags, SHIP_DEBRIS_SPEED);
    }

    /// At that same moment, ends a puppet's death if it is dying, and then takes it away or leaves
    /// it as a wreck. One that is fading finishes doing so.
    pub fn end(&mut self, handle: Handle, leaves_wreck: bool) {
        self.exits.push((handle, Exit::Ended { leaves_wreck }));
    }

    fn make_exits(&mut self) {
        for (handle, exit) in std::mem::take(&mut self.exits) {
            match exit {
                Exit::Killed { damage, death } => self.world.kill_by(handle, None, damage, death),
                Exit::Ended { leaves_wreck } => self.end_now(handle, leaves_wreck),
            }
            self.clear_away();
        }
    }

    fn end_now(&mut self, handle: Handle, leaves_wreck: bool) {
        let is_fading = |object: &Object| {
            object.dying.is_some_and(|dying| dying.death.flags.contains(DeathFlags::FADES))
        };
        let Some(object) = self.world.object_mut(handle).filter(|o| !is_fading(o)) else { return };
        if let Some(dying) = &mut object.dying {
            dying.seconds = 0.0;
            self.world.step_dying(handle);
        } else if leaves_wreck {
            object.is_wreck = true;
        } else {
            self.world.delete(handle);
        }
    }

    /// Runs the level until [`World::steps`] is `step`. Of a long way, only the start is run.
    pub fn run_to(&mut self, step: u64) {
        const MOST_STEPS: u64 = 15;
        for _ in 0..step.saturating_sub(self.world.steps).min(MOST_STEPS) {
            self.step();
        }
        self.world.steps = self.world.steps.max(step);
        for (_, handle, stance) in std::mem::take(&mut self.moves) {
            self.place(handle, &stance);
        }
        self.make_exits();
    }

    fn step(&mut self) {
        self.world.ship_mut().shields = PUPPET_SHIELDS;
        self.world.remember_poses();
        let mut turns: Vec<_> =
            self.moves.drain(..).map(|(turn, it, to)| (turn, it, Some(to))).collect();
        for shot in self.world.objects.handles(|object| object.object_type() == SHOT) {
            // The offspring of shots are not in the recording.
            let known = self.shots.iter().find(|known| known.0 == shot);
            let (turn, is_held) = known.map_or((u16::MAX, false), |&(_, turn, held)| (turn, held));
            turns.extend((!is_held).then_some((turn, shot, None)));
        }
        self.shots.retain_mut(|(shot, _, is_held)| {
            *is_held = false;
            self.world.object(*shot).is_some()
        });
        turns.sort_by_key(|&(turn, ..)| turn);
        for (_, handle, to) in turns {
            match to {
                Some(stance) => self.place(handle, &stance),
                None => _ = self.world.step_object(handle, &Controls::default()),
            }
        }
        self.make_exits();
        let world = &mut self.world;
        for puppet in world.objects.handles(|it| it.object_type() != SHOT && it.is_present()) {
            world.wear_effects(puppet);
        }
        for dying in world.objects.handles(|object| object.dying.is_some()) {
            world.step_dying(dying);
        }
        world.step_blasts();
        world.step_effects();
        self.clear_away();
        self.world.steps += 1;
    }

    /// What shots and deaths leave behind is in the recording too, and must not come twice.
    fn clear_away(&mut self) {
        for happening in &self.world.happenings {
            if let Happening::ObjectCreated(made) = *happening {
                self.world.objects.remove(made);
            }
        }
        self.world.remove_doomed();
    }
}
