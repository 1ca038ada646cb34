//! A mount seen as a mission: its description, its levels in order, and its own table.

use std::collections::HashSet;
use std::fmt::{self, Display};

use adit_bytes::Consequence::{self, Fatal, MissingLevel};
use adit_bytes::{Parsed, Place, Warning};
use adit_formats::mission::{Mission, MissionLevel};

use crate::{Error, File, Mount, Result, Vfs, names};

/// The main campaign is split over two archives that share one description.
const CAMPAIGN: [&str; 2] = ["d3.mn3", "d3_2.mn3"];
const CAMPAIGN_DESCRIPTION: &str = "d3.msn";
/// How many descriptions in a folder are read in search of the one that lists a level.
const MOST_DESCRIPTIONS: usize = 200;

/// The levels of an archive or folder, and what goes with them.
#[derive(Clone, Debug)]
pub struct Package {
    mount: Mount,
    mission: Option<Mission>,
    description: Option<File>,
    stems: Vec<String>,
    levels: Vec<PackagedLevel>,
    faults: Vec<Fault>,
}

/// A level of a [`Package`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackagedLevel {
    /// Its number in the mission, from 1. Levels that the mission does not list come last.
    pub number: usize,
    /// The level file.
    pub file: File,
}

/// Something in a package that the game would refuse or misread, although we can use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// The file at fault.
    pub file: String,
    /// Where, and what.
    pub warning: Warning,
}

impl Package {
    /// Takes stock of `mount`. An archive that was renamed still finds its description.
    pub fn open(mount: Mount) -> Self {
        let expected = if is_campaign(&mount) {
            CAMPAIGN_DESCRIPTION.to_owned()
        } else {
            format!("{}.msn", names::stem(mount.name()))
        };
        let description = mount.find(&expected).or_else(|| with_extension(&mount, "msn").next());
        let mut package = Self::described_by(mount, description.as_ref());
        if description.is_none() && package.tables().is_empty() {
            let tables: Vec<File> = with_extension(&package.mount, "gam").collect();
            if let [only] = &tables[..] {
                package.stems.push(names::stem(only.name()).to_owned());
            }
        }
        if names::has_extension(package.mount.name(), "mn3") {
            match description {
                Some(found) if names::same(found.name(), &expected) => {}
                Some(found) => package.fault(
                    Fatal,
                    format!(
                        "the game looks for {expected} and finds only {}; name the archive {}.mn3",
                        found.name(),
                        names::stem(found.name())
                    ),
                ),
                None => package.fault(Fatal, format!("the game cannot load it without {expected}")),
            }
        }
        package
    }

    /// The mission of one particular `description`, without the other levels that `mount` holds.
    pub fn described_in(mount: Mount, description: &File) -> Self {
        let mut package = Self::described_by(mount, Some(description));
        let listed = package.mission.as_ref().and_then(|mission| mission.levels.last());
        package.levels.retain(|level| listed.is_some_and(|last| level.number <= last.number));
        package
    }

    /// The package that the level `member` belongs to, where `mount` may hold several missions.
    ///
    /// A level that no description lists has no mission, but may have a table of its own name.
    pub fn around(mount: Mount, member: &str) -> Self {
        let wanted = |file: &File| {
            let lists = |parsed: Parsed<Mission>| {
                parsed.value.levels.iter().any(|level| names::same(&level.file, member))
            };
            read_description(file).is_ok_and(lists)
        };
        let namesake = mount.find(&format!("{}.msn", names::stem(member)));
        let others = with_extension(&mount, "msn").take(MOST_DESCRIPTIONS);
        let description = namesake.into_iter().chain(others).find(wanted);
        let mut package = Self::described_by(mount, description.as_ref());
        if description.is_none() {
            package.stems.push(names::stem(member).to_owned());
        }
        package
    }

    fn described_by(mount: Mount, description: Option<&File>) -> Self {
        let stems = [Some(mount.name()), description.map(File::name)];
        let stems = stems.into_iter().flatten().map(|name| names::stem(name).to_owned()).collect();
        // The clashes in a folder may be among files that have nothing to do with the mission.
        let own_faults = mount.warnings().iter().filter(|_| mount.directory().is_some());
        let faults = own_faults.map(|warning| Fault::new(&mount, warning.clone())).collect();
        let mut package = Self {
            mount,
            mission: None,
            description: description.cloned(),
            stems,
            levels: Vec::new(),
            faults,
        };
        match description.map(|file| (file, read_description(file))) {
            Some((file, Ok(Parsed { value, warnings }))) => {
                package.faults.extend(warnings.into_iter().map(|fault| Fault::new(file, fault)));
                package.list_levels_of(&value);
                package.mission = Some(value);
            }
            Some((_, Err(error))) => {
                package.fault(Fatal, format!("its description is unusable: {error}"))
            }
            None => {}
        }
        package.list_other_levels();
        package
    }

    fn list_levels_of(&mut self, mission: &Mission) {
        for level in &mission.levels {
            let (number, name) = (level.number, &level.file);
            match self.mount.find(name) {
                Some(file) => self.levels.push(PackagedLevel { number, file }),
                None if is_campaign(&self.mount) => {}
                None => self.fault(MissingLevel, absence(level)),
            }
        }
    }

    fn list_other_levels(&mut self) {
        let listed: HashSet<&str> = self.levels.iter().map(|level| level.file.name()).collect();
        let files = with_extension(&self.mount, "d3l").filter(|file| !listed.contains(file.name()));
        let last = self.mission.as_ref().and_then(|mission| mission.levels.last());
        let last = last.map_or(0, |level| level.number);
        let others: Vec<PackagedLevel> = (1..)
            .zip(files)
            .map(|(step, file)| PackagedLevel { number: last.saturating_add(step), file })
            .collect();
        self.levels.extend(others);
    }

    fn fault(&mut self, consequence: Consequence, message: String) {
        let warning = Warning::new(Place::Whole, message).causing(consequence);
        self.faults.push(Fault::new(&self.mount, warning));
    }

    /// Takes the levels that it lists but does not hold from `vfs`, as the game would.
    pub fn complete_from(&mut self, vfs: &Vfs) {
        let held: HashSet<usize> = self.levels.iter().map(|level| level.number).collect();
        let listed = self.mission.iter().flat_map(|mission| &mission.levels);
        for level in listed.filter(|level| !held.contains(&level.number)) {
            if let Some(file) = vfs.find(&level.file) {
                let message = absence(level);
                self.faults.retain(|fault| fault.warning.message != message);
                self.levels.push(PackagedLevel { number: level.number, file });
            }
        }
        self.levels.sort_by_key(|level| level.number);
    }

    /// The archive or folder.
    pub fn mount(&self) -> &Mount {
        &self.mount
    }

    /// The file that describes it, usable or not.
    pub fn description(&self) -> Option<&File> {
        self.description.as_ref()
    }

    /// Its description, if it has a usable one.
    pub fn mission(&self) -> Option<&Mission> {
        self.mission.as_ref()
    }

    /// The levels that it holds, in the order of play. A mission may list one file twice.
    pub fn levels(&self) -> &[PackagedLevel] {
        &self.levels
    }

    /// The names of its own game data tables: those called after it or its description.
    ///
    /// Without a description, its only table counts, whatever that is called.
    pub fn tables(&self) -> Vec<String> {
        let files = self.stems.iter().filter_map(|stem| self.mount.find(&format!("{stem}.gam")));
        let mut tables: Vec<String> = files.map(|file| file.name().to_owned()).collect();
        tables.dedup();
        tables
    }

    /// What the game would choke on.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The other half of the main campaign, if this is one half and the other lies beside it.
    pub fn other_half(&self) -> Option<File> {
        let other = CAMPAIGN.iter().find(|half| !names::same(half, self.mount.name()))?;
        let beside = self.mount.path().filter(|_| is_campaign(&self.mount))?.with_file_name(other);
        File::open(beside).ok()
    }
}

impl PackagedLevel {
    /// The level in `file`, as number `number` of its mission.
    pub fn new(number: usize, file: File) -> Self {
        Self { number, file }
    }
}

impl Fault {
    /// A fault in `file`.
    pub fn new(file: impl Display, warning: Warning) -> Self {
        Self { file: file.to_string(), warning }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.warning)
    }
}

fn absence(level: &MissionLevel) -> String {
    format!("level {} is {}, which is not in it", level.number, level.file)
}

fn is_campaign(mount: &Mount) -> bool {
    CAMPAIGN.iter().any(|half| names::same(half, mount.name()))
}

fn with_extension(mount: &Mount, extension: &str) -> impl Iterator<Item = File> {
    mount.distinct_files().filter(move |file| names::has_extension(file.name(), extension))
}

fn read_description(file: &File) -> Result<Parsed<Mission>> {
    Mission::parse(&file.read()?).map_err(|cause| Error::format(file, cause))
}
