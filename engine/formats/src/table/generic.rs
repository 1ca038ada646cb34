//! Generic pages: robots, power-ups, clutter and buildings.

use adit_bytes::Result;

use super::framing::Page;
use super::stream::{Field, Stream, flag_fields, transfer};
use super::{Battery, Light, Physics};

/// Which kind of object a generic page describes. The values are a level's object types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectClass(pub u8);

impl ObjectClass {
    /// A robot.
    pub const ROBOT: Self = Self(2);
    /// Something to pick up.
    pub const POWERUP: Self = Self(7);
    /// A small furnishing.
    pub const CLUTTER: Self = Self(11);
    /// A large, fixed thing.
    pub const BUILDING: Self = Self(16);
}

bitflags::bitflags! {
    /// Properties of a kind of object. Bits 3 to 7 are rules for the inventory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct GenericFlags: u32 {
        /// Is controlled by AI.
        const HAS_AI = 1 << 0;
        /// Moves by physics.
        const HAS_PHYSICS = 1 << 1;
        /// Can be destroyed.
        const DESTROYABLE = 1 << 2;
        /// Its script decides how it dies.
        const SCRIPTED_DEATH = 1 << 8;
        /// Stays below the outdoor ceiling.
        const OBEYS_CEILING = 1 << 9;
        /// Passes glass and force fields.
        const PASSES_GLASS = 1 << 10;
        /// Difficulty does not scale the damage it takes.
        const UNSCALED_DAMAGE = 1 << 11;
        /// Difficulty does not scale its movement.
        const UNSCALED_MOVEMENT = 1 << 12;
        /// Is only there for its looks.
        const DECORATIVE = 1 << 13;
    }
}
flag_fields!(GenericFlags);

/// A stretch of a model's keyframes.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct AnimationRange {
    /// The first frame.
    pub first: i16,
    /// The last frame.
    pub last: i16,
    /// Seconds for one pass.
    pub seconds: f32,
}

/// Something that an object may leave when destroyed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemDrop {
    /// When it is dropped.
    pub flags: u8,
    /// How likely that is.
    pub chance: f32,
    /// How many are dropped.
    pub count: i16,
    /// The name of their page.
    pub object: String,
}

impl Field for ItemDrop {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream; self.flags, self.chance, self.count, self.object);
        Ok(())
    }
}

/// One way for an object to die.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Death {
    /// What happens.
    pub flags: u32,
    /// The least and most seconds before it does.
    pub delay: [f32; 2],
    /// How likely this way is, in percent.
    pub chance: u8,
}

impl Field for Death {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream; self.flags, self.delay, self.chance);
        Ok(())
    }
}

/// A kind of robot, power-up, clutter or building.
#[derive(Clone, Debug, PartialEq)]
pub struct GenericPage {
    /// Which of these it is.
    pub class: ObjectClass,
    /// What levels call it.
    pub name: String,
    /// The model file.
    pub model: String,
    /// The model file used from the medium distance, if any.
    pub medium_model: String,
    /// The model file used from the low distance, if any.
    pub low_model: String,
    /// The reach of the blast when it is destroyed.
    pub blast_radius: f32,
    /// Seconds that the blast takes to spread.
    pub blast_time: f32,
    /// The blast's damage.
    pub damage: f32,
    /// Points for destroying it.
    pub score: i16,
    /// What a power-up holds. Old pages and other classes do not say.
    pub ammo: Option<i16>,
    /// Stored, but not used.
    pub unused_name: String,
    /// The module that holds its script.
    pub script_module: String,
    /// Picks the script instead of the page's name, unless empty.
    pub script_name: String,
    /// Its text in the inventory.
    pub description: Option<String>,
    /// Its name in the inventory.
    pub icon: String,
    /// Where the medium model takes over.
    pub medium_distance: f32,
    /// Where the low model takes over.
    pub low_distance: f32,
    /// How it moves.
    pub physics: Physics,
    /// Its size; the game replaces it with the model's.
    pub radius: f32,
    /// The light it casts, and how it is lit.
    pub light: Light,
    /// The damage it takes to destroy.
    pub hit_points: i32,
    /// Properties.
    pub flags: GenericFlags,
    /// A robot's behaviour, as stored. [`Self::ai_settings`] reads it.
    pub ai: [u8; 136],
    /// What it may leave behind.
    pub drops: [ItemDrop; 2],
    /// For each way of moving, its animations. The very first is the idle loop.
    pub animations: [[AnimationRange; 24]; 5],
    /// Its guns.
    pub batteries: [Battery; 21],
    /// The sound page that it plays from the start.
    pub ambient_sound: String,
    /// The sound page played when it is destroyed.
    pub explosion_sound: String,
    /// The sound pages of a robot's behaviour.
    pub ai_sounds: [String; 5],
    /// The sound page of each animation.
    pub animation_sounds: [[String; 24]; 5],
    /// Scales the time before a power-up returns.
    pub respawn_factor: f32,
    /// The ways it can die.
    pub deaths: Vec<Death>,
}

impl Default for GenericPage {
    fn default() -> Self {
        Self {
            class: ObjectClass::CLUTTER,
            name: String::new(),
            model: String::new(),
            medium_model: String::new(),
            low_model: String::new(),
            blast_radius: 0.0,
            blast_time: 0.0,
            damage: 0.0,
            score: 0,
            ammo: None,
            unused_name: String::new(),
            script_module: String::new(),
            script_name: String::new(),
            description: None,
            icon: String::new(),
            medium_distance: 75.0,
            low_distance: 120.0,
            physics: Physics::default(),
            radius: 4.0,
            light: Light::default(),
            hit_points: 0,
            flags: GenericFlags::default(),
            ai: [0; 136],
            drops: Default::default(),
            animations: Default::default(),
            batteries: Default::default(),
            ambient_sound: String::new(),
            explosion_sound: String::new(),
            ai_sounds: Default::default(),
            animation_sounds: Default::default(),
            respawn_factor: 1.0,
            deaths: Vec::new(),
        }
    }
}

impl GenericPage {
    /// The loop that an object without AI plays.
    pub fn idle_animation(&self) -> AnimationRange {
        self.animations[0][0]
    }

    fn transfer_basics(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        transfer!(stream;
            self.class.0, self.name, self.model, self.medium_model, self.low_model,
            self.blast_radius, self.blast_time, self.damage,
        );
        stream.widened(&mut self.score, version >= 24)?;
        if self.class == ObjectClass::POWERUP && version >= 25 {
            self.ammo.get_or_insert_default().transfer(stream)?;
        }
        transfer!(stream; self.unused_name);
        if version >= 18 {
            transfer!(stream; self.script_module);
        }
        if version >= 19 {
            transfer!(stream; self.script_name);
        }
        let mut described = u8::from(self.description.is_some());
        transfer!(stream; described);
        if described != 0 {
            self.description.get_or_insert_default().transfer(stream)?;
        }
        transfer!(stream;
            self.icon, self.medium_distance, self.low_distance, self.physics, self.radius,
            self.light, self.hit_points, self.flags,
        );
        Ok(())
    }

    fn transfer_behaviour(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        let ai_size = match version {
            17.. => 136,
            16 => 124,
            _ => 120,
        };
        self.ai[..ai_size].iter_mut().try_for_each(|byte| byte.transfer(stream))?;
        if version < 17 {
            self.complete_ai(version);
        }
        transfer!(stream; self.drops);
        for range in self.animations.as_flattened_mut() {
            stream.widened(&mut range.first, version >= 20)?;
            stream.widened(&mut range.last, version >= 20)?;
            transfer!(stream; range.seconds);
        }
        for battery in &mut self.batteries {
            battery.transfer_block(stream, version >= 15)?;
        }
        self.batteries.iter_mut().try_for_each(|battery| battery.weapons.transfer(stream))
    }

    fn transfer_sounds(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        transfer!(stream; self.ambient_sound, self.explosion_sound);
        if version < 26 {
            transfer!(stream; String::new());
        }
        transfer!(stream; self.ai_sounds);
        self.batteries.iter_mut().try_for_each(|battery| battery.sounds.transfer(stream))?;
        self.animation_sounds.transfer(stream)
    }
}

impl Page for GenericPage {
    const TYPE: u8 = 10;
    const LATEST_VERSION: i16 = 27;
    const KIND: &'static str = "generic";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        const DEATH_SIZE: usize = 13;
        self.transfer_basics(stream, version)?;
        self.transfer_behaviour(stream, version)?;
        self.transfer_sounds(stream, version)?;
        if version >= 21 {
            transfer!(stream; self.respawn_factor);
        }
        if version >= 22 {
            stream.list(&mut self.deaths, DEATH_SIZE, "deaths")?;
        }
        Ok(())
    }

    fn is_usable_in_part(&self) -> bool {
        !self.model.is_empty()
    }
}
