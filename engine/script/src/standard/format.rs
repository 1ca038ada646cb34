//! Messages are `printf` formats. What does not fit the argument is shown as it stands.

use crate::Value;

/// The game cuts a HUD line here.
const LONGEST_LINE: usize = 253;
const DEFAULT_DECIMALS: usize = 6;

pub(super) fn printf(format: &str, mut argument: Option<Value>) -> String {
    let (mut line, mut rest) = (String::new(), format);
    while let Some((before, after)) = rest.split_once('%') {
        let (text, length) = if after.starts_with('%') {
            ("%".to_owned(), 1)
        } else if let Some(done) = argument.as_ref().and_then(|value| convert(after, value)) {
            argument = None;
            done
        } else {
            ("%".to_owned(), 0)
        };
        line += before;
        line += &text;
        rest = &after[length..];
    }
    line.chars().chain(rest.chars()).take(LONGEST_LINE).collect()
}

/// Applies the specifier that `text` starts with, and gives its length too.
fn convert(text: &str, value: &Value) -> Option<(String, usize)> {
    let end = text.find(|next: char| !next.is_ascii_digit() && !"+-.l".contains(next))?;
    let options = text[..end].trim_end_matches('l');
    let (width, decimals) = options.split_once('.').map_or((options, None), |(w, d)| (w, Some(d)));
    let (flags, width) =
        width.split_at(width.len() - width.trim_start_matches(['+', '-', '0']).len());
    let count = |digits: &str| digits.parse().unwrap_or(0).min(LONGEST_LINE);
    let (number, decimals) = match text.as_bytes()[end] {
        b'd' | b'i' | b'u' => (f64::from(value.int()), 0),
        b'f' => (f64::from(value.float()), decimals.map_or(DEFAULT_DECIMALS, count)),
        _ => return None,
    };
    let (width, sign) = (count(width), if flags.contains('+') && number >= 0.0 { "+" } else { "" });
    let plain = format!("{sign}{number:.decimals$}");
    let padded = if flags.contains('-') {
        format!("{plain:<width$}")
    } else if flags.contains('0') {
        format!("{sign}{number:0width$.decimals$}", width = width.saturating_sub(sign.len()))
    } else {
        format!("{plain:>width$}")
    };
    Some((padded, end + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_fitting_specifier_takes_the_argument() {
        assert_eq!(printf("%d of %d, 50%%", Some(3.into())), "3 of %d, 50%");
        assert_eq!(printf("%.0f s", Some(2.6.into())), "3 s");
        assert_eq!(printf("%f", Some(0.5.into())), "0.500000");
        assert_eq!(printf("0:%02d", Some(7.into())), "0:07");
    }

    #[test]
    fn other_specifiers_are_shown_as_they_stand() {
        assert_eq!(printf("%s %n 100% done %é %", Some(1.into())), "%s %n 100% done %é %");
        assert_eq!(printf("%d", None), "%d");
        assert_eq!(printf("%999999999d", Some(1.into())).len(), LONGEST_LINE);
    }
}
