// Colours are the game's stored, non-linear values throughout. Pictures hold plain alpha, as the
// game's do, so filtering darkens the rim of a hole. What is drawn is premultiplied.

// Set when the target encodes to sRGB by itself, which must be undone to get the same picture.
override SRGB_TARGET: bool = false;

@group(1) @binding(0) var pictures: texture_2d_array<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

fn for_target(color: vec3f) -> vec3f {
    if !SRGB_TARGET {
        return color;
    }
    let curved = pow((color + 0.055) / 1.055, vec3f(2.4));
    return select(curved, color / 12.92, color <= vec3f(0.04045));
}
