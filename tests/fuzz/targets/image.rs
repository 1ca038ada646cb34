//! OGF and TGA images.
#![no_main]

use adit_formats::image::Image;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Image::parse(bytes) else { return };
    parsed.value.mip_chain();
    adit_fuzz::assert_reads_back(parsed.value.to_bytes(), Image::parse);
});
