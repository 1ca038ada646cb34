use adit_assets::GameData;
use adit_check::{Finding, Severity};
use adit_formats::hog;
use adit_formats::image::{Animation, Image, PixelFormat};
use adit_formats::table::{
    DoorPage, GenericPage, ShipPage, Table, TextureFlags, TexturePage, WeaponFlags, WeaponPage,
};
use adit_vfs::{Mount, Package, Vfs};

use crate::levels::sound;

type Files = Vec<(&'static str, Vec<u8>)>;

const LISTING: &str = "NUMLEVELS 1\nLEVEL 1\nMINE a.d3l\n";

fn check(mut files: Files, with_game: bool) -> (Vec<Finding>, Vec<String>) {
    let level = sound();
    files.push(("a.d3l", level.to_bytes().unwrap()));
    if files.iter().all(|(name, _)| *name != "m.msn") {
        files.push(("m.msn", LISTING.into()));
    }
    let mount = |name, files: Files| Mount::from_bytes(name, hog::pack(files).unwrap()).unwrap();
    let game = with_game.then(|| mount("d3.hog", vec![("Table.gam", textured("Rock", "x.ogf"))]));
    let package = Package::open(mount("m.mn3", files));
    let data = GameData::new(
        Vfs::from_iter(game.into_iter().chain([package.mount().clone()])),
        package.tables(),
    );
    let data = std::sync::Arc::new(data);
    let reports = [
        adit_check::mission(&package, &data),
        adit_check::tables(&package, &data),
        adit_check::companions("a.d3l", &level, &data),
    ];
    let not_judged = reports.iter().flat_map(|report| report.not_judged.clone()).collect();
    (reports.into_iter().flat_map(|report| report.findings).collect(), not_judged)
}

fn table(fill: impl FnOnce(&mut Table)) -> Vec<u8> {
    let mut table = Table::default();
    fill(&mut table);
    table.to_bytes().unwrap()
}

fn textured(name: &str, image: &str) -> Vec<u8> {
    let flags = if image.ends_with("oaf") { TextureFlags::ANIMATED } else { TextureFlags::empty() };
    let page = TexturePage { name: name.into(), image: image.into(), flags, ..Default::default() };
    table(|table| table.textures.push(page))
}

fn image(width: u32) -> Image {
    Image::from_rgba("", PixelFormat::Argb1555, width, 1, &vec![[9; 4]; width as usize]).unwrap()
}

#[test]
fn each_fault_has_its_kind_and_severity() {
    use Severity::{Error, Warning};
    let described = |text: &str| vec![("m.msn", text.as_bytes().to_vec())];
    let weapon =
        table(|it| it.weapons.push(WeaponPage { name: "Gun".into(), ..Default::default() }));
    let ship = table(|it| it.ships.push(ShipPage { name: "Tub".into(), ..Default::default() }));
    let film = Animation::new(vec![image(2); 51]).to_bytes().unwrap();
    let script = br#"adit-dallas 1
        script 0 "Open" when level start do aDoorActivate("Gate") end"#;
    let door = |model: &str| {
        table(|it| {
            it.doors.push(DoorPage {
                name: "Gate".into(),
                model: model.into(),
                ..Default::default()
            })
        })
    };
    let object =
        table(|it| it.generics.push(GenericPage { name: "Box".into(), ..Default::default() }));
    let obsolete = [table(|_| {}), vec![3, 6, 0, 0, 0, 1, 0]].concat();
    let dll = include_bytes!("../../../win32/tests/all/files/saving.dll");
    let cases: Vec<(Files, Severity, &str, &str)> = vec![
        (vec![("extra.gam", weapon.clone())], Error, "bad-page", "HUD image"),
        (vec![("TABLE.GAM", ship.clone())], Error, "bad-page", "cockpit"),
        (vec![("table.gam", table(|_| {}))], Warning, "unused-table", "hides the game's"),
        (vec![("m.gam", obsolete)], Error, "bad-page", "obsolete type 3"),
        (vec![("m.gam", weapon.clone())], Error, "bad-page", "no model"),
        (vec![("m.gam", ship.clone())], Error, "bad-page", "no model"),
        (vec![("m.gam", door(""))], Error, "bad-page", "no model"),
        (vec![("m.gam", object)], Error, "bad-page", "no model"),
        (vec![("m.gam", textured("A", ""))], Warning, "bad-page", "no image"),
        (vec![("m.gam", door("C:\\d3\\a.oof"))], Error, "missing-file", "disk path"),
        (vec![("m.gam", textured("A", "art/a.ogf"))], Warning, "missing-file", "disk path"),
        (described(&format!("{LISTING}BRIEFING C:\\a.brf")), Warning, "missing-file", "disk path"),
        (described(&format!("{LISTING}SECRET 9")), Warning, "description", "SECRET 9"),
        (described(&format!("{LISTING} BRANCH 1")), Error, "description", "indented"),
        (vec![("a.dll", dll.to_vec())], Warning, "script", "no door \"Gone\""),
        (vec![("a.dll", dll.to_vec())], Warning, "script", "no object \"Box\""),
        (vec![("a.dallas", script.to_vec())], Warning, "script", "no DLL"),
        (
            described("NUMLEVELS 1\nLEVEL 1\nMINE aa.d3l"),
            Error,
            "missing-level",
            "did you mean \"a.d3l\"",
        ),
        (described("NUMLEVELS 2\nLEVEL 1\nMINE a.d3l"), Error, "missing-level", "NUMLEVELS is 2"),
        (
            described("NUMLEVELS 1\nLEVEL 1\nMINE C:\\D3\\a.d3l"),
            Error,
            "missing-level",
            "disk path",
        ),
        (described(&format!("; note\n{LISTING}")), Error, "description", "unknown keyword"),
        (described(&format!("\u{FEFF}{LISTING}")), Error, "description", "byte-order"),
        (described(&LISTING.replace("MINE", " MINE")), Error, "description", "indented"),
        (described(&format!(" NAME A\n{LISTING}")), Warning, "description", "indented"),
        (vec![("other.gam", table(|_| {}))], Warning, "unused-table", "m.gam"),
        (vec![("m.gam", weapon)], Error, "bad-page", "HUD image"),
        (vec![("m.gam", ship)], Error, "bad-page", "cockpit"),
        (
            vec![("m.gam", textured("A", "a.ogf")), ("a.ogf", image(257).to_bytes().unwrap())],
            Error,
            "game-limit",
            "257",
        ),
        (
            vec![("m.gam", textured("A", "a.oaf")), ("a.oaf", film)],
            Error,
            "game-limit",
            "51 frames",
        ),
        (vec![("m.gam", textured("A", "wall.ogf"))], Warning, "missing-file", "wall.ogf"),
        (vec![("a.dallas", script.to_vec())], Warning, "script", "no door \"Gate\""),
    ];
    assert_eq!(check(vec![], false), (vec![], vec![]));
    for (files, severity, kind, words) in cases {
        let (found, _) = check(files, false);
        let fits =
            |it: &Finding| (it.severity, it.kind) == (severity, kind) && it.message.contains(words);
        assert!(found.iter().any(fits), "{words}: {found:#?}");
    }
}

#[test]
fn what_the_game_may_supply_is_judged_only_against_the_game() {
    for (line, file) in
        [("PROGRESS load.ogf", "load.ogf"), ("INTROMOVIE a.mve", "a.mve"), ("ENDMOVIE b", "b.mve")]
    {
        let files = || vec![("m.msn", format!("{LISTING}{line}\n").into_bytes())];
        assert_eq!(check(files(), false), (vec![], vec![format!("file {file:?}")]));
        let (found, not_judged) = check(files(), true);
        assert!(
            matches!(&found[..], [only] if only.kind == "missing-file") && not_judged.is_empty()
        );
    }
    let (_, not_judged) = check(vec![("table.gam", textured("A", "a.ogf"))], false);
    assert_eq!(not_judged, ["file \"a.ogf\""]);
}

#[test]
fn an_image_is_measured_whoever_else_names_it() {
    let wide = || image(512).to_bytes().unwrap();
    let shared = table(|it| {
        it.weapons.push(WeaponPage {
            name: "Gun".into(),
            hud_image: "a.ogf".into(),
            look: "a.ogf".into(),
            flags: WeaponFlags::LOOK_IS_IMAGE,
            ..Default::default()
        });
        it.textures.push(TexturePage {
            name: "A".into(),
            image: "a.ogf".into(),
            ..Default::default()
        });
    });
    for files in [vec![("m.gam", shared), ("a.ogf", wide())], vec![("x.ogf", wide())]] {
        let (found, _) = check(files, true);
        assert!(matches!(&found[..], [only] if only.kind == "game-limit"), "{found:?}");
    }
}

#[test]
fn a_script_may_name_a_goal_as_the_level_s_strings_do() {
    let script = br#"adit-dallas 1
        script 0 "" when level start do aGoalCompleted("Go in", 1) aGoalCompleted("Leave", 1) end"#;
    let strings = b"!=!Go in\n!=!Annex\n!=!Fly in.\n";
    let (found, _) = check(vec![("a.dallas", script.to_vec()), ("a.str", strings.to_vec())], false);
    let about_goals = found.iter().map(|it| it.message.as_str()).filter(|it| it.contains("goal"));
    assert_eq!(about_goals.collect::<Vec<_>>(), ["the level has no goal \"Leave\""]);
}
