//! What the world tells scripts, at the moment that it happens.

use adit_level::{Handle, Location};

use crate::objects::class::Class;
use crate::{DamageKind, Notice, Object, World};

/// Events nested deeper than this are dropped, with a warning.
pub const MOST_NESTED_EVENTS: usize = 100;

/// Whose scripts an [`Event`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Receiver {
    /// The level's.
    Level,
    /// Those of the trigger with this number.
    Trigger(usize),
    /// An object's. Ships and shots have none, and get no events.
    Object(Handle),
}

/// Something that scripts can answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// To the level, before any object's [`Event::Created`].
    LevelStart,
    /// To each object after it has moved, then to the level, on every step.
    Interval,
    /// To an object with AI, just before [`Event::Created`].
    AiInit,
    /// To an object when the level starts or when it is made.
    Created,
    /// To an object as it leaves the world for good.
    Destroyed,
    /// To each of two objects that touch, or to a trigger, with the other party.
    Collide(Handle),
    /// To an object about to be harmed.
    Damaged {
        /// The hit points that it will lose. Scripts may change this.
        amount: f32,
        /// Who is to blame.
        attacker: Option<Handle>,
        /// The shot that does it.
        shot: Option<Handle>,
        /// How it is done.
        kind: DamageKind,
    },
    /// To an inventory item that this player uses. Refusing keeps it in the inventory.
    Use(Handle),
    /// To an object about to enter this room or cell.
    ChangeRoom(Location),
    /// To a door that starts to open.
    DoorActivated,
    /// To a door that has finished closing.
    DoorClosed,
    /// To the object at the top of a chain of attachments, with the one in it that dies.
    ChildDied(Handle),
    /// To the level, and then to the object, when a goal is complete or invalid. If the object
    /// refuses, the goal stays.
    ErrandEnded {
        /// The object.
        object: Handle,
        /// The slot that held the goal.
        slot: usize,
        /// The number that the script gave it.
        id: i32,
        /// Whether the object arrived.
        reached: bool,
    },
    /// To the level, after the product's [`Event::Created`].
    MatcenCreated {
        /// The generator's number.
        matcen: usize,
        /// What it made, unless there was no room for another object.
        object: Option<Handle>,
    },
    /// To the target of a cut-scene, or to the level if that is the ship, in the scene's first step.
    CutSceneStarted(Handle),
    /// To the same, when it is over.
    CutSceneEnded(Handle),
    /// To the level, with the goal's number.
    GoalComplete(usize),
    /// To the level, with the goal's number.
    GoalItemComplete(usize),
    /// To the level, once, when no primary goal is left.
    AllGoalsComplete,
    /// To the level, with the ship.
    PlayerDied(Handle),
    /// To the level, with the ship.
    PlayerRespawned(Handle),
    /// To an AI that is awake, in each step, before it sees to its goals.
    AiFrame,
    /// To an AI.
    AiNotice {
        /// What has happened.
        notice: Notice,
        /// The other party.
        it: Option<Handle>,
        /// The slot and the id of the goal that it concerns.
        goal: Option<(usize, i32)>,
        /// Which enabler, blow or battery it concerns.
        number: usize,
    },
}

/// A script host.
///
/// The world calls it in the middle of a step, and it may call anything on the world in return,
/// which can raise further events before the first returns. Hence `&self`: a host keeps its state
/// in cells and holds no borrow across a call to the world.
pub trait Scripts {
    /// Delivers an event. Returning `false` refuses the default action of [`Event::Use`].
    fn event(&self, world: &mut World, to: Receiver, event: &mut Event) -> bool;

    /// Ends each step, after the level's [`Event::Interval`]. Timers belong here.
    fn end_of_step(&self, _world: &mut World) {}

    /// Asks the guide-bot's script for its menu: the number and the words of each command. With
    /// `command`, has it carry that out instead.
    fn ask_guide(
        &self,
        _world: &mut World,
        _bot: Handle,
        _command: Option<u8>,
    ) -> Vec<(u8, String)> {
        Vec::new()
    }
}

/// What a world runs when given no other scripts: doors open and powerups are taken on touch.
#[derive(Clone, Copy, Debug, Default)]
pub struct StandardScripts;

impl Scripts for StandardScripts {
    fn event(&self, world: &mut World, to: Receiver, event: &mut Event) -> bool {
        if let (Receiver::Object(me), Event::Collide(other)) = (to, *event) {
            match world.object(me).and_then(Object::class) {
                Some(Class::Door) => world.touch_door(me, other),
                Some(Class::Pickup) => _ = world.take_powerup(me, other),
                _ => {}
            }
        }
        true
    }
}

impl World {
    pub(crate) fn raise(&mut self, to: Receiver, mut event: Event) -> bool {
        self.deliver(to, &mut event)
    }

    pub(crate) fn deliver(&mut self, to: Receiver, event: &mut Event) -> bool {
        if let Receiver::Object(handle) = to
            && !self.object(handle).is_some_and(|object| object.takes_events())
        {
            return true;
        }
        if self.event_depth >= MOST_NESTED_EVENTS {
            self.warn_once("scripts raise events without end, so the innermost are dropped");
            return true;
        }
        self.event_depth += 1;
        let go_on = self.scripts.clone().event(self, to, event);
        self.event_depth -= 1;
        go_on
    }
}
