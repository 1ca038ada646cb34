//! How an object with AI behaves: a block of generic pages.

use serde::{Deserialize, Serialize};

use super::GenericPage;

/// The bytes of the block in a page of the latest version.
const SIZE: usize = 136;
const FLAGS_AT: usize = 0;
const TYPE_AT: usize = 5;
const MOVEMENT_AT: usize = 6;
const SUBTYPE_AT: usize = 7;
const SENSES_AT: usize = 24;

bitflags::bitflags! {
    /// What an AI does. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct AiFlags: u32 {
        /// Strikes with the *second* melee animation, damage and pause.
        const MELEE_1 = 0x4;
        /// Strikes with the *first* melee animation, damage and pause.
        const MELEE_2 = 0x8;
        /// A guide-bot fires whatever its pilot does.
        const COPIES_FIRE = 0x10;
        /// Counts as neutral until an enemy shoots it.
        const NEUTRAL_UNTIL_SHOT = 0x20;
        /// Thinks while it is unaware.
        const PERSISTENT = 0x40;
        /// Gets out of the way of shots.
        const DODGES = 0x80;
        /// Fires at its target.
        const FIRES = 0x100;
        /// May flinch when it is hit.
        const FLINCHES = 0x200;
        /// Chooses its own target.
        const CHOOSES_TARGET = 0x400;
        /// Never plays its taunt.
        const NEVER_TAUNTS = 0x1000;
        /// Keeps away from walls.
        const AVOIDS_WALLS = 0x2000;
        /// Is switched off.
        const DISABLED = 0x4000;
        /// Its speed, acceleration and turn rate vary a little from its page's.
        const VARIES = 0x8000;
        /// The two bits that hold its [`Team`].
        const TEAM = 0x3_0000;
        /// Faces the way it is going, rather than its target.
        const FACES_VELOCITY = 0x8_0000;
        /// Chooses the target that is most nearly ahead, rather than the nearest.
        const TARGETS_AHEAD = 0x40_0000;
        /// May not fire.
        const FIRING_FORBIDDEN = 0x80_0000;
        /// May not strike.
        const MELEE_FORBIDDEN = 0x100_0000;
        /// Keeps away from its friends.
        const AVOIDS_FRIENDS = 0x200_0000;
        /// A flock keeps to its flight heights.
        const KEEPS_HEIGHT = 0x1000_0000;
        /// Is always alert.
        const STAYS_AWARE = 0x2000_0000;
        /// Looks along its up axis.
        const LOOKS_UP = 0x4000_0000;
        /// Looks along the aiming gun of its first battery.
        const LOOKS_ALONG_GUN = 0x8000_0000;
    }

    /// What an AI responds to.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct AiSenses: u32 {
        /// Looks for its target.
        const SIGHT = 1 << 4;
        /// Notices the pilot's shots, and so may dodge them.
        const SHOTS = 1 << 8;
        /// Is roused by hits.
        const HITS = 1 << 14;
    }
}

/// Whose side an AI is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Team {
    /// The company's: ordinary robots, which hunt the pilot.
    Ptmc = 0,
    /// The pilot's.
    Rebel = 0x1_0000,
    /// Against everyone.
    Hostile = 0x2_0000,
    /// Against nobody.
    Neutral = 0x3_0000,
}

impl AiFlags {
    /// The team that the flags name.
    pub fn team(self) -> Team {
        [Team::Ptmc, Team::Rebel, Team::Hostile, Team::Neutral][self.bits() as usize >> 16 & 3]
    }

    /// The same flags, for another team.
    #[must_use]
    pub fn with_team(self, team: Team) -> Self {
        self.difference(Self::TEAM) | Self::from_bits_retain(team as u32)
    }
}

/// A stock behaviour, which decides an AI's first goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AiType(pub u8);

impl AiType {
    /// No goals.
    pub const NONE: Self = Self(0);
    /// Wanders from room to room.
    pub const STALKER: Self = Self(1);
    /// Keeps its range from the target, and strafes.
    pub const ATTACKER: Self = Self(2);
    /// Stays by one spot.
    pub const GUARD: Self = Self(3);
    /// No goals: it only aims and fires.
    pub const TURRET: Self = Self(4);
    /// No goals but its script's.
    pub const SCRIPTED: Self = Self(5);
    /// Charges and strikes.
    pub const MELEE: Self = Self(6);
    /// Flies with its friends.
    pub const FLOCK: Self = Self(7);
    /// No goals. It is the last type that the game accepts.
    pub const HERD: Self = Self(8);
}

/// A way of moving. Each has its own animations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MovementClass(pub u8);

impl MovementClass {
    /// On the ground and still.
    pub const STANDING: Self = Self(0);
    /// In the air.
    pub const FLYING: Self = Self(1);
    /// On wheels or tracks.
    pub const ROLLING: Self = Self(2);
    /// On legs.
    pub const WALKING: Self = Self(3);
    /// In a leap.
    pub const JUMPING: Self = Self(4);
}

macro_rules! ai_settings {
    ($($(#[$doc:meta])* $at:literal $name:ident,)*) => {
        /// The settings of an AI. The default is all zeros, as in a page without one.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct AiSettings {
            /// What it does.
            pub flags: AiFlags,
            /// Its stock behaviour.
            pub ai_type: AiType,
            /// How it moves.
            pub movement: MovementClass,
            /// Stored, but not used.
            pub subtype: u8,
            /// What it responds to.
            pub senses: AiSenses,
            $($(#[$doc])* pub $name: f32,)*
        }

        impl AiSettings {
            /// Each number, with its name and its offset in the block.
            fn numbers(&mut self) -> impl Iterator<Item = (&'static str, usize, &mut f32)> {
                [$((stringify!($name), $at, &mut self.$name)),*].into_iter()
            }
        }
    };
}

ai_settings! {
    /// The cosine of half the angle that it sees. -1 is all round.
    8 field_of_view,
    /// Units a second.
    12 max_speed,
    /// Units a second, each second.
    16 acceleration,
    /// 65,536ths of a turn a second.
    20 turn_rate,
    /// Stored, but not used.
    28 turn_acceleration,
    /// The range that it keeps, and how near it comes to the end of a goal.
    32 circle_distance,
    /// Scales its speed in an attack.
    36 attack_speed,
    /// The chance that it dodges a shot.
    40 dodge_chance,
    /// Scales its speed in a dodge.
    44 dodge_speed,
    /// Scales its speed in flight.
    48 flee_speed,
    /// The damage of its first kind of blow. 0 drains energy instead.
    52 melee_damage_1,
    /// The damage of its second kind of blow.
    56 melee_damage_2,
    /// The seconds after its first kind of blow.
    60 melee_pause_1,
    /// The seconds after its second kind of blow.
    64 melee_pause_2,
    /// Stored, but not used.
    68 curiosity,
    /// Stored, but not used.
    72 night_vision,
    /// Stored, but not used.
    76 fog_vision,
    /// How fully it leads a moving target, from 0 to 1.
    80 lead_accuracy,
    /// Stored, but not used.
    84 lead_variance,
    /// How widely its shots scatter, from 0 to 1.
    88 fire_spread,
    /// The chance that it turns on a team mate that hits it.
    92 fights_team,
    /// The same, for one of its own kind.
    96 fights_own_kind,
    /// From 0, which never fires without a clear line, to 1.
    100 aggression,
    /// Scales the range at which it hears a noise.
    104 hearing,
    /// Stored, but not used.
    108 frustration,
    /// Stored, but not used.
    112 roaming,
    /// How readily it flees, and how long it dodges, from 0 to 1.
    116 self_preservation,
    /// How far it keeps from its friends.
    120 friend_distance,
    /// How much a flock minds its flight heights.
    124 height_weight,
    /// The least height that it likes over the ground.
    128 lowest_height,
    /// The greatest height that it likes over the ground.
    132 highest_height,
}

impl AiSettings {
    /// Brings every number within `limit` of 0, and gives the names of those that were not.
    pub fn confine(&mut self, limit: f32) -> Vec<&'static str> {
        let wild = self.numbers().filter(|(.., value)| value.is_nan() || value.abs() > limit);
        let tame = |(name, _, value): (_, _, &mut f32)| {
            *value = if value.is_nan() { 0.0 } else { limit.copysign(*value) };
            name
        };
        wild.map(tame).collect()
    }
}

impl GenericPage {
    /// The settings that [`Self::ai`] holds. A number that is not finite reads as 0.
    pub fn ai_settings(&self) -> AiSettings {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| self.ai[at + byte]));
        let mut settings = AiSettings {
            flags: AiFlags::from_bits_retain(word(FLAGS_AT)),
            ai_type: AiType(self.ai[TYPE_AT]),
            movement: MovementClass(self.ai[MOVEMENT_AT]),
            subtype: self.ai[SUBTYPE_AT],
            senses: AiSenses::from_bits_retain(word(SENSES_AT)),
            ..AiSettings::default()
        };
        for (_, at, value) in settings.numbers() {
            *value = Some(f32::from_bits(word(at))).filter(|v| v.is_finite()).unwrap_or(0.0);
        }
        settings
    }

    /// Stores settings in [`Self::ai`].
    pub fn set_ai_settings(&mut self, mut settings: AiSettings) {
        let bytes: &mut [u8; SIZE] = &mut self.ai;
        (bytes[TYPE_AT], bytes[MOVEMENT_AT]) = (settings.ai_type.0, settings.movement.0);
        bytes[SUBTYPE_AT] = settings.subtype;
        let bits = [(FLAGS_AT, settings.flags.bits()), (SENSES_AT, settings.senses.bits())];
        for (at, word) in settings.numbers().map(|(_, at, value)| (at, value.to_bits())).chain(bits)
        {
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
    }

    /// Changes some of the settings.
    ///
    /// ```
    /// # use adit_formats::table::{AiType, GenericPage};
    /// let mut page = GenericPage::default();
    /// page.change_ai(|ai| (ai.ai_type, ai.max_speed) = (AiType::ATTACKER, 30.0));
    /// assert_eq!(page.ai_settings().max_speed, 30.0);
    /// assert_eq!((page.ai[5], &page.ai[12..16]), (2, &30f32.to_le_bytes()[..]));
    /// ```
    pub fn change_ai(&mut self, change: impl FnOnce(&mut AiSettings)) {
        let mut settings = self.ai_settings();
        change(&mut settings);
        self.set_ai_settings(settings);
    }

    /// Gives the settings that pages before version 17 lack the values that the game does.
    pub(super) fn complete_ai(&mut self, version: i16) {
        const LEAST_FRIEND_DISTANCE: f32 = 4.0;
        self.change_ai(|ai| {
            (ai.height_weight, ai.lowest_height, ai.highest_height) = (0.5, 10.0, 50.0);
            if version < 16 {
                ai.friend_distance = LEAST_FRIEND_DISTANCE;
                if ai.max_speed > 0.0 {
                    ai.flags |= AiFlags::AVOIDS_FRIENDS;
                    ai.friend_distance = LEAST_FRIEND_DISTANCE.max(ai.circle_distance / 10.0);
                }
            }
        });
    }
}
