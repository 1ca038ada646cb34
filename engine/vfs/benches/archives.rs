//! The cost of large archives: many entries, and many bytes.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::time::Instant;

use adit_formats::hog::Directory;
use adit_vfs::{Mount, Packer};

fn main() -> Result<(), Box<dyn Error>> {
    measure("10,000 entries", 10_000, 100)?;
    measure("100,000 entries", 100_000, 100)?;
    measure("200 MB", 200, 1_000_000)?;
    measure("2 GB", 2000, 1_000_000)?;
    println!("target: ten times the size costs about ten times the time");
    Ok(())
}

fn measure(title: &str, count: u64, size: u64) -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = (0..count).map(|number| format!("File{number}.ogf")).collect();
    let head = Directory::for_files(names.iter().map(|name| (name, size)))?.to_bytes()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("large.hog");
    // The data is a hole in the file, read once beforehand, so this measures us and not the disk.
    let mut archive = fs::File::create(&path)?;
    archive.write_all(&head)?;
    archive.set_len(head.len() as u64 + count * size)?;
    io::copy(&mut fs::File::open(&path)?, &mut io::sink())?;

    let mount = Mount::open(&path)?;
    let mounting = median(|| Ok(Mount::open(&path).map(drop)?))?;
    let reading = median(|| {
        for name in &names {
            mount.find(name).ok_or("an entry is missing")?.read()?;
        }
        Ok(())
    })?;
    let packing = median(|| Ok(Packer::from_mount(&mount).write_to(&mut io::sink())?))?;
    println!(
        "{title:>16}: mount {mounting:.1} ms, read all {reading:.0} ms, repack {packing:.0} ms"
    );
    Ok(())
}

/// The middle one of five times, in milliseconds.
fn median(work: impl Fn() -> Result<(), Box<dyn Error>>) -> Result<f64, Box<dyn Error>> {
    let time = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    let mut times = (0..5).map(time).collect::<Result<Vec<_>, _>>()?;
    times.sort();
    Ok(times[2].as_secs_f64() * 1e3)
}
