//! What a pilot calls up in flight: the automap, the goals and the message log. Time stops meanwhile.

use adit_game::hud::{Page, Row};
use adit_game::{Game, MapView};
use adit_window::{Action, Bindings};
use adit_world::RouteMarker;

use crate::viewer::MenuKey;

/// The lines that one press scrolls.
const SCROLL: isize = 3;

pub(super) enum Panel {
    /// With a line about its keys.
    Map(MapView, String),
    List(Page),
}

impl Panel {
    /// What an action opens, if anything.
    pub(super) fn open(
        action: Action,
        game: &Game,
        marker: Option<&RouteMarker>,
        bindings: &Bindings,
    ) -> Option<Self> {
        let world = game.world();
        let key = |action| {
            bindings.sources(action).first().map(|key| key.to_string()).unwrap_or_default()
        };
        let mut page = match action {
            Action::Automap if !world.player().has_automap => {
                Page::new("Automap", vec![Row::text("It has been stolen.")])
            }
            Action::Automap => {
                let [near, far, left, right, centre] = [
                    Action::Forward,
                    Action::Reverse,
                    Action::BankLeft,
                    Action::BankRight,
                    Action::FirePrimary,
                ]
                .map(key);
                let keys = format!(
                    "Steer: turn  {near}/{far}: zoom  {left}/{right}: move  {centre}: centre  {}: close",
                    key(action)
                );
                return Some(Self::Map(
                    MapView::new(world, marker.map(RouteMarker::destination)),
                    keys,
                ));
            }
            Action::Goals => Page::of_goals(world),
            Action::Messages => Page::of_messages(world, game.messages()),
            _ => return None,
        };
        page.footer = format!("Up/Down: scroll   {}: close", key(action));
        Some(Self::List(page))
    }

    pub(super) fn press(&mut self, key: MenuKey, picture: [u32; 2]) {
        match (self, key) {
            (Self::List(page), MenuKey::Up) => page.scroll_by(-SCROLL, picture),
            (Self::List(page), MenuKey::Down) => page.scroll_by(SCROLL, picture),
            _ => {}
        }
    }
}
