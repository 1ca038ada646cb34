//! Tests of the whole crate.

mod browser;
mod case;
mod compare;
mod cover;

use adit_regress::Picture;

fn painted(width: u32, height: u32, paint: impl Fn(u32, u32) -> [u8; 3]) -> Picture {
    let pixels = (0..width * height).map(|index| paint(index % width, index / width));
    Picture::new(width, height, pixels.collect()).unwrap()
}
