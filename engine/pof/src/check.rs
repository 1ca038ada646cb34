//! Checks a file: alignment, shield trees, references and the limits of FreeSpace Open.

use std::collections::BTreeSet;
use std::fmt::Display;

use adit_bytes::Result;

use crate::bsp::{Extent, Surface};
use crate::chunk::Content;
use crate::finding::{FindingKind, Report};
use crate::model::{Model, Reading};
use crate::references::References;
use crate::shield::{Shield, Tree, TreeLayout};
use crate::subobject::Subobject;
use crate::text::Text;
use crate::version;

/// What FreeSpace Open can load.
mod most {
    pub(super) const NAME: usize = 31;
    pub(super) const PROPERTIES: usize = 255;
    pub(super) const TEXTURES: usize = 64;
    pub(super) const DETAIL_LEVELS: usize = 8;
    pub(super) const DEBRIS: usize = 32;
    pub(super) const CORNERS: usize = 25;
    pub(super) const VIEWPOINTS: usize = 9;
    pub(super) const FIRING_POINTS: usize = 10;
    pub(super) const INSIGNIA: usize = 6;
    pub(super) const INSIGNIA_VERTICES: usize = 81;
    pub(super) const INSIGNIA_FACES: usize = 128;
    pub(super) const DOCK_POINTS: usize = 2;
}

/// Finds all that is misaligned, broken or odd in a file. One that cannot be read is an error.
pub fn check(bytes: &[u8]) -> Result<Report> {
    let Reading { model, chunk_offsets, report } = Reading::of(bytes, true)?;
    let mut rooted = BTreeSet::new();
    model.descend(model.subobjects().filter(|part| part.parent < 0), |part, _| {
        rooted.insert(part.number)
    });
    let mut checker =
        Checker { model: &model, textures: model.textures().len(), rooted, offset: 0, report };
    let (mut ids, references) = (BTreeSet::new(), References::of(&model));
    // Backwards, since the last chunk of a kind is the one that counts.
    for (chunk, &offset) in model.chunks.iter().zip(&chunk_offsets).rev() {
        checker.offset = offset;
        let content = &chunk.content;
        if matches!(content, Content::Subobject(_) | Content::Unknown(..))
            || ids.insert(content.id())
        {
            checker.content(content);
            for (kind, message) in references.faults(content) {
                checker.add(kind, message);
            }
        } else {
            checker.add(
                FindingKind::Oddity,
                format!("another {} chunk follows this one", content.name()),
            );
        }
    }
    checker.report.findings.sort_by_key(|finding| finding.offset);
    Ok(checker.report)
}

struct Checker<'a> {
    model: &'a Model,

    textures: usize,
    /// The subobjects whose parents lead to a root.
    rooted: BTreeSet<i32>,
    /// Of the chunk being checked.
    offset: usize,
    report: Report,
}

impl Checker<'_> {
    fn add(&mut self, kind: FindingKind, message: String) {
        self.report.add(kind, self.offset, || message);
    }

    fn limit(&mut self, count: usize, limit: usize, what: impl Display) {
        if count > limit {
            self.add(
                FindingKind::EngineLimit,
                format!("{count} {what}; FreeSpace Open takes {limit}"),
            );
        }
    }

    fn name(&mut self, name: &Text) {
        self.limit(
            name.bytes().len(),
            most::NAME,
            format_args!("characters in the name {}", name.quoted()),
        );
    }

    fn properties(&mut self, properties: &Text) {
        self.limit(properties.bytes().len(), most::PROPERTIES, "characters of properties");
    }

    fn content(&mut self, content: &Content) {
        match content {
            Content::Header(header) => {
                self.limit(header.detail_levels.len(), most::DETAIL_LEVELS, "detail levels");
                self.limit(header.debris.len(), most::DEBRIS, "pieces of debris");
            }
            Content::Subobject(part) => self.subobject(part),
            Content::Textures(names) => {
                self.limit(names.len(), most::TEXTURES, "textures");
                names.iter().for_each(|name| self.name(name));
            }
            Content::Shield(shield) => self.shield(shield),
            Content::ShieldTree(layout, tree) => self.tree(*layout, tree),
            _ => self.attachments(content),
        }
    }

    fn attachments(&mut self, content: &Content) {
        match content {
            Content::SpecialPoints(points) => points.iter().for_each(|point| {
                self.name(&point.name);
                self.properties(&point.properties);
            }),
            Content::GunTurrets(turrets) | Content::MissileTurrets(turrets) => {
                turrets.iter().for_each(|turret| {
                    self.limit(
                        turret.firing_points.len(),
                        most::FIRING_POINTS,
                        "firing points on a turret",
                    );
                })
            }
            Content::Docks(docks) => docks.iter().for_each(|dock| {
                self.properties(&dock.properties);
                let points = dock.points.len();
                if points != most::DOCK_POINTS {
                    self.add(
                        FindingKind::EngineLimit,
                        format!("a dock has {points} points; FreeSpace Open expects 2"),
                    );
                }
            }),
            Content::Thrusters(banks) => {
                banks.iter().for_each(|bank| self.properties(&bank.properties))
            }
            Content::GlowBanks(banks) => {
                banks.iter().for_each(|bank| self.properties(&bank.properties))
            }
            Content::Paths(paths) => {
                paths
                    .iter()
                    .flat_map(|path| [&path.name, &path.parent])
                    .for_each(|name| self.name(name));
            }
            Content::Viewpoints(viewpoints) => {
                self.limit(viewpoints.len(), most::VIEWPOINTS, "viewpoints")
            }
            Content::Insignia(all) => {
                self.limit(all.len(), most::INSIGNIA, "insignia");
                for insignia in all {
                    self.limit(
                        insignia.vertices.len(),
                        most::INSIGNIA_VERTICES,
                        "vertices in an insignia",
                    );
                    self.limit(insignia.faces.len(), most::INSIGNIA_FACES, "faces in an insignia");
                }
            }
            _ => {}
        }
    }

    fn subobject(&mut self, part: &Subobject) {
        let (name, bsp) = (part.name.quoted(), &part.bsp);
        self.name(&part.name);
        self.properties(&part.properties);
        if !self.rooted.contains(&part.number) {
            self.add(
                FindingKind::BadReference,
                format!("the parents of subobject {name} loop, or do not exist"),
            );
        }
        if part.reserved > 0 {
            self.add(
                FindingKind::EngineLimit,
                format!("the reserved field of {name} is set; FreeSpace Open refuses that"),
            );
        }
        let corners = bsp.polygons.iter().map(|polygon| polygon.corners.len()).max();
        self.limit(
            corners.unwrap_or(0),
            most::CORNERS,
            format_args!("corners on a polygon of {name}"),
        );
        let missing = bsp.polygons.iter().find_map(|polygon| match polygon.surface {
            Surface::Texture(index) if index as usize >= self.textures => Some(index),
            _ => None,
        });
        if let Some(index) = missing {
            self.add(
                FindingKind::BadReference,
                format!("a polygon of {name} uses texture {index}, which is not listed"),
            );
        }
        let is_new = bsp.splits.iter().any(|split| split.compact)
            || bsp.polygons.iter().any(|polygon| matches!(polygon.extent, Extent::Box(_)));
        if is_new && self.model.version < version::WIDE_POLYGONS {
            self.add(FindingKind::Oddity, format!("{name} has BSP records of version 2300"));
        }
    }

    fn has_chunk(&self, layout: TreeLayout) -> bool {
        self.model.contents().any(|content| content.tree_layout() == Some(layout))
    }

    fn shield(&mut self, shield: &Shield) {
        if let Some(triangle) =
            (0..shield.triangles.len()).find(|&index| shield.corners(index).is_none())
        {
            let message =
                format!("shield triangle {triangle} has a vertex that is missing or not finite");
            self.add(FindingKind::BadReference, message);
        }
        let used = TreeLayout::used_in(self.model.version);
        if !shield.triangles.is_empty() && !self.has_chunk(used) {
            let message = format!(
                "the shield has no {} tree, so each shot tests every triangle",
                used.name()
            );
            self.add(FindingKind::Oddity, message);
        }
    }

    fn tree(&mut self, layout: TreeLayout, tree: &Tree) {
        let (name, twin) = (layout.name(), layout.twin());
        if let Some(fault) = tree.fault(self.model.shield().unwrap_or(&Shield::default())) {
            self.add(FindingKind::BrokenTree, format!("shield tree {name} is broken: {fault}"));
        }
        if layout == TreeLayout::Sldc && !tree.is_packed() {
            let message = "shield tree SLDC is broken for FreeSpace Open: it has gaps, wrong sizes or nodes out of order";
            self.add(FindingKind::BrokenTree, message.into());
        }
        if self.model.version == version::BOTH_TREES && !self.has_chunk(twin) {
            self.add(
                FindingKind::TreesDiffer,
                format!("shield tree {name} lacks its twin {}", twin.name()),
            );
        }
        let other = self.model.shield_tree(twin).filter(|_| layout == TreeLayout::Slc2);
        if let Some(other) = other.filter(|other| !other.same_as(tree)) {
            let node = tree.nodes.iter().zip(&other.nodes).take_while(|(a, b)| a == b).count();
            self.add(
                FindingKind::TreesDiffer,
                format!("shield tree SLC2 differs from its twin SLDC, first at node {node}"),
            );
        }
    }
}
