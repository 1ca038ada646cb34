
struct Flat {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    // The layer, the mode, and the sharpness of a glyph in sixteenths.
    @location(2) @interpolate(flat, either) words: vec4u,
}

// Only the picture's outline counts.
const MODE_SILHOUETTE = 1u;
// The picture darkens what is behind it.
const MODE_SHADE = 2u;
// The picture's alpha is ignored.
const MODE_OPAQUE = 3u;
// A glyph, which is in the red channel, and its outline, which is in alpha.
const MODE_INK = 4u;
const MODE_RIM = 5u;
// A line with smooth sides. In pixels, u is the distance from its middle and v half of its width.
const MODE_STROKE = 6u;

@vertex
fn flat_vertex(
    @location(0) position: vec4f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) words: vec4u,
) -> Flat {
    return Flat(position, uv, color, words);
}

@fragment
fn flat_fragment(in: Flat) -> @location(0) vec4f {
    let texel = textureSample(pictures, picture_sampler, in.uv, in.words.x);
    let mode = in.words.y;
    var color = vec4f(texel.rgb, 1.0) * texel.a * in.color;
    if mode == MODE_SILHOUETTE {
        color = texel.a * in.color;
    } else if mode == MODE_OPAQUE {
        color = vec4f(texel.rgb, 1.0) * in.color;
    } else if mode == MODE_SHADE {
        color = vec4f(vec3f(0.0), color.a - dot(color.rgb, vec3f(1.0 / 3.0)));
    } else if mode == MODE_STROKE {
        color = in.color * saturate(in.uv.y + 0.5 - abs(in.uv.x));
    } else if mode >= MODE_INK {
        let cover = select(texel.a, texel.r, mode == MODE_INK);
        color = in.color * saturate((cover - 0.45) * f32(in.words.z) / 16.0 + 0.5);
    }
    if SRGB_TARGET && color.a > 0.0 {
        color = vec4f(for_target(color.rgb / color.a) * color.a, color.a);
    }
    return color;
}
