//! The way through each level, and a smooth curve along it.

use adit_builder::sin_cos;
use glam::Vec3;

use crate::levels::mine::{KEY, SWITCH};
use crate::levels::outdoors::ORIGIN;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weapon {
    Laser,
    Missile,
}

/// A point to pass.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub position: Vec3,
    pub speed: f32,
    /// What to look at, instead of the way ahead.
    pub sight: Option<Vec3>,
    /// To be fired once at that, on the way to the next mark.
    pub shot: Option<Weapon>,
}

fn pass(position: impl Into<Vec3>, speed: f32) -> Mark {
    Mark { position: position.into() + ORIGIN, speed, sight: None, shot: None }
}

impl Mark {
    fn seeing(self, sight: impl Into<Vec3>) -> Self {
        Self { sight: Some(sight.into() + ORIGIN), ..self }
    }

    fn shooting(self, weapon: Weapon, target: impl Into<Vec3>) -> Self {
        Self { shot: Some(weapon), ..self.seeing(target) }
    }
}

pub(super) struct Route(Vec<Mark>);

impl Route {
    pub(super) fn through_the_mine(start: Vec3) -> Self {
        const CORE: [f32; 3] = [0.0, 52.0, 300.0];
        const FURNACE: [f32; 3] = [-250.0, 24.0, 386.0];
        const KEY_DOOR: [f32; 3] = [76.0, 20.0, 110.0];
        const WINDOW: [f32; 3] = [80.0, 71.0, 304.0];
        const BLAST_DOOR: [f32; 3] = [0.0, 20.0, 506.0];
        const PLANET: [f32; 3] = [-60.0, 150.0, 1300.0];
        Self(vec![
            pass(start - ORIGIN, 25.0).seeing(CORE),
            pass([-6.0, 22.0, 110.0], 48.0).seeing(CORE),
            pass([-6.0, 34.0, 190.0], 45.0).seeing(CORE),
            pass([-24.0, 34.0, 246.0], 38.0).seeing([-20.0, 40.0, 320.0]),
            pass([-52.0, 22.0, 288.0], 38.0),
            pass([-90.0, 20.0, 300.0], 50.0),
            pass([-160.0, 20.0, 300.0], 48.0),
            pass([-205.0, 20.0, 294.0], 34.0).seeing(FURNACE),
            pass([-262.0, 20.0, 296.0], 40.0),
            pass([-320.0, 20.0, 300.0], 56.0),
            pass([-380.0, 20.0, 300.0], 58.0),
            pass([-440.0, 20.0, 300.0], 56.0),
            pass([-497.0, 20.0, 277.0], 54.0),
            pass([-520.0, 20.0, 220.0], 48.0),
            pass([-526.0, 22.0, 172.0], 36.0).seeing([-570.0, 24.0, 80.0]),
            pass(KEY + Vec3::X * 4.0, 26.0).seeing([-540.0, 20.0, 60.0]),
            pass([-512.0, 21.0, 106.0], 32.0),
            pass([-470.0, 20.0, 110.0], 52.0),
            pass([-400.0, 20.0, 110.0], 58.0),
            pass([-330.0, 20.0, 110.0], 52.0),
            pass([-270.0, 12.0, 110.0], 42.0).seeing([-170.0, 12.0, 135.0]),
            pass([-200.0, 14.0, 110.0], 48.0),
            pass([-150.0, 20.0, 110.0], 58.0),
            pass([-70.0, 20.0, 110.0], 54.0),
            pass([-20.0, 20.0, 110.0], 44.0).shooting(Weapon::Laser, KEY_DOOR),
            pass([30.0, 20.0, 110.0], 46.0).seeing(KEY_DOOR),
            pass([76.0, 20.0, 110.0], 50.0),
            pass([128.0, 20.0, 110.0], 38.0).seeing([204.0, 22.0, 116.0]),
            pass([154.0, 20.0, 120.0], 30.0),
            pass([160.0, 23.0, 148.0], 46.0),
            pass([160.0, 45.0, 200.0], 54.0),
            pass([160.0, 68.0, 256.0], 34.0).shooting(Weapon::Laser, SWITCH),
            pass([162.0, 71.0, 288.0], 16.0).seeing(SWITCH),
            pass([160.0, 72.0, 302.0], 14.0).seeing([100.0, 71.0, 330.0]),
            pass([146.0, 72.0, 305.0], 22.0).shooting(Weapon::Missile, WINDOW),
            pass([116.0, 72.0, 305.0], 34.0).seeing(WINDOW),
            pass([76.0, 71.0, 307.0], 40.0).seeing([0.0, 52.0, 320.0]),
            pass([40.0, 46.0, 334.0], 40.0),
            pass([8.0, 24.0, 358.0], 36.0),
            pass([0.0, 20.0, 386.0], 46.0),
            pass([0.0, 20.0, 412.0], 48.0).shooting(Weapon::Laser, BLAST_DOOR),
            pass([0.0, 20.0, 460.0], 50.0).seeing(BLAST_DOOR),
            pass([0.0, 20.0, 520.0], 56.0),
            pass([0.0, 24.0, 620.0], 58.0).seeing(PLANET),
            pass([0.0, 36.0, 740.0], 70.0).seeing(PLANET),
            pass([-6.0, 40.0, 830.0], 60.0).seeing([20.0, 10.0, 960.0]),
            pass([-40.0, 34.0, 890.0], 50.0),
            pass([-108.0, 26.0, 940.0], 60.0),
            pass([-130.0, 20.0, 1000.0], 46.0),
            pass([-130.0, 20.0, 1040.0], 36.0),
            pass([-130.0, 20.0, 1080.0], 30.0),
        ])
    }

    pub(super) fn through_the_depot(start: Vec3) -> Self {
        const LIFT_DOOR: [f32; 3] = [0.0, 20.0, 142.0];
        let yard = [
            pass(start - ORIGIN, 15.0),
            pass([0.0, 20.0, -130.0], 40.0),
            pass([0.0, 20.0, -200.0], 45.0),
            pass([0.0, 28.0, -270.0], 40.0),
            pass([18.0, 36.0, -320.0], 30.0),
            pass([0.0, 38.0, -338.0], 30.0),
            pass([-16.0, 34.0, -310.0], 35.0),
            pass([0.0, 22.0, -240.0], 55.0),
            pass([0.0, 20.0, -190.0], 55.0),
            pass([0.0, 20.0, -136.0], 36.0),
            pass([10.0, 20.0, -114.0], 30.0),
        ];
        let ring = (0..=8_u8).map(|eighth| {
            let (across, along) = sin_cos(22.5 * f32::from(eighth));
            pass([30.0 + 106.0 * across, 20.0, -110.0 * along], 52.0)
        });
        let lift = [
            pass([6.0, 20.0, 114.0], 16.0).seeing(LIFT_DOOR),
            pass([0.0, 20.0, 128.0], 20.0).seeing([0.0, 20.0, 244.0]),
            pass([0.0, 20.0, 170.0], 45.0),
            pass([0.0, 20.0, 250.0], 30.0),
        ];
        Self(yard.into_iter().chain(ring).chain(lift).collect())
    }

    /// The marks before and after `progress`, which counts marks, and how far it is between them.
    pub(super) fn leg(&self, progress: f32) -> (&Mark, &Mark, f32) {
        let index = (progress as usize).min(self.0.len() - 2);
        (&self.0[index], &self.0[index + 1], (progress - index as f32).min(1.0))
    }

    /// The point at `progress` on a cubic that passes each mark along the mean of its two legs.
    pub(super) fn position(&self, progress: f32) -> Vec3 {
        let index = (progress as usize).min(self.0.len() - 2);
        let (from, to, share) = self.leg(progress);
        let reach = from.position.distance(to.position) / 3.0;
        let handles = [
            from.position + self.direction_at(index) * reach,
            to.position - self.direction_at(index + 1) * reach,
        ];
        let rest = 1.0 - share;
        (from.position * rest + handles[0] * 3.0 * share) * rest * rest
            + (handles[1] * 3.0 * rest + to.position * share) * share * share
    }

    fn direction_at(&self, index: usize) -> Vec3 {
        let [before, here, after] =
            [index.saturating_sub(1), index, (index + 1).min(self.0.len() - 1)]
                .map(|index| self.0[index].position);
        ((here - before).normalize_or_zero() + (after - here).normalize_or_zero()).normalize()
    }

    /// The first progress from `progress` on at which the curve is `distance` from `point`, or its end.
    pub(super) fn ahead(&self, progress: f32, point: Vec3, distance: f32) -> f32 {
        self.steps_from(progress)
            .find(|&later| self.position(later).distance(point) >= distance)
            .unwrap_or(self.0.len() as f32)
    }

    /// Moves `progress` on for as long as the curve comes nearer to `point`.
    pub(super) fn nearest(&self, progress: f32, point: Vec3) -> f32 {
        let distance = |progress: f32| self.position(progress).distance(point);
        self.steps_from(progress)
            .find(|&later| distance(later + STEP) >= distance(later))
            .unwrap_or(progress)
    }

    fn steps_from(&self, progress: f32) -> impl Iterator<Item = f32> {
        let end = self.0.len() as f32;
        (0..).map(move |step| progress + step as f32 * STEP).take_while(move |&later| later < end)
    }
}

/// How finely the curve is searched, in marks.
const STEP: f32 = 1.0 / 256.0;
