//! Models, on through posing.
#![no_main]

use adit_formats::model::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Model::parse(bytes) else { return };
    let model = &parsed.value;
    let _ = (model.pose(model.end_frame() / 3.0, 1.0), model.reach(), model.bounds(0.0));
    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Model::parse(&written).expect("what is written reads back");
    }
});
