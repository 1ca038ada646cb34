//! What holds for every command.

use crate::run::Scratch;

#[test]
fn version_and_completions_are_offered() {
    let scratch = Scratch::new();
    scratch.adit(&["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
    scratch.adit(&["completions", "bash"]).exits(0).says("--mount");
}

#[test]
fn with_no_command_and_no_display_the_whole_chain_ends_in_a_picture() {
    let scratch = Scratch::new();
    scratch.adit(&[]).exits(0).says("visible pairs").says("valid: VC6").says("adit.png");
    let picture = adit_regress::Picture::parse(&scratch.read("adit.png")).unwrap().value;
    let colours: std::collections::HashSet<_> = picture.pixels().iter().collect();
    assert!(colours.len() > 1000, "only {} colours", colours.len());
}

#[test]
fn the_help_of_every_command_has_its_summary_and_an_example() {
    fn check(scratch: &Scratch, command: &[&str], summary: &str) {
        let help = scratch.adit(&[command, &["--help"]].concat()).exits(0).says("Example").stdout;
        assert!(help.starts_with(summary), "{command:?} should begin {summary:?}:\n{help}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let rows =
            listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
        for (name, summary) in rows.filter_map(|line| line.trim().split_once(' ')) {
            if name != "help" {
                check(scratch, &[command, &[name]].concat(), summary.trim());
            }
        }
    }
    check(&Scratch::new(), &[], "Check, rebuild");
}

#[test]
fn a_closed_pipe_does_not_cost_the_output_file() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command(&["boa", "build", "--paths-only", "-o", "adit.mn3"]);
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
    scratch.adit(&["check", "adit.mn3"]).exits(0);
}

/// A limit on file size fails a write as a full disk does or, left to its signal, kills the writer.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.write("adit.mn3", adit_data::MISSION);
    let build_after = |preamble: &str| {
        let script =
            format!("{preamble} ulimit -f 64; \"$0\" boa build adit.mn3 --paths-only --in-place");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_adit")]).current_dir(scratch.path(""));
        crate::run::Finished::of(shell.env_remove("ADIT_GAME"))
    };
    build_after("trap '' XFSZ;").exits(2).says("cannot write");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1, "a part was left behind");
    assert!(!matches!(build_after("").status, Some(0 | 2)));
    assert!(scratch.read("adit.mn3") == adit_data::MISSION);
}
