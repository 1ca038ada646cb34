use adit_bytes::ErrorKind;
use adit_formats::image::{Animation, Image, PixelFormat};
use adit_testkit::real_file;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const HOLE: [u8; 4] = [0; 4];

fn stripes(format: PixelFormat) -> Image {
    let pixels: Vec<_> = (0..32 * 16).map(|at| [RED, BLUE, HOLE][at / 7 % 3]).collect();
    Image::from_rgba("stripes.ogf", format, 32, 16, &pixels).unwrap().with_mips()
}

fn tga(kind: u8, depth: u8, descriptor: u8, pixels: &[u8]) -> Vec<u8> {
    [&[0, 0, kind][..], &[0; 9], &[2, 0, 2, 0, depth, descriptor], pixels].concat()
}

fn checksum(frames: &[Image]) -> String {
    let pixels = frames.iter().flat_map(|frame| &frame.stored_levels()[0]);
    let bytes: Vec<u8> = pixels.flat_map(|pixel| pixel.to_le_bytes()).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

#[test]
fn real_images_match_their_independent_checksums() {
    let Some(expected) = real_file("expected/bitmaps.json") else { return };
    let expected: serde_json::Value = serde_json::from_slice(&expected).unwrap();
    for (name, facts) in expected["files"].as_object().unwrap() {
        let bytes = real_file(&format!("data/bitmaps/{name}")).unwrap();
        let parsed = match facts.get("frame_count") {
            Some(_) => Animation::parse(&bytes).unwrap().map(|animation| animation.frames),
            None => Image::parse(&bytes).unwrap().map(|image| vec![image]),
        };
        let (frames, first) = (&parsed.value, &parsed.value[0]);
        assert_eq!(parsed.warnings, [], "{name}");
        assert_eq!(facts["crc32"], checksum(&frames[..1]), "{name}");
        assert_eq!(facts["width"], first.width());
        assert_eq!(facts["height"], first.height());
        assert_eq!(facts["mip_count"], first.stored_levels().len());
        assert_eq!(facts["format"], format!("{:?}", first.format()).to_lowercase());
        if let Some(all) = facts.get("crc32_all_frames") {
            assert_eq!(*all, checksum(frames), "{name}");
        }
        assert_eq!(Image::parse(&first.to_bytes().unwrap()).unwrap().value, *first);
    }
}

#[test]
fn a_real_tga_equals_its_ogf_twin() {
    let Some(tga) = real_file("data/bitmaps/kokomi2.tga") else { return };
    let ogf = real_file("data/bitmaps/kokomi2.ogf").unwrap();
    let [tga, ogf] = [tga, ogf].map(|bytes| Image::parse(&bytes).unwrap().value.to_rgba());
    assert_eq!(tga, ogf);
}

#[test]
fn every_pixel_format_reads_back_with_its_mips() {
    for format in [PixelFormat::Argb1555, PixelFormat::Argb4444, PixelFormat::Rgb565] {
        let image = Image::parse(&stripes(format).to_bytes().unwrap()).unwrap().value;
        assert_eq!(image, stripes(format));
        assert_eq!([0, 7, 14].map(|at| image.to_rgba().pixels[at]), [RED, BLUE, HOLE]);
        let sizes: Vec<_> = image.mip_chain().iter().map(|l| (l.width, l.height)).collect();
        assert_eq!(sizes, [(32, 16), (16, 8), (8, 4), (4, 2), (2, 1), (1, 1)]);
    }
}

#[test]
fn a_damaged_mip_is_made_anew_and_the_next_frame_is_still_found() {
    let image = Image::from_rgba("", PixelFormat::Argb1555, 4, 4, &[RED; 16]).unwrap().with_mips();
    let sound = image.to_bytes().unwrap();
    let (start, last) = sound.split_at(sound.len() - 3);
    let damaged = [[start, &[1], last].concat(), [start, &[9], &last[1..]].concat()];
    for bytes in damaged.iter().map(Vec::as_slice).chain([start]) {
        let parsed = Image::parse(bytes).unwrap();
        assert!(parsed.warnings[0].message.starts_with("mip level 2"));
        assert_eq!(parsed.value.mip_chain()[2].pixels.len(), 1);
        assert_eq!(parsed.value.stored_levels(), &image.stored_levels()[..2]);
    }
    let animation = [&[127, 1, 2, 0, 0, 0, 0], &damaged[0][..], &sound].concat();
    assert_eq!(Animation::parse(&animation).unwrap().value.frames[1], image);
}

#[test]
fn old_types_with_a_fixed_name_field_are_read() {
    let name = [&b"old\0"[..], &[0xCC; 31]].concat();
    let rest = [&[0; 9][..], &[2, 0, 1, 0, 32, 0x28], &[0, 0x00, 0xF8, 0, 0xE0, 0x07]].concat();
    for (kind, level_count) in [(124, &[1][..]), (127, &[])] {
        let image = Image::parse(&[&[0, 0, kind], &name[..], level_count, &rest].concat()).unwrap();
        assert_eq!((image.value.name(), image.value.to_rgba().pixels), ("old", vec![RED, HOLE]));
    }
    let reserved = Image::parse(&[&[0, 0, 125], &name[..], &rest].concat());
    assert_eq!(reserved.unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn it_takes_three_holes_of_four_to_make_one_in_a_mip() {
    let mip = |block: [[u8; 4]; 4]| {
        Image::from_rgba("", PixelFormat::Argb1555, 2, 2, &block).unwrap().mip_chain()[1].pixels[0]
    };
    assert_eq!(mip([RED, RED, HOLE, HOLE]), [128, 0, 0, 255]);
    assert_eq!(mip([RED, HOLE, HOLE, HOLE]), HOLE);
}

#[test]
fn tga_runs_cross_rows_and_rows_may_start_at_the_bottom() {
    let pixels = |bytes: Vec<u8>| Image::parse(&bytes).unwrap().value.to_rgba().pixels;
    let runs = [0x82, 0, 0, 255, 0, 255, 0, 0];
    assert_eq!(pixels(tga(10, 24, 0x20, &runs)), [RED, RED, RED, BLUE]);
    assert_eq!(pixels(tga(10, 24, 0, &runs)), [RED, BLUE, RED, RED]);
    assert_eq!(pixels(tga(2, 32, 8, &[9, 9, 9, 0].repeat(4))), [HOLE; 4]);
}

#[test]
fn a_huge_image_is_refused_before_it_is_decoded() {
    let mut bytes = tga(10, 24, 0, &[]);
    bytes[12..16].fill(0xFF);
    assert_eq!(Image::parse(&bytes).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn damage_never_panics() {
    let image = stripes(PixelFormat::Argb1555);
    let usable = |bytes: &[u8]| Image::parse(bytes).map(|image| image.value.mip_chain()).is_ok();
    crate::survives_damage(&image.to_bytes().unwrap(), usable);
    crate::survives_damage(&tga(10, 24, 0, &[0x82, 0, 0, 255, 0, 255, 0, 0]), usable);
    let animation = Animation::new(vec![image; 3]);
    assert_eq!(Animation::parse(&animation.to_bytes().unwrap()).unwrap().value, animation);
    crate::survives_damage(&animation.to_bytes().unwrap(), |bytes| Animation::parse(bytes).is_ok());
}
