//! Pages in the middle of the view: menus, results, the goals and the message log.

use adit_scene::{Anchor, Overlay};
use glam::{Vec2, Vec4, vec2};

use super::canvas::*;

const WIDTH: f32 = 440.0;
const PADDING: f32 = 16.0;
const ROW: f32 = 18.0;
const HEAD: f32 = 42.0;
const FOOT: f32 = 28.0;
const LEFT: (Anchor, Anchor) = (Anchor::Center, Anchor::Left);
const RIGHT: (Anchor, Anchor) = (Anchor::Center, Anchor::Right);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Entry,
    Slider(f32),
    Heading,
    Text,
}

/// A row of a [`Page`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    kind: Kind,
    label: String,
    value: String,
}

impl Row {
    /// A label on the left, with a value on the right.
    pub fn new(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { kind: Kind::Entry, label: label.into(), value: value.into() }
    }

    /// The same, with a bar that is filled to a `share` between them.
    pub fn slider(label: impl Into<String>, value: impl Into<String>, share: f32) -> Self {
        Self { kind: Kind::Slider(share), ..Self::new(label, value) }
    }

    /// The title of the rows that follow.
    pub fn heading(text: impl Into<String>) -> Self {
        Self { kind: Kind::Heading, ..Self::new(text, "") }
    }

    /// A paragraph, which takes as many lines as it needs.
    pub fn text(text: impl Into<String>) -> Self {
        Self { kind: Kind::Text, ..Self::new(text, "") }
    }

    fn draw(&self, canvas: &mut Canvas<'_>, half_width: f32, y: f32, is_selected: bool) {
        const BAR: Vec2 = vec2(120.0, 6.0);
        const VALUE_WIDTH: f32 = 50.0;
        let (left, right) = (vec2(-half_width, y), vec2(half_width, y));
        if is_selected {
            let (corner, width) = (left - vec2(PADDING, ROW) / 2.0, 2.0 * half_width + PADDING);
            canvas.fill(Anchor::Center, corner, vec2(width, ROW), GREEN.with_w(0.22));
            canvas.fill(Anchor::Center, corner, vec2(2.5, ROW), GREEN);
        }
        let color = match self.kind {
            Kind::Heading => YELLOW,
            Kind::Text => GREY,
            _ if is_selected => Vec4::ONE,
            _ => PALE,
        };
        let room = columns(2.0 * half_width, TEXT);
        let value = cut(&self.value, room / 2);
        let label = cut(&self.label, room - value.chars().count() - usize::from(!value.is_empty()));
        canvas.label(LEFT, left, TEXT, color, &label);
        canvas.label(RIGHT, right, TEXT, GREEN, &value);
        if let Kind::Slider(share) = self.kind {
            let corner = right - vec2(VALUE_WIDTH + BAR.x, BAR.y / 2.0);
            canvas.meter(Anchor::Center, corner, BAR, share, GREEN);
        }
    }
}

/// A page of rows, over a dimmed view. One that is too long scrolls.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// What stands at the top.
    pub title: String,
    /// The rows.
    pub rows: Vec<Row>,
    /// The row that is lit up, and kept in view.
    pub selected: Option<usize>,
    /// The first line to show, if no row is selected. See [`Self::scroll_by`].
    pub scroll: usize,
    /// A line at the bottom, such as the keys to press.
    pub footer: String,
}

impl Page {
    /// A page with no row selected.
    pub fn new(title: impl Into<String>, rows: Vec<Row>) -> Self {
        Self { title: title.into(), rows, ..Self::default() }
    }

    /// Scrolls by some lines, but not beyond the ends of the page on a `picture` of that size.
    pub fn scroll_by(&mut self, lines: isize, picture: [u32; 2]) {
        let (half_width, room) = Self::room_on(&Canvas::new(&mut Vec::new(), picture));
        let last = self.lines(half_width).len().saturating_sub(room);
        self.scroll = self.scroll.min(last).saturating_add_signed(lines).min(last);
    }

    /// Half of the width for rows, and how many lines fit.
    fn room_on(canvas: &Canvas<'_>) -> (f32, usize) {
        let room = canvas.size - 2.0 * MARGIN;
        (WIDTH.min(room.x) / 2.0 - PADDING, ((room.y - HEAD - FOOT) / ROW) as usize)
    }

    /// Each line, with the index of its row.
    fn lines(&self, half_width: f32) -> Vec<(usize, Row)> {
        let split = |(index, row): (usize, &Row)| match row.kind {
            Kind::Text => {
                let lines = wrap(&row.label, columns(2.0 * half_width, TEXT) - 2).into_iter();
                lines.map(|line| (index, Row::text(format!("  {line}")))).collect()
            }
            _ => vec![(index, row.clone())],
        };
        self.rows.iter().enumerate().flat_map(split).collect()
    }

    /// Adds it to an overlay, laid out for a picture of 640 by 480 pixels or more.
    pub fn draw(&self, overlay: &mut Vec<Overlay>) {
        self.draw_on(overlay, USUAL_PICTURE);
    }

    /// Adds it to the overlay of a `picture` of this width and height in pixels.
    pub fn draw_on(&self, overlay: &mut Vec<Overlay>, picture: [u32; 2]) {
        let canvas = &mut Canvas::new(overlay, picture);
        let (half_width, room) = Self::room_on(canvas);
        let lines = self.lines(half_width);
        let shown = lines.len().min(room);
        let selected = lines.iter().position(|&(row, _)| Some(row) == self.selected);
        let first = selected.map_or(self.scroll, |line| line.saturating_sub(shown / 2));
        let first = first.min(lines.len() - shown);

        let size = vec2(2.0 * (half_width + PADDING), HEAD + shown as f32 * ROW + FOOT);
        let top = -size.y / 2.0;
        // Wide enough for a picture of any shape.
        let veil = canvas.size * vec2(8.0, 1.0);
        canvas.fill(Anchor::Center, -veil / 2.0, veil, Vec4::W * 0.45);
        canvas.plate(Anchor::Center, -size / 2.0, size, GREEN);
        let title = cut(&self.title, columns(2.0 * half_width, LARGE));
        canvas.label(LEFT, vec2(-half_width, top + 19.0), LARGE, GREEN, &title);
        let rule = vec2(2.0 * half_width, 1.0);
        canvas.fill(Anchor::Center, vec2(-half_width, top + HEAD - 8.0), rule, GREEN.with_w(0.4));
        for (place, (row, line)) in lines[first..][..shown].iter().enumerate() {
            let y = top + HEAD + (place as f32 + 0.5) * ROW;
            line.draw(canvas, half_width, y, Some(*row) == self.selected);
        }
        if shown < lines.len() {
            let per_line = shown as f32 * ROW / lines.len() as f32;
            let corner = vec2(size.x / 2.0 - 6.0, top + HEAD + first as f32 * per_line);
            canvas.fill(Anchor::Center, corner, vec2(2.5, shown as f32 * per_line), GREEN);
        }
        let footer = cut(&self.footer, columns(2.0 * half_width, SMALL));
        canvas.label(RIGHT, vec2(half_width, -top - FOOT / 2.0), SMALL, GREY, &footer);
    }
}
