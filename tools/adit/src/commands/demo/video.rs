//! A demo's sound as a WAV file, and videos, which ffmpeg encodes. Both stream.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use adit_game::{Replay, Soundscape};
use adit_render::Image;
use adit_window::SOUND_RATE;
use anyhow::{Context, Result, bail, ensure};

use crate::{output, progress};

/// Sounds start and move this often.
const BLOCK_FRAMES: usize = SOUND_RATE as usize / 60;
const FRAME_BYTES: u32 = 4;
const MOST_QUOTED: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Mp4,
    WebM,
}

fn wave_header(frames: u32) -> Vec<u8> {
    const PCM_IN_STEREO: u32 = 1 | 2 << 16;
    const SAMPLE_BITS: u32 = 16;
    let (size, rate) = (frames * FRAME_BYTES, SOUND_RATE);
    let format = [16, PCM_IN_STEREO, rate, rate * FRAME_BYTES, FRAME_BYTES | SAMPLE_BITS << 16];
    let format = format.map(u32::to_le_bytes);
    let [whole, size] = [size + 36, size].map(u32::to_le_bytes);
    [&b"RIFF"[..], &whole, b"WAVEfmt ", format.as_flattened(), b"data", &size].concat()
}

/// Writes what the recorder heard in a part of the demo, played `speed` times as fast.
pub(super) fn write_sound(
    to: &mut impl Write,
    replay: &mut Replay,
    part: Range<f64>,
    speed: f64,
) -> Result<()> {
    let frames = ((part.end - part.start) / speed * f64::from(SOUND_RATE)).round();
    ensure!(
        frames < f64::from(u32::MAX / FRAME_BYTES - 36),
        "the sound is too long for a WAV file; choose a part with --from and --to"
    );
    to.write_all(&wave_header(frames as u32))?;
    let (frames, mut sound) = (frames as usize, Soundscape::new(SOUND_RATE));
    replay.seek(part.start);
    replay.start_sound(&mut sound);
    let bar = progress::bar(frames.div_ceil(BLOCK_FRAMES) as u64, "mixing");
    for first in bar.wrap_iter((0..frames).step_by(BLOCK_FRAMES)) {
        let mut block = vec![[0.0; 2]; BLOCK_FRAMES.min(frames - first)];
        sound.listen(replay.world(), &replay.camera());
        sound.mixer().mix(&mut block);
        for sample in block.as_flattened() {
            to.write_all(&((sample * f32::from(i16::MAX)) as i16).to_le_bytes())?;
        }
        let seconds = (first + block.len()) as f64 / f64::from(SOUND_RATE);
        replay.play_to(part.start + seconds * speed, &mut sound, None);
    }
    Ok(())
}

/// A video in the making, in a folder that goes with it.
pub(super) struct Video {
    folder: tempfile::TempDir,
    container: Container,
}

impl Video {
    /// Finds out at once whether there is an ffmpeg.
    pub(super) fn new(container: Container) -> Result<Self> {
        match Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "videos are encoded by ffmpeg, which is not on the path; install it, or write a \
                 .gif, an .apng or a .wav"
            ),
            ran => drop(ran.context("cannot run ffmpeg")?),
        }
        Ok(Self { folder: tempfile::tempdir()?, container })
    }

    pub(super) fn add_sound(
        &self,
        replay: &mut Replay,
        part: Range<f64>,
        speed: f64,
    ) -> Result<()> {
        let mut file = BufWriter::new(File::create(self.folder.path().join("sound.wav"))?);
        write_sound(&mut file, replay, part, speed)?;
        Ok(file.flush()?)
    }

    /// Encodes pictures with the sound that was added.
    pub(super) fn write(
        &self,
        path: &Path,
        ([width, height], rate): ([u32; 2], u16),
        mut pictures: impl Iterator<Item = Result<Image>>,
    ) -> Result<()> {
        let (name, codecs) = match self.container {
            Container::Mp4 => ("video.mp4", "-crf 18 -movflags +faststart"),
            Container::WebM => ("video.webm", "-crf 30 -b:v 0 -cpu-used 4"),
        };
        // Players want colour at half resolution, and so an even size.
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate} -i - -i sound.wav \
             -vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p {codecs} {name}"
        );
        let mut complaints = tempfile::tempfile()?;
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(arguments.split_whitespace()).current_dir(self.folder.path());
        ffmpeg.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        let mut ffmpeg = ffmpeg.spawn().context("cannot run ffmpeg")?;
        let sent = ffmpeg.stdin.take().context("ffmpeg takes no input").and_then(|mut input| {
            pictures.try_for_each(|picture| Ok(input.write_all(picture?.pixels.as_flattened())?))
        });
        if !ffmpeg.wait()?.success() {
            let mut said = Vec::new();
            complaints.rewind()?;
            complaints.take(MOST_QUOTED).read_to_end(&mut said)?;
            let said = String::from_utf8_lossy(&said);
            bail!("ffmpeg could not encode {}: {}", path.display(), said.trim());
        }
        sent?;
        let mut video =
            File::open(self.folder.path().join(name)).context("ffmpeg wrote nothing")?;
        output::write_with(path, |file| Ok(std::io::copy(&mut video, file).map(drop)?))
    }
}
