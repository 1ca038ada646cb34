//! What editors compute or remember: the `CBOA`, `AABB`, `NODE`, `CNBS` and `EDIT` chunks.

use adit_bytes::Result;

use super::codec::*;
use super::formats::*;
use super::packed::{read_raw, write_raw};
use crate::*;

pub(super) fn read_boa(level: &mut Level, input: &mut Input) -> Result<()> {
    // The game rebuilds older tables without looking at them.
    level.boa = (input.version >= BoaChunk::FIRST_VERSION).then(|| input.get()).transpose()?;
    Ok(())
}

layout!(BoaChunk {
    path_checksum;
    visibility_checksum;
    .. as (read_tables, write_tables);
    mines;
    regions as list_of::<i32, _>("region", list::<i32>("connection"));
});

layout!(Connection { room as index::<i32>("its room"); portal as index::<i32>("its portal"); });

/// Reads the highest index of a list, and gives the list's length.
fn read_last_index<C: Number>(input: &mut Input, items: &str) -> Result<usize> {
    let last: i64 = input.get::<C>()?.into();
    input.check_count(last + 1, 1, items)
}

fn write_last_index<C: Number + From<i8>>(length: usize, output: &mut Output) -> Result<()> {
    index::<C>("the highest index").write(&length.checked_sub(1), output)
}

fn read_tables(boa: &mut BoaChunk, input: &mut Input) -> Result<()> {
    boa.side = read_last_index::<i32>(input, "rows")?;
    boa.cost_slots = input.count(1, "cost slots")?;
    boa.entries = read_raw(input, boa.side.saturating_mul(boa.side))?;
    let costs = input.check_count(boa.side as i64 * boa.cost_slots as i64, 4, "costs")?;
    boa.costs = input.repeat(costs, "cost", Field::read)?;
    Ok(())
}

fn write_tables(boa: &BoaChunk, output: &mut Output) -> Result<()> {
    let sizes = [boa.side, boa.cost_slots].map(|row| row.saturating_mul(boa.side));
    if [boa.entries.len(), boa.costs.len()] != sizes {
        return Err(unwritable(format!("the entries or costs do not make {} rows", boa.side)));
    }
    write_last_index::<i32>(boa.side, output)?;
    output.count(boa.cost_slots, "cost slots")?;
    write_raw(&boa.entries, output);
    output.all(&boa.costs)
}

impl Field for BoxCache {
    fn read(input: &mut Input) -> Result<Self> {
        let slots = read_last_index::<i32>(input, "rooms")?;
        let checksums = input.repeat(slots, "checksum", Field::read)?;
        let read_room = |input: &mut Input| WideBool.read(input)?.then(|| input.get()).transpose();
        Ok(Self { checksums, rooms: input.repeat(slots, "room", read_room)? })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        if self.checksums.len() != self.rooms.len() {
            return Err(unwritable("there is not one checksum for each room number"));
        }
        write_last_index::<i32>(self.rooms.len(), output)?;
        output.all(&self.checksums)?;
        self.rooms.iter().try_for_each(|room| {
            WideBool.write(&room.is_some(), output)?;
            output.all(room.as_slice())
        })
    }
}

layout!(Bounds { min; max; });

layout!(RoomBoxes {
    faces as list::<i32>("face");
    checksum;
    reference;
    .. as (read_groups, write_groups);
});

fn read_groups(boxes: &mut RoomBoxes, input: &mut Input) -> Result<()> {
    let sizes: Vec<usize> = list_of::<i16, _>("group", index::<i16>("its size")).read(input)?;
    let mut next_size = sizes.iter().copied();
    boxes.groups = input.repeat(sizes.len(), "group", |input| {
        let faces = read_raw(input, next_size.next().unwrap_or(0))?;
        Ok(FaceGroup { faces, bounds: input.get()?, sector: input.u8()? })
    })?;
    Ok(())
}

fn write_groups(boxes: &RoomBoxes, output: &mut Output) -> Result<()> {
    let sizes: Vec<usize> = boxes.groups.iter().map(|group| group.faces.len()).collect();
    list_of::<i16, _>("group", index::<i16>("its size")).write(&sizes, output)?;
    boxes.groups.iter().try_for_each(|group| {
        output.all(&group.faces)?;
        output.put(&group.bounds)?;
        output.put(&group.sector)
    })
}

layout!(NavigationGraph, |it, v| { .. as (read_places, write_places); [v >= 124] verified; });
layout!(NavigationNode { position; edges as list::<i16>("edge"); });
layout!(NavigationEdge, |it, v| { place; node; [v < 125] _ as 1; flags; cost; max_radius; });

fn read_places(graph: &mut NavigationGraph, input: &mut Input) -> Result<()> {
    let count = read_last_index::<i16>(input, "places")?;
    graph.places = input.repeat(count, "place", |input| Maybe(list::<i16>("node")).read(input))?;
    Ok(())
}

fn write_places(graph: &NavigationGraph, output: &mut Output) -> Result<()> {
    write_last_index::<i16>(graph.places.len(), output)?;
    graph.places.iter().try_for_each(|nodes| Maybe(list::<i16>("node")).write(nodes, output))
}

const SPLIT: u8 = 0;
const EMPTY: u8 = 1;
const SOLID: u8 = 2;

layout!(Bsp { checksum; .. as (read_tree, write_tree); });
layout!(BspSplit { plane; room; face; submodel; });

/// How many subtrees are still to come after `node`, if `open` were before it.
fn open_after(open: usize, node: &BspNode) -> Option<usize> {
    let children = if matches!(node, BspNode::Split(_)) { 2 } else { 0 };
    Some(open.checked_sub(1)? + children)
}

fn read_tree(bsp: &mut Bsp, input: &mut Input) -> Result<()> {
    let mut open = usize::from(!input.is_empty());
    while open > 0 {
        let node = match input.u8()? {
            SPLIT => BspNode::Split(input.get()?),
            EMPTY => BspNode::Empty,
            SOLID => BspNode::Solid,
            other => return Err(input.invalid(format!("{other} is no kind of node"))),
        };
        // Twice, for the slack of a growing vector.
        input.claim::<BspNode>(2)?;
        open = open_after(open, &node).unwrap_or(0);
        bsp.nodes.push(node);
    }
    Ok(())
}

fn write_tree(bsp: &Bsp, output: &mut Output) -> Result<()> {
    if !bsp.nodes.is_empty() && bsp.nodes.iter().try_fold(1, open_after) != Some(0) {
        return Err(unwritable("the nodes do not form one tree"));
    }
    bsp.nodes.iter().try_for_each(|node| match node {
        BspNode::Split(split) => output.put(&SPLIT).and_then(|()| output.put(split)),
        BspNode::Empty => output.put(&EMPTY),
        BspNode::Solid => output.put(&SOLID),
    })
}

layout!(EditorState, |it, v| {
    current as Selection;
    marked as Selection;
    selected_rooms as list::<i32>("selected room");
    current_object;
    current_trigger;
    [v <= 105] _ as 4;
    view_mode;
    viewpoint;
    [v <= 46] _ as 4;
    [v >= 55] wireframe_target;
    [v >= 55] wireframe_orientation;
    [v >= 55] wireframe_distance;
    [v >= 113] room_lighting as RoomLighting;
    [v >= 126] lightmap_spacing;
    [v >= 128] lighting;
    [v >= 128] radiosity_steps;
});

layout!(Lighting, |it, v| { multiplier; [v >= 118] ambient; });

/// Room, face, edge and vertex. The last two came with version 81.
struct Selection;

impl Format<[i16; 4]> for Selection {
    fn read(&self, input: &mut Input) -> Result<[i16; 4]> {
        if input.version < 81 { Ok([input.i16()?, input.i16()?, 0, 0]) } else { Each.read(input) }
    }

    fn write(&self, selection: &[i16; 4], output: &mut Output) -> Result<()> {
        output.all(selection)
    }
}

/// One setting for each room number that the editor allows.
struct RoomLighting;

impl Format<Vec<Lighting>> for RoomLighting {
    fn read(&self, input: &mut Input) -> Result<Vec<Lighting>> {
        input.repeat(limits::ROOMS, "room", Field::read)
    }

    fn write(&self, rooms: &Vec<Lighting>, output: &mut Output) -> Result<()> {
        let missing = limits::ROOMS.checked_sub(rooms.len());
        let missing = missing.ok_or_else(|| unwritable("lighting is stored for only 400 rooms"))?;
        output.all(rooms)?;
        output.all(&vec![Lighting::default(); missing])
    }
}
