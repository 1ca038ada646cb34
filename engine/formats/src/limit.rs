//! Refusing what is past a stated limit.

use adit_bytes::{Error, ErrorKind, Place, Result};

/// The most bytes in a text file.
pub(crate) const MAX_TEXT_SIZE: usize = 4 << 20;

/// Passes `count` through if it is at most `limit`.
pub(crate) fn at_most(count: usize, limit: usize, items: &str, place: Place) -> Result<usize> {
    if count <= limit {
        return Ok(count);
    }
    let cause = format!("{count} {items} are more than the limit of {limit}");
    Err(Error::new(ErrorKind::TooLarge, place, cause))
}

/// Decodes a text file, refusing one that is too large or recognisably something else.
pub(crate) fn text_file<'a>(bytes: &'a [u8], wanted: &str) -> Result<std::borrow::Cow<'a, str>> {
    adit_bytes::FileKind::expect_text(bytes, wanted)?;
    at_most(bytes.len(), MAX_TEXT_SIZE, "bytes of text", Place::Whole)?;
    Ok(adit_bytes::text::decode(bytes))
}
