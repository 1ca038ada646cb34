//! JUnit XML, which CI services display.

use adit_bytes::text::markup;

use super::{CaseResult, Status, count};

/// The results of the suite called `suite` as JUnit XML. Broken cases are its errors.
pub fn junit(suite: &str, results: &[CaseResult]) -> String {
    let suite = markup(suite);
    let (tests, failures, errors) =
        (results.len(), count(results, Status::Failed), count(results, Status::Broken));
    let time = results.iter().fold(0.0, |sum, result| sum + result.duration.as_secs_f64());
    let totals =
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#);
    let cases: String = results.iter().map(|result| test_case(&suite, result)).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="adit regress" {totals}>
  <testsuite name="{suite}" {totals}>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn test_case(suite: &str, result: &CaseResult) -> String {
    let (name, message, time) =
        (markup(&result.name), markup(&result.message), result.duration.as_secs_f64());
    let body = match result.status {
        Status::Failed => format!(r#"<failure message="{message}">{message}</failure>"#),
        Status::Broken => format!(r#"<error message="{message}">{message}</error>"#),
        Status::Passed | Status::Updated => format!("<system-out>{message}</system-out>"),
    };
    format!(
        "    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{time:.3}\">{body}</testcase>\n"
    )
}
