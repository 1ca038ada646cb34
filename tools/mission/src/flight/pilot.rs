//! An autopilot that follows a route, and fights on the way, with the controls that a player has.

use adit_builder::sin_cos;
use adit_world::{Controls, World};
use glam::{Vec3, vec3};

use super::gunner;
use super::route::{Mark, Route, Weapon};

/// The ship steers for the point of the curve that is this many seconds ahead.
const STEERING_LEAD: f32 = 0.4;
/// The pilot looks at the point of the curve that is this far ahead.
const LOOKING_LEAD: f32 = 48.0;
/// How many times over the thrust makes up for the wrong velocity.
const THRUST_GAIN: f32 = 1.6;
/// Full turning input for each radian that the nose is off.
const TURN_GAIN: f32 = 1.1;
/// The share of the way to the wanted turn that is taken at each decision, which keeps the view calm.
const TURN_SMOOTHING: f32 = 0.5;
/// The sine of the angle within which a shot is on target.
const AIM: f32 = 0.05;
/// The sine of the angle by which the ship leans into a full turn of its own accord.
const TURN_ROLL: f32 = 0.37;
/// The same two in a fight.
const FIGHTING_TURN: (f32, f32) = (1.9, 1.0);
/// The speed at which it weaves round its place on the route in a fight.
const WEAVING_SPEED: f32 = 16.0;
const OUTDOOR_THRUST: f32 = 1.3;

pub(super) struct Pilot {
    route: Route,
    /// The degrees a second at which it circles in a fight.
    weaving: f32,
    progress: f32,
    turn: Vec3,
    /// The mark at which the last shot was fired.
    fired_at: Option<usize>,
}

impl Pilot {
    pub(super) fn new(route: Route, weaving: f32) -> Self {
        Self { route, weaving, progress: 0.0, turn: Vec3::ZERO, fired_at: None }
    }

    pub(super) fn mark(&self) -> usize {
        self.progress as usize
    }

    /// The controls to hold until the next decision.
    pub(super) fn decide(&mut self, world: &World) -> Controls {
        let ship = world.ship();
        let (position, axes) = (ship.position(), ship.orientation());
        let local = |direction: Vec3| axes.transpose() * direction;
        self.progress = self.route.nearest(self.progress, position);
        let (&from, &to, share) = self.route.leg(self.progress);
        let towards = |distance: f32| {
            (self.route.position(self.route.ahead(self.progress, position, distance)) - position)
                .normalize()
        };

        let speed = from.speed + (to.speed - from.speed) * share;
        let foe = gunner::foe(world);
        let velocity = if foe.is_some() {
            let (across, up) = sin_cos(world.time() * self.weaving);
            let weave = (axes.x_axis * across + axes.y_axis * up * 0.5) * WEAVING_SPEED;
            weave + (self.route.position(self.progress) - position) * 1.5 + towards(10.0) * 4.0
        } else {
            towards(speed * STEERING_LEAD) * speed
        };
        let physics = &world.ship_page().physics;
        let top_speed = physics.full_thrust / physics.drag
            * if ship.location().room().is_some() { 1.0 } else { OUTDOOR_THRUST };
        let thrust = local(velocity + (velocity - ship.velocity) * THRUST_GAIN) / top_speed;

        let gaze = |mark: Mark| {
            mark.sight.map_or_else(|| towards(LOOKING_LEAD), |sight| (sight - position).normalize())
        };
        let ahead = gaze(from).lerp(gaze(to), share);
        let mut nose = local(foe.map_or(ahead, |foe| gunner::aim(world, foe)).normalize());
        if nose.z < 0.0 {
            nose = nose.with_z(0.0).normalize_or(Vec3::X);
        }
        let (gain, smoothing) = foe.map_or((TURN_GAIN, TURN_SMOOTHING), |_| FIGHTING_TURN);
        let unwanted_roll = axes.x_axis.y + TURN_ROLL * self.turn.y;
        self.turn = self.turn.lerp(vec3(-nose.y, nose.x, -unwanted_roll / 2.0) * gain, smoothing);

        let mut controls = Controls::flying(rounded(thrust), rounded(self.turn));
        if let Some(foe) = foe {
            gunner::fire(world, foe, &mut controls);
        } else if from.shot.is_some()
            && self.fired_at != Some(self.mark())
            && local(gaze(from)).truncate().length() < AIM
        {
            (controls.primary, controls.secondary) =
                (from.shot == Some(Weapon::Laser), from.shot == Some(Weapon::Missile));
            self.fired_at = Some(self.mark());
        }
        controls
    }
}

/// To hundredths, which keeps the flight's file short. Adding 0 turns -0 into 0.
fn rounded(axes: Vec3) -> Vec3 {
    (axes.clamp(Vec3::NEG_ONE, Vec3::ONE) * 100.0).round() / 100.0 + 0.0
}
