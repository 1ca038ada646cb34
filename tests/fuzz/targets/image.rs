//! OGF and TGA images.
#![no_main]

use adit_formats::image::Image;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Image::parse(bytes) else { return };
    parsed.value.mip_chain();
    if let Ok(written) = parsed.value.to_bytes() {
        let _ = Image::parse(&written).expect("what is written reads back");
    }
});
