//! Builds a module with the system's compiler.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use adit_bytes::{FileKind, Parsed, Place, Warning, text};
use adit_dallas::Program;

const USUAL_COMPILERS: [&str; 3] = ["c++", "g++", "clang++"];
const MOST_LINES_SHOWN: usize = 30;

/// Scripts spend their time in the host, and the largest take long to optimise. The coverage hook
/// is what calls the watchdog.
const COMMON_OPTIONS: [&str; 6] = [
    "-shared",
    "-fPIC",
    "-O0",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-fsanitize-coverage=trace-pc",
];
const C_OPTIONS: [&str; 3] = ["-x", "c", "-std=gnu11"];
const CPP_OPTIONS: [&str; 5] = ["-x", "c++", "-std=gnu++17", "-fpermissive", "-Wno-write-strings"];

/// Why a module was not built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// None of these programs could be run.
    #[error(
        "found no C++ compiler (tried {0}); install g++ or clang, or name one in CXX. A DALLAS \
         script needs none to run: give its source to --script"
    )]
    NoCompiler(String),
    /// The source is not a script.
    #[error(transparent)]
    Source(#[from] adit_bytes::Error),
    /// The compiler refused the source, and printed this.
    #[error("it does not compile:\n{0}")]
    Refused(String),
    /// The temporary folder or the compiler could not be used.
    #[error("cannot build in the temporary folder: {0}")]
    Io(#[from] io::Error),
}

/// A compiler that takes the options of GCC and Clang.
#[derive(Clone, Debug)]
pub struct Compiler {
    program: OsString,
    /// What came after the program's name, as in `ccache g++`.
    leading: Vec<OsString>,
    options: Vec<OsString>,
}

fn words_of(variable: &str) -> Vec<OsString> {
    env::var(variable).unwrap_or_default().split_whitespace().map(Into::into).collect()
}

impl Compiler {
    /// The one that `CXX` names, or else the system's, with the options in `CXXFLAGS`.
    pub fn find() -> Result<Self, BuildError> {
        let named = words_of("CXX");
        let usual = || USUAL_COMPILERS.iter().map(|name| vec![name.into()]).collect();
        let candidates: Vec<Vec<OsString>> = if named.is_empty() { usual() } else { vec![named] };
        let options = words_of("CXXFLAGS");
        let mut compilers = candidates.iter().map(|words| Self {
            program: words[0].clone(),
            leading: words[1..].to_vec(),
            options: options.clone(),
        });
        compilers.find(|compiler| compiler.command().arg("--version").output().is_ok()).ok_or_else(
            || {
                let tried: Vec<_> =
                    candidates.iter().map(|words| words[0].to_string_lossy()).collect();
                BuildError::NoCompiler(tried.join(", "))
            },
        )
    }

    /// Adds options, which come after Adit's own.
    #[must_use]
    pub fn with_options(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.options.extend(options.into_iter().map(Into::into));
        self
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.leading).stdin(Stdio::null());
        command
    }

    /// Builds `source` into the bytes of a module. It may be a `.cpp` from DALLAS, a script in
    /// the readable text, or a module in C++ or, if `path` ends in `.c`, in C. `path` names it in
    /// messages, and headers that are not ours are looked for beside it.
    ///
    /// C++ from DALLAS that does not compile as it stands is generated afresh from its script
    /// block and its custom block, with a warning.
    pub fn build(
        &self,
        path: impl AsRef<Path>,
        source: &[u8],
    ) -> Result<Parsed<Vec<u8>>, BuildError> {
        let path = path.as_ref();
        FileKind::expect_text(source, "a script")?;
        let regenerate = |parsed: &Parsed<Program>| {
            let name =
                format!("{} (as generated).cpp", path.file_stem().unwrap_or_default().display());
            self.compile(&path.with_file_name(&name), &parsed.value.to_cpp(&name)?)
        };
        let decoded = text::decode(source);
        let is_code = decoded.contains("InitializeDLL") || decoded.contains("$$SCRIPT_BLOCK_START");
        if !is_code {
            let parsed = Program::parse(source)?;
            return Ok(Parsed { value: regenerate(&parsed)?, warnings: parsed.warnings });
        }
        let refusal = match self.compile(path, &text::encode(&decoded)) {
            Ok(value) if decoded.contains("InitializeDLL") => {
                return Ok(Parsed { value, warnings: Vec::new() });
            }
            Ok(_) => "it has a script block but no code".to_owned(),
            Err(BuildError::Refused(refusal)) => refusal,
            Err(other) => return Err(other),
        };
        let rebuilt =
            Program::parse(source).ok().and_then(|p| Some((regenerate(&p).ok()?, p.warnings)));
        let Some((value, mut warnings)) = rebuilt else { return Err(BuildError::Refused(refusal)) };
        let first = refusal.lines().find(|line| line.contains("error")).unwrap_or(&refusal);
        let message = format!(
            "built from its script block and custom block, leaving out any edits elsewhere, \
             because it does not compile as it stands: {first}"
        );
        warnings.push(Warning::new(Place::Whole, message));
        Ok(Parsed { value, warnings })
    }

    fn compile(&self, path: &Path, source: &[u8]) -> Result<Vec<u8>, BuildError> {
        // A copy among our headers finds them first, even if the port's lie beside the original.
        let folder = tempfile::Builder::new().prefix("adit-build-").tempdir()?;
        let inside = |name| folder.path().join(name);
        for (name, text) in crate::headers() {
            fs::write(inside(name), text)?;
        }
        let shown =
            path.to_string_lossy().replace(|c: char| c.is_control() || "\"\\".contains(c), "_");
        fs::write(
            inside("source"),
            [format!("#line 1 \"{shown}\"\n").as_bytes(), source, b"\n"].concat(),
        )?;
        fs::write(inside("watchdog.c"), include_str!("watchdog.c"))?;
        let tidy = |printed: &str| {
            let printed = printed.replace(&*inside("source").to_string_lossy(), &shown);
            printed.replace(&*inside("").to_string_lossy(), "")
        };

        let mut watchdog = self.command();
        watchdog.args(["-c", "-fPIC", "-O1", "-x", "c"]).arg(inside("watchdog.c"));
        run(watchdog.arg("-o").arg(inside("watchdog.o")), tidy)?;

        let mut command = self.command();
        let is_c = path.extension().is_some_and(|extension| extension == "c");
        let beside = path.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."));
        command.args(COMMON_OPTIONS).args(if is_c { &C_OPTIONS[..] } else { &CPP_OPTIONS });
        command.arg("-I").arg(folder.path()).arg("-idirafter").arg(beside).arg(inside("source"));
        command.args(["-x", "none"]).arg(inside("watchdog.o"));
        if cfg!(not(target_vendor = "apple")) {
            command.arg("-Wl,--no-undefined,-Bsymbolic");
        }
        match run(command.args(&self.options).arg("-o").arg(inside("module")), tidy) {
            // C++ cannot ask whether a script defines this structure itself.
            Err(BuildError::Refused(said)) if said.lines().any(redefines_bot_com) => {
                run(command.arg("-DOSIRIS_OWN_BOT_COM"), tidy)?;
            }
            ran => ran?,
        }
        Ok(fs::read(inside("module"))?)
    }
}

fn redefines_bot_com(line: &str) -> bool {
    line.contains("bot_com") && (line.contains("redefinition") || line.contains("conflicting"))
}

/// Runs the compiler. `tidy` takes the temporary folder's name out of what it prints.
fn run(command: &mut Command, tidy: impl Fn(&str) -> String) -> Result<(), BuildError> {
    log::debug!("{command:?}");
    let output = command.output()?;
    let printed = tidy(&String::from_utf8_lossy(&output.stderr));
    let mut lines: Vec<_> = printed.lines().map(text::printable).collect();
    // Warnings must not crowd out the cause of a failure.
    let first_error = lines.iter().position(|line| line.contains("error")).unwrap_or(0);
    lines.drain(..first_error.saturating_sub(MOST_LINES_SHOWN / 2));
    lines.truncate(MOST_LINES_SHOWN);
    if output.status.success() {
        lines.iter().for_each(|line| log::info!("{line}"));
        return Ok(());
    }
    Err(BuildError::Refused(if lines.is_empty() {
        output.status.to_string()
    } else {
        lines.join("\n")
    }))
}
