//! The shape of one room, made by carving and filling convex volumes in turn.

use glam::{Vec2, Vec3};

use crate::brush::Brush;
use crate::material::{Finish, Material};
use crate::math::{Bounds, Plane, Pose};
use crate::polygon::{Polygon, merge_all};
use crate::surface::{Role, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Matter {
    Air,
    Rock,
}

#[derive(Clone, Debug)]
struct Volume {
    matter: Matter,
    planes: Vec<Plane>,
    bounds: Bounds,
    /// Facing the air.
    surfaces: Vec<Surface>,
}

/// The walls of a room. Where volumes overlap the later one wins, and hidden faces are left out.
#[derive(Clone, Debug)]
pub struct Shape {
    surroundings: Matter,
    volumes: Vec<Volume>,
    /// Walls within these planes get another finish, or with none are left out.
    paint: Vec<(Vec<Plane>, Option<Finish>)>,
    loose: Vec<Surface>,
    pose: Pose,
    /// The first piece of unusable input, which the builder reports.
    pub(crate) fault: Option<&'static str>,
}

impl Shape {
    /// Nothing but rock, to carve a room from or to list a room's faces in.
    pub fn rock() -> Self {
        Self {
            surroundings: Matter::Rock,
            volumes: Vec::new(),
            paint: Vec::new(),
            loose: Vec::new(),
            pose: Pose::default(),
            fault: None,
        }
    }

    /// Nothing but air, to fill a building into. It becomes an external room.
    pub fn open_air() -> Self {
        Self { surroundings: Matter::Air, ..Self::rock() }
    }

    /// A box room between two opposite corners.
    pub fn cuboid(one: Vec3, other: Vec3, finish: impl Into<Finish>) -> Self {
        Self::rock().carve(Brush::cuboid(one, other), finish)
    }

    /// A room on a floor plan of (x, z) points, which need not be convex but must not cross itself.
    pub fn extruded(plan: &[Vec2], floor: f32, ceiling: f32, finish: impl Into<Finish>) -> Self {
        let finish = finish.into();
        match triangles(plan) {
            Some(triangles) => triangles.iter().fold(Self::rock(), |shape, triangle| {
                shape.carve(Brush::prism(triangle, floor, ceiling), &finish)
            }),
            None => Self::rock().faulty("a floor plan that crosses itself or has no area"),
        }
    }

    /// Turns a volume into air.
    #[must_use]
    pub fn carve(self, brush: Brush, finish: impl Into<Finish>) -> Self {
        self.with_volume(Matter::Air, &brush, &finish.into())
    }

    /// Turns a volume into rock: a pillar, a ledge, a lamp.
    #[must_use]
    pub fn fill(self, brush: Brush, finish: impl Into<Finish>) -> Self {
        self.with_volume(Matter::Rock, &brush, &finish.into())
    }

    /// Gives another finish to whatever walls lie in a volume, once all carving and filling is done.
    #[must_use]
    pub fn paint(self, brush: Brush, finish: impl Into<Finish>) -> Self {
        self.with_paint(&brush, Some(finish.into()))
    }

    /// Leaves out the walls that lie in a volume, as at the back of a building that a tunnel runs into.
    #[must_use]
    pub fn omit(self, brush: Brush) -> Self {
        self.with_paint(&brush, None)
    }

    fn with_paint(mut self, brush: &Brush, finish: Option<Finish>) -> Self {
        if !brush.has_volume() {
            return self.faulty(FLAT_BRUSH);
        }
        self.paint.push((brush.planes(), finish));
        self
    }

    /// Adds one face of the shell just as given, clockwise seen from the air. Closing the shell is up to the caller.
    #[must_use]
    pub fn wall(self, corners: &[Vec3], material: impl Into<Material>) -> Self {
        self.with_face(corners, &material.into(), Role::Shell)
    }

    /// Adds a one-sided face that is no part of the shell, clockwise seen from its front.
    #[must_use]
    pub fn panel(self, corners: &[Vec3], material: impl Into<Material>) -> Self {
        self.with_face(corners, &material.into(), Role::FreeStanding)
    }

    /// Adds a [`panel`](Self::panel) that is seen from both sides.
    #[must_use]
    pub fn sheet(self, corners: &[Vec3], material: impl Into<Material>) -> Self {
        let material = material.into();
        let reversed: Vec<Vec3> = corners.iter().rev().copied().collect();
        self.panel(corners, &material).panel(&reversed, &material)
    }

    /// Turns and moves the finished shape, textures and all.
    #[must_use]
    pub fn placed(self, pose: impl Into<Pose>) -> Self {
        Self { pose: pose.into().then(self.pose), ..self }
    }

    /// The faces of the shape, for use outside a level, as in a model.
    pub fn facets(&self) -> Vec<Facet> {
        let facet = |surface: &Surface| Facet {
            corners: surface
                .polygon
                .corners
                .iter()
                .map(|&corner| (corner.as_vec3(), surface.texture_map()(corner)))
                .collect(),
            normal: surface.polygon.plane.normal.as_vec3(),
            material: surface.material.clone(),
        };
        self.surfaces().iter().map(facet).collect()
    }

    pub(crate) fn is_building(&self) -> bool {
        self.surroundings == Matter::Air
    }

    pub(crate) fn surfaces(&self) -> Vec<Surface> {
        let exposed = (0..self.volumes.len()).flat_map(|index| {
            self.volumes[index].surfaces.iter().flat_map(move |surface| {
                merge_all(self.exposed_parts(index, &surface.polygon), Polygon::merged)
                    .into_iter()
                    .map(|part| surface.on(part))
            })
        });
        let shell = merge_all(exposed.collect(), Surface::merged);
        let painted = self
            .paint
            .iter()
            .fold(shell, |shell, (planes, finish)| painted(shell, planes, finish.as_ref()));
        painted.iter().chain(&self.loose).map(|surface| surface.placed(&self.pose)).collect()
    }

    /// The parts of a side of volume `index` that still have air before them and rock behind.
    fn exposed_parts(&self, index: usize, side: &Polygon) -> Vec<Polygon> {
        let matter = self.volumes[index].matter;
        let outward = if matter == Matter::Air { -side.plane.normal } else { side.plane.normal };
        let bounds = side.bounds();
        let (mut undecided, mut exposed) = (vec![side.clone()], Vec::new());
        for (other_index, other) in self.volumes.iter().enumerate().rev() {
            let is_earlier = other_index < index;
            let ends_flush = || {
                other
                    .planes
                    .iter()
                    .any(|plane| plane.normal.dot(outward) > 0.0 && side.lies_in(plane))
            };
            if other_index == index
                || !other.bounds.touches(&bounds)
                || (is_earlier && ends_flush())
            {
                continue;
            }
            for part in std::mem::take(&mut undecided) {
                let Some((covered, rest)) = part.divide(&other.planes) else {
                    undecided.push(part);
                    continue;
                };
                undecided.extend(rest);
                if is_earlier && other.matter != matter {
                    exposed.push(covered);
                }
            }
        }
        if self.surroundings != matter {
            exposed.append(&mut undecided);
        }
        exposed
    }

    fn with_volume(mut self, matter: Matter, brush: &Brush, finish: &Finish) -> Self {
        if !brush.has_volume() {
            return self.faulty(FLAT_BRUSH);
        }
        let surfaces = brush.sides.iter().map(|side| {
            let polygon = if matter == Matter::Air { side.flipped() } else { side.clone() };
            let material = finish.facing(polygon.plane.normal);
            Surface::new(polygon, material, Role::Shell)
        });
        self.volumes.push(Volume {
            matter,
            planes: brush.planes(),
            bounds: brush.bounds(),
            surfaces: surfaces.collect(),
        });
        self
    }

    fn with_face(mut self, corners: &[Vec3], material: &Material, role: Role) -> Self {
        match convex_polygon(corners) {
            Some(polygon) => self.loose.push(Surface::new(polygon, material, role)),
            None => return self.faulty(BAD_FACE),
        }
        self
    }

    fn faulty(mut self, fault: &'static str) -> Self {
        self.fault.get_or_insert(fault);
        self
    }
}

const FLAT_BRUSH: &str = "a brush with no volume";
pub(crate) const BAD_FACE: &str = "a face that is not convex or has no area";

pub(crate) fn convex_polygon(corners: &[Vec3]) -> Option<Polygon> {
    Polygon::new(corners.iter().map(|corner| corner.as_dvec3()).collect())
        .filter(Polygon::is_convex)
}

/// One convex face of a [`Shape`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facet {
    /// Position and texture coordinates of each corner, clockwise seen from the front.
    pub corners: Vec<(Vec3, Vec2)>,
    /// The way it faces.
    pub normal: Vec3,
    /// What it is made of.
    pub material: Material,
}

fn painted(shell: Vec<Surface>, planes: &[Plane], finish: Option<&Finish>) -> Vec<Surface> {
    let (mut kept, mut covered) = (Vec::new(), Vec::new());
    for surface in shell {
        match surface.polygon.divide(planes) {
            Some((inside, rest)) => {
                covered.push(inside);
                kept.extend(
                    merge_all(rest, Polygon::merged).into_iter().map(|part| surface.on(part)),
                );
            }
            None => kept.push(surface),
        }
    }
    let Some(finish) = finish else { return kept };
    for polygon in merge_all(covered, Polygon::merged) {
        let material = finish.facing(polygon.plane.normal);
        kept.push(Surface::new(polygon, material, Role::Shell));
    }
    kept
}

/// Cuts a simple polygon of either winding into triangles, by clipping ears.
fn triangles(plan: &[Vec2]) -> Option<Vec<[Vec2; 3]>> {
    let mut left = plan.to_vec();
    let twice_area: f32 = plan
        .iter()
        .zip(plan.iter().cycle().skip(1))
        .map(|(a, b)| (*a - plan[0]).perp_dot(*b - plan[0]))
        .sum();
    if twice_area < 0.0 {
        left.reverse();
    }
    let turn = |a: Vec2, b: Vec2, c: Vec2| (b - a).perp_dot(c - b);
    let mut triangles = Vec::new();
    while left.len() >= 3 {
        let corner = |index: usize| [0, 1, 2].map(|step| left[(index + step) % left.len()]);
        let ear = (0..left.len()).find(|&index| {
            let [a, b, c] = corner(index);
            let holds = |&point: &Vec2| {
                ![a, b, c].contains(&point)
                    && [(a, b), (b, c), (c, a)]
                        .iter()
                        .all(|&(from, to)| turn(from, to, point) >= 0.0)
            };
            turn(a, b, c) == 0.0 || (turn(a, b, c) > 0.0 && !left.iter().any(holds))
        })?;
        let [a, b, c] = corner(ear);
        if turn(a, b, c) > 0.0 {
            triangles.push([a, b, c]);
        }
        left.remove((ear + 1) % left.len());
    }
    (!triangles.is_empty()).then_some(triangles)
}
