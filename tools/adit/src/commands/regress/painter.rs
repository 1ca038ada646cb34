//! Where a case's actual picture comes from: Adit's renderer, a folder, or another program.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use adit_regress::{Case, Picture};
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use wait_timeout::ChildExt;

use super::draw::Artist;
use super::judge::read_picture;
use super::listing::Resolver;
use super::suite::{Entry, expected_path};
use crate::options::Options;

const OUTPUT: &str = "{output}";
/// How much of a failed renderer's last line is repeated.
const MOST_QUOTED: usize = 300;

#[derive(Debug, Args)]
#[group(id = "painting")]
pub(super) struct Arguments {
    /// Judge the pictures that another program drew: FOLDER/a/b.png for the case a/b.case
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["renderer", "list"])]
    pub(super) actual: Option<PathBuf>,
    /// Run this for each case. {output} becomes the PNG to write, and {level}, {camera} and the
    /// other keys of --list their values. Without {output}, the case and the PNG are added
    #[arg(long, value_name = "COMMAND", conflicts_with = "list")]
    renderer: Option<String>,
    /// With --renderer: how long it may take for one case
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "renderer")]
    timeout: u32,
}

pub(super) enum Painter {
    Ours(Box<Artist>),
    Folder(PathBuf),
    Program(Box<Program>),
}

pub(super) struct Program {
    words: Vec<String>,
    limit: Duration,
    resolver: Resolver,
}

/// Why there is no picture.
pub(super) enum NoPicture {
    /// The case cannot be used.
    Broken(anyhow::Error),
    /// The other program gave none, which is what its tests are there to find.
    Failed(anyhow::Error),
}

impl Painter {
    pub(super) fn new(arguments: &Arguments, options: &Options) -> Result<Self> {
        if let Some(folder) = &arguments.actual {
            ensure!(folder.is_dir(), "--actual: {} is not a folder", folder.display());
            return Ok(Self::Folder(folder.clone()));
        }
        let Some(command) = &arguments.renderer else {
            return Ok(Self::Ours(Box::new(Artist::new(options)?)));
        };
        // On Windows a backslash is part of a path.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.clone() };
        let mut words = shlex::split(&command).context("--renderer: a quotation is not closed")?;
        ensure!(!words.is_empty(), "--renderer names no program");
        if !words.iter().any(|word| word.contains(OUTPUT)) {
            words.extend(["{case}", OUTPUT].map(String::from));
        }
        let limit = Duration::from_secs(arguments.timeout.into());
        Ok(Self::Program(Box::new(Program { words, limit, resolver: Resolver::new(options) })))
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Ours(artist) => artist.adapter(),
            Self::Folder(folder) => format!("the pictures in {}", folder.display()),
            Self::Program(program) => program.words[0].clone(),
        }
    }

    pub(super) fn paint(&mut self, entry: &Entry, case: &Case) -> Result<Picture, NoPicture> {
        match self {
            Self::Ours(artist) => artist.draw(case).map_err(NoPicture::Broken),
            Self::Folder(folder) => {
                let path = expected_path(&folder.join(format!("{}.case", entry.name)));
                read_picture(&path, "actual").map_err(NoPicture::Failed)
            }
            Self::Program(program) => program.paint(entry, case),
        }
    }
}

impl Program {
    fn paint(&mut self, entry: &Entry, case: &Case) -> Result<Picture, NoPicture> {
        let mut start = || {
            let folder = tempfile::tempdir()?;
            let (picture, log) = (folder.path().join("actual.png"), folder.path().join("log"));
            let values = self.resolver.describe(entry, case)?;
            let mut words = self.words.iter().map(|word| filled(word, &values, &picture));
            let said = File::create(&log)?;
            let child = Command::new(words.next().unwrap_or_default())
                .args(words)
                .stdin(Stdio::null())
                .stdout(said.try_clone()?)
                .stderr(said)
                .spawn();
            let child = child.with_context(|| format!("cannot run {}", self.words[0]))?;
            anyhow::Ok((folder, picture, log, child))
        };
        let (_folder, picture, log, mut child) = start().map_err(NoPicture::Broken)?;
        let mut finish = || match child.wait_timeout(self.limit)? {
            Some(status) if !status.success() => bail!("ended with {status}{}", last_words(&log)),
            Some(_) if !picture.exists() => bail!("wrote no picture{}", last_words(&log)),
            Some(_) => read_picture(&picture, "actual"),
            None => {
                child.kill().and_then(|()| child.wait())?;
                bail!("was stopped after {} s; --timeout allows more", self.limit.as_secs())
            }
        };
        finish().map_err(|error| NoPicture::Failed(anyhow!("{}: {error:#}", self.words[0])))
    }
}

/// One argument with its placeholders replaced. What is put in is not searched for more.
fn filled(word: &str, values: &serde_json::Value, picture: &Path) -> OsString {
    let (mut argument, mut rest) = (OsString::new(), word);
    while let Some((before, after)) = rest.split_once('{') {
        argument.push(before);
        let (key, later) = after.split_once('}').unwrap_or_default();
        match values.get(key) {
            Some(value) => argument.push(as_argument(key, value)),
            None if key == "output" => argument.push(picture),
            None => {
                argument.push("{");
                rest = after;
                continue;
            }
        }
        rest = later;
    }
    argument.push(rest);
    argument
}

/// A value as `adit render` takes it.
pub(super) fn as_argument(key: &str, value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(parts) => {
            let parts: Vec<_> = parts.iter().map(|part| as_argument(key, part)).collect();
            parts.join(if key == "size" { "x" } else { "," })
        }
        other => other.to_string(),
    }
}

fn last_words(log: &Path) -> String {
    let bytes = crate::input::read_file(log, 1 << 20).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let line = text.lines().rfind(|line| !line.trim().is_empty());
    line.map_or(String::new(), |line| format!(": {line:.MOST_QUOTED$}"))
}
