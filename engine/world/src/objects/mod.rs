//! Everything that has a place in the level: the ship, robots, powerups, doors and shots.

pub(crate) mod animation;
mod attachment;
pub(crate) mod class;
pub(crate) mod defaults;
mod index;
pub(crate) mod kind;
pub(crate) mod shape;
mod store;

use std::sync::Arc;

use adit_formats::table::{GenericFlags, Physics, PhysicsFlags};
use adit_level::{Bounds, Handle, Location, ObjectType};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

pub use animation::Animation;
pub use attachment::Joint;
pub use store::MOST_OBJECTS;
pub(crate) use store::Store;

use crate::ai::{AXIS_LOCKS, Ai};
use crate::angles::UNITS_PER_RADIAN;
use crate::death::Dying;
use crate::space::Vicinity;
use crate::weapons::{Burn, Shot};
use animation::Playback;
use attachment::Attachment;
use kind::Kind;

/// The type of a shot in flight.
pub const SHOT: ObjectType = ObjectType::SHOT;
/// The type of the object that stands for a building's outside. It only holds its slot.
pub const BUILDING_SKIN: ObjectType = ObjectType(18);

/// A position and an orientation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where it is.
    pub position: Vec3,
    /// Columns right, up and forward.
    pub orientation: Mat3,
}

impl Pose {
    pub(crate) const IDENTITY: Self = Self::new(Vec3::ZERO, Mat3::IDENTITY);

    /// A pose from its parts.
    pub const fn new(position: Vec3, orientation: Mat3) -> Self {
        Self { position, orientation }
    }

    /// Where something is that has the pose `local` in this one's frame.
    pub(crate) fn carrying(self, local: Self) -> Self {
        let orientation = self.orientation * local.orientation;
        Self::new(self.position + self.orientation * local.position, orientation)
    }

    pub(crate) fn inverse(self) -> Self {
        let back = self.orientation.transpose();
        Self::new(back * -self.position, back)
    }
}

/// Whether an object moves by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Movement {
    /// It stays put, whatever its velocity and goals.
    None,
    /// It obeys its velocity, its goals and the forces on it.
    Physics,
    /// It keeps to the ground, and no force moves it.
    Walking,
}

/// Changes to the light that an object's page gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LightChange {
    /// How far the light reaches.
    pub radius: Option<f32>,
    /// Red, green and blue from 0 to 1.
    pub color: Option<Vec3>,
    /// Whether it darkens instead.
    pub negative: bool,
}

/// An effect that wears off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timed {
    /// How strong it is.
    pub amount: f32,
    /// The seconds that it has left.
    pub seconds: f32,
}

impl Timed {
    /// The amount, or 0 once it has worn off.
    pub fn current(self) -> f32 {
        if self.seconds > 0.0 && self.amount.is_finite() { self.amount } else { 0.0 }
    }
}

/// One object. The public fields may be changed at any time, and take effect from then on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Object {
    /// The name that scripts know it by. Often empty.
    pub name: String,
    /// Units a second.
    pub velocity: Vec3,
    /// Pitch, heading and bank in its own frame, in 65,536ths of a turn a second.
    pub spin: Vec3,
    /// Mass, drag and the flags that say which forces act on it.
    pub physics: Physics,
    /// Whether it moves.
    pub movement: Movement,
    /// The size of the sphere around it.
    pub radius: f32,
    /// Its hit points. It dies when damage takes them below 0.
    pub shields: f32,
    /// Whether damage harms it. For the ship see [`Player::invulnerable_seconds`](crate::Player).
    pub destroyable: bool,
    /// Whether it outlives its hit points, to await its death from a script.
    pub scripted_death: bool,
    /// Whether it is waiting so. Nothing harms it meanwhile.
    pub awaits_death: bool,
    /// Not drawn, but still solid.
    pub hidden: bool,
    /// Neither drawn, solid nor moving. The ship cannot be a ghost.
    pub ghost: bool,
    /// Passes through other objects, but not through walls.
    #[serde(default)]
    pub passes_objects: bool,
    /// Glows a sickly green.
    pub infected: bool,
    /// Who made or fired it.
    pub parent: Option<Handle>,
    /// Its light.
    pub light: LightChange,
    /// The seconds for which it stays cloaked.
    pub cloak_seconds: f32,
    /// Electric arcs over its surface; the amount is arcs a second.
    pub arcs: Timed,
    /// A wobble of its surface; the amount is a fraction of its size.
    pub deform: Timed,
    /// Fire; the amount is damage a second.
    pub burning: Timed,
    /// Its mind, if it has one.
    #[serde(default, skip_serializing_if = "Ai::is_blank")]
    pub ai: Ai,
    pub(crate) handle: Handle,
    #[serde(with = "kind::by_name")]
    pub(crate) kind: Arc<Kind>,
    pub(crate) pose: Pose,
    pub(crate) location: Location,
    /// Where it was before the latest step, for drawing between the two.
    pub(crate) previous: (Pose, Location),
    /// Counts its teleports, so that a move notices when a script has taken it elsewhere.
    pub(crate) jumps: u32,
    pub(crate) born: f32,
    pub(crate) shot: Shot,
    pub(crate) burn: Burn,
    /// Multiplies its thrust or its speed. Some weapons lower it from 1.
    pub(crate) slowing: f32,
    /// The rounds in a powerup, if not its page's.
    pub(crate) ammo: Option<f32>,
    pub(crate) placed: Option<usize>,
    pub(crate) opacity: f32,
    pub(crate) playback: Option<Playback>,
    pub(crate) attachment: Option<Attachment>,
    /// What has been attached to it. Ask each whether it still is.
    pub(crate) riders: Vec<Handle>,
    pub(crate) dying: Option<Dying>,
    /// The force under which it has come to rest on something.
    pub(crate) resting_under: Option<Vec3>,
    #[serde(skip)]
    pub(crate) vicinity: Vicinity,
    pub(crate) is_carried: bool,
    pub(crate) is_wreck: bool,
    pub(crate) is_doomed: bool,
}

impl Object {
    pub(crate) fn new(kind: Arc<Kind>, pose: Pose, location: Location, born: f32) -> Self {
        let physics = kind.physics();
        let moves = kind.has(GenericFlags::HAS_PHYSICS)
            || matches!(kind.object_type, SHOT | ObjectType::PLAYER)
            || kind.is_guessed();
        Self {
            name: String::new(),
            velocity: Vec3::ZERO,
            spin: physics.initial_spin,
            physics,
            movement: if moves { Movement::Physics } else { Movement::None },
            radius: kind.radius,
            shields: kind.hit_points(),
            destroyable: kind.is_destroyable(),
            scripted_death: kind.has(GenericFlags::SCRIPTED_DEATH),
            awaits_death: false,
            hidden: false,
            ghost: false,
            passes_objects: false,
            infected: false,
            parent: None,
            light: LightChange::default(),
            cloak_seconds: 0.0,
            arcs: Timed::default(),
            deform: Timed::default(),
            burning: Timed::default(),
            ai: Ai::default(),
            handle: Handle::default(),
            kind,
            pose,
            location,
            previous: (pose, location),
            jumps: 0,
            born,
            shot: Shot::default(),
            burn: Burn::default(),
            slowing: 1.0,
            ammo: None,
            placed: None,
            opacity: 1.0,
            playback: None,
            attachment: None,
            riders: Vec::new(),
            dying: None,
            resting_under: None,
            vicinity: Vicinity::default(),
            is_carried: false,
            is_wreck: false,
            is_doomed: false,
        }
    }

    /// Its identity, which no later object shares.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// What sort of thing it is: one of the level's types, [`SHOT`] or [`BUILDING_SKIN`].
    /// A wreck is [`ObjectType::DEBRIS`].
    pub fn object_type(&self) -> ObjectType {
        if self.is_wreck { ObjectType::DEBRIS } else { self.kind.object_type }
    }

    /// The name of its page in the game's tables, or empty.
    pub fn kind_name(&self) -> &str {
        &self.kind.name
    }

    /// Its index among the level's objects, unless it was made later.
    pub fn placed(&self) -> Option<usize> {
        self.placed
    }

    /// Its position and orientation. [`World::teleport`](crate::World::teleport) changes them.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its centre.
    pub fn position(&self) -> Vec3 {
        self.pose.position
    }

    /// Columns right, up and forward.
    pub fn orientation(&self) -> Mat3 {
        self.pose.orientation
    }

    /// The room or terrain cell that holds its centre.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The game time at which it was made.
    pub fn creation_time(&self) -> f32 {
        self.born
    }

    /// The hit points of a new object of its kind.
    pub fn full_shields(&self) -> f32 {
        self.kind.hit_points()
    }

    /// How far its light reaches.
    pub fn light_radius(&self) -> f32 {
        self.light.radius.unwrap_or_else(|| self.kind.light().radius).max(0.0)
    }

    /// Whether its page gives it AI.
    pub fn has_ai(&self) -> bool {
        self.kind.has(GenericFlags::HAS_AI)
    }

    /// Whether it is in its death throes or about to be removed.
    pub fn is_dying(&self) -> bool {
        self.dying.is_some() || self.is_doomed
    }

    /// The death that it is dying.
    pub fn death(&self) -> Option<crate::Death> {
        self.dying.map(|dying| dying.death)
    }

    /// Whether it is in the level, rather than a ghost or in the inventory.
    pub fn is_present(&self) -> bool {
        let is_ghost = self.ghost && self.object_type() != ObjectType::PLAYER;
        !(is_ghost || self.is_carried || self.is_doomed)
    }

    /// The box around its sphere.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { min: self.pose.position, max: self.pose.position }.grown(self.radius.max(0.0))
    }

    pub(crate) fn obeys(&self, flags: PhysicsFlags) -> bool {
        self.physics.flags.intersects(flags)
    }

    /// Whether wind and knocks move it. What is locked, or has no page, holds its place.
    pub(crate) fn is_loose(&self) -> bool {
        self.movement == Movement::Physics
            && self.attachment.is_none()
            && self.physics.mass > 0.0
            && !(self.has_ai() && self.obeys(AXIS_LOCKS) || self.kind.is_guessed())
    }

    /// Whether an impulse moves it.
    pub(crate) fn can_be_thrown(&self) -> bool {
        self.is_loose() && !self.obeys(AXIS_LOCKS | PhysicsFlags::CONSTANT_VELOCITY)
    }

    /// Adds the spin that an impulse at a point gives a solid sphere, if it can be thrown.
    pub(crate) fn twist(&mut self, point: Vec3, impulse: Vec3) {
        const SHIP_SHARE: f32 = 0.12;
        let share = if self.object_type() == ObjectType::PLAYER { SHIP_SHARE } else { 1.0 };
        let moment = 0.4 * self.physics.mass * self.radius * self.radius;
        let twist = self.orientation().transpose() * (point - self.position()).cross(impulse);
        let spin = twist / moment * UNITS_PER_RADIAN;
        if self.can_be_thrown() && spin.is_finite() {
            self.spin += spin * share;
        }
    }

    /// Adds momentum, if it is loose.
    pub(crate) fn push(&mut self, impulse: Vec3) {
        if self.is_loose() && !self.obeys(PhysicsFlags::CONSTANT_VELOCITY) {
            self.velocity += impulse / self.physics.mass;
        }
    }
}
