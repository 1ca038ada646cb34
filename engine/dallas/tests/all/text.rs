use adit_dallas::Program;

use crate::{PUMP, at_start, block, cpp_of, error, parse, warnings};

#[test]
fn text_comes_back_from_cpp_as_it_was_written() {
    assert_eq!(parse(cpp_of(&parse(PUMP))).to_text(), PUMP);
}

#[test]
fn case_layout_and_comments_do_not_matter() {
    let tidy = at_start("aDoorLockUnlock(lock, \"A\")\naDoorSetPos(\"A\", 0.5)");
    let messy = "\u{FEFF}// Mine\r\n\r\n ADIT-DALLAS 1 SCRIPT 0 \"Test\" When Level START Do\r\n\
        aDoorLockUnlock(Lock/Unlock: Lock, // why\r\n door \"A\",) aDoorSetPos(\"A\", 50%) END";
    assert_eq!(parse(messy), parse(tidy));
}

#[test]
fn and_binds_more_tightly_than_or() {
    let text = parse(at_start("if true or false and always then end")).to_text();
    assert!(text.contains("if true or (false and always) then"), "{text}");
}

#[test]
fn mistakes_are_explained() {
    let said = |body| error(at_start(body));
    assert_eq!(
        said("aDoorLockUnlock(shut, \"A\")"),
        "line 5: expected a number or one of the names of Lock/Unlock (unlock, lock), found `shut`"
    );
    assert!(said("aSetLevelTimer(TimerID: 1, Time: 2)").contains("expected `Time`"));
    assert!(said("aShowHUDMessage(\"Hi)").contains("closing quote"));
    assert!(said("aSetWaypoint(1.5)").contains("expected an integer"));
    assert!(error("adit-dallas 2").contains("version 1"));
    assert!(warnings(&at_start("aendlevel()"))[0].ends_with("mean \"aEndLevel\"?"));
    assert!(warnings(&at_start("aObjDelete(IT)"))[0].contains("has no IT"));
}

#[test]
fn the_label_that_dallas_gives_a_compared_number_goes_without_saying() {
    let nodes = "00:0:Test < 01:2:0|02:6|03:0 < 05:2 < \
        06:qGetDifficulty:Int|07:1:4|10:4:3:Literal > >|04:0:0:0 >";
    let program = parse(block(3, nodes));
    assert!(program.to_text().contains("if qGetDifficulty() >= 3 then"));
    assert_eq!(parse(program.to_text()), program);
}

#[test]
fn a_function_that_cannot_exist_is_named_with_the_nearest() {
    let parse = |before: &str, call: &str| {
        let text =
            format!("adit-dallas 1\n{before}\nscript 0 \"\" when level start do\n{call} end");
        Program::parse(text.as_bytes()).and_then(|parsed| parsed.value.check_functions())
    };
    let said = parse("", "aDoorOpen(\"Blast Door\")").unwrap_err().to_string();
    assert!(
        said.contains("no function called aDoorOpen") && said.contains("aDoorActivate"),
        "{said}"
    );
    let said = parse("| // nothing", "aEndLevl()").unwrap_err().to_string();
    assert!(said.contains("line 4") && said.contains("\"aEndLevel\""), "{said}");
    assert!(parse("| void aEndLevl() {}", "aEndLevl()").is_ok());
}

#[test]
fn the_limit_on_names_holds_for_every_sort_of_name() {
    let script = |calls: String| format!("script 0 \"\" when level start do {calls} end");
    let sorts: [(&str, &dyn Fn(String) -> String); 3] = [
        ("aObjHide(\"n#\")", &script),
        ("aShowHUDMessage(\"n#\")", &script),
        ("# n#", &|values| format!("names TimerID {values} end")),
    ];
    for (item, whole) in sorts {
        let fits = |count| {
            let items = (0..count).map(|n: usize| item.replace('#', &n.to_string()) + "\n");
            Program::parse(format!("adit-dallas 1\n{}", whole(items.collect())).as_bytes()).is_ok()
        };
        assert!(fits(adit_dallas::MAX_NAMES) && !fits(adit_dallas::MAX_NAMES + 1), "{item}");
    }
}
