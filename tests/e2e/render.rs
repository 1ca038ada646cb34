//! `adit render`.

use adit_formats::image::{Image, PixelFormat};

use crate::run::{Finished, Scratch};

/// Runs `adit render -o out.png` with more arguments, which are separated by spaces.
fn render(scratch: &Scratch, arguments: &str) -> Finished {
    let arguments: Vec<_> =
        "render -o out.png".split(' ').chain(arguments.split_whitespace()).collect();
    scratch.adit(&arguments)
}

/// The width, height and samples of the picture last written.
fn written(scratch: &Scratch) -> (u32, u32, Vec<u8>) {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(scratch.read("out.png"))).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    (frame.width, frame.height, samples)
}

fn two_rooms() -> Vec<u8> {
    use adit_builder::{Builder, Shape};
    use glam::vec3;

    let mut builder = Builder::new("Two rooms");
    let near =
        builder.room(Shape::cuboid(vec3(-60.0, 0.0, 0.0), vec3(-20.0, 40.0, 40.0), "Red wall"));
    let far =
        builder.room(Shape::cuboid(vec3(-60.0, 0.0, 40.0), vec3(-20.0, 40.0, 80.0), "Blue wall"));
    builder.join(near, far);
    builder.start(vec3(-40.0, 20.0, 10.0));
    builder.build().unwrap().to_bytes().unwrap()
}

#[test]
fn the_built_in_mission_needs_no_stand_ins_and_nothing_is_said_on_standard_error() {
    let scratch = Scratch::new();
    let run = render(&scratch, "--size 64x48 --json").exits(0);
    assert_eq!(run.json()["stand_ins"], serde_json::json!({"textures": [], "models": []}));
    assert_eq!(run.stderr, "");
    let (width, height, samples) = written(&scratch);
    assert!((width, height) == (64, 48) && samples.iter().any(|&sample| sample > 100));
}

#[test]
fn a_camera_finds_its_room_and_draws_what_the_start_does_in_every_cull_mode() {
    let scratch = Scratch::new();
    scratch.write("two.d3l", two_rooms());
    render(&scratch, "two.d3l --size 64x48").exits(0).says("stand-ins for 2 textures");
    let from_start = written(&scratch);
    for cull in ["portals", "pvs", "none"] {
        let arguments =
            format!("two.d3l --size 64x48 --camera -40,20,10,0,0,0 --json --cull {cull}");
        assert_eq!(
            render(&scratch, &arguments).exits(0).json()["rooms"],
            serde_json::json!([0, 1])
        );
        assert!(written(&scratch) == from_start, "{cull}");
    }
}

#[test]
fn the_stored_boa_of_polaris_keeps_only_some_of_its_rooms() {
    let Some(level) = adit_testkit::real_file("data/levels/Polaris.d3l") else { return };
    let scratch = Scratch::new();
    scratch.write("polaris.d3l", level);
    let run = render(&scratch, "polaris.d3l --size 32x24 --cull pvs --stored-boa --json").exits(0);
    let rooms = run.json()["rooms"].as_array().unwrap().len();
    assert!((2..50).contains(&rooms), "{rooms}");
}

#[test]
fn an_image_comes_out_texel_for_texel_with_its_transparency() {
    let scratch = Scratch::new();
    let pixels = [[255, 0, 0, 255], [0; 4]];
    scratch.write(
        "a.ogf",
        Image::from_rgba("a", PixelFormat::Argb1555, 2, 1, &pixels).unwrap().to_bytes().unwrap(),
    );
    render(&scratch, "a.ogf").exits(0);
    assert_eq!(written(&scratch), (2, 1, pixels.concat()));
}

#[test]
fn a_ship_is_drawn_by_the_name_of_its_page() {
    let run = render(&Scratch::new(), "Pyro-GL --size 64x48 --json").exits(0);
    assert_eq!(
        (&run.json()["objects"], &run.json()["stand_ins"]["models"]),
        (&1.into(), &serde_json::json!([]))
    );
}

#[test]
fn unusable_requests_are_explained_and_leave_the_old_picture() {
    let scratch = Scratch::new();
    scratch.write("two.d3l", two_rooms());
    scratch.write("junk.oof", "junk");
    scratch.write("out.png", "old");
    for (arguments, words) in [
        ("two.d3l --size 0x5", "640x480"),
        ("two.d3l --size 100000x100000", "at most"),
        ("two.d3l --camera 1,2,3,nan,0,0", "six numbers"),
        ("two.d3l --time inf", "seconds"),
        ("two.d3l --start 7", "no player start 7"),
        ("two.d3l --camera 0,0,0,0,0,0 --room 9", "no room 9"),
        ("two.d3l --cull pvs --stored-boa", "no stored BOA"),
        ("two.d3l --shield", "FreeSpace"),
        ("junk.oof", "junk.oof"),
        ("absent", "absent"),
    ] {
        render(&scratch, arguments).exits(2).says(words);
    }
    assert_eq!(scratch.read("out.png"), b"old");
}

#[test]
fn without_an_adapter_the_message_says_what_to_install() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["render", "-o", "out.png"]);
    Finished::of(command.env("WGPU_BACKEND", "webgpu")).exits(2).says("no graphics adapter");
}
