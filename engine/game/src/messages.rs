//! The messages on the pilot's HUD.

use std::collections::VecDeque;

use adit_world::{Happening, Message, World};

use crate::hud::{Hud, opaque};

const MOST_LINES: usize = 3;
const LINE_SECONDS: f32 = 5.0;
/// The one that shows, and those that wait.
const MOST_NOTICES: usize = 4;
const MOST_PAST_LINES: usize = 50;
const SECONDS_TO_TYPE: f32 = 0.03;

/// The messages that show or wait.
#[derive(Clone, Debug, Default)]
pub struct MessageLog {
    lines: Queue,
    notices: Queue,
    past: VecDeque<String>,
    /// The game time when it last followed a world.
    followed: f32,
}

/// Messages that each stay for their time once they have come to the front.
#[derive(Clone, Debug, Default)]
struct Queue {
    messages: VecDeque<Message>,
    /// The game time at which the first came to the front.
    since: f32,
}

impl Queue {
    /// How many have gone by `now`, and when the next came to the front.
    fn gone(&self, now: f32) -> (usize, f32) {
        let mut since = self.since;
        for (count, message) in self.messages.iter().enumerate() {
            let until = since + message.banner_seconds.unwrap_or(LINE_SECONDS);
            if now < until {
                return (count, since);
            }
            since = until;
        }
        (self.messages.len(), now)
    }

    fn left_at(&mut self, now: f32) -> &mut VecDeque<Message> {
        let gone;
        (gone, self.since) = self.gone(now);
        self.messages.drain(..gone);
        &mut self.messages
    }
}

impl MessageLog {
    /// Takes up the messages among what a world has reported. They wait during a cut-scene.
    pub fn follow(&mut self, world: &World, happenings: &[Happening]) {
        let passed = world.time() - std::mem::replace(&mut self.followed, world.time());
        if hides_hud(world) {
            self.lines.since += passed;
            self.notices.since += passed;
        }
        for happening in happenings {
            if let Happening::Message(message) = happening {
                self.add(message.clone(), world.time());
            }
        }
    }

    /// Shows a message from game time `now` on, or a notice once those before it have gone. A line
    /// that repeats the newest is dropped.
    pub fn add(&mut self, message: Message, now: f32) {
        if message.banner_seconds.is_some() {
            let notices = self.notices.left_at(now);
            notices.extend((notices.len() < MOST_NOTICES).then_some(message));
            return;
        }
        let lines = self.lines.left_at(now);
        if lines.back().is_none_or(|newest| newest.text != message.text) {
            self.past.push_back(message.text.clone());
            self.past.drain(..self.past.len().saturating_sub(MOST_PAST_LINES));
            lines.push_back(message);
        }
        if lines.len() > MOST_LINES {
            lines.pop_front();
            self.lines.since = now;
        }
    }

    /// The messages alone, as they show at game time `now`.
    pub fn messages_at(&self, now: f32) -> Hud {
        let shown = |message: &Message| (message.text.clone(), opaque(message.color));
        let (gone, since) = self.notices.gone(now);
        let notice = self.notices.messages.get(gone);
        let typed = ((now - since) / SECONDS_TO_TYPE) as usize;
        Hud {
            lines: self.lines.messages.iter().skip(self.lines.gone(now).0).map(shown).collect(),
            banner: notice.map(shown),
            untyped: notice.map_or(0, |notice| notice.text.chars().count().saturating_sub(typed)),
            ..Hud::default()
        }
    }

    /// The pilot's HUD: these messages, the ship's gauges and the goals to work on.
    pub fn hud(&self, world: &World) -> Hud {
        if hides_hud(world) {
            return Hud::default();
        }
        let mut hud = self.messages_at(world.time());
        hud.follow(world);
        hud
    }

    /// The latest lines of this level, whether or not they still show, oldest first.
    pub(crate) fn past_lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.past.iter().map(String::as_str)
    }
}

fn hides_hud(world: &World) -> bool {
    world.cut_scene().is_some_and(|(scene, age)| scene.film(age).hides_hud)
}
