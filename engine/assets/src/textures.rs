//! Textures: a page, and the frames of its image file.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use adit_bytes::{FileKind, Parsed};
use adit_formats::image::{Animation, Image, PixelFormat};
use adit_formats::table::{TextureFlags, TexturePage, named};
use adit_vfs::names;

use crate::GameData;
use crate::cache::Cache;

/// The game's built-in texture 0, which levels name on faces that were never given one.
pub const SAMPLE_TEXTURE: &str = "SAMPLE TEXTURE";
/// Enough of an OGF to hold the name inside it.
const NAME_HEAD_SIZE: usize = 300;

/// A texture, ready to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// Its properties: those of a plain, opaque texture if no table has it.
    pub page: TexturePage,
    /// One image, or the frames of its animation. Empty if there is none to be had.
    pub frames: Arc<[Image]>,
}

impl Texture {
    /// Whether it has no image, so that a stand-in must be drawn.
    pub fn is_stand_in(&self) -> bool {
        self.frames.is_empty()
    }
}

/// What a texture means for moving and seeing through a face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureTraits {
    /// It is glass that breaks.
    pub breakable: bool,
    /// It is a force field.
    pub force_field: bool,
    /// It is additive, translucent or cut out.
    pub see_through: bool,
    /// It stops nothing.
    pub fly_through: bool,
}

/// From the name of an image, in lower case, to the first texture page that shows it.
type ImageIndex = OnceLock<HashMap<String, usize>>;

#[derive(Default)]
pub(crate) struct Caches {
    by_page: Cache<Arc<Texture>>,
    by_model_name: Cache<Arc<Texture>>,
    frames: Cache<Arc<[Image]>>,
    file_names: ImageIndex,
    frame_names: ImageIndex,
    embedded_names: ImageIndex,
}

impl Caches {
    pub(crate) fn missing(&self) -> Vec<String> {
        let mut names =
            self.by_page.names_where(|texture| texture.is_stand_in() && !is_fire(&texture.page));
        let unresolved = |texture: &Arc<Texture>| texture.page.image.is_empty();
        names.extend(self.by_model_name.names_where(unresolved));
        names
    }
}

impl GameData {
    /// The texture that a level, or a field of another page, calls `name`.
    pub fn texture(&self, name: &str) -> Arc<Texture> {
        self.textures.by_page.get(name, || {
            let Some(page) = self.texture_page(name) else {
                if !names::same(name, SAMPLE_TEXTURE) {
                    self.note_no_page("texture", name);
                }
                return without_page(name, String::new(), Arc::default());
            };

            let file = self
                .image_file(page)
                .filter(|file| !is_fire(page) || self.vfs.find(file).is_some());
            let frames = file.map(|file| self.frames(&file)).unwrap_or_default();
            Arc::new(Texture { page: page.clone(), frames })
        })
    }

    /// The texture that a model calls `name`. Models name the image first, and the page second.
    pub fn model_texture(&self, name: &str) -> Arc<Texture> {
        self.textures.by_model_name.get(name, || {
            let file = format!("{}.ogf", names::bare(name));
            match self.page_showing(&file, name) {
                Some(page) => self.texture(&page.name),
                // A model being looked at by itself has its images, but no table.
                None if self.vfs.find(&file).is_some() => {
                    let frames = self.frames(&file);
                    without_page(name, if frames.is_empty() { String::new() } else { file }, frames)
                }
                None => {
                    self.note_no_page("model texture", name);
                    without_page(name, String::new(), Arc::default())
                }
            }
        })
    }

    /// What the texture `name` means for the BOA, or `None` if only the game's table could tell.
    ///
    /// With that table mounted, a name that it lacks is solid, as in the game.
    pub fn texture_traits(&self, name: &str) -> Option<TextureTraits> {
        let Some(page) = self.texture_page(name) else {
            return self.has_game_table().then(TextureTraits::default);
        };
        let has = |flag| page.flags.contains(flag);
        // In a 4444 image alpha is shininess, so nothing is cut out.
        let is_4444 = || {
            self.texture(name).frames.first().is_some_and(|f| f.format() == PixelFormat::Argb4444)
        };
        Some(TextureTraits {
            breakable: has(TextureFlags::BREAKABLE),
            force_field: has(TextureFlags::FORCE_FIELD),
            see_through: has(TextureFlags::ADDITIVE)
                || page.opacity < 1.0
                || (has(TextureFlags::CUT_OUT) && !is_4444()),
            fly_through: has(TextureFlags::FLY_THROUGH),
        })
    }

    /// The one image of an OGF or TGA file, or the frames of an OAF. Empty if it cannot be had.
    pub fn frames(&self, file: &str) -> Arc<[Image]> {
        let size = |frames: &Vec<Image>| {
            frames.iter().flat_map(Image::stored_levels).map(|level| size_of_val(&level[..])).sum()
        };
        let Some(file) = named(names::bare(file)) else { return Arc::default() };
        let load = || self.load(file, parse_frames, size).unwrap_or_default().into();
        self.textures.frames.get(file, load)
    }

    /// The game opens a still image as an OGF whatever extension the page gives it.
    fn image_file(&self, page: &TexturePage) -> Option<String> {
        let stated = named(names::bare(&page.image))?;
        let extension = if page.flags.contains(TextureFlags::ANIMATED) { "oaf" } else { "ogf" };
        let usual = format!("{}.{extension}", names::stem(stated));
        let only_as_stated = self.vfs.find(&usual).is_none() && self.vfs.find(stated).is_some();
        Some(if only_as_stated { stated.to_owned() } else { usual })
    }

    /// Names inside files cost a read of every file to learn, so they are tried only when needed.
    fn page_showing(&self, image: &str, name: &str) -> Option<&TexturePage> {
        let Caches { file_names, frame_names, embedded_names, .. } = &self.textures;
        let of_kind = |file: &str, extension| {
            self.vfs.find(file).filter(|file| names::has_extension(file.name(), extension))
        };
        let of_frames = |file: String| {
            let bytes = of_kind(&file, "oaf").and_then(|file| file.read().ok());
            let animation = bytes.and_then(|bytes| Animation::parse(&bytes).ok());
            let frames = animation.map(|parsed| parsed.value.frames).unwrap_or_default();
            frames.iter().map(|frame| frame.name().to_owned()).collect()
        };
        let embedded = |file: String| {
            let head = of_kind(&file, "ogf").and_then(|file| file.head(NAME_HEAD_SIZE).ok());
            Vec::from_iter(head.and_then(|head| Image::embedded_name(&head)))
        };
        self.look_up(file_names, image, |file| vec![file])
            .or_else(|| self.look_up(frame_names, image, of_frames))
            .or_else(|| self.texture_page(name))
            .or_else(|| self.look_up(embedded_names, image, embedded))
    }

    fn look_up(
        &self,
        index: &ImageIndex,
        image: &str,
        names_in: impl Fn(String) -> Vec<String>,
    ) -> Option<&TexturePage> {
        let pages = self.tables.textures.all();
        let index = index.get_or_init(|| {
            let (mut index, mut seen) = (HashMap::new(), std::collections::HashSet::new());
            for (number, page) in pages.iter().enumerate() {
                let file = self.image_file(page).filter(|file| seen.insert(names::fold(file)));
                for name in file.into_iter().flat_map(&names_in) {
                    index.entry(names::fold(&name)).or_insert(number);
                }
            }
            index
        });
        index.get(&names::fold(image)).map(|&number| &pages[number])
    }
}

/// A fire needs no image: it is made from its palette and emitters.
fn is_fire(page: &TexturePage) -> bool {
    page.procedural.is_some() && !page.flags.contains(TextureFlags::WATER_PROCEDURAL)
}

fn without_page(name: &str, image: String, frames: Arc<[Image]>) -> Arc<Texture> {
    let page = TexturePage { name: name.to_owned(), image, ..TexturePage::default() };
    Arc::new(Texture { page, frames })
}

fn parse_frames(bytes: &[u8]) -> adit_bytes::Result<Parsed<Vec<Image>>> {
    Ok(if FileKind::of(bytes) == FileKind::Oaf {
        Animation::parse(bytes)?.map(|animation| animation.frames)
    } else {
        Image::parse(bytes)?.map(|image| vec![image])
    })
}
