//! Models, on through posing.
#![no_main]

use adit_formats::model::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Model::parse(bytes) else { return };
    let model = &parsed.value;
    let _ = (model.pose(model.end_frame() / 3.0, 1.0), model.reach(), model.bounds(0.0));
    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Model::parse);
});
