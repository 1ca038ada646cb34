//! The head-up display, laid out as an overlay.

pub(crate) mod canvas;
mod gauges;
mod lists;
mod page;
mod readings;

use std::sync::Arc;

use adit_scene::{Anchor, Overlay, Scene};
use glam::{Vec2, Vec4, vec2};

use self::canvas::{Canvas, GREY, LARGE, MARGIN, PALE, RED, SMALL, TEXT, USUAL_PICTURE, YELLOW};
pub(crate) use self::canvas::{GREEN, opaque};
pub use self::canvas::{bar, panel, wrap};
use self::canvas::{columns, cut};
pub use self::gauges::{Gauges, Weapon};
pub use self::page::{Page, Row};

/// The messages end here, and the goals, the timer and the standing text begin.
const SECOND_BAND: f32 = 74.0;
const MOST_MESSAGE_LINES: usize = 4;
const MOST_GOALS: usize = 5;
const MOST_LINES: usize = 6;

/// All that the HUD shows in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud {
    /// The gauges, which bring the sights with them. A camera has none.
    pub gauges: Option<Gauges>,
    /// Messages with their colours, oldest first.
    pub lines: Vec<(String, Vec4)>,
    /// A notice above the middle of the view.
    pub banner: Option<(String, Vec4)>,
    /// How many characters at the end of the notice are still to be typed.
    pub untyped: usize,
    /// Text below the middle, such as where the route leads.
    pub caption: Option<String>,
    /// The goals to work on.
    pub goals: Vec<String>,
    /// The score, and a gain that is still shown under it.
    pub score: Option<(i32, Option<i32>)>,
    /// The seconds left on a script's timer.
    pub timer: Option<f32>,
    /// Text that stays at the left.
    pub standing: Option<(String, Vec4)>,
    /// Dangers, which stand under the sights.
    pub warnings: Vec<String>,
    /// The small views at the left and at the right, with their titles.
    pub views: [Option<(String, Arc<Scene>)>; 2],
}

impl Hud {
    /// Adds it to an overlay, laid out for a picture of 640 by 480 pixels or more.
    pub fn draw(&self, overlay: &mut Vec<Overlay>) {
        self.draw_on(overlay, USUAL_PICTURE);
    }

    /// Adds it to the overlay of a `picture` of this width and height in pixels.
    pub fn draw_on(&self, overlay: &mut Vec<Overlay>, picture: [u32; 2]) {
        let canvas = &mut Canvas::new(overlay, picture);
        self.draw_views(canvas);
        self.draw_messages(canvas);
        self.draw_sides(canvas);
        self.gauges.iter().for_each(|gauges| gauges.draw(canvas));
        self.draw_middle(canvas);
    }

    fn draw_views(&self, canvas: &mut Canvas<'_>) {
        let size = vec2(4.0, 3.0) * (canvas.size / vec2(16.0, 12.0)).min_element();
        let sides = [(Anchor::Left, MARGIN), (Anchor::Right, -MARGIN)];
        for (view, (anchor, inward)) in self.views.iter().zip(sides) {
            let Some((title, scene)) = view else { continue };
            let (offset, scale) = (vec2(inward, 0.04 * canvas.size.y), canvas.scale);
            let corner = offset - anchor.fractions() * size;
            canvas.plate(anchor, corner - 2.0, size + 4.0, GREEN);
            let (offset, size, scene) = (offset * scale, size * scale, scene.clone());
            canvas.overlay.push(Overlay::View { anchor, offset, size, scene });
            canvas.label((anchor, Anchor::TopLeft), corner + vec2(4.0, 1.0), SMALL, GREEN, title);
        }
    }

    fn draw_messages(&self, canvas: &mut Canvas<'_>) {
        const SCORE_WIDTH: f32 = 70.0;
        let room = columns(canvas.size.x - 2.0 * SCORE_WIDTH, TEXT).min(90);
        let split = |(text, color): &(String, Vec4)| {
            let color = *color;
            wrap(text, room).into_iter().take(MOST_MESSAGE_LINES).map(move |line| (line, color))
        };
        let lines: Vec<_> = self.lines.iter().flat_map(split).collect();
        let latest = &lines[lines.len().saturating_sub(MOST_MESSAGE_LINES)..];
        for (row, (text, color)) in latest.iter().enumerate() {
            canvas.text(Anchor::Top, Vec2::Y * (MARGIN + row as f32 * TEXT), TEXT, *color, text);
        }
    }

    fn draw_sides(&self, canvas: &mut Canvas<'_>) {
        if let Some((score, gain)) = self.score {
            let offset = vec2(-MARGIN, MARGIN - 2.0);
            canvas.text(Anchor::TopRight, offset, LARGE, GREEN, &score.to_string());
            let gain = gain.map(|gain| format!("{gain:+}")).unwrap_or_default();
            canvas.text(Anchor::TopRight, offset + Vec2::Y * LARGE, TEXT, YELLOW, &gain);
        }
        if let Some(seconds) = self.timer {
            let whole = seconds.ceil() as u32;
            let color = if whole <= 10 { RED } else { YELLOW };
            let text = format!("T-{}:{:02}", whole / 60, whole % 60);
            canvas.text(Anchor::Top, Vec2::Y * (SECOND_BAND - 3.0), 24.0, color, &text);
        }
        let width = canvas.size.x / 2.0 - 60.0;
        let rows = |size: f32, most: usize| {
            ((canvas.size.y * 0.4 - SECOND_BAND) / size).min(most as f32) as usize
        };
        let (goal_rows, text_rows) = (rows(SMALL, MOST_GOALS), rows(TEXT, 2 * MOST_LINES));
        for (row, goal) in self.goals.iter().take(goal_rows).enumerate() {
            let offset = vec2(-MARGIN, SECOND_BAND + row as f32 * SMALL);
            let color = if goal.starts_with('(') { GREY } else { PALE };
            canvas.text(Anchor::TopRight, offset, SMALL, color, &cut(goal, columns(width, SMALL)));
        }
        if let Some((text, color)) = &self.standing {
            let mut lines = wrap(text, columns(width, TEXT));
            lines.truncate(text_rows);
            canvas.text(
                Anchor::TopLeft,
                vec2(MARGIN, SECOND_BAND),
                TEXT,
                *color,
                &lines.join("\n"),
            );
        }
    }

    fn draw_middle(&self, canvas: &mut Canvas<'_>) {
        const NOTICE: f32 = 17.0;
        const SIGHTS: f32 = 34.0;
        let room = columns((canvas.size.x - 4.0 * MARGIN).min(400.0), NOTICE);
        if let Some((text, color)) = &self.banner {
            let mut lines = wrap(text, room);
            lines.truncate(MOST_LINES);
            let size = Overlay::text_extent(&lines.join("\n"), NOTICE);
            let top = -SIGHTS - 0.06 * canvas.size.y - size.y;
            let padding = vec2(10.0, 5.0);
            canvas.plate(
                Anchor::Center,
                vec2(-size.x / 2.0, top) - padding,
                size + 2.0 * padding,
                *color,
            );
            let mut left = text.chars().count().saturating_sub(self.untyped);
            for (row, line) in lines.iter().enumerate() {
                let start =
                    vec2(-Overlay::text_extent(line, NOTICE).x / 2.0, top + row as f32 * NOTICE);
                let typed: String = line.chars().take(left).collect();
                canvas.label((Anchor::Center, Anchor::TopLeft), start, NOTICE, *color, &typed);
                left = left.saturating_sub(line.chars().count() + 1);
            }
        }
        let warnings = self.warnings.iter().map(|text| (text.clone(), RED));
        let caption = self.caption.iter().flat_map(|text| wrap(text, room)).take(MOST_LINES);
        for (start, lines) in [
            (SIGHTS + 6.0, Vec::from_iter(warnings)),
            (
                (canvas.size.y / 2.0 - 110.0).max(SIGHTS + 2.0 * TEXT),
                caption.map(|line| (line, PALE)).collect(),
            ),
        ] {
            for (row, (text, color)) in lines.iter().enumerate() {
                canvas.text(
                    Anchor::Center,
                    Vec2::Y * (start + row as f32 * TEXT),
                    TEXT,
                    *color,
                    text,
                );
            }
        }
    }
}
