//! A frame as data for the GPU and a list of draw calls.

use std::ops::Range;

use crate::gpu::layout::{FlatVertex, LightBlock, Row, ViewBlock};
use crate::gpu::pipelines::{Depth, Paint, Program, Style};
use crate::models::ModelId;

/// Which buffers a draw call reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Geometry {
    /// The level's vertices, by the frame's indices.
    Rooms,
    Ground,
    Model(ModelId),
    /// The frame's flat vertices.
    Flat,
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub(crate) style: Style,
    pub(crate) geometry: Geometry,
    pub(crate) array: usize,
    /// Indices, or flat vertices.
    pub(crate) range: Range<u32>,
    pub(crate) instances: Range<u32>,
    /// Left, top, width and height in pixels.
    pub(crate) scissor: Option<[u32; 4]>,
}

impl Draw {
    pub(crate) fn new(style: Style, geometry: Geometry, array: usize, range: Range<u32>) -> Self {
        Self { style, geometry, array, range, instances: 0..1, scissor: None }
    }
}

pub(crate) struct Pass {
    pub(crate) view: ViewBlock,
    pub(crate) paint: Paint,
    pub(crate) clear_depth: f32,
    pub(crate) draws: Vec<Draw>,
}

#[derive(Default)]
pub(crate) struct DrawList {
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) flat: Vec<FlatVertex>,
    /// The record of each instance of a model.
    pub(crate) instances: Vec<u32>,
    /// The records of rooms, terrain and objects, then the materials.
    pub(crate) rows: Vec<Row>,
    pub(crate) lights: Vec<LightBlock>,
    /// Mirror images, then the main view.
    pub(crate) passes: Vec<Pass>,
    /// The draw calls of the pass being built. Those left at the end are the overlay.
    pub(crate) draws: Vec<Draw>,
}

impl DrawList {
    pub(crate) fn clear(&mut self) {
        self.triangles.clear();
        self.flat.clear();
        self.instances.clear();
        self.rows.clear();
        self.lights.clear();
        self.passes.clear();
        self.draws.clear();
    }

    /// Adds a draw call, or extends the last one if this continues it.
    pub(crate) fn push(&mut self, draw: Draw) {
        if draw.range.is_empty() {
            return;
        }
        let state = |draw: &Draw| (draw.style, draw.geometry, draw.array, draw.scissor);
        match self.draws.last_mut().filter(|last| state(last) == state(&draw)) {
            Some(last)
                if last.instances == draw.instances && last.range.end == draw.range.start =>
            {
                last.range.end = draw.range.end;
            }
            Some(last)
                if last.range == draw.range && last.instances.end == draw.instances.start =>
            {
                last.instances.end = draw.instances.end;
            }
            _ => self.draws.push(draw),
        }
    }

    pub(crate) fn push_rooms(
        &mut self,
        style: Style,
        array: usize,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let first = 3 * self.triangles.len() as u32;
        self.triangles.extend(triangles);
        self.push(Draw::new(style, Geometry::Rooms, array, first..3 * self.triangles.len() as u32));
    }

    pub(crate) fn push_model(
        &mut self,
        style: Style,
        model: ModelId,
        array: usize,
        range: Range<u32>,
        record: u32,
    ) {
        let instance = self.instances.len() as u32;
        self.instances.push(record);
        let draw = Draw::new(style, Geometry::Model(model), array, range);
        self.push(Draw { instances: instance..instance + 1, ..draw });
    }

    pub(crate) fn push_flat(
        &mut self,
        style: Style,
        array: usize,
        vertices: impl IntoIterator<Item = FlatVertex>,
    ) {
        let first = self.flat.len() as u32;
        self.flat.extend(vertices);
        self.push(Draw::new(style, Geometry::Flat, array, first..self.flat.len() as u32));
    }

    pub(crate) fn push_quad(&mut self, depth: Depth, quad: &Quad) {
        let [a, b, c, d] = quad.corners;
        self.push_flat(Style::blended(Program::Flat, depth), quad.array, [a, b, c, a, c, d]);
    }

    pub(crate) fn end_pass(&mut self, view: ViewBlock, paint: Paint, clear_depth: f32) {
        self.passes.push(Pass { view, paint, clear_depth, draws: std::mem::take(&mut self.draws) });
    }

    pub(crate) fn all_draws(&self) -> impl Iterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws).chain(&self.draws)
    }
}

/// An unlit picture, with its corners clockwise from the top left.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub(crate) array: usize,
    pub(crate) corners: [FlatVertex; 4],
}
