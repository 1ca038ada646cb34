//! A saved game. The input is read as one, and is then the damage done to a good one, as bits to
//! flip behind its checksum.
#![no_main]

use adit_game::{Game, SavedGame};

const HEADER: usize = 16;

libfuzzer_sys::fuzz_target!(|damage: &[u8]| {
    drop(SavedGame::parse(damage));
    let mut game = Game::open("depot.d3l").unwrap();
    adit_fuzz::fly(game.world_mut(), 10);
    let mut file = game.save().unwrap().to_bytes();
    let (header, contents) = file.split_at_mut(HEADER);
    // Three bytes say where to flip and one says what, so that short inputs reach everywhere.
    for &[low, middle, high, flips] in damage.as_chunks().0 {
        contents[u32::from_le_bytes([low, middle, high, 0]) as usize % contents.len()] ^= flips;
    }
    header[HEADER - 4..].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
    if SavedGame::parse(&file).is_ok_and(|saved| game.restore(&saved).is_ok()) {
        adit_fuzz::fly(game.world_mut(), 5);
        drop((game.scene(0.5), game.results(), game.restart()));
    }
});
