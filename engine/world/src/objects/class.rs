//! How the rules treat each type of object.

use adit_formats::table::PhysicsFlags;
use adit_level::ObjectType;

use super::{Object, SHOT};

/// The share of the ship's radius that counts against walls and the ground.
pub(crate) const SHIP_WALL_SHARE: f32 = 0.8;

/// The classes of what can be touched. Of two that meet, the earlier is a sphere to the later's
/// model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    /// A powerup. Only the ship touches it, and it stops nothing.
    Pickup,
    Ship,
    Robot,
    Clutter,
    Building,
    Door,
}

impl Object {
    /// `None` for shots, wrecks, cameras and the like.
    #[inline]
    pub(crate) fn class(&self) -> Option<Class> {
        Some(match self.object_type() {
            ObjectType::POWERUP => Class::Pickup,
            ObjectType::PLAYER => Class::Ship,
            ObjectType::ROBOT => Class::Robot,
            ObjectType::CLUTTER => Class::Clutter,
            ObjectType::BUILDING => Class::Building,
            ObjectType::DOOR => Class::Door,
            _ => return None,
        })
    }

    pub(crate) fn is_pickup(&self) -> bool {
        self.class() == Some(Class::Pickup)
    }

    /// Whether it is a robot, clutter or a building.
    pub(crate) fn is_body(&self) -> bool {
        matches!(self.class(), Some(Class::Robot | Class::Clutter | Class::Building))
    }

    pub(crate) fn is_scenery(&self) -> bool {
        matches!(self.class(), Some(Class::Clutter | Class::Building))
    }

    /// Whether others run into its sphere rather than its model.
    pub(crate) fn is_round(&self) -> bool {
        matches!(self.class(), Some(Class::Pickup | Class::Ship))
    }

    /// Whether what ignores robots ignores it.
    pub(crate) fn counts_as_robot(&self) -> bool {
        self.is_body() && (self.class() != Some(Class::Building) || self.ai.in_control)
    }

    /// Whether others can touch it.
    pub(crate) fn is_tangible(&self) -> bool {
        self.has_bulk() && !self.passes_objects
    }

    /// The same, even if a script lets other objects pass through it.
    pub(crate) fn has_bulk(&self) -> bool {
        self.class().is_some() && self.is_present() && !self.obeys(PhysicsFlags::NO_COLLISIONS)
    }

    /// Whether it stops shots, sight and routes.
    pub(crate) fn is_obstacle(&self) -> bool {
        self.is_tangible() && !self.is_pickup()
    }

    /// Whether it is a shot that nothing runs into, but for a sibling that hits its siblings.
    pub(crate) fn is_faint(&self) -> bool {
        self.object_type() == SHOT && !self.obeys(PhysicsFlags::HITS_SIBLINGS)
    }

    /// The share of its radius that counts against walls and the ground.
    pub(crate) fn wall_share(&self) -> f32 {
        match self.class() {
            _ if self.obeys(PhysicsFlags::POINT_AGAINST_WALLS) => 0.0,
            Some(Class::Ship) if self.shields < 0.0 => SHIP_WALL_SHARE / 2.0,
            Some(Class::Ship) => SHIP_WALL_SHARE,
            Some(Class::Pickup) => 0.5,
            _ => 1.0,
        }
    }

    pub(crate) fn takes_events(&self) -> bool {
        self.class().map_or(self.object_type() == ObjectType::CAMERA, |class| class != Class::Ship)
    }
}
