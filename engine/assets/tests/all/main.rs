//! Tests of game data, on generated archives and on the game's 1.3 patch.

use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::image::{Animation, Image, PixelFormat};
use adit_formats::table::{DoorPage, SoundPage, Table, TextureFlags, TexturePage};
use adit_formats::wave::Wave;
use adit_vfs::{Mount, Vfs};

fn page(name: &str, image: &str, flags: TextureFlags) -> TexturePage {
    TexturePage { name: name.into(), image: image.into(), flags, ..TexturePage::default() }
}

fn table(textures: impl IntoIterator<Item = TexturePage>) -> Vec<u8> {
    let mut table = Table::default();
    table.textures.extend(textures);
    table.to_bytes().unwrap()
}

fn image(name: &str, format: PixelFormat) -> Image {
    Image::from_rgba(name, format, 1, 1, &[[255; 4]]).unwrap()
}

fn ogf(name: &str) -> Vec<u8> {
    image(name, PixelFormat::Argb1555).to_bytes().unwrap()
}

fn data<const N: usize>(files: [(&str, Vec<u8>); N]) -> GameData {
    let mount = Mount::from_bytes("all.hog", adit_formats::hog::pack(files).unwrap()).unwrap();
    GameData::new(Vfs::from_iter([mount]), ["mission.gam"])
}

#[test]
fn later_tables_replace_pages_in_the_games_order() {
    let pages = |pages: &[(&str, &str)]| {
        table(pages.iter().map(|(name, image)| page(name, image, TextureFlags::empty())))
    };
    let data = data([
        ("TABLE.GAM", pages(&[("a", "game"), ("A", "again"), ("b", "game"), ("c", "game")])),
        ("extra.gam", pages(&[("B", "patch"), ("b", "patch again"), ("c", "patch")])),
        ("mission.gam", pages(&[("C", "mission"), ("c", "again")])),
    ]);
    let images = ["a", "b", "c"].map(|name| &*data.texture_page(name).unwrap().image);
    assert_eq!(images, ["game", "patch again", "mission"]);
}

#[test]
fn only_the_games_own_table_speaks_for_unknown_textures() {
    let glass = || table([page("glass", "", TextureFlags::BREAKABLE)]);
    let (mission, game) = (data([("mission.gam", glass())]), data([("table.gam", glass())]));
    assert!(mission.texture_traits("Glass").unwrap().breakable);
    assert_eq!((mission.has_game_table(), mission.texture_traits("rock")), (false, None));
    assert_eq!(
        (game.has_game_table(), game.texture_traits("rock")),
        (true, Some(Default::default()))
    );
}

#[test]
fn a_cut_out_is_see_through_unless_its_alpha_is_shininess() {
    let names = ["grate", "plate"];
    let data = data([
        ("table.gam", table(names.map(|name| page(name, name, TextureFlags::CUT_OUT)))),
        ("grate.ogf", ogf("")),
        ("plate.ogf", image("", PixelFormat::Argb4444).to_bytes().unwrap()),
    ]);
    assert_eq!(names.map(|name| data.texture_traits(name).unwrap().see_through), [true, false]);
}

#[test]
fn a_model_finds_its_texture_by_file_frame_page_or_embedded_name() {
    let frames = ["puff01.ogf", "puff02.ogf"].map(|name| image(name, PixelFormat::Argb1555));
    let pages = [
        page("Hull", "C:\\art\\skin.tga", TextureFlags::empty()),
        page("Skin", "other.ogf", TextureFlags::empty()),
        page("Puff", "puff.oaf", TextureFlags::ANIMATED),
    ];
    let data = data([
        ("table.gam", table(pages)),
        ("skin.ogf", ogf("inner.ogf")),
        ("puff.oaf", Animation::new(frames.into()).to_bytes().unwrap()),
        ("loose.ogf", ogf("")),
    ]);
    for (name, page) in [("SKIN", "Hull"), ("Puff02", "Puff"), ("hull", "Hull"), ("inner", "Hull")]
    {
        assert_eq!(data.model_texture(name).page.name, page);
    }
    assert_eq!(
        [data.texture("puff").frames.len(), data.model_texture("loose").frames.len()],
        [2, 1]
    );
    assert_eq!(data.stand_ins(), Default::default());
}

#[test]
fn what_is_missing_or_damaged_is_counted_once() {
    let mut table = Table::default();
    table.textures.push(page("Torn", "torn.ogf", TextureFlags::WATER));
    table.doors.push(DoorPage {
        name: "Gate".into(),
        model: "gone.oof".into(),
        ..Default::default()
    });
    table.sounds.push(SoundPage {
        name: "Hum".into(),
        file: "hum.wav".into(),
        ..Default::default()
    });
    let data = data([
        ("mission.gam", table.to_bytes().unwrap()),
        ("torn.ogf", ogf("")[..20].to_vec()),
        ("hum.wav", Wave::mono(vec![7]).to_bytes().unwrap()),
    ]);
    assert!(Arc::ptr_eq(&data.texture("torn"), &data.texture("TORN")));
    assert_eq!(data.texture("torn").page.flags, TextureFlags::WATER);
    assert!(data.texture("unknown").is_stand_in());
    assert!(data.door_model("gate").is_none() && data.object_model("Robot").is_none());
    assert_eq!(data.sound("HUM").unwrap().wave.samples, [7]);
    assert!(["Default", "", "Bang"].iter().all(|name| data.sound(name).is_none()));
    let counted = data.stand_ins();
    assert_eq!(counted.textures, ["torn", "unknown"]);
    assert_eq!(counted.models, ["gone.oof", "robot"]);
    assert_eq!(counted.sounds, ["bang"]);
}

#[test]
fn the_real_ship_finds_its_textures_by_way_of_its_page() {
    let Some(path) = adit_testkit::real_path("data/archives/EXTRA13.HOG") else { return };
    let data = GameData::new(Vfs::from_iter([Mount::open(path).unwrap()]), [""; 0]);
    let ship = data.ship_model("black pyro").unwrap();
    let flare = data.model(&data.weapon("GreenFlare").unwrap().look).unwrap();
    let names = ship.textures.iter().chain(&flare.textures);
    assert!(names.filter(|name| !data.model_texture(name).is_stand_in()).count() >= 19);
    let not_in_the_patch = ["blpyrobottomfront", "blpyrotopfront", "multicolor"];
    assert_eq!(data.stand_ins().textures, not_in_the_patch);
    assert_eq!(data.model_texture("NGRFlarePuff01").page.name, "NGRflarePuff");
}
