//! Cutting portals where the walls of two rooms touch.

use adit_level::PortalFlags;

use crate::brush::Brush;
use crate::builder::Builder;
use crate::error::Error;
use crate::material::Material;
use crate::polygon::{Polygon, merge_all};
use crate::surface::{Role, Surface};

/// One portal: its two rooms, and the flags on each side.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub rooms: [usize; 2],
    pub flags: [PortalFlags; 2],
}

/// How two rooms are joined. By default all the wall they share is simply left open.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    panes: [Option<Material>; 2],
    flags: PortalFlags,
    within: Option<Brush>,
    pieces: usize,
}

impl Opening {
    /// Closed on both sides by a drawn face: glass, a grate or a force field, as its texture says.
    pub fn pane(material: impl Into<Material>) -> Self {
        let pane = Some(material.into());
        Self { panes: [pane.clone(), pane], ..Self::default() }
    }

    /// Open from the first room, and closed by a drawn face from the second.
    pub fn one_way(material: impl Into<Material>) -> Self {
        Self { panes: [None, Some(material.into())], ..Self::default() }
    }

    /// Sets more flags on both sides, such as fly-through or blocked.
    #[must_use]
    pub fn flagged(self, flags: PortalFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// Opens only the shared wall that lies in a volume. The rest remains, and can be joined otherwise.
    #[must_use]
    pub fn within(self, volume: Brush) -> Self {
        Self { within: Some(volume), ..self }
    }

    /// Cuts the opening into this many portals in one plane.
    #[must_use]
    pub fn in_pieces(self, pieces: usize) -> Self {
        Self { pieces, ..self }
    }
}

impl Builder {
    /// Opens all the wall that two rooms share: one portal for each convex part of it.
    pub fn join(&mut self, first: usize, second: usize) {
        self.join_with(first, second, &Opening::default());
    }

    /// Like [`join`](Self::join), with glass, in pieces, or in only a part of the shared wall.
    pub fn join_with(&mut self, first: usize, second: usize, opening: &Opening) {
        let mut shared = self.shared_wall(first, second);
        if let Some(volume) = &opening.within {
            let planes = volume.planes();
            shared = shared.iter().filter_map(|part| Some(part.divide(&planes)?.0)).collect();
        }
        if shared.is_empty() || first == second {
            return self.fail(Error::NotTouching(first, second));
        }
        for hole in merge_all(shared, Polygon::merged) {
            let holes = [hole.clone(), hole.flipped()];
            let walls = [self.cut(first, &holes[0]), self.cut(second, &holes[1])];
            let faces = [0, 1].map(|side| match (&opening.panes[side], &walls[side]) {
                (Some(pane), _) => Some(Surface::new(holes[side].clone(), pane, Role::Shell)),
                (None, wall) => wall.clone(),
            });
            let [Some(near), Some(far)] = faces else {
                return self.fail(Error::NotTouching(first, second));
            };
            for piece in pieces(hole, opening.pieces) {
                let role = Role::Portal(self.joints.len());
                self.drafts[second].surfaces.push(Surface { role, ..far.on(piece.flipped()) });
                self.drafts[first].surfaces.push(Surface { role, ..near.on(piece) });
                let flags = opening.panes.each_ref().map(|pane| {
                    if pane.is_some() {
                        opening.flags | PortalFlags::RENDERED
                    } else {
                        opening.flags
                    }
                });
                self.joints.push(Joint { rooms: [first, second], flags });
            }
        }
    }

    /// Joins each room in a list to the next.
    pub fn join_in_turn(&mut self, rooms: &[usize]) {
        rooms.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
    }

    /// The parts of the first room's walls that lie against the second's.
    fn shared_wall(&self, first: usize, second: usize) -> Vec<Polygon> {
        let walls = |room: usize, other: usize| {
            let reach = self.drafts[other].bounds;
            let walls = self.drafts[room].surfaces.iter().filter(|surface| surface.is_plain_wall());
            walls
                .map(|surface| &surface.polygon)
                .filter(move |polygon| polygon.bounds().touches(&reach))
        };
        let backs: Vec<Polygon> = walls(second, first).map(Polygon::flipped).collect();
        let pairs = walls(first, second).flat_map(|wall| {
            backs.iter().filter(|back| wall.is_flush_with(back)).map(move |back| (wall, back))
        });
        pairs.filter_map(|(wall, back)| Some(wall.divide(&back.fences())?.0)).collect()
    }

    /// Cuts a hole out of a room's walls, and returns a wall that was there, as an undrawn face.
    fn cut(&mut self, room: usize, hole: &Polygon) -> Option<Surface> {
        let surfaces = &mut self.drafts[room].surfaces;
        let fences = hole.fences();
        let (mut removed, mut remains) = (None, Vec::new());
        surfaces.retain(|wall| {
            let is_in_plane = wall.is_plain_wall() && wall.polygon.is_flush_with(hole);
            let Some((_, rest)) = is_in_plane.then(|| wall.polygon.divide(&fences)).flatten()
            else {
                return true;
            };
            remains.extend(rest.into_iter().map(|part| wall.on(part)));
            removed = Some(Surface::new(
                hole.clone(),
                &Material::new(wall.material.texture()).unlit().shadowless(),
                Role::Shell,
            ));
            false
        });
        surfaces.extend(merge_all(remains, Surface::merged));
        removed
    }
}

fn pieces(hole: Polygon, count: usize) -> Vec<Polygon> {
    let share = count / 2;
    match (count > 1).then(|| hole.cut_across(share as f64 / count as f64)).flatten() {
        Some((more, fewer)) => [pieces(fewer, share), pieces(more, count - share)].concat(),
        None => vec![hole],
    }
}
