//! `adit check --report`: one web page, with a picture of each finding.

use adit_bytes::text::markup;
use adit_check::{Finding, view};
use adit_scene::{Camera, Scene};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::level::LevelReport;
use super::{Checked, camera_numbers};
use crate::picture::{self, LazyGpu, LevelView, Shot};
use crate::progress;

const SIZE: [u32; 2] = [400, 300];
/// More would make a page that browsers choke on.
const MOST_PICTURES: usize = 1000;
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>adit check</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { margin: 2em auto; max-width: 84em; padding: 0 1em; overflow-wrap: anywhere }
section { display: grid; gap: 1em; grid-template-columns: repeat(auto-fill, minmax(19em, 1fr)) }
figure { margin: 0; padding: .6em; border: 1px solid #8886; border-top: 4px solid #888 }
figure.error { border-top-color: #d33 } figure.warning { border-top-color: #d92 }
img { width: 100% } code { display: block; font-size: 80%; margin-top: .5em; user-select: all; word-break: break-all }
</style>
<h1>adit check</h1>
"#;

pub(super) fn html(all: &[Checked], strict: bool) -> String {
    let (mut page, gpu, mut pictures_left) = (HEAD.to_owned(), LazyGpu::default(), MOST_PICTURES);
    let paragraph = |text: String| format!("<p>{}</p>\n", markup(&text));
    for checked in all {
        if !checked.name.is_empty() {
            page += &format!("<h2>{}: {}</h2>\n", markup(&checked.name), checked.verdict(strict));
        }
        page.extend(checked.unreadable.iter().map(|error| paragraph(format!("error: {error:#}"))));
        page.extend(checked.what_was_not_judged(false).map(paragraph));
        page += &section(checked.findings.iter().map(|finding| figure(finding, None)));
        for level in &checked.levels {
            page += &format!("<h3>{}: {}</h3>\n", markup(&level.path), level.headline(strict));
            page.extend(level.advice().map(|advice| paragraph(format!("To fix: {advice}"))));
            let pictures = pictures(level, &gpu, &mut pictures_left).unwrap_or_else(|error| {
                log::warn!("the report has no pictures of {}: {error:#}", level.path);
                Vec::new()
            });
            let mut pictures = pictures.into_iter();
            page += &section(
                level.report.findings.iter().map(|it| figure(it, pictures.next().flatten())),
            );
        }
    }
    if pictures_left == 0 {
        page += &paragraph(format!("Only the first {MOST_PICTURES} findings have a picture."));
    }
    page + "</html>\n"
}

fn section(figures: impl Iterator<Item = String>) -> String {
    format!("<section>\n{}</section>\n", figures.collect::<String>())
}

fn figure(finding: &Finding, png: Option<Vec<u8>>) -> String {
    let (severity, kind, text) = (finding.severity, finding.kind, markup(&finding.to_string()));
    let image = png.map(|png| {
        format!(
            "<img alt=\"{kind}\" src=\"data:image/png;base64,{}\">",
            BASE64_STANDARD.encode(png)
        )
    });
    let file = finding.file.as_ref().map(|file| format!("{}: ", markup(file)));
    let options = camera_numbers(finding).map(|numbers| {
        let numbers: Vec<_> = numbers.iter().map(f64::to_string).collect();
        let room = finding.room.map(|room| format!(" --room {room}")).unwrap_or_default();
        let face = finding.face.map(|face| format!(" --highlight {face}")).unwrap_or_default();
        format!("<code>--camera={}{room}{face}</code>", numbers.join(","))
    });
    let [image, file, options] = [image, file, options].map(Option::unwrap_or_default);
    format!(
        "<figure class=\"{severity}\">{image}<figcaption><b>{severity}, {kind}</b><br>{file}{text}{options}</figcaption></figure>\n"
    )
}

/// A PNG for each finding of a level that has a camera.
fn pictures(level: &LevelReport, gpu: &LazyGpu, left: &mut usize) -> Result<Vec<Option<Vec<u8>>>> {
    let Some(loaded) = level.loaded.as_ref().filter(|_| *left > 0) else { return Ok(Vec::new()) };
    let mut stage = LevelView::new(gpu.get()?, loaded.clone())?;
    let shot = Shot { size: Some(SIZE), ..Shot::default() };
    let mut take = |finding: &Finding, camera: Camera| {
        let level = &loaded.level;
        let mut scene = Scene::at_rest(level, camera);
        scene.lines.extend(view::finding_marks(level, finding));
        picture::png_bytes(&stage.picture_of(&scene, &shot)?)
    };
    let bar = progress::bar(level.report.findings.len() as u64, "drawing");
    let pictures = bar.wrap_iter(level.report.findings.iter()).map(|finding| {
        let camera = finding.camera.filter(|_| *left > 0);
        *left -= usize::from(camera.is_some());
        camera.map(|camera| take(finding, camera)).transpose()
    });
    pictures.collect()
}
