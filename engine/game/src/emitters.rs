//! Emitters of particles as demos hold them, and back.

use std::collections::BTreeMap;

use adit_demo::Change;
use adit_world::{PhysicsFlags, Spew, SpewId, SpewOrigin, World};

const FORWARD: u8 = (-1_i8).cast_unsigned();
const UP: u8 = (-2_i8).cast_unsigned();
const GRAVITY: u8 = PhysicsFlags::GRAVITY.bits() as u8;
/// The game's flags for a varying size, speed and life.
const VARIES: u8 = 7;

/// The emitters that a demo has been told of, each with its number there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracker(BTreeMap<u32, u8>);

impl Tracker {
    pub(crate) fn changes(&mut self, world: &World, mut tell: impl FnMut(Change<'static>)) {
        self.0.retain(|&running, &mut id| {
            let stays = world.spews().any(|(spew, ..)| spew == SpewId(running));
            (!stays).then(|| tell(Change::StopEmitter { id }));
            stays
        });
        // What a real one fires is recorded as shots.
        for (SpewId(running), object, spew) in world.spews().filter(|(.., spew)| !spew.real) {
            let free = || (0..=u8::MAX).find(|id| self.0.values().all(|used| used != id));
            let Some(id) = (!self.0.contains_key(&running)).then(free).flatten() else { continue };
            self.0.insert(running, id);
            tell(Change::StartEmitter {
                id,
                slot: object.slot() as u16,
                random: if spew.randomize { VARIES } else { 0 },
                real: false,
                gun: match spew.origin {
                    SpewOrigin::Gun(gun) => gun as u8,
                    SpewOrigin::Forward => FORWARD,
                    SpewOrigin::Up => UP,
                },
                effect: spew.kind,
                physics: if spew.gravity { GRAVITY } else { 0 },
                drag: spew.drag,
                mass: spew.mass,
                interval: spew.interval,
                longevity: spew.seconds,
                life: spew.particle_seconds,
                size: spew.size,
                speed: spew.speed,
            });
        }
    }
}

/// The stream that a change starts, if it starts one.
pub(crate) fn spew(change: &Change) -> Option<Spew> {
    let &Change::StartEmitter {
        random,
        real,
        gun,
        effect,
        physics,
        drag,
        mass,
        interval,
        longevity,
        life,
        size,
        speed,
        ..
    } = change
    else {
        return None;
    };
    let mut spew = Spew::default();
    spew.origin = match gun {
        UP => SpewOrigin::Up,
        _ if gun.cast_signed() < 0 => SpewOrigin::Forward,
        _ => SpewOrigin::Gun(gun.into()),
    };
    (spew.kind, spew.real, spew.randomize) = (effect, real, random != 0);
    (spew.mass, spew.drag, spew.gravity) = (mass, drag, physics & GRAVITY != 0);
    (spew.particle_seconds, spew.interval, spew.seconds) = (life, interval, longevity);
    (spew.size, spew.speed) = (size, speed);
    Some(spew)
}
