//! Building for the game, on 32-bit Windows.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::BuildError;
use crate::compiler::{MODULE, Tidy, run};

const LIBC: &str = include_str!("libc.h");
const LIBC_HEADERS: [&str; 7] =
    ["assert.h", "ctype.h", "math.h", "stdio.h", "stdlib.h", "string.h", "initializer_list"];

const CPP_OPTIONS: [&str; 3] = ["-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"];
const MINGW_OPTIONS: [&str; 6] = [
    "-march=i386",
    "-D__USE_MINGW_ANSI_STDIO=0",
    "-shared",
    "-static",
    "-s",
    "-Wl,--kill-at,--no-insert-timestamp,--image-base=0x10000000",
];
const CLANG_OPTIONS: [&str; 5] =
    ["--target=i686-pc-windows-msvc", "-march=i386", "-mno-stack-arg-probe", "-nostdlibinc", "-c"];

/// A compiler for 32-bit Windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Toolchain {
    /// MinGW-w64's GCC, with all of its C and C++ libraries.
    MinGw,
    /// Clang with Microsoft's conventions, and only the commonest functions of the C library.
    Clang,
}

impl Toolchain {
    /// What it runs, the compiler first, and Debian's package for each.
    pub(crate) fn programs(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::MinGw => &[("i686-w64-mingw32-g++", "g++-mingw-w64-i686")],
            Self::Clang => &[("clang++", "clang"), ("lld-link", "lld"), ("llvm-dlltool", "llvm")],
        }
    }

    /// Builds what a module is linked with, completes the command for it, and names its product.
    pub(crate) fn prepare(
        self,
        command: &mut Command,
        folder: &Path,
        is_c: bool,
        tidy: Tidy,
    ) -> Result<&'static str, BuildError> {
        fs::write(folder.join("runtime.cpp"), include_str!("runtime.cpp"))?;
        let mut runtime = Command::new(self.programs()[0].0);
        runtime.current_dir(folder).args(CPP_OPTIONS).args([
            "-c",
            "runtime.cpp",
            "-o",
            "runtime.o",
        ]);
        command.args(CPP_OPTIONS.iter().filter(|_| !is_c));
        if self == Self::MinGw {
            run(&mut runtime, tidy)?;
            command.args(MINGW_OPTIONS).args(["-x", "none"]).arg(folder.join("runtime.o"));
            return Ok(MODULE);
        }
        for name in LIBC_HEADERS {
            fs::write(folder.join(name), LIBC)?;
        }
        let imports =
            LIBC.lines().filter_map(|line| line.strip_prefix("IMPORT(")?.split(',').next());
        let imports = imports.collect::<Vec<_>>().join("\n");
        fs::write(folder.join("msvcrt.def"), format!("LIBRARY msvcrt.dll\nEXPORTS\n{imports}\n"))?;
        let mut library = Command::new("llvm-dlltool");
        run(
            library.current_dir(folder).args(["-m", "i386", "-d", "msvcrt.def", "-l", "c.lib"]),
            tidy,
        )?;
        run(runtime.args(CLANG_OPTIONS).arg("-I."), tidy)?;
        command.args(CLANG_OPTIONS);
        Ok("module.o")
    }

    /// The command that links that product, unless it is the module already.
    pub(crate) fn linker(self, folder: &Path) -> Option<Command> {
        (self == Self::Clang).then(|| {
            let mut linker = Command::new("lld-link");
            linker.current_dir(folder).args(["/dll", "/nodefaultlib", "/brepro"]);
            linker.args(["module.o", "runtime.o", "c.lib"]).arg(format!("/out:{MODULE}"));
            linker
        })
    }
}
