//! Windows modules, on through their start, a few steps and a save.
#![no_main]

use adit_script::{Osiris, Setup};
use adit_vfs::{Mount, Packer, Vfs};
use adit_win32::{Image, Sandbox};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(image) = Image::parse(bytes) else { return };
    image.imports().for_each(|import| _ = import.is_refused());
    let (mut packer, mut packed) = (Packer::new(), Vec::new());
    packer.set("fuzz.dll", bytes.to_vec());
    packer.write_to(&mut packed).unwrap();
    let file = Mount::from_bytes("fuzz.mn3", packed).unwrap().find("fuzz.dll").unwrap();
    let Ok(module) = Sandbox::new(Vfs::new()).level_module(&file, "fuzz.d3l") else { return };
    let (mut world, mut setup) = (adit_fuzz::world(), Setup::default());
    setup.level_module = Some(module);
    let Ok(host) = Osiris::attach(&mut world, setup) else { return };
    adit_fuzz::fly(&mut world, 2);
    if let Ok(saved) = host.save(&mut world) {
        _ = host.restore(&mut world, &saved);
    }
    host.end(&mut world);
});
