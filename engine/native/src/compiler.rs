//! Builds a module with the system's compiler.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use adit_bytes::{FileKind, Parsed, Place, Warning, text};
use adit_dallas::Program;

use crate::headers::without_prototypes;
use crate::windows::Toolchain;

const USUAL_COMPILERS: [&str; 3] = ["c++", "g++", "clang++"];
/// The name of the module in the temporary folder. MinGW would add to one with no extension.
pub(crate) const MODULE: &str = "module.dll";
const MOST_LINES_SHOWN: usize = 30;

/// Scripts spend their time in the host, and the largest take long to optimise.
const COMMON_OPTIONS: [&str; 3] = ["-O0", "-fsigned-char", "-fno-strict-aliasing"];
/// The coverage hook is what calls the watchdog.
const NATIVE_OPTIONS: [&str; 3] = ["-shared", "-fPIC", "-fsanitize-coverage=trace-pc"];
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
    /// This program, which builds for Windows, could not be run.
    #[error("cannot build for the game without {0}; on Debian it is in the package {1}")]
    NoCrossCompiler(&'static str, &'static str),
}

/// A compiler that takes the options of GCC and Clang.
#[derive(Clone, Debug)]
pub struct Compiler {
    program: OsString,
    /// What came after the program's name, as in `ccache g++`.
    leading: Vec<OsString>,
    options: Vec<OsString>,
    /// What builds for 32-bit Windows, if that is the target.
    windows: Option<Toolchain>,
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
            windows: None,
        });
        compilers.find(|compiler| compiler.command().arg("--version").output().is_ok()).ok_or_else(
            || {
                let tried: Vec<_> =
                    candidates.iter().map(|words| words[0].to_string_lossy()).collect();
                BuildError::NoCompiler(tried.join(", "))
            },
        )
    }

    /// One that builds 32-bit Windows DLLs, which have standard functions of their own and so run
    /// in the game as well as in Adit.
    pub fn for_game(toolchain: Toolchain) -> Result<Self, BuildError> {
        for (program, package) in toolchain.programs() {
            let runs = Command::new(program).arg("--version").stdin(Stdio::null()).output();
            runs.map_err(|_| BuildError::NoCrossCompiler(program, package))?;
        }
        let (program, leading, options) = (toolchain.programs()[0].0.into(), vec![], vec![]);
        Ok(Self { program, leading, options, windows: Some(toolchain) })
    }

    /// Gives modules standard functions of their own, so that they run in the port too.
    #[must_use]
    pub fn standalone(self) -> Self {
        self.with_options(["-DADIT_STANDALONE"])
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
            parsed.value.check_functions()?;
            return Ok(Parsed { value: regenerate(&parsed)?, warnings: parsed.warnings });
        }
        let refusal = match self.compile(path, source) {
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
        let source = without_prototypes(&text::decode(source));
        fs::write(
            inside("source"),
            [format!("#line 1 \"{shown}\"\n").as_bytes(), &text::encode(&source), b"\n"].concat(),
        )?;
        let tidy = |printed: &str| {
            let printed = printed.replace(&*inside("source").to_string_lossy(), &shown);
            printed.replace(&*inside("").to_string_lossy(), "")
        };

        let mut command = self.command();
        let is_c = path.extension().is_some_and(|extension| extension == "c");
        let beside = path.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new("."));
        command.args(COMMON_OPTIONS).args(if is_c { &C_OPTIONS[..] } else { &CPP_OPTIONS });
        command.arg("-I").arg(folder.path()).arg("-idirafter").arg(beside).arg(inside("source"));
        let product = match self.windows {
            Some(toolchain) => toolchain.prepare(&mut command, folder.path(), is_c, &tidy)?,
            None => self.add_watchdog(&mut command, folder.path(), &tidy)?,
        };
        match run(command.args(&self.options).arg("-o").arg(inside(product)), &tidy) {
            // C++ cannot ask whether a script defines this structure itself.
            Err(BuildError::Refused(said)) if said.lines().any(redefines_bot_com) => {
                run(command.arg("-DOSIRIS_OWN_BOT_COM"), &tidy)?;
            }
            ran => ran?,
        }
        if let Some(mut linker) = self.windows.and_then(|it| it.linker(folder.path())) {
            run(&mut linker, &tidy)?;
        }
        Ok(fs::read(inside(MODULE))?)
    }

    /// Completes the command for a native module, and names its product.
    fn add_watchdog(
        &self,
        command: &mut Command,
        folder: &Path,
        tidy: Tidy,
    ) -> Result<&'static str, BuildError> {
        let [source, object] = ["watchdog.c", "watchdog.o"].map(|name| folder.join(name));
        fs::write(&source, include_str!("watchdog.c"))?;
        let mut watchdog = self.command();
        run(
            watchdog.args(["-c", "-fPIC", "-O1", "-x", "c"]).arg(source).arg("-o").arg(&object),
            tidy,
        )?;
        command.args(NATIVE_OPTIONS).args(["-x", "none"]).arg(object);
        if cfg!(not(target_vendor = "apple")) {
            command.arg("-Wl,--no-undefined,-Bsymbolic");
        }
        Ok(MODULE)
    }
}

fn redefines_bot_com(line: &str) -> bool {
    line.contains("bot_com") && (line.contains("redefinition") || line.contains("conflicting"))
}

/// Takes the temporary folder's name out of what a compiler prints.
pub(crate) type Tidy<'a> = &'a dyn Fn(&str) -> String;

pub(crate) fn run(command: &mut Command, tidy: Tidy) -> Result<(), BuildError> {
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
