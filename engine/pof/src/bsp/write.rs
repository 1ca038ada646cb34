//! Lays the records out and writes them.

use adit_bytes::{Result, Writer};
use glam::{Vec2, Vec3};

use super::{Bsp, Extent, Filler, HEAD_SIZE, Opcode, Polygon, Record, Split, Surface};
use crate::field::{Output, unwritable};
use crate::version;

pub(super) fn write(bsp: &Bsp, output: &mut Output) -> Result<()> {
    let offsets = offsets(bsp, output.version)?;
    for (index, (record, filler)) in with_fillers(bsp).enumerate() {
        let uncounted = filler.map_or(0, |filler| filler.bytes.len() - filler.counted);
        let size = offsets[index + 1] - offsets[index] - uncounted as i32;
        match record {
            Record::End(size) => head(output, Opcode::End, size),
            Record::ShortEnd => output.i32(Opcode::End as i32),
            Record::Points => points(bsp, size, output)?,
            Record::Box(bounds) => {
                head(output, Opcode::Box, size);
                output.put(entry(&bsp.boxes, bounds, "box")?)?;
            }
            Record::Split(at) => split(entry(&bsp.splits, at, "split")?, index, &offsets, output)?,
            Record::Polygon(at) => {
                polygon(bsp, entry(&bsp.polygons, at, "polygon")?, size, output)?
            }
        }
        if let Some(filler) = filler {
            output.bytes(&filler.bytes);
        }
    }
    Ok(())
}

fn with_fillers(bsp: &Bsp) -> impl Iterator<Item = (Record, Option<&Filler>)> {
    let mut fillers = bsp.fillers.iter().peekable();
    let records = bsp.records.iter().enumerate();
    records.map(move |(index, &record)| (record, fillers.next_if(|filler| filler.after == index)))
}

/// The offset of each record, and then of the end.
fn offsets(bsp: &Bsp, version: u32) -> Result<Vec<i32>> {
    let mut offsets = Vec::with_capacity(bsp.records.len() + 1);
    let mut offset = 0;
    offsets.push(0);
    for (record, filler) in with_fillers(bsp) {
        offset += filler.map_or(0, |filler| filler.bytes.len());
        offset += match record {
            Record::End(_) => HEAD_SIZE,
            Record::ShortEnd => size_of::<i32>(),
            Record::Points => {
                vertices_offset(bsp) + (bsp.vertices.len() + bsp.normals.len()) * size_of::<Vec3>()
            }
            Record::Box(_) => Opcode::Box.fixed_size(version),
            Record::Split(at) => split_opcode(entry(&bsp.splits, at, "split")?).fixed_size(version),
            Record::Polygon(at) => {
                let polygon = entry(&bsp.polygons, at, "polygon")?;
                let opcode = polygon.opcode();
                opcode.fixed_size(version) + polygon.corners.len() * opcode.corner_size()
            }
        };
        offsets.push(Writer::fit(offset, "size")?);
    }
    Ok(offsets)
}

#[inline]
fn entry<'a, T>(table: &'a [T], index: u32, name: &str) -> Result<&'a T> {
    table.get(index as usize).ok_or_else(|| unwritable(format!("there is no {name} {index}")))
}

#[inline]
fn head(output: &mut Output, opcode: Opcode, size: i32) {
    output.bytes([opcode as i32, size].map(i32::to_le_bytes).as_flattened());
}

fn vertices_offset(bsp: &Bsp) -> usize {
    Opcode::Points.fixed_size(0) + bsp.vertices.len() + bsp.points_gap.len()
}

fn points(bsp: &Bsp, size: i32, output: &mut Output) -> Result<()> {
    let counts: Vec<u8> = bsp.vertices.iter().map(|vertex| vertex.normal_count).collect();
    let (owned, normals) =
        (counts.iter().map(|&count| usize::from(count)).sum::<usize>(), bsp.normals.len());
    if owned != normals {
        return Err(unwritable(format!(
            "the vertices own {owned} normals, but there are {normals}"
        )));
    }
    head(output, Opcode::Points, size);
    output.count(bsp.vertices.len(), "vertices")?;
    output.i32(bsp.misstated_normals.map_or_else(|| Writer::fit(normals, "normals"), Ok)?);
    output.count(vertices_offset(bsp), "vertices")?;
    output.bytes(&counts);
    output.bytes(&bsp.points_gap);
    let mut normals = bsp.normals.iter();
    for vertex in &bsp.vertices {
        output.put(&vertex.position)?;
        normals
            .by_ref()
            .take(vertex.normal_count.into())
            .try_for_each(|normal| output.put(normal))?;
    }
    Ok(())
}

#[inline]
fn split_opcode(split: &Split) -> Opcode {
    if split.compact { Opcode::Split2 } else { Opcode::Split }
}

#[inline]
fn split(split: &Split, index: usize, offsets: &[i32], output: &mut Output) -> Result<()> {
    let (opcode, start) = (split_opcode(split), offsets[index]);
    if split.next as usize <= index {
        return Err(unwritable(format!(
            "the split in record {index} must lead on to a later record"
        )));
    }
    let size = entry(offsets, split.next, "record")? - start - split.shortfall as i32;
    head(output, opcode, size.max(opcode.fixed_size(output.version) as i32));
    let mut links = [[0; 4]; 5];
    for (stored, &link) in links.iter_mut().zip(&split.links).filter(|(_, link)| **link != 0) {
        *stored = (entry(&offsets[..offsets.len() - 1], link, "record")? - start).to_le_bytes();
    }
    if split.compact {
        if split.links[2..] != [0; 3] || (split.normal, split.point) != Default::default() {
            return Err(unwritable("a compact split has no plane and only two links"));
        }
        output.bytes(links[..2].as_flattened());
        return output.put(&split.bounds);
    }
    output.entries(&[split.normal, split.point])?;
    output.i32(split.reserved);
    output.bytes(links.as_flattened());
    output.since(version::SPLIT_BOUNDS, &split.bounds, "a split's box")
}

#[inline]
fn polygon(bsp: &Bsp, polygon: &Polygon, size: i32, output: &mut Output) -> Result<()> {
    let (opcode, corners) = (polygon.opcode(), bsp.corners_of(polygon));
    if corners.len() != polygon.corners.len() {
        return Err(unwritable(format!("there are no corners {:?}", polygon.corners)));
    }
    head(output, opcode, size);
    match (polygon.extent, polygon.surface) {
        (Extent::Sphere { centre, radius }, surface) => {
            output.entries(&[polygon.normal, centre])?;
            output.f32(radius);
            output.count(corners.len(), "corners")?;
            output.bytes(&match surface {
                Surface::Colour(colour) => colour,
                Surface::Texture(texture) => texture.to_le_bytes(),
            });
        }
        (Extent::Box(bounds), Surface::Texture(texture)) => {
            output.put(&[bounds.min, bounds.max, polygon.normal])?;
            output.i32(texture);
            output.count(corners.len(), "corners")?;
        }
        (Extent::Box(_), _) => return Err(unwritable("a polygon with a box must have a texture")),
    }
    for corner in corners {
        entry(&bsp.vertices, corner.vertex, "vertex")?;
        if opcode == Opcode::Textured2 {
            output.entries(&[corner.vertex, corner.normal])?;
        } else {
            output.u16(Writer::fit(corner.vertex as usize, "vertex")?);
            output.u16(Writer::fit(corner.normal as usize, "normal")?);
        }
        if opcode != Opcode::Flat {
            output.put(&corner.uv)?;
        } else if corner.uv != Vec2::ZERO {
            return Err(unwritable("a polygon of one colour has no texture coordinates"));
        }
    }
    Ok(())
}
