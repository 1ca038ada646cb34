//! Blasts, and the gravity fields that end in one.

use std::collections::BTreeSet;

use adit_formats::table::{PhysicsFlags, WeaponFlags, WeaponPage};
use adit_level::{Handle, Location, ObjectType};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::objects::SHOT;
use crate::{Damage, DamageKind, Object, Probe, STEP_SECONDS, World};

/// The most blasts that spread at once. Further ones are over in one step.
const MOST_SPREADING: usize = 256;
/// The most shots that blasts push in one step.
const MOST_PUSHED: usize = 1000;
const MOST_FIELDS: usize = 32;
const FIELD_PULL: f32 = 30.0;
/// A field pulls what has a mass above 1 harder, by this for each unit of it.
const HEAVY_PULL: f32 = 5.0;
const FIELD_SHAKE: f32 = 25.0;
/// The game's rough distance can fall short of the true one by this factor.
const ROUGHNESS: f32 = 1.11;

/// A blast whose reach grows to its radius, harming each object once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blast {
    pub(crate) center: Vec3,
    pub(crate) location: Location,
    pub(crate) radius: f32,
    pub(crate) seconds: f32,
    pub(crate) born: f32,
    pub(crate) to_ship: f32,
    pub(crate) to_others: Damage,
    pub(crate) impulse: f32,
    pub(crate) reached: BTreeSet<Handle>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GravityField {
    pub(crate) center: Vec3,
    location: Location,
    pub(crate) radius: f32,
    pub(crate) seconds: f32,
    pub(crate) born: f32,
    attacker: Option<Handle>,
}

/// The game's quick estimate of a length, on which the damage of its blasts depends.
fn rough_length(offset: Vec3) -> f32 {
    let mut sizes = offset.abs().to_array();
    sizes.sort_by(f32::total_cmp);
    sizes[2] + sizes[1] * 3.0 / 8.0 + sizes[0] * 3.0 / 16.0
}

impl World {
    /// Blasts wait for this, so that a chain of explosions does not nest.
    pub(crate) fn step_blasts(&mut self) {
        self.step_gravity_fields();
        let mut pushed = 0;
        for mut blast in std::mem::take(&mut self.blasts).into_iter().filter(|b| b.radius > 0.0) {
            let age = self.time() + STEP_SECONDS - blast.born;
            let spreads = age < blast.seconds && self.blasts.len() < MOST_SPREADING;
            let reach = blast.radius * if spreads { age / blast.seconds } else { 1.0 };
            let near = self.objects_near(blast.center, reach * ROUGHNESS);
            let mut is_spared = |object: &Object| {
                pushed += usize::from(object.object_type() == SHOT);
                object.object_type() == SHOT && pushed > MOST_PUSHED
            };
            let exposed =
                near.filter(|object| self.is_exposed(object, &blast) && !is_spared(object));
            let gaps = exposed.map(|object| (object.handle, self.gap(object, blast.center)));
            for (victim, gap) in gaps.filter(|&(_, gap)| gap < reach).collect::<Vec<_>>() {
                blast.reached.insert(victim);
                self.blast_object(&blast, victim, 1.0 - gap.max(0.0) / blast.radius);
            }
            if spreads {
                self.blasts.push(blast);
            }
        }
        if pushed > MOST_PUSHED {
            self.warn_once("blasts reach too many shots, so some are not pushed");
        }
    }

    /// Lets the blast that a shot has just set off reach what it hit, ahead of the direct damage.
    pub(super) fn blast_first(&mut self, shot: Handle, victim: Handle) -> Option<()> {
        let is_its = |blast: &&Blast| blast.to_others.shot == Some(shot) && blast.seconds <= 0.0;
        let blast = self.blasts.last().filter(is_its)?.clone();
        let object = self.object(victim).filter(|object| self.is_exposed(object, &blast))?;
        let gap = Some(self.gap(object, blast.center)).filter(|&gap| gap < blast.radius)?;
        self.blasts.last_mut()?.reached.insert(victim);
        self.blast_object(&blast, victim, 1.0 - gap.max(0.0) / blast.radius)
    }

    fn gap(&self, object: &Object, point: Vec3) -> f32 {
        let radius = match object.object_type() {
            SHOT => object.radius,
            _ => self.wall_sphere(object).1,
        };
        rough_length(object.position() - point) - radius
    }

    fn is_exposed(&self, object: &Object, blast: &Blast) -> bool {
        use PhysicsFlags as F;
        let is_reached = match object.object_type() {
            SHOT => object.is_present() && object.can_be_thrown(),
            _ => object.has_bulk() && !object.is_pickup(),
        };
        let is_own = || blast.to_others.attacker == Some(self.owner(object.handle));
        let is_immune = || {
            object.movement != crate::Movement::None
                && (object.obeys(F::IGNORES_BLASTS)
                    || object.obeys(F::IGNORES_OWN_BLASTS) && is_own())
        };
        is_reached && !is_immune() && !blast.reached.contains(&object.handle)
    }

    fn blast_object(&mut self, blast: &Blast, handle: Handle, share: f32) -> Option<()> {
        let object = self.object(handle).filter(|o| self.may_see(blast.location, o.location))?;
        let (offset, of) = (object.position() - blast.center, object.object_type());
        let sight = Probe::sight(blast.center, blast.location, object.position());
        let wall = self.cast(&Probe { ignore: Some(handle), ..sight });
        // Doors and wall fittings have their centres in the wall.
        if wall.is_some_and(|wall| (1.0 - wall.fraction) * offset.length() > 1.0) {
            return None;
        }
        let grip = if of == ObjectType::CLUTTER { 0.5 } else { 1.0 };
        let impulse = offset / rough_length(offset) * blast.impulse * share * grip;
        let object = self.object_mut(handle)?;
        if object.can_be_thrown() && impulse.is_finite() {
            object.velocity += impulse / object.physics.mass;
        }
        let full = if handle == self.player.ship { blast.to_ship } else { blast.to_others.amount };
        (of != SHOT)
            .then(|| self.damage(handle, Damage { amount: full * share, ..blast.to_others }))
    }

    pub(super) fn open_gravity_field(
        &mut self,
        page: &WeaponPage,
        center: Vec3,
        location: Location,
        attacker: Option<Handle>,
    ) {
        let (radius, seconds, born) = (page.gravity_radius, page.gravity_time, self.time());
        if radius > 0.0 && self.gravity_fields.len() < MOST_FIELDS {
            let field = GravityField { center, location, radius, seconds, born, attacker };
            self.gravity_fields.push(field);
        }
    }

    /// What a field has in its grip.
    pub(crate) fn pulled_by(&self, field: &GravityField) -> impl Iterator<Item = &Object> {
        let (center, reach) = (field.center, 2.0 * field.radius);
        self.objects_near(center, reach).filter(move |object| {
            let is_drawn_in = match object.object_type() {
                SHOT => object.kind.weapon().is_some_and(|p| p.flags.contains(WeaponFlags::MATTER)),
                of => of == ObjectType::CLUTTER || object.is_pickup() || self.is_prey(object),
            };
            is_drawn_in
                && object.is_present()
                && object.can_be_thrown()
                && object.position().distance(center) < reach
        })
    }

    fn step_gravity_fields(&mut self) {
        for field in std::mem::take(&mut self.gravity_fields).into_iter().take(MOST_FIELDS) {
            let age = (self.time() + STEP_SECONDS - field.born) / field.seconds;
            if !(0.0..1.0).contains(&age) {
                self.collapse(field);
                continue;
            }
            for handle in self.pulled_by(&field).map(Object::handle).collect::<Vec<_>>() {
                self.object_mut(handle).into_iter().for_each(|object| pull(object, &field, age));
                if handle == self.player.ship {
                    self.hold_shake(FIELD_SHAKE);
                }
            }
            self.gravity_fields.push(field);
        }
    }

    fn collapse(&mut self, GravityField { center, location, radius, attacker, .. }: GravityField) {
        self.show_collapse(center, radius);
        self.blasts.push(Blast {
            center,
            location,
            radius,
            seconds: 0.0,
            born: self.time(),
            to_ship: 3.0 * radius,
            to_others: Damage { attacker, ..Damage::new(3.0 * radius, DamageKind::Blast) },
            impulse: 2.0 * radius,
            reached: BTreeSet::new(),
        });
    }
}

fn pull(object: &mut Object, field: &GravityField, age: f32) {
    let (inward, mass) = (field.center - object.position(), object.physics.mass);
    let distance = inward.length();
    let impulse = FIELD_PULL * age * (1.0 - distance / (2.0 * field.radius));
    let gain = if mass > 1.0 { impulse * HEAVY_PULL } else { impulse / mass };
    object.velocity += inward.normalize_or_zero() * gain;
    if object.velocity.length() * STEP_SECONDS >= distance {
        object.velocity = inward / STEP_SECONDS;
    }
}
