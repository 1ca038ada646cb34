//! What playback makes of records.

use adit_demo::*;

use crate::made::*;

fn once(frame: usize, records: Vec<Record<'static>>) -> Demo {
    sound(&flight(40, |now| if now == frame { records.clone() } else { Vec::new() }))
}

fn z(playback: &Playback<impl Doors>) -> f32 {
    playback.view().unwrap().nearest().position.z
}

#[test]
fn poses_blend_between_frames_but_not_across_a_teleport() {
    let Pose { location, position, orientation } = at(0, 15.0);
    let (right, up, forward) = (orientation.x_axis, orientation.y_axis, orientation.z_axis);
    let change = Change::Teleport { slot: 0, location, position, forward, right, up };
    let demo = once(5, vec![Record::Change { change }]);
    let mut playback = Playback::new(&demo, ());
    for (frames, expected) in [(2.5, 2.5), (4.5, 4.0), (5.0, 15.0), (-3.0, 0.0), (1e9, 40.0)] {
        playback.seek(frames * f64::from(STEP));
        assert_eq!(z(&playback), expected);
    }
}

#[test]
fn seeking_back_gives_the_state_that_playing_forward_gave() {
    let demo =
        sound(&flight(3000, |frame| if frame % 7 == 0 { one_of_each() } else { Vec::new() }));
    let mut playback = Playback::new(&demo, ());
    let mut state_at = |frame| {
        playback.seek_frame(frame);
        format!("{:?}", playback.state())
    };
    let frames = [0, 13, 700, 1500, 1501, 2900];
    let forward = frames.map(&mut state_at);
    for (frame, expected) in frames.into_iter().zip(forward).rev() {
        assert_eq!(state_at(frame), expected);
    }
}

#[test]
fn killed_objects_go_after_their_delay_and_powerups_when_touched() {
    let kill = Record::Kill { slot: ROBOT, killer: 0, damage: 1.0, flags: 0, delay: 1.0, seed: 0 };
    let demo = once(2, vec![kill, Record::Touch { powerup_and_ship: [POWERUP, 0] }]);
    let mut playback = Playback::new(&demo, ());
    for (frame, expected) in [(1, (true, true, 0)), (9, (true, false, 0)), (10, (false, false, 1))]
    {
        playback.seek_frame(frame);
        let state = playback.state();
        let seen = |slot| state.actor(slot).is_some_and(Actor::is_visible);
        assert_eq!((seen(ROBOT), seen(POWERUP), state.blasts().count()), expected);
    }
}

#[test]
fn a_wreck_stays_after_its_explosion() {
    let kill =
        Record::Kill { slot: ROBOT, killer: 0, damage: 1.0, flags: 0x100, delay: 0.5, seed: 0 };
    let demo = once(2, vec![kill]);
    let mut playback = Playback::new(&demo, ());
    playback.seek_frame(20);
    assert_eq!(
        (playback.state().actor(ROBOT).is_some(), playback.state().blasts().count()),
        (true, 1)
    );
}

#[test]
fn a_full_ship_leaves_the_shield_where_it_is() {
    let status = Status { shields: 200, ..Status::default() };
    let demo =
        once(2, vec![Record::Status { status }, Record::Touch { powerup_and_ship: [POWERUP, 0] }]);
    let mut playback = Playback::new(&demo, ());
    playback.seek_frame(3);
    assert!(playback.state().actor(POWERUP).unwrap().is_visible());
}

#[test]
fn attached_objects_ride_along_even_in_a_ring() {
    let attach =
        |parent, child| Record::AttachAtRadius { parent, parent_point: 0, child, fraction: 1.0 };
    let demo = once(2, vec![attach(0, ROBOT), attach(DOOR, POWERUP), attach(POWERUP, DOOR)]);
    let mut playback = Playback::new(&demo, ());
    playback.seek_frame(12);
    assert_eq!(playback.state().pose(ROBOT).unwrap().position.z, 10.0);
    assert_eq!(playback.state().pose(DOOR).unwrap().position.z, 0.0);
}

#[test]
fn a_script_line_shows_once_and_then_goes() {
    let change = Change::HudLine { one_player: false, ship: 9, colour: 0, text: "Hi".into() };
    let line = Record::HudLine { colour: 0, blink: false, text: "Hi".into() };
    let demo = sound(&flight(60, |frame| match frame {
        1 => vec![line.clone(), Record::Change { change: change.clone() }],
        _ => Vec::new(),
    }));
    let mut playback = Playback::new(&demo, ());
    for (frame, lines) in [(1, 1), (59, 0)] {
        playback.seek_frame(frame);
        assert_eq!(playback.state().hud_lines().count(), lines);
    }
}

#[test]
fn doors_hear_commands_by_room_and_learn_who_is_in_the_way() {
    #[derive(Clone, Default)]
    struct Log(Vec<(u16, DoorCommand)>, Vec<bool>);
    impl Doors for Log {
        fn command(&mut self, room: u16, command: DoorCommand) {
            self.0.push((room, command));
        }
        fn advance(&mut self, _: f32, occupied: &dyn Fn(u16) -> bool) {
            self.1.push(occupied(DOOR));
        }
    }
    let open = Record::Change { change: Change::OpenDoor { slot: DOOR } };
    let demo = once(1, vec![open, Record::Pose { slot: ROBOT, pose: at(DOOR.into(), 0.0) }]);
    let mut playback = Playback::new(&demo, Log::default());
    playback.seek_frame(1);
    let Log(commands, occupied) = playback.state().doors();
    assert_eq!(
        (&commands[..], &occupied[..]),
        (&[(DOOR, DoorCommand::Open)][..], &[false, true][..])
    );
}

#[test]
fn animations_loop_or_hold_their_last_frame() {
    let once = Animation {
        time: 1.0,
        frame: 512,
        first: 2,
        last: 6,
        seconds: 2.0,
        ..Animation::default()
    };
    let looped = Animation { flags: Animation::LOOPS, ..once };
    assert_eq!([once.frame_at(2.0), once.frame_at(4.0), looped.frame_at(4.0)], [4.0, 6.0, 4.0]);
}
