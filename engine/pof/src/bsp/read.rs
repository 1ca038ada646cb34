//! Decodes the records that the walk found, in file order.

use adit_bytes::{Reader, Result};
use glam::{Vec2, Vec3};

use super::walk::{Data, Starts};
use super::{
    Bsp, Corner, Extent, Filler, HEAD_SIZE, Opcode, Polygon, Record, Split, Surface, Vertex,
};
use crate::field::{ALIGNMENT, Bounds, Input, is_blank};
use crate::finding::FindingKind;
use crate::limits::MAX_CORNERS;

pub(super) fn read(input: &mut Input<'_>) -> Result<Bsp> {
    let size_offset = input.offset();
    let size = input.count(1, "bytes")?;
    let data = Data { offset: input.offset(), bytes: input.bytes(size)?, version: input.version };
    if input.audit && !size.is_multiple_of(ALIGNMENT) {
        let message = || format!("BSP data has {size} bytes, which is not a multiple of 4");
        input.report.add(FindingKind::MisalignedBsp, size_offset, message);
    }
    let starts = Starts::find(data)?;
    let mut decoder = Decoder { bsp: with_room_for(&starts, size), data, starts: &starts, input };
    let mut start = 0;
    while start < size {
        let next = starts.next_from(start + 1).unwrap_or(size);
        decoder.record(start, next)?;
        start = next;
    }
    Ok(decoder.bsp)
}

fn with_room_for(starts: &Starts, size: usize) -> Bsp {
    const USUAL_CORNERS: usize = 3;
    // Overlapping records are refused later, and must not inflate the tables before that.
    let count = |opcodes: &[Opcode]| starts.count(opcodes).min(size / opcodes[0].fixed_size(0) + 1);
    let polygons = count(&[Opcode::Flat, Opcode::Textured, Opcode::Textured2]);
    Bsp {
        records: Vec::with_capacity(count(&Opcode::ALL)),
        splits: Vec::with_capacity(count(&[Opcode::Split2, Opcode::Split])),
        boxes: Vec::with_capacity(count(&[Opcode::Box])),
        polygons: Vec::with_capacity(polygons),
        corners: Vec::with_capacity((polygons * USUAL_CORNERS).min(MAX_CORNERS)),
        ..Bsp::default()
    }
}

struct Decoder<'a, 'b> {
    bsp: Bsp,
    data: Data<'a>,
    starts: &'b Starts,
    input: &'b mut Input<'a>,
}

impl Decoder<'_, '_> {
    /// Decodes the record at `start`. The one after it, or the end of the data, is at `next`.
    #[inline]
    fn record(&mut self, start: usize, next: usize) -> Result<()> {
        let opcode = self.data.opcode(start)?;
        let room = next - start;
        let stated = if opcode == Opcode::End { 0 } else { self.data.size(start, opcode)? };
        let size = match opcode {
            Opcode::End if room < HEAD_SIZE => size_of::<i32>(),
            // The size of a split may cover its subtrees too.
            Opcode::End | Opcode::Split | Opcode::Split2 => opcode.fixed_size(self.data.version),
            _ => stated,
        };
        if size > room {
            let cause = format!("a link leads into the middle of a {} record", opcode.name());
            return Err(self.data.fault(next, cause));
        }
        if self.input.audit && !(start | stated).is_multiple_of(ALIGNMENT) {
            self.report_misaligned(start, opcode, stated.max(size));
        }
        let mut fields =
            Reader::at_offset(&self.data.bytes[start..start + size], self.data.offset + start);
        fields.i32()?;
        let record = match opcode {
            Opcode::End if fields.is_empty() => self.short_end(start),
            Opcode::End => Record::End(fields.i32()?),
            _ => {
                fields.i32()?;
                self.contents(opcode, start, stated, &mut fields)?
            }
        };
        let counted = fields.remaining();
        if size - counted < room {
            self.keep_filler(start + size - counted, next, counted);
        }
        self.bsp.records.push(record);
        Ok(())
    }

    #[inline]
    fn contents(
        &mut self,
        opcode: Opcode,
        start: usize,
        size: usize,
        fields: &mut Reader<'_>,
    ) -> Result<Record> {
        Ok(match opcode {
            Opcode::Points => {
                self.points(fields)?;
                Record::Points
            }
            Opcode::Box => Record::Box(push(&mut self.bsp.boxes, bounds(fields)?)),
            Opcode::Split | Opcode::Split2 => {
                let split = self.split(opcode == Opcode::Split2, start, size, fields)?;
                Record::Split(push(&mut self.bsp.splits, split))
            }
            _ => {
                let polygon = self.polygon(opcode, fields)?;
                Record::Polygon(push(&mut self.bsp.polygons, polygon))
            }
        })
    }

    fn points(&mut self, fields: &mut Reader<'_>) -> Result<()> {
        let vertex_count = fields.count(1 + size_of::<Vec3>(), "vertices")?;
        let (stated_normals, vertices_at) = (fields.i32()?, fields.u32()? as usize);
        let counts = fields.bytes(vertex_count)?;
        let Some(gap) = vertices_at.checked_sub(fields.offset() - self.data.offset) else {
            return Err(self.data.fault(0, "the vertices of POINTS overlap its counts".into()));
        };
        self.bsp.points_gap = fields.bytes(gap)?.to_vec();
        if self.input.audit && !vertices_at.is_multiple_of(ALIGNMENT) {
            self.input.report.add(FindingKind::MisalignedBsp, self.data.offset, || {
                format!("BSP record POINTS has its vertices {vertices_at} bytes in, not at a multiple of 4")
            });
        }
        let normal_count: i64 = counts.iter().map(|&count| i64::from(count)).sum();
        self.bsp.misstated_normals =
            (normal_count != stated_normals.into()).then_some(stated_normals);
        self.bsp.normals.reserve_exact(fields.check_count(
            normal_count,
            size_of::<Vec3>(),
            "normals",
        )?);
        self.bsp.vertices.reserve_exact(vertex_count);
        for &normal_count in counts {
            self.bsp.vertices.push(Vertex { position: vector(fields)?, normal_count });
            for _ in 0..normal_count {
                self.bsp.normals.push(vector(fields)?);
            }
        }
        Ok(())
    }

    #[inline]
    fn split(
        &self,
        compact: bool,
        start: usize,
        size: usize,
        fields: &mut Reader<'_>,
    ) -> Result<Split> {
        let end = start + size;
        let mut split = Split { compact, next: self.starts.index_at(end), ..Split::default() };
        if compact {
            let next = self.starts.next_from(end).unwrap_or(self.data.bytes.len());
            split.shortfall = (next - end) as u32;
        } else {
            (split.normal, split.point, split.reserved) =
                (vector(fields)?, vector(fields)?, fields.i32()?);
        }
        for link in &mut split.links[..if compact { 2 } else { 5 }] {
            *link = match fields.i32()? {
                0 => 0,
                // The walk has checked that it stays within the data.
                distance => self.starts.index_at(start.wrapping_add_signed(distance as isize)),
            };
        }
        if !fields.is_empty() {
            split.bounds = bounds(fields)?;
        }
        Ok(split)
    }

    #[inline]
    fn polygon(&mut self, opcode: Opcode, fields: &mut Reader<'_>) -> Result<Polygon> {
        let (normal, extent, surface, count);
        if opcode == Opcode::Textured2 {
            (extent, normal) = (Extent::Box(bounds(fields)?), vector(fields)?);
            (surface, count) = (Surface::Texture(fields.i32()?), fields.i32()?);
        } else {
            normal = vector(fields)?;
            extent = Extent::Sphere { centre: vector(fields)?, radius: fields.f32()? };
            count = fields.i32()?;
            surface = match opcode {
                Opcode::Flat => Surface::Colour(fields.array()?),
                _ => Surface::Texture(fields.i32()?),
            };
        }
        let count = fields.check_count(count.into(), opcode.corner_size(), "corners")?;
        self.input.admit_corners(count)?;
        let first = self.bsp.corners.len() as u32;
        for _ in 0..count {
            let (vertex, normal) = match opcode {
                Opcode::Textured2 => (fields.u32()?, fields.u32()?),
                _ => (fields.u16()?.into(), fields.u16()?.into()),
            };
            let uv = if opcode == Opcode::Flat { Vec2::ZERO } else { fields.f32s()?.into() };
            if vertex as usize >= self.bsp.vertices.len() {
                let vertices = self.bsp.vertices.len();
                return Err(fields.invalid(format!("a polygon uses vertex {vertex} of {vertices}")));
            }
            self.bsp.corners.push(Corner { vertex, normal, uv });
        }
        Ok(Polygon { normal, surface, extent, corners: first..first + count as u32 })
    }

    #[cold]
    fn short_end(&mut self, start: usize) -> Record {
        self.input.warn(self.data.offset + start, "an END record of BSP data is cut short".into());
        Record::ShortEnd
    }

    #[cold]
    fn keep_filler(&mut self, from: usize, to: usize, counted: usize) {
        let bytes = self.data.bytes[from..to].to_vec();
        if !is_blank(&bytes) {
            let message = format!(
                "{} bytes of BSP data are junk, or records that no link reaches; they are kept",
                bytes.len()
            );
            self.input.warn(self.data.offset + from, message);
        }
        self.bsp.fillers.push(Filler { after: self.bsp.records.len(), bytes, counted });
    }

    #[inline(never)]
    fn report_misaligned(&mut self, start: usize, opcode: Opcode, size: usize) {
        self.input.report.add(FindingKind::MisalignedRecord, self.data.offset + start, || {
            format!(
                "BSP record {} of {size} bytes, {start} bytes into its data, is misaligned",
                opcode.name()
            )
        });
    }
}

#[inline]
fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    (table.len() - 1) as u32
}

#[inline]
fn vector(fields: &mut Reader<'_>) -> Result<Vec3> {
    fields.f32s().map(Vec3::from)
}

#[inline]
fn bounds(fields: &mut Reader<'_>) -> Result<Bounds> {
    Ok(Bounds { min: vector(fields)?, max: vector(fields)? })
}
