//! A small level with something in every chunk, and tools for taking files apart.

use adit_level::terrain::{Satellite, SkyFlags};
use adit_level::*;
use glam::{Vec2, Vec3, Vec4, vec3};

pub(crate) const LEFT: usize = 0;
pub(crate) const RIGHT: usize = 1;

/// A closed cube of side 20 whose faces look inward.
pub(crate) fn cube(low: Vec3) -> Room {
    const FACES: [[u16; 4]; 6] =
        [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
    let corner =
        |bits: u8| low + 20.0 * Vec3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0)));
    let faces = FACES.map(|corners| Face::new(corners, 0)).into();
    Room { vertices: (0..8).map(corner).collect(), faces, ..Room::default() }
}

/// Rooms 0 and 2, side by side and joined.
pub(crate) fn two_cubes() -> Level {
    let mut level = Level::default();
    level.texture_names = vec!["Rock".into(), "".into(), "Caf\u{e9}".into()];
    for (number, x, face, beyond) in [(0, 0.0, RIGHT, 2), (2, 20.0, LEFT, 0)] {
        let mut room = cube(vec3(x, 0.0, 0.0));
        room.faces[face].portal = Some(0);
        room.portals.push(Portal::new(face, beyond, 0));
        level.rooms.insert(number, room);
    }
    level
}

pub(crate) fn furnished() -> Level {
    let mut level = two_cubes();
    level.version = Level::NEWEST_VERSION;
    level.info = Info {
        name: "Sample".into(),
        notes: "a\r\nb".into(),
        powerups_ignore_wind: true,
        ..Info::default()
    };
    (level.generic_names, level.door_names) = (vec!["Shield".into()], vec!["Hatch".into()]);
    furnish_rooms(&mut level);
    add_objects(&mut level);
    add_gameplay(&mut level);
    add_caches(&mut level);
    level.terrain.heights[300] = 9;
    level.terrain.tile_textures[5] = 2;
    level.terrain.sky.flags = SkyFlags::STARS;
    level
        .terrain
        .sky
        .satellites
        .push(Satellite { position: Vec3::Y * 7500.0, ..Default::default() });
    level
}

fn furnish_rooms(level: &mut Level) {
    level.lightmaps.pages.push(LightmapPage { width: 4, height: 2, texels: (0..8).collect() });
    level.lightmaps.patches.push(LightmapPatch { width: 2, height: 2, x: 1, ..Default::default() });
    level.winds.push(RoomWind { room: 2, velocity: Vec3::X });
    let room = &mut level.rooms[2];
    (room.name, room.ambient_sound, room.mirror_face) = ("Lock".into(), "Hum".into(), Some(3));
    room.flags = RoomFlags::DOOR | RoomFlags::from_bits_retain(1 << 16);
    room.door = Some(Door { flags: DoorFlags::LOCKED, keys: 5, kind: 0, opening: 0.5 });
    room.light_grid = Some(LightGrid { size: [3, 3, 3], samples: vec![7; 27] });
    let face = &mut room.faces[2];
    (face.flags, face.lightmap) = (FaceFlags::LIGHTMAP | FaceFlags::TRIGGER, Some(0));
    face.corners[1] =
        Corner { alpha: 9, uv: Vec2::X, lightmap_uv: Vec2::splat(1.5), ..face.corners[1] };
    let lights = vec![SpecularLight { position: Vec3::ONE, color: 3 }; 4];
    face.specular = Some(Box::new(Specular { kind: 1, lights, normals: Some(vec![Vec3::Y; 4]) }));
}

fn add_objects(level: &mut Level) {
    let object = |slot, object_type| Object {
        handle: Handle::first_in(slot),
        object_type,
        ..Default::default()
    };
    let lit = LitModelFace { patch: 0, right: Vec3::X, up: Vec3::Y, uvs: vec![Vec2::ONE; 3] };
    let sound = SoundSource { name: "Drip".into(), volume: 0.5 };
    level.objects = vec![
        object(0, ObjectType::PLAYER),
        Object { door_shields: 40, script_name: "Open".into(), ..object(1, ObjectType::DOOR) },
        Object { sound, location: Location::Terrain(77), ..object(5, ObjectType::SOUND_SOURCE) },
        Object { lightmaps: Some(vec![vec![], vec![lit]]), ..object(6, ObjectType::CLUTTER) },
    ];
    level.free_handles.push(Handle(0x1002));
    level.start_teams[1] = Teams::BLUE;
}

fn add_gameplay(level: &mut Level) {
    level.triggers.push(Trigger { name: "Trip".into(), room: 2, face: 2, ..Default::default() });
    level.paths.push(Path { name: "Tour".into(), flags: 1, nodes: vec![PathNode::default(); 2] });
    level.sound_bands.push(SoundBand { sound: "Wind".into(), high: 200, ..Default::default() });
    level.sound_overrides.breaking_glass = "Crash".into();
    level.force_fields[2] = ForceField { texture: "Field".into(), bounce: 3.0 };
    let items = vec![GoalItem { kind: GoalItemKind::ROOM, target: 2, done: true }];
    level.goals.list.push(Goal { name: "Leave".into(), list: 2, items, ..Default::default() });
    level.generators.push(Generator {
        name: "Hive".into(),
        spawn_points: vec![SpawnPoint { source: -1, ..Default::default() }; 4],
        products: vec![
            Product { kind: "Shield".into(), made: 2, ..Default::default() },
            Product::default(),
        ],
        sounds: vec!["Buzz".into(), Name::default(), Name::default()],
        most_alive: 3,
        children: vec![Handle(9)],
        ..Default::default()
    });
    let mut wildlife = Wildlife::default();
    wildlife.species[1] =
        Species { kind: "Bird".into(), alive: vec![Handle(4)], ..Default::default() };
    level.wildlife = Some(wildlife);
}

fn add_caches(level: &mut Level) {
    let regions = vec![vec![], vec![Connection { room: 2, portal: 0 }]];
    let (entries, costs) = ((0..121).collect(), vec![1.5; 440]);
    level.boa =
        Some(BoaChunk { side: 11, cost_slots: 40, entries, costs, regions, ..Default::default() });
    let boxes = |_| {
        let groups = vec![FaceGroup { faces: (0..6).collect(), ..Default::default() }];
        RoomBoxes { faces: vec![Bounds::default(); 6], groups, ..Default::default() }
    };
    let slots = || level.rooms.as_slice().iter().map(Option::as_ref);
    let checksums =
        slots().enumerate().map(|(n, it)| it.map_or(0, |it| it.checksum(n, Dialect::Vc6)));
    level.boxes = Some(BoxCache {
        checksums: checksums.collect(),
        rooms: slots().map(|it| it.map(boxes)).collect(),
    });
    let node = NavigationNode { position: Vec3::ONE, edges: vec![NavigationEdge::default()] };
    level.navigation =
        Some(NavigationGraph { places: vec![Some(vec![node]), None], verified: true });
    let split = BspNode::Split(BspSplit { plane: Vec4::ONE, ..Default::default() });
    level.bsp = Some(Bsp { checksum: -1, nodes: vec![split, BspNode::Empty, BspNode::Solid] });
    let room_lighting = vec![Lighting::default(); limits::ROOMS];
    level.editor =
        Some(EditorState { selected_rooms: vec![2], room_lighting, ..Default::default() });
}

pub(crate) type Chunks = Vec<([u8; 4], Vec<u8>)>;

/// The top-level chunks of a file, padding included.
pub(crate) fn split(file: &[u8]) -> Chunks {
    let (mut rest, mut chunks) = (&file[8..], Vec::new());
    while let Some((tag, after)) = rest.split_first_chunk() {
        let size = u32::from_le_bytes(*after.first_chunk().unwrap()) as usize;
        chunks.push((*tag, after[4..size].to_vec()));
        rest = &after[size..];
    }
    chunks
}

pub(crate) fn framed(chunks: &Chunks) -> Vec<u8> {
    let frame = |(tag, body): &([u8; 4], Vec<u8>)| {
        [tag, &(body.len() as u32 + 4).to_le_bytes()[..], body].concat()
    };
    chunks.iter().flat_map(frame).collect()
}

pub(crate) fn join(version: u32, chunks: &Chunks) -> Vec<u8> {
    [b"D3LV", &version.to_le_bytes()[..], &framed(chunks)].concat()
}

pub(crate) fn payload<'a>(chunks: &'a mut Chunks, tag: &[u8; 4]) -> &'a mut Vec<u8> {
    &mut chunks.iter_mut().find(|(other, _)| other == tag).unwrap().1
}

pub(crate) fn reread(level: &Level) -> Level {
    Level::parse(&level.to_bytes().unwrap()).unwrap().value
}
