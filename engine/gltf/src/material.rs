//! Materials, and the images that they show.

use adit_assets::Texture;
use adit_formats::image::{PixelFormat, RgbaLevel};
use adit_formats::table::TextureFlags;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::Document;

/// The game multiplies colours as they are displayed, and glTF multiplies linear ones.
fn linear(channel: u8) -> f32 {
    (f32::from(channel) / 255.0).powf(2.2)
}

/// A page of baked light.
pub(crate) struct Lightmap {
    pub(crate) name: String,
    pub(crate) image: RgbaLevel,
}

impl Lightmap {
    /// A place on it, and the light there at full brightness.
    pub(crate) fn at(&self, uv: Vec2) -> (Vec2, Vec3) {
        let RgbaLevel { width, height, pixels } = &self.image;
        let uv = uv.max(Vec2::ZERO).min(Vec2::ONE);
        let [x, y] = [(uv.x, *width), (uv.y, *height)]
            .map(|(share, side)| ((share * side as f32) as u32).min(side - 1));
        let [red, green, blue, _] = pixels[(y * width + x) as usize].map(linear);
        // Dim texels have too few steps for a hue, so a little white is mixed in.
        let light = Vec3::new(red, green, blue) + 0.01;
        (uv, light / light.max_element())
    }

    fn brightness(&self) -> RgbaLevel {
        let grey = |&[red, green, blue, _]: &[u8; 4]| {
            let value = (linear(red.max(green).max(blue)) * 255.0).round() as u8;
            [value, value, value, u8::MAX]
        };
        RgbaLevel { pixels: self.image.pixels.iter().map(grey).collect(), ..self.image }
    }
}

fn png(image: &RgbaLevel) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

fn matte(name: &str, colour: [f32; 4]) -> Value {
    json!({ "name": name, "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 } })
}

/// A muted colour that is always the same for a name.
fn stand_in(name: &str) -> [f32; 4] {
    let hash =
        name.bytes().fold(7_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let [red, green, blue, _] = hash.to_le_bytes().map(|byte| linear(160 + byte / 4));
    [red, green, blue, 1.0]
}

impl Document {
    fn texture(&mut self, name: String, image: impl FnOnce() -> RgbaLevel) -> usize {
        self.shared("textures", name.clone(), |document| {
            let bytes = png(&image()).expect("the pixels fill the image, and memory takes them");
            let view = document.view(&bytes, None);
            let source = document.push(
                "images",
                json!({ "name": name, "mimeType": "image/png", "bufferView": view }),
            );
            json!({ "source": source })
        })
    }

    pub(crate) fn colour(&mut self, [red, green, blue]: [u8; 3]) -> usize {
        let name = format!("#{red:02x}{green:02x}{blue:02x}");
        self.shared("materials", name.clone(), |_| {
            matte(&name, [linear(red), linear(green), linear(blue), 1.0])
        })
    }

    /// The material for a texture whose image cannot be had.
    pub(crate) fn placeholder(&mut self, name: &str) -> usize {
        self.missing.insert(name.to_owned());
        self.shared("materials", name.to_owned(), |_| matte(name, stand_in(name)))
    }

    pub(crate) fn material(&mut self, texture: &Texture, lightmap: Option<&Lightmap>) -> usize {
        let page = &texture.page;
        let name = lightmap.map_or(page.name.clone(), |it| format!("{} ({})", page.name, it.name));
        self.shared("materials", name.clone(), |document| {
            let mut colour = if texture.is_stand_in() { stand_in(&page.name) } else { [1.0; 4] };
            // glTF cannot add light to what lies behind, and half cover comes nearest.
            let cover = if page.flags.contains(TextureFlags::ADDITIVE) { 0.5 } else { 1.0 };
            colour[3] = cover * page.opacity.clamp(0.0, 1.0);
            let mut material = matte(&name, colour);
            if let Some(frame) = texture.frames.first() {
                let mut image = frame.to_rgba();
                // In a 4444 image, alpha is shininess.
                if frame.format() == PixelFormat::Argb4444 {
                    image.pixels.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
                } else if image.pixels.iter().any(|pixel| pixel[3] == 0) {
                    material["alphaMode"] = "MASK".into();
                }
                let index = document.texture(format!("texture {}", page.name), || image);
                material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
            } else {
                document.missing.insert(page.name.clone());
            }
            if colour[3] < 1.0 {
                material["alphaMode"] = "BLEND".into();
            }
            if let Some(lightmap) = lightmap {
                let light = document.texture(lightmap.name.clone(), || lightmap.image.clone());
                let shade = document
                    .texture(format!("{} brightness", lightmap.name), || lightmap.brightness());
                material["occlusionTexture"] = json!({ "index": shade, "texCoord": 1 });
                material["extensions"] =
                    json!({ "MOZ_lightmap": { "index": light, "texCoord": 1, "intensity": 1 } });
                document.has_lightmaps = true;
            }
            material
        })
    }
}
