//! A page of labelled rows in the middle of the view.

use adit_game::hud::panel;
use adit_scene::{Anchor, Overlay};
use glam::Vec2;

pub(crate) struct Row(String, String);

impl Row {
    pub(crate) fn new(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self(label.into(), value.into())
    }

    pub(crate) fn slider(label: &str, value: String, _share: f32) -> Self {
        Self::new(label, value)
    }

    pub(crate) fn heading(text: &str) -> Self {
        Self::new(text.to_uppercase(), "")
    }
}

pub(crate) struct Page {
    title: String,
    rows: Vec<Row>,
    pub(crate) selected: Option<usize>,
    pub(crate) footer: String,
}

impl Page {
    pub(crate) fn new(title: &str, rows: Vec<Row>) -> Self {
        Self { title: title.into(), rows, selected: None, footer: String::new() }
    }

    pub(super) fn draw(&self, overlay: &mut Vec<Overlay>) {
        let mut text = format!("{}\n\n", self.title);
        for (index, Row(label, value)) in self.rows.iter().enumerate() {
            let mark = if self.selected == Some(index) { '>' } else { ' ' };
            text += &format!("{mark} {label:<34} {value}\n");
        }
        overlay.extend(panel(Anchor::Center, Vec2::ZERO, 15.0, text + "\n" + &self.footer));
    }
}
