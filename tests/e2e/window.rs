//! The real window, on an X server of its own, with real key presses.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::run::Scratch;

const SIZE: &str = "256x192";
const PIXELS: usize = 256 * 192;
/// Only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    _server: Running,
    display: String,
    scratch: Scratch,
}

fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Screen {
    fn start() -> Option<Self> {
        let scratch = Scratch::new();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-screen",
            "0",
            &format!("{SIZE}x24"),
            "-fbdir",
        ]);
        let server =
            server.arg(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (Ok(mut server), Ok(_)) =
            (server.map(Running), Command::new("xdotool").arg("version").output())
        else {
            adit_testkit::skip("it needs Xvfb and xdotool");
            return None;
        };
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start");
        Some(Self { _server: server, display: format!(":{}", number.trim()), scratch })
    }

    /// Opens a window that fills the screen, and waits for its first picture.
    fn open(&self, arguments: &[&str]) -> Running {
        let mut command =
            self.scratch.command(&[arguments, &["--size", SIZE, "--paused", "--json"]].concat());
        command.env("DISPLAY", &self.display).env("XDG_CONFIG_HOME", self.scratch.path(""));
        // SDL's `disk` driver writes what it would play to a file.
        command.env("SDL_AUDIODRIVER", "disk").env("SDL_DISKAUDIOFILE", "sound.raw");
        let (output, log) = (self.scratch.path("out.json"), self.scratch.path("log.txt"));
        command
            .stdout(std::fs::File::create(output).unwrap())
            .stderr(std::fs::File::create(log).unwrap());
        let mut game = Running(command.spawn().unwrap());
        wait_until("there is a picture", || {
            assert_eq!(game.0.try_wait().unwrap(), None, "{}", self.log());
            self.pixels().iter().any(|pixel| *pixel != [0; 3])
        });
        game
    }

    /// Plays the built-in mission without its script, and so without its opening scene.
    fn play(&self, arguments: &[&str]) -> Running {
        self.scratch.write("none.dallas", "adit-dallas 1\n");
        self.open(&[&["play", "--script", "none.dallas"], arguments].concat())
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&self.scratch.read("log.txt")).into()
    }

    fn keys(&self, words: &str) {
        let status =
            Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).status();
        assert!(status.unwrap().success());
    }

    /// The screen, from the end of the server's XWD file: blue, green, red and a spare byte.
    fn pixels(&self) -> Vec<[u8; 3]> {
        let file = self.scratch.read("Xvfb_screen0");
        let (pixels, _) = file[file.len() - 4 * PIXELS..].as_chunks();
        pixels.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// Waits until the screen shows, to the last bit, the picture that a command draws.
    fn comes_to_show(&self, arguments: &[&str]) {
        self.scratch.adit(&[arguments, &["--size", SIZE, "-o", "drawn.png"]].concat()).exits(0);
        let mut expected = vec![[0; 3]; PIXELS];
        let mut png =
            png::Decoder::new(Cursor::new(self.scratch.read("drawn.png"))).read_info().unwrap();
        png.next_frame(expected.as_flattened_mut()).unwrap();
        wait_until(&format!("the window shows {arguments:?}"), || self.pixels() == expected);
    }

    fn leave(&self, mut game: Running, keys: &str) -> serde_json::Value {
        self.keys(keys);
        wait_until("the window closes", || game.0.try_wait().unwrap().is_some());
        assert!(game.0.wait().unwrap().success(), "{}", self.log());
        serde_json::from_slice(&self.scratch.read("out.json")).unwrap()
    }
}

#[test]
fn the_window_shows_what_render_draws_and_obeys_its_keys() {
    let Some(screen) = Screen::start() else { return };
    screen.scratch.write("adit/bindings.txt", "forward = W\n");
    let game = screen.play(&["--record", "played.dem"]);
    // The device is lost and replaced, and the HUD hidden.
    screen.keys("key F10 key F8");
    wait_until("the graphics restart", || screen.log().contains("starting the graphics again"));
    screen.comes_to_show(&["render"]);

    let still = screen.pixels();
    screen.keys("key F9 key p keydown w keydown space");
    let is_sounding = || screen.scratch.read("sound.raw").iter().any(|&byte| byte != 0);
    wait_until("the ship moves and sounds", || screen.pixels() != still && is_sounding());
    screen.keys("sleep 0.5 keyup w keyup space");
    let state = screen.leave(game, "key Escape key Up key Return");

    let start = screen.scratch.adit(&["play", "--headless", "--json"]).json();
    let number = |state: &serde_json::Value, key, axis: usize| state[key][axis].as_f64().unwrap();
    let heading = number(&start, "angles", 0).to_radians();
    let moved = |axis| number(&state, "position", axis) - number(&start, "position", axis);
    assert!(moved(0) * heading.sin() + moved(2) * heading.cos() > 0.1, "{state}");
    assert!(state["missiles"].as_u64() < start["missiles"].as_u64());

    let player = screen.open(&["demo", "play", "played.dem"]);
    screen.keys("key F8 key End key Home key period key period key period key comma");
    screen.comes_to_show(&["demo", "render", "played.dem", "--frame", "2", "--hud", "none"]);
    screen.keys("key F9");
    assert_eq!(screen.leave(player, "key Escape")["frame"], 2);
    screen.scratch.adit(&["regress", ".", "--update"]).exits(0);
    assert!(
        screen.scratch.path("view-001.png").exists()
            && screen.scratch.path("view-002.png").exists()
    );
}

#[test]
fn the_menu_saves_loads_and_remembers_its_settings() {
    let Some(screen) = Screen::start() else { return };
    let camera = "2048,-20,2100,90,10,0";
    let game = screen.play(&["--fov", "50", "--camera", camera, "--room", "0"]);
    screen.keys("key F8");
    screen.comes_to_show(&["render", "--fov", "50", "--camera", camera, "--room", "0"]);
    // Save, restart, and widen the view by two degrees.
    screen.keys("key Escape key Down key Return key Escape key Down key Down key Down key Return");
    screen.keys("key Escape key Down key Down key Down key Down key Right key Escape");
    screen.comes_to_show(&["render", "--fov", "74"]);
    screen.keys("key l");
    screen.comes_to_show(&["render", "--fov", "74", "--camera", camera, "--room", "0"]);
    screen.leave(game, "key Escape key Up key Return");

    let game = screen.play(&["--load", "game-001.save"]);
    screen.keys("key F8");
    screen.comes_to_show(&["render", "--fov", "74", "--camera", camera, "--room", "0"]);
    screen.leave(game, "key Escape key Up key Return");
}
