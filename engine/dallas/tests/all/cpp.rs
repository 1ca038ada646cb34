use crate::{PUMP, at_start, cpp_of, parse};

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_script_becomes_one_if_with_its_counter() {
    let cpp = squeezed(&cpp_of(&parse(PUMP)));
    let expected = "// Script 009: Pump: count the strokes
        if ((ScriptActionCtr_009 < 4) && ((qObjIsPlayer(event_data->it_handle) == true) ||
            ((qPumpRan(data->me_handle, 2.500000f) == true) && ((ScriptActionCtr_001 > 0) == false)))) {
          aUserVarInc(3);
          if (qUserVarValue(3) >= 4.000000f) {
            aPortalRenderSet(0, 2, Room_indexes[0], 1);
            aSetLevelTimer(0.250000f, 1);
          } else {
            aShowHUDMessage(Message_strings[0]);
          }
          if (ScriptActionCtr_009 < MAX_ACTION_CTR_VALUE) ScriptActionCtr_009++;
          return CONTINUE_DEFAULT;
        }";
    assert!(cpp.contains(&squeezed(expected)), "{cpp}");
    assert!(cpp.contains("#define ID_CUSTOM_OBJECT_0000 0x001 #define ID_TRIGGER_0000 0x002"));
}

#[test]
fn two_codes_for_one_event_share_a_case() {
    let both = format!("{PUMP} script 5 \"Too\" when trigger \"Exit\" collision do end");
    let cpp = cpp_of(&parse(both));
    let trigger = &cpp[cpp.find("int16_t TriggerScript_0000::").unwrap()..];
    assert_eq!(trigger.matches("case EVT_COLLIDE").count(), 1);
}

#[test]
fn a_name_cannot_leave_its_string() {
    let program = parse(at_start(r#"aEnableShip("\"); evil(\"\\ ??! é")"#));
    let cpp = cpp_of(&program);
    assert!(cpp.contains(r#"aEnableShip("\"); evil(\"\\ ?\?! \351");"#), "{cpp}");
    assert_eq!(parse(program.to_cpp("x.cpp").unwrap()), program);
}

#[test]
fn text_that_could_leave_a_comment_is_refused() {
    for bad in
        ["*/ evil(); /*", "a\\nevil();", "a\\revil();", "splice\\\\", "splice??/", "pad\\\\ "]
    {
        let places = [
            at_start("").replace("Test", bad),
            at_start(&format!("aDoorStop(\"{bad}\")")),
            at_start(&format!("aShowHUDMessage(\"{bad}\")")),
            at_start(&format!("aSetWaypoint(1 @\"{bad}\")")),
            format!("adit-dallas 1 names UserVar 1 \"{bad}\" end"),
            format!("adit-dallas 1 names \"{bad}\" end"),
        ];
        for source in places {
            let error = parse(&source).to_cpp("x.cpp").unwrap_err().to_string();
            assert!(error.contains("cannot be saved"), "{source}: {error}");
        }
    }
    assert!(parse(at_start("aDoorStop(\"$$DOOR_LIST_END\")")).to_cpp("x.cpp").is_err());
    let named = parse(PUMP).to_cpp("a\nevil();\\").unwrap();
    assert!(named.starts_with(br#"// "a\012evil();\\""#));
}

#[test]
fn hand_edits_that_custom_code_needs_are_kept() {
    let edited = cpp_of(&parse(PUMP))
        .replace("dfInit();", "dfInit(whole_slots);")
        .replace("#include <stdio.h>", "#include <vector>\nconst Slots whole_slots = {7, 10};");
    let program = parse(parse(edited).to_text());
    let cpp = cpp_of(&program);
    assert!(cpp.contains("dfInit({7, 10});") && cpp.contains("#include <vector>"));
    assert_eq!(parse(cpp), program);
}

#[test]
fn custom_code_keeps_its_encoding() {
    let source = cpp_of(&parse(PUMP)).replace("Pump test", "café");
    for bytes in [source.as_bytes(), &adit_bytes::text::encode(&source)] {
        assert_eq!(parse(parse(bytes).to_text()).to_cpp("test.cpp").unwrap(), bytes);
    }
}
