//! A whole file: telling the two forms apart, and finding the parts of a `.cpp`.

use std::collections::HashSet;

use adit_bytes::text::{decode, lines};
use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Result, Warning};

use crate::{
    Declarations, MAX_FILE_SIZE, MAX_NAMES, MAX_PIECES, Program, Type, USER_VARIABLES, block, cpp,
    text,
};

pub(crate) const CUSTOM_START: &str = "/**{CUSTOM_SCRIPT_BLOCK_START}** DO NOT EDIT! **/";
pub(crate) const CUSTOM_END: &str = "/**{CUSTOM_SCRIPT_BLOCK_END}**** DO NOT EDIT! **/";

impl Program {
    /// Reads a `.cpp` that DALLAS wrote, of any save version, or the text of [`Program::to_text`].
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        within_limit(bytes.len(), MAX_FILE_SIZE, "bytes")?;
        FileKind::expect_text(bytes, "a DALLAS script")?;
        let decoded = decode(bytes);
        within_limit(lines(&decoded).count(), MAX_PIECES, "lines")?;
        let mut warnings = Vec::new();
        let value = if text::recognises(&decoded) {
            text::read(&decoded)?
        } else {
            let mut program = read_cpp(&decoded, &mut warnings)?.ok_or_else(|| no_block(bytes))?;
            program.utf8 =
                !bytes.is_ascii() && !decoded.is_ascii() && str::from_utf8(bytes).is_ok();
            program
        };
        for kind in Type::listed() {
            within_limit(value.names.list(kind).len(), MAX_NAMES, "names of one type")?;
        }
        let named_values = value.user_types.iter().chain(value.declarations.sets());
        for count in named_values.map(|set| set.values.len()).chain([value.messages().len()]) {
            within_limit(count, MAX_NAMES, "names of one type")?;
        }
        value.check_ids()?;
        value.lint(&mut warnings);
        Ok(Parsed { value, warnings })
    }

    fn check_ids(&self) -> Result<()> {
        let mut seen = HashSet::new();
        match self.scripts.iter().find(|script| script.id < 0 || !seen.insert(script.id)) {
            None => Ok(()),
            Some(script) => Err(Error::on_line(
                script.line.0,
                format!(
                    "expected a script id of 0 or more that is not in use, found {}",
                    script.id
                ),
            )),
        }
    }

    /// Whether the custom block holds anything but comments.
    pub fn has_custom_code(&self) -> bool {
        let code = self.custom_code.join("\n");
        let mut rest = code.trim_start();
        loop {
            let end = match rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return !rest.is_empty(),
            };
            rest = rest[2..].split_once(end).map_or("", |(_, after)| after.trim_start());
        }
    }
}

pub(crate) fn within_limit(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::TooLarge,
        Place::Whole,
        format!("a script may have at most {limit} {what}"),
    ))
}

fn no_block(bytes: &[u8]) -> Error {
    let cause = if bytes.is_empty() {
        "it is empty".to_owned()
    } else {
        format!(
            "not a DALLAS script: expected a line {}, or {} on the first line",
            block::START,
            text::HEADER
        )
    };
    Error::new(ErrorKind::WrongKind, Place::Whole, cause)
}

fn read_cpp(source: &str, warnings: &mut Vec<Warning>) -> Result<Option<Program>> {
    let mut lines = lines(source);
    let (mut last_block, mut custom, mut outside) = (None, Vec::new(), Vec::new());
    while let Some((number, line)) = lines.next() {
        let line = line.trim_ascii();
        if line.starts_with(block::START) {
            last_block = Some(block::read(number, &mut lines, warnings)?);
        } else if line.starts_with(CUSTOM_START) {
            custom = read_custom(number, &mut lines)?;
        } else if !line.is_empty() {
            if Declarations::opens(line) {
                let message =
                    "this declaration is outside the custom block, so regenerating drops it";
                warnings.push(Warning::new(Place::Line(number), message));
            }
            outside.push(line);
        }
    }
    let Some(mut program) = last_block else { return Ok(None) };
    program.custom_code = custom.iter().map(|&line| line.to_owned()).collect();
    if program.has_custom_code() {
        program.includes = outside.iter().filter_map(|line| extra_include(line)).collect();
    }
    custom.extend(outside);
    program.integer_variables = integer_variables(&custom);
    program.declarations = Declarations::scan(custom);
    Ok(Some(program))
}

fn read_custom<'a>(
    start: usize,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<Vec<&'a str>> {
    let mut code = Vec::new();
    for (_, line) in lines {
        if line.trim_ascii().starts_with(CUSTOM_END) {
            return Ok(code);
        }
        code.push(line);
    }
    Err(Error::on_line(start, format!("the custom block has no end: expected {CUSTOM_END}")))
}

fn extra_include(line: &str) -> Option<String> {
    let header = line.strip_prefix("#include")?.split_whitespace().next()?;
    let generated = cpp::INCLUDES.iter().any(|ours| ours.eq_ignore_ascii_case(header));
    (cpp::is_header(header) && !generated && !header.to_lowercase().contains("dallasfuncs"))
        .then(|| header.to_owned())
}

/// Finds the hand edit `dfInit({7, 8})`, or `dfInit(slots)` with `slots = {7, 8}` elsewhere.
fn integer_variables(lines: &[&str]) -> Vec<i32> {
    let mut calls = lines.iter().filter_map(|line| line.trim_ascii().strip_prefix("dfInit("));
    let argument = calls.find_map(|rest| rest.split(')').next().filter(|a| !a.trim().is_empty()));
    let Some(argument) = argument.map(str::trim) else { return Vec::new() };
    let defined = || lines.iter().find_map(|line| line.split_once(argument)?.1.split_once('{'));
    let list = argument.strip_prefix('{').or_else(|| defined().map(|(_, list)| list));
    let numbers = list.and_then(|list| list.split('}').next()).unwrap_or_default().split(',');
    let slots = numbers.filter_map(|number| number.trim().parse().ok());
    slots.filter(|slot| (0..USER_VARIABLES as i32).contains(slot)).take(USER_VARIABLES).collect()
}
