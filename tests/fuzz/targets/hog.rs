//! Archives and zips, on through every entry.
#![no_main]

use adit_vfs::{Mount, Package, Packer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mount) = Mount::from_bytes("fuzz.mn3", bytes.to_vec()) else { return };
    for layer in mount.layers().unwrap_or_default() {
        for file in layer.files() {
            let _ = (file.kind(), file.read());
        }
        let mut packed = Vec::new();
        if Packer::from_mount(&layer).write_to(&mut packed).is_ok() {
            Mount::from_bytes("packed.hog", packed).expect("what is packed mounts");
        }
        Package::open(layer);
    }
});
