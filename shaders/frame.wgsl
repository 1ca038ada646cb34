// What the renderer uploads for a frame. The layouts mirror engine/render/src/gpu/layout.rs.

// Whether fragments may be discarded: cut-outs, the far limit of terrain and a mirror's plane.
override CUTOUT: bool = false;
// Whether fog, moving lights or highlights apply. Software rasterisers pay for untaken branches.
override RICH: bool = false;
// Whether the result is blended. If not, even a translucent material is drawn opaque.
override BLEND: bool = false;
// No branch may test a uniform: Mesa 22's lavapipe then compiles the shader anew for every draw, and
// keeps the memory.
override SHADING: u32 = 0u;

struct View {
    // The camera's axes, the first two divided by the tangents of the field of view.
    right: vec3f,
    near: f32,
    up: vec3f,
    time: f32,
    forward: vec3f,
    material_base: u32,
    eye: vec3f,
    room_fog: f32,
    haze_color: vec3f,
    view_distance: f32,
    // What lies behind this plane is cut away. Only mirror images have one.
    clip_plane: vec4f,
}

const SHADING_LIGHTMAP = 1u;
const SHADING_FACE_NUMBER = 2u;
const SHADING_CHART = 3u;

struct Light {
    position: vec3f,
    inverse_radius: f32,
    color: vec3f,
    // The cone scales the light by dot(direction, cone_axis) + cone_bias.
    cone_bias: f32,
    cone_axis: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> lights: array<Light, 128>;
// Tables are textures because GL may lack storage buffers.
@group(0) @binding(2) var frame_table: texture_2d<u32>;
@group(0) @binding(3) var highlight_table: texture_2d<u32>;
@group(0) @binding(4) var lightmaps: texture_2d<f32>;
@group(0) @binding(5) var lightmap_sampler: sampler;

const TABLE_WIDTH = 512u;

fn table_place(row: u32) -> vec2u {
    return vec2u(row % TABLE_WIDTH, row / TABLE_WIDTH);
}

fn frame_words(row: u32) -> vec4u {
    return textureLoad(frame_table, table_place(row), 0);
}

fn frame_row(row: u32) -> vec4f {
    return bitcast<vec4f>(frame_words(row));
}

fn highlight_words(row: u32) -> vec4u {
    return textureLoad(highlight_table, table_place(row), 0);
}

// The rows of a room's or an object's record.
const ROW_TINT = 0u;
const ROW_FOG = 1u;
const ROW_FOG_PLANE = 2u;
const ROW_AIR = 3u;
const ROOM_ROWS = 4u;
const ROW_GLINT_PLACE = 4u;
const ROW_GLINT_COLOR = 5u;
const ROW_STYLE = 6u;
const ROW_SUBMODELS = 7u;

// The traits of a material.
const ADDITIVE = 1u;
const ALPHA_IS_MASK = 2u;
const EMISSIVE = 4u;
const SHINY = 8u;
const TRANSLUCENT = 16u;
const ENDS_AT_VIEW_DISTANCE = 32u;

struct Surface {
    @builtin(position) @invariant position: vec4f,
    // Texture coordinates, then lightmap coordinates.
    @location(0) uv: vec4f,
    @location(1) tint: vec4f,
    // The position in the world, then the depth along the view.
    @location(2) place: vec4f,
    // The highlight, then the distance beyond the plane where fog begins.
    @location(3) shine: vec4f,
    // The layer, the traits, and up to eight light numbers of a byte each, counted from 1.
    @location(4) @interpolate(flat, either) words: vec4u,
    @location(5) @interpolate(flat, either) fog: vec4f,
    // The fog's density, the eye's distance before its plane, and where haze begins.
    @location(6) @interpolate(flat, either) air: vec3f,
    // The normal of a room's face, or else zero.
    @location(7) @interpolate(flat, either) wall: vec3f,
}
