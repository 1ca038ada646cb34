use std::path::{Path, PathBuf};

use adit_formats::hog;
use adit_formats::mission::Mission;
use adit_formats::table::{Table, TexturePage};

use crate::{Mounts, Places, Source};

/// A game with a mission `Seam` installed, a texture pack, and a folder of loose files.
struct Files(tempfile::TempDir);

fn table(image: &str) -> Vec<u8> {
    let mut table = Table::default();
    table.textures.push(TexturePage {
        name: "Rock".into(),
        image: image.into(),
        ..Default::default()
    });
    table.to_bytes().unwrap()
}

fn description(levels: &[&str]) -> Vec<u8> {
    Mission::with_levels("Test", levels.iter().copied()).to_bytes().unwrap()
}

impl Files {
    fn new() -> Self {
        let files = Self(tempfile::tempdir().unwrap());
        let (level, campaign) = (|| b"D3LV".to_vec(), || description(&["one.d3l", "five.d3l"]));
        let seam = [
            ("seam.msn", description(&["top.d3l", "deep.d3l"])),
            ("seam.gam", table("mission")),
            ("top.d3l", level()),
            ("deep.d3l", level()),
            ("deep.msg", b"Hi=one\nHi=two".to_vec()),
            ("x", b"mission".to_vec()),
        ];
        seam.iter().for_each(|(name, bytes)| files.write(&format!("loose/{name}"), bytes));
        files.write("loose/stray.d3l", &level());
        files.pack("game/Missions/Seam.mn3", &seam);
        files.pack("game/Missions/d3.mn3", &[("d3.msn", campaign()), ("one.d3l", level())]);
        files.pack("game/Missions/D3_2.MN3", &[("d3.msn", campaign()), ("five.d3l", level())]);
        files.pack("game/D3.HOG", &[("Table.gam", table("game")), ("x", b"game".to_vec())]);
        files.pack("pack.hog", &[("any.gam", table("pack")), ("x", b"pack".to_vec())]);
        files.pack("list.mn3", &[("list.msn", description(&["stray.d3l"]))]);
        files
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn pack(&self, name: &str, files: &[(&str, Vec<u8>)]) {
        self.write(name, &hog::pack(files.iter().cloned()).unwrap());
    }

    fn mounts(&self, with_game: bool, mounts: &[&str]) -> Mounts {
        let game = with_game.then(|| self.path("game"));
        let mounts = mounts.iter().map(|name| self.path(name)).collect();
        Mounts::new(Places { game, mounts }).unwrap()
    }
}

fn rock(source: &Source) -> Option<&str> {
    source.data().texture_page("rock").map(|page| &*page.image)
}

#[test]
fn a_mission_overrides_the_game_and_other_mounts_override_the_mission() {
    let files = Files::new();
    let seam = files.path("game/missions/seam.mn3");
    for (with_game, mounts, winner) in [
        (true, &[][..], "mission"),
        (false, &["game/D3.HOG"], "mission"),
        (true, &["pack.hog"], "pack"),
        (false, &["game/D3.HOG", "pack.hog"], "pack"),
    ] {
        let source = files.mounts(with_game, mounts).open(Some(&seam)).unwrap();
        assert_eq!(source.vfs().read("x").unwrap(), winner.as_bytes());
        assert_eq!(rock(&source), Some(winner));
    }
}

#[test]
fn a_level_is_found_by_mission_name_number_or_its_own_name() {
    let files = Files::new();
    let mounts = files.mounts(true, &[]);
    for (name, choice, expected) in [
        ("seam", None, "top.d3l"),
        ("SEAM.MN3", Some("2"), "deep.d3l"),
        ("seam", Some("DEEP"), "deep.d3l"),
        ("deep.d3l", None, "deep.d3l"),
        ("d3", Some("2"), "five.d3l"),
    ] {
        let (_, level) = mounts.choose(Some(Path::new(name)), choice).unwrap();
        assert_eq!(level.file.name(), expected);
    }
    let error = mounts.choose(Some(Path::new("seam")), Some("3")).unwrap_err();
    assert!(error.to_string().ends_with("it has: 1 top.d3l, 2 deep.d3l"), "{error}");
}

#[test]
fn a_loose_level_finds_its_neighbours_and_only_its_own_missions_table() {
    let files = Files::new();
    let open = |name| files.mounts(false, &[]).open(Some(&files.path(name))).unwrap();
    let deep = open("loose/deep.d3l");
    assert_eq!(
        (deep.levels().len(), deep.levels()[0].number, rock(&deep)),
        (1, 2, Some("mission"))
    );
    assert!(deep.sibling("deep.d3l", "MSG").is_some() && !deep.data().has_game_table());

    assert_eq!(rock(&open("loose/stray.d3l")), None);
    assert_eq!([open("loose/seam.msn").levels().len(), open("loose").levels().len()], [2, 3]);
}

#[test]
fn a_mission_may_take_its_levels_from_another_mount() {
    let files = Files::new();
    let open = |mounts| files.mounts(false, mounts).open(Some(&files.path("list.mn3")));
    assert!(open(&[]).unwrap_err().to_string().contains("stray.d3l, which is not in it"));
    let source = open(&["loose"]).unwrap();
    assert_eq!((source.levels().len(), source.faults().len()), (1, 0));
}

#[test]
fn a_missions_table_may_be_in_one_of_the_games_archives() {
    let files = Files::new();
    files.pack("game/Missions/merc.mn3", &[("one.d3l", b"D3LV".to_vec())]);
    files.pack("game/merc.hog", &[("Merc.gam", table("expansion"))]);
    let open = |name| files.mounts(true, &[]).open(Some(Path::new(name))).unwrap();
    assert_eq!([rock(&open("merc")), rock(&open("d3"))], [Some("expansion"), Some("game")]);
}

#[test]
fn a_demos_mission_is_found_installed_mounted_or_beside_it() {
    let files = Files::new();
    let (bare, beside) = (files.mounts(false, &[]), files.path("loose"));
    for found in [
        files.mounts(true, &[]).find_mission("seam.mn3", None),
        files.mounts(false, &["game/Missions/Seam.mn3"]).find_mission("seam.mn3", None),
        bare.find_mission("missions\\SEAM.MN3", Some(&beside)),
    ] {
        assert_eq!(found.unwrap().level("2").unwrap().file.name(), "deep.d3l");
    }
    assert_eq!(
        bare.find_mission("stray.mn3", Some(&beside)).unwrap().levels()[0].file.name(),
        "stray.d3l"
    );
    assert!(bare.find_mission("seam.mn3", None).is_err());
}

#[test]
fn the_built_in_mission_is_complete_and_is_mounted_for_no_other_level() {
    let built_in = Mounts::default().load(None, None).unwrap();
    let data = built_in.source.data();
    assert!(built_in.source.faults().is_empty() && !data.has_game_table());
    assert!(!data.pages().textures.is_empty());
    data.pages().textures.iter().for_each(|page| drop(data.texture(&page.name)));
    data.pages().generics.iter().for_each(|page| drop(data.object_model(&page.name)));
    data.pages().sounds.iter().for_each(|page| drop(data.sound(&page.name)));
    assert_eq!(data.stand_ins(), adit_assets::StandIns::default());

    let files = Files::new();
    let other = Mounts::default().open(Some(&files.path("loose/stray.d3l"))).unwrap();
    assert!(other.data().pages().textures.is_empty());
}
