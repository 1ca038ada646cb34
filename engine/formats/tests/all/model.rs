use adit_formats::model::*;
use glam::{Vec2, Vec3};

const QUARTER_TURN: u16 = 0x4000;

fn triangle(parent: Option<usize>, properties: &str) -> Submodel {
    let vertex = |position| Vertex { position, ..Vertex::default() };
    let corners = (0..3).map(|vertex| Corner { vertex, uv: Vec2::ONE }).collect();
    Submodel {
        parent,
        properties: properties.into(),
        vertices: [Vec3::ZERO, Vec3::X, Vec3::Y].map(vertex).into(),
        faces: vec![Face { normal: Vec3::Z, material: Material::Texture(0), corners }],
        ..Submodel::default()
    }
}

/// An arm that turns about y and then about x, and carries a hand that slides along x.
fn arm() -> Model {
    let turn = |frame, axis, angle| RotationKey { frame, axis, angle };
    let turns = vec![
        turn(0, Vec3::ZERO, 0),
        turn(10, Vec3::Y, QUARTER_TURN),
        turn(20, Vec3::X, QUARTER_TURN),
    ];
    let slides =
        [(0, 0.0), (20, 4.0)].map(|(frame, x)| PositionKey { frame, displacement: Vec3::X * x });
    let hand = Submodel {
        offset: Vec3::X,
        rotation: RotationTrack::new(0, 20, Vec::new()),
        position: PositionTrack::new(0, 20, slides.into()),
        ..triangle(Some(1), "")
    };
    Model {
        radius: 6.0,
        textures: vec!["steel".into()],
        submodels: vec![
            hand,
            Submodel { rotation: RotationTrack::new(0, 20, turns), ..triangle(None, "") },
        ],
        guns: vec![ModelPoint { submodel: 1, position: Vec3::Z, direction: Vec3::Z }],
        attachments: vec![Attachment { point: ModelPoint::default(), up: Some(Vec3::Y) }],
        batteries: vec![ModelBattery { guns: vec![0], turrets: vec![1] }],
        ..Model::default()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-4), "{found} is not {expected}");
}

#[test]
fn a_model_reads_back() {
    let parsed = Model::parse(&arm().to_bytes().unwrap()).unwrap();
    assert_eq!((parsed.value, parsed.warnings), (arm(), vec![]));
}

#[test]
fn a_wrong_length_on_a_known_chunk_costs_a_warning() {
    let whole = arm().to_bytes().unwrap();
    for tag in ["OHDR", "TXTR", "SOBJ", "RANI", "PANI", "GPNT", "ATCH", "WBAT"] {
        let length = whole.windows(4).position(|it| it == tag.as_bytes()).unwrap() + 4;
        for wrong in [0, u32::from(whole[length]) + 8, u32::MAX] {
            let mut bytes = whole.clone();
            bytes[length..][..4].copy_from_slice(&wrong.to_le_bytes());
            let parsed = Model::parse(&bytes).unwrap();
            assert_eq!((parsed.value, parsed.warnings.len()), (arm(), 1), "{tag} {wrong}");
        }
    }
}

#[test]
fn a_wild_position_is_taken_as_zero() {
    let mut model = arm();
    model.submodels[0].vertices[0].position = Vec3::NAN;
    model.submodels[1].offset = Vec3::splat(1e30);
    let parsed = Model::parse(&model.to_bytes().unwrap()).unwrap();
    assert!(parsed.value == arm() && parsed.warnings[0].message.starts_with("2 positions"));
}

#[test]
fn turns_add_up_and_children_follow_their_parents() {
    let hand_at = |frame| arm().pose(frame, 0.0)[0].transform_point3(Vec3::ZERO);
    assert_near(hand_at(-3.0), Vec3::X);
    assert_near(hand_at(5.0), Vec3::new(1.0, 0.0, -1.0).normalize() * 2.0);
    assert_near(hand_at(10.0), Vec3::NEG_Z * 3.0);
    assert_near(hand_at(99.0), Vec3::Y * 5.0);
    assert_eq!(arm().end_frame(), 20.0);
    assert!((arm().reach() - 6.01).abs() < 1e-3);
}

#[test]
fn an_untimed_model_spreads_its_keys_over_their_count() {
    let slides = (0..3).map(|frame| PositionKey { frame, displacement: Vec3::X * frame as f32 });
    let part =
        Submodel { position: PositionTrack::new(0, 2, slides.collect()), ..triangle(None, "") };
    let model = Model { untimed: true, submodels: vec![part], ..Model::default() };
    assert_eq!(model.end_frame(), 3.0);
    assert_near(model.pose(1.5, 0.0)[0].translation.into(), Vec3::X);
}

#[test]
fn a_spinner_turns_with_time_about_its_second_key() {
    let mut model = arm();
    model.submodels[1].properties = "$ROTATE=2.0".into();
    assert_near(model.pose(20.0, 0.5)[1].transform_point3(Vec3::X), Vec3::NEG_Z);
    model.submodels[1].properties = "$rotate=21".into();
    assert_eq!(model.submodels[1].role(), Role::Plain);
}

#[test]
fn a_door_shell_hides_what_it_carries() {
    let submodels =
        vec![triangle(None, "$shell1"), triangle(Some(0), ""), triangle(None, "$GLOW=.35,0.0,1,2")];
    let model = Model { submodels, ..Model::default() };
    assert_eq!([0, 1, 2].map(|index| model.is_drawn(index)), [false, false, true]);
    assert_eq!(
        model.submodels[2].role(),
        Role::Glow { colour: Vec3::new(0.35, 0.0, 1.0), size: 2.0 }
    );
}

#[test]
fn parents_in_a_loop_are_refused() {
    let mut model = arm();
    model.submodels[1].parent = Some(0);
    assert!(Model::parse(&model.to_bytes().unwrap()).unwrap_err().cause().contains("root"));
}

#[test]
fn real_models_read_and_the_ship_has_the_radius_of_its_page() {
    let Some(mut files) = crate::patch_files(".oof") else { return };
    files.push(("Shield".into(), adit_testkit::real_file("data/models/Shield.OOF").unwrap()));
    assert_eq!(files.len(), 6);
    for (name, bytes) in files {
        let parsed = Model::parse(&bytes).unwrap();
        assert_eq!(parsed.warnings, [], "{name}");
        let model = parsed.value;
        assert_eq!(Model::parse(&model.to_bytes().unwrap()).unwrap().value, model, "{name}");
        if name.eq_ignore_ascii_case("purplepyro.oof") {
            assert!((model.reach() - 6.604).abs() < 1e-3, "{}", model.reach());
            assert_eq!(model.batteries[0].guns, [0, 1, 2, 3, 4, 5]);
        }
    }
    let freespace = adit_testkit::real_file("data/pof/Warp.pof").unwrap();
    assert!(Model::parse(&freespace).unwrap_err().cause().contains("FreeSpace"));
}

#[test]
fn damage_never_panics_or_poses_to_nan() {
    crate::survives_damage(&arm().to_bytes().unwrap(), |bytes| {
        let poses = Model::parse(bytes).map(|parsed| parsed.value.pose(7.0, 1.0));
        poses.inspect(|poses| assert!(poses.iter().all(|pose| pose.is_finite()))).is_ok()
    });
}
