//! Recording a game as a demo, which holds one level.

use adit_demo::{Header, WordSize};
use adit_vfs::names;
use adit_world::Happening;

use super::Game;
use crate::{Recorder, Result};

/// Leaves room for the snapshot below the size that demos are read up to.
const LARGEST: usize = adit_demo::MOST_BYTES - (16 << 20);

/// A finished demo.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recording {
    /// The `.dem` file.
    pub bytes: Vec<u8>,
    /// The game time that it covers.
    pub seconds: f32,
}

impl Game {
    /// Starts a demo for the 32-bit or the 64-bit game, in place of any that is being made.
    pub fn start_recording(&mut self, word_size: WordSize) -> Result<()> {
        let mut header = Header::new(self.mission_name(), 0);
        header.level = adit_bytes::Writer::fit(self.loaded.number, "the level's number")?;
        header.word_size = word_size;
        self.recorder = Some(Recorder::start(&self.world, header)?);
        self.stopped_recorder = None;
        Ok(())
    }

    /// What demos and saved games call the mission. One that is not packed goes by its level.
    pub(super) fn mission_name(&self) -> &str {
        match self.loaded.source.archive_name() {
            // The game knows both halves of its campaign by the name of the first.
            Some(name) if names::same(name, "d3_2.mn3") => "d3.mn3",
            name => name.unwrap_or(&self.loaded.name),
        }
    }

    /// The recorder, while it runs. It stops when the level is left, or the demo is full.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Ends the demo that was last started, and hands it over.
    pub fn finish_recording(&mut self) -> Result<Option<Recording>> {
        self.stop_recording();
        let Some(recorder) = self.stopped_recorder.take() else { return Ok(None) };
        Ok(Some(Recording { seconds: recorder.seconds(), bytes: recorder.finish()? }))
    }

    pub(super) fn stop_recording(&mut self) {
        self.stopped_recorder = self.recorder.take().or(self.stopped_recorder.take());
    }

    pub(super) fn record(&mut self, happenings: &[Happening]) {
        let Some(recorder) = &mut self.recorder else { return };
        match recorder.record(&self.world, happenings) {
            Ok(()) if recorder.size() <= LARGEST => return,
            Ok(()) => log::warn!("the recording has reached the largest size of a demo, and stops"),
            Err(error) => log::error!("the recording stops: {error}"),
        }
        self.stop_recording();
    }
}
