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
    header: Header,
    writer: Writer,
    last_frame: Record<'static>,
}

impl DemoWriter {
    /// Opens frame 0, at the header's start time.
    pub fn new(header: Header) -> Self {
        const USUAL_FRAME: f32 = 1.0 / 60.0;
        let last_frame = Record::Frame { time: header.start_time, duration: USUAL_FRAME };
        let mut demo = Self { header, writer: Writer::new(), last_frame };
        demo.repeat_frame();
        demo
    }

    fn repeat_frame(&mut self) {
        self.write(&self.last_frame.clone()).expect("a frame record always fits");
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

    /// The size of the records so far.
    pub fn size(&self) -> usize {
        self.writer.offset()
    }

    /// Returns the file. The snapshot comes last so that its name tables can grow while recording.
    ///
    /// The last frame record is repeated, since the game shows a frame once it has read the next.
    pub fn finish(mut self, snapshot: &Snapshot) -> Result<Vec<u8>> {
        self.repeat_frame();
        let mut file = Writer::new();
        self.header.write(&mut file)?;
        snapshot.write(&self.header, &mut file)?;
        file.bytes(&self.writer.into_bytes());
        Ok(file.into_bytes())
    }
}

fn shortened(line: &str) -> &str {
    if text::encode(line).len() <= LONGEST_HUD_LINE {
        return line;
    }
    &line[..line.floor_char_boundary(LONGEST_HUD_LINE)]
}
