//! The HTML report, as headless Chromium shows it.

use std::fs;
use std::process::Command;

use adit_regress::report::{CaseResult, Status, html};
use adit_regress::{Comparison, Picture, Tolerance};

use crate::painted;

const EXPECTED: [u8; 3] = [0, 200, 0];
const ACTUAL: [u8; 3] = [200, 0, 200];
const DIFFERENCE: [u8; 3] = [200, 200, 0];

/// Moves the first slider as a user's drag does, if the slider is what lies under the pointer.
const DRAG: &str = r#"<script>addEventListener("load", () => {
  const box = document.querySelector(".slider").getBoundingClientRect();
  const control = document.elementFromPoint(box.x + box.width / 5, box.y + box.height / 2);
  control.stepDown(30);
  control.dispatchEvent(new Event("input", { bubbles: true }));
})</script>"#;

fn failure(name: &str) -> CaseResult {
    let png = |colour| painted(40, 10, |_, _| colour).to_bytes().ok();
    let mut result = CaseResult::new(name, Status::Failed, name);
    result.description = name.into();
    (result.expected, result.actual, result.difference) =
        (png(EXPECTED), png(ACTUAL), png(DIFFERENCE));
    result
}

/// Shows `page` from a folder that holds nothing else.
fn screenshot(page: &str) -> Option<Picture> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), page).unwrap();
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.current_dir(&folder).args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
    ]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    browser.args(["--user-data-dir=profile", "--window-size=1100,1100", "--screenshot=shot.png"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        // Chromium does not start as root with its sandbox.
        browser.arg("--no-sandbox");
    }
    let Ok(output) = browser.arg(folder.path().join("report.html")).output() else {
        adit_testkit::skip("it needs Chromium, on PATH or named by CHROMIUM");
        return None;
    };
    let png = fs::read(folder.path().join("shot.png"));
    let png = png.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    Some(Picture::parse(&png).unwrap().value)
}

#[test]
fn a_slider_divides_its_own_pictures_and_names_stay_text() {
    let hostile = "</title></p><style>img { display: none !important }</style><!--";
    let page = html(hostile, hostile, &[failure(hostile), failure("second")]);
    let Some(shot) = screenshot(&(page + DRAG)) else { return };
    let rows = shot.pixels().chunks(shot.size()[0] as usize);
    let shares = rows.filter_map(|row| {
        let [expected, actual, difference] = [EXPECTED, ACTUAL, DIFFERENCE]
            .map(|colour| row.iter().filter(|&&pixel| pixel == colour).count());
        let expected_comes_first =
            row.iter().find(|pixel| [EXPECTED, ACTUAL].contains(pixel)) == Some(&EXPECTED);
        (expected_comes_first && difference > 0)
            .then(|| (10.0 * expected as f32 / (expected + actual) as f32).round())
    });
    // A picture's edge can fall inside a row of pixels.
    let shares: Vec<f32> = shares.collect();
    let runs = shares.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
    let tenths: Vec<f32> = runs.map(|run| run[0]).collect();
    assert_eq!(tenths, [2.0, 5.0]);
}

#[test]
fn a_page_of_very_many_failures_is_small_and_leads_with_the_worst() {
    let noise =
        |x: u32, y: u32| [(x * 77 + y * y * 31) as u8, (x * x * 13 + y) as u8, (x ^ y) as u8];
    let (expected, mut results) = (painted(96, 72, noise), Vec::new());
    for number in 0..260 {
        let mut result = failure(&format!("case {number}"));
        let level = if number == 200 { 255 } else { 128 };
        let [black, actual] = [0, level].map(|level| painted(8, 8, |_, _| [level; 3]));
        result.comparison = Comparison::of(&black, &actual, &Tolerance::default());
        result.expected = if number == 200 { result.expected } else { expected.to_bytes().ok() };
        results.push(result);
    }
    let page = html("many", "none", &results);
    assert_eq!((page.matches("class=\"slider\"").count(), page.matches("<img").count()), (12, 600));
    assert_eq!(page.matches("<tr><td>").count(), 260);
    let Some(shot) = screenshot(&page) else { return };
    assert!(shot.pixels().contains(&EXPECTED), "only the worst case has this colour");
}
