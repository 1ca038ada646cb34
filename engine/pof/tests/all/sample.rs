//! A model with every kind of chunk, put together without the crate's writer.

pub(crate) const VERSIONS: [u32; 14] =
    [1900, 1903, 2000, 2002, 2005, 2009, 2014, 2016, 2116, 2117, 2118, 2200, 2201, 2301];

pub(crate) fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// `count` different numbers, so that swapped fields show.
fn numbers(count: usize) -> Vec<u8> {
    (1..=count).flat_map(|number| (number as f32).to_le_bytes()).collect()
}

pub(crate) fn sized(body: &[u8]) -> Vec<u8> {
    [&ints(&[body.len() as i32]), body].concat()
}

fn when(condition: bool, bytes: Vec<u8>) -> Vec<u8> {
    if condition { bytes } else { Vec::new() }
}

/// The chunks of a model, to be altered before they are joined.
pub(crate) struct Sample {
    version: u32,
    pub(crate) chunks: Vec<([u8; 4], Vec<u8>)>,
}

/// Three vertices and a normal, with no padding after the counts.
pub(crate) fn points() -> Vec<u8> {
    let vectors = floats(&[0., 0., 0., 0., 0., -1., 0., 1., 0., 1., 0., 0.]);
    [ints(&[1, 23 + 48, 3, 1, 23]), vec![1, 0, 0], vectors].concat()
}

/// A box, a textured triangle and an END.
pub(crate) fn leaf() -> Vec<u8> {
    let corners: Vec<u8> =
        (0..3).flat_map(|vertex| [ints(&[vertex]), numbers(2)].concat()).collect();
    [ints(&[5, 32]), numbers(6), ints(&[3, 80]), numbers(7), ints(&[3, 0]), corners, ints(&[0, 0])]
        .concat()
}

pub(crate) fn split(version: u32, size: i32, links: [i32; 5]) -> Vec<u8> {
    [ints(&[4, size]), numbers(6), ints(&[0]), ints(&links), when(version >= 2000, numbers(6))]
        .concat()
}

fn bsp(version: u32) -> Vec<u8> {
    if version >= 2300 {
        let corners: Vec<u8> =
            (0..3).flat_map(|vertex| [ints(&[vertex, 0]), numbers(2)].concat()).collect();
        let polygon = [ints(&[6, 100]), numbers(9), ints(&[0, 3]), corners].concat();
        return [points(), ints(&[7, 240, 40, 140]), numbers(6), polygon.repeat(2), vec![0; 8]]
            .concat();
    }
    let size = if version >= 2000 { 80 } else { 56 };
    let links = [size + 24, size + 144, size, size + 8, size + 16];
    let flat = [ints(&[2, 56]), numbers(7), ints(&[3, 0x0030_2010, 0, 1, 2, 0, 0])].concat();
    [points(), split(version, size, links), vec![0; 24], leaf(), flat, vec![0; 4]].concat()
}

fn subobject(version: u32, number: i32, name: &str, bsp: &[u8]) -> Vec<u8> {
    let (radius, place) = (floats(&[9.0]), [ints(&[number - 1]), numbers(3)].concat());
    let order = if version < 2116 { [place, radius] } else { [radius, place] };
    let movement = [ints(&[1, -1]), when(version >= 2301, ints(&[1, 2])), ints(&[0])].concat();
    [
        ints(&[number]),
        order.concat(),
        numbers(9),
        sized(name.as_bytes()),
        sized(b""),
        movement,
        sized(bsp),
    ]
    .concat()
}

fn header(version: u32) -> Vec<u8> {
    let (count, radius_and_flags) = (ints(&[2]), [floats(&[7.0]), ints(&[1])].concat());
    let order = if version < 2116 { [count, radius_and_flags] } else { [radius_and_flags, count] };
    let cross_sections =
        if version == 2116 { ints(&[-1]) } else { [ints(&[1]), numbers(2)].concat() };
    let later = [
        when(version >= 1903, numbers(13)),
        when(version >= 2014, cross_sections),
        when(version >= 2007, [ints(&[1]), numbers(3), ints(&[2])].concat()),
    ];
    [order.concat(), numbers(6), ints(&[1, 0, 1, 1]), later.concat()].concat()
}

pub(crate) fn weapons(angle: Option<f32>) -> Vec<u8> {
    let point = [numbers(6), floats(angle.as_slice())].concat();
    [ints(&[2, 2]), point.repeat(2), ints(&[1]), point].concat()
}

/// A split over two leaves, with a node type of `width` bytes and the root's links as given.
pub(crate) fn tree(width: usize, links: Option<[i32; 2]>) -> Vec<u8> {
    let size = width as i32 + 36;
    let node = |kind: i32, last: [i32; 2]| {
        [&ints(&[kind])[..width], &ints(&[size]), &floats(&[0., 0., 0., 1., 1., 1.]), &ints(&last)]
            .concat()
    };
    sized(&[node(0, links.unwrap_or([size, 2 * size])), node(1, [1, 0]), node(1, [1, 1])].concat())
}

fn shield() -> Vec<u8> {
    let vertices = floats(&[0., 0., 0., 0., 1., 0., 1., 0., 0., 0., 0., 1.]);
    let triangles = [numbers(3), ints(&[0, 1, 2, 1, 1, 1]), numbers(3), ints(&[0, 3, 1, 0, 0, 0])];
    [ints(&[4]), vertices, ints(&[2]), triangles.concat()].concat()
}

impl Sample {
    pub(crate) fn new(version: u32) -> Self {
        let one = |parts: &[Vec<u8>]| [ints(&[1]), parts.concat()].concat();
        let text = |text: &str| sized(text.as_bytes());
        let (header_id, part_id) =
            if version < 2116 { (b"OHDR", b"SOBJ") } else { (b"HDR2", b"OBJ2") };
        let angle = (version >= 2118 && version != 2200).then_some(0.0);
        let turret = one(&[ints(&[0, 1]), numbers(3), ints(&[2]), numbers(6)]);
        let thruster = [
            ints(&[1]),
            when(version >= 2117, text("$e")),
            numbers(if version >= 2005 { 7 } else { 6 }),
        ];
        let path = [
            text("$p"),
            when(version >= 2002, text("hull")),
            ints(&[1]),
            numbers(4),
            ints(&[1, 1]),
        ];
        let face: Vec<u8> =
            (0..3).flat_map(|vertex| [ints(&[vertex]), numbers(2)].concat()).collect();
        let chunks = [
            (b"TXTR", one(&[text("plate")])),
            (header_id, header(version)),
            (part_id, subobject(version, 0, "hull", &bsp(version))),
            (part_id, subobject(version, 1, "dish\0\0\0\0", &[])),
            (b"SPCL", one(&[text("$engine"), text("$special=subsystem"), numbers(4)])),
            (b"GPNT", weapons(angle)),
            (b"MPNT", weapons(angle)),
            (b"TGUN", turret.clone()),
            (b"TMIS", turret),
            (b"DOCK", one(&[text("$name=bay"), ints(&[1, 0, 2]), numbers(12)])),
            (b"FUEL", one(&thruster)),
            (b"GLOW", one(&[ints(&[1, 2, 3, 1, 0, 0, 1]), text("$glow"), numbers(7)])),
            (b"PATH", one(&path)),
            (b"EYE ", one(&[ints(&[-1]), numbers(6)])),
            (b"INSG", one(&[ints(&[0, 1, 3]), numbers(12), face])),
            (b"ACEN", [ints(&[0x7F80_0001]), numbers(2), b"more!".to_vec()].concat()),
            (b"SHLD", shield()),
            if version >= 2200 { (b"SLC2", tree(4, None)) } else { (b"SLDC", tree(1, None)) },
            (b"GRID", b"opaque".to_vec()),
            (b"PINF", b"one\0two\0\0".to_vec()),
        ];
        Self { version, chunks: chunks.map(|(id, body)| (*id, body)).into() }
    }

    /// Replaces the first chunk of this id, or adds one.
    pub(crate) fn with(mut self, id: &[u8; 4], body: Vec<u8>) -> Self {
        match self.chunks.iter_mut().find(|chunk| chunk.0 == *id) {
            Some(chunk) => chunk.1 = body,
            None => self.chunks.push((*id, body)),
        }
        self
    }

    pub(crate) fn without(mut self, id: &[u8; 4]) -> Self {
        self.chunks.retain(|chunk| chunk.0 != *id);
        self
    }

    pub(crate) fn with_bsp(self, records: &[Vec<u8>]) -> Self {
        let body = subobject(self.version, 0, "hull", &records.concat());
        self.with(b"OBJ2", body)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let chunks = self.chunks.iter().flat_map(|(id, body)| [&id[..], &sized(body)].concat());
        [b"PSPO".to_vec(), ints(&[self.version as i32]), chunks.collect()].concat()
    }
}

/// Models laid out in ways that are allowed but unusual.
pub(crate) fn oddities() -> Vec<Vec<u8>> {
    let new = || Sample::new(2117);
    let end = || ints(&[0, 8]);
    let samples = [
        new().with_bsp(&[points(), leaf(), b"junk!".to_vec()]),
        new().with_bsp(&[points(), vec![0; 5]]),
        new().with_bsp(&[points(), vec![0; 4]]),
        new().with_bsp(&[points(), split(2117, 320, [80, 200, 0, 0, 0]), leaf(), leaf(), end()]),
        new().with_bsp(&[
            points(),
            split(2117, 201, [0, 0, 0, 0, 0]),
            leaf(),
            vec![7],
            split(2117, 80, [-121, 0, 0, 0, 0]),
            end(),
        ]),
        new().with_bsp(&[points(), ints(&[5, 35]), vec![1; 27], end()]),
        new().with(b"SLDC", tree(1, Some([74, 37]))),
        new().with(b"SLDC", [tree(1, None), b"tail".to_vec()].concat()),
        new().with(b"SLDC", ints(&[0])).with(b"SHLD", ints(&[0, 0])),
        new().with(b"TXTR", [ints(&[1]), sized(b"a\0left over")].concat()),
        new().without(b"SLDC"),
        Sample::new(2118).with(b"GPNT", weapons(None)).with(b"SLC2", tree(4, Some([80, 40]))),
    ];
    samples.iter().map(Sample::bytes).chain([[new().bytes(), vec![9; 7]].concat()]).collect()
}
