//! `adit boa diff`.

use std::path::PathBuf;

use adit_boa::visibility::{Sight, Sightline, Solver, Visibility};
use adit_boa::{Place, Status, Table};
use adit_level::Level;
use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::view::View;
use crate::commands::Outcome;
use crate::options::Options;
use crate::progress;
use crate::source::{LevelArgs, LoadedLevel, Mounts};
use crate::terminal::{print_json, say};

const MOST_PAIRS_SHOWN: usize = 40;
/// Asking about one undecided pair can take seconds.
const MOST_PAIRS_ASKED: usize = 64;

#[derive(Debug, Args)]
pub(crate) struct DiffArgs {
    #[command(flatten)]
    level: LevelArgs,
    /// Another version of the level to compare with [default: a rebuilt table]
    #[arg(value_name = "OTHER")]
    other: Option<PathBuf>,
}

type Pair = [usize; 2];

/// How the first table differs from the second.
#[derive(Default)]
struct Differences {
    /// Hidden in the first and visible in the second, with a sightline if one is found.
    hidden: Vec<(Pair, Option<Sightline>)>,
    /// Visible in the first and hidden in the second.
    visible: Vec<Pair>,
    /// Visible in both, but with no sightline known.
    undecided: Vec<Pair>,
    next_hops: usize,
    flags: usize,
    costs: usize,
}

pub(super) fn run(arguments: &DiffArgs, options: &Options) -> Result<Outcome> {
    let mounts = Mounts::new(options)?;
    let choice = arguments.level.choice.as_deref();
    let mut loaded = mounts.load(arguments.level.path.as_deref(), choice)?;
    let (first, is_valid) = (stored(&loaded)?, Status::of(&loaded.level).visibility_fits());
    let textures = super::textures(&loaded);
    let other = arguments.other.as_ref().map(|path| mounts.load(Some(path), choice)).transpose()?;
    let mut second = match &other {
        Some(other) => stored(other)?,
        None => Table::build(&mut loaded.level, &textures).context(loaded.name.clone())?.0,
    };
    let (rooms, other_rooms) = (first.side(), second.side());
    ensure!(
        rooms == other_rooms,
        "the tables have {rooms} and {other_rooms} rows, so they are of different levels"
    );

    let level = &loaded.level;
    let solver = Solver::new(level, &textures.visibility_settings(level));
    let mut found = Differences::of_paths(level, &first, &second);
    if other.is_none() {
        let visibility = solver.table(&|_, _| {});
        let proven_hidden = found.settle(level, &solver, &visibility);
        let place = |index: usize| match level.rooms.get(index) {
            Some(room) if !room.is_external() => index,
            _ => level.rooms.slots(),
        };
        let is_hidden = |a, b| proven_hidden.contains(&[place(a), place(b)]);
        second.set_visibility(|a, b| visibility.sees(a, b) && !is_hidden(a, b) && !is_hidden(b, a));
    }
    if first.has_visibility() && second.has_visibility() {
        found.add_visibility(level, &solver, &first, &second);
    }
    if options.json {
        print_json(&found.json(&loaded.name, is_valid))?;
    } else {
        found.print(level, other.is_some(), first.has_visibility() && second.has_visibility())?;
    }
    let is_wrong = match other {
        Some(_) => {
            !found.hidden.is_empty()
                || !found.visible.is_empty()
                || first.has_visibility() != second.has_visibility()
        }
        None => !is_valid || found.hidden.iter().any(|(_, line)| line.is_some()),
    };
    let paths_differ = found.next_hops + found.flags + found.costs > 0;
    Ok(if is_wrong || paths_differ { Outcome::ProblemsFound } else { Outcome::Fine })
}

fn stored(loaded: &LoadedLevel) -> Result<Table> {
    if !Status::of(&loaded.level).visibility_fits() {
        log::warn!("{}: its table is not valid; adit check says why", loaded.source);
    }
    Table::stored(&loaded.level).with_context(|| {
        format!("{} has no table to compare; adit boa build makes one", loaded.source)
    })
}

impl Differences {
    fn of_paths(level: &Level, first: &Table, second: &Table) -> Self {
        let mut found = Self::default();
        for a in 0..first.side() {
            for b in 0..first.side() {
                let flags =
                    |t: &Table| [t.audible(a, b), t.may_be_blocked(a, b), t.too_narrow(a, b)];
                found.next_hops += usize::from(first.next_hop(a, b) != second.next_hop(a, b));
                found.flags += usize::from(flags(first) != flags(second));
            }
            let portals = 0..level.rooms.get(a).map_or(0, |room| room.portals.len());
            let bits = |table: &Table, portal| table.cost(a, portal).map(f32::to_bits);
            found.costs +=
                portals.filter(|&portal| bits(first, portal) != bits(second, portal)).count();
        }
        found
    }

    /// Asks about undecided pairs as `boa why` does, and returns those that prove hidden.
    fn settle(&mut self, level: &Level, solver: &Solver<'_>, table: &Visibility) -> Vec<Pair> {
        let indoor = level.rooms.iter().filter(|(_, room)| !room.is_external());
        let places: Vec<_> =
            indoor.map(|(number, _)| number).chain([level.rooms.slots()]).collect();
        let pairs = places.iter().flat_map(|&a| places.iter().map(move |&b| [a, b]));
        let mut asked: Vec<Pair> =
            pairs.filter(|&[a, b]| a < b && table.is_undecided(a, b)).collect();
        self.undecided = asked.split_off(asked.len().min(MOST_PAIRS_ASKED));
        let sights: Vec<Sight> = asked.par_iter().map(|&[a, b]| solver.explain(a, b)).collect();
        let mut hidden = Vec::new();
        for (pair, sight) in asked.into_iter().zip(sights) {
            match sight {
                Sight::Blocked(_) | Sight::OutOfLine => hidden.push(pair),
                Sight::Undecided => self.undecided.push(pair),
                _ => {}
            }
        }
        hidden
    }

    fn add_visibility(
        &mut self,
        level: &Level,
        solver: &Solver<'_>,
        first: &Table,
        second: &Table,
    ) {
        let outdoors = level.rooms.slots();
        // Tables disagree freely on single regions. What matters is whether a room sees out at all.
        let sees = |table: &Table, [a, b]: Pair| {
            let others = if b == outdoors { outdoors..table.side() } else { b..b + 1 };
            others.into_iter().any(|b| table.visible(a, b) && table.visible(b, a))
        };
        let indoor: Vec<usize> =
            (0..outdoors).filter(|&room| first.place(room) == Place::Indoor).collect();
        let mut hidden = Vec::new();
        for (index, &a) in indoor.iter().enumerate() {
            for &b in indoor[index + 1..].iter().chain([&outdoors]) {
                match (sees(first, [a, b]), sees(second, [a, b])) {
                    (false, true) => hidden.push([a, b]),
                    (true, false) => self.visible.push([a, b]),
                    _ => {}
                }
            }
        }
        let bar = progress::bar(hidden.len() as u64, "sightlines");
        let with_line = |[a, b]: Pair| {
            bar.inc(1);
            ([a, b], if let Sight::Line(line) = solver.explain(a, b) { Some(line) } else { None })
        };
        self.hidden = hidden.into_par_iter().map(with_line).collect();
    }

    fn print(&self, level: &Level, has_other: bool, compared_sight: bool) -> Result<()> {
        let name = |&[a, b]: &Pair| {
            if b == level.rooms.slots() { format!("{a}-outdoors") } else { format!("{a}-{b}") }
        };
        let (hidden, visible) = match has_other {
            true => ("hidden only in the first", "visible only in the first"),
            false => ("wrongly hidden", "needlessly visible, which does no harm"),
        };
        if compared_sight {
            let listed = self.hidden.iter().filter(|(_, line)| has_other || line.is_some());
            say!("pairs {hidden}: {}", listed.clone().count())?;
            for (pair, line) in listed {
                let view = line
                    .as_ref()
                    .map_or("no sightline found".into(), |line| View(line).to_string());
                say!("  {:<12} {view}", name(pair))?;
            }
            say!("pairs {visible}: {}", self.visible.len())?;
            let names: Vec<String> = self.visible.iter().take(MOST_PAIRS_SHOWN).map(name).collect();
            names.chunks(10).try_for_each(|line| say!("  {}", line.join(" ")))?;
            if self.visible.len() > MOST_PAIRS_SHOWN {
                say!("  and more; --json lists all")?;
            }
            if !self.undecided.is_empty() {
                say!(
                    "pairs undecided, which may be needlessly visible too: {}",
                    self.undecided.len()
                )?;
            }
        } else {
            say!("sight was not compared: a table has no visibility")?;
        }
        say!("next hops that differ: {}", self.next_hops)?;
        say!("sound, blockage or size flags that differ: {}", self.flags)?;
        say!("costs that differ: {}", self.costs)
    }

    fn json(&self, name: &str, is_valid: bool) -> Value {
        let hidden = |(rooms, line): &(Pair, Option<Sightline>)| json!({ "rooms": rooms, "sightline": line.as_ref().map(|line| View(line).json()) });
        json!({
            "name": name,
            "fits": is_valid,
            "hidden": self.hidden.iter().map(hidden).collect::<Vec<_>>(),
            "visible": self.visible,
            "undecided": self.undecided,
            "next_hops": self.next_hops,
            "flags": self.flags,
            "costs": self.costs,
        })
    }
}
