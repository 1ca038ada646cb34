use std::fs;
use std::path::Path;

use adit_dallas::Type;
use adit_formats::messages::Messages;
use adit_script::{Search, check};
use adit_vfs::{Mount, Vfs};

use crate::lab::{LEVEL, at_start, interpreter};

fn write(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, "adit-dallas 1").unwrap();
}

#[test]
fn the_given_folder_beats_the_mounts_which_beat_the_levels_folder() {
    let top = tempfile::tempdir().unwrap();
    let [given, mounted, beside] = ["given", "mounted", "beside"].map(|name| top.path().join(name));
    let files =
        [given.join("LEVEL1.cpp"), mounted.join("level1.dallas"), beside.join("Level1.CPP")];
    files.iter().for_each(|file| write(file));
    for file in files {
        let vfs = Vfs::from_iter([Mount::open(&mounted).unwrap()]);
        let mut search = Search::new("level1.d3l", &vfs);
        (search.given, search.beside) = (Some(&*given), Some(&*beside));
        assert_eq!(search.source().unwrap().unwrap().path(), Some(&*file));
        fs::remove_file(file).unwrap();
    }
    assert!(Search::new("level1.d3l", &Vfs::new()).source().unwrap().is_none());
}

#[test]
fn messages_are_found_in_the_folders_below_the_scripts() {
    let (top, vfs) = (tempfile::tempdir().unwrap(), Vfs::new());
    write(&top.path().join("Level1.cpp"));
    write(&top.path().join("data/full/LEVEL1.msg"));
    let mut search = Search::new("level1.d3l", &vfs);
    search.given = Some(top.path());
    let source = search.source().unwrap().unwrap();
    assert_eq!(search.messages(&source).unwrap().name(), "LEVEL1.msg");
}

#[test]
fn a_check_finds_what_the_engine_the_level_and_the_messages_lack() {
    let body = r#"aDoorStop("hatch") aDoorStop("Bot") aRoomToggleFog("Attic") aMine() aMine()
        aShowHUDMessage("Here") aShowHUDMessage("Gone") aSoundPlay2D("Any", 1)"#;
    let module = interpreter(&at_start(body));
    let (program, messages) = (module.program(), Messages::parse(b"Here=1\ngone=2").unwrap().value);
    assert_eq!(check::unsupported(program), [("aMine", 2)].into());
    assert_eq!(check::missing_names(program, &LEVEL), [(Type::Door, "Bot"), (Type::Room, "Attic")]);
    assert_eq!(check::missing_messages(program, &messages), ["Gone"]);
}

#[test]
fn goals_take_their_texts_from_the_level_s_strings_and_keep_both_names() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("LAB.str"), "!=!Go in\n!G!Hinein\n!=!Annex\n!=!Fly in.\n")
        .unwrap();
    let (vfs, mut world) = (adit_vfs::Vfs::default(), crate::lab::world());
    let mut search = Search::new("lab.d3l", &vfs);
    search.beside = Some(folder.path());
    search.apply_goal_texts(&mut world);
    let texts = world.goals().iter().map(|goal| goal.description.text().into_owned());
    assert_eq!(texts.take(1).collect::<String>(), "Fly in.");
    let host = adit_script::Osiris::default();
    let find = |name| host.context(&mut world).find(adit_dallas::Type::Goal, name);
    assert_eq!(["go in", "Enter", "Leave", "Hinein"].map(find), [0, 0, 1, -1]);
}

#[test]
fn three_kinds_have_fixed_ids() {
    let (host, mut world) = (adit_script::Osiris::default(), crate::lab::world());
    let cx = host.context(&mut world);
    let id = |name| cx.kind_id(adit_level::ObjectType::ROBOT, name).unwrap();
    assert_eq!(["Drone", "guidebot", "ChaffChunk", "GuideBotRed"].map(id), [3, 0, 1, 2]);
}
