//! The ship's gauges, its stores and its sights.

use adit_scene::Anchor;
use glam::{Vec2, Vec4, vec2};

use super::canvas::*;

const WIDTH: f32 = 150.0;
const PADDING: f32 = 7.0;
const ROW: f32 = 16.0;
const MOST_STORES: usize = 7;
const FULL_GAUGE: f32 = 100.0;
const FULL_FUEL: f32 = 5.0;
const LOW: f32 = 25.0;

/// The ship's state.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gauges {
    /// Shields; a new ship has 100.
    pub shields: f32,
    /// Energy; a new ship has 100.
    pub energy: f32,
    /// Seconds of afterburner; a new ship has 5.
    pub fuel: f32,
    /// Keys, items and states, a line for each.
    pub stores: Vec<String>,
    /// The selected primary and secondary weapon.
    pub weapons: [Option<Weapon>; 2],
}

/// A selected weapon.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    /// What the pilot calls it.
    pub name: String,
    /// What is left for it, or `None` if it runs on energy.
    pub ammunition: Option<f32>,
    /// Whether it could fire now.
    pub is_ready: bool,
    /// How far it is charged, from 0 to 1.
    pub charge: f32,
}

/// Points on a circle about the origin, from one angle in degrees to another.
fn arc(radius: f32, from: f32, to: f32) -> [Vec2; 9] {
    let angle = |step: usize| (from + (to - from) * step as f32 / 8.0).to_radians();
    std::array::from_fn(|step| Vec2::from_angle(angle(step)) * radius)
}

impl Gauges {
    pub(super) fn draw(&self, canvas: &mut Canvas<'_>) {
        self.draw_meters(canvas);
        self.draw_stores(canvas);
        self.draw_sights(canvas);
    }

    fn draw_meters(&self, canvas: &mut Canvas<'_>) {
        const PITCH: f32 = 23.0;
        let warned = |amount: f32, color| if amount < LOW { RED } else { color };
        let meters = [
            ("SHIELDS", self.shields, warned(self.shields, BLUE)),
            ("ENERGY", self.energy, warned(self.energy, YELLOW)),
            ("BURNER", self.fuel / FULL_FUEL * FULL_GAUGE, ORANGE),
        ];
        let (anchor, size) = (Anchor::BottomLeft, vec2(WIDTH, 3.0 * PITCH + PADDING));
        let corner = vec2(MARGIN, -MARGIN - size.y);
        canvas.plate(anchor, corner, size, GREEN);
        for (row, (name, amount, color)) in meters.into_iter().enumerate() {
            let (start, amount) =
                (corner + vec2(PADDING, 2.0 + PITCH * row as f32), amount.max(0.0));
            canvas.label((anchor, Anchor::TopLeft), start, SMALL, color, name);
            let (bar, share) = (vec2(WIDTH - 48.0, 6.0), amount / FULL_GAUGE);
            canvas.meter(anchor, start + Vec2::Y * 14.0, bar, share, color);
            let end = start + vec2(WIDTH - 2.0 * PADDING, 3.0);
            // A ship that is still whole never shows 0.
            let number = format!("{:.0}", amount.ceil().min(999.0));
            canvas.label((anchor, Anchor::TopRight), end, LARGE, color, &number);
        }
    }

    fn draw_stores(&self, canvas: &mut Canvas<'_>) {
        let weapon = |weapon: &Weapon| {
            let color = if weapon.ammunition.is_some_and(|left| left <= 0.0) { RED } else { GREEN };
            let left = weapon.ammunition.map(|left| format!("{}", (left * 10.0).round() / 10.0));
            (weapon.name.clone(), left.unwrap_or_default(), color)
        };
        let stores = self.stores.iter().take(MOST_STORES);
        let mut rows: Vec<(String, String, Vec4)> =
            stores.map(|text| (text.clone(), String::new(), PALE)).collect();
        rows.extend(self.weapons.iter().flatten().map(weapon));
        if rows.is_empty() {
            return;
        }
        let (anchor, size) = (Anchor::BottomRight, vec2(WIDTH, rows.len() as f32 * ROW + PADDING));
        let corner = -size - MARGIN;
        canvas.plate(anchor, corner, size, GREEN);
        for (row, (name, count, color)) in rows.into_iter().enumerate() {
            let start = corner + vec2(PADDING, PADDING / 2.0 + ROW * row as f32);
            let inner = WIDTH - 2.0 * PADDING;
            let room =
                columns(inner, TEXT).saturating_sub(count.len() + usize::from(!count.is_empty()));
            canvas.label((anchor, Anchor::TopLeft), start, TEXT, color, &cut(&name, room));
            canvas.label((anchor, Anchor::TopRight), start + Vec2::X * inner, TEXT, color, &count);
        }
    }

    /// A bracket on the left for the primary and one on the right for the secondary, lit while ready.
    fn draw_sights(&self, canvas: &mut Canvas<'_>) {
        const RADIUS: f32 = 19.0;
        const SPAN: f32 = 35.0;
        for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            canvas.trace(&[way * 4.0, way * 10.0], 1.3, GREEN);
        }
        for (weapon, middle) in self.weapons.iter().zip([180.0, 0.0]) {
            let Some(weapon) = weapon else { continue };
            let color = if weapon.is_ready { GREEN } else { GREY.with_w(0.45) };
            canvas.trace(&arc(RADIUS, middle - SPAN, middle + SPAN), 1.6, color);
            if weapon.charge > 0.0 {
                let span = SPAN * weapon.charge.min(1.0);
                canvas.trace(&arc(RADIUS + 5.0, middle - span, middle + span), 2.6, ORANGE);
            }
        }
    }
}
