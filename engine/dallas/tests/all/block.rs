use adit_dallas::{MAX_NAMES, MAX_PIECES, Program, Reference, Statement, Term, Type, standard};

use crate::{PUMP, at_start, block, cpp_of, error, parse, warnings};

const LOCK: &str = "$$DOOR_LIST_START|Hatch|$$DOOR_LIST_END|00:5:Lock: now < 01:2:0|02:6|03:0 < 05:0 >|\
    04:0:0:1 < 08:aDoorLockUnlock < 10:10:0:1:Lock/Unlock|10:0:0:0:DoorName >|08:DO NOTHING > >";

#[test]
fn the_table_has_every_standard_function() {
    let functions = standard::functions();
    assert_eq!(functions.len(), 239);
    assert_eq!(functions.iter().filter(|function| function.result.is_some()).count(), 68);
    assert_eq!(functions.iter().map(|function| function.real_calls).sum::<u32>(), 18_857);
    assert_eq!(standard::function("aTurnOnSpew").unwrap().parameters.len(), 14);
}

#[test]
fn a_block_is_counted_by_its_lines() {
    let program = parse(block(3, LOCK));
    let counts = program.counts();
    assert_eq!((counts.nodes, counts.actions, counts.queries), (10, 1, 0));
    assert_eq!(program.scripts[0].description, "Lock: now");
}

#[test]
fn older_save_versions_give_the_same_scripts() {
    let newest = parse(block(3, LOCK));
    let second = LOCK.replace("04:0:0:1", "04:0:1");
    let first = second.replace("10:10:0:1", "10:10:1");
    assert_eq!(parse(block(2, &second)).scripts, newest.scripts);
    assert_eq!(parse(block(1, &first)).scripts, newest.scripts);
}

#[test]
fn version_0_keeps_its_handles_until_the_level_names_them() {
    let nodes = "00:0:Old < 01:1:2049|02:0|03:0 < 05:0 >|04:0:0 < \
        08:aObjFireWeapon < 10:13:Laser:WeaponName|10:4:0:GunNum|10:1:0:2049:Object > > >";
    let mut program = parse(block(0, nodes));
    assert_eq!(program.raw_references(), [(Type::Object, 2049)]);
    assert_eq!(parse(cpp_of(&program)), program);
    assert_eq!(parse(program.to_text()).scripts, program.scripts);
    program.name_raw_references(|_, _| Some("Turret".into()));
    assert!(program.to_text().contains(r#"aObjFireWeapon("Laser", GunNum: 0, "Turret")"#));
    assert_eq!(parse(cpp_of(&program)).version, 3);
}

#[test]
fn layout_and_earlier_blocks_do_not_matter() {
    let plain = block(3, LOCK);
    let messy = plain.replace('\n', " \r\n\r\n\t  ").replace("02:6", "// a note\n02:6");
    assert_eq!(parse(format!("{}\n{messy}", block(3, ""))), parse(plain));
}

#[test]
fn a_name_may_look_like_a_comment() {
    let program = parse(block(3, &LOCK.replace("Hatch", "// Hatch")));
    assert_eq!(program.names.list(Type::Door), ["// Hatch"]);
}

#[test]
fn only_a_chain_of_one_breaks() {
    let breaks = |chain| parse(block(3, &LOCK.replace("04:0:0", chain))).scripts[0].breaks_chain();
    assert!(breaks("04:0:1"));
    assert!(!breaks("04:0:43246756"));
}

#[test]
fn an_error_gives_the_line_and_what_was_expected() {
    let broken = |from, to| error(block(3, LOCK).replace(from, to));
    assert_eq!(broken("02:6", "02:99"), "line 11: expected an event from 0 to 31, found `99`");
    assert_eq!(broken("02:6", "12:6"), "line 11: expected an event (node 02), found `12:6`");
    assert!(broken("$$SCRIPT_BLOCK_END", "").contains("expected $$SCRIPT_BLOCK_END"));
    assert!(broken("$$DOOR_LIST_END", "").contains("expected $$DOOR_LIST_END"));
    assert!(broken("VERSION 3", "VERSION 4").contains("from 0 to 3"));
    assert!(broken("10:10:0:1", "10:6:nan").contains("finite"));
    assert!(error("int main() {}").contains("not a DALLAS script"));
    assert!(error(block(3, &format!("{LOCK}|{LOCK}"))).contains("not in use"));
}

#[test]
fn a_call_that_does_not_fit_is_kept_with_a_warning() {
    let source = at_start("aAIGoalFollowPathSimple(\"Bot\", name \"Route\", 0, 1)\naEndLevel(7)");
    let (program, said) = (parse(&source), warnings(&source));
    assert_eq!(said.len(), 3, "{said:?}");
    assert!(said[0].starts_with("line 5: script 0: aAIGoalFollowPathSimple takes 5 arguments"));
    let Statement::Action(call) = &program.scripts[0].body[0] else { panic!() };
    assert_eq!(call.arguments.len(), 4);
    let passed = program.arguments(call);
    assert_eq!(*passed[1], Term::Named(Type::Name, Reference::Listed(0)));
    assert_eq!(*passed[4], Term::Whole(Type::Enum, 0));
    assert_eq!(parse(cpp_of(&program)), program);
}

#[test]
fn a_declaration_is_read_even_when_a_formatter_has_wrapped_it() {
    let program = parse(PUMP);
    let function = program.function("qPumpRan").unwrap();
    assert_eq!((function.result, function.parameters.len()), (Some(Type::Bool), 2));
    assert_eq!(warnings(PUMP), [""; 0]);
}

#[test]
fn a_declaration_without_a_line_for_its_end_does_not_swallow_the_next() {
    for ending in [" $$END", ""] {
        let code = format!(
            "$$ACTION\nCustom\nWait a\nlittle aWait Waits.{ending}\n\
             $$QUERY\nCustom\no:The boss\nqBoss\n$$END"
        );
        let program = parse(format!("{code}\n{}", block(3, "")));
        assert!(program.function("aWait").is_some());
        assert_eq!(program.function("qBoss").unwrap().result, Some(Type::Object));
    }
}

#[test]
fn endless_nesting_is_refused() {
    let nodes = format!("00:0:Deep < 01:2:0|02:6|03:0 < {}", "09:0 < ".repeat(100_000));
    assert!(error(block(3, &nodes)).contains("nest at most"));
    assert!(error(at_start(&"if always then ".repeat(100_000))).contains("nest at most"));
    assert!(error(at_start(&"f(".repeat(100_000))).contains("nest at most"));
}

#[test]
fn endless_lines_and_names_are_refused() {
    assert!(error("\n".repeat(MAX_PIECES + 1)).ends_with("lines"));
    let names = format!("adit-dallas 1 list door {} end", "\"A\" ".repeat(MAX_NAMES + 1));
    assert!(error(names).ends_with("names of one type"));
}

#[test]
fn damaged_files_are_refused_or_survive_a_round_trip() {
    let cpp = cpp_of(&parse(PUMP));
    let tree = &cpp[cpp.find("$$SCRIPT_BLOCK_START").unwrap()..];
    for (seed, source) in [(1, tree), (2, PUMP)] {
        for bytes in adit_testkit::damaged(source.as_bytes(), seed, 1500) {
            if let Ok(parsed) = Program::parse(&bytes) {
                assert_eq!(parse(parsed.value.to_text()).scripts, parsed.value.scripts);
                let _ = parsed.value.to_cpp("damaged.cpp");
            }
        }
    }
}
