//! What the HUD reads from a running level.

use adit_scene::Camera;
use adit_world::{Armament, ControlMask, PhysicsFlags, World};

use super::{GREEN, Gauges, Hud, Weapon, opaque};

const GAIN_SECONDS: f32 = 2.0;
const CONTROLS: [(ControlMask, &str); 15] = [
    (ControlMask::FORWARD, "forward"),
    (ControlMask::REVERSE, "reverse"),
    (ControlMask::SLIDE_LEFT, "slide left"),
    (ControlMask::SLIDE_RIGHT, "slide right"),
    (ControlMask::SLIDE_UP, "slide up"),
    (ControlMask::SLIDE_DOWN, "slide down"),
    (ControlMask::PITCH_UP, "nose up"),
    (ControlMask::PITCH_DOWN, "nose down"),
    (ControlMask::TURN_LEFT, "turn left"),
    (ControlMask::TURN_RIGHT, "turn right"),
    (ControlMask::BANK_LEFT, "bank left"),
    (ControlMask::BANK_RIGHT, "bank right"),
    (ControlMask::PRIMARY, "primary"),
    (ControlMask::SECONDARY, "secondary"),
    (ControlMask::AFTERBURNER, "afterburner"),
];

impl Hud {
    /// Fills in all but the messages.
    pub(crate) fn follow(&mut self, world: &World) {
        let (player, ship) = (world.player(), world.ship());
        if !player.is_alive() {
            self.caption = player.can_respawn().then(|| "Fire for a new ship".into());
            return;
        }
        self.gauges = Some(gauges(world));
        for is_secondary in [false, true] {
            let names = world.active_goals(is_secondary).into_iter();
            let names = names.map(|goal| world.goals()[goal].name.text());
            let marked = |name| if is_secondary { format!("({name})") } else { String::from(name) };
            self.goals.extend(names.map(marked));
        }
        let gain = world.latest_gain().filter(|&(_, age)| age < GAIN_SECONDS);
        self.score = Some((world.score(), gain.map(|(points, _)| points)));
        self.timer = world.countdown();
        self.standing = standing_text(world);
        let falls = ship.physics.flags.contains(PhysicsFlags::GRAVITY);
        let warnings = [(player.is_locked_on(), "MISSILE LOCK"), (falls, "GRAVITY")];
        self.warnings
            .extend(warnings.iter().filter(|(is_so, _)| *is_so).map(|&(_, text)| text.into()));

        let popup = world.popup_camera(1.0).map(|camera| world.scene_from(camera, 1.0));
        // The main view rides on a guided missile, so a small one stays with the ship.
        let cockpit = world.guided_missile().map(|_| {
            let camera = Camera::new(ship.position(), ship.orientation(), ship.location().room());
            let mut scene = world.scene_from(camera, 1.0);
            scene.objects.retain(|object| object.position != camera.position);
            scene
        });
        let titled = [("", popup), ("Ship", cockpit)];
        self.views = titled.map(|(title, scene)| Some((title.into(), scene?.into())));
    }
}

/// A script's text, followed by the controls that it has left on if it wants them listed.
fn standing_text(world: &World) -> Option<(String, glam::Vec4)> {
    let own = world.standing_text().map(|(text, color)| (text.to_owned(), opaque(color)));
    if !world.lists_controls() {
        return own;
    }
    let allowed = CONTROLS.iter().filter(|(control, _)| world.player().allowed.contains(*control));
    let names: Vec<_> = allowed.map(|&(_, name)| name).collect();
    let names = if names.is_empty() { "none".into() } else { names.join(", ") };
    let (text, color) = own.unwrap_or((String::new(), GREEN));
    Some((format!("{text}\nControls: {names}"), color))
}

fn gauges(world: &World) -> Gauges {
    let (player, ship) = (world.player(), world.ship());
    let keys = (0..u8::BITS).filter(|key| player.keys & 1 << key != 0);
    let keys: Vec<_> = keys.map(|key| (key + 1).to_string()).collect();
    let lasting = |name, seconds: f32| match seconds {
        0.001..1000.0 => Some(format!("{name} {:.0}", seconds.ceil())),
        _ => (seconds > 1.0).then(|| String::from(name)),
    };
    let counted = |label: &str, count: u32| match count {
        0 | 1 => label.to_owned(),
        count => format!("{count} {label}"),
    };
    let stores = [
        lasting("Invulnerable", player.invulnerable_seconds),
        lasting("Cloaked", ship.cloak_seconds),
        (!keys.is_empty()).then(|| format!("Keys {}", keys.join(" "))),
        player.inventory().selected().map(|item| counted(&item.label, item.count)),
        player.selected_countermeasure().map(|mine| counted(&mine.label, mine.count)),
    ];
    let weapon = |Armament { title, ammo, is_ready, charge, .. }| {
        Some(Weapon { name: title.into(), ammunition: ammo, is_ready, charge })
    };
    Gauges {
        shields: ship.shields,
        energy: player.energy,
        fuel: player.fuel,
        stores: stores.into_iter().flatten().collect(),
        weapons: [world.primary(), world.secondary()].map(weapon),
    }
}
