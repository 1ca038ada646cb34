//! Carrying out a flight file, one step at a time.

use adit_bytes::text::{printable, suggestion};
use adit_level::{GoalFlags, Handle, Location, Name};

use super::autopilot::{Autopilot, face};
use super::{Action, Command, Condition, FlightInput, Target};
use crate::{Controls, Destination, Object, World};

/// The ship has reached a point within this distance, once it is this slow.
const POINT_REACH: f32 = 1.5;
const ARRIVAL_SPEED: f32 = 5.0;

/// Why a flight stopped early.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FlightError {
    /// The file names something that the level lacks.
    #[error("line {line}: the level has no {what}")]
    Unknown {
        /// The line's number.
        line: usize,
        /// The kind of thing and its name.
        what: String,
    },
    /// An expectation was not met, or the ship did not get where it was sent.
    #[error("line {line}: {cause}")]
    Failed {
        /// The line's number.
        line: usize,
        /// What went wrong, and where the ship was.
        cause: String,
    },
}

/// Turns a [`FlightInput`] into controls.
#[derive(Clone, Debug)]
pub struct Pilot {
    commands: Vec<(usize, Command)>,
    next: usize,
    /// The steps spent on the present command.
    spent: u64,
    /// What the present command's name stood for when it began.
    destination: Option<Destination>,
    autopilot: Autopilot,
    /// Messages after this many count for `expect message`.
    messages_matched: u64,
}

impl Pilot {
    /// A pilot at the top of a file.
    pub fn new(input: &FlightInput) -> Self {
        let (commands, autopilot) = (input.commands.clone(), Autopilot::default());
        Self { commands, next: 0, spent: 0, destination: None, autopilot, messages_matched: 0 }
    }

    /// Whether every line has been carried out.
    pub fn is_done(&self) -> bool {
        self.next >= self.commands.len()
    }

    /// The controls for the world's next step.
    ///
    /// `None` means that the file is finished, or that the level has ended and so has the file's
    /// part for it. In that case the lines that are left are for the next level's world.
    pub fn controls(&mut self, world: &World) -> Result<Option<Controls>, FlightError> {
        let has_ended = world.outcome().is_some();
        while let Some((line, command)) = self.commands.get(self.next).cloned() {
            let is_cut_short = has_ended && !matches!(command.action, Action::Expect(_));
            if is_cut_short && self.spent == 0 {
                break;
            }
            let controls = if is_cut_short { None } else { self.work(world, line, &command)? };
            if controls.is_some() {
                self.spent += 1;
                return Ok(controls);
            }
            (self.next, self.spent, self.destination) = (self.next + 1, 0, None);
            self.autopilot = Autopilot::default();
            if matches!(command.action, Action::Expect(Condition::Ended(_))) {
                break;
            }
        }
        self.messages_matched = 0;
        Ok(None)
    }

    /// Flies a world until the file or the level ends.
    pub fn fly(&mut self, world: &mut World) -> Result<(), FlightError> {
        world.start();
        while let Some(controls) = self.controls(world)? {
            world.step(&controls);
        }
        Ok(())
    }

    /// `None` once the command is done.
    fn work(
        &mut self,
        world: &World,
        line: usize,
        command: &Command,
    ) -> Result<Option<Controls>, FlightError> {
        let unknown = |what| FlightError::Unknown { line, what };
        let failed = |cause: &str| FlightError::Failed {
            line,
            cause: format!("{cause}; {}", whereabouts(world)),
        };
        let (controls, lateness) = match &command.action {
            Action::Hold(controls) => return Ok((self.spent < command.steps).then_some(*controls)),
            Action::Expect(condition) => {
                let is_met = self.is_met(world, condition).map_err(unknown)?;
                ((!is_met).then(Controls::default), format!("expected {}", describe(condition)))
            }
            Action::Face(_) | Action::FlyTo(_) if !world.player().is_alive() => {
                let asks =
                    Controls { afterburner: world.player().can_respawn(), ..Controls::default() };
                (Some(asks), "the ship was destroyed".into())
            }
            Action::Face(target) => {
                let destination = self.resolve(world, target).map_err(unknown)?;
                let place = world.place_to_seek(world.ship(), destination);
                let ((point, _), _) =
                    place.ok_or_else(|| failed("there is nothing there to face"))?;
                (face(world, point), "the ship could not come to face it".into())
            }
            Action::FlyTo(target) => {
                let destination = self.resolve(world, target).map_err(unknown)?;
                if has_arrived(world, destination) {
                    return Ok(None);
                }
                let controls = self
                    .autopilot
                    .fly(world, destination)
                    .ok_or_else(|| failed("no route leads there"))?;
                let why = if self.autopilot.is_barred {
                    ", as glass, a force field, a door or a narrow gap bars the way"
                } else {
                    ""
                };
                (Some(controls), format!("the ship did not arrive in time{why}"))
            }
        };
        if controls.is_some() && (self.spent >= command.steps || world.outcome().is_some()) {
            return Err(failed(&lateness));
        }
        Ok(controls)
    }

    fn resolve(&mut self, world: &World, target: &Target) -> Result<Destination, String> {
        let destination = match (self.destination, target) {
            (Some(known), _) => known,
            (_, Target::Room(name)) => Destination::Room(room(world, name)?),
            (_, Target::Goal(name)) => Destination::Goal(goal(world, name)?),
            (_, Target::Object(name)) => {
                Destination::Object(object(world, name).ok_or_else(|| no_object(world, name))?)
            }
            (_, &Target::Point(point)) => {
                let location = world.locate(point, world.ship().location);
                Destination::Point(point, location.unwrap_or(world.ship().location))
            }
        };
        Ok(*self.destination.insert(destination))
    }

    fn is_met(&mut self, world: &World, condition: &Condition) -> Result<bool, String> {
        Ok(match condition {
            Condition::Room(name) => world.ship().location == Location::Room(room(world, name)?),
            Condition::Outdoors => world.ship().location.room().is_none(),
            Condition::Goal(name) => is_complete(world, goal(world, name)?),
            Condition::Key(number) => world.player.keys >> (number - 1) & 1 != 0,
            Condition::Gone(name) => {
                let handle = placed(world, name).ok_or_else(|| no_object(world, name))?;
                world.object(handle).is_none_or(|object| !object.is_present() || object.is_wreck)
            }
            Condition::Message(wanted) => {
                let (wanted, matched) = (wanted.to_lowercase(), self.messages_matched);
                let mut shown =
                    world.recent_messages.iter().filter(|(number, _)| *number > matched);
                let found = shown.find(|(_, text)| text.to_lowercase().contains(&wanted));
                self.messages_matched = found.map_or(matched, |(number, _)| *number);
                found.is_some()
            }
            Condition::Ended(outcome) => world.outcome() == Some(*outcome),
        })
    }
}

fn has_arrived(world: &World, destination: Destination) -> bool {
    let ship = world.ship();
    if matches!(destination, Destination::Goal(number) if is_complete(world, number)) {
        return true;
    }
    let Some(((point, location), sought)) = world.place_to_seek(ship, destination) else {
        return matches!(destination, Destination::Object(_));
    };
    let is_within =
        |reach| point.distance(ship.position()) < reach && ship.velocity.length() < ARRIVAL_SPEED;
    match (destination, sought.and_then(|handle| world.object(handle))) {
        (_, Some(object)) if object.is_tangible() => {
            world.player.last_touch == Some((object.handle, world.steps()))
        }
        (_, Some(object)) => !object.is_present() || is_within(ship.radius),
        (Destination::Room(_), _) => ship.location == location,
        (Destination::Goal(_), _) => {
            ship.location.room() == location.room() && is_within(ship.radius)
        }
        _ => is_within(POINT_REACH),
    }
}

fn is_complete(world: &World, goal: usize) -> bool {
    world.goals().get(goal).is_some_and(|goal| goal.flags.contains(GoalFlags::COMPLETED))
}

fn labelled(kind: &str, name: &str) -> String {
    format!("{kind} \"{}\"", printable(name))
}

fn lacking<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a Name>) -> String {
    labelled(kind, name) + &suggestion(name, known.map(Name::text))
}

fn no_object(world: &World, name: &str) -> String {
    let level = world.level();
    let names = level.objects.iter().flat_map(|it| [Some(&it.name), level.kind_name(it)]);
    lacking("object", name, names.flatten().filter(|known| !known.matches(name)))
}

fn room(world: &World, name: &str) -> Result<usize, String> {
    let numbered = || name.parse().ok().filter(|&number| world.room(number).is_some());
    let names = world.level().rooms.iter().map(|(_, room)| &room.name);
    world.find_room(name).or_else(numbered).ok_or_else(|| lacking("room", name, names))
}

fn goal(world: &World, name: &str) -> Result<usize, String> {
    let numbered = || name.parse().ok().filter(|&number: &usize| number < world.goals().len());
    let names = world.goals().iter().map(|goal| &goal.name);
    world.find_goal(name).or_else(numbered).ok_or_else(|| lacking("goal", name, names))
}

/// The object that the level has by this name, even if it has gone.
fn placed(world: &World, name: &str) -> Option<Handle> {
    let mut objects = world.level().objects.iter().filter(|_| !name.is_empty());
    objects.find(|object| object.name.matches(name)).map(|object| object.handle)
}

/// The object of that name, or else the nearest of that kind, or else one of them that has gone.
fn object(world: &World, name: &str) -> Option<Handle> {
    let distance = |object: &Object| object.position().distance(world.ship().position());
    let of_kind =
        world.objects().filter(|o| o.is_tangible() && adit_bytes::text::same(o.kind_name(), name));
    let nearest = of_kind.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(Object::handle);
    let level = world.level();
    let is_of_kind = |object: &&adit_level::Object| {
        level.kind_name(object).is_some_and(|kind| kind.matches(name))
    };
    placed(world, name).or(nearest).or_else(|| Some(level.objects.iter().find(is_of_kind)?.handle))
}

fn describe(condition: &Condition) -> String {
    match condition {
        Condition::Room(name) => format!("to be in {}", labelled("room", name)),
        Condition::Outdoors => "to be outdoors".into(),
        Condition::Goal(name) => format!("{} to be complete", labelled("goal", name)),
        Condition::Key(number) => format!("to hold key {number}"),
        Condition::Gone(name) => format!("{} to be gone", labelled("object", name)),
        Condition::Message(text) => labelled("a message with", text),
        Condition::Ended(outcome) => format!("the level to be {outcome:?}").to_lowercase(),
    }
}

fn whereabouts(world: &World) -> String {
    let ship = world.ship();
    let place = ship.location.room().map_or("outdoors".into(), |room| format!("in room {room}"));
    let [x, y, z] = ship.position().round().as_ivec3().to_array();
    format!("at {:.1} s the ship is {place}, at {x} {y} {z}", world.time())
}
