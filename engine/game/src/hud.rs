//! The head-up display, laid out as an overlay.

use adit_scene::{Anchor, Overlay};
use glam::{Vec2, Vec3, Vec4, vec2, vec4};

/// The HUD's own colour, and that of messages which name none.
pub(crate) const GREEN: Vec4 = vec4(0.25, 1.0, 0.4, 1.0);
const SHIELD_BLUE: Vec4 = vec4(0.35, 0.65, 1.0, 1.0);
const ENERGY_YELLOW: Vec4 = vec4(1.0, 0.85, 0.25, 1.0);
const FUEL_ORANGE: Vec4 = vec4(1.0, 0.5, 0.2, 1.0);
const DANGER_RED: Vec4 = vec4(1.0, 0.25, 0.2, 1.0);
const PALE: Vec4 = vec4(0.85, 0.9, 0.95, 1.0);
const SHADE: Vec4 = vec4(0.0, 0.0, 0.0, 0.55);

const MARGIN: f32 = 10.0;
const TEXT: f32 = 15.0;
const LARGE_TEXT: f32 = 20.0;
const BAR: Vec2 = vec2(110.0, 7.0);
const BAR_SPACING: f32 = 26.0;
/// These many characters of the usual size fit a 4:3 picture beside the goals.
const LINE_COLUMNS: usize = 56;
const GOAL_COLUMNS: usize = 32;
const MOST_WRAPPED_LINES: usize = 6;
const MOST_GOALS: usize = 12;
const FULL_GAUGE: f32 = 100.0;
const FULL_FUEL: f32 = 5.0;
const LOW_SHIELDS: f32 = 25.0;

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
    /// Weapons, keys and items, a line for each.
    pub stores: Vec<String>,
}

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
    /// Text below the middle: a cinematic's caption, or where the route leads.
    pub caption: Option<String>,
    /// The goals to work on.
    pub goals: Vec<String>,
}

pub(crate) fn opaque([red, green, blue]: [u8; 3]) -> Vec4 {
    (Vec3::new(red.into(), green.into(), blue.into()) / f32::from(u8::MAX)).extend(1.0)
}

/// `text` in lines of at most `columns` characters, broken between words where it can be.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line: Vec<char> = Vec::new();
        for word in paragraph.split(|c: char| c.is_whitespace() || c.is_control()) {
            for piece in word.chars().collect::<Vec<_>>().chunks(columns.max(1)) {
                if !line.is_empty() && line.len() + 1 + piece.len() > columns {
                    lines.push(line.drain(..).collect());
                }
                line.extend((!line.is_empty()).then_some(' '));
                line.extend(piece);
            }
        }
        lines.extend((!line.is_empty()).then(|| line.into_iter().collect()));
    }
    lines
}

/// Lines placed one below the other.
struct Column<'a> {
    overlay: &'a mut Vec<Overlay>,
    anchor: Anchor,
    offset: Vec2,
    size: f32,
    columns: usize,
}

impl Column<'_> {
    fn add(&mut self, text: &str, color: Vec4) {
        for text in wrap(text, self.columns).into_iter().take(MOST_WRAPPED_LINES) {
            let Self { anchor, offset, size, .. } = *self;
            self.overlay.push(Overlay::Text { anchor, offset, size, color, text });
            self.offset.y += size;
        }
    }
}

impl Hud {
    /// Adds it to an overlay.
    pub fn draw(&self, overlay: &mut Vec<Overlay>) {
        let mut column = |anchor, offset, size, columns, texts: &[(String, Vec4)]| {
            let mut column = Column { overlay, anchor, offset, size, columns };
            texts.iter().for_each(|(text, color)| column.add(text, *color));
        };
        let pale = |text: &String| (text.clone(), PALE);
        let goals: Vec<_> = self.goals.iter().take(MOST_GOALS).map(pale).collect();
        let caption: Vec<_> = self.caption.iter().map(pale).collect();
        let quarter = Overlay::HEIGHT / 4.0;
        column(Anchor::TopLeft, Vec2::splat(MARGIN), TEXT, LINE_COLUMNS, &self.lines);
        column(Anchor::TopRight, vec2(-MARGIN, MARGIN), TEXT, GOAL_COLUMNS, &goals);
        column(Anchor::Top, vec2(0.0, quarter), LARGE_TEXT, LINE_COLUMNS, self.banner.as_slice());
        column(Anchor::Center, vec2(0.0, quarter), TEXT, LINE_COLUMNS, &caption);
        if let Some(gauges) = &self.gauges {
            gauges.draw(overlay);
        }
    }
}

impl Gauges {
    fn draw(&self, overlay: &mut Vec<Overlay>) {
        let shield_color = if self.shields < LOW_SHIELDS { DANGER_RED } else { SHIELD_BLUE };
        let burner = self.fuel / FULL_FUEL * FULL_GAUGE;
        let bars = [
            ("Burner", burner, FUEL_ORANGE),
            ("Energy", self.energy, ENERGY_YELLOW),
            ("Shields", self.shields, shield_color),
        ];
        for (row, (label, amount, color)) in bars.into_iter().enumerate() {
            let offset = vec2(MARGIN, -MARGIN - row as f32 * BAR_SPACING);
            let (anchor, amount) = (Anchor::BottomLeft, amount.max(0.0));
            overlay.extend(bar(anchor, offset, BAR, amount / FULL_GAUGE, color));
            let (offset, text) = (offset - vec2(0.0, BAR.y), format!("{label:<8}{amount:>8.0}"));
            overlay.push(Overlay::Text { anchor, offset, size: TEXT, color, text });
        }
        for (row, text) in self.stores.iter().rev().cloned().enumerate() {
            let offset = vec2(-MARGIN, -MARGIN - row as f32 * TEXT);
            overlay.push(Overlay::Text {
                anchor: Anchor::BottomRight,
                offset,
                size: TEXT,
                color: GREEN,
                text,
            });
        }
        draw_sights(overlay);
    }
}

/// A bar of `size` that is filled to a `share` from its left. `anchor` must be on the left.
pub fn bar(anchor: Anchor, offset: Vec2, size: Vec2, share: f32, color: Vec4) -> [Overlay; 2] {
    let filled = size * vec2(if share > 0.0 { share.min(1.0) } else { 0.0 }, 1.0);
    [(size, SHADE), (filled, color)].map(|(size, color)| Overlay::Rectangle {
        anchor,
        offset,
        size,
        color,
    })
}

fn draw_sights(overlay: &mut Vec<Overlay>) {
    const GAP: f32 = 9.0;
    const TICK: Vec2 = vec2(7.0, 1.5);
    const OPACITY: f32 = 0.7;
    for (way, size) in [(Vec2::X, TICK), (Vec2::Y, vec2(TICK.y, TICK.x))] {
        for offset in [way * GAP, way * -GAP] {
            let color = GREEN.with_w(OPACITY);
            overlay.push(Overlay::Rectangle { anchor: Anchor::Center, offset, size, color });
        }
    }
}

/// Text on a dark panel, as for help and counters.
pub fn panel(anchor: Anchor, offset: Vec2, size: f32, text: String) -> [Overlay; 2] {
    const DARK: Vec4 = vec4(0.0, 0.0, 0.0, 0.75);
    let padding = Vec2::splat(size / 2.0);
    let extent = Overlay::text_extent(&text, size) + 2.0 * padding;
    let inward = (Vec2::ONE - 2.0 * anchor.fractions()) * padding;
    [
        Overlay::Rectangle { anchor, offset, size: extent, color: DARK },
        Overlay::Text { anchor, offset: offset + inward, size, color: PALE, text },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_between_words_and_inside_endless_ones() {
        assert_eq!(
            wrap("one two\tthree\r\nabcdefghijk", 7),
            ["one two", "three", "abcdefg", "hijk"]
        );
    }

    #[test]
    fn gauges_show_their_numbers_and_stay_in_their_frames() {
        let gauges = Gauges { shields: 180.0, energy: f32::NAN, fuel: 2.5, stores: Vec::new() };
        let mut overlay = Vec::new();
        Hud { gauges: Some(gauges), ..Hud::default() }.draw(&mut overlay);
        let (mut texts, mut widths) = (Vec::new(), Vec::new());
        for item in overlay {
            match item {
                Overlay::Text { text, .. } => texts.push(wrap(&text, 80).concat()),
                Overlay::Rectangle { size, color, .. } if color.w == 1.0 => widths.push(size.x),
                _ => {}
            }
        }
        assert_eq!(texts, ["Burner 50", "Energy 0", "Shields 180"]);
        assert_eq!(widths, [BAR.x / 2.0, 0.0, BAR.x]);
    }
}
