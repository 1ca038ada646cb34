//! Pictures of the game's images, texel for texel and without gamma.

use std::sync::Arc;

use adit_assets::GameData;
use adit_bytes::FileKind;
use adit_formats::image::{self, Animation};
use adit_render::Image;
use adit_vfs::File;
use anyhow::{Result, ensure};

use super::shot::{Shot, Viewpoint};

/// The most pixels that an image is enlarged to.
const MAX_PIXELS: u64 = 1 << 25;

/// An image, or the frames of an animation.
pub(crate) struct Still {
    frames: Arc<[image::Image]>,
    seconds_per_frame: f32,
}

impl Still {
    pub(super) fn of_file(file: &File, kind: FileKind) -> Result<Self> {
        let animation = match kind {
            FileKind::Oaf => file.parse(Animation::parse)?,
            _ => Animation::new(vec![file.parse(image::Image::parse)?]),
        };
        Ok(Self { frames: animation.frames.into(), seconds_per_frame: animation.seconds_per_frame })
    }

    pub(super) fn of_page(data: &GameData, name: &str) -> Result<Option<Self>> {
        let Some(page) = data.texture_page(name) else { return Ok(None) };
        let frames = data.texture(name).frames.clone();
        ensure!(!frames.is_empty(), "the page {name:?} has no usable image in {:?}", page.image);
        Ok(Some(Self { seconds_per_frame: page.cycle_time / frames.len() as f32, frames }))
    }

    pub(super) fn picture(&self, shot: &Shot) -> Result<Image> {
        ensure!(shot.viewpoint == Viewpoint::Default, "an image has no camera or player starts");
        let step = (shot.time / self.seconds_per_frame).floor() as i64;
        let texels = self.frames[step.rem_euclid(self.frames.len() as i64) as usize].to_rgba();
        let [width, height] = shot.size.unwrap_or([texels.width, texels.height]);
        ensure!(
            u64::from(width) * u64::from(height) <= MAX_PIXELS,
            "cannot draw {width}x{height} pixels: the most is {MAX_PIXELS}"
        );
        let nearest = |at: u32, of: u32, side: u32| {
            (u64::from(at) * u64::from(side) / u64::from(of)) as usize
        };
        let rows = (0..height)
            .map(|y| &texels.pixels[nearest(y, height, texels.height) * texels.width as usize..]);
        let pixels =
            rows.flat_map(|row| (0..width).map(|x| row[nearest(x, width, texels.width)])).collect();
        Ok(Image { width, height, pixels })
    }
}
