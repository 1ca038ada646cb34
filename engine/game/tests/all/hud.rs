//! When messages show, and how the HUD is laid out.

use adit_game::MessageLog;
use adit_game::hud::{Gauges, Hud, Page, Row, Weapon};
use adit_scene::Overlay;
use adit_world::{ControlMask, Message};
use glam::{Vec2, Vec4};

/// Each text with its top left and bottom right corners, on a picture of this size.
fn texts(overlay: &[Overlay], [width, height]: [u32; 2]) -> Vec<(&str, Vec2, Vec2)> {
    let whole = Vec2::new(width as f32 / height as f32, 1.0) * Overlay::HEIGHT;
    let placed = overlay.iter().filter_map(|item| {
        let Overlay::Text { anchor, offset, size, text, .. } = item else { return None };
        let extent = Overlay::text_extent(text, *size);
        let low = anchor.fractions() * (whole - extent) + offset;
        assert!(low.min_element() >= 0.0 && (low + extent).cmple(whole).all(), "{text} is cut off");
        Some((text.as_str(), low, low + extent))
    });
    placed.filter(|(text, ..)| !text.is_empty()).collect()
}

#[test]
fn a_line_goes_five_seconds_after_it_became_the_oldest_or_when_a_fourth_comes() {
    let mut log = MessageLog::default();
    for (text, time) in [("a", 0.0), ("b", 1.0), ("b", 1.5), ("c", 2.0), ("d", 3.0)] {
        log.add(Message::line(text), time);
    }
    let shown =
        |time| String::from_iter(log.messages_at(time).lines.into_iter().map(|line| line.0));
    assert_eq!([7.9, 8.1, 13.1, 18.1].map(shown), ["bcd", "cd", "d", ""]);
}

#[test]
fn notices_are_typed_out_one_at_a_time_and_three_may_wait() {
    let mut log = MessageLog::default();
    (1..=5).for_each(|number| log.add(Message::banner(format!("notice {number}")), 0.0));
    assert_eq!([0.1, 1.0, 10.1].map(|time| log.messages_at(time).untyped), [5, 0, 5]);
    let shown = |time| log.messages_at(time).banner.map(|(text, _)| text);
    assert_eq!([39.0, 41.0].map(shown), [Some("notice 4".into()), None]);
}

#[test]
fn a_crowded_hud_stays_on_the_picture_and_its_texts_apart_at_any_size() {
    let long = "Words that go on and on. ".repeat(20);
    let (mut gauges, mut weapon, mut hud) = (Gauges::default(), Weapon::default(), Hud::default());
    (gauges.shields, gauges.energy, gauges.fuel) = (0.2, f32::NAN, 2.5);
    (weapon.name, weapon.ammunition) = (long.clone(), Some(2500.0));
    (gauges.weapons, gauges.stores) = ([Some(weapon.clone()), Some(weapon)], vec![long.clone(); 3]);
    (hud.gauges, hud.goals, hud.lines) =
        (Some(gauges), vec![long.clone(); 9], vec![(long.clone(), Vec4::ONE); 3]);
    (hud.score, hud.timer, hud.standing) =
        (Some((123_456, Some(500))), Some(65.5), Some((long, Vec4::ONE)));
    (hud.warnings, hud.caption) = (vec!["LOCK".into()], Some("Route: on".into()));
    for picture in [[320, 240], [640, 480], [1280, 720], [3840, 1080], [600, 1000]] {
        let mut overlay = Vec::new();
        hud.draw_on(&mut overlay, picture);
        let texts = texts(&overlay, picture);
        for wanted in ["T-1:06", "123456", "+500", "1", "0", "50", "2500"] {
            assert!(texts.iter().any(|(text, ..)| *text == wanted), "{wanted}");
        }
        for (index, (text, low, high)) in texts.iter().enumerate() {
            assert!((high.y - low.y) * picture[1] as f32 / Overlay::HEIGHT > 9.5, "{text} is tiny");
            for (other, from, to) in &texts[..index] {
                let shared = high.min(*to) - low.max(*from);
                assert!(shared.min_element() < 0.01, "{text} covers {other} at {picture:?}");
            }
        }
    }
}

#[test]
fn a_long_page_scrolls_to_its_ends_and_to_its_selected_row() {
    let (picture, rows) = ([320, 240], (0..99).map(|row| Row::new(format!("row {row}"), "")));
    let mut page = Page::new("Long", rows.collect());
    let shows = |page: &Page, wanted: &str| {
        let mut overlay = Vec::new();
        page.draw_on(&mut overlay, picture);
        texts(&overlay, picture).iter().any(|(text, ..)| *text == wanted)
    };
    assert!(shows(&page, "row 0") && !shows(&page, "row 98"));
    page.scroll_by(1000, picture);
    assert!(shows(&page, "row 98"));
    page.scroll_by(-1, picture);
    assert!(!shows(&page, "row 98"));
    page.selected = Some(50);
    assert!(shows(&page, "row 50"));
}

#[test]
fn the_hud_reads_the_ship_and_what_scripts_have_set() {
    let (mut world, mut log) = (crate::built_in(), MessageLog::default());
    world.set_standing_text("Crystals: 2", [255, 0, 0]);
    world.list_controls(true);
    world.player_mut().allowed = ControlMask::FORWARD | ControlMask::PRIMARY;
    world.post_message("Found", "A long text");
    log.add(Message::line("A line"), 0.0);
    let hud = log.hud(&world);
    assert_eq!(hud.standing.unwrap().0, "Crystals: 2\nControls: forward, primary");
    let [primary, secondary] = hud.gauges.unwrap().weapons.map(Option::unwrap);
    assert_eq!((primary.ammunition, secondary.ammunition), (None, world.secondary().ammo));

    let rows = [
        Row::heading("Found"),
        Row::text("A long text"),
        Row::heading("On the HUD"),
        Row::text("A line"),
    ];
    assert_eq!(Page::of_messages(&world, &log).rows, rows);
}
