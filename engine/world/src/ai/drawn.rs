//! Which AIs are in the pilot's view. The game asks its renderer; the world works it out for
//! itself, so that play is the same in any window or none.

use adit_formats::table::DoorFlags;
use adit_level::PortalFlags;
use glam::{Vec2, Vec3};

use super::{BARELY_AWARE, Notice};
use crate::space::{Area, Opening};
use crate::{Object, Pose, World};

/// The tangents of half the view's width and height.
const HALF_VIEW: Vec2 = Vec2::new(0.97, 0.55);
/// What is nearer than this may cover any part of the view.
const NEAR: f32 = 0.1;
/// Bounds the work in a level whose portals all show one another.
const MOST_VISITS: usize = 2000;

/// A rectangle of the view, in tangents.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    low: Vec2,
    high: Vec2,
}

impl Window {
    /// The part of it in which some points, in the camera's frame, may be seen.
    fn showing(self, points: impl Iterator<Item = Vec3>) -> Option<Self> {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (mut ahead, mut behind) = (false, false);
        for point in points {
            (ahead, behind) = (ahead || point.z > 0.0, behind || point.z < NEAR);
            let projected = point.truncate() / point.z.max(NEAR);
            (low, high) = (low.min(projected), high.max(projected));
        }
        let part = Self { low: low.max(self.low), high: high.min(self.high) };
        let part = if behind { self } else { part };
        (ahead && part.low.cmple(part.high).all()).then_some(part)
    }

    fn shows_sphere(self, centre: Vec3, radius: f32) -> bool {
        let inside = |offset: Vec2, slope: Vec2| {
            let slant = (slope * slope + 1.0).map(f32::sqrt);
            offset.cmpge(slant * -radius).all()
        };
        centre.z > -radius
            && inside(centre.truncate() - self.low * centre.z, self.low)
            && inside(self.high * centre.z - centre.truncate(), self.high)
    }
}

impl World {
    /// Wakes the AIs that are in view.
    pub(crate) fn notice_drawn(&mut self) {
        let mut drawn = std::mem::take(&mut self.robots.drawn);
        drawn.clear();
        if self.objects().any(Object::thinks) {
            let camera = self.camera(1.0);
            let view = Pose::new(camera.position, camera.orientation).inverse();
            for (area, window) in self.areas_in_view(camera.position, view, camera.room) {
                let shows = |object: &&Object| {
                    let centre = view.position + view.orientation * object.position();
                    object.thinks() && !object.hidden && window.shows_sphere(centre, object.radius)
                };
                drawn.extend(self.objects_in(area).filter(shows).map(Object::handle));
            }
        }
        let now = self.time();
        for &handle in &drawn {
            if let Some(ai) = self.mind(handle) {
                ai.drawn_time = now;
                ai.rouse(BARELY_AWARE);
            }
            self.notify(handle, Notice::Drawn, Some(self.player.ship));
        }
        self.robots.drawn = drawn;
    }

    fn areas_in_view(&self, eye: Vec3, view: Pose, start: Area) -> Vec<(Area, Window)> {
        let mut seen = vec![(start, Window { low: -HALF_VIEW, high: HALF_VIEW })];
        let mut waiting = std::collections::VecDeque::from([0]);
        for _ in 0..MOST_VISITS {
            let Some(index) = waiting.pop_front() else { break };
            let (area, window) = seen[index];
            if index > 0 && self.is_blind_door(area) {
                continue;
            }
            for opening in self.fixed.space.openings(area) {
                let facing = opening.pieces.iter().filter(|piece| piece.height(eye) > -NEAR);
                let corners = facing.flat_map(|piece| piece.corners());
                let corners = corners.map(|&corner| view.position + view.orientation * corner);
                let Some(part) = window.showing(corners).filter(|_| !self.is_opaque(opening))
                else {
                    continue;
                };
                let Some(known) = seen.iter().position(|(area, _)| *area == opening.beyond) else {
                    waiting.push_back(seen.len());
                    seen.push((opening.beyond, part));
                    continue;
                };
                let before = seen[known].1;
                let both =
                    Window { low: before.low.min(part.low), high: before.high.max(part.high) };
                if both != before {
                    seen[known].1 = both;
                    waiting.push_back(known);
                }
            }
        }
        seen
    }

    fn is_blind_door(&self, area: Area) -> bool {
        let door = area.and_then(|room| self.door_in(room)).filter(|door| door.opening() == 0.0);
        let page = door.and_then(|door| self.object(door.object?)?.kind.door());
        page.is_some_and(|page| !page.flags.contains(DoorFlags::SEE_THROUGH))
    }

    fn is_opaque(&self, opening: &Opening) -> bool {
        let traits = || self.data().texture_traits(&self.face_texture(opening.room, opening.face)?);
        self.opening_flags(opening).contains(PortalFlags::RENDERED)
            && traits().is_some_and(|traits| !traits.see_through)
    }
}
