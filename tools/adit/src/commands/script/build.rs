//! `adit script build` and `adit script headers`.

use std::path::PathBuf;

use adit_native::{Compiler, Toolchain};
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::commands::Outcome;
use crate::options::Options;
use crate::source::Mounts;
use crate::{output, terminal};

#[derive(Debug, Args)]
pub(crate) struct Build {
    /// A .cpp from DALLAS or `adit script gen`, the text of `adit script show`, or a module
    /// written in C++ or C
    file: PathBuf,
    /// The module to write. Name it after its level, as in mine.so or mine.dll
    #[arg(short, long, value_name = "MODULE")]
    output: PathBuf,
    /// What is to run it [default: game for a .dll, else adit]
    #[arg(long = "for", value_name = "HOST")]
    host: Option<Host>,
    /// Build for the game with Clang's Microsoft target, not with MinGW
    #[arg(long, conflicts_with = "host")]
    clang: bool,
    /// More options for the compiler. For Adit and the port that is the one in CXX, or the system's
    #[arg(last = true, value_name = "OPTION")]
    compiler_options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Host {
    /// Adit alone, with the interpreter's standard functions
    Adit,
    /// The 64-bit port, and Adit
    Port,
    /// The game on 32-bit Windows, and Adit
    Game,
}

#[derive(Debug, Args)]
pub(crate) struct Headers {
    /// The folder to write them to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub(super) fn build(arguments: &Build, options: &Options) -> Result<Outcome> {
    let Build { file: input, output: path, host, clang, compiler_options } = arguments;
    output::refuse_overwriting(input, path)?;
    let (file, source) = super::read_source(&Mounts::new(options)?, input)?;
    let is_dll = *clang || adit_vfs::names::has_extension(&path.to_string_lossy(), "dll");
    let host = host.unwrap_or(if is_dll { Host::Game } else { Host::Adit });
    let compiler = match host {
        Host::Adit => Compiler::find()?,
        Host::Port => Compiler::find()?.standalone(),
        Host::Game => Compiler::for_game(if *clang { Toolchain::Clang } else { Toolchain::MinGw })?,
    };
    let compiler = compiler.with_options(compiler_options);
    let built = compiler.build(file.path().unwrap_or(input), &source);
    let module = built.with_context(|| file.to_string())?.logged(&file);
    output::write_file(path, &module)?;
    if options.json {
        terminal::print_json(&json!({ "output": path.to_string_lossy(), "size": module.len() }))?;
    } else if host == Host::Game {
        terminal::say!("wrote {}; pack it into the mission with its .msg", path.display())?;
    } else {
        terminal::say!("wrote {0}; run it with adit play --native-scripts {0}", path.display())?;
    }
    Ok(Outcome::Fine)
}

pub(super) fn headers(arguments: &Headers, options: &Options) -> Result<Outcome> {
    let (folder, headers) = (&arguments.output, adit_native::headers());
    for (name, text) in &headers {
        output::write_file(&folder.join(name), text.as_bytes())?;
    }
    if options.json {
        let names: Vec<_> = headers.iter().map(|(name, _)| name).collect();
        terminal::print_json(&json!({ "output": folder.to_string_lossy(), "files": names }))?;
    } else {
        terminal::say!("wrote {} files to {}", headers.len(), folder.display())?;
    }
    Ok(Outcome::Fine)
}
