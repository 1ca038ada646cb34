//! The messages on the pilot's HUD, and the rest of it from the world.

use std::collections::VecDeque;

use adit_world::{Happening, Message, World};

use crate::hud::{Gauges, Hud, opaque};

const MOST_LINES: usize = 3;
const LINE_SECONDS: f32 = 5.0;
/// The one that shows, and those that wait.
const MOST_NOTICES: usize = 4;
const GAIN_SECONDS: f32 = 2.0;
const SECONDS_TO_TYPE: f32 = 0.03;

/// The messages that show or wait.
#[derive(Clone, Debug, Default)]
pub struct MessageLog {
    lines: Queue,
    notices: Queue,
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
        let goals = [false, true].into_iter().flat_map(|secondary| {
            let names =
                world.active_goals(secondary).into_iter().map(|n| world.goals()[n].name.text());
            names.map(move |name| if secondary { format!("({name})") } else { name.into() })
        });
        let gain = world.latest_gain().filter(|&(_, age)| age < GAIN_SECONDS);
        let popup = world.popup_camera(1.0);
        Hud {
            gauges: Some(gauges(world)),
            goals: goals.collect(),
            score: Some((world.score(), gain.map(|(points, _)| points))),
            timer: world.countdown(),
            standing: world.standing_text().map(|(text, color)| (text.into(), opaque(color))),
            views: [
                popup.map(|camera| (String::new(), world.scene_from(camera, 1.0).into())),
                None,
            ],
            ..self.messages_at(world.time())
        }
    }
}

fn hides_hud(world: &World) -> bool {
    world.cut_scene().is_some_and(|(scene, age)| scene.film(age).hides_hud)
}

fn gauges(world: &World) -> Gauges {
    let player = world.player();
    let keys = (0..u8::BITS).filter(|key| player.keys & 1 << key != 0);
    let keys: Vec<_> = keys.map(|key| (key + 1).to_string()).collect();
    let stores = [
        (player.invulnerable_seconds > 0.0).then(|| "Invulnerable".to_owned()),
        (world.ship().cloak_seconds > 0.0).then(|| "Cloaked".to_owned()),
        player.inventory().selected().map(|item| match item.count {
            0 | 1 => item.label.clone(),
            count => format!("{} x{count}", item.label),
        }),
        (!keys.is_empty()).then(|| format!("Keys {}", keys.join(" "))),
        Some(format!("Missiles {}", player.missiles())),
    ];
    let (shields, stores) = (world.ship().shields, stores.into_iter().flatten().collect());
    Gauges { shields, energy: player.energy, fuel: player.fuel, stores, ..Gauges::default() }
}
