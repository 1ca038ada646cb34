//! Builds a tree for a shield that has none.

use glam::Vec3;

use super::{Branch, Node, Shield, Tree};
use crate::field::Bounds;

const TRIANGLES_PER_LEAF: usize = 2;

struct Item {
    triangle: u32,
    corners: [Vec3; 3],
    /// Three times the triangle's middle.
    middle: Vec3,
}

impl Tree {
    /// A balanced tree over `shield`, the same on every machine.
    ///
    /// `None` if there are no triangles, or one has a vertex that is missing or not finite.
    pub fn build(shield: &Shield) -> Option<Self> {
        let item = |triangle| {
            let corners = shield.corners(triangle)?;
            Some(Item {
                triangle: triangle.try_into().ok()?,
                corners,
                middle: corners.iter().sum(),
            })
        };
        let mut items: Vec<Item> = (0..shield.triangles.len()).map(item).collect::<Option<_>>()?;
        if items.is_empty() {
            return None;
        }
        let mut nodes = Vec::new();
        add_subtree(&mut items, &mut nodes);
        Some(Self::new(nodes))
    }
}

/// Halves the triangles each time, so the recursion is at most 32 deep.
fn add_subtree(items: &mut [Item], nodes: &mut Vec<Node>) {
    let bounds = Bounds::around(items.iter().flat_map(|item| item.corners));
    if items.len() <= TRIANGLES_PER_LEAF {
        let branch = Branch::Leaf(items.iter().map(|item| item.triangle).collect());
        return nodes.push(Node { bounds, branch });
    }
    let axis = (bounds.max - bounds.min).max_position();
    items.sort_by(|a, b| a.middle[axis].total_cmp(&b.middle[axis]));
    let (front, back) = items.split_at_mut(items.len() / 2);
    let split = nodes.len();
    nodes.push(Node { bounds, branch: Branch::Split { back: 0 } });
    add_subtree(front, nodes);
    nodes[split].branch = Branch::Split { back: nodes.len() };
    add_subtree(back, nodes);
}
