//! A drawing as SVG.

use adit_bytes::text::markup;
use glam::Vec2;

use super::drawing::{Colour, Drawing, LETTER, Shape};

pub(super) fn text(drawing: &Drawing) -> String {
    let [width, height] = drawing.size;
    let shapes: String = drawing.shapes.iter().map(element).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"11.6\" \
         font-weight=\"bold\" stroke-linejoin=\"round\">\n{shapes}</svg>\n"
    )
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Fill { outlines, colour } => {
            format!("<path {} d=\"{}\"/>\n", paint("fill", *colour), path(outlines))
        }
        Shape::Stroke { lines, colour, width } => {
            let (paint, path) = (paint("stroke", *colour), path(lines));
            format!("<path fill=\"none\" {paint} stroke-width=\"{width}\" d=\"{path}\"/>\n")
        }
        Shape::Text { at, text, colour } => {
            let (paint, baseline) = (paint("fill", *colour), at.y + LETTER.y * 0.75);
            format!("<text x=\"{:.1}\" y=\"{baseline:.1}\" {paint}>{}</text>\n", at.x, markup(text))
        }
    }
}

fn paint(kind: &str, [red, green, blue, opacity]: Colour) -> String {
    let opacity = f32::from(opacity) / 255.0;
    format!("{kind}=\"#{red:02x}{green:02x}{blue:02x}\" {kind}-opacity=\"{opacity:.2}\"")
}

fn path(lines: &[Vec<Vec2>]) -> String {
    let step = |(index, at): (usize, &Vec2)| {
        format!("{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, at.x, at.y)
    };
    lines.iter().flat_map(|line| line.iter().enumerate()).map(step).collect()
}
