use crate::support::*;

const SAMPLE: &str = "adit-flight 1\nseed 7\nstart 0\n# Out and back\nhold 1.5 forward turn-left=0.25 laser\n\
    fly to room 1 within 20\nface point 0 0 0\nexpect room \"1\"\n";

fn refusal(text: &str) -> String {
    FlightInput::parse(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn case_indentation_line_endings_and_a_byte_order_mark_change_nothing() {
    let untidy =
        format!("\u{FEFF}{}", SAMPLE.to_uppercase().replace('\n', " \r\n\t").replace('=', " = "));
    assert_eq!(FlightInput::parse(untidy.as_bytes()), FlightInput::parse(SAMPLE.as_bytes()));
    let mut settings = Settings::default();
    FlightInput::parse(SAMPLE.as_bytes()).unwrap().value.configure(&mut settings);
    assert_eq!((settings.seed, settings.start), (7, Some(0)));
}

#[test]
fn the_version_line_may_be_left_out_and_an_empty_file_draws_a_warning() {
    assert_eq!(FlightInput::parse(b"\nwait 1"), FlightInput::parse(b"adit-flight 1\nwait 1"));
    assert_eq!(FlightInput::parse(b"").unwrap().warnings.len(), 1);
}

#[test]
fn a_mistake_is_refused_with_its_line_and_what_was_expected() {
    for (line, complaint) in [
        ("hold 1 sideways", "expected one of forward, reverse"),
        ("hold NaN forward", "expected seconds"),
        ("hold 1,5 forward", "such as 1.5, not `1,5`"),
        ("hold 1 forward=2", "an amount from 0 to 1"),
        ("fly to room Main hall", "put a name with spaces in quotes"),
        ("expect message \"open", "a quote is not closed"),
        ("jump", "expected hold, wait"),
    ] {
        let refusal = refusal(&format!("adit-flight 1\n\n{line}"));
        assert!(refusal.starts_with("line 3: ") && refusal.contains(complaint), "{refusal}");
    }
    assert!(refusal("adit-flight one").contains("adit-flight 1"));
    assert!(refusal("adit-flight 2").contains("newer Adit"));
    assert!(refusal("adit-flight 1\nwait 86400\nwait 1").contains("more than a day"));
    assert!(refusal("D3LV\u{80}\0\0\0PATH").contains("level"));
}

#[test]
fn a_failed_line_says_where_the_ship_was() {
    let mut world = run(&crate::rooms::paned("Rock"));
    let mut failure = |lines| try_fly(&mut world, lines).unwrap_err().to_string();
    assert_eq!(
        failure("expect key 1 within 2"),
        "line 2: expected to hold key 1; at 2.0 s the ship is in room 0, at 0 0 0"
    );
    assert_eq!(failure("fly to room Attic"), "line 2: the level has no room \"Attic\"");
    assert!(failure("fly to room 1").contains("no route leads there"));
}

#[test]
fn written_controls_fly_the_same_again() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut steps = Vec::new();
    for _ in 0..50 {
        let mut axes = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
        let mut controls = Controls::flying(axes(), axes());
        (controls.afterburner, controls.primary) = (random.bool(), random.bool());
        steps.extend(std::iter::repeat_n(controls, random.usize(1..20)));
    }
    let (mut flown, mut repeated) = (run(&hall()), run(&hall()));
    steps.iter().for_each(|controls| flown.step(controls));
    let input = FlightInput::parse(FlightInput::write(&Settings::default(), &steps).as_bytes());
    Pilot::new(&input.unwrap().value).fly(&mut repeated).unwrap();
    assert!(flown.scene(1.0) == repeated.scene(1.0));
}

#[test]
fn a_file_goes_on_in_the_next_level() {
    let text = b"adit-flight 1\nwait 9\nexpect won\nexpect room 0\nhold 1 forward";
    let mut pilot = Pilot::new(&FlightInput::parse(text).unwrap().value);
    let (mut first, mut second) = (run(&hall()), run(&hall()));
    answer(&mut first, |world, _, _| {
        if world.time() > 2.0 {
            world.end_level(Outcome::Won);
        }
        true
    });
    pilot.fly(&mut first).unwrap();
    assert!(first.time() < 2.1 && !pilot.is_done());
    pilot.fly(&mut second).unwrap();
    assert!(second.ship().position().z > 30.0 && pilot.is_done());
}

#[test]
fn damaged_files_are_read_or_refused() {
    let damaged = adit_testkit::damaged(SAMPLE.as_bytes(), 5, 2000);
    assert!(damaged.filter(|bytes| FlightInput::parse(bytes).is_err()).count() > 500);
}

#[test]
fn the_first_releases_flight_file_opens_whole() {
    let parsed = FlightInput::parse(include_bytes!("release.flight")).unwrap();
    assert!(parsed.warnings.is_empty());
    let (level, data) = built_in("adit.d3l");
    let world = World::new(level, data, &Settings::default()).unwrap();
    assert!(Pilot::new(&parsed.value).controls(&world).unwrap().is_some());
}
