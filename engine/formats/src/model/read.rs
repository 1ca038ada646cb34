//! Reading the chunks of an OOF.

use adit_bytes::{
    Context, Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning, text,
};
use glam::{Vec2, Vec3};

use super::{
    Attachment, Corner, Face, MAX_COORDINATE, MAX_SIZE, MAX_SUBMODELS, MAX_TEXTURES, Material,
    Model, ModelBattery, ModelPoint, PositionKey, PositionTrack, RotationKey, RotationTrack,
    Submodel, Vertex,
};
use crate::limit::at_most;

const OLDEST_VERSION: i32 = 1807;
const GUNS_NAME_SUBMODEL: i32 = 1908;
const FACES_HAVE_TRAILER: i32 = 2100;
const KEYS_ARE_TIMED: i32 = 2200;
pub(super) const VERTICES_HAVE_OPACITY: i32 = 2300;

const WORD: usize = 4;
const VECTOR: usize = 12;
const MOST_CHUNKS: usize = 100_000;
const LONGEST_STRING: usize = 4096;
/// Stands in for a texture that a face asks for and the model does not list.
const GREY: Material = Material::Colour([128; 3]);

struct Reading {
    version: i32,
    model: Model,
    /// For each submodel, whether its chunk has been met.
    present: Vec<bool>,
    ups: Vec<ModelPoint>,
    warnings: Vec<Warning>,
}

pub(super) fn model(bytes: &[u8]) -> Result<Parsed<Model>> {
    FileKind::Oof.expect(bytes)?;
    at_most(bytes.len(), MAX_SIZE, "bytes of model", Place::Whole)?;
    let mut file = Reader::at_offset(&bytes[WORD..], WORD);
    let version = version(&mut file)?;
    let model = Model { untimed: version < KEYS_ARE_TIMED, ..Model::default() };
    let mut reading = Reading { version, model, present: vec![], ups: vec![], warnings: vec![] };
    for count in 1.. {
        let place = Place::Byte(file.offset());
        let (Ok(tag), Ok(length)) = (file.array::<4>(), file.u32()) else { break };
        at_most(count, MOST_CHUNKS, "chunks", place)?;
        let (mut fields, name) = (file.clone(), tag.escape_ascii());
        let is_known = reading.chunk(&tag, &mut fields).within(|| format!("chunk {name}"))?;
        let (used, stated) = (fields.offset() - file.offset(), file.take(length as usize));
        // The game skips by the length only what it does not know. We also skip padding by it.
        let is_padded = stated.is_ok() && used < length as usize && !starts_chunk(fields.rest());
        if is_known && used != length as usize && !is_padded {
            reading
                .warnings
                .push(Warning::new(place, format!("chunk {name} states a wrong length")));
            file = fields;
        } else if stated.is_err() {
            reading.warnings.push(Warning::new(place, "what follows the model is ignored"));
            break;
        }
    }
    reading.finish()
}

fn starts_chunk(rest: &[u8]) -> bool {
    rest.iter().take(WORD).all(u8::is_ascii_uppercase)
}

fn version(file: &mut Reader<'_>) -> Result<i32> {
    let stored = file.i32()?;
    let version = if (0..18).contains(&stored) { stored * 100 } else { stored };
    if !(OLDEST_VERSION..=VERTICES_HAVE_OPACITY).contains(&version) {
        let cause = format!("model version {stored}; the game reads 1807 to 2300");
        return Err(Error::new(ErrorKind::Unsupported, Place::Byte(WORD), cause));
    }
    Ok(version)
}

impl Reading {
    /// Reads the fields of a chunk, and says whether it is of a known kind.
    fn chunk(&mut self, tag: &[u8; 4], body: &mut Reader<'_>) -> Result<bool> {
        match tag {
            b"OHDR" => self.header(body)?,
            b"TXTR" => self.model.textures = list(body, WORD, "textures", string)?,
            b"SOBJ" => self.submodel(body)?,
            b"RANI" | b"ANIM" => self.rotation_tracks(body)?,
            b"PANI" => self.position_tracks(body)?,
            b"GPNT" => self.model.guns = points(body, self.version >= GUNS_NAME_SUBMODEL)?,
            b"GRND" => self.model.ground_points = points(body, true)?,
            b"NATH" => self.ups = points(body, true)?,
            b"ATCH" => {
                let places = points(body, true)?.into_iter();
                self.model.attachments =
                    places.map(|point| Attachment { point, up: None }).collect();
            }
            b"WBAT" => self.model.batteries = list(body, 2 * WORD, "batteries", battery)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn header(&mut self, body: &mut Reader<'_>) -> Result<()> {
        if !self.present.is_empty() {
            return Err(body.invalid("there is a second header"));
        }
        let place = Place::Byte(body.offset());
        let count = at_most(body.u32()? as usize, MAX_SUBMODELS, "submodels", place)?;
        self.model.radius = finite(body.f32()?).clamp(0.0, MAX_COORDINATE);
        self.model.submodels = vec![Submodel::default(); count];
        self.present = vec![false; count];
        let _bounds = body.bytes(2 * VECTOR)?;
        list(body, WORD, "detail levels", Reader::i32)?;
        Ok(())
    }

    fn submodel(&mut self, body: &mut Reader<'_>) -> Result<()> {
        let (index, count) = (index(body)?, self.present.len());
        let Some(part) = self.model.submodels.get_mut(index) else {
            return Err(body.invalid(format!("submodel {index}, where the header has {count}")));
        };
        self.present[index] = true;
        part.parent = usize::try_from(body.i32()?).ok().filter(|&parent| parent != index);
        read_submodel(part, body, self.version).within(|| format!("submodel {index}"))
    }

    /// Calls `each` with every submodel, the frames of its track and the number of its keys.
    fn tracks(
        &mut self,
        body: &mut Reader<'_>,
        mut each: impl FnMut(&mut Submodel, &mut Reader<'_>, [i32; 2], i32) -> Result<()>,
    ) -> Result<()> {
        let shared_count = self.model.untimed.then(|| body.i32()).transpose()?;
        for (index, part) in self.model.submodels.iter_mut().enumerate() {
            let (count, range) = match shared_count {
                Some(count) => (count, [0, count.max(1) - 1]),
                None => (body.i32()?, [body.i32()?, body.i32()?]),
            };
            body.check_count(count.into(), VECTOR, "keys")
                .and_then(|_| each(part, body, range, count))
                .within(|| format!("submodel {index}"))?;
        }
        Ok(())
    }

    fn rotation_tracks(&mut self, body: &mut Reader<'_>) -> Result<()> {
        let untimed = self.model.untimed;
        self.tracks(body, |part, body, [first, last], count| {
            let keys = (0..count).map(|index| {
                let frame = if untimed { index } else { body.i32()? };
                Ok(RotationKey { frame, axis: direction(body)?, angle: body.i32()? as u16 })
            });
            part.rotation = RotationTrack::new(first, last, keys.collect::<Result<_>>()?);
            Ok(())
        })
    }

    fn position_tracks(&mut self, body: &mut Reader<'_>) -> Result<()> {
        let untimed = self.model.untimed;
        self.tracks(body, |part, body, [first, last], count| {
            let keys = (0..count).map(|index| {
                let frame = if untimed { index } else { body.i32()? };
                let stored = position(body)?;
                let displacement = if untimed && index == 0 { Vec3::ZERO } else { stored };
                Ok(PositionKey { frame, displacement })
            });
            part.position = PositionTrack::new(first, last, keys.collect::<Result<_>>()?);
            Ok(())
        })
    }

    fn finish(mut self) -> Result<Parsed<Model>> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
        let count = self.present.len();
        at_most(self.model.textures.len(), MAX_TEXTURES, "textures", Place::Whole)?;
        if count == 0 {
            return invalid("the model has no header, or no submodels".into());
        }
        if let Some(index) = self.present.iter().position(|present| !present) {
            return invalid(format!("submodel {index} of {count} is missing"));
        }
        for index in 0..count {
            let top = self.model.lineage(index).last().unwrap_or(index);
            if self.model.submodels[top].parent.is_some() {
                return invalid(format!("the parents of submodel {index} do not lead to a root"));
            }
        }
        for (attachment, up) in self.model.attachments.iter_mut().zip(&self.ups) {
            attachment.up = Some(up.direction);
        }
        self.mend_positions();
        self.mend_faces();
        self.mend_points();
        Ok(Parsed { value: self.model, warnings: self.warnings })
    }

    fn note_mended(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.warnings.push(Warning::new(Place::Whole, format!("{count} {what}")));
        }
    }

    fn mend_positions(&mut self) {
        let mut wild = 0;
        let mut tame = |point: &mut Vec3| {
            if !point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
                (*point, wild) = (Vec3::ZERO, wild + 1);
            }
        };
        let Model { guns, ground_points, attachments, submodels, .. } = &mut self.model;
        let attached = attachments.iter_mut().map(|attachment| &mut attachment.point);
        guns.iter_mut().chain(ground_points).chain(attached).for_each(|it| tame(&mut it.position));
        for part in submodels {
            tame(&mut part.offset);
            part.vertices.iter_mut().for_each(|vertex| tame(&mut vertex.position));
            let ([first, last], mut keys) = (part.position.range(), part.position.keys().to_vec());
            keys.iter_mut().for_each(|key| tame(&mut key.displacement));
            part.position = PositionTrack::new(first, last, keys);
        }
        self.note_mended(
            wild,
            "positions are not numbers, or absurdly far away, and are taken as 0",
        );
    }

    fn mend_faces(&mut self) {
        let textures = self.model.textures.len();
        let (mut degenerate, mut untextured) = (0, 0);
        for part in &mut self.model.submodels {
            degenerate += part.faces.extract_if(.., |face| face.corners.len() < 3).count();
            for face in &mut part.faces {
                if matches!(face.material, Material::Texture(index) if index >= textures) {
                    face.material = GREY;
                    untextured += 1;
                }
            }
        }
        self.note_mended(degenerate, "faces with fewer than three corners are left out");
        self.note_mended(untextured, "faces ask for a texture that is not listed, and are grey");
    }

    fn mend_points(&mut self) {
        let Model { guns, ground_points, attachments, batteries, submodels, .. } = &mut self.model;
        let gun_count = guns.len();
        let attached = attachments.iter_mut().map(|attachment| &mut attachment.point);
        let points = guns.iter_mut().chain(ground_points).chain(attached);
        let adrift = points.filter(|point| point.submodel >= submodels.len());
        let adrift = adrift.fold(0, |count, point| {
            point.submodel = 0;
            count + 1
        });
        let mut unknown = 0;
        for battery in batteries {
            unknown += battery.guns.extract_if(.., |gun| *gun >= gun_count).count();
            unknown += battery.turrets.extract_if(.., |part| *part >= submodels.len()).count();
        }
        self.note_mended(adrift, "points on a submodel that does not exist are put on the first");
        self.note_mended(unknown, "guns or turrets of batteries do not exist, and are left out");
    }
}

fn read_submodel(part: &mut Submodel, body: &mut Reader<'_>, version: i32) -> Result<()> {
    let _separating_plane = body.bytes(2 * VECTOR + WORD)?;
    part.offset = position(body)?;
    let _radius_offsets_and_centre = body.bytes(3 * WORD + VECTOR)?;
    part.name = string(body)?;
    part.properties = string(body)?;
    let _movement = body.bytes(2 * WORD)?;
    list(body, WORD, "unused numbers", Reader::i32)?;
    part.vertices = list(body, 2 * VECTOR, "vertices", |body| {
        Ok(Vertex { position: position(body)?, ..Vertex::default() })
    })?;
    for vertex in &mut part.vertices {
        vertex.normal = direction(body)?;
    }
    if version >= VERTICES_HAVE_OPACITY {
        for vertex in &mut part.vertices {
            let opacity = body.f32()?;
            vertex.opacity = if opacity.is_nan() { 1.0 } else { opacity.clamp(0.0, 1.0) };
        }
    }
    let vertices = part.vertices.len();
    part.faces = list(body, VECTOR + 2 * WORD, "faces", |body| face(body, vertices, version))?;
    Ok(())
}

fn face(body: &mut Reader<'_>, vertices: usize, version: i32) -> Result<Face> {
    let normal = direction(body)?;
    let count = body.count(3 * WORD, "corners")?;
    let material = match body.i32()? {
        0 => Material::Colour(body.array()?),
        _ => Material::Texture(index(body)?),
    };
    let corners = (0..count).map(|_| {
        let vertex = index(body)?;
        if vertex >= vertices {
            return Err(body.invalid(format!("a face uses vertex {vertex} of {vertices}")));
        }
        Ok(Corner { vertex, uv: Vec2::from(body.f32s()?.map(finite)) })
    });
    let corners = corners.collect::<Result<_>>()?;
    if version >= FACES_HAVE_TRAILER {
        body.bytes(2 * WORD)?;
    }
    Ok(Face { normal, material, corners })
}

fn points(body: &mut Reader<'_>, name_submodel: bool) -> Result<Vec<ModelPoint>> {
    list(body, 2 * VECTOR, "points", |body| {
        let submodel = if name_submodel { index(body)? } else { 0 };
        Ok(ModelPoint { submodel, position: position(body)?, direction: direction(body)? })
    })
}

fn battery(body: &mut Reader<'_>) -> Result<ModelBattery> {
    let guns = list(body, WORD, "guns", index)?;
    Ok(ModelBattery { guns, turrets: list(body, WORD, "turrets", index)? })
}

fn list<'a, T>(
    body: &mut Reader<'a>,
    item_size: usize,
    items: &str,
    mut item: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    const MOST_ITEMS: usize = 1_000_000;
    let place = Place::Byte(body.offset());
    let count = at_most(body.count(item_size, items)?, MOST_ITEMS, items, place)?;
    (0..count).map(|_| item(body)).collect()
}

fn index(body: &mut Reader<'_>) -> Result<usize> {
    Ok(body.u32()? as usize)
}

fn string(body: &mut Reader<'_>) -> Result<String> {
    let place = Place::Byte(body.offset());
    let length = at_most(body.count(1, "characters")?, LONGEST_STRING, "characters", place)?;
    let stored = body.bytes(length)?.split(|&byte| byte == 0).next().unwrap_or_default();
    Ok(text::decode_name(stored).into_owned())
}

fn position(body: &mut Reader<'_>) -> Result<Vec3> {
    body.f32s().map(Vec3::from)
}

/// Real models have normals that are NaN.
fn direction(body: &mut Reader<'_>) -> Result<Vec3> {
    let vector = Vec3::from(body.f32s()?);
    Ok(if vector.length_squared().is_finite() { vector } else { Vec3::ZERO })
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
