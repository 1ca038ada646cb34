//! Small levels with textures of known colours, and pictures of them without gamma.

use std::sync::{Arc, LazyLock};

use adit_assets::GameData;
use adit_builder::{Builder, Shape};
use adit_formats::image::{self, PixelFormat};
use adit_formats::table::{Table, TextureFlags, TexturePage};
use adit_level::{Level, LightmapPage, LightmapPatch};
use adit_render::{Gpu, Image, Renderer, Settings};
use adit_scene::{Camera, Scene};
use adit_vfs::{Mount, Vfs};
use glam::{Mat3, Vec2, Vec3, vec3};

pub(crate) const SIZE: [u32; 2] = [64, 48];
pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const WHITE: [u8; 4] = [255; 4];
pub(crate) const BLACK: [u8; 4] = [0, 0, 0, 255];

pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// Game data in the making. It starts with plain textures named after their colours.
pub(crate) struct Props {
    pub(crate) table: Table,
    pub(crate) files: Vec<(String, Vec<u8>)>,
}

impl Props {
    pub(crate) fn new() -> Self {
        let mut props = Self { table: Table::default(), files: Vec::new() };
        for (name, color) in
            [("red", RED), ("green", GREEN), ("blue", BLUE), ("white", WHITE), ("black", BLACK)]
        {
            props.texture(name, TextureFlags::empty(), |_| color);
        }
        props
    }

    pub(crate) fn texture(
        &mut self,
        name: &str,
        flags: TextureFlags,
        paint: impl Fn(Vec2) -> [u8; 4],
    ) -> &mut TexturePage {
        self.page(name, "ogf", flags, picture(PixelFormat::Argb1555, paint).to_bytes().unwrap())
    }

    pub(crate) fn page(
        &mut self,
        name: &str,
        extension: &str,
        flags: TextureFlags,
        file: Vec<u8>,
    ) -> &mut TexturePage {
        let image = format!("{name}.{extension}");
        self.files.push((image.clone(), file));
        self.table.textures.push(TexturePage {
            name: name.into(),
            image,
            flags,
            ..Default::default()
        });
        self.table.textures.last_mut().unwrap()
    }

    pub(crate) fn renderer(&self, level: Level) -> Renderer {
        let mut files = self.files.clone();
        files.push(("table.gam".into(), self.table.to_bytes().unwrap()));
        let mount =
            Mount::from_bytes("props.hog", adit_formats::hog::pack(files).unwrap()).unwrap();
        let data = GameData::new(Vfs::from_iter([mount]), ["none.gam"]);
        Renderer::new(&GPU, Arc::new(level), Arc::new(data)).unwrap()
    }
}

pub(crate) fn picture(format: PixelFormat, paint: impl Fn(Vec2) -> [u8; 4]) -> image::Image {
    let pixels: Vec<_> =
        (0..256).map(|at| paint(Vec2::new((at % 16) as f32, (at / 16) as f32) / 16.0)).collect();
    image::Image::from_rgba("picture", format, 16, 16, &pixels).unwrap()
}

/// A room 40 wide and high around the z axis.
pub(crate) fn tube(from: f32, to: f32, texture: &str) -> Shape {
    Shape::cuboid(vec3(-20.0, -20.0, from), vec3(20.0, 20.0, to), texture)
}

/// Rooms 40 long along +z from the origin, joined by open portals.
pub(crate) fn corridor(textures: &[&str]) -> Builder {
    let mut builder = Builder::new("Corridor");
    let starts = (0..).map(|room| 40.0 * room as f32);
    let rooms: Vec<_> =
        starts.zip(textures).map(|(z, texture)| builder.room(tube(z, z + 40.0, texture))).collect();
    builder.join_in_turn(&rooms);
    builder
}

/// A square across the z axis that faces -z.
pub(crate) fn square(half: f32, z: f32) -> [Vec3; 4] {
    [vec3(-half, half, z), vec3(half, half, z), vec3(half, -half, z), vec3(-half, -half, z)]
}

/// Lights every face with one grey, of 31 steps.
pub(crate) fn light_evenly(level: &mut Level, grey: u16) {
    let texels = vec![0x8000 | (grey * 0x421); 4];
    level.lightmaps.pages = vec![LightmapPage { width: 2, height: 2, texels }];
    level.lightmaps.patches = vec![LightmapPatch::default()];
    for (_, room) in level.rooms.iter_mut() {
        room.faces.iter_mut().for_each(|face| face.lightmap = Some(0));
    }
}

/// Looking along +z from a point on that axis.
pub(crate) fn scene_at(z: f32, room: usize) -> Scene {
    Scene::new(Camera::new(Vec3::Z * z, Mat3::IDENTITY, Some(room)))
}

/// Settings without gamma, and with a background that nothing else has.
pub(crate) fn linear() -> Settings {
    let mut settings = Settings::default();
    (settings.gamma, settings.background) = (1.0, vec3(1.0, 0.0, 1.0));
    settings
}

pub(crate) fn shoot(renderer: &mut Renderer, scene: &Scene) -> Image {
    renderer.capture(scene, &linear(), SIZE).unwrap()
}

pub(crate) fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.pixels[(y * image.width + x) as usize]
}

pub(crate) fn middle(image: &Image) -> [u8; 4] {
    pixel(image, image.width / 2, image.height / 2)
}

pub(crate) fn count(image: &Image, color: [u8; 4]) -> usize {
    image.pixels.iter().filter(|&&pixel| pixel == color).count()
}

pub(crate) fn shows_background(image: &Image) -> bool {
    count(image, [255, 0, 255, 255]) > 0
}

/// How many pixels differ by more than rounding.
pub(crate) fn differences(a: &Image, b: &Image) -> usize {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
    a.pixels.iter().zip(&b.pixels).filter(differs).count()
}

#[track_caller]
pub(crate) fn assert_color(found: [u8; 4], expected: [f32; 3]) {
    let close = found
        .iter()
        .zip(expected)
        .all(|(&found, expected)| (f32::from(found) - 255.0 * expected).abs() < 4.0);
    assert!(close, "{found:?} is not {expected:?}");
}
