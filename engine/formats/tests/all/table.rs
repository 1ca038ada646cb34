use adit_formats::table::*;
use glam::Vec3;

fn texture(name: &str) -> TexturePage {
    TexturePage { name: name.into(), image: format!("{name}.ogf"), ..Default::default() }
}

fn one_of_each() -> Table {
    let mut table = Table::default();
    let emitters = vec![Emitter { kind: 2, end: [7, 9], ..Default::default() }];
    table.textures.push(TexturePage {
        procedural: Some(Box::new(Procedural { emitters, ..Default::default() })),
        emission: Vec3::X,
        flags: TextureFlags::PROCEDURAL | TextureFlags::LIGHT,
        ..texture("fire")
    });
    table.doors.push(DoorPage { name: "Gate".into(), hit_points: 50, ..Default::default() });
    table.sounds.push(SoundPage { name: "Hum".into(), ..Default::default() });
    table.weapons.push(WeaponPage { name: "Bolt".into(), recoil: 2.0, ..Default::default() });
    table.ships.push(ShipPage { name: "Tub".into(), ..Default::default() });
    table.generics.push(GenericPage {
        class: ObjectClass::POWERUP,
        name: "Café".into(),
        model: "cup.oof".into(),
        ammo: Some(3),
        description: Some("Hot".into()),
        deaths: vec![Death::default()],
        ..Default::default()
    });
    table
}

fn three_textures() -> (Table, Vec<u8>) {
    let mut table = Table::default();
    table.textures = ["a", "b", "c"].map(texture).into();
    let bytes = table.to_bytes().unwrap();
    (table, bytes)
}

#[test]
fn every_kind_of_page_reads_back() {
    let parsed = Table::parse(&one_of_each().to_bytes().unwrap()).unwrap();
    assert_eq!((parsed.value, parsed.warnings), (one_of_each(), vec![]));
    assert_eq!(Table::default().to_bytes().unwrap(), [0, 4, 0, 0, 0]);
    assert_eq!(Table::parse(&[0, 4, 0, 0, 0]).unwrap().value, Table::default());
}

#[test]
fn the_real_table_has_its_known_values_and_keeps_its_size() {
    let Some(files) = crate::patch_files("extra.gam") else { return };
    let parsed = Table::parse(&files[0].1).unwrap();
    assert_eq!(parsed.warnings, []);
    let table = parsed.value;
    assert_eq!((table.textures.len(), table.generics[0].class), (19, ObjectClass::ROBOT));
    let ship = &table.ships[0];
    assert_eq!(
        (&*ship.name, ship.physics.mass, ship.physics.flags.bits()),
        ("Black Pyro", 28.0, 0x49)
    );
    let laser = &ship.slots[0].battery;
    assert_eq!((laser.steps_in_use()[0].gun_mask, laser.quad_mask), (0x06, 0x1E));
    assert_eq!((&*laser.weapons[1], &*laser.sounds[0]), ("Laser Level 2 - Blue", "WpnPyroGLLaser"));
    let flare = &table.weapons[0];
    assert_eq!((flare.physics.initial_speed, flare.life, flare.light.radius), (100.0, 15.0, 35.0));
    assert_eq!((&*flare.impact_sound, &*flare.scorch_image), ("FlareHit", "scorchB1"));
    assert_eq!(table.to_bytes().unwrap().len(), files[0].1.len());
}

#[test]
fn wrong_lengths_load_as_they_do_in_the_game() {
    let (table, bytes) = three_textures();
    let page_size = bytes.len() / 3;
    for length in [0, page_size - 5, page_size + 3, 2 * page_size - 1, 0x7FFF_FFFF] {
        let mut bytes = bytes.clone();
        bytes[1..5].copy_from_slice(&(length as u32).to_le_bytes());
        let parsed = Table::parse(&bytes).unwrap();
        assert_eq!(parsed.value, table, "{length}");
        assert!(parsed.warnings[0].message.contains("wrong length"));
    }
}

#[test]
fn editor_pages_are_passed_over_and_a_cut_table_keeps_its_whole_pages() {
    let (table, bytes) = three_textures();
    let reference = b"\x09\x0C\0\0\0\x02\0f\0dir\0";
    assert_eq!(Table::parse(&[reference, &bytes[..]].concat()).unwrap().value, table);
    let cut = Table::parse(&bytes[..bytes.len() - 9]).unwrap();
    assert_eq!((&cut.value.textures[..], cut.warnings.len()), (&table.textures[..2], 1));
}

#[test]
fn an_old_door_page_lacks_the_later_fields() {
    let body = [&b"\x01\0Gate\0gate.oof\0"[..], &[0; 12], b"\x02open\0shut\0"].concat();
    let page = [&[5, body.len() as u8 + 4, 0, 0, 0], &body[..]].concat();
    let door = &Table::parse(&page).unwrap().value.doors[0];
    assert_eq!((door.flags, &*door.closing_sound), (DoorFlags::SEE_THROUGH, "shut"));
}

#[test]
fn there_are_two_ways_to_name_nothing() {
    assert_eq!(["", "Invalid name", "Inverter"].map(named), [None, None, Some("Inverter")]);
}

#[test]
fn damage_never_panics() {
    crate::survives_damage(&one_of_each().to_bytes().unwrap(), |bytes| Table::parse(bytes).is_ok());
}
