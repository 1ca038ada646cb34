
struct Flat {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    // The layer, then the mode.
    @location(2) @interpolate(flat, either) words: vec2u,
}

// Only the picture's outline counts.
const MODE_SILHOUETTE = 1u;
// The picture darkens what is behind it.
const MODE_SHADE = 2u;
// The picture's alpha is ignored.
const MODE_OPAQUE = 3u;

@vertex
fn flat_vertex(
    @location(0) position: vec4f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) words: vec2u,
) -> Flat {
    return Flat(position, uv, color, words);
}

@fragment
fn flat_fragment(in: Flat) -> @location(0) vec4f {
    let texel = textureSample(pictures, picture_sampler, in.uv, in.words.x);
    var color = texel * in.color;
    if in.words.y == MODE_SILHOUETTE {
        color = texel.a * in.color;
    } else if in.words.y == MODE_OPAQUE {
        color.a = in.color.a;
    } else if in.words.y == MODE_SHADE {
        color = vec4f(vec3f(0.0), color.a - dot(color.rgb, vec3f(1.0 / 3.0)));
    }
    if SRGB_TARGET && color.a > 0.0 {
        color = vec4f(for_target(color.rgb / color.a) * color.a, color.a);
    }
    return color;
}
