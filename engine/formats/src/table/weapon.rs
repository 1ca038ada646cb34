//! Weapon pages.

use adit_bytes::Result;

use super::framing::Page;
use super::stream::{Stream, flag_fields, transfer};
use super::{Light, Physics};

bitflags::bitflags! {
    /// Properties of a weapon.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct WeaponFlags: u32 {
        /// The HUD image is an animation.
        const ANIMATED_HUD = 1 << 0;
        /// The look is an image file.
        const LOOK_IS_IMAGE = 1 << 1;
        /// Leaves a trail of smoke.
        const SMOKE = 1 << 2;
        /// Is matter rather than energy.
        const MATTER = 1 << 3;
        /// Is a beam, whose damage is per second.
        const ELECTRICAL = 1 << 4;
        /// The look is an animation file.
        const LOOK_IS_ANIMATION = 1 << 5;
        /// Is a spray.
        const SPRAY = 1 << 6;
        /// Is drawn as a streak.
        const STREAMER = 1 << 7;
        /// Is not drawn.
        const INVISIBLE = 1 << 8;
        /// Is a growing ring.
        const RING = 1 << 9;
        /// The sprite is added to what lies behind.
        const ADDITIVE = 1 << 10;
        /// Explodes as a ring.
        const RING_BLAST = 1 << 11;
        /// The explosion lies flat on the wall.
        const FLAT_BLAST = 1 << 12;
        /// The sprite faces its direction of travel.
        const PLANAR = 1 << 13;
        /// Carries a missile camera.
        const CAMERA = 1 << 14;
        /// Releases its children when it hits.
        const CHILDREN_ON_IMPACT = 1 << 15;
        /// Releases its children when its life ends.
        const CHILDREN_ON_TIMEOUT = 1 << 16;
        /// The explosion swells.
        const EXPLOSION_GROWS = 1 << 17;
        /// Flashes at the gun.
        const MUZZLE_FLASH = 1 << 18;
        /// Deforms its victim.
        const DEFORMS = 1 << 19;
        /// Sets its victim on fire.
        const IGNITES = 1 << 20;
        /// Its smoke shrinks with age.
        const SMOKE_SHRINKS = 1 << 21;
        /// Pulls things in.
        const GRAVITY_FIELD = 1 << 22;
        /// Is a countermeasure.
        const COUNTERMEASURE = 1 << 23;
        /// Leaves its child object behind.
        const LEAVES_OBJECT = 1 << 24;
        /// Slows its victim.
        const SLOWS = 1 << 25;
        /// Explodes when its life ends.
        const EXPLODES_ON_TIMEOUT = 1 << 26;
        /// Its smoke is a ribbon.
        const RIBBON_SMOKE = 1 << 27;
        /// Homes without warning its target.
        const NO_LOCK_WARNING = 1 << 28;
        /// Its children home.
        const CHILDREN_HOME = 1 << 29;
        /// The sprite does not spin.
        const NO_SPIN = 1 << 30;
        /// [`WeaponPage::custom_radius`] is its radius.
        const CUSTOM_RADIUS = 1 << 31;
    }
}
flag_fields!(WeaponFlags);

/// A kind of shot.
#[derive(Clone, Debug, PartialEq)]
pub struct WeaponPage {
    /// What batteries call it.
    pub name: String,
    /// The image file shown in the cockpit.
    pub hud_image: String,
    /// An image or animation file, as the flags say, or else a model file.
    pub look: String,
    /// The texture of its trail of particles.
    pub particle: String,
    /// How many particles it sheds.
    pub particles_per_second: u8,
    /// Seconds that each lasts.
    pub particle_life: f32,
    /// The size of each.
    pub particle_size: f32,
    /// Properties.
    pub flags: WeaponFlags,
    /// The weapon that it releases.
    pub child_weapon: String,
    /// How many it releases.
    pub child_count: u8,
    /// The object that it leaves.
    pub child_object: String,
    /// A weapon that it may release instead.
    pub other_child_weapon: String,
    /// The chance of that, in percent.
    pub other_child_chance: u8,
    /// Seconds that its gravity field lasts.
    pub gravity_time: f32,
    /// The reach of that field.
    pub gravity_radius: f32,
    /// The cosine within which it finds a target.
    pub homing_field_of_view: f32,
    /// Its radius, if the flags say so.
    pub custom_radius: f32,
    /// Its radius otherwise; the game replaces it with a model's.
    pub radius: f32,
    /// Seconds of thrust.
    pub thrust_time: f32,
    /// How it flies.
    pub physics: Physics,
    /// The width of the dent it makes in terrain.
    pub crater_radius: f32,
    /// The depth of that dent.
    pub crater_depth: u8,
    /// The opacity of a sprite.
    pub opacity: f32,
    /// The texture of its explosion, if not a stock one.
    pub explosion_image: String,
    /// Seconds that the explosion shows.
    pub explosion_time: f32,
    /// How large it looks.
    pub explosion_size: f32,
    /// Damage to a player on a direct hit.
    pub player_damage: f32,
    /// Damage to anything else on a direct hit.
    pub object_damage: f32,
    /// The reach of its blast; 0 for none.
    pub blast_radius: f32,
    /// Seconds that the blast takes to spread.
    pub blast_time: f32,
    /// The blast's damage to players.
    pub blast_player_damage: f32,
    /// The blast's damage to anything else.
    pub blast_object_damage: f32,
    /// The blast's push.
    pub blast_impulse: f32,
    /// Seconds until it expires.
    pub life: f32,
    /// The light it casts.
    pub light: Light,
    /// The impulse on whoever fires it.
    pub recoil: f32,
    /// The sound page played when it hits.
    pub impact_sound: String,
    /// The sound page played as it flies.
    pub flight_sound: String,
    /// The sound page played when it has done damage.
    pub damage_sound: String,
    /// The sound page played when it bounces.
    pub bounce_sound: String,
    /// Stored, but never played.
    pub unused_sounds: [String; 3],
    /// The texture of its smoke.
    pub smoke_image: String,
    /// The texture of the mark it leaves.
    pub scorch_image: String,
    /// The size of that mark.
    pub scorch_size: f32,
    /// The texture of its icon.
    pub icon: String,
}

impl Default for WeaponPage {
    fn default() -> Self {
        Self {
            name: String::new(),
            hud_image: String::new(),
            look: String::new(),
            particle: String::new(),
            particles_per_second: 0,
            particle_life: 0.0,
            particle_size: 0.0,
            flags: WeaponFlags::default(),
            child_weapon: String::new(),
            child_count: 0,
            child_object: String::new(),
            other_child_weapon: String::new(),
            other_child_chance: 0,
            gravity_time: 0.0,
            gravity_radius: 0.0,
            homing_field_of_view: 0.4,
            custom_radius: 0.0,
            radius: 1.0,
            thrust_time: 0.0,
            physics: Physics::default(),
            crater_radius: 0.0,
            crater_depth: 0,
            opacity: 1.0,
            explosion_image: String::new(),
            explosion_time: 1.0,
            explosion_size: 1.0,
            player_damage: 0.0,
            object_damage: 0.0,
            blast_radius: 0.0,
            blast_time: 0.0,
            blast_player_damage: 0.0,
            blast_object_damage: 0.0,
            blast_impulse: 0.0,
            life: 1.0,
            light: Light::default(),
            recoil: 0.0,
            impact_sound: String::new(),
            flight_sound: String::new(),
            damage_sound: String::new(),
            bounce_sound: String::new(),
            unused_sounds: Default::default(),
            smoke_image: String::new(),
            scorch_image: String::new(),
            scorch_size: 1.0,
            icon: String::new(),
        }
    }
}

impl Page for WeaponPage {
    const TYPE: u8 = 2;
    const LATEST_VERSION: i16 = 8;
    const KIND: &'static str = "weapon";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        transfer!(stream;
            self.name, self.hud_image, self.look, self.particle, self.particles_per_second,
            self.particle_life, self.particle_size, self.flags, self.child_weapon, self.child_count,
            self.child_object, self.other_child_weapon, self.other_child_chance, self.gravity_time,
            self.gravity_radius, self.homing_field_of_view, self.custom_radius, self.radius,
            self.thrust_time, self.physics, self.crater_radius, self.crater_depth, self.opacity,
            self.explosion_image, self.explosion_time, self.explosion_size, self.player_damage,
        );
        if version >= 7 {
            transfer!(stream; self.object_damage);
        }
        transfer!(stream; self.blast_radius, self.blast_time, self.blast_player_damage);
        if version >= 7 {
            transfer!(stream; self.blast_object_damage);
        } else {
            self.object_damage = self.player_damage;
            self.blast_object_damage = self.blast_player_damage;
        }
        transfer!(stream; self.blast_impulse, self.life, self.light);
        if version >= 8 {
            transfer!(stream; self.recoil);
        }
        transfer!(stream;
            self.unused_sounds[0], self.impact_sound, self.flight_sound, self.damage_sound,
            self.bounce_sound, self.unused_sounds[1], self.unused_sounds[2], self.smoke_image,
            self.scorch_image, self.scorch_size, self.icon,
        );
        Ok(())
    }
}
