//! Turns SDL's events into ours, and opens controllers as they are plugged in.

use sdl2::controller::GameController;
use sdl2::event::{Event as Sdl, WindowEvent};
use sdl2::joystick::Joystick;
use sdl2::mouse::MouseButton;
use sdl2::{EventPump, GameControllerSubsystem, JoystickSubsystem};

use crate::input::source::{Control, HAT_DIRECTIONS, Pointer};
use crate::{Error, Event, Result, Source};

pub(crate) struct Devices {
    pump: EventPump,
    pads: Vec<GameController>,
    /// Flight sticks, wheels and whatever else SDL knows no gamepad layout for.
    sticks: Vec<Joystick>,
    systems: Option<(GameControllerSubsystem, JoystickSubsystem)>,
    pub(crate) mouse_captured: bool,
    /// Where the first mouse button was last down during the latest poll.
    pub(crate) press: Option<(i32, i32)>,
}

fn button(control: Control, down: bool) -> Vec<Event> {
    vec![Event::Moved(Source(control), if down { 1.0 } else { 0.0 })]
}

/// An axis is two sources, one for each direction.
fn halves(control: impl Fn(bool) -> Control, value: i16) -> Vec<Event> {
    let value = (f32::from(value) / f32::from(i16::MAX)).max(-1.0);
    let half = |positive, value: f32| Event::Moved(Source(control(positive)), value.max(0.0));
    vec![half(true, value), half(false, -value)]
}

fn motion(x: i32, y: i32) -> Vec<Event> {
    let ways = [(Pointer::Right, x), (Pointer::Left, -x), (Pointer::Down, y), (Pointer::Up, -y)];
    let moved = ways.into_iter().filter(|(_, counts)| *counts > 0);
    moved.map(|(way, counts)| Event::Moved(Source(Control::Pointer(way)), counts as f32)).collect()
}

impl Devices {
    pub(crate) fn new(sdl: &sdl2::Sdl) -> Result<Self> {
        let systems = sdl.game_controller().and_then(|pads| Ok((pads, sdl.joystick()?)));
        Ok(Self {
            pump: sdl.event_pump().map_err(Error::window)?,
            pads: Vec::new(),
            sticks: Vec::new(),
            systems: systems.inspect_err(|cause| log::info!("controllers are off: {cause}")).ok(),
            mouse_captured: false,
            press: None,
        })
    }

    pub(crate) fn poll(&mut self) -> Vec<Event> {
        let waiting: Vec<Sdl> = self.pump.poll_iter().collect();
        let pressed = |event: &Sdl| match *event {
            Sdl::MouseButtonDown { mouse_btn: MouseButton::Left, x, y, .. } => Some((x, y)),
            Sdl::MouseMotion { mousestate, x, y, .. } if mousestate.left() => Some((x, y)),
            _ => None,
        };
        self.press = waiting.iter().rev().find_map(pressed).filter(|_| !self.mouse_captured);
        waiting.into_iter().flat_map(|event| self.translate(event)).collect()
    }

    fn translate(&mut self, event: Sdl) -> Vec<Event> {
        // A gamepad reports as a joystick too.
        let is_stick = |id| self.sticks.iter().any(|stick| stick.instance_id() == id);
        match event {
            Sdl::JoyAxisMotion { which, axis_idx, value, .. } if is_stick(which) => {
                halves(|positive| Control::StickAxis(axis_idx, positive), value)
            }
            Sdl::JoyButtonDown { which, button_idx, .. } if is_stick(which) => {
                button(Control::StickButton(button_idx), true)
            }
            Sdl::JoyButtonUp { which, button_idx, .. } if is_stick(which) => {
                button(Control::StickButton(button_idx), false)
            }
            Sdl::JoyHatMotion { which, state, .. } if is_stick(which) => (0..HAT_DIRECTIONS.len()
                as u8)
                .flat_map(|way| button(Control::StickHat(way), state.to_raw() & 1 << way != 0))
                .collect(),
            Sdl::JoyDeviceAdded { which, .. } => {
                self.plug_in(which);
                Vec::new()
            }
            Sdl::JoyDeviceRemoved { which, .. } => {
                self.pads.retain(|pad| pad.instance_id() != which);
                self.sticks.retain(|stick| stick.instance_id() != which);
                vec![Event::Released]
            }
            Sdl::MouseMotion { xrel, yrel, .. } if self.mouse_captured => motion(xrel, yrel),
            other => translate_plain(other),
        }
    }

    fn plug_in(&mut self, index: u32) {
        let Some((pads, sticks)) = &self.systems else { return };
        let opened = if pads.is_game_controller(index) {
            pads.open(index).map(|pad| self.pads.push(pad))
        } else {
            sticks.open(index).map(|stick| self.sticks.push(stick))
        };
        let name = sticks.name_for_index(index).unwrap_or_default();
        match opened {
            Ok(()) => log::info!("controller: {name}"),
            Err(cause) => log::warn!("cannot open the controller {name}: {cause}"),
        }
    }
}

fn translate_plain(event: Sdl) -> Vec<Event> {
    match event {
        Sdl::Quit { .. } => vec![Event::Quit],
        Sdl::Window { win_event: WindowEvent::FocusLost, .. } => vec![Event::Released],
        Sdl::KeyDown { scancode: Some(key), repeat: false, .. } => button(Control::Key(key), true),
        Sdl::KeyDown { scancode: Some(key), .. } => {
            vec![Event::Repeated(Source(Control::Key(key)))]
        }
        Sdl::KeyUp { scancode: Some(key), .. } => button(Control::Key(key), false),
        Sdl::MouseButtonDown { mouse_btn, .. } => button(Control::MouseButton(mouse_btn), true),
        Sdl::MouseButtonUp { mouse_btn, .. } => button(Control::MouseButton(mouse_btn), false),
        Sdl::MouseWheel { y, .. } if y != 0 => {
            [true, false].into_iter().flat_map(|down| button(Control::Wheel(y > 0), down)).collect()
        }
        Sdl::ControllerButtonDown { button: which, .. } => button(Control::PadButton(which), true),
        Sdl::ControllerButtonUp { button: which, .. } => button(Control::PadButton(which), false),
        Sdl::ControllerAxisMotion { axis, value, .. } => {
            halves(|positive| Control::PadAxis(axis, positive), value)
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use sdl2::controller::{Axis, Button};

    use super::*;
    use crate::{Action, Bindings, Input};

    #[test]
    fn a_gamepad_flies_and_fires_by_default() {
        let mut input = Input::new(Bindings::default());
        let stick = |axis, value| Sdl::ControllerAxisMotion { timestamp: 0, which: 0, axis, value };
        let events = [
            stick(Axis::LeftY, i16::MIN),
            stick(Axis::RightX, 1000),
            stick(Axis::TriggerRight, i16::MAX),
            Sdl::ControllerButtonDown { timestamp: 0, which: 0, button: Button::A },
        ];
        events.into_iter().flat_map(translate_plain).for_each(|event| input.handle(event));
        let steering = input.step(0.01);
        assert_eq!((steering.thrust, steering.turn), ([0.0, 0.0, 1.0], [0.0; 3]));
        assert!(steering.holds(Action::FirePrimary) && steering.holds(Action::Afterburner));
    }
}
