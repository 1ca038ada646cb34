//! `adit pof info`.

use std::collections::BTreeMap;
use std::path::Path;

use adit_pof::shield::TreeLayout;
use adit_pof::{Content, Model};
use anyhow::{Context, Result};
use serde::Serialize;

use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, report_error, say};

#[derive(Serialize)]
struct Summary {
    version: u32,
    size: usize,
    aligned: bool,
    chunks: Vec<String>,
    radius: f32,
    mass: f32,
    extent: [f32; 3],
    detail_levels: Vec<i32>,
    debris: Vec<i32>,
    vertices: usize,
    polygons: usize,
    textures: Vec<String>,
    subobjects: Vec<Part>,
    attachments: BTreeMap<&'static str, usize>,
    shield: Option<Shield>,
    comments: Vec<String>,
}

#[derive(Serialize)]
struct Part {
    number: i32,
    parent: i32,
    name: String,
    vertices: usize,
    polygons: usize,
}

#[derive(Serialize)]
struct Shield {
    vertices: usize,
    triangles: usize,
    sldc_nodes: Option<usize>,
    slc2_nodes: Option<usize>,
}

pub(super) fn run(path: &Path, options: &Options) -> Result<Outcome> {
    let (mut all, mut outcome) = (Vec::new(), Outcome::Fine);
    super::each_model(path, |name, bytes| {
        let summary = bytes.and_then(|bytes| {
            let model = Model::parse(&bytes).context(name.clone())?.logged(&name);
            let aligned = adit_pof::check(&bytes).context(name.clone())?.misalignments == 0;
            Ok(Summary::of(&model, bytes.len(), aligned))
        });
        match summary {
            Ok(summary) => all.push((name, summary)),
            Err(error) => {
                report_error(&error);
                outcome = Outcome::UnusableInput;
            }
        }
        Ok(())
    })?;
    match &all[..] {
        _ if !options.json => all.iter().try_for_each(|(name, it)| it.print(Path::new(name)))?,
        [(name, only)] if Path::new(name) == path => print_json(only)?,
        [] if outcome != Outcome::Fine => {}
        _ => print_json(&all.into_iter().collect::<BTreeMap<_, _>>())?,
    }
    Ok(outcome)
}

impl Summary {
    fn of(model: &Model, size: usize, aligned: bool) -> Self {
        let header = model.header().cloned().unwrap_or_default();
        let subobjects = model.subobjects().map(|part| Part {
            number: part.number,
            parent: part.parent,
            name: part.name.to_string(),
            vertices: part.bsp.vertices.len(),
            polygons: part.bsp.polygons.len(),
        });
        let subobjects: Vec<Part> = subobjects.collect();
        let nodes = |layout| model.shield_tree(layout).map(|tree| tree.nodes.len());
        Self {
            version: model.version,
            size,
            aligned,
            chunks: model.contents().map(Content::name).collect(),
            radius: header.radius,
            mass: header.mass,
            extent: (header.bounds.max - header.bounds.min).into(),
            detail_levels: header.detail_levels,
            debris: header.debris,
            vertices: subobjects.iter().map(|part| part.vertices).sum(),
            polygons: subobjects.iter().map(|part| part.polygons).sum(),
            textures: model.textures().iter().map(ToString::to_string).collect(),
            subobjects,
            attachments: model.contents().filter_map(attachment).collect(),
            shield: model.shield().map(|shield| Shield {
                vertices: shield.vertices.len(),
                triangles: shield.triangles.len(),
                sldc_nodes: nodes(TreeLayout::Sldc),
                slc2_nodes: nodes(TreeLayout::Slc2),
            }),
            comments: model.contents().flat_map(comments).collect(),
        }
    }

    fn print(&self, path: &Path) -> Result<()> {
        let aligned = if self.aligned { "aligned" } else { "not aligned" };
        say!("{}: version {}, {} bytes, {aligned}", path.display(), self.version, self.size)?;
        let chunks = self.chunks.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].clone(),
            count => format!("{}×{count}", run[0]),
        });
        say!("chunks       {}", chunks.collect::<Vec<_>>().join(" "))?;
        let [x, y, z] = self.extent;
        say!(
            "size         {x:.1} × {y:.1} × {z:.1} m, radius {:.1} m, mass {:.1}",
            self.radius,
            self.mass
        )?;
        let (levels, debris) = (self.detail_levels.len(), self.debris.len());
        say!(
            "geometry     polygons {}, vertices {}, detail levels {levels}, debris {debris}",
            self.polygons,
            self.vertices
        )?;
        say!("textures     {}", listed(self.textures.iter().cloned()))?;
        let attachments = self.attachments.iter().filter(|(_, count)| **count > 0);
        say!(
            "attachments  {}",
            listed(attachments.map(|(what, count)| format!("{} {count}", what.replace('_', " "))))
        )?;
        say!("shield       {}", listed(self.shield.iter().map(Shield::describe)))?;
        for comment in &self.comments {
            say!("comment      {comment}")?;
        }
        say!()?;
        say!("subobject  parent  polygons  name")?;
        self.subobjects.iter().try_for_each(|Part { number, parent, polygons, name, .. }| {
            let parent = if *parent < 0 { "-".into() } else { parent.to_string() };
            say!("{number:>9}  {parent:>6}  {polygons:>8}  {name}")
        })
    }
}

impl Shield {
    fn describe(&self) -> String {
        let tree = |name, nodes: Option<usize>| match nodes {
            Some(nodes) => format!("{name} of {nodes} nodes"),
            None => format!("no {name}"),
        };
        let (sldc, slc2) = (tree("SLDC", self.sldc_nodes), tree("SLC2", self.slc2_nodes));
        format!("{} triangles, {sldc}, {slc2}", self.triangles)
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

fn attachment(content: &Content) -> Option<(&'static str, usize)> {
    Some(match content {
        Content::SpecialPoints(all) => ("special_points", all.len()),
        Content::Guns(weapons) => ("gun_banks", weapons.banks.len()),
        Content::Missiles(weapons) => ("missile_banks", weapons.banks.len()),
        Content::GunTurrets(all) => ("gun_turrets", all.len()),
        Content::MissileTurrets(all) => ("missile_turrets", all.len()),
        Content::Docks(all) => ("docks", all.len()),
        Content::Thrusters(all) => ("thruster_banks", all.len()),
        Content::GlowBanks(all) => ("glow_banks", all.len()),
        Content::Paths(all) => ("paths", all.len()),
        Content::Viewpoints(all) => ("viewpoints", all.len()),
        Content::Insignia(all) => ("insignia", all.len()),
        _ => return None,
    })
}

fn comments(content: &Content) -> Vec<String> {
    const MOST_SHOWN: usize = 100;
    let Content::Comments(bytes) = content else { return Vec::new() };
    let lines = bytes.split(|byte| b"\0\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !line.is_empty()).take(MOST_SHOWN);
    lines.map(|line| adit_bytes::text::decode_name(line).into_owned()).collect()
}
