//! What a pilot calls up in flight: the automap, the goals, the message log and the guide-bot's
//! menu. Time stops meanwhile.

use adit_game::hud::{Page, Row};
use adit_game::{Game, MapView};
use adit_window::{Action, Bindings};
use adit_world::{GuideOrder, RouteMarker};

use crate::viewer::MenuKey;

/// The lines that one press scrolls.
const SCROLL: isize = 3;

pub(super) enum Panel {
    /// With a line about its keys.
    Map(MapView, String),
    List(Page),
    /// With the order of each row.
    Guide(Page, Vec<GuideOrder>),
}

impl Panel {
    /// What an action opens, if anything.
    pub(super) fn open(
        action: Action,
        game: &mut Game,
        marker: Option<&RouteMarker>,
        bindings: &Bindings,
    ) -> Option<Self> {
        let menu = match action {
            Action::GuideBot => game.world_mut().guide_menu(),
            _ => Vec::new(),
        };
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
            Action::GuideBot => {
                let row = |(order, words): (GuideOrder, String)| {
                    let state = if world.guide_order() == Some(order) { "now" } else { "" };
                    (Row::new(words, state), order)
                };
                let (rows, orders) = menu.into_iter().map(row).unzip();
                let mut page = Page::new("Guide-bot", rows);
                page.selected = Some(0);
                page.footer = format!("Up/Down: select   Enter: order   {}: close", key(action));
                return Some(Self::Guide(page, orders));
            }
            Action::Goals => Page::of_goals(world),
            Action::Messages => Page::of_messages(world, game.messages()),
            _ => return None,
        };
        page.footer = format!("Up/Down: scroll   {}: close", key(action));
        Some(Self::List(page))
    }

    pub(super) fn page(&self) -> Option<&Page> {
        match self {
            Self::List(page) | Self::Guide(page, _) => Some(page),
            Self::Map(..) => None,
        }
    }

    /// Returns the order that the key has chosen for the guide-bot, if any.
    pub(super) fn press(&mut self, key: MenuKey, picture: [u32; 2]) -> Option<GuideOrder> {
        match (self, key) {
            (Self::List(page), MenuKey::Up) => page.scroll_by(-SCROLL, picture),
            (Self::List(page), MenuKey::Down) => page.scroll_by(SCROLL, picture),
            (Self::Guide(page, orders), MenuKey::Choose) => {
                return orders.get(page.selected?).copied();
            }
            (Self::Guide(page, orders), MenuKey::Up | MenuKey::Down) => {
                let step = if key == MenuKey::Up { orders.len().saturating_sub(1) } else { 1 };
                page.selected = (page.selected? + step).checked_rem(orders.len());
            }
            _ => {}
        }
        None
    }
}
