//! Says what is wrong with a mission's files, and whether the game accepts each level's BOA.
//!
//! `cargo run -p adit-game --example check_mission -- data/adit.mn3`

use std::path::PathBuf;

use adit_boa::Status;
use adit_bytes::text::printable;
use adit_source::Mounts;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).map(PathBuf::from);
    // Names and messages come from other people's files.
    let say = |line: String| println!("{}", printable(&line));
    for source in Mounts::default().open_all(path.as_deref())? {
        source.faults().iter().for_each(|fault| say(fault.to_string()));
        for level in source.distinct_levels() {
            let (parsed, name) = (source.parse(level)?, level.file.name());
            parsed.warnings.iter().for_each(|warning| say(format!("{name}: {warning}")));
            let is_valid = Status::of(&parsed.value.level).is_valid();
            say(format!("{name}: the BOA is {}", if is_valid { "valid" } else { "not valid" }));
        }
    }
    Ok(())
}
