
// The game applied gamma as a display ramp, after all blending.
@group(0) @binding(0) var frame: texture_2d<f32>;
@group(0) @binding(1) var<uniform> inverse_gamma: vec4f;

// One triangle that covers the target.
@vertex
fn present_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn present_fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let stored = textureLoad(frame, vec2u(place.xy), 0).rgb;
    let shown = pow(max(stored, vec3f(1e-20)), inverse_gamma.rgb);
    return vec4f(for_target(shown), 1.0);
}
