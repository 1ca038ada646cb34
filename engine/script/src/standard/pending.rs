//! The ends of cut-scenes that saved script state can hold from release 0.1, whose world had none.

use adit_bytes::{Reader, Result, Writer};
use adit_level::Handle;
use adit_world::{Outcome, Receiver};

use crate::event::notice;
use crate::value::{handle, raw};
use crate::{Context, Event, EventId, NONE};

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
    pub(crate) fn run_pending(&mut self) {
        let now = self.world.time();
        let due: Vec<_> = self.host.pending.borrow_mut().0.extract_if(.., |p| p.0 <= now).collect();
        for (_, completion) in due {
            match completion {
                Completion::Movie(target) => self.announce_end(target),
                Completion::Ending => {
                    self.announce_end(self.world.ship().handle());
                    self.trace(format_args!("the level ends after its closing cut-scene"));
                    self.world.end_level(Outcome::Won);
                }
            }
        }
    }

    fn announce_end(&mut self, target: Handle) {
        if target == self.world.ship().handle() {
            self.send(Receiver::Level, &mut Event::new(EventId::PLAYER_MOVIE_END, &[]));
        } else {
            let event = &mut Event::notice(notice::MOVIE_END, NONE, NONE, NONE);
            self.send(Receiver::Object(target), event);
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
