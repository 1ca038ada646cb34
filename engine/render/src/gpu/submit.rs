//! Hands a draw list to the GPU.

use glam::{Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages, IndexFormat, LoadOp, StoreOp};

use super::Gpu;
use super::arrays::Arrays;
use super::buffers::{Stream, Table};
use super::layout::{LightBlock, MAX_LIGHTS, ViewBlock};
use super::pipelines::{Canvas, Depth, Mips, Program, Style};
use super::targets::Targets;
use crate::Result;
use crate::frame::list::{Draw, DrawList, Geometry};
use crate::models::build::Model;
use crate::stage::Stage;

/// More than the main view and all its mirror images.
const MAX_PASSES: usize = 8;

/// The buffers that are refilled for every frame.
pub(crate) struct Streams {
    triangles: Stream,
    flat: Stream,
    instances: Stream,
    views: Stream,
    lights: Stream,
    table: Table,
    /// `None` when one of the things it binds has been replaced.
    pub(crate) binding: Option<wgpu::BindGroup>,
}

impl Streams {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            triangles: Stream::new(gpu, BufferUsages::INDEX, 0),
            flat: Stream::new(gpu, BufferUsages::VERTEX, 0),
            instances: Stream::new(gpu, BufferUsages::VERTEX, 0),
            views: Stream::new(gpu, BufferUsages::UNIFORM, MAX_PASSES * size_of::<ViewBlock>()),
            lights: Stream::new(gpu, BufferUsages::UNIFORM, MAX_LIGHTS * size_of::<LightBlock>()),
            table: Table::new(gpu, 1),
            binding: None,
        }
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu, stage: &Stage, list: &mut DrawList) -> Result<()> {
        self.triangles.fill(gpu, &list.triangles);
        self.flat.fill(gpu, &list.flat);
        self.instances.fill(gpu, &list.instances);
        self.views.write_at(gpu, 0, &list.passes.iter().map(|pass| pass.view).collect::<Vec<_>>());
        self.lights.write_at(gpu, 0, &list.lights);
        if self.table.fill(gpu, &mut list.rows)? || self.binding.is_none() {
            let size = wgpu::BufferSize::new(size_of::<ViewBlock>() as u64);
            let view = wgpu::BufferBinding { buffer: &self.views.buffer, offset: 0, size };
            let resources = [
                BindingResource::Buffer(view),
                self.lights.buffer.as_entire_binding(),
                BindingResource::TextureView(&self.table.view),
                BindingResource::TextureView(&stage.highlights.view),
                BindingResource::TextureView(&stage.atlas.view),
                BindingResource::Sampler(&gpu.pipelines().lightmap_sampler),
            ];
            self.binding = Some(gpu.bind(&gpu.pipelines().frame_layout, &resources));
        }
        Ok(())
    }
}

/// Everything that a frame's draw calls refer to.
pub(crate) struct Submission<'a> {
    pub(crate) gpu: &'a Gpu,
    pub(crate) streams: &'a Streams,
    pub(crate) stage: &'a Stage,
    pub(crate) models: &'a [Model],
    pub(crate) arrays: &'a Arrays,
    pub(crate) targets: &'a Targets,
    pub(crate) mipmaps: bool,
}

impl Submission<'_> {
    /// Draws the passes and then, if there is an `output`, gamma and the overlay onto that.
    pub(crate) fn submit(
        &self,
        list: &DrawList,
        background: Vec3,
        output: Option<(&wgpu::TextureView, f32)>,
    ) {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let [r, g, b] = background.as_dvec3().to_array();
        let mut load = LoadOp::Clear(wgpu::Color { r, g, b, a: 0.0 });
        for (index, pass) in list.passes.iter().enumerate() {
            let Targets { color, multisampled, depth, samples, .. } = self.targets;
            let last = index + 1 == list.passes.len();
            let attachment = wgpu::RenderPassColorAttachment {
                resolve_target: (multisampled.is_some() && last).then_some(color),
                ..color_attachment(multisampled.as_ref().unwrap_or(color), load)
            };
            let depth_ops =
                wgpu::Operations { load: LoadOp::Clear(pass.clear_depth), store: StoreOp::Discard };
            let mut recorder = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: depth,
                    depth_ops: Some(depth_ops),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            let canvas = Canvas::Scene { samples: *samples, paint: pass.paint };
            self.record(&mut recorder, &pass.draws, index, canvas);
            load = LoadOp::Load;
        }
        if let Some((target, gamma)) = output {
            self.present(&mut encoder, &list.draws, target, gamma);
        }
        self.gpu.queue().submit([encoder.finish()]);
    }

    fn present(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        overlay: &[Draw],
        target: &wgpu::TextureView,
        gamma: f32,
    ) {
        self.targets.inverse_gamma.write_at(self.gpu, 0, &[Vec4::splat(gamma.recip())]);
        let canvas = Canvas::Output(target.texture().format());
        let mut recorder = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(target, LoadOp::Clear(wgpu::Color::BLACK)))],
            ..Default::default()
        });
        let style = Style { depth: Depth::Ignore, ..Style::opaque(Program::Present) };
        recorder.set_pipeline(&self.gpu.pipelines().get(self.gpu.device(), style, canvas));
        recorder.set_bind_group(0, &self.targets.present, &[]);
        recorder.draw(0..3, 0..1);
        self.record(&mut recorder, overlay, 0, canvas);
    }

    fn record(
        &self,
        recorder: &mut wgpu::RenderPass<'_>,
        draws: &[Draw],
        view: usize,
        canvas: Canvas,
    ) {
        let [width, height] = self.targets.size;
        let mips = match canvas {
            Canvas::Output(_) => Mips::Blended,
            Canvas::Scene { .. } if self.mipmaps => Mips::Nearest,
            Canvas::Scene { .. } => Mips::Unused,
        };
        let mut last: Option<&Draw> = None;
        for draw in draws {
            if last.is_none_or(|last| last.style != draw.style) {
                recorder.set_pipeline(&self.gpu.pipelines().get(
                    self.gpu.device(),
                    draw.style,
                    canvas,
                ));
            }
            if last.is_none() {
                let offset = (view * size_of::<ViewBlock>()) as u32;
                recorder.set_bind_group(0, self.streams.binding.as_ref(), &[offset]);
            }
            if last.is_none_or(|last| last.array != draw.array) {
                recorder.set_bind_group(1, self.arrays.binding(draw.array, mips), &[]);
            }
            if last.is_none_or(|last| last.geometry != draw.geometry) {
                self.bind_geometry(recorder, draw.geometry);
            }
            if last.and_then(|last| last.scissor) != draw.scissor {
                let [x, y, width, height] = draw.scissor.unwrap_or([0, 0, width, height]);
                recorder.set_scissor_rect(x, y, width, height);
            }
            match draw.geometry {
                Geometry::Flat => recorder.draw(draw.range.clone(), 0..1),
                _ => recorder.draw_indexed(draw.range.clone(), 0, draw.instances.clone()),
            }
            last = Some(draw);
        }
    }

    fn bind_geometry(&self, recorder: &mut wgpu::RenderPass<'_>, geometry: Geometry) {
        let (vertices, indices) = match geometry {
            Geometry::Rooms => (&self.stage.vertices, Some(&self.streams.triangles)),
            Geometry::Ground => {
                let mesh = &self.stage.ground.as_ref().expect("it has been drawn from").mesh;
                (&mesh.vertices, Some(&mesh.indices))
            }
            Geometry::Model(model) => {
                recorder.set_vertex_buffer(1, self.streams.instances.buffer.slice(..));
                (&self.models[model].mesh.vertices, Some(&self.models[model].mesh.indices))
            }
            Geometry::Flat => (&self.streams.flat, None),
        };
        recorder.set_vertex_buffer(0, vertices.buffer.slice(..));
        if let Some(indices) = indices {
            recorder.set_index_buffer(indices.buffer.slice(..), IndexFormat::Uint32);
        }
    }
}

fn color_attachment(
    view: &wgpu::TextureView,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
