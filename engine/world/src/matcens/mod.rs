//! Generators ("matcens"), which make robots and other objects.

mod place;

use adit_level::{
    AnchorKind, Generator, GeneratorControl, GeneratorStatus as Status, Location, ObjectType,
    Product, limits,
};
use glam::Vec3;

use crate::angles::looking;
use crate::{Damage, DamageKind, Event, Pose, Probe, Receiver, STEP_SECONDS, World};

const IDLE: i8 = 0;
const LEAD_IN: i8 = 1;
const LEAD_OUT: i8 = 2;
const ACTIVE_SOUND: usize = 0;
const PRODUCING_SOUND: usize = 2;
const NEAR_OUTDOORS: f32 = 150.0;
/// The least seconds between looks for the pilot. Up to one more is added at random.
const CHECK_SECONDS: f32 = 3.5;
const DANGER_DISTANCE: f32 = 10.0;
const DAMAGE_RATE: f32 = 20.0;
const PUSH_FORCE: f32 = 60_000.0;

fn in_stock(matcen: &Generator) -> impl Iterator<Item = (usize, &Product)> + Clone {
    let used = matcen.products.iter().take(matcen.products_used.max(0) as usize).enumerate();
    used.filter(|(_, product)| {
        !product.kind.is_empty() && (product.most < 0 || product.made < product.most)
    })
}

/// A generator as the level stores it, ready for its first cycle.
pub(crate) fn prepared(stored: &Generator) -> Generator {
    let mut matcen =
        Generator { phase: IDLE, phase_time: 0.0, children: Vec::new(), ..stored.clone() };
    matcen.status -= Status::ACTIVE | Status::PAUSED | Status::FINISHED | Status::RUN_TO_END;
    matcen.status |= Status::NEVER_PRODUCED;
    matcen.progress = Default::default();
    matcen.progress.next_product = -1;
    matcen.products.iter_mut().for_each(|product| product.made = 0);
    matcen
}

impl World {
    /// The number of the first generator with this name, in any letter case.
    pub fn find_matcen(&self, name: &str) -> Option<usize> {
        self.matcens.iter().position(|matcen| matcen.name.matches(name))
    }

    /// A generator as it now stands.
    pub fn matcen(&self, number: usize) -> Option<&Generator> {
        self.matcens.get(number)
    }

    /// A generator, for switching on or off or changing its limits.
    pub fn matcen_mut(&mut self, number: usize) -> Option<&mut Generator> {
        self.matcens.get_mut(number)
    }

    /// Starts or stops a generator. The wait for the first product begins when it starts.
    pub fn activate_matcen(&mut self, number: usize, is_active: bool) {
        let Some(matcen) = self.matcen_mut(number) else { return };
        if is_active && !matcen.status.contains(Status::ACTIVE) && matcen.phase == IDLE {
            matcen.phase_time = 0.0;
        }
        matcen.status.set(Status::ACTIVE, is_active);
    }

    /// Sets how many objects a generator makes in all, or -1 for no end.
    pub fn set_matcen_total(&mut self, number: usize, total: i32) {
        if let Some(matcen) = self.matcen_mut(number) {
            matcen.total = total;
            matcen.status.set(Status::FINISHED, (0..=matcen.progress.made).contains(&total));
        }
    }

    /// Makes a generator forget what it has made, and stand as at the start of a level.
    pub fn reset_matcen(&mut self, number: usize) {
        if let Some(matcen) = self.matcen_mut(number) {
            *matcen = prepared(matcen);
        }
    }

    /// Adds a generator that is fixed to nothing and makes nothing yet, unless there are 60.
    pub fn create_matcen(&mut self, name: &str) -> Option<usize> {
        let number = Some(self.matcens.len()).filter(|&count| count < limits::GENERATORS)?;
        self.matcens.push(prepared(&Generator {
            name: name.into(),
            anchor_kind: AnchorKind::NONE,
            spawn_points: vec![Default::default(); 4],
            products: vec![Product::default(); 8],
            sounds: vec![Default::default(); 3],
            most_alive: -1,
            speed: 1.0,
            ..Generator::default()
        }));
        Some(number)
    }

    pub(crate) fn step_matcen(&mut self, number: usize) -> Option<()> {
        let matcen = &mut self.matcens[number];
        matcen.phase_time += STEP_SECONDS;
        let is_asked = matcen.status.contains(Status::ACTIVE);
        let is_off = matcen.status.intersects(Status::DISABLED | Status::FINISHED)
            || matcen.control == GeneratorControl::SCRIPT && !is_asked;
        if matcen.phase == IDLE && is_off {
            return None;
        }
        let (point, location) = self.creation_point(&self.matcens[number])?;
        let matcen = &mut self.matcens[number];
        match matcen.phase {
            IDLE => return self.await_product(number, point, location),
            LEAD_IN if matcen.phase_time >= matcen.lead_in.max(0.0) => {
                self.produce(number, point, location)
            }
            LEAD_IN => {}
            _ if matcen.phase_time >= matcen.lead_out.max(0.0) => {
                (matcen.phase, matcen.phase_time) = (IDLE, 0.0)
            }
            _ => {}
        }
        let (ship, offset) = (self.ship(), self.ship().position() - point);
        if ship.location.room() == location.room()
            && offset.length() - ship.radius < DANGER_DISTANCE
            && !self.matcens[number].status.contains(Status::HARMLESS)
        {
            self.ship_mut().push(offset.normalize_or(Vec3::Y) * PUSH_FORCE * STEP_SECONDS);
            self.hurt_ship(Damage::new(DAMAGE_RATE * STEP_SECONDS, DamageKind::Electrical));
        }
        Some(())
    }

    fn await_product(&mut self, number: usize, point: Vec3, location: Location) -> Option<()> {
        self.watch_for_pilot(number, point, location);
        let matcen = &mut self.matcens[number];
        matcen.children.retain(|&child| self.objects.get(child).is_some());
        let is_crowded =
            usize::try_from(matcen.most_alive).is_ok_and(|most| matcen.children.len() >= most);
        let is_spent = matcen.total >= 0 && matcen.progress.made >= matcen.total;
        if matcen.progress.next_product < 0 {
            matcen.progress.next_product = choose(matcen, &mut self.random)? as i32;
        }
        let product = matcen.products.get(matcen.progress.next_product as usize)?;
        let is_running = matcen.status & (Status::ACTIVE | Status::PAUSED) == Status::ACTIVE;
        if is_running && !is_crowded && !is_spent && matcen.phase_time >= product.seconds {
            (matcen.phase, matcen.phase_time) = (LEAD_IN, 0.0);
            self.show_lead_in(number, point);
            self.matcen_sound(number, ACTIVE_SOUND, point, location);
        }
        Some(())
    }

    fn watch_for_pilot(&mut self, number: usize, point: Vec3, location: Location) {
        use GeneratorControl as Control;
        let (now, matcen, ship) = (self.time(), &self.matcens[number], self.ship());
        let latches = matches!(matcen.control, Control::AFTER_NEAR | Control::AFTER_SEEN)
            || matcen.status.contains(Status::RUN_TO_END);
        if now < matcen.progress.next_check_time
            || latches && matcen.status.contains(Status::ACTIVE)
        {
            return;
        }
        let is_there = match (matcen.control, location.room()) {
            (Control::WHILE_NEAR | Control::AFTER_NEAR, None) => {
                point.distance(ship.position()) < NEAR_OUTDOORS
            }
            (Control::WHILE_NEAR | Control::AFTER_NEAR, _) => {
                self.fixed.space.is_close(location, ship.location)
            }
            (Control::WHILE_SEEN | Control::AFTER_SEEN, _) => {
                self.cast(&Probe::sight(point, location, ship.position())).is_none()
            }
            _ => return,
        };
        let next_check_time = now + CHECK_SECONDS + self.random();
        let matcen = &mut self.matcens[number];
        matcen.status.set(Status::ACTIVE, is_there);
        matcen.progress.next_check_time = next_check_time;
    }

    fn matcen_sound(&mut self, number: usize, which: usize, point: Vec3, location: Location) {
        if let Some(name) = self.matcens[number].sounds.get(which).cloned() {
            self.play_sound_at(&name.text(), point, location, 1.0);
        }
    }

    fn produce(&mut self, number: usize, point: Vec3, location: Location) {
        let matcen = &mut self.matcens[number];
        (matcen.phase, matcen.phase_time) = (LEAD_OUT, 0.0);
        let index = std::mem::replace(&mut matcen.progress.next_product, -1);
        let Some(product) = matcen.products.get_mut(index as usize) else { return };
        product.made = product.made.saturating_add(1);
        matcen.progress.made = matcen.progress.made.saturating_add(1);
        let name = product.kind.text().into_owned();
        let status = &mut matcen.status;
        status.remove(Status::NEVER_PRODUCED);
        status.set(Status::FINISHED, matcen.progress.made == matcen.total);
        let pose = Pose::new(point, looking(self.ship().position() - point, Vec3::Y));
        let parent = self.anchor_of(&self.matcens[number]).filter(|anchor| anchor.has_ai());
        let made = self.create(ObjectType::ROBOT, &name, pose, location, parent.map(|p| p.handle));
        if let Some(object) = made.and_then(|handle| self.object_mut(handle)) {
            object.opacity = 0.0;
        }
        made.and_then(|handle| self.be_born(handle));
        self.matcens[number].children.extend(made);
        self.matcen_sound(number, PRODUCING_SOUND, point, location);
        self.raise(Receiver::Level, Event::MatcenCreated { matcen: number, object: made });
    }
}

/// The product to make next: the first of the highest priority, or one drawn by priority.
fn choose(matcen: &Generator, random: &mut fastrand::Rng) -> Option<usize> {
    let mut stock = in_stock(matcen);
    if !matcen.status.contains(Status::RANDOM_ORDER) {
        return stock
            .min_by_key(|(_, product)| -i64::from(product.priority))
            .map(|(index, _)| index);
    }
    let weight = |product: &Product| i64::from(product.priority.max(1));
    let mut roll =
        random.i64(0..stock.clone().map(|(_, product)| weight(product)).sum::<i64>().max(1));
    let drawn = stock.find(|(_, product)| {
        roll -= weight(product);
        roll < 0
    });
    drawn.map(|(index, _)| index)
}
