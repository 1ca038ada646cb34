use adit_pof::shield::TreeLayout::{Slc2, Sldc};
use adit_pof::{Content, FindingKind, Model, Target, check};

use crate::sample::{Sample, VERSIONS, oddities, tree, weapons};
use crate::{convert, found, offset_of, parse};

pub(crate) const TARGETS: [Target; 3] = [Target::V2117, Target::V2118, Target::V2201];

pub(crate) fn convertible_samples() -> Vec<Vec<u8>> {
    let versions = VERSIONS.into_iter().filter(|version| (2009..=2201).contains(version));
    versions.map(|version| Sample::new(version).bytes()).chain(oddities()).collect()
}

fn refusal(bytes: &[u8], target: Target) -> String {
    parse(bytes).convert(target).unwrap_err().to_string()
}

#[test]
fn a_converted_model_passes_the_check_and_converting_again_changes_nothing() {
    for (index, bytes) in convertible_samples().iter().enumerate() {
        for target in TARGETS {
            let converted = convert(bytes, target);
            let report = check(&converted).unwrap();
            // The samples' visual centre is a NaN, to show that its bits are kept.
            let mut problems = report.findings.iter().filter(|it| it.kind.is_problem());
            assert!(
                problems.all(|it| it.message.contains("visual centre")),
                "sample {index} to {target:?}: {report:?}"
            );
            assert_eq!(convert(&converted, target), converted, "sample {index} to {target:?}");
            assert_eq!(parse(&converted).posed_triangles(0), parse(bytes).posed_triangles(0));
        }
    }
}

#[test]
fn each_target_has_its_own_trees_and_leads_to_the_same_2118() {
    let bytes = Sample::new(2117).bytes();
    for (target, trees) in TARGETS.into_iter().zip([[true, false], [true, true], [false, true]]) {
        let converted = convert(&bytes, target);
        let model = parse(&converted);
        assert_eq!(model.version, target.version());
        assert_eq!([Sldc, Slc2].map(|layout| model.shield_tree(layout).is_some()), trees);
        assert_eq!(convert(&converted, Target::V2118), convert(&bytes, Target::V2118));
    }
}

#[test]
fn strings_are_padded_with_at_least_one_nul() {
    let model = parse(&convert(&Sample::new(2116).bytes(), Target::V2118));
    let hull = model.subobjects().next().unwrap();
    assert_eq!((hull.name.stored(), hull.properties.stored()), (&b"hull\0\0\0\0"[..], &[0; 4][..]));
    assert!(model.contents().any(|content| matches!(content, Content::Thrusters(banks) if banks[0].properties.stored() == [0; 4])));
}

#[test]
fn a_shield_without_a_tree_gets_one() {
    let model = parse(&convert(&Sample::new(2117).without(b"SLDC").bytes(), Target::V2118));
    assert_eq!(model.shield_tree(Sldc).unwrap().fault(model.shield().unwrap()), None);
    assert_eq!(model.shield_tree(Sldc), model.shield_tree(Slc2));
}

#[test]
fn a_conversion_that_would_lose_data_is_refused_with_the_reason() {
    let angled = Sample::new(2201).with(b"MPNT", weapons(Some(90.0))).bytes();
    assert!(refusal(&angled, Target::V2117).contains("angles"));
    assert_eq!(
        convert(&convert(&angled, Target::V2118), Target::V2201),
        convert(&angled, Target::V2201)
    );
    assert!(refusal(&Sample::new(2301).bytes(), Target::V2201).contains("newer"));
    assert!(refusal(&Sample::new(2005).bytes(), Target::V2118).contains("mass"));
    let junk = [Sample::new(2117).bytes(), b"a long tail of junk".to_vec()].concat();
    assert!(refusal(&junk, Target::V2118).contains("19 bytes"));
    let broken = Sample::new(2117).with(b"SLDC", tree(1, Some([0, 0]))).bytes();
    assert!(refusal(&broken, Target::V2118).contains("broken"));
}

#[test]
fn early_2118_weapon_points_are_read_reported_and_repaired() {
    let early = Sample::new(2118).with(b"GPNT", weapons(None)).bytes();
    assert_eq!(found(&early, FindingKind::MissingAngles), [offset_of(&early, b"GPNT") + 8]);
    assert_eq!(convert(&early, Target::V2118), convert(&Sample::new(2118).bytes(), Target::V2118));
}

#[test]
fn of_two_trees_that_differ_the_one_the_game_reads_is_kept() {
    for (version, used) in [(2118, Sldc), (2201, Slc2)] {
        let bytes = Sample::new(version)
            .with(b"SLDC", tree(1, None))
            .with(b"SLC2", tree(4, Some([80, 40])))
            .bytes();
        assert_eq!(found(&bytes, FindingKind::TreesDiffer), [offset_of(&bytes, b"SLC2")]);
        let converted = parse(&bytes).convert(Target::V2118).unwrap();
        assert!(converted.warnings[0].message.contains("differs"));
        assert!(
            converted
                .value
                .shield_tree(used.twin())
                .unwrap()
                .same_as(parse(&bytes).shield_tree(used).unwrap())
        );
    }
}

#[test]
fn the_check_gives_the_offset_of_each_misaligned_thing() {
    let bytes = Sample::new(2117).bytes();
    assert!(
        Model::parse(&bytes)
            .unwrap()
            .warnings
            .iter()
            .all(|warning| !warning.message.contains("align"))
    );
    let chunks = found(&bytes, FindingKind::MisalignedChunk);
    assert_eq!(chunks[..2], [8, offset_of(&bytes, b"HDR2")]);
    let strings = found(&bytes, FindingKind::MisalignedString);
    assert_eq!(strings[..2], [offset_of(&bytes, b"plate") - 4, offset_of(&bytes, b"hull") - 4]);
    assert!(!strings.contains(&(offset_of(&bytes, b"dish") - 4)));
    let points = offset_of(&bytes, &crate::sample::points());
    assert_eq!(found(&bytes, FindingKind::MisalignedBsp), [points - 4, points]);
    let records: Vec<usize> =
        found(&bytes, FindingKind::MisalignedRecord).iter().map(|at| at - points).collect();
    assert_eq!(records, [0, 71, 151, 159, 167, 175, 207, 287, 295, 351]);
}
