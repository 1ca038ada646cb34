//! What each record does to the state.

use std::collections::VecDeque;

use adit_bytes::text::same;
use glam::{Mat3, Vec3};

use super::state::{Blast, Fog, HudText, RoomChanges, Running, Shot, State};
use crate::snapshot::LEAVES_WRECK;
use crate::{
    Change, Cinematic, Creation, Demo, DoorCommand, Doors, Light, Object, PlayerChange, Pose,
    Record, SLOTS, kind,
};

const HUD_LINES: usize = 3;
const HUD_LINE_SECONDS: f32 = 5.0;
/// How long shots and blasts are remembered, and how many of each.
const EFFECT_SECONDS: f32 = 8.0;
const MOST_EFFECTS: usize = 256;
const MOST_TURRETS: usize = 32;
/// Shields and energy at which a ship leaves their powerups alone.
const FULL: i16 = 200;
/// A generous guess at the bytes of one entry in a map.
const ENTRY_WEIGHT: usize = 64;

fn remember<T>(list: &mut VecDeque<T>, most: usize, item: T) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(item);
}

impl<D: Doors> State<D> {
    pub(super) fn apply_frame(&mut self, demo: &Demo) {
        let elapsed = demo.frame_time(self.frame) - self.time;
        self.time = demo.frame_time(self.frame);
        let time = self.time;
        self.end_cinematic_if(|running| time > running.since + running.cinematic.seconds);
        for record in demo.records(self.frame) {
            self.apply(record, demo);
        }
        while let Some(gone) = self.actors.pop_expired(self.time) {
            if gone.dying {
                self.explode(&gone.object);
            }
            if gone.leaves_wreck {
                let slot = gone.object.slot();
                self.actors.insert(gone.object);
                self.actors.change(slot, |actor| actor.is_wreck = true);
            }
        }
        let oldest = self.time - EFFECT_SECONDS;
        while self.shots.pop_front_if(|shot| shot.time < oldest).is_some() {}
        while self.blasts.pop_front_if(|blast| blast.time < oldest).is_some() {}
        self.aim_camera();
        self.doors.advance(elapsed, &|room| self.actors.occupied(room));
    }

    fn apply(&mut self, record: Record, demo: &Demo) {
        let time = self.time;
        match record {
            Record::Pose { slot, pose } => self.place(slot, pose),
            Record::ShipPose { slot, pose, flags } => self.place_ship(slot, pose, flags),
            Record::Shot { shooter, weapon, origin, direction, slot, .. } => {
                self.shoot(shooter, weapon, origin, direction, slot);
            }
            Record::HudLine { colour, blink, text } => self.say(&text, colour, blink),
            Record::LastingText { colour, seconds, text, .. } => {
                let until = time + if seconds > 0.0 { seconds } else { f32::INFINITY };
                self.lasting = Some(HudText { text: text.into(), colour, blink: false, until });
            }
            Record::Create { object } => self.create(object),
            Record::Animate { slot, animation, .. } => {
                self.edit(slot, |object| object.animation = crate::Animation { time, ..animation });
            }
            Record::Turrets { slot, angles, .. } => {
                let turns = angles.turns().take(MOST_TURRETS);
                self.actors.change(slot, |actor| actor.turrets = turns.collect());
            }
            Record::Kill { slot, delay, flags, .. } => self.kill(slot, delay, flags),
            Record::PlayerDeath { slot, .. } => {
                if let Some(ship) = self.actor(slot).map(|actor| actor.object.clone()) {
                    self.explode(&ship);
                }
            }
            Record::Attach { parent, child, .. } | Record::AttachAtRadius { parent, child, .. } => {
                self.actors.attach(child, parent);
            }
            Record::Detach { child } => self.actors.detach(child),
            Record::Status { status } => self.status = status,
            Record::Change { change } => self.change(change),
            Record::Touch { powerup_and_ship: [powerup, ship] } => self.touch(powerup, ship, demo),
            Record::Cinematic { cinematic: Some(cinematic) } => self.start_cinematic(*cinematic),
            Record::Delete { slot } => self.delete(slot),
            Record::PlayerChange { player, change } => self.change_player(player, change),
            Record::Lifetime { slot, seconds } if self.ship() != Some(slot) => {
                self.actors.set_deadline(slot, seconds.map(|seconds| time + seconds));
            }
            // Sounds leave no state, and the rest is not shown.
            _ => {}
        }
    }

    fn change(&mut self, change: Change) {
        let (frame, recorder) = (self.frame, self.ship());
        match change {
            Change::Texture { .. } | Change::Portal { .. } if self.is_overfull() => {}
            Change::Texture { room, face, texture } => {
                let weight = ENTRY_WEIGHT + texture.len();
                if self.room(room).textures.insert(face, texture.into()).is_none() {
                    self.extra_weight += weight;
                }
            }
            Change::Portal { room, portal, drawn, both_sides } => {
                let earlier = self.room(room).portals.insert(portal, (drawn, both_sides, frame));
                self.extra_weight += earlier.map_or(ENTRY_WEIGHT, |_| 0);
            }
            Change::Fog { room, colour, depth } => self.set_fog(room, colour, depth, 0.0),
            Change::FogOverTime { room, colour, depth, seconds } => {
                self.set_fog(room, colour, depth, seconds);
            }
            Change::FogOn { room, on } => self.room(room).fog_on = Some(on),
            Change::Pulse { room, period, offset } => {
                self.room(room).pulse = Some([period, offset])
            }
            Change::Flicker { room, on } => self.room(room).flicker = Some(on),
            Change::Strobe { room, on } => self.room(room).strobe = Some(on),
            Change::LightColour { slot, colour } => self.edit_light(slot, |l| l.colour = colour),
            Change::LightRange { slot, range } => self.edit_light(slot, |l| l.range = range),
            Change::Kind { slot, kind } => self.edit(slot, |object| object.kind = kind),
            Change::Hide { slot } => self.edit(slot, |object| object.hidden = true),
            Change::Unhide { slot } => self.edit(slot, |object| object.hidden = false),
            Change::StopDrawing { slot } => self.edit(slot, |object| object.drawn = false),
            Change::Remove { slot, .. } => self.delete(slot),
            Change::Teleport { slot, location, position, forward, right, up } => {
                let pose =
                    Pose { location, position, orientation: Mat3::from_cols(right, up, forward) };
                if pose.is_sound() {
                    self.actors.teleport(slot, pose);
                }
            }
            Change::HudLine { one_player, ship, colour, text }
            | Change::FilteredHudLine { one_player, ship, colour, text }
                if !one_player || Some(ship) == recorder =>
            {
                self.say(&text, colour, false);
            }
            Change::OpenDoor { slot } => self.command_door(slot, DoorCommand::Open),
            Change::MoveDoor { slot, openness } if openness.is_finite() => {
                self.command_door(slot, DoorCommand::MoveTo(openness.clamp(0.0, 1.0)));
            }
            Change::StopDoor { slot } => self.command_door(slot, DoorCommand::Stop),
            _ => {}
        }
    }

    fn room(&mut self, room: u16) -> &mut RoomChanges {
        self.rooms.entry(room).or_insert_with(|| {
            self.extra_weight += size_of::<RoomChanges>() + ENTRY_WEIGHT;
            RoomChanges::default()
        })
    }

    fn edit(&mut self, slot: u16, edit: impl FnOnce(&mut Object)) {
        self.actors.change(slot, |actor| edit(&mut actor.object));
    }

    fn edit_light(&mut self, slot: u16, edit: impl FnOnce(&mut Light)) {
        self.edit(slot, |object| {
            edit(object.light.get_or_insert(Light { range: 0.0, colour: Vec3::ONE }))
        });
    }

    fn set_fog(&mut self, room: u16, colour: [u8; 3], depth: f32, seconds: f32) {
        if depth.is_finite() && seconds.is_finite() {
            let (since, changes) = (self.time, self.room(room));
            let before = changes.fog.map(|fog| fog.at(since, (fog.colour, fog.depth)));
            let colour = Vec3::from_array(colour.map(f32::from)) / f32::from(u8::MAX);
            changes.fog_on = Some(true);
            changes.fog = Some(Fog { colour, depth, since, seconds, before });
        }
    }

    fn place(&mut self, slot: u16, pose: Pose) {
        let Some(actor) = self.actor(slot).filter(|_| pose.is_sound()) else { return };
        if let (Some(from), Some(to)) = (actor.object.pose.location.room(), pose.location.room())
            && from != to
            && actor.object.kind != kind::CAMERA
            && !self.is_overfull()
            && self.room(from).exits.insert(to)
        {
            self.extra_weight += ENTRY_WEIGHT;
        }
        self.actors.place(slot, pose);
    }

    fn place_ship(&mut self, slot: u16, pose: Pose, flags: u32) {
        // A damaged snapshot may lack the recorder's ship: then it is the first to move.
        if self.actor(slot).is_none() && self.ship().is_none_or(|ship| ship == slot) {
            self.actors.insert(Object::new(slot.into(), kind::PLAYER, pose));
            self.players.insert(self.recorder, slot);
        }
        self.place(slot, pose);
        if let Some(actor) = self.actors.get_mut(slot) {
            actor.flags = flags;
        }
    }

    fn create(&mut self, Creation { slot, kind, id, pose, .. }: Creation) {
        if usize::from(slot) < SLOTS && self.ship() != Some(slot) {
            self.actors.insert(Object { id, ..Object::new(slot.into(), kind, pose) });
        }
    }

    fn delete(&mut self, slot: u16) {
        if self.ship() != Some(slot) {
            self.end_cinematic_if(|running| running.cinematic.camera == Some(slot));
            self.actors.remove(slot);
        }
    }

    fn shoot(&mut self, shooter: u16, weapon: u32, origin: Vec3, direction: Vec3, slot: u16) {
        // Removal is seldom recorded, but the projectile could only take a free slot.
        self.delete(slot);
        if let (Some(from), Some(direction)) = (self.pose(shooter), direction.try_normalize())
            && origin.is_finite()
        {
            let shot = Shot { time: self.time, weapon, shooter, from, origin, direction };
            remember(&mut self.shots, MOST_EFFECTS, shot);
        }
    }

    /// A script's line is recorded twice, so one equal to the newest that shows is dropped.
    fn say(&mut self, text: &str, colour: u32, blink: bool) {
        if self.hud_lines().last().is_none_or(|newest| newest.text != text) {
            let until = self.time + HUD_LINE_SECONDS;
            remember(
                &mut self.lines,
                HUD_LINES,
                HudText { text: text.into(), colour, blink, until },
            );
        }
    }

    fn kill(&mut self, slot: u16, delay: f32, flags: u32) {
        self.command_door(slot, DoorCommand::Blast);
        if self.ship() != Some(slot) {
            self.actors.change(slot, |actor| {
                actor.dying = true;
                actor.leaves_wreck = flags & LEAVES_WRECK != 0 && actor.object.kind != kind::DOOR;
            });
            self.actors.set_deadline(slot, Some(self.time + delay.max(0.0)));
        }
    }

    fn explode(&mut self, object: &Object) {
        let Pose { location, position, .. } = object.pose;
        let blast = Blast { time: self.time, location, position, radius: object.radius };
        remember(&mut self.blasts, MOST_EFFECTS, blast);
    }

    /// A touch is recorded even if the powerup stays, as it does when the ship is full.
    fn touch(&mut self, powerup: u16, ship: u16, demo: &Demo) {
        let Some(actor) = self.actor(powerup).filter(|actor| actor.object.kind == kind::POWERUP)
        else {
            return;
        };
        let page = demo.snapshot().names.page(kind::POWERUP, actor.object.id).unwrap_or_default();
        let full = [("Shield", self.status.shields), ("Energy", self.status.energy)]
            .iter()
            .any(|(name, amount)| same(page, name) && *amount >= FULL);
        if !(full && self.ship() == Some(ship)) {
            self.actors.change(powerup, |actor| actor.taken = true);
        }
    }

    fn change_player(&mut self, player: u8, change: PlayerChange) {
        if let Some(&slot) = self.players.get(&player) {
            self.edit(slot, |object| object.kind = change.kind());
        }
        if player == self.recorder {
            self.following = match change {
                PlayerChange::Observer { follows } => follows.and_then(|slot| slot.try_into().ok()),
                _ => None,
            };
        }
    }

    fn command_door(&mut self, slot: u16, command: DoorCommand) {
        let door = self.actor(slot).filter(|actor| actor.object.kind == kind::DOOR);
        if let Some(room) = door.and_then(|door| door.object.pose.location.room()) {
            self.doors.command(room, command);
        }
    }

    fn start_cinematic(&mut self, mut cinematic: Cinematic) {
        if cinematic.seconds.is_finite() {
            let viewpoint = cinematic.viewpoint.and_then(|slot| self.pose(slot));
            cinematic.fixed = cinematic.fixed.or(viewpoint).filter(Pose::is_sound);
            self.running = Some(Running { cinematic, since: self.time });
        }
    }

    /// No record ends a cinematic: its time runs out, or its camera goes when it is skipped.
    fn end_cinematic_if(&mut self, is_over: impl FnOnce(&mut Running) -> bool) {
        let Some(Running { cinematic, .. }) = self.running.take_if(is_over) else { return };
        self.closed = Some((cinematic.closing, self.time));
        if let Some(camera) = self.camera_of(&cinematic) {
            self.actors.remove(camera);
        }
    }

    fn camera_of(&self, cinematic: &Cinematic) -> Option<u16> {
        cinematic
            .camera
            .filter(|&slot| self.actor(slot).is_some_and(|a| a.object.kind == kind::CAMERA))
    }

    fn aim_camera(&mut self) {
        let Some(Running { cinematic, since }) = &self.running else { return };
        let Some(camera) = self.camera_of(cinematic) else { return };
        // The camera is announced at the ship's position, before or after the cinematic.
        let fixed = cinematic.fixed.filter(|_| *since == self.time);
        let Some(pose) = fixed.or(self.pose(camera)) else { return };
        let target = self.during(|cinematic| cinematic.tracking).and_then(|c| self.pose(c.target?));
        self.actors.place(camera, target.map_or(pose, |target| pose.facing(target.position)));
    }
}
