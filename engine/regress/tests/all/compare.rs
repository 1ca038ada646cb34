use adit_regress::report::{CaseResult, Status, junit};
use adit_regress::{Comparison, Outliers, Picture, Tolerance};

use crate::painted;

const GREY: [u8; 3] = [120; 3];

fn against_grey(tolerance: Tolerance, paint: impl Fn(u32, u32) -> [u8; 3]) -> Comparison {
    Comparison::of(&painted(40, 30, |_, _| GREY), &painted(40, 30, paint), &tolerance).unwrap()
}

#[test]
fn each_channel_has_its_tolerance_and_outliers_have_their_count() {
    let mut tolerance = Tolerance::EXACT;
    (tolerance.levels, tolerance.outliers) = ([2, 0, 5], Outliers::Pixels(3));
    assert_eq!(against_grey(tolerance, |_, _| [122, 120, 115]).outliers, 0);
    assert_eq!(against_grey(tolerance, |_, _| [120, 121, 120]).outliers, 1200);
    let spots = |tolerance, count| {
        against_grey(tolerance, |x, y| if y == 0 && x < count { [0; 3] } else { GREY })
    };
    assert!(spots(tolerance, 3).passed() && !spots(tolerance, 4).passed());
    tolerance.outliers = Outliers::Percent(1.0);
    assert!(spots(tolerance, 12).passed() && !spots(tolerance, 13).passed());
    assert_eq!(spots(tolerance, 1).largest_difference, 120);
}

#[test]
fn the_perceptual_score_ranks_a_patch_above_noise_of_the_same_strength() {
    let score = |paint: fn(u32, u32) -> [u8; 3]| against_grey(Tolerance::EXACT, paint).perceptual;
    let noise = score(|x, y| if (x + y) % 2 == 0 { [130; 3] } else { [110; 3] });
    let corner = score(|x, y| if x >= 30 && y >= 20 { [130; 3] } else { GREY });
    // The lightness of sRGB 120 is 50.43, and that of 130 is 54.37.
    assert!(noise < 0.1 && (corner - 3.94).abs() < 0.02, "{noise} {corner}");
    let mut tolerance = Tolerance::default();
    tolerance.perceptual = Some(1.0);
    let tinted = against_grey(tolerance, |_, _| [124, 116, 120]);
    assert!(tinted.outliers == 0 && !tinted.passed());
}

#[test]
fn pictures_of_any_size_compare_but_only_with_their_like() {
    for (width, height) in [(1, 1), (1, 20), (20, 1), (9, 3)] {
        let [black, white] = [0, 255].map(|level| painted(width, height, |_, _| [level; 3]));
        assert!(
            (Comparison::of(&black, &white, &Tolerance::EXACT).unwrap().perceptual - 100.0).abs()
                < 0.1
        );
    }
    assert_eq!(
        Comparison::of(&painted(2, 1, |_, _| GREY), &painted(1, 2, |_, _| GREY), &Tolerance::EXACT),
        None
    );
}

#[test]
fn the_difference_picture_shows_outliers_in_red_and_the_rest_in_blue() {
    let actual = painted(3, 1, |x, _| [GREY, [122; 3], [200; 3]][x as usize]);
    let difference = Tolerance::default().difference(&painted(3, 1, |_, _| GREY), &actual).unwrap();
    assert_eq!(difference.pixels(), [[30, 30, 30], [30, 30, 62], [240, 0, 0]]);
}

#[test]
fn a_png_reads_the_same_after_an_optimiser_gave_it_a_palette() {
    let picture = painted(2, 1, |x, _| [x as u8, 7, 9]);
    let mut indexed = Vec::new();
    let mut encoder = png::Encoder::new(&mut indexed, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(picture.pixels().as_flattened());
    encoder.write_header().unwrap().write_image_data(&[0b0100_0000]).unwrap();
    for bytes in [indexed, picture.to_bytes().unwrap()] {
        assert_eq!(Picture::parse(&bytes).unwrap().value, picture);
        for damaged in adit_testkit::damaged(&bytes, 1, 300) {
            assert!(Picture::parse(&damaged).map_or(true, |read| read.value.size() == [2, 1]));
        }
    }
}

#[test]
fn junit_counts_failures_and_errors_and_keeps_text_as_text() {
    let results = [Status::Passed, Status::Failed, Status::Broken]
        .map(|status| CaseResult::new("a\"<b>\0", status, "&"));
    let xml = junit("suite", &results);
    assert!(xml.contains(r#"<testsuite name="suite" tests="3" failures="1" errors="1""#), "{xml}");
    assert!(
        xml.contains(r#"name="a&quot;&lt;b&gt;\u{0}" time="0.000"><failure message="&amp;">"#),
        "{xml}"
    );
}
