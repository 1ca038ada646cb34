//! Making a world from a level.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use adit_assets::GameData;
use adit_bytes::text::same;
use adit_level::{Handle, Level, Location, ObjectType};
use glam::Mat3;

use crate::effects::Effects;
use crate::objects::defaults;
use crate::objects::{BUILDING_SKIN, Store};
use crate::rooms::materials;
use crate::ship::FULL;
use crate::sound::Ambience;
use crate::space::{Space, cell_under};
use crate::world::Fixed;
use crate::{Levelling, Loadout, Object, Player, Pose, RoomState, StandardScripts, World, matcens};

const HARDEST: usize = 4;

/// The choices that a run begins with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The number of the start to use. By default the lowest that the level has.
    pub start: Option<usize>,
    /// From 0, the easiest, to 4.
    pub difficulty: usize,
    /// Decides every random choice.
    pub seed: u64,
    /// The name of the ship's page. By default the Pyro-GL.
    pub ship: Option<String>,
    /// How the ship rights itself.
    pub levelling: Levelling,
    /// What the pilot brings from the level before.
    pub loadout: Option<Loadout>,
}

impl Default for Settings {
    fn default() -> Self {
        let levelling = Levelling::default();
        Self { start: None, difficulty: 2, seed: 0, ship: None, levelling, loadout: None }
    }
}

/// Why a level cannot be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// A level built in memory refers to parts that it lacks.
    #[error(transparent)]
    Invalid(#[from] adit_bytes::Error),
    /// Its routes are stale and cannot be rebuilt.
    #[error(transparent)]
    Routes(#[from] adit_boa::Error),
    /// There is nowhere to put the ship.
    #[error("the level has no player start")]
    NoStart,
    /// The start that was asked for does not exist.
    #[error("the level has no player start {wanted}; it has {available:?}")]
    UnknownStart {
        /// The number asked for.
        wanted: usize,
        /// The numbers that the level has.
        available: Vec<usize>,
    },
    /// The start has wild coordinates, or is in no room and not outdoors.
    #[error("player start {0} is not in any room or over the terrain")]
    StartNowhere(usize),
    /// The ship that was asked for has no page.
    #[error("no mounted table has a ship called {0:?}")]
    UnknownShip(String),
}

impl World {
    /// Sets a level up, with the ship at rest on its start. Whatever `data` lacks has a default.
    ///
    /// Routes and sound use the level's BOA table, whose paths are rebuilt here if they are stale.
    pub fn new(
        level: Arc<Level>,
        data: Arc<GameData>,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        drop(level.validate()?);
        let start = choose_start(&level, settings.start)?;
        let fixed = Arc::new(Fixed::new(level, data, settings)?);
        let level = fixed.level.clone();
        let room_state = |(number, slot): (usize, &Option<_>)| {
            slot.as_ref().map(|room| RoomState::new(room, level.wind(number)))
        };
        let mut world = Self {
            scripts: Rc::new(StandardScripts),
            event_depth: 0,
            is_started: false,
            is_stepping: false,
            steps: 0,
            outcome: None,
            random: fastrand::Rng::with_seed(settings.seed),
            objects: Store::default(),
            kinds: BTreeMap::new(),
            player: Player::new(Handle::default(), start, settings.levelling),
            rooms: level.rooms.as_slice().iter().enumerate().map(room_state).collect(),
            portals: BTreeMap::new(),
            faces: BTreeMap::new(),
            triggers: level.triggers.iter().map(|trigger| trigger.flags).collect(),
            goals: level.goals.clone(),
            matcens: level.generators.iter().map(matcens::prepared).collect(),
            blasts: Vec::new(),
            gravity_fields: Vec::new(),
            effects: Effects::new(settings.seed),
            ambience: Ambience::new(&level, &fixed.data),
            sounds_started: 0,
            last_sounded: BTreeMap::new(),
            loops: Default::default(),
            robots: Default::default(),
            cues: Default::default(),
            theatre: Default::default(),
            happenings: Vec::new(),
            notices: Vec::new(),
            recent_messages: Default::default(),
            warned: Default::default(),
            fixed,
        };
        world.place_objects(&level);
        world.place_ship(&level, start)?;
        if let Some(loadout) = &settings.loadout {
            world.load_out(loadout);
        }
        world.prepare_robots();
        Ok(world)
    }

    /// Fills the slots as the game does, so that handles agree with its scripts and demos.
    fn place_objects(&mut self, level: &Level) {
        level.free_handles.iter().for_each(|&handle| self.objects.retire(handle));
        for (index, placed) in level.objects.iter().enumerate() {
            let is_editors = placed.object_type == ObjectType::VIEWER;
            let anywhere = || (Pose::IDENTITY, Location::default());
            let Some((pose, location)) = self.place_of(placed).or(is_editors.then(anywhere)) else {
                log::warn!("object {index} ({:?}) is in no room, so it is left out", placed.name);
                self.objects.retire(placed.handle);
                continue;
            };
            let kind_name = level.kind_name(placed).map(|name| name.text()).unwrap_or_default();
            let kind = self.kind(placed.object_type, &kind_name);
            let mut object = Object::new(kind, pose, location, 0.0);
            (object.name, object.placed) = (placed.name.text().into(), Some(index));
            if placed.object_type == ObjectType::DOOR {
                object.location = placed
                    .location
                    .room()
                    .filter(|&room| self.door_in(room).is_some())
                    .map_or(location, Location::Room);
                if placed.door_shields > 0 {
                    object.shields = placed.door_shields.into();
                }
            }
            self.objects.put(placed.handle, object);
            if let Some(door) = self.door_mut(placed.handle) {
                door.object.get_or_insert(placed.handle);
            }
        }
        for (_, building) in level.rooms.iter().filter(|(_, room)| room.is_external()) {
            let pose = Pose::new(building.center(), Mat3::IDENTITY);
            let location = Location::Terrain(cell_under(pose.position));
            let kind = self.kind(BUILDING_SKIN, "");
            self.add(Object::new(kind, pose, location, 0.0));
        }
        let has_served = |object: &Object| match object.object_type() {
            ObjectType::SOUND_SOURCE => object.name.is_empty(),
            ObjectType::DOOR => self
                .door(object.handle)
                .is_some_and(|door| door.flags.contains(adit_level::DoorFlags::BLASTED)),
            ObjectType::CAMERA | BUILDING_SKIN => false,
            other => !other.is_generic(),
        };
        for handle in self.objects.handles(has_served) {
            self.objects.remove(handle);
        }
    }

    fn place_ship(&mut self, level: &Level, start: usize) -> Result<(), StartError> {
        let placed = level.player_start(start).ok_or(StartError::NoStart)?;
        let (pose, location) = self.place_of(placed).ok_or(StartError::StartNowhere(start))?;
        let fixed = self.fixed.clone();
        if !fixed.space.is_in_bounds(level, pose.position, location) {
            log::warn!("player start {start} is outside the level");
        }
        let ship =
            Object::new(self.kind(ObjectType::PLAYER, &fixed.ship.name), pose, location, 0.0);
        let (physics, shields, destroyable) = (fixed.ship.physics, FULL, true);
        self.objects.put(placed.handle, Object { physics, shields, destroyable, ..ship });
        self.player.ship = placed.handle;
        self.player.equip(fixed.difficulty);
        Ok(())
    }
}

fn choose_start(level: &Level, wanted: Option<usize>) -> Result<usize, StartError> {
    let mut available: Vec<usize> = level.player_starts().map(|start| start.kind.into()).collect();
    available.sort_unstable();
    match (wanted, available.first()) {
        (_, None) => Err(StartError::NoStart),
        (None, Some(&lowest)) => Ok(lowest),
        (Some(wanted), _) if available.contains(&wanted) => Ok(wanted),
        (Some(wanted), _) => Err(StartError::UnknownStart { wanted, available }),
    }
}

impl Fixed {
    fn new(
        mut level: Arc<Level>,
        data: Arc<GameData>,
        settings: &Settings,
    ) -> Result<Self, StartError> {
        let table = crate::route::table(&mut level, &data)?;
        let name = settings.ship.as_deref().unwrap_or(defaults::SHIP);
        let standard = defaults::ship();
        let mut ship = match data.ship(name) {
            Some(page) => page.clone(),
            None if same(name, defaults::SHIP) => standard.clone(),
            None => return Err(StartError::UnknownShip(name.into())),
        };
        for slot in 0..crate::WEAPON_SLOTS {
            if ship.slots[slot].battery.steps_in_use().iter().all(|step| step.gun_mask == 0) {
                ship.slots[slot] = standard.slots[slot].clone();
            }
        }
        let objects = level.objects.iter().enumerate().rev();
        let waypoints = objects.filter(|(_, object)| object.object_type == ObjectType::WAYPOINT);

        Ok(Self {
            space: Space::new(&level),
            materials: materials(&level, &data, &table),
            table,
            waypoints: waypoints
                .filter_map(|(index, o)| Some((o.location.room()?, index)))
                .collect(),
            difficulty: settings.difficulty.min(HARDEST),
            ship,
            level,
            data,
        })
    }
}
