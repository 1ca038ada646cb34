//! Versions from before the game's release. No such file is known, so these are written here, field
//! by field and apart from the library's own layouts.

use adit_bytes::Writer;
use adit_level::terrain::CELLS;
use adit_level::*;
use glam::{Vec3, vec3};

use crate::sample::{framed, join, reread};

struct Old {
    v: u32,
    out: Writer,
}

impl Old {
    fn chunk(v: u32, tag: &[u8; 4], fill: fn(&mut Self)) -> ([u8; 4], Vec<u8>) {
        let mut old = Self { v, out: Writer::new() };
        fill(&mut old);
        (*tag, old.out.into_bytes())
    }

    /// Bytes that the versions in `range` have.
    fn put(&mut self, range: impl std::ops::RangeBounds<u32>, bytes: &[u8]) {
        if range.contains(&self.v) {
            self.out.bytes(bytes);
        }
    }

    fn junk(&mut self, range: impl std::ops::RangeBounds<u32>, length: usize) {
        self.put(range, &vec![0x33; length]);
    }

    fn plane(&mut self, value: u8) {
        self.put(32.., &[0]);
        self.out.bytes(&vec![value; CELLS]);
    }

    fn lightmaps(&mut self) {
        [1, 1, 2].into_iter().for_each(|count| self.out.i32(count));
        self.out.u8(0);
        if (39..=65).contains(&self.v) {
            self.out.f32s([5.0; 2])
        } else {
            self.out.bytes(&[5; 2])
        }
        self.out.f32s([0.0; 3]);
        self.junk(..58, 24);
        self.junk(59.., 12);
        self.put(38.., &[0]);
        self.put(..64, &[0x00, 0xF8, 0xE0, 0x07]);
        self.put(64.., &[0x00, 0xFC, 0, 0]);
    }

    fn rooms(&mut self) {
        self.out.i32(1);
        self.junk(85.., 16);
        self.put(96.., &[0, 0]);
        [3, 1, 1].into_iter().for_each(|count| self.out.i32(count));
        self.put(96.., b"Hall\0");
        self.junk(63.., 12);
        for vertex in Vec3::AXES {
            self.out.f32s(vertex.to_array());
            self.junk(52..=67, 2);
            self.junk(68..=70, 14);
        }
        self.face();
        self.portal();
        self.out.u32(RoomFlags::DOOR.bits());
        self.junk(..29, 4);
        self.junk(68.., 2);
        self.put(79.., &[0xFF; 2]);
        self.junk(33..=105, 4);
        self.put(33.., &[DoorFlags::LOCKED.bits()]);
        self.put(36.., &[3]);
        self.put(28.., &[0; 4]);
        self.junk(28..=105, 12);
        self.put(106.., &[0; 4]);
        self.put(67.., &[0]);
        self.junk(73.., 16);
        self.put(78.., b"Hum\0");
        self.junk(98.., 1);
        self.junk(108.., 5);
    }

    fn face(&mut self) {
        self.out.bytes(&[3, 0, 0, 1, 0, 2, 0]);
        for _ in 0..3 {
            self.out.f32s([0.25; 2]);
            self.junk(..56, 16);
            self.put(21..=60, &1f32.to_le_bytes());
            self.put(61.., &[255]);
        }
        self.out.u8(1);
        self.put(27.., &[0]);
        self.out.u8(0);
        self.put(..23, &[0]);
        self.out.u16(1);
        self.put(19..=29, &[1, 1, 9, 9]);
        self.put(30.., &[0, 0]);
        self.junk(30..=88, 4);
        self.junk(19.., 24);
        self.junk(22..=29, 12);
        self.junk(40..=60, 4);
        self.put(50..=52, &[1]);
        self.put(53.., &[4]);
        self.put(71.., &[1]);
        self.junk(71..=76, 15);
        self.put(77.., &[1, 0]);
    }

    fn portal(&mut self) {
        self.out.u32(PortalFlags::RENDERED.bits());
        self.put(..80, &[1, 0, 7, 7, 1, 0]);
        self.out.i16(0);
        self.out.bytes(&[0xFF; 8]);
        self.junk(63.., 12);
        self.junk(100.., 4);
    }

    fn terrain(&mut self) {
        let v = self.v;
        let heights = Self::chunk(v, b"TERH", |it| it.plane(7));
        let parts = vec![heights, Self::chunk(v, b"TSKY", Self::sky), (*b"TEND", vec![])];
        self.out.bytes(&framed(&parts));
    }

    fn sky(&mut self) {
        self.junk(88.., 4);
        self.junk(87.., 4);
        self.junk(41.., 1);
        self.junk(104.., 2);
        self.junk(41..=42, 32);
        self.junk(43..=73, 64);
        self.junk(74..=103, 40);
        self.junk(104.., 32);
        [1, 2, 3, 0].into_iter().for_each(|word| self.out.u32(word));
        self.put(69.., &2500f32.to_le_bytes());
        self.junk(104.., 4);
        self.out.bytes(&[1, 0, 0, 0, 0, 0]);
        self.out.f32s([0.0, 2.0, 0.0]);
        self.junk(44.., 1);
        self.junk(75.., 12);
        self.junk(..57, 8);
        (0..if self.v < 24 { 1 } else { 4 }).for_each(|_| self.plane(9));
        if self.v >= 25 {
            self.plane(1);
        }
        self.junk(72.., 4);
        self.put(72.., &[0; 1 + 8192]);
    }

    fn script(&mut self, parameters_since: u32) {
        self.junk(..31, 4);
        self.put(31..97, b"script\0");
        self.put(parameters_since..97, &[[2, 0, 0].as_slice(), &[8; 4], &[1], &[8; 12]].concat());
        self.junk(70..97, 1);
    }

    fn objects(&mut self) {
        self.out.i32(2);
        for slot in 0..2u32 {
            self.put(45..94, &(0x400 + slot).to_le_bytes());
            self.put(94.., &(0x800 + slot).to_le_bytes());
            self.out.bytes(&[ObjectType::PLAYER.0, slot as u8]);
            self.put(34.., &[0]);
            self.put(95.., &[0]);
            self.out.u16(0x100);
            self.put(101.., &[0; 2]);
            self.out.u32(if self.v < 49 { 77 } else { 77 | 1 << 31 });
            self.out.f32s([4.0; 3]);
            self.junk(.., 36 + 3 + 4);
            self.junk(65..=110, 4);
            self.put(105.., &[0; 2]);
            self.script(46);
            self.put(35.., &[0]);
        }
    }

    fn triggers(&mut self) {
        self.out.i32(1);
        self.put(99.., b"Trip\0");
        self.out.bytes(&[0, 0, 0, 0, if self.v < 103 { 9 } else { 8 }, 0, 1, 0]);
        self.script(48);
    }
}

fn file(v: u32) -> Vec<u8> {
    let chunks = vec![
        Old::chunk(v, b"LMAP", Old::lightmaps),
        Old::chunk(v, b"TXNM", |it| it.out.bytes(b"\x02\0\0\0a\0b\0")),
        Old::chunk(v, b"ROOM", Old::rooms),
        Old::chunk(v, b"TERR", Old::terrain),
        Old::chunk(v, b"OBJS", Old::objects),
        Old::chunk(v, b"TRIG", Old::triggers),
        Old::chunk(v, b"CBOA", |it| it.junk(.., 10)),
    ];
    join(v, &chunks)
}

#[test]
fn every_old_version_is_brought_up_to_date() {
    for v in Level::OLDEST_VERSION..BoaChunk::FIRST_VERSION {
        let level = Level::parse(&file(v)).unwrap_or_else(|error| panic!("{v}: {error}")).value;
        let (room, object) = (&level.rooms[0], &level.objects[1]);
        let face = &room.faces[0];
        assert_eq!(room.vertices, Vec3::AXES, "{v}");
        assert_eq!((face.texture, face.portal, face.light_multiplier), (1, Some(0), 4), "{v}");
        assert_eq!((face.lightmap.is_some(), face.has_vertex_alpha()), (v >= 30, false), "{v}");
        assert_eq!(room.portals[0].room, None, "{v}");
        assert_eq!(room.door.unwrap().keys, if v >= 36 { 3 } else { 0 }, "{v}");
        assert_eq!(room.ambient_sound.matches("hum"), v >= 78, "{v}");
        assert_eq!(level.lightmaps.pages[0].texels, [0xFC00, 0], "{v}");
        assert_eq!((level.terrain.heights[5], level.terrain.light[3][5]), (7, 9), "{v}");
        assert_eq!(level.terrain.sky.satellites[0].position, vec3(0.0, 7500.0, 0.0), "{v}");
        assert_eq!((object.handle, object.kind), (Handle::first_in(1), 1), "{v}");
        assert_eq!(
            (object.location, object.position),
            (Location::Terrain(77), Vec3::splat(4.0)),
            "{v}"
        );
        assert_eq!(level.triggers[0].flags, TriggerFlags::ONCE, "{v}");
        assert_eq!(level.boa, None, "{v}");
    }
}

#[test]
fn an_old_level_is_copied_until_it_is_edited_and_then_saved_as_a_new_one() {
    for v in [15, 60, 111] {
        let mut level = Level::parse(&file(v)).unwrap().value;
        assert!(level.to_bytes().unwrap() == file(v), "{v}");
        level.info.name = "Edited".into();
        let saved = reread(&level);
        assert_eq!((saved.version, &saved.info), (Level::EDITOR_VERSION, &level.info));
        assert_eq!((&saved.lightmaps, &saved.objects), (&level.lightmaps, &level.objects));
    }
}
