//! Conversion to an aligned version, with nothing lost.

use std::ops::RangeInclusive;

use adit_bytes::{Error, ErrorKind, Parsed, Place, Result, Warning};

use crate::chunk::{Chunk, Content, HEAD_SIZE};
use crate::field::{ALIGNMENT, is_blank, padding};
use crate::model::Model;
use crate::shield::{Tree, TreeLayout};
use crate::version;

const CONVERTIBLE: RangeInclusive<u32> = version::MASS_BY_AREA..=version::WIDE_TREE_AND_ANGLES;

/// The versions that a model can be converted to. All are written aligned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// SLDC and no weapon angles: for PCS2, retail FreeSpace 2 and FreeSpace Open before 21.4.
    V2117,
    /// Both shield trees, and weapon angles.
    #[default]
    V2118,
    /// SLC2 and weapon angles: for pof-tools.
    V2201,
}

impl Target {
    /// The number in the file.
    pub fn version(self) -> u32 {
        match self {
            Self::V2117 => version::THRUSTER_PROPERTIES,
            Self::V2118 => version::BOTH_TREES,
            Self::V2201 => version::WIDE_TREE_AND_ANGLES,
        }
    }

    fn trees(self) -> &'static [TreeLayout] {
        match self {
            Self::V2117 => &[TreeLayout::Sldc],
            Self::V2118 => &[TreeLayout::Sldc, TreeLayout::Slc2],
            Self::V2201 => &[TreeLayout::Slc2],
        }
    }
}

impl Model {
    /// Aligns the model and makes it the `target` version. A shield without a tree gets one.
    ///
    /// Converting the result again changes nothing. If data would be lost, the error says which.
    pub fn convert(mut self, target: Target) -> Result<Parsed<Self>> {
        if let Some(loss) = self.loss(target) {
            let cause = format!("cannot convert to {}: {loss}", target.version());
            return Err(Error::new(ErrorKind::Unsupported, Place::Whole, cause));
        }
        let mut notes = Vec::new();
        if !self.trailing.is_empty() {
            notes.push(format!(
                "dropped the {} stray bytes after the last chunk",
                self.trailing.len()
            ));
            self.trailing.clear();
        }
        let tree = self.best_tree(&mut notes);
        self.set_tree(tree, target.trees());
        self.chunks.iter_mut().for_each(|chunk| modernise(chunk, &mut notes));
        self.version = target.version();
        let warnings = notes.into_iter().map(|note| Warning::new(Place::Whole, note)).collect();
        Ok(Parsed { value: self, warnings })
    }

    /// Drops SLDC and SLC2, so that [`Model::convert`] builds a new tree.
    pub fn remove_shield_trees(&mut self) {
        self.chunks.retain(|chunk| chunk.content.tree_layout().is_none());
    }

    fn loss(&self, target: Target) -> Option<String> {
        let version = self.version;
        let has_angles = |content: &Content| matches!(content, Content::Guns(weapons) | Content::Missiles(weapons) if weapons.has_angles());
        let has = |test: fn(&Content) -> bool| self.contents().any(test);
        if version < *CONVERTIBLE.start() {
            Some(format!(
                "version {version} derives mass from volume, and later versions would misread it"
            ))
        } else if version > *CONVERTIBLE.end() {
            Some(format!("version {version} is newer, with records and fields that would be lost"))
        } else if !version::has_weapon_angles(target.version()) && has(has_angles) {
            Some("the angles of the weapon points would be lost".into())
        } else if self.trailing.len() >= HEAD_SIZE {
            Some(format!(
                "the {} bytes after the last whole chunk would be lost",
                self.trailing.len()
            ))
        } else if has(|content| matches!(content, Content::BrokenShieldTree(..)))
            && !has(|content| matches!(content, Content::ShieldTree(..)))
        {
            Some("the shield tree is broken, and must be rebuilt".into())
        } else {
            None
        }
    }

    /// The tree that the game would use, or else its twin, or else a new one.
    fn best_tree(&self, notes: &mut Vec<String>) -> Option<Tree> {
        let used = TreeLayout::used_in(self.version);
        let stored = |layout| self.shield_tree(layout).map(|tree| (layout, tree));
        let Some((layout, tree)) = stored(used).or_else(|| stored(used.twin())) else {
            let shield = self.shield().filter(|shield| !shield.triangles.is_empty())?;
            let built = Tree::build(shield);
            if built.is_none() {
                notes.push("the shield has unusable vertices, so no tree was built for it".into());
            }
            return built;
        };
        // Packed once, since a file may hold any number of tree chunks to compare it with.
        let packed = tree.packed(layout);
        for content in self.contents().filter(|content| content.tree_layout().is_some()) {
            let same =
                matches!(content, Content::ShieldTree(_, other) if other.packed(layout) == packed);
            if !same {
                let (replaced, kept) = (content.name(), layout.name());
                notes.push(format!(
                    "{replaced} is broken or differs from {kept}, whose tree replaces it"
                ));
            }
        }
        if let Some(fault) = self.shield().and_then(|shield| tree.fault(shield)) {
            notes.push(format!(
                "the shield tree was kept, though it may let shots through: {fault}"
            ));
        }
        Some(Tree::new(tree.nodes.clone()))
    }

    /// Puts `tree` in the place of the first tree chunk, or after the shield.
    fn set_tree(&mut self, tree: Option<Tree>, layouts: &[TreeLayout]) {
        let Some(tree) = tree else { return };
        let first_tree = self.contents().position(|content| content.tree_layout().is_some());
        let shield =
            self.chunks.iter().rposition(|chunk| matches!(chunk.content, Content::Shield(_)));
        let place = first_tree.or(shield.map(|shield| shield + 1)).unwrap_or(self.chunks.len());
        let chunk = |&layout| Chunk::from(Content::ShieldTree(layout, tree.clone()));
        let mut chunks: Vec<Chunk> = layouts.iter().map(chunk).collect();
        for old in self.chunks.extract_if(.., |chunk| chunk.content.tree_layout().is_some()) {
            if !is_blank(&old.surplus) {
                let heir =
                    layouts.iter().position(|&layout| Some(layout) == old.content.tree_layout());
                chunks[heir.unwrap_or(0)].surplus.extend(old.surplus);
            }
        }
        self.chunks.splice(place..place, chunks);
    }
}

/// Gives a chunk the newer layout and aligns it.
fn modernise(Chunk { content, surplus }: &mut Chunk, notes: &mut Vec<String>) {
    let leftovers =
        content.strings_mut().into_iter().map(|text| usize::from(text.align())).sum::<usize>();
    if leftovers > 0 {
        notes.push(format!(
            "cleared what lay after the closing NUL of {leftovers} strings in {}",
            content.name()
        ));
    }
    let mut odd_bytes = 0;
    match content {
        Content::Header(header) => header.old_layout = false,
        Content::Subobject(part) => {
            part.old_layout = false;
            part.bsp.align();
        }
        Content::Guns(weapons) | Content::Missiles(weapons) if weapons.angles_missing => {
            weapons.angles_missing = false;
            notes.push(format!("repaired the weapon points of {}", content.name()));
        }
        Content::ShieldTree(layout, tree) => odd_bytes = tree.packed_size(*layout),
        Content::Comments(bytes) | Content::Unknown(_, bytes) => odd_bytes = bytes.len(),
        _ => {}
    }
    // Earlier padding is not data, and pof-tools cannot skip it.
    if surplus.len() < ALIGNMENT && is_blank(surplus) {
        surplus.clear();
    }
    surplus.resize(surplus.len() + padding(odd_bytes + surplus.len()), 0);
}
