//! `adit export`: a level, a model or a page's model as glTF.

use std::path::PathBuf;

use adit_bytes::FileKind;
use adit_formats::model::Model;
use adit_gltf::Document;
use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;

use super::Outcome;
use crate::input::has_extension;
use crate::options::Options;
use crate::output;
use crate::source::{LevelArgs, Mounts, no_page, page_model};
use crate::terminal::{print_json, say};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    level: LevelArgs,
    /// The file to write: .glb, or .gltf for the same as text
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
}

pub(super) fn run(Arguments { level, output }: &Arguments, options: &Options) -> Result<Outcome> {
    output::refuse_other_format(output, &["glb", "gltf"])?;
    level.path.iter().try_for_each(|input| output::refuse_overwriting(input, output))?;
    let mounts = Mounts::new(options)?;
    let file = level.path.as_ref().and_then(|path| mounts.find_file(path).ok());
    let document = match file.as_ref().and_then(|file| Some((file, file.kind().ok()?))) {
        Some((file, FileKind::Oof)) => {
            Document::of_model(file.name(), &file.parse(Model::parse)?, &mounts.data_around(file))
        }
        Some((file, FileKind::Pof)) => {
            Document::of_pof(file.name(), &file.parse(adit_pof::Model::parse)?)
        }
        _ => match mounts.load(level.path.as_deref(), level.choice.as_deref()) {
            Ok(loaded) => Document::of_level(&loaded.name, &loaded.level, loaded.source.data()),
            Err(error) => {
                let name = level.path.as_ref().filter(|it| level.choice.is_none() && !it.exists());
                match name.and_then(|name| name.to_str()) {
                    Some(name) => of_page(&mounts, name, error.into())?,
                    None => return Err(error.into()),
                }
            }
        },
    };
    let bytes =
        if has_extension(output, "gltf") { Some(document.to_gltf()) } else { document.to_glb() };
    output::write_file(
        output,
        &bytes.context("it is more than the 4 GiB that a .glb file holds")?,
    )?;
    let (triangles, missing) = (document.triangles(), document.missing());
    if !missing.is_empty() {
        log::info!(
            "no mount supplies {} of its textures and models (see --game and --mount)",
            missing.len()
        );
        log::debug!("they are: {missing:?}");
    }
    if options.json {
        print_json(
            &json!({ "output": output.to_string_lossy(), "triangles": triangles, "missing": missing }),
        )?;
    } else {
        say!("wrote {}: {triangles} triangles", output.display())?;
    }
    Ok(Outcome::Fine)
}

fn of_page(mounts: &Mounts, name: &str, no_file: anyhow::Error) -> Result<Document> {
    let source = mounts.open(None)?;
    let data = source.data();
    match page_model(data, name)? {
        Some((_, model)) => Ok(Document::of_model(name, &model, data)),
        None if data.texture_page(name).is_some() => {
            bail!("{name:?} is a texture, and has no model")
        }
        None => Err(no_page(data, name, no_file)),
    }
}
