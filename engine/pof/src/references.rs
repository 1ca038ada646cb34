//! What the chunks say about each other, and numbers that are none.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::chunk::Content;
use crate::finding::FindingKind::{self, BadReference, NotFinite, Oddity};
use crate::header::Header;
use crate::model::Model;
use crate::parts::{Dock, Glow, Turret};
use crate::subobject::Subobject;
use crate::text::Text;

/// What there is to refer to.
pub(crate) struct References {
    /// By subobject.
    parents: BTreeMap<i32, i32>,
    /// Of subobjects and special points, as [`plain`] gives them.
    part_names: BTreeSet<String>,
    point_names: BTreeSet<String>,
    /// The base of each gun turret, by its arm.
    gun_bases: BTreeMap<i32, i32>,
    /// The paths that docks use.
    dock_paths: BTreeSet<i32>,
    paths: usize,
    detail_levels: usize,
}

#[derive(Default)]
struct Faults(Vec<(FindingKind, String)>);

impl Faults {
    fn index(&mut self, kind: FindingKind, user: &str, what: &str, index: i32, count: usize) {
        if !usize::try_from(index).is_ok_and(|index| index < count) {
            self.0.push((kind, format!("{user} names {what} {index}, which does not exist")));
        }
    }

    fn finite(&mut self, kind: FindingKind, what: &str, vectors: impl IntoIterator<Item = Vec3>) {
        if !vectors.into_iter().all(Vec3::is_finite) {
            self.0.push((kind, format!("{what} is not a finite number (NaN or infinity)")));
        }
    }

    fn points(&mut self, user: &str, vectors: impl IntoIterator<Item = Vec3>) {
        self.finite(NotFinite, &format!("a coordinate of {user}"), vectors);
    }

    fn glows(&mut self, user: &str, glows: &[Glow]) {
        self.points(user, glows.iter().flat_map(|it| [it.position, Vec3::splat(it.radius)]));
        self.finite(Oddity, &format!("a normal of {user}"), glows.iter().map(|glow| glow.normal));
    }
}

/// Each item, with its name for messages.
fn numbered<'a, T>(noun: &'a str, items: &'a [T]) -> impl Iterator<Item = (String, &'a T)> {
    items.iter().enumerate().map(move |(index, item)| (format!("{noun} {index}"), item))
}

/// A name as it is compared: in lower case, and without one leading `$`.
fn plain(name: &str) -> String {
    name.strip_prefix('$').unwrap_or(name).to_lowercase()
}

fn plain_text(name: &Text) -> String {
    plain(&String::from_utf8_lossy(name.bytes()))
}

/// The value of one of the properties, in lower case.
fn property(properties: &Text, key: &str) -> Option<String> {
    let properties = String::from_utf8_lossy(properties.bytes()).to_lowercase();
    let rest = properties.split_once(key)?.1.trim_start_matches([' ', '\t', '=', ':']);
    Some(rest.split(char::is_control).next()?.trim_end().to_owned())
}

impl References {
    /// Stands for no subobject.
    const NONE: i32 = -1;

    pub(crate) fn of(model: &Model) -> Self {
        let paths = model
            .contents()
            .rev()
            .find_map(|it| if let Content::Paths(all) = it { Some(all.len()) } else { None });
        let mut references = Self {
            part_names: model.subobjects().map(|part| plain_text(&part.name)).collect(),
            point_names: BTreeSet::new(),
            gun_bases: BTreeMap::new(),
            dock_paths: BTreeSet::new(),
            parents: model.subobjects().map(|part| (part.number, part.parent)).collect(),
            paths: paths.unwrap_or(0),
            detail_levels: model.header().map_or(0, |header| header.detail_levels.len()),
        };
        for content in model.contents() {
            match content {
                Content::SpecialPoints(all) => {
                    references.point_names = all.iter().map(|it| plain_text(&it.name)).collect()
                }
                Content::GunTurrets(all) => {
                    references.gun_bases = all.iter().map(|it| (it.barrel, it.base)).collect()
                }
                Content::Docks(all) => {
                    references.dock_paths = all.iter().flat_map(|it| &it.paths).copied().collect()
                }
                _ => {}
            }
        }
        references
    }

    pub(crate) fn faults(&self, content: &Content) -> Vec<(FindingKind, String)> {
        let mut faults = Faults::default();
        match content {
            Content::Header(header) => self.header(&mut faults, header),
            Content::Subobject(part) => subobject(&mut faults, part),
            Content::GunTurrets(all) | Content::MissileTurrets(all) => {
                let (mut arms, is_gun) =
                    (BTreeSet::new(), matches!(content, Content::GunTurrets(_)));
                for (user, turret) in numbered("turret", all) {
                    self.turret(&mut faults, &user, turret);
                    // One turret may be listed for both guns and missiles.
                    let gun_base = self.gun_bases.get(&turret.barrel).filter(|_| !is_gun);
                    if !arms.insert(turret.barrel) || gun_base.is_some_and(|&it| it != turret.base)
                    {
                        let message = format!(
                            "the arm of {user}, subobject {}, belongs to another turret too",
                            turret.barrel
                        );
                        faults.0.push((BadReference, message));
                    }
                }
            }
            Content::Docks(docks) => self.docks(&mut faults, docks),
            Content::Guns(weapons) | Content::Missiles(weapons) => {
                for (user, bank) in numbered("weapon bank", &weapons.banks) {
                    faults.points(
                        &user,
                        bank.iter()
                            .flat_map(|it| [it.position, it.direction, Vec3::splat(it.angle)]),
                    );
                }
            }
            Content::SpecialPoints(all) => {
                for (user, point) in numbered("special point", all) {
                    faults.points(&user, [point.position, Vec3::splat(point.radius)]);
                }
            }
            Content::Thrusters(all) => {
                for (user, thruster) in numbered("thruster", all) {
                    faults.glows(&user, &thruster.glows);
                    let engine = property(&thruster.properties, "$engine_subsystem");
                    self.subsystem(
                        &mut faults,
                        &user,
                        "engine subsystem",
                        &engine.unwrap_or_default(),
                    );
                }
            }
            Content::GlowBanks(all) => {
                for (user, bank) in numbered("glow bank", all) {
                    self.carrier(&mut faults, &user, bank.subobject);
                    faults.index(
                        Oddity,
                        &user,
                        "detail level",
                        bank.detail_level,
                        self.detail_levels,
                    );
                    faults.glows(&user, &bank.glows);
                }
            }
            Content::Viewpoints(all) => {
                for (user, eye) in numbered("eye point", all) {
                    self.carrier(&mut faults, &user, eye.subobject);
                    faults.points(&user, [eye.position, eye.direction]);
                }
            }
            Content::Paths(all) => {
                for (index, (user, path)) in (0..).zip(numbered("path", all)) {
                    // The paths of docks and fighter bays need no parent.
                    if !self.dock_paths.contains(&index)
                        && !plain_text(&path.name).starts_with("bay")
                    {
                        let parent = String::from_utf8_lossy(path.parent.bytes());
                        self.subsystem(&mut faults, &user, "parent", &parent);
                    }
                    let turrets = path.points.iter().flat_map(|point| &point.turrets);
                    turrets.for_each(|&turret| self.subobject(&mut faults, &user, turret));
                    faults.points(
                        &user,
                        path.points.iter().flat_map(|it| [it.position, Vec3::splat(it.radius)]),
                    );
                }
            }
            Content::Insignia(all) => {
                for (user, insignia) in numbered("insignia", all) {
                    faults.index(
                        Oddity,
                        &user,
                        "detail level",
                        insignia.detail_level,
                        self.detail_levels,
                    );
                    if let Some(last) =
                        insignia.faces.as_flattened().iter().map(|it| it.vertex).max()
                    {
                        faults.index(
                            BadReference,
                            &user,
                            "vertex",
                            last.cast_signed(),
                            insignia.vertices.len(),
                        );
                    }
                    faults
                        .points(&user, insignia.vertices.iter().copied().chain([insignia.offset]));
                }
            }
            Content::Shield(shield) => {
                let neighbours = shield.triangles.iter().flat_map(|triangle| triangle.neighbours);
                if let Some(last) = neighbours.max() {
                    faults.index(
                        Oddity,
                        "a shield triangle",
                        "neighbour",
                        last,
                        shield.triangles.len(),
                    );
                }
            }
            Content::VisualCentre(centre) => faults.points("the visual centre", [*centre]),
            _ => {}
        }
        faults.0
    }

    fn subobject(&self, faults: &mut Faults, user: &str, number: i32) {
        faults.index(BadReference, user, "subobject", number, self.parents.len());
    }

    /// A subobject or special point that is given by its name, if one is given.
    fn subsystem(&self, faults: &mut Faults, user: &str, what: &str, name: &str) {
        if !self.point_names.contains(&plain(name)) {
            self.named_part(faults, user, what, name);
        }
    }

    fn named_part(&self, faults: &mut Faults, user: &str, what: &str, name: &str) {
        if !name.is_empty() && !self.part_names.contains(&plain(name)) {
            faults
                .0
                .push((Oddity, format!("{user} names the {what} {name:?}, which does not exist")));
        }
    }

    fn carrier(&self, faults: &mut Faults, user: &str, number: i32) {
        if number != Self::NONE {
            self.subobject(faults, user, number);
        }
    }

    fn header(&self, faults: &mut Faults, header: &Header) {
        for &number in header.detail_levels.iter().chain(&header.debris) {
            self.subobject(faults, "the header", number);
        }
        // Published fields of debris have none.
        if header.detail_levels.is_empty() && !self.parents.is_empty() {
            faults.0.push((Oddity, "the header lists no detail levels".into()));
        }
        for (level, root) in header.detail_levels.iter().enumerate() {
            if let Some(parent) = self.parents.get(root).filter(|&&parent| parent >= 0) {
                let message = format!(
                    "the root of detail level {level}, subobject {root}, hangs from subobject {parent}"
                );
                faults.0.push((BadReference, message));
            }
        }
        let finest: BTreeSet<_> = header.detail_levels.iter().collect();
        for number in header.debris.iter().filter(|number| finest.contains(number)) {
            faults.0.push((
                BadReference,
                format!("subobject {number} is both debris and a detail level"),
            ));
        }
        let sizes = Vec3::new(header.radius, header.mass, 0.0);
        faults.points(
            "the header",
            [sizes, header.bounds.min, header.bounds.max, header.centre_of_mass],
        );
        faults.finite(Oddity, "the moment of inertia", header.inverse_inertia);
    }

    fn turret(&self, faults: &mut Faults, user: &str, turret: &Turret) {
        const DEEPEST: usize = 64;
        let Turret { base, barrel, .. } = *turret;
        self.subobject(faults, &format!("the base of {user}"), base);
        self.subobject(faults, &format!("the barrel of {user}"), barrel);
        let mut above = std::iter::successors(Some(barrel), |part| self.parents.get(part).copied())
            .take(DEEPEST);
        if [base, barrel].iter().all(|it| self.parents.contains_key(it))
            && !above.any(|it| it == base)
        {
            let message = format!(
                "the arm of {user}, subobject {barrel}, does not hang from its base, subobject {base}"
            );
            faults.0.push((BadReference, message));
        }
        faults.points(user, turret.firing_points.iter().copied().chain([turret.normal]));
    }

    fn docks(&self, faults: &mut Faults, docks: &[Dock]) {
        let mut names = BTreeSet::new();
        for (user, dock) in numbered("dock", docks) {
            dock.paths
                .iter()
                .for_each(|&path| faults.index(BadReference, &user, "path", path, self.paths));
            faults.points(&user, dock.points.iter().flat_map(|it| [it.position, it.normal]));
            let parent = property(&dock.properties, "$parent_submodel");
            self.named_part(faults, &user, "parent submodel", &parent.unwrap_or_default());
            if let Some(name) = property(&dock.properties, "$name")
                && !names.insert(name.clone())
            {
                faults.0.push((BadReference, format!("{user} has the duplicate name {name:?}")));
            }
        }
    }
}

fn subobject(faults: &mut Faults, part: &Subobject) {
    let (user, bsp) = (format!("subobject {}", part.name.quoted()), &part.bsp);
    faults.finite(
        NotFinite,
        &format!("a vertex of {user}"),
        bsp.vertices.iter().map(|it| it.position),
    );
    faults.points(&user, [part.offset, Vec3::splat(part.radius)]);
    // The box around nothing may be infinite.
    faults.finite(
        if bsp.polygons.is_empty() { Oddity } else { NotFinite },
        &format!("the box or centre of {user}"),
        [part.centre, part.bounds.min, part.bounds.max],
    );
    let normals = bsp.normals.iter().copied().chain(bsp.polygons.iter().map(|it| it.normal));
    faults.finite(Oddity, &format!("a normal of {user}"), normals);
    faults.finite(
        Oddity,
        &format!("a texture coordinate of {user}"),
        bsp.corners.iter().map(|it| it.uv.extend(0.0)),
    );
}
