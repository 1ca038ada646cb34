
// The usual side of a lightmap's texel. The game rounds a light out to whole texels, and filtering
// blurs its edge over one.
const LIGHT_TEXEL = 5.0;

// On a wall, a light fills only a square that shrinks as the light draws away from it.
fn within_square(offset: vec3f, radius: f32, wall: vec3f) -> f32 {
    let level = vec3f(wall.z, 0.0, -wall.x);
    let right = select(vec3f(1.0, 0.0, 0.0), normalize(level), dot(level, level) > 1e-4);
    let aside = max(abs(dot(offset, right)), abs(dot(offset, cross(wall, right))));
    let inside = saturate((radius - abs(dot(offset, wall)) - aside) / LIGHT_TEXEL + 1.25);
    return select(1.0, inside, dot(wall, wall) > 0.5);
}

fn moving_light(point: vec3f, wall: vec3f, numbers: vec2u) -> vec3f {
    var sum = vec3f(0.0);
    var left = numbers;
    while left.x != 0u {
        let light = lights[(left.x & 0xFFu) - 1u];
        left = vec2u((left.x >> 8u) | (left.y << 24u), left.y >> 8u);
        let offset = point - light.position;
        let reach = max(length(offset), 1e-3);
        let beam = max(dot(offset, light.cone_axis) / reach + light.cone_bias, 0.0);
        let square = within_square(offset, 1.0 / light.inverse_radius, wall);
        let added = light.color * (max(1.0 - reach * light.inverse_radius, 0.0) * beam * square);
        // The game cuts the sum to five bits, which loses half a step on average.
        sum += added - clamp(added, vec3f(0.0), vec3f(0.5 / 31.0));
    }
    return sum;
}

// Room fog covers the whole polygon, so it hides what is behind even where the surface is clear.
fn with_fog(color: vec4f, in: Surface) -> vec4f {
    let beyond = max(in.shine.w, 1e-4);
    let travelled = in.place.w * beyond / (beyond + in.air.y);
    return mix(color, vec4f(in.fog.rgb, 1.0), saturate(travelled * in.air.x) * in.fog.a);
}

fn with_haze(color: vec4f, in: Surface) -> vec4f {
    let haze = saturate((in.place.w - in.air.z) / max(view.view_distance - in.air.z, 1e-3));
    return vec4f(mix(color.rgb, view.haze_color * color.a, haze), color.a);
}

@fragment
fn surface_fragment(in: Surface) -> @location(0) vec4f {
    let traits = in.words.y;
    var texel = textureSample(pictures, picture_sampler, in.uv.xy, in.words.x);
    var light = textureSampleLevel(lightmaps, lightmap_sampler, in.uv.zw, 0.0).rgb;

    var gloss = vec3f(1.0);
    if (traits & ALPHA_IS_MASK) != 0u {
        gloss = vec3f(texel.a);
        texel.a = 1.0;
    }
    if CUTOUT {
        let hole = texel.a < 0.5 / 255.0;
        let far = (traits & ENDS_AT_VIEW_DISTANCE) != 0u && in.place.w > view.view_distance;
        if hole || far || dot(view.clip_plane, vec4f(in.place.xyz, 1.0)) < 0.0 {
            discard;
        }
    }
    if (traits & TRANSLUCENT) == 0u {
        texel.a = select(1.0, step(0.5 / 255.0, texel.a), BLEND);
    }
    texel = vec4f(texel.rgb, 1.0) * texel.a;
    if SHADING == SHADING_CHART {
        return in.tint;
    }
    if SHADING == SHADING_FACE_NUMBER {
        return vec4f((vec4u(in.words.z) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xFFu)) / 255.0;
    }
    if SHADING == SHADING_LIGHTMAP {
        texel = vec4f(texel.a);
        gloss = vec3f(0.0);
    }

    let additive = (traits & ADDITIVE) != 0u;
    if RICH {
        light = saturate(light + moving_light(in.place.xyz, in.wall, in.words.zw));
    }
    let lit = texel.rgb * select(light, vec3f(1.0), additive) * in.tint.rgb;
    var color = vec4f(lit, select(texel.a, 0.0, additive)) * select(1.0, in.tint.a, BLEND);
    if RICH {
        let highlight = saturate(in.shine.rgb * light) * gloss * texel.a;
        color = vec4f(saturate(color.rgb + highlight), color.a);
        color = with_haze(with_fog(color, in), in);
    }
    return color;
}
