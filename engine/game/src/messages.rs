//! The messages on the pilot's HUD, and the rest of it from the world.

use std::collections::VecDeque;

use adit_world::{Happening, Message, World};

use crate::hud::{Gauges, Hud, opaque};

const MOST_LINES: usize = 4;
const LINE_SECONDS: f32 = 5.0;

/// The messages that show, each with the game time at which it goes.
#[derive(Clone, Debug, Default)]
pub struct MessageLog {
    lines: VecDeque<(Message, f32)>,
    banner: Option<(Message, f32)>,
}

impl MessageLog {
    /// Takes up the messages among what a world has reported.
    pub fn follow(&mut self, world: &World, happenings: &[Happening]) {
        for happening in happenings {
            if let Happening::Message(message) = happening {
                self.add(message.clone(), world.time());
            }
        }
    }

    /// Shows a message from game time `now` on. A repeated line only stays longer.
    pub fn add(&mut self, message: Message, now: f32) {
        if let Some(seconds) = message.banner_seconds {
            self.banner = Some((message, now + seconds));
            return;
        }
        self.lines.pop_back_if(|(newest, _)| newest.text == message.text);
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((message, now + LINE_SECONDS));
    }

    /// The pilot's HUD: these messages, the ship's gauges and the goals to work on.
    pub fn hud(&self, world: &World) -> Hud {
        let showing = |(message, until): &(Message, f32)| {
            (world.time() < *until).then(|| (message.text.clone(), opaque(message.color)))
        };
        let goals = [false, true].into_iter().flat_map(|secondary| {
            let names =
                world.active_goals(secondary).into_iter().map(|n| world.goals()[n].name.text());
            names.map(move |name| if secondary { format!("({name})") } else { name.into() })
        });
        Hud {
            gauges: Some(gauges(world)),
            lines: self.lines.iter().filter_map(showing).collect(),
            banner: self.banner.as_ref().and_then(showing),
            caption: None,
            goals: goals.collect(),
        }
    }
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
    Gauges { shields, energy: player.energy, fuel: player.fuel, stores }
}
