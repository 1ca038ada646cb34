//! `adit boa why`.

use std::ffi::OsString;
use std::path::Path;

use adit_boa::visibility::{Blocker, Sight, Solver};
use adit_boa::{Exit, Status, Table};
use adit_level::{Level, PortalFlags, RoomFlags};
use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::places;
use super::view::View;
use crate::commands::Outcome;
use crate::options::Options;
use crate::source::Mounts;
use crate::terminal::{print_json, say};

const MOST_BLOCKERS_SHOWN: usize = 8;

#[derive(Debug, Args)]
pub(crate) struct WhyArgs {
    /// The level (left out: the built-in mission), then two places. A place is a room's number or
    /// name, `outdoors`, or `region:N`
    #[arg(value_name = "LEVEL A B", required = true)]
    words: Vec<OsString>,
    /// Which level of a mission: its file name, or its number from 1
    #[arg(long = "level", value_name = "NAME|NUMBER")]
    choice: Option<String>,
    /// Let no wall block sight
    #[arg(long)]
    portals_only: bool,
}

/// All that is known of one pair.
struct Pair<'a> {
    level: &'a Level,
    table: &'a Table,
    ends: [usize; 2],
    sight: Sight,
    /// The file's visible bit, if its visibility is valid.
    stored: Option<bool>,
    route: Option<Vec<usize>>,
}

pub(super) fn run(arguments: &WhyArgs, options: &Options) -> Result<Outcome> {
    let (path, [a, b]) = arguments.words.split_last_chunk().context("name two places")?;
    anyhow::ensure!(path.len() <= 1, "name one level and two places");
    let mut loaded =
        Mounts::new(options)?.load(path.first().map(Path::new), arguments.choice.as_deref())?;
    if !Status::of(&loaded.level).paths_fit() {
        log::warn!(
            "{}: its stored table does not fit; these are the routes of a new one",
            loaded.name
        );
    }
    let textures = super::textures(&loaded);
    let (table, _) = Table::load(&mut loaded.level, &textures).context(loaded.name.clone())?;
    let level = &loaded.level;
    let place = |word: &OsString| {
        places::parse(&word.to_string_lossy(), level, &table).context(loaded.name.clone())
    };
    let (a, b) = (place(a)?, place(b)?);
    let mut settings = textures.visibility_settings(level);
    settings.portals_only = arguments.portals_only;
    let pair = Pair {
        level,
        table: &table,
        ends: [a, b],
        sight: Solver::new(level, &settings).explain(a, b),
        stored: table.has_visibility().then(|| table.visible(a, b)),
        route: table.route(a, b),
    };
    if options.json { print_json(&pair.json()) } else { pair.print() }?;
    Ok(Outcome::Fine)
}

impl Pair<'_> {
    fn is_visible(&self) -> bool {
        matches!(self.sight, Sight::SamePlace | Sight::Line(_) | Sight::Undecided)
    }

    fn reason(&self) -> String {
        match &self.sight {
            Sight::SamePlace => "it is one place".into(),
            Sight::Line(line) => {
                let room =
                    |room: &Option<usize>| room.map_or("outdoors".into(), |room| room.to_string());
                let rooms: Vec<String> = line.rooms.iter().map(room).collect();
                format!("a line runs {} from {:.2} to {:.2}", rooms.join(" > "), line.from, line.to)
            }
            Sight::Undecided => "no line was found, but none could be ruled out".into(),
            Sight::Blocked(blockers) => {
                let mut names: Vec<String> =
                    blockers.iter().take(MOST_BLOCKERS_SHOWN).map(describe).collect();
                if blockers.len() > MOST_BLOCKERS_SHOWN {
                    names.push(format!("and {} more", blockers.len() - MOST_BLOCKERS_SHOWN));
                }
                format!("every line through the portals is stopped, by {}", names.join(", "))
            }
            _ => "no straight line passes through the portals between them".into(),
        }
    }

    fn hops(&self) -> impl Iterator<Item = (usize, usize)> {
        self.route.iter().flat_map(|route| route.windows(2)).map(|hop| (hop[0], hop[1]))
    }

    /// The exit that routes take from a place to its neighbour.
    fn exit(&self, from: usize, to: usize) -> Option<Exit> {
        let is_open =
            |exit: &Exit| self.table.cost(from, exit.number).is_some_and(|cost| cost >= 0.0);
        self.table.exits(self.level, from).find(|exit| exit.to == to && is_open(exit))
    }

    /// From room centre to room centre, by way of the portals.
    fn cost(&self) -> Option<f32> {
        let half =
            |from, to| self.exit(from, to).and_then(|exit| self.table.cost(from, exit.number));
        let halves = self.hops().flat_map(|(from, to)| [half(from, to), half(to, from)]).flatten();
        self.route.as_ref().map(|_| halves.fold(0.0, |total, half| total + half))
    }

    /// What may shut the route, in order.
    fn obstacles(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (from, to) in self.hops() {
            if self.level.rooms.get(from).is_some_and(|room| room.flags.contains(RoomFlags::DOOR)) {
                found.push(format!("a door in {}", places::name(self.level, from)));
            }
            let is_shut = self.table.exit_towards(self.level, from, to).is_none();
            let Some(exit) = self.exit(from, to).filter(|_| is_shut) else { continue };
            let what = match exit.side(self.level).flags {
                flags if flags.contains(PortalFlags::BLOCKED) => "a removable block",
                flags if flags.is_barrier() => "glass or a force field",
                _ => "a gap too small for robots",
            };
            found.push(format!("{what} at portal {} of room {}", exit.portal, exit.room));
        }
        found
    }

    fn print(&self) -> Result<()> {
        let ([a, b], table) = (self.ends, self.table);
        let visible = |is_visible| if is_visible { "visible" } else { "hidden" };
        say!("{} to {}", places::name(self.level, a), places::name(self.level, b))?;
        say!("  sight     {}: {}", visible(self.is_visible()), self.reason())?;
        if let Sight::Line(line) = &self.sight {
            say!("            adit render shows it with {}", View(line))?;
        }
        match (self.stored, &self.sight) {
            (None, _) => say!("  stored    no valid visibility, so the game takes all as visible"),
            (Some(false), Sight::Line(_)) => say!("  stored    hidden, which is wrong"),
            (Some(true), _) if !self.is_visible() => {
                say!("  stored    visible, which does no harm")
            }
            (Some(stored), _) => say!("  stored    {}", visible(stored)),
        }?;
        match self.route.as_ref().zip(self.cost()) {
            Some((route, cost)) => {
                say!("  route     {}, cost {cost:.1}", places::route(self.level, route))
            }
            None => say!("  route     none"),
        }?;
        let obstacles = self.obstacles();
        let sound = match (table.audible(a, b), obstacles.is_empty()) {
            (false, _) => "does not carry",
            (true, true) => "carries",
            (true, false) => "carries while the way is open",
        };
        say!("  sound     {sound}")?;
        say!(
            "  blockage  {}",
            if obstacles.is_empty() { "none".into() } else { obstacles.join("; ") }
        )
    }

    fn json(&self) -> Value {
        let ([a, b], table) = (self.ends, self.table);
        json!({
            "from": a,
            "to": b,
            "visible": self.is_visible(),
            "reason": self.reason(),
            "sightline": if let Sight::Line(line) = &self.sight { View(line).json() } else { Value::Null },
            "stored_visible": self.stored,
            "route": self.route,
            "cost": self.cost(),
            "audible": table.audible(a, b),
            "may_be_blocked": table.may_be_blocked(a, b),
            "too_narrow": table.too_narrow(a, b),
            "obstacles": self.obstacles(),
        })
    }
}

fn describe(blocker: &Blocker) -> String {
    match blocker {
        Blocker::Face { room, face } => format!("face {face} of room {room}"),
        Blocker::Ground => "the ground".into(),
        _ => "a portal to elsewhere".into(),
    }
}
