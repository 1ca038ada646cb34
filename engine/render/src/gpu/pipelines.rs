//! Render pipelines, each compiled when it is first needed.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::{BindingType, CompareFunction, TextureFormat, TextureSampleType, TextureViewDimension};

use super::layout::{FlatVertex, Vertex};

pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Room,
    Model,
    Flat,
    Lines,
    Present,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Depth {
    /// Hidden by nearer things, and hides farther ones.
    Write,
    /// Hidden by nearer things.
    Test,
    Ignore,
    /// Replaces whatever depth was there.
    Overwrite,
}

/// The state that a draw call needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) program: Program,
    pub(crate) depth: Depth,
    pub(crate) blend: bool,
    pub(crate) cutout: bool,
    pub(crate) rich: bool,
    /// Whether a reflection has reversed the winding.
    pub(crate) mirrored: bool,
}

impl Style {
    pub(crate) fn opaque(program: Program) -> Self {
        Self { blend: false, ..Self::blended(program, Depth::Write) }
    }

    pub(crate) fn blended(program: Program, depth: Depth) -> Self {
        Self { program, depth, blend: true, cutout: false, rich: false, mirrored: false }
    }
}

/// How mipmaps are sampled.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mips {
    Unused,
    /// As in the game.
    Nearest,
    /// For text.
    Blended,
}

/// What surfaces show. The numbers are those of `SHADING` in the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Paint {
    Full = 0,
    Lightmap = 1,
    FaceNumber = 2,
    Chart = 3,
}

/// What a pass draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Canvas {
    /// The frame before gamma, with depth.
    Scene { samples: u32, paint: Paint },
    /// The caller's target.
    Output(TextureFormat),
}

pub(crate) struct Pipelines {
    pub(crate) frame_layout: wgpu::BindGroupLayout,
    pub(crate) picture_layout: wgpu::BindGroupLayout,
    pub(crate) present_layout: wgpu::BindGroupLayout,
    /// By [`Mips`].
    pub(crate) picture_samplers: [wgpu::Sampler; 3],
    pub(crate) lightmap_sampler: wgpu::Sampler,
    surface: wgpu::ShaderModule,
    flat: wgpu::ShaderModule,
    present: wgpu::ShaderModule,
    compiled: Mutex<HashMap<(Style, Canvas), wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let colors = |dimension| texture(TextureSampleType::Float { filterable: true }, dimension);
        let table = texture(TextureSampleType::Uint, TextureViewDimension::D2);
        let image = colors(TextureViewDimension::D2);
        let filter = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let module = |label, source: &'static str| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        let frame = [uniform(true), uniform(false), table, table, image, filter];
        Self {
            frame_layout: layout(device, &frame),
            picture_layout: layout(device, &[colors(TextureViewDimension::D2Array), filter]),
            present_layout: layout(device, &[image, uniform(false)]),
            picture_samplers: [Mips::Unused, Mips::Nearest, Mips::Blended]
                .map(|mips| sampler(device, wgpu::AddressMode::Repeat, mips)),
            lightmap_sampler: sampler(device, wgpu::AddressMode::ClampToEdge, Mips::Unused),
            surface: module("surface", adit_shaders::SURFACE),
            flat: module("flat", adit_shaders::FLAT),
            present: module("present", adit_shaders::PRESENT),
            compiled: Mutex::default(),
        }
    }

    pub(crate) fn get(
        &self,
        device: &wgpu::Device,
        style: Style,
        canvas: Canvas,
    ) -> wgpu::RenderPipeline {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = compiled.entry((style, canvas));
        entry.or_insert_with(|| self.compile(device, style, canvas)).clone()
    }

    fn compile(&self, device: &wgpu::Device, style: Style, canvas: Canvas) -> wgpu::RenderPipeline {
        let (format, samples, depth_stencil) = match canvas {
            Canvas::Scene { samples, .. } => {
                (COLOR_FORMAT, samples, Some(depth_state(style.depth)))
            }
            Canvas::Output(format) => (format, 1, None),
        };
        let (module, vertex_entry, fragment_entry) = match style.program {
            Program::Room => (&self.surface, "room_vertex", "surface_fragment"),
            Program::Model => (&self.surface, "model_vertex", "surface_fragment"),
            Program::Flat | Program::Lines => (&self.flat, "flat_vertex", "flat_fragment"),
            Program::Present => (&self.present, "present_vertex", "present_fragment"),
        };
        let constants = match (style.program, canvas) {
            (Program::Room | Program::Model, Canvas::Scene { paint, .. }) => vec![
                ("CUTOUT", style.cutout.into()),
                ("RICH", style.rich.into()),
                ("BLEND", style.blend.into()),
                ("SHADING", (paint as u8).into()),
            ],
            _ => vec![("SRGB_TARGET", format.has_srgb_suffix().into())],
        };
        let options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let target = wgpu::ColorTargetState {
            blend: style.blend.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex_entry),
            layout: Some(&self.pipeline_layout(device, style.program)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex_entry),
                compilation_options: options.clone(),
                buffers: &vertex_buffers(style.program),
            },
            primitive: primitive(style),
            depth_stencil,
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment_entry),
                compilation_options: options,
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn pipeline_layout(&self, device: &wgpu::Device, program: Program) -> wgpu::PipelineLayout {
        let bind_group_layouts: &[_] = match program {
            Program::Present => &[Some(&self.present_layout)],
            _ => &[Some(&self.frame_layout), Some(&self.picture_layout)],
        };
        let descriptor =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        device.create_pipeline_layout(&descriptor)
    }
}

fn layout(device: &wgpu::Device, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn sampler(device: &wgpu::Device, edges: wgpu::AddressMode, mips: Mips) -> wgpu::Sampler {
    let sharp = wgpu::SamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    };
    let mipmap_filter = wgpu::MipmapFilterMode::Linear;
    device.create_sampler(&match mips {
        Mips::Unused => wgpu::SamplerDescriptor { lod_max_clamp: 0.0, ..sharp },
        Mips::Nearest => sharp,
        Mips::Blended => wgpu::SamplerDescriptor { mipmap_filter, ..sharp },
    })
}

fn vertex_buffers(program: Program) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
    const RECORD: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![6 => Uint32];
    let buffer = |stride: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let per_vertex = wgpu::VertexStepMode::Vertex;
    let surface = buffer(size_of::<Vertex>(), per_vertex, &Vertex::ATTRIBUTES[..]);
    match program {
        Program::Room => vec![surface],
        Program::Model => {
            vec![surface, buffer(size_of::<u32>(), wgpu::VertexStepMode::Instance, &RECORD)]
        }
        Program::Flat | Program::Lines => {
            vec![buffer(size_of::<FlatVertex>(), per_vertex, &FlatVertex::ATTRIBUTES)]
        }
        Program::Present => Vec::new(),
    }
}

fn primitive(style: Style) -> wgpu::PrimitiveState {
    let one_sided = matches!(style.program, Program::Room | Program::Model);
    wgpu::PrimitiveState {
        topology: match style.program {
            Program::Lines => wgpu::PrimitiveTopology::LineList,
            _ => wgpu::PrimitiveTopology::TriangleList,
        },
        front_face: if style.mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
        cull_mode: one_sided.then_some(wgpu::Face::Back),
        ..Default::default()
    }
}

fn depth_state(depth: Depth) -> wgpu::DepthStencilState {
    let (write, compare) = match depth {
        Depth::Write => (true, CompareFunction::GreaterEqual),
        Depth::Test => (false, CompareFunction::GreaterEqual),
        Depth::Ignore => (false, CompareFunction::Always),
        Depth::Overwrite => (true, CompareFunction::Always),
    };
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
