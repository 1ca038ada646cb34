//! The compiler's side: headers, custom code and refusals.

use adit_dallas::Program;
use adit_native::BuildError;

use crate::{Run, STRICT, build, compiler, folder};

const SCRIPT: &str = r#"adit-dallas 1
script 0 "Greet" when level start do aUserVarSet(3, 1.5) aShowHUDMessageI("Hello", 7) end"#;

fn cpp(change: impl FnOnce(&mut Program)) -> String {
    let mut program = Program::parse(SCRIPT.as_bytes()).unwrap().value;
    change(&mut program);
    String::from_utf8(program.to_cpp("cell.cpp").unwrap()).unwrap()
}

fn messages_of(module: &[u8]) -> Vec<String> {
    let folder = folder(&[("cell.so", module), ("cell.msg", b"Hello=Hello, %d")]);
    Run::from(folder.path(), 0).unwrap().messages()
}

#[test]
fn the_c_header_is_clean_and_names_the_table_in_order() {
    let source = r#"#include "osiris_import.h"
        #define COUNT(place, ...) AT_##place,
        #define CHECK(place, ...) static_assert(AT_##place == place, "in order");
        enum { OSIRIS_HOST_FUNCTIONS(COUNT, COUNT) TOTAL };
        OSIRIS_HOST_FUNCTIONS(CHECK, CHECK)
        static_assert(TOTAL == 123 && AT_28 == 28, "complete");
        char InitializeDLL(tOSIRISModuleInit *init) { osicommon_Initialize(init); return 1; }"#;
    assert!(!build("plain.c", source, &STRICT).is_empty());
}

#[test]
fn custom_code_reaches_the_table_the_messages_and_the_shared_state() {
    let custom = r#"
        void aReport() {
          msafe_struct about;
          about.objhandle = Scrpt_FindObjectName("Guard");
          MSafe_GetValue(MSAFE_OBJECT_POS, &about);
          vector box;
          Obj_Value(Scrpt_FindObjectName("Box"), VF_GET, OBJV_V_POS, &box);
          const double sum = (about.pos - box).x + qUserVarValue(3) * 2;
          aShowHUDMessageI(GetMessage("Hello"), sum);
        }"#;
    let source = cpp(|program| program.custom_code = custom.lines().map(Into::into).collect());
    let source = source.replacen(
        "      if (ScriptActionCtr_000 <",
        "aReport(); if (ScriptActionCtr_000 <",
        1,
    );
    assert_eq!(messages_of(&build("cell.cpp", &source, &[])), ["Hello, 7", "Hello, 63"]);
}

#[test]
fn code_that_wants_other_headers_is_generated_afresh_with_a_warning() {
    let source = cpp(|_| {}).replacen("ClearGlobalActionCtrs();", "UnknownHelper();", 1);
    let built = compiler().build("cell.cpp", source.as_bytes()).unwrap();
    assert!(built.warnings[0].to_string().contains("UnknownHelper"));
    assert_eq!(messages_of(&built.value), ["Hello, 7"]);
}

#[test]
fn a_mistake_in_custom_code_is_reported_at_its_line() {
    let source = cpp(|program| program.custom_code = vec!["int broken = ;".into()]);
    let line = source.lines().position(|line| line.contains("broken")).unwrap() + 1;
    let Err(BuildError::Refused(said)) = compiler().build("my \"cell.cpp", source.as_bytes())
    else {
        panic!("it should not compile");
    };
    assert!(said.contains(&format!("my _cell.cpp:{line}:")), "{said}");
    assert!(matches!(compiler().build("a.cpp", b"HOG2\0\0\0\0"), Err(BuildError::Source(_))));
}

#[test]
fn each_event_has_the_member_of_its_own_name() {
    let headers = adit_native::headers();
    let (_, constants) = headers.iter().find(|(name, _)| *name == "osiris_constants.h").unwrap();
    let events = constants.split_whitespace().filter(|word| word.starts_with("EVT_"));
    let members: Vec<_> = events
        .map(|event| format!("&data->{}", event.trim_end_matches('.').to_lowercase()))
        .collect();
    assert!(members.len() > 35);
    let source = format!(
        "#include \"osiris_common.h\"
        char InitializeDLL(tOSIRISEventInfo *data) {{ void *all[] = {{{}}}; return !*all; }}",
        members.join(", ")
    );
    assert!(!build("events.c", &source, &STRICT).is_empty());
}

#[test]
fn custom_code_may_define_the_command_for_robots_itself() {
    let own = "typedef struct { char action; void *ptr; } bot_com;";
    for definition in ["", own, "struct bot_com { char action; void *ptr; };"] {
        let source =
            cpp(|program| program.custom_code = vec![definition.into(), "bot_com order;".into()]);
        assert_eq!(messages_of(&build("cell.cpp", &source, &[])), ["Hello, 7"]);
    }
}

/// A module that shows the number which `body` returns, after its script has run.
fn reporting(definitions: &str, body: &str) -> String {
    let custom = format!("{definitions}\nint report() {{ {body} }}");
    let source = cpp(|program| program.custom_code = custom.lines().map(Into::into).collect());
    let counter = "      if (ScriptActionCtr_000 <";
    source.replacen(counter, &format!("aShowHUDMessageI(\"%d\", report());{counter}"), 1)
}

#[test]
fn custom_code_finds_what_the_port_s_headers_give_it() {
    let definitions = "void aUserFlagSet(int which,\n  bool on);
        struct Point { float x; Point(float to) : x(to) {} };";
    let body = "dfInit({4});
        vector v = {1, 2, 3};
        v.y() += Point(2).x;
        User_vars[4] = 6.9f, User_vars[4]++, aUserVarInc(4), Saved_object_handles[1] = 50;
        aUserFlagSet(1, Spew_handles[0] == -1 && User_vars[4] > 7);
        return v.y + 10 * std::get<int32_t>(User_vars[4]) + 2 * qObjSavedHandle(1)
            + qUserFlag(1) * (GF_FORCE_AWARENESS + GF_ORIENT_VELOCITY) + ROBOT_GUIDEBOTRED;";
    for options in [&[][..], &["-DADIT_STANDALONE"]] {
        let module = build("cell.cpp", &reporting(definitions, body), options);
        assert_eq!(messages_of(&module)[1], (4 + 80 + 100 + 0x1100 + 2).to_string());
    }
}

#[test]
fn what_does_not_exist_has_the_type_that_the_module_s_headers_expect() {
    let source = reporting(
        "",
        "int type = 0;
        float shields = 7;
        Obj_Value(0x7F578, VF_GET, OBJV_I_TYPE, &type), Obj_Value(0x7F578, VF_GET, 0, &shields);
        return type == Obj_FindType(\"None such\") && shields == 7 ? type : 0;",
    );
    assert_eq!(messages_of(&build("cell.cpp", &source, &[]))[1], "255");
    // A module of the first release has `AditConnect`, but not this.
    let mut old = build("cell.cpp", &source, &[]);
    let mark = b"AditSecondHeaders";
    while let Some(at) = old.windows(mark.len()).position(|bytes| bytes == mark) {
        old[at] = b'X';
    }
    assert_eq!(messages_of(&old)[1], "-1");
}

#[test]
fn the_header_and_the_host_have_the_same_function_in_each_place() {
    let headers = adit_native::headers();
    let (_, import) = headers.iter().find(|(name, _)| *name == "osiris_import.h").unwrap();
    for place in 0..adit_host::FUNCTION_COUNT {
        let name = format!(" {}, (", adit_host::function_name(place).unwrap());
        let line = import.lines().find(|line| line.contains(&name)).expect(&name);
        assert!(line.contains(&format!("({place}, ")), "{line}");
    }
}
