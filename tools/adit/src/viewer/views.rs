//! Debug views: what is culled, what surfaces show, and the counters.

use std::time::Duration;

use adit_boa::Table;
use adit_game::hud::panel;
use adit_level::Level;
use adit_render::{Cull, Renderer, RoomSet, Settings, Shading, Stats};
use adit_scene::{Anchor, Camera, Overlay, angles};
use adit_window::Action;
use glam::Vec2;

use crate::picture::{CullMode, room_set, table_index};

/// How much of the shown frame time is the latest frame's.
const SMOOTHING: f32 = 0.1;
const COUNTER_SIZE: f32 = 13.0;
const COUNTER_OFFSET: Vec2 = Vec2::new(10.0, 0.0);

pub(super) struct Views {
    pub(super) settings: Settings,
    pub(super) mode: CullMode,
    frozen: Option<RoomSet>,
    table: Option<Table>,
    shows_counters: bool,
    frame_seconds: f32,
}

impl Views {
    pub(super) fn new(multisample: bool) -> Self {
        let mut settings = Settings::default();
        settings.multisample = multisample;
        let mode = CullMode::Portals;
        Self {
            settings,
            mode,
            frozen: None,
            table: None,
            shows_counters: false,
            frame_seconds: 0.0,
        }
    }

    pub(super) fn enter(&mut self, level: &Level) {
        (self.table, self.frozen) = (Table::stored(level), None);
    }

    pub(super) fn time_frame(&mut self, elapsed: Duration) {
        self.frame_seconds += (elapsed.as_secs_f32() - self.frame_seconds) * SMOOTHING;
    }

    /// Switches a view, and says to what.
    pub(super) fn act(&mut self, action: Action, stats: Option<&Stats>) -> Option<String> {
        let notice;
        match action {
            Action::Counters => {
                self.shows_counters = !self.shows_counters;
                return None;
            }
            Action::Shading => {
                (self.settings.shading, notice) = match self.settings.shading {
                    Shading::Full => (Shading::Lightmap, "Lightmaps only"),
                    Shading::Lightmap => (Shading::Wireframe, "Wireframe"),
                    _ => (Shading::Full, "The full picture"),
                };
            }
            Action::Cull => {
                self.frozen = None;
                (self.mode, notice) = match self.mode {
                    CullMode::Portals if self.table.is_some() => {
                        (CullMode::Pvs, "Drawing the rooms that the BOA calls visible")
                    }
                    CullMode::Portals | CullMode::Pvs => (CullMode::None, "Drawing every room"),
                    CullMode::None => (CullMode::Portals, "Drawing what shows through portals"),
                };
            }
            Action::Freeze if self.frozen.take().is_some() => {
                notice = "Visibility follows the camera"
            }
            Action::Freeze => {
                let visible = self.frozen.insert(stats?.visible.clone());
                return Some(format!("Visibility is frozen; rooms drawn: {}", visible.rooms.len()));
            }
            _ => return None,
        }
        Some(notice.to_owned())
    }

    /// Sets the culling for a camera. Portals say nothing about one that is inside rock.
    pub(super) fn choose_rooms(&mut self, level: &Level, camera: &Camera, is_inside: bool) {
        self.settings.cull = match (&self.frozen, self.mode, &self.table) {
            (Some(frozen), ..) => Cull::Only(frozen.clone()),
            (_, CullMode::Pvs, Some(table)) => {
                let from = table_index(level, camera);
                Cull::Only(room_set(level, |to| to == from || table.visible(from, to)))
            }
            (_, CullMode::Portals, _) if is_inside => Cull::Portals,
            _ => Cull::None,
        };
    }

    pub(super) fn draw_counters(
        &self,
        renderer: &Renderer,
        camera: &Camera,
        overlay: &mut Vec<Overlay>,
    ) {
        if !self.shows_counters {
            return;
        }
        let (stats, level) = (renderer.stats(), renderer.level());
        let milliseconds = |time: Duration| time.as_secs_f32() * 1e3;
        let ([heading, pitch, bank], [x, y, z]) =
            (angles(camera.orientation), camera.position.to_array());
        let frozen = if self.frozen.is_some() { ", frozen" } else { "" };
        let lines = [
            format!(
                "frame  {:.1} ms, {:.0} a second",
                self.frame_seconds * 1e3,
                self.frame_seconds.recip()
            ),
            format!(
                "cpu    {:.2} + {:.2} ms",
                milliseconds(stats.prepare_time),
                milliseconds(stats.submit_time)
            ),
            format!("rooms  {} of {}{frozen}", stats.visible.rooms.len(), level.rooms.count()),
            format!("draws  {}", stats.draw_calls),
            format!("tris   {}, objects {}", stats.triangles, stats.objects),
            camera.room.map_or("in     the open air".into(), |room| format!("in     room {room}")),
            format!("at     {x:.1},{y:.1},{z:.1}"),
            format!("facing {heading:.0},{pitch:.0},{bank:.0}"),
            adit_check::view::face_ahead(level, camera).map_or(
                "sights on no face".into(),
                |(room, face)| {
                    let texture = level.texture_name(level.rooms[room].faces[face].texture);
                    format!(
                        "sights room {room}, face {face}: {}",
                        texture.cloned().unwrap_or_default()
                    )
                },
            ),
        ];
        overlay.extend(panel(Anchor::Left, COUNTER_OFFSET, COUNTER_SIZE, lines.join("\n")));
    }
}
