
struct Vertex {
    @location(0) position: vec3f,
    @location(1) uv: vec4f,
    // The fourth value is 0 where the normal plays no part in shading.
    @location(2) normal: vec4f,
    @location(3) color: vec4f,
    // The material, then the room or submodel.
    @location(4) owner: vec2u,
    // The row of the face's highlights (0 for none), then the face's number.
    @location(5) face: vec2u,
}

fn surface(vertex: Vertex, world: vec3f, record: u32) -> Surface {
    // Subtracting first keeps precision far from the origin, and the same for terrain and rooms.
    let offset = world - view.eye;
    let depth = dot(offset, view.forward);
    let material = frame_words(view.material_base + vertex.owner.x);

    var out: Surface;
    out.position = vec4f(dot(offset, view.right), dot(offset, view.up), view.near, depth);
    out.uv = vertex.uv + vec4f(bitcast<vec2f>(material.yz), 0.0, 0.0);
    out.tint = frame_row(record + ROW_TINT) * vertex.color;
    out.tint.a *= bitcast<f32>(material.w);
    out.place = vec4f(world, depth);
    out.words = vec4u(material.x & 0xFFFFu, material.x >> 16u, 0u, 0u);
    if RICH {
        let air = frame_words(record + ROW_AIR);
        let plane = frame_row(record + ROW_FOG_PLANE);
        let eye_before = max(-dot(plane, vec4f(view.eye, 1.0)), 0.0);
        out.fog = frame_row(record + ROW_FOG);
        out.air = vec3f(bitcast<f32>(air.x), eye_before, bitcast<f32>(air.y));
        out.shine.w = dot(plane, vec4f(world, 1.0));
        out.words = vec4u(out.words.xy, air.zw);
    }
    return out;
}

fn glint(source: vec3f, point: vec3f, normal: vec3f, exponent: f32) -> f32 {
    let bounced = reflect(normalize(point - source), normal);
    return pow(max(dot(bounced, normalize(view.eye - point)), 1e-6), exponent);
}

fn bytes_of(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 8u, 16u)) & vec3u(0xFFu)) / 255.0;
}

fn wall_highlight(vertex: Vertex) -> vec3f {
    let exponent_and_gain = bitcast<vec4f>(highlight_words(vertex.face.x));
    let normal = normalize(vertex.normal.xyz);
    var sum = vec3f(0.0);
    for (var index = 1u; index <= 4u; index++) {
        let source = highlight_words(vertex.face.x + index);
        let place = bitcast<vec3f>(source.xyz);
        sum += bytes_of(source.w) * glint(place, vertex.position, normal, exponent_and_gain.x);
    }
    return min(sum, vec3f(1.0)) * exponent_and_gain.y;
}

@vertex
fn room_vertex(vertex: Vertex) -> Surface {
    var out = surface(vertex, vertex.position, vertex.owner.y * ROOM_ROWS);
    if RICH {
        // Mirror images have neither wall fog nor wall highlights.
        out.fog.a *= view.room_fog;
        out.wall = vertex.normal.xyz;
        if vertex.face.x != 0u {
            out.shine = vec4f(wall_highlight(vertex) * view.room_fog, out.shine.w);
        }
    }
    if SHADING == SHADING_FACE_NUMBER {
        out.words.z = vertex.face.y;
    }
    if SHADING == SHADING_CHART {
        let lit = 0.55 + 0.25 * vertex.normal.y + 0.2 * abs(dot(vertex.normal.xyz, view.forward));
        // The map's focus takes the place of the view distance.
        let near = clamp(view.view_distance / max(out.place.w, 1.0), 0.3, 1.0);
        out.tint = vec4f(out.tint.rgb * lit * near * near, 1.0);
    }
    return out;
}

@vertex
fn model_vertex(vertex: Vertex, @location(6) record: u32) -> Surface {
    let style = frame_row(record + ROW_STYLE);
    let lit_from_above = style.x;
    let deform = style.y;
    let shiny_all_over = style.z > 0.0;

    let ripple = sin(dot(vertex.position, vec3f(1.7, 2.3, 2.9)) + 25.0 * view.time);
    let local = vec4f(vertex.position * (1.0 + deform * ripple), 1.0);
    let row = record + ROW_SUBMODELS + 3u * vertex.owner.y;
    let transform = mat3x4f(frame_row(row), frame_row(row + 1u), frame_row(row + 2u));
    let world = local * transform;
    let turned = vec4f(vertex.normal.xyz, 0.0) * transform;
    let normal = turned / max(length(transform[0].xyz), 1e-6);

    var out = surface(vertex, world, record);
    var light = out.tint.rgb * mix(1.0, (1.0 + normal.y) / 2.0, lit_from_above * vertex.normal.w);
    if (out.words.y & EMISSIVE) != 0u && lit_from_above > 0.0 {
        light = vertex.color.rgb;
    }
    out.tint = vec4f(light, out.tint.a);
    if RICH && (shiny_all_over || (out.words.y & SHINY) != 0u) && dot(normal, normal) > 1e-6 {
        let source = frame_row(record + ROW_GLINT_PLACE).xyz;
        let color = frame_row(record + ROW_GLINT_COLOR).rgb;
        out.shine = vec4f(color * glint(source, world, normalize(normal), 4.0), out.shine.w);
    }
    return out;
}
