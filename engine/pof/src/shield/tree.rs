//! The tree of boxes over a shield, and its two stored forms.

use adit_bytes::{Error, ErrorKind, Reader, Result, Writer};

use super::Shield;
use crate::chunk::{Content, take_rest};
use crate::field::{Bounds, Input, Output, unwritable};
use crate::finding::FindingKind;
use crate::version;

const SPLIT: u32 = 0;
const LEAF: u32 = 1;

/// The two chunks that can store a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeLayout {
    /// A node's type takes one byte, which leaves every node misaligned.
    Sldc,
    /// A node's type takes four bytes.
    Slc2,
}

/// A tree of boxes that leads a ray to the triangles it may hit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The root first. Each split is followed by its front subtree, and then by its back subtree.
    pub nodes: Vec<Node>,
    /// The bytes it was read from, if they were laid out otherwise than we would write them.
    irregular: Option<Box<Irregular>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Irregular {
    stored: Vec<u8>,
    /// The packed form of the nodes as read, which shows whether they have been edited since.
    packed: Vec<u8>,
}

/// One node of a [`Tree`].
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// A box around all the triangles below it.
    pub bounds: Bounds,
    /// What lies below it.
    pub branch: Branch,
}

/// What lies below a [`Node`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Branch {
    /// Two subtrees. The front one starts at the next node.
    Split {
        /// The index of the node that starts the back one.
        back: usize,
    },
    /// Indices of the shield's triangles.
    Leaf(Vec<u32>),
}

impl TreeLayout {
    /// The chunk that FreeSpace Open reads from a file of this version. It skips the other.
    pub fn used_in(version: u32) -> Self {
        if version >= version::WIDE_TREE { Self::Slc2 } else { Self::Sldc }
    }

    /// The other chunk.
    #[must_use]
    pub fn twin(self) -> Self {
        if self == Self::Sldc { Self::Slc2 } else { Self::Sldc }
    }

    /// The chunk's id.
    pub fn name(self) -> &'static str {
        if self == Self::Sldc { "SLDC" } else { "SLC2" }
    }

    pub(crate) fn id(self) -> &'static [u8; 4] {
        if self == Self::Sldc { b"SLDC" } else { b"SLC2" }
    }

    fn type_size(self) -> usize {
        if self == Self::Sldc { size_of::<u8>() } else { size_of::<u32>() }
    }

    fn node_size(self, node: &Node) -> usize {
        let words = match &node.branch {
            Branch::Split { .. } => 2,
            Branch::Leaf(triangles) => 1 + triangles.len(),
        };
        self.type_size() + size_of::<Bounds>() + (1 + words) * size_of::<i32>()
    }

    /// Reads a tree chunk. A broken one is reported and kept, since the rest of the model is of use.
    pub(crate) fn read_chunk(self, input: &mut Input<'_>) -> Result<Content> {
        let body = input.reader.clone();
        let error = match Tree::read(self, input) {
            Ok(tree) => return Ok(Content::ShieldTree(self, tree)),
            Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
            Err(error) => error,
        };
        let message = || format!("shield tree {} is broken {error}", self.name());
        input.report.add(FindingKind::BrokenTree, body.offset() - crate::chunk::HEAD_SIZE, message);
        input.reader = body;
        Ok(Content::BrokenShieldTree(self, take_rest(input)?))
    }
}

impl Tree {
    /// A tree of these nodes, which are in the order of [`Tree::nodes`].
    pub fn new(nodes: Vec<Node>) -> Self {
        Self { nodes, irregular: None }
    }

    /// Whether it was stored in the order of [`Tree::nodes`], with true sizes and no gaps.
    /// FreeSpace Open misreads an SLDC that is not.
    pub fn is_packed(&self) -> bool {
        self.irregular.is_none()
    }

    /// Whether both have the same shape, triangles and boxes, bit for bit.
    pub fn same_as(&self, other: &Self) -> bool {
        self.packed(TreeLayout::Slc2) == other.packed(TreeLayout::Slc2)
    }

    /// Why a ray could miss through this tree what it hits on `shield`, if it could.
    pub fn fault(&self, shield: &Shield) -> Option<String> {
        let mut reached = vec![false; shield.triangles.len()];
        // For each subtree still to come, the space that all its ancestors share.
        let mut shared: Vec<Bounds> = Vec::new();
        for (index, Node { bounds, branch }) in self.nodes.iter().enumerate() {
            if bounds.min.is_nan() || bounds.max.is_nan() {
                return Some(format!("the box of node {index} is not a number"));
            }
            let above = shared.pop().unwrap_or(*bounds);
            let inside = Bounds { min: above.min.max(bounds.min), max: above.max.min(bounds.max) };
            let Branch::Leaf(triangles) = branch else {
                shared.extend([inside; 2]);
                continue;
            };
            for &triangle in triangles {
                let Some(reached) = reached.get_mut(triangle as usize) else {
                    return Some(format!(
                        "node {index} names triangle {triangle}, which the shield lacks"
                    ));
                };
                *reached = true;
                let mut corners = shield.corners(triangle as usize).into_iter().flatten();
                if corners.any(|corner| !inside.contains(corner)) {
                    return Some(format!(
                        "triangle {triangle} sticks out of the box of node {index}, or of one above it"
                    ));
                }
            }
        }
        let missed = reached.iter().position(|reached| !reached)?;
        Some(format!("no leaf holds triangle {missed}"))
    }

    /// The bytes of the packed nodes.
    pub(crate) fn packed_size(&self, layout: TreeLayout) -> usize {
        self.nodes.iter().map(|node| layout.node_size(node)).sum()
    }

    /// Follows the links and ignores the size fields, which some tools fill in wrongly.
    fn read(layout: TreeLayout, input: &mut Input<'_>) -> Result<Self> {
        let size = input.count(1, "bytes of nodes")?;
        let (offset, stored) = (input.offset(), input.bytes(size)?);
        let after = input.reader.clone();
        let mut seen = vec![false; size];
        let mut tree = Self::default();
        // Each node to read, with the split whose back subtree it starts.
        let mut pending: Vec<(usize, Option<usize>)> =
            if size == 0 { vec![] } else { vec![(0, None)] };
        while let Some((start, back_of)) = pending.pop() {
            if std::mem::replace(&mut seen[start], true) {
                return Err(Error::invalid_at(
                    offset + start,
                    "a node is reached twice: the links loop or meet",
                ));
            }
            let index = tree.nodes.len();
            if let Some(split) = back_of {
                tree.nodes[split].branch = Branch::Split { back: index };
            }
            input.reader = Reader::at_offset(&stored[start..], offset + start);
            let node = read_node(layout, input)?;
            if let Branch::Split { .. } = node.branch {
                let (front, back) =
                    (read_link(input, start, size)?, read_link(input, start, size)?);
                pending.extend([(back, Some(index)), (front, None)]);
            }
            tree.nodes.push(node);
        }
        input.reader = after;
        let packed = tree.packed(layout)?;
        if packed != stored {
            tree.irregular = Some(Box::new(Irregular { stored: stored.to_vec(), packed }));
        }
        Ok(tree)
    }

    pub(crate) fn write(&self, layout: TreeLayout, output: &mut Output) -> Result<()> {
        let packed = self.packed(layout)?;
        let unedited = self.irregular.as_ref().filter(|irregular| irregular.packed == packed);
        output.bytes(unedited.map_or(&packed, |irregular| &irregular.stored));
        Ok(())
    }

    pub(crate) fn packed(&self, layout: TreeLayout) -> Result<Vec<u8>> {
        let mut output =
            Output { writer: Writer::with_capacity(self.packed_size(layout)), version: 0 };
        // For each split whose back subtree has not started: its back node, offset and link.
        let mut open: Vec<(usize, usize, usize)> = Vec::new();
        let mut after_leaf = false;
        let misshapen = || unwritable("the nodes of the shield tree are not in depth-first order");
        for (index, node) in self.nodes.iter().enumerate() {
            let (start, size) = (output.offset(), layout.node_size(node));
            if after_leaf {
                let (_, split, link) =
                    open.pop().filter(|open| open.0 == index).ok_or_else(misshapen)?;
                output.patch(link, &Writer::fit::<i32>(start - split, "link")?.to_le_bytes());
            }
            after_leaf = matches!(node.branch, Branch::Leaf(_));
            output
                .bytes(&if after_leaf { LEAF } else { SPLIT }.to_le_bytes()[..layout.type_size()]);
            output.count(size, "bytes in a node")?;
            output.put(&node.bounds)?;
            match &node.branch {
                Branch::Leaf(triangles) => output.put(triangles)?,
                Branch::Split { back } => {
                    output.count(size, "link")?;
                    open.push((*back, start, output.offset()));
                    output.i32(0);
                }
            }
        }
        if open.is_empty() { Ok(output.writer.into_bytes()) } else { Err(misshapen()) }
    }
}

/// Reads a node, but not the links of a split.
fn read_node(layout: TreeLayout, input: &mut Input<'_>) -> Result<Node> {
    input.admit_entries(1)?;
    let offset = input.offset();
    let kind = if layout == TreeLayout::Sldc { input.u8()?.into() } else { input.u32()? };
    let (_size, bounds) = (input.i32()?, input.get()?);
    let branch = match kind {
        SPLIT => Branch::Split { back: 0 },
        LEAF => Branch::Leaf(input.get()?),
        _ => return Err(Error::invalid_at(offset, format!("{kind} is not a type of node"))),
    };
    Ok(Node { bounds, branch })
}

fn read_link(input: &mut Input<'_>, split: usize, tree_size: usize) -> Result<usize> {
    let (offset, link) = (input.offset(), input.i32()?);
    match split.checked_add_signed(link as isize).filter(|&target| target < tree_size) {
        _ if link == 0 => Err(Error::invalid_at(offset, "a link is 0, so a split lacks a child")),
        Some(target) => Ok(target),
        None => Err(Error::invalid_at(offset, format!("a link of {link} leads out of the tree"))),
    }
}
