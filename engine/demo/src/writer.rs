//! Writes a demo record by record.

use adit_bytes::{Error, Result, Writer, text};

use crate::{Header, Record, Snapshot};

/// The game reads a HUD line into a buffer of 200 bytes.
const LONGEST_HUD_LINE: usize = 199;
/// And any other record into one of this size.
const LONGEST_RECORD: usize = 1500;

/// Builds a `.dem` file that holds all that the game's loader asks for.
#[derive(Clone, Debug)]
pub struct DemoWriter {
    writer: Writer,
    last_frame: Record<'static>,
}

impl DemoWriter {
    /// Writes the snapshot and opens frame 0, at the header's start time.
    pub fn new(header: &Header, snapshot: &Snapshot) -> Result<Self> {
        const USUAL_FRAME: f32 = 1.0 / 60.0;
        let mut writer = Writer::new();
        header.write(&mut writer)?;
        snapshot.write(header, &mut writer)?;
        let last_frame = Record::Frame { time: header.start_time, duration: USUAL_FRAME };
        let mut demo = Self { writer, last_frame: last_frame.clone() };
        demo.write(&last_frame)?;
        Ok(demo)
    }

    /// Appends a record. A HUD line is shortened to what the game can take. After an error,
    /// nothing has been appended.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let mut fields = Writer::new();
        match *record {
            Record::HudLine { colour, blink, ref text } => {
                Record::HudLine { colour, blink, text: shortened(text).into() }
                    .write_fields(&mut fields)?;
            }
            _ => record.write_fields(&mut fields)?,
        }
        if fields.offset() > LONGEST_RECORD {
            let cause = format!("a record of {} bytes is too long for the game", fields.offset());
            return Err(Error::invalid_at(self.writer.offset(), cause));
        }
        if let Record::Frame { time, duration } = *record {
            self.last_frame = Record::Frame { time, duration };
        }
        self.writer.u8(record.opcode());
        self.writer.bytes(&fields.into_bytes());
        Ok(())
    }

    /// The size of the file so far.
    pub fn size(&self) -> usize {
        self.writer.offset()
    }

    /// Repeats the last frame record, since the game shows a frame only once it has read the
    /// next, and returns the file.
    pub fn finish(mut self) -> Vec<u8> {
        self.write(&self.last_frame.clone()).expect("a frame record always fits");
        self.writer.into_bytes()
    }
}

fn shortened(line: &str) -> &str {
    if text::encode(line).len() <= LONGEST_HUD_LINE {
        return line;
    }
    &line[..line.floor_char_boundary(LONGEST_HUD_LINE)]
}
