use adit_vfs::{Mount, Package};

use crate::hog;

const DESCRIPTION: &str = "NUMLEVELS 2\nLEVEL 1\nMINE Z.D3L\nLEVEL 2\nMINE a.d3l\n";

fn mount(name: &str, description: &str) -> Mount {
    let files = ["a.d3l", "spare.d3l", "z.d3l", "seam.gam", "other.gam"].map(|name| (name, ""));
    Mount::from_bytes(name, hog(&[&files[..], &[("seam.msn", description)]].concat())).unwrap()
}

fn levels(package: &Package) -> Vec<(usize, &str)> {
    package.levels().iter().map(|level| (level.number, level.file.name())).collect()
}

#[test]
fn levels_come_in_the_order_of_play_and_then_as_stored() {
    let package = Package::open(mount("Seam.mn3", DESCRIPTION));
    assert_eq!(levels(&package), [(1, "z.d3l"), (2, "a.d3l"), (3, "spare.d3l")]);
    assert_eq!((package.tables(), package.faults().len()), (vec!["seam.gam".to_owned()], 0));
}

#[test]
fn a_renamed_mission_works_and_says_that_the_game_would_not() {
    let package = Package::open(mount("seam (1).mn3", DESCRIPTION));
    assert_eq!(
        (levels(&package)[0], package.tables()),
        ((1, "z.d3l"), vec!["seam.gam".to_owned()])
    );
    assert!(package.faults()[0].to_string().ends_with("name the archive seam.mn3"));
}

#[test]
fn a_useless_description_does_not_cost_the_levels() {
    for (description, fault) in [("", "unusable"), ("NUMLEVELS 1\nLEVEL 1\nMINE gone.d3l", "gone")]
    {
        let package = Package::open(mount("seam.mn3", description));
        assert_eq!(package.levels().len(), 3);
        assert!(package.faults()[0].to_string().contains(fault));
    }
}

#[test]
fn a_level_belongs_only_to_a_mission_that_lists_it() {
    let tables = |level| Package::around(mount("folder", DESCRIPTION), level).tables();
    assert_eq!((tables("A.d3l"), tables("spare.d3l")), (vec!["seam.gam".to_owned()], vec![]));
}
