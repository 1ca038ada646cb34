//! A mission's own tables: their pages, and the files that those name.

use adit_assets::GameData;
use adit_bytes::FileKind;
use adit_formats::image::{Animation, Image};
use adit_formats::model::Model;
use adit_formats::table::{
    Battery, DoorPage, GenericPage, ShipPage, Table, TextureFlags, TexturePage, WeaponFlags,
    WeaponPage, named,
};
use adit_formats::wave::Wave;
use adit_level::Severity;
use adit_vfs::{File, Package, names};

use crate::supply::{Need, Page, Supply, image_of, with_extension};
use crate::{Finding, Report};

const BAD_PAGE: &str = "bad-page";
/// The game reads these from whichever mount is on top.
pub(crate) const GAME_TABLES: [&str; 3] = ["table.gam", "extra.gam", "table.loc"];

/// What the game has room for.
mod most {
    pub(super) const TEXTURE_SIDE: usize = 256;
    pub(super) const FRAMES: usize = 50;
    pub(super) const SUBMODELS: usize = 30;
    pub(super) const MODEL_TEXTURES: usize = 35;
    pub(super) const SUBMODEL_VERTICES: usize = 2500;
}

/// Checks the pages of a package's own tables, and every file and page that they name.
pub fn tables(package: &Package, data: &GameData) -> Report {
    let mut supply = Supply::new(data);
    for file in own_tables(package) {
        supply.asker = Some(file.to_string());
        let Some(table) = supply.parse(&file, BAD_PAGE, Severity::Error, Table::parse) else {
            continue;
        };
        table.ships.iter().for_each(|page| supply.ship(page));
        table.weapons.iter().for_each(|page| supply.weapon(page));
        table.doors.iter().for_each(|page| supply.door(page));
        table.generics.iter().for_each(|page| supply.object(page));
        table.textures.iter().for_each(|page| supply.texture(page));
        for page in &table.sounds {
            let user = format!("sound {:?}", page.name);
            let wave = with_extension(&page.file, "wav");
            if let Some(file) = supply.file(&user, &wave, Need::WANTED) {
                supply.parse(&file, "file", Severity::Warning, Wave::parse);
            }
        }
        let (pages, limit) = (data.pages(), |what| format!("{what} in all tables"));
        supply.limit(
            &file,
            pages.textures.len(),
            adit_level::limits::TEXTURE_NAMES,
            &limit("textures"),
        );
        supply.limit(
            &file,
            pages.generics.len(),
            adit_level::limits::GENERIC_NAMES,
            &limit("objects"),
        );
        supply.limit(&file, pages.doors.len(), adit_level::limits::DOOR_NAMES, &limit("doors"));
    }
    // A mission may also replace the image of one of the game's textures.
    let images = data.pages().textures.iter().map(image_of);
    for image in images.filter(|image| package.mount().find(image).is_some()) {
        supply.image("a texture", &image, Need::WANTED);
    }
    supply.finish()
}

fn own_tables(package: &Package) -> Vec<File> {
    let mount = package.mount();
    // A folder with these tables may be the game itself.
    let is_mission = names::has_extension(mount.name(), "mn3");
    let hiding = GAME_TABLES.iter().filter(|_| is_mission).filter_map(|name| mount.find(name));
    let mut files: Vec<File> = hiding.filter(|file| file.size() > 0).collect();
    for file in package.tables().iter().filter_map(|name| mount.find(name)) {
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

impl Supply<'_> {
    fn limit(&mut self, file: &File, count: usize, limit: usize, what: &str) {
        if count > limit {
            let message = format!("{count} {what} exceed the game's limit of {limit}");
            self.add(Finding::error("game-limit", message).in_file(file));
        }
    }

    /// A field without which the game stops.
    fn require(&mut self, user: &str, value: &str, what: &str) {
        if named(value).is_none() {
            self.add(Finding::error(
                BAD_PAGE,
                format!("{user} has no {what}, which crashes the game"),
            ));
        }
    }

    /// A page that is only drawn wrong without its image.
    fn want_image(&mut self, user: &str, name: &str) {
        if named(name).is_none() {
            self.add(Finding::warning(BAD_PAGE, format!("{user} has no image")));
        }
    }

    fn main_model(&mut self, user: &str, name: &str) -> Option<Model> {
        self.require(user, name, "model");
        self.model(user, name)
    }

    fn image(&mut self, user: &str, name: &str, need: Need) {
        let Some(file) = self.file(user, name, need) else { return };
        let frames =
            self.parse(&file, "file", Severity::Warning, |bytes| match FileKind::of(bytes) {
                FileKind::Oaf => Ok(Animation::parse(bytes)?.map(|animation| animation.frames)),
                _ => Ok(Image::parse(bytes)?.map(|image| vec![image])),
            });
        let frames = frames.unwrap_or_default();
        let side = frames.iter().map(|frame| frame.width().max(frame.height())).max().unwrap_or(0);
        self.limit(&file, side as usize, most::TEXTURE_SIDE, "texels along a texture's side");
        self.limit(&file, frames.len(), most::FRAMES, "frames of an animation");
    }

    fn model(&mut self, user: &str, name: &str) -> Option<Model> {
        let file = self.file(user, name, Need::VITAL)?;
        let model = self.parse(&file, "file", Severity::Error, Model::parse)?;
        let vertices = model.submodels.iter().map(|part| part.vertices.len()).max().unwrap_or(0);
        self.limit(&file, model.submodels.len(), most::SUBMODELS, "submodels");
        self.limit(&file, model.textures.len(), most::MODEL_TEXTURES, "textures of a model");
        self.limit(&file, vertices, most::SUBMODEL_VERTICES, "vertices of a submodel");
        let data = self.data;
        let without_page =
            |name: &&String| data.texture_page(&data.model_texture(name).page.name).is_none();
        self.pages(
            "missing-file",
            file.name(),
            Page::Texture,
            model.textures.iter().filter(without_page),
        );
        Some(model)
    }

    /// Each system has its own kind of module, so any will do.
    fn module(&mut self, user: &str, name: &str) {
        self.refuse_disk_path(user, &with_extension(name, "dll"), Need::WANTED);
        let exists = |extension| self.data.vfs().find(&with_extension(name, extension)).is_some();
        if !["dll", "so", "dylib"].into_iter().any(exists) {
            self.file(user, &with_extension(name, "dll"), Need::WANTED.borrowed());
        }
    }

    fn battery(&mut self, user: &str, battery: &Battery) {
        let guns = battery.steps_in_use().iter().fold(0, |all, step| all | step.gun_mask);
        let fired = (0..).zip(&battery.weapons).filter(|(gun, _)| guns >> gun & 1 == 1);
        self.pages(BAD_PAGE, user, Page::Weapon, fired.map(|(_, name)| name));
        let steps = if guns == 0 { 0 } else { battery.steps_in_use().len() };
        self.pages(BAD_PAGE, user, Page::Sound, &battery.sounds[..steps]);
    }

    fn texture(&mut self, page: &TexturePage) {
        let (user, has) = (format!("texture {:?}", page.name), |flag| page.flags.contains(flag));
        if page.procedural.is_none() {
            self.want_image(&user, &page.image);
        }
        self.image(&user, &image_of(page), Need::WANTED);
        let destroyed = has(TextureFlags::DESTROYABLE).then_some(&page.destroyed);
        self.pages(BAD_PAGE, &user, Page::Texture, destroyed);
        self.pages(BAD_PAGE, &user, Page::Sound, [&page.sound]);
    }

    fn weapon(&mut self, page: &WeaponPage) {
        let user = format!("weapon {:?}", page.name);
        self.require(&user, &page.hud_image, "HUD image");
        self.file(&user, &page.hud_image, Need::VITAL.borrowed());
        if page.flags.intersects(WeaponFlags::LOOK_IS_IMAGE | WeaponFlags::LOOK_IS_ANIMATION) {
            self.want_image(&user, &page.look);
            self.image(&user, &page.look, Need::WANTED);
        } else {
            self.main_model(&user, &page.look);
        }
        let textures =
            [&page.particle, &page.explosion_image, &page.smoke_image, &page.scorch_image];
        let sounds =
            [&page.impact_sound, &page.flight_sound, &page.damage_sound, &page.bounce_sound];
        self.pages(BAD_PAGE, &user, Page::Texture, textures);
        self.pages(BAD_PAGE, &user, Page::Sound, sounds);
        self.pages(BAD_PAGE, &user, Page::Weapon, [&page.child_weapon, &page.other_child_weapon]);
        self.pages(BAD_PAGE, &user, Page::Object, [&page.child_object]);
    }

    fn ship(&mut self, page: &ShipPage) {
        const ATTACH_POINTS: usize = 3;
        let user = format!("ship {:?}", page.name);
        self.require(&user, &page.cockpit, "cockpit");
        self.file(&user, &page.cockpit, Need::VITAL.borrowed());
        self.file(&user, &page.hud, Need::WANTED.borrowed());
        let points = self.main_model(&user, &page.model).map(|model| model.attachments.len());
        if let Some(points @ ..ATTACH_POINTS) = points {
            let message =
                format!("{user} has {points} attach points, and the game uses {ATTACH_POINTS}");
            self.add(Finding::warning(BAD_PAGE, message));
        }
        for model in [&page.dying_model, &page.medium_model, &page.low_model] {
            self.model(&user, model);
        }
        page.slots.iter().for_each(|slot| self.battery(&user, &slot.battery));
    }

    fn door(&mut self, page: &DoorPage) {
        let user = format!("door {:?}", page.name);
        self.main_model(&user, &page.model);
        self.module(&user, &page.script_module);
        self.pages(BAD_PAGE, &user, Page::Sound, [&page.opening_sound, &page.closing_sound]);
    }

    fn object(&mut self, page: &GenericPage) {
        let user = format!("object {:?}", page.name);
        self.main_model(&user, &page.model);
        for model in [&page.medium_model, &page.low_model] {
            self.model(&user, model);
        }
        self.module(&user, &page.script_module);
        let sounds =
            [&page.ambient_sound, &page.explosion_sound].into_iter().chain(&page.ai_sounds);
        self.pages(
            BAD_PAGE,
            &user,
            Page::Sound,
            sounds.chain(page.animation_sounds.as_flattened()),
        );
        self.pages(BAD_PAGE, &user, Page::Object, page.drops.iter().map(|drop| &drop.object));
        page.batteries.iter().for_each(|battery| self.battery(&user, battery));
    }
}
