//! A drawing as PNG.

use anyhow::{Context, Result};
use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::drawing::{Colour, Drawing, LETTER, Shape};

pub(super) fn png(drawing: &Drawing) -> Result<Vec<u8>> {
    let [width, height] = drawing.size;
    let mut pixmap = Pixmap::new(width, height).context("the map is too large")?;
    for shape in &drawing.shapes {
        match shape {
            Shape::Fill { outlines, colour } => {
                let Some(path) = path(outlines) else { continue };
                pixmap.fill_path(
                    &path,
                    &paint(*colour),
                    FillRule::Winding,
                    Transform::identity(),
                    None,
                );
            }
            Shape::Stroke { lines, colour, width } => {
                let Some(path) = path(lines) else { continue };
                let stroke =
                    Stroke { width: *width, line_join: LineJoin::Round, ..Stroke::default() };
                pixmap.stroke_path(&path, &paint(*colour), &stroke, Transform::identity(), None);
            }
            Shape::Text { at, text, colour } => {
                for (index, letter) in text.chars().enumerate() {
                    draw_letter(
                        &mut pixmap,
                        at.round() + Vec2::X * LETTER * index as f32,
                        letter,
                        *colour,
                    );
                }
            }
        }
    }
    Ok(pixmap.encode_png()?)
}

fn paint([red, green, blue, opacity]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn path(lines: &[Vec<Vec2>]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (index, at) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        if index == 0 { path.move_to(at.x, at.y) } else { path.line_to(at.x, at.y) }
    }
    path.finish()
}

fn draw_letter(pixmap: &mut Pixmap, at: Vec2, letter: char, [red, green, blue, _]: Colour) {
    let raster = |letter| get_raster(letter, FontWeight::Bold, RasterHeight::Size16);
    let Some(glyph) = raster(letter).or_else(|| raster('?')) else { return };
    for (y, row) in glyph.rows().enumerate() {
        for (x, &coverage) in row.iter().enumerate().filter(|(_, coverage)| **coverage > 0) {
            if let Some(pixel) = Rect::from_xywh(at.x + x as f32, at.y + y as f32, 1.0, 1.0) {
                pixmap.fill_rect(
                    pixel,
                    &paint([red, green, blue, coverage]),
                    Transform::identity(),
                    None,
                );
            }
        }
    }
}
