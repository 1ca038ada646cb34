//! Small changes and questions that scripts of every kind share.

use adit_bytes::text::same;
use adit_level::{Fog, GoalFlags, Handle, Location, ObjectType, PortalFlags};

use crate::ship::MOST;
use crate::{Bolt, Message, Movement, Object, Player, RoomState, SHOT, SpewOrigin, World};

/// What scripts see a ghost or a carried object as, until it comes back.
const DUMMY: ObjectType = ObjectType(21);
/// Levels use this kind of powerup as a marker for effects.
const MARKER_KIND: &str = "InvisiblePowerup";
const GUIDE_BOT_KINDS: [&str; 2] = ["GuideBot", "GuideBotRed"];
const FIRST_SECONDARY: usize = 10;

impl World {
    /// Whether an object is the pilot's ship or one of its shots.
    pub fn stands_for_pilot(&self, handle: Handle) -> bool {
        let is_shot = self.object(handle).is_some_and(|object| object.object_type() == SHOT);
        self.player.ship == if is_shot { self.owner(handle) } else { handle }
    }

    /// The pilot, if the object [stands for](Self::stands_for_pilot) one.
    pub fn pilot_mut(&mut self, handle: Handle) -> Option<&mut Player> {
        self.stands_for_pilot(handle).then_some(&mut self.player)
    }

    /// An object's type as scripts see it, which is 21 for a ghost and for what is carried.
    pub fn apparent_type(&self, handle: Handle) -> Option<ObjectType> {
        let object = self.object(handle)?;
        let is_away = object.ghost && handle != self.player.ship || object.is_carried;
        Some(if is_away { DUMMY } else { object.object_type() })
    }

    /// The hit points on the page of a robot, powerup, building or piece of clutter.
    pub fn page_shields(&self, handle: Handle) -> Option<f32> {
        self.object(handle).filter(|it| it.object_type().is_generic()).map(Object::full_shields)
    }

    /// Whether a weapon can be fired. Without the game's table, any flies as the default one.
    pub fn knows_weapon(&self, name: &str) -> bool {
        self.data().weapon(name).is_some() || !self.data().has_game_table()
    }

    /// A random number between two others. Equal ones leave the sequence as it is.
    pub fn random_between(&mut self, one: f32, other: f32) -> f32 {
        if one == other { one } else { self.between(one, other) }
    }

    /// Makes an object other than the ship a ghost, or brings it back.
    pub fn set_ghost(&mut self, handle: Handle, is_ghost: bool) {
        let is_ship = handle == self.player.ship;
        self.object_mut(handle).into_iter().for_each(|it| it.ghost = is_ghost && !is_ship);
    }

    /// Keeps an object from harm, or with `None` ends that. Only the ship's protection runs out.
    pub fn protect(&mut self, handle: Handle, seconds: Option<f32>) {
        if handle == self.player.ship {
            self.player.invulnerable_seconds = seconds.unwrap_or(0.0);
        } else if let Some(object) = self.object_mut(handle) {
            object.destroyable = seconds.is_none();
        }
    }

    /// Sets how an object moves, by the number of [`Object::movement_type`].
    pub fn set_movement_type(&mut self, handle: Handle, number: i32) {
        if let Some(object) = self.object_mut(handle) {
            object.set_movement(match number {
                0 => Movement::None,
                2 => Movement::Walking,
                _ => Movement::Physics,
            });
        }
    }

    /// Changes the game time at which an object counts as made.
    pub fn set_creation_time(&mut self, handle: Handle, time: f32) {
        self.object_mut(handle).into_iter().for_each(|object| object.born = time);
    }

    /// With a `count` above 0, gives a weapon and that many rounds. Otherwise takes rounds away,
    /// and with `removes` the weapon too, but a secondary only once it is empty.
    pub fn change_weapon(&mut self, slot: usize, count: i32, removes: bool) {
        if count != 0 {
            self.add_ammo(slot, count as f32);
        }
        let is_spent = |left: &f32| slot < FIRST_SECONDARY || *left == 0.0;
        if count <= 0 && removes && self.player.ammo.get(slot).is_some_and(is_spent) {
            self.player.weapons &= !(1 << slot);
        }
    }

    /// Deletes the powerups in a room, but for the invisible kind that marks a place.
    pub fn remove_powerups_in(&mut self, room: usize) {
        self.remove_all(ObjectType::POWERUP, |powerup| {
            powerup.location == Location::Room(room) && !same(powerup.kind_name(), MARKER_KIND)
        });
    }

    /// Deletes every robot but the guide-bot, these, and those of these kinds.
    pub fn remove_robots_except(&mut self, spared: &[Handle], kinds: &[String]) {
        self.remove_all(ObjectType::ROBOT, |robot| {
            let mut kinds = kinds.iter().map(String::as_str).chain(GUIDE_BOT_KINDS);
            !spared.contains(&robot.handle) && !kinds.any(|kind| same(kind, robot.kind_name()))
        });
    }

    fn remove_all(&mut self, object_type: ObjectType, test: impl Fn(&Object) -> bool) {
        let doomed = self.objects().filter(|it| it.object_type() == object_type && it.is_present());
        let doomed: Vec<_> = doomed.filter(|it| test(it)).map(Object::handle).collect();
        doomed.into_iter().for_each(|handle| self.delete(handle));
    }

    /// Blocks or frees both sides of a portal that the level has blocked or marked as removable.
    pub fn block_portal(&mut self, room: usize, portal: usize, is_blocked: bool) {
        let stored = self.level().rooms.get(room).and_then(|room| room.portals.get(portal));
        if stored
            .is_some_and(|it| it.flags.intersects(PortalFlags::BLOCKED | PortalFlags::REMOVABLE))
        {
            self.set_portal_flags(room, portal, PortalFlags::BLOCKED, is_blocked, true);
        }
    }

    /// Replaces all of a goal's flags, with the effects of [`Self::set_goal_flags`].
    pub fn replace_goal_flags(&mut self, number: usize, flags: GoalFlags) {
        self.goal_mut(number).into_iter().for_each(|goal| goal.flags &= flags);
        self.set_goal_flags(number, flags, true);
    }

    /// Limits how many of a generator's products may live at once. Below 0 there is no limit.
    pub fn set_matcen_most_alive(&mut self, number: usize, most: i32) {
        if let Some(matcen) = self.matcen_mut(number) {
            matcen.most_alive = most.clamp(-1, i16::MAX.into()) as i16;
        }
    }
}

impl Object {
    /// Whether it is removed at the end of this step.
    pub fn is_doomed(&self) -> bool {
        self.is_doomed
    }

    /// How it moves, as scripts number it: 0 not at all, 1 by physics and 2 on legs.
    pub fn movement_type(&self) -> i8 {
        i8::from(self.movement != Movement::None) + i8::from(self.is_walker())
    }
}

impl Player {
    /// Sets the energy, within what a ship can hold.
    pub fn set_energy(&mut self, energy: f32) {
        self.energy = energy.clamp(0.0, MOST);
    }
}

impl RoomState {
    /// Gives the room this fog, and turns it on.
    pub fn set_fog(&mut self, fog: Fog) {
        (self.fog, self.fog_on) = (fog, true);
    }

    /// Makes the light pulse. The game keeps both times as hundredths of a second in a byte.
    pub fn set_pulse(&mut self, period: u8, offset: u8) {
        self.pulse = (f32::from(period) / 100.0, f32::from(offset) / 100.0);
    }
}

impl SpewOrigin {
    /// The origin that scripts mean by a gun's number, by -2 for up, or by -1.
    pub fn from_number(gun: i32) -> Self {
        match gun {
            0.. => Self::Gun(gun as usize),
            -2 => Self::Up,
            _ => Self::Forward,
        }
    }
}

impl Bolt {
    /// Sets its colour from red, green and blue, of which the game keeps five bits each.
    pub fn set_color(&mut self, color: [u8; 3]) {
        self.color = color.map(|channel| f32::from(channel >> 3) / 31.0).into();
    }
}

impl Message {
    /// A script's line. One that starts with `GUIDEBOT:` is the guide-bot speaking.
    pub fn scripted(text: &str, color: Option<[u8; 3]>) -> Self {
        const GUIDE_BOT_PREFIX: &str = "GUIDEBOT:";
        const GUIDE_BOT_COLOR: [u8; 3] = [255, 255, 0];
        match (text.split_at_checked(GUIDE_BOT_PREFIX.len()), color) {
            (Some((prefix, words)), _) if same(prefix, GUIDE_BOT_PREFIX) => {
                let words = words.trim().trim_matches('"');
                Self::colored(format!("Guide-bot: {words}"), GUIDE_BOT_COLOR)
            }
            (_, Some(color)) => Self::colored(text, color),
            (_, None) => Self::line(text),
        }
    }
}
