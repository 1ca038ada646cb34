//! The ends of cut-scenes, delivered when the real ones would have come.

use adit_bytes::{Reader, Result, Writer};
use adit_level::Handle;
use adit_world::{Outcome, Receiver};

use crate::event::notice;
use crate::value::{handle, raw};
use crate::{Context, Event, EventId, NONE};

/// More than any level has under way. Beyond it, the oldest is lost.
const MOST_PENDING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Completion {
    /// A cut-scene that watched this object is over.
    Movie(Handle),
    /// A closing cut-scene is over, and so the level.
    Ending,
}

#[derive(Debug, Default)]
pub(crate) struct Pending(Vec<(f32, Completion)>);

impl Context<'_> {
    pub(super) fn promise(&mut self, seconds: f32, completion: Completion) {
        let pending = &mut self.host.pending.borrow_mut().0;
        if pending.len() >= MOST_PENDING {
            self.host.warn_once("too many cut-scenes are under way; the oldest never end");
            pending.remove(0);
        }
        pending.push((self.world.time() + seconds, completion));
    }

    /// Brings the ends of all cut-scenes forward to this step.
    pub(super) fn hasten_cinematics(&mut self) {
        self.host.pending.borrow_mut().0.iter_mut().for_each(|(due, _)| *due = self.world.time());
    }

    pub(crate) fn run_pending(&mut self) {
        let now = self.world.time();
        let due: Vec<_> = self.host.pending.borrow_mut().0.extract_if(.., |p| p.0 <= now).collect();
        for (_, completion) in due {
            match completion {
                Completion::Movie(target) => self.announce_movie(target, false),
                Completion::Ending => {
                    self.announce_movie(self.world.ship().handle(), false);
                    self.trace(format_args!("the level ends after its closing cut-scene"));
                    self.world.end_level(Outcome::Won);
                }
            }
        }
    }

    /// The level hears of cut-scenes about the player, and an object of those about itself.
    pub(super) fn announce_movie(&mut self, target: Handle, starts: bool) {
        if target == self.world.ship().handle() {
            let id = if starts { EventId::PLAYER_MOVIE_START } else { EventId::PLAYER_MOVIE_END };
            self.send(Receiver::Level, &mut Event::new(id, &[]));
        } else {
            let kind = if starts { notice::MOVIE_START } else { notice::MOVIE_END };
            self.send(Receiver::Object(target), &mut Event::notice(kind, NONE, NONE, NONE));
        }
    }
}

impl Pending {
    pub(crate) fn save(&self, out: &mut Writer) -> Result<()> {
        out.count(self.0.len(), "outcomes")?;
        for &(due, completion) in &self.0 {
            let (kind, target) = match completion {
                Completion::Movie(target) => (0, raw(target)),
                Completion::Ending => (1, NONE),
            };
            out.f32(due);
            out.i32(kind);
            out.i32(target);
        }
        Ok(())
    }

    pub(crate) fn restore(saved: &mut Reader) -> Result<Self> {
        const SAVED_SIZE: usize = 12;
        let outcomes = (0..saved.count(SAVED_SIZE, "outcomes")?).map(|_| {
            let (due, kind, object) = (saved.f32()?, saved.i32()?, handle(saved.i32()?));
            let completion = match kind {
                0 => Completion::Movie(object),
                1 => Completion::Ending,
                _ => return Err(saved.invalid(format!("{kind} is no kind of outcome"))),
            };
            Ok((due, completion))
        });
        outcomes.collect::<Result<_>>().map(Self)
    }
}
