//! One page that shows the worst failures, lists all cases, and needs no other file.

use adit_bytes::text::markup;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{CaseResult, LARGE, summary, trim, worst_first};

const OPENING: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="adit regress">
"#;

const HEAD: &str = r#"<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 84rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
section { border-top: 1px solid #8886; margin-top: 2rem }
.failed, .broken { color: light-dark(#b3261e, #ff8a80) }
.pictures { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)) }
figure { margin: 0 }
figcaption { display: flex; justify-content: space-between; gap: 1rem; opacity: .8 }
img { display: block; width: 100%; image-rendering: pixelated }
.slider { --split: 50%; position: relative }
.slider > :not(:first-child), .slider::after { position: absolute; inset: 0; height: 100% }
.slider .actual { clip-path: inset(0 0 0 var(--split)) }
.slider input { width: 100%; margin: 0; opacity: 0; cursor: ew-resize; appearance: none }
.slider input::-webkit-slider-thumb { appearance: none; width: 1px }
.slider input::-moz-range-thumb { width: 1px; border: 0 }
.slider::after { content: ""; left: calc(var(--split) - 1px); width: 2px; background: #fff;
  box-shadow: 0 0 2px #000; pointer-events: none }
.slider:has(:focus-visible) { outline: 2px solid Highlight; outline-offset: 2px }
td img { display: inline; width: 5rem; margin-right: .25rem }
td:last-child { white-space: nowrap }
th, td { padding: .1rem 1.5rem .1rem 0; text-align: left; vertical-align: top }
</style>
<script>
addEventListener("input", ({ target }) =>
  target.parentNode.style.setProperty("--split", target.value + "%"));
</script>
"#;

/// The results of the suite called `suite` as a web page. `adapter` says what drew the pictures.
pub fn html(suite: &str, adapter: &str, results: &[CaseResult]) -> String {
    let (suite, adapter, summary) = (markup(suite), markup(adapter), summary(results));
    let mut results = results.to_vec();
    trim(&mut results);
    let bad = worst_first(&results);
    let mut large: Vec<usize> =
        bad.iter().copied().filter(|&at| results[at].actual.is_some()).collect();
    large.truncate(LARGE.0);
    let failures: String = large.iter().map(|&at| failure(at, &results[at])).collect();
    let good = (0..results.len()).filter(|&at| !results[at].status.is_bad());
    let all = bad.into_iter().chain(good);
    let rows: String = all.map(|at| row(at, &results[at], large.contains(&at))).collect();
    let advice = match results.iter().any(|result| result.status.is_bad() && result.can_update) {
        true => " If the new pictures are right, accept them with <code>--update-failed</code>.",
        false => "",
    };
    format!(
        "{OPENING}{HEAD}<title>{suite}: {summary}</title>
<h1>{suite}: {summary}</h1>
<p>Adapter: {adapter}.{advice}
<a href=\"#all\">All cases</a></p>
{failures}<section id=\"all\"><h2>All cases, the worst first</h2><table>
<tr><th>Case<th>Result<th>Details<th>Expected, actual, difference
{rows}</table></section>
</html>
"
    )
}

/// Whether a file that starts with these bytes is a page made by [`html`].
pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(OPENING.as_bytes())
}

fn row(number: usize, result: &CaseResult, is_shown_large: bool) -> String {
    let (mut name, status, message) =
        (markup(&result.name), result.status.name(), markup(&result.message));
    let mut thumbnails = String::new();
    if is_shown_large {
        name = format!("<a href=\"#case-{number}\">{name}</a>");
    } else {
        let roles = [
            ("expected", &result.expected),
            ("actual", &result.actual),
            ("difference", &result.difference),
        ];
        thumbnails.extend(roles.iter().filter_map(|(role, png)| Some(image(role, png.as_ref()?))));
    }
    format!("<tr><td>{name}<td class=\"{status}\">{status}<td>{message}<td>{thumbnails}\n")
}

fn failure(number: usize, result: &CaseResult) -> String {
    let (name, status, message) =
        (markup(&result.name), result.status.name(), markup(&result.message));
    let description = markup(&result.description.replace('\n', " "));
    let pictures = match (&result.expected, &result.actual, &result.difference) {
        (Some(expected), Some(actual), Some(difference)) => {
            let legend =
                "<span>Difference</span><span>red: outliers, blue: within the tolerance</span>";
            figure(&slider(expected, actual), "<span>◀ Expected</span><span>Actual ▶</span>")
                + &figure(&image("difference", difference), legend)
        }
        (expected, actual, _) => [("expected", "Expected", expected), ("actual", "Actual", actual)]
            .iter()
            .filter_map(|(role, caption, png)| Some(figure(&image(role, png.as_ref()?), caption)))
            .collect(),
    };
    format!(
        "<section id=\"case-{number}\"><h2>{name}</h2>
<p>{description}</p>
<p class=\"{status}\">{message}</p>
<div class=\"pictures\">{pictures}</div></section>
"
    )
}

fn figure(content: &str, caption: &str) -> String {
    format!("<figure>{content}<figcaption>{caption}</figcaption></figure>\n")
}

fn slider(expected: &[u8], actual: &[u8]) -> String {
    let (expected, actual) = (image("expected", expected), image("actual", actual));
    let label = "How much of the expected picture shows";
    format!(
        "<div class=\"slider\">{expected}{actual}<input type=\"range\" autocomplete=\"off\" aria-label=\"{label}\"></div>"
    )
}

fn image(role: &str, png: &[u8]) -> String {
    let data = BASE64_STANDARD.encode(png);
    format!(
        "<img class=\"{role}\" alt=\"The {role} picture\" src=\"data:image/png;base64,{data}\">"
    )
}
