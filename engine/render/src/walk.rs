//! Portal traversal: which rooms can be seen, and through which rectangles of the screen.
//!
//! The game enters a room once for every path to it, which takes exponential time in halls with
//! many portals. Here a room is entered again only with a window that no earlier one contains.
//! That finds the same faces, as a smaller window never shows anything that a larger one hides.
//! The BOA plays no part.

use std::ops::Range;

use adit_level::{Bounds, Room};
use adit_scene::Scene;
use glam::{Vec3, Vec4};

use crate::materials::{Materials, Traits};
use crate::stage::Stage;
use crate::stage::shapes::{FaceShape, Opening, portal_is_drawn};
use crate::view::{View, Window};

/// The most windows kept for a room. One more merges them all into the rectangle around them.
pub(crate) const MAX_WINDOWS: usize = 16;
/// After so many visits, every further room is seen whole, which ends the walk quickly.
const MAX_VISITS: usize = 20_000;
/// An eye this close to a portal looks through it in every direction, from either side.
const IN_THE_PORTAL: f32 = 0.5;

/// What a walk looks at.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) materials: &'a Materials,
    pub(crate) scene: &'a Scene,
    pub(crate) view: &'a View,
    /// Door rooms that nothing can be seen through.
    pub(crate) shut: &'a [usize],
    /// How far one sees outdoors, or `None` if the outdoors is left out.
    pub(crate) view_distance: Option<f32>,
}

/// How one room is seen.
#[derive(Clone, Default)]
pub(crate) struct Sight {
    pub(crate) windows: Vec<Window>,
    /// The plane of the portal by which the view enters, facing into the room.
    pub(crate) entry: Option<Vec4>,
    /// Where the windows of its openings are in [`Walk::openings`].
    openings: Option<Range<usize>>,
}

impl Sight {
    fn forget(&mut self) {
        self.windows.clear();
        (self.entry, self.openings) = (None, None);
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// `None` is the outdoors.
    room: Option<usize>,
    window: Window,
    /// The visit that led to this one.
    from: Option<usize>,
}

/// The outcome of a walk. It keeps its memory from frame to frame.
#[derive(Default)]
pub(crate) struct Walk {
    /// The rooms reached, nearest first.
    pub(crate) rooms: Vec<usize>,
    /// By room number.
    pub(crate) sights: Vec<Sight>,
    pub(crate) outdoors: Vec<Window>,
    visits: Vec<Visit>,
    openings: Vec<Window>,
    polygons: [Vec<Vec3>; 2],
}

impl Walk {
    pub(crate) fn run(&mut self, survey: Survey<'_>, start: Option<usize>, window: Window) {
        self.sights.resize_with(survey.stage.rooms.len(), Sight::default);
        for room in self.rooms.drain(..) {
            self.sights[room].forget();
        }
        self.outdoors.clear();
        self.visits.clear();
        self.openings.clear();

        self.enter(Visit { room: start, window, from: None });
        let mut next = 0;
        while let Some(&Visit { room, window, .. }) = self.visits.get(next) {
            match room {
                Some(room) if Some(room) != start && survey.shut.contains(&room) => {}
                Some(room) => self.look_around(survey, room, window, next),
                None => self.look_outdoors(survey, window, next),
            }
            next += 1;
        }
    }

    /// Keeps the rooms that are `listed` and drops the others. Those that are `whole` are seen
    /// through the whole screen, whether or not the walk reached them.
    pub(crate) fn overrule(
        &mut self,
        listed: impl Fn(usize) -> bool,
        whole: impl Fn(usize, bool) -> bool,
    ) {
        // The walk's rooms stay first, so that ties in depth fall the same way in every mode.
        for (room, sight) in self.sights.iter_mut().enumerate() {
            let reached = !sight.windows.is_empty();
            if !listed(room) {
                sight.forget();
            } else if whole(room, reached) {
                self.rooms.extend((!reached).then_some(room));
                sight.windows.clear();
                sight.windows.push(Window::FULL);
            }
        }
        self.rooms.retain(|&room| !self.sights[room].windows.is_empty());
    }

    fn enter(&mut self, mut visit: Visit) {
        let windows = match visit.room {
            Some(room) => &mut self.sights[room].windows,
            None => &mut self.outdoors,
        };
        if windows.iter().any(|known| known.contains(visit.window)) {
            return;
        }
        if self.visits.len() >= MAX_VISITS {
            visit.window = Window::FULL;
        }
        self.rooms.extend(visit.room.filter(|_| windows.is_empty()));
        windows.retain(|&known| !visit.window.contains(known));
        if windows.len() == MAX_WINDOWS {
            visit.window = windows.drain(..).fold(visit.window, Window::union);
        }
        windows.push(visit.window);
        self.visits.push(visit);
    }

    fn look_outdoors(&mut self, survey: Survey<'_>, window: Window, from: usize) {
        let Some(view_distance) = survey.view_distance else { return };
        for &room in &survey.stage.external_rooms {
            let bounds = survey.stage.rooms[room].bounds;
            if survey.view.nearest_depth(bounds) < view_distance
                && survey.view.may_see_box(window, bounds)
            {
                self.enter(Visit { room: Some(room), window, from: Some(from) });
            }
        }
    }

    fn look_around(&mut self, survey: Survey<'_>, number: usize, window: Window, from: usize) {
        let openings = &survey.stage.rooms[number].openings;
        let known = self.sights[number].openings.clone().unwrap_or_else(|| {
            let first = self.openings.len();
            for opening in openings {
                let window = survey.window_of(number, opening, &mut self.polygons);
                self.openings.push(window);
            }
            first..self.openings.len()
        });
        self.sights[number].openings = Some(known.clone());
        for (opening, index) in openings.iter().zip(known) {
            let window = window.intersection(self.openings[index]);
            if window.is_empty() {
                continue;
            }
            let external = survey.stage.level.rooms[opening.into].is_external();
            if external && survey.view_distance.is_none() {
                continue;
            }
            self.note_entry(survey, number, opening, from);
            self.enter(Visit { room: Some(opening.into), window, from: Some(from) });
            if external {
                self.enter(Visit { room: None, window, from: Some(from) });
            }
        }
    }

    /// Keeps the farthest of the planes by which a room is entered, for its fog.
    fn note_entry(&mut self, survey: Survey<'_>, number: usize, opening: &Opening, from: usize) {
        if crate::frame::fog_of(survey.scene, &survey.stage.level, opening.into).is_none() {
            return;
        }
        let mut path = std::iter::successors(Some(from), |&visit| self.visits[visit].from);
        if path.any(|visit| self.visits[visit].room == Some(opening.into)) {
            return;
        }
        let eye = survey.view.eye.extend(1.0);
        let entry = &mut self.sights[opening.into].entry;
        for &portal in &opening.portals {
            let face = survey.stage.level.rooms[number].portals[portal].face;
            let plane = -survey.stage.rooms[number].faces[face].plane;
            if entry.is_none_or(|known| plane.dot(eye) < known.dot(eye)) {
                *entry = Some(plane);
            }
        }
    }
}

impl Survey<'_> {
    /// The rectangle of the screen through which an opening is seen.
    fn window_of(&self, number: usize, opening: &Opening, polygons: &mut [Vec<Vec3>; 2]) -> Window {
        let rooms = &self.stage.level.rooms;
        let room = &rooms[number];
        // A door in an outside wall may stand out of its frame.
        let outer_door = room.is_external() && rooms[opening.into].door.is_some();
        let mut window = Window::EMPTY;
        for &portal in &opening.portals {
            let index = room.portals[portal].face;
            let face = &self.stage.rooms[number].faces[index];
            let blocked = portal_is_drawn(self.scene, number, room, portal)
                && !self.materials[face.material].is(Traits::SEE_THROUGH);
            if blocked || face.corners.is_empty() {
                continue;
            }
            if outer_door || self.eye_is_in(room, index, face) {
                return Window::FULL;
            }
            if face.distance(self.view.eye) > 0.0 {
                let points = room.points(&room.faces[index]);
                window = window.union(self.view.window_around(points, polygons));
            }
        }
        window
    }

    fn eye_is_in(&self, room: &Room, index: usize, face: &FaceShape) -> bool {
        let eye = self.view.eye;
        face.distance(eye).abs() < IN_THE_PORTAL
            && Bounds::around(room.points(&room.faces[index])).grown(IN_THE_PORTAL).contains(eye)
    }
}
