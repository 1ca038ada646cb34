//! `adit render`: one frame, with no window.

use std::path::PathBuf;

use adit_render::{Image, Renderer, Shading};
use adit_scene::DEFAULT_FIELD_OF_VIEW;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::Outcome;
use crate::options::Options;
use crate::output;
use crate::picture::{self, CullMode, LazyGpu, Shot, Subject, Viewpoint};
use crate::source::Mounts;
use crate::terminal::{print_json, say};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  adit render -o hall.png
  adit render mission.mn3 --level 2 --start 3 --size 640x480 -o start.png
  adit render level.d3l --camera 2048,-20,2100,90,0,0 --cull pvs --stored-boa -o view.png
  adit render \"Black Pyro\" --mount extra13.hog -o ship.png
  adit render level.d3l --room 12 --highlight 3,4 -o faces.png
  adit render fighter.pof --shield -o shield.png")]
pub(crate) struct Arguments {
    /// A level or a mission, a model (.oof, .pof), an image (.ogf, .oaf, .tga), or the name of a
    /// mounted file or table page [default: the built-in mission]
    #[arg(value_name = "LEVEL")]
    subject: Option<PathBuf>,
    /// Which level of a mission: its file name, or its number from 1
    #[arg(long, value_name = "NAME|NUMBER")]
    level: Option<String>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Look from this player start [default: 0]
    #[arg(long, value_name = "N", conflicts_with = "camera")]
    start: Option<usize>,
    /// Look from here. In degrees, heading turns right, pitch looks down and bank rolls left
    #[arg(long, value_name = "X,Y,Z,HEADING,PITCH,BANK", allow_hyphen_values = true, value_parser = picture::parse_camera)]
    camera: Option<[f32; 6]>,
    /// Look across this room. With --camera, the room that it is in; an external one means outdoors
    #[arg(long, value_name = "N", conflicts_with = "start")]
    room: Option<usize>,
    /// Mark these faces, of --room if none is given. Without --camera or --start, look at the first
    #[arg(long, alias = "face", value_name = "[ROOM:]FACE", value_delimiter = ',', value_parser = parse_face)]
    highlight: Vec<(Option<usize>, usize)>,
    /// The size of the picture [default: 1280x720, or an image's own]
    #[arg(long, value_name = "WxH", value_parser = picture::parse_size)]
    size: Option<[u32; 2]>,
    /// The game time, which moves textures, lights and the sky
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_negative_numbers = true, value_parser = picture::parse_time)]
    time: f32,
    /// Which rooms to draw
    #[arg(long, value_enum, default_value_t)]
    cull: CullMode,
    /// With --cull pvs, use the level's own BOA instead of building one
    #[arg(long)]
    stored_boa: bool,
    /// The field of view, in degrees across a 4:3 picture
    #[arg(long, value_name = "DEGREES", default_value_t = DEFAULT_FIELD_OF_VIEW, value_parser = parse_field_of_view)]
    fov: f32,
    /// What surfaces show
    #[arg(long, alias = "view", value_enum, default_value_t)]
    shading: View,
    /// Smooth edges with four samples to a pixel
    #[arg(long, alias = "msaa")]
    multisample: bool,
    /// Also draw the shield of a FreeSpace model
    #[arg(long)]
    shield: bool,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum View {
    /// Texture times light
    #[default]
    Full,
    /// The light alone
    Lightmap,
    /// The edges of the faces that culling keeps
    Wireframe,
}

pub(super) fn parse_field_of_view(text: &str) -> Result<f32, String> {
    let degrees = text.parse().ok().filter(|degrees| (0.1..=170.0).contains(degrees));
    degrees.ok_or_else(|| "expected degrees from 0.1 to 170".into())
}

fn parse_face(text: &str) -> Result<(Option<usize>, usize), String> {
    let (room, face) = text.split_once(':').map_or((None, text), |(room, face)| (Some(room), face));
    let numbers =
        room.map(|room| room.trim().parse()).transpose().ok().zip(face.trim().parse().ok());
    numbers.ok_or_else(|| "expected a face's number, or a room's and a face's as in 12:3".into())
}

impl Arguments {
    fn highlights(&self) -> Result<Vec<(usize, usize)>> {
        let faces = self.highlight.iter().map(|&(room, face)| Some((room.or(self.room)?, face)));
        faces.collect::<Option<_>>().context("--highlight needs ROOM:FACE, or --room")
    }

    fn shot(&self, highlights: &[(usize, usize)]) -> Shot {
        let mut shot = Shot {
            viewpoint: match (self.start, self.camera) {
                (Some(start), _) => Viewpoint::Start(start),
                (_, Some(camera)) => Viewpoint::Camera(camera, self.room),
                _ => match highlights.first() {
                    Some(&(room, face)) if self.room.is_none_or(|chosen| chosen == room) => {
                        Viewpoint::Face(room, face)
                    }
                    _ => self.room.map_or(Viewpoint::Default, Viewpoint::Room),
                },
            },
            field_of_view: self.fov,
            size: self.size,
            time: self.time,
            cull: self.cull,
            stored_boa: self.stored_boa,
            shield: self.shield,
            ..Shot::default()
        };
        shot.settings.multisample = self.multisample;
        shot.settings.shading = match self.shading {
            View::Full => Shading::Full,
            View::Lightmap => Shading::Lightmap,
            View::Wireframe => Shading::Wireframe,
        };
        shot
    }
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let Arguments { subject, level, output, .. } = arguments;
    for input in subject.iter().chain(&options.mounts) {
        output::refuse_overwriting(input, output)?;
    }
    output::refuse_other_format(output, &["png"])?;
    if arguments.stored_boa && arguments.cull != CullMode::Pvs {
        log::warn!(
            "--stored-boa matters only with --cull pvs: portal traversal does not use the BOA"
        );
    }
    let gpu = LazyGpu::default();
    let mut subject =
        Subject::open(&gpu, &Mounts::new(options)?, subject.as_deref(), level.as_deref())?;
    let highlights = arguments.highlights()?;
    let image = subject.picture_marking(&arguments.shot(&highlights), &highlights)?;
    output::write_file(output, &picture::png_bytes(&image)?)?;

    subject.renderer().map(picture::log_stand_ins);
    if options.json {
        print_json(&report(arguments, &image, subject.renderer(), &gpu)?)?;
    } else {
        let drawn =
            subject.renderer().map(|renderer| format!(": {}", picture::describe(renderer.stats())));
        say!(
            "wrote {} ({}x{}){}",
            output.display(),
            image.width,
            image.height,
            drawn.unwrap_or_default()
        )?;
    }
    Ok(Outcome::Fine)
}

fn report(
    arguments: &Arguments,
    image: &Image,
    renderer: Option<&Renderer>,
    gpu: &LazyGpu,
) -> Result<Value> {
    let mut report = json!({"output": arguments.output.to_string_lossy(), "width": image.width, "height": image.height});
    if let Some(renderer) = renderer {
        let (stats, stand_ins) = (renderer.stats(), renderer.stand_ins());
        report["adapter"] = gpu.get()?.description().into();
        report["rooms"] = json!(stats.visible.rooms);
        report["outdoors"] = stats.visible.outdoors.into();
        report["faces"] = stats.faces.into();
        report["objects"] = stats.objects.into();
        report["triangles"] = stats.triangles.into();
        report["draw_calls"] = stats.draw_calls.into();
        report["stand_ins"] = json!({"textures": stand_ins.textures, "models": stand_ins.models});
    }
    Ok(report)
}
