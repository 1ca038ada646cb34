//! FreeSpace models, on through checking, posing and converting.
#![no_main]

use adit_pof::{Model, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = adit_pof::check(bytes);
    let Ok(parsed) = Model::parse(bytes) else { return };
    let model = parsed.value;
    model.posed_triangles(0);
    assert!(model.to_bytes().expect("what loads can be written") == bytes);
    if let Ok(written) = model.convert(Target::default()).and_then(|model| model.value.to_bytes()) {
        let _ = Model::parse(&written).expect("what is converted reads back");
    }
});
