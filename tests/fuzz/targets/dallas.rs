//! DALLAS scripts as C++ and as text: whatever loads survives both.
#![no_main]

use adit_dallas::Program;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Program::parse(bytes) else { return };
    let program = parsed.value;
    let text = Program::parse(program.to_text().as_bytes()).expect("the text reads back");
    assert_eq!(text.value.counts(), program.counts());
    if let Ok(source) = program.to_cpp("fuzz.cpp") {
        let source = Program::parse(&source).expect("the C++ reads back");
        assert_eq!(source.value.counts(), program.counts());
    }
});
