//! WAV sounds with uncompressed samples.

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning, Writer};

use crate::limit::at_most;

/// The one sample rate that the game plays.
pub const GAME_RATE: u32 = 22_050;
/// The highest sample rate.
pub const MAX_RATE: u32 = 384_000;
/// The most channels.
pub const MAX_CHANNELS: u16 = 8;
/// The most samples, over all channels.
pub const MAX_SAMPLES: usize = 1 << 26;

const PCM: u16 = 1;
const EXTENSIBLE: u16 = 0xFFFE;
const RIFF_HEADER_SIZE: usize = 12;

/// A sound with 16-bit samples, at the loudness of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wave {
    /// Samples a second in each channel; never 0 in a parsed sound.
    pub rate: u32,
    /// The number of channels; never 0 in a parsed sound.
    pub channels: u16,
    /// The samples, with the channels interleaved.
    pub samples: Vec<i16>,
}

struct Format {
    rate: u32,
    channels: u16,
    sample_size: usize,
}

impl Wave {
    /// A sound of one channel at [`GAME_RATE`], which is what the game accepts.
    pub fn mono(samples: Vec<i16>) -> Self {
        Self { rate: GAME_RATE, channels: 1, samples }
    }

    /// Reads PCM of 8 to 32 bits at any rate. What the game would refuse draws a warning.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        FileKind::Wav.expect(bytes)?;
        let mut reader = Reader::at_offset(&bytes[RIFF_HEADER_SIZE..], RIFF_HEADER_SIZE);
        let (mut format, mut data, mut warnings) = (None, None, Vec::new());
        while format.is_none() || data.is_none() {
            let (Ok(tag), Ok(length)) = (reader.array::<4>(), reader.u32()) else { break };
            let mut body = reader.take((length as usize).min(reader.remaining()))?;
            match &tag {
                b"fmt " => format = Some(read_format(&mut body)?),
                b"data" => {
                    if body.remaining() < length as usize {
                        let message = "the samples are cut short; what is there is used";
                        warnings.push(Warning::new(Place::Byte(body.offset()), message));
                    }
                    data = Some(body.rest());
                }
                _ => {}
            }
            // Files made for the game may lack the pad byte, since the game does not skip it.
            if length % 2 == 1 && reader.rest().first() == Some(&0) {
                reader.u8()?;
            }
        }
        let format = format.ok_or_else(|| reader.invalid("there is no `fmt ` chunk"))?;
        let data = data.ok_or_else(|| reader.invalid("there is no `data` chunk"))?;
        if format.rate != GAME_RATE || format.channels != 1 || format.sample_size > 2 {
            let message = "the game plays only mono sounds of 8 or 16 bits at 22050 Hz";
            warnings.push(Warning::new(Place::Whole, message));
        }
        Ok(Parsed { value: format.decode(data)?, warnings })
    }

    /// Writes a 16-bit WAV.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        const FORMAT_SIZE: u32 = 16;
        const BYTES_BEFORE_SAMPLES: usize = 36;
        let block_size = 2 * usize::from(self.channels);
        let mut writer = Writer::new();
        writer.bytes(b"RIFF");
        writer.count(BYTES_BEFORE_SAMPLES + 2 * self.samples.len(), "bytes of sound")?;
        writer.bytes(b"WAVEfmt ");
        writer.u32(FORMAT_SIZE);
        writer.u16(PCM);
        writer.u16(self.channels);
        writer.u32(self.rate);
        writer.count((self.rate as usize).saturating_mul(block_size), "bytes a second")?;
        writer.u16(Writer::fit(block_size, "bytes in a block")?);
        writer.u16(i16::BITS as u16);
        writer.bytes(b"data");
        writer.count(2 * self.samples.len(), "bytes of sound")?;
        self.samples.iter().for_each(|&sample| writer.i16(sample));
        Ok(writer.into_bytes())
    }

    /// The number of samples in each channel.
    pub fn frames(&self) -> usize {
        self.samples.len() / usize::from(self.channels.max(1))
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        self.frames() as f32 / self.rate.max(1) as f32
    }
}

fn read_format(body: &mut Reader<'_>) -> Result<Format> {
    let place = Place::Byte(body.offset());
    let (mut encoding, channels, rate) = (body.u16()?, body.u16()?, body.u32()?);
    let (_byte_rate, _block_size, bits) = (body.u32()?, body.u16()?, body.u16()?);
    if encoding == EXTENSIBLE {
        let (_extension_size, _valid_bits, _speakers) = (body.u16()?, body.u16()?, body.u32()?);
        encoding = body.u16()?;
    }
    if encoding != PCM || !matches!(bits, 8 | 16 | 24 | 32) {
        let cause = format!("encoding {encoding} with {bits} bits; only integer PCM is read");
        return Err(Error::new(ErrorKind::Unsupported, place, cause));
    }
    if !(1..=MAX_CHANNELS).contains(&channels) || !(1..=MAX_RATE).contains(&rate) {
        let cause = format!("a sound cannot have {channels} channels at {rate} Hz");
        return Err(Error::new(ErrorKind::Invalid, place, cause));
    }
    Ok(Format { rate, channels, sample_size: usize::from(bits / 8) })
}

impl Format {
    fn decode(&self, data: &[u8]) -> Result<Wave> {
        let channels = usize::from(self.channels);
        let count = data.len() / self.sample_size / channels * channels;
        at_most(count, MAX_SAMPLES, "samples", Place::Whole)?;
        let samples = data.chunks_exact(self.sample_size).take(count).map(|sample| match *sample {
            [.., low, high] => i16::from_le_bytes([low, high]),
            _ => (i16::from(sample[0]) - 128) << 8,
        });
        Ok(Wave { rate: self.rate, channels: self.channels, samples: samples.collect() })
    }
}
