//! Writing an OOF, with its chunks in the order of the game's own models.

use adit_bytes::{Error, ErrorKind, Place, Result, Writer, text};
use glam::Vec3;

use super::read::VERTICES_HAVE_OPACITY;
use super::{Face, Material, Model, ModelPoint, Submodel};

pub(super) fn model(model: &Model) -> Result<Vec<u8>> {
    if model.untimed && model.end_frame() > 0.0 {
        let cause = "keyframes without times cannot be written";
        return Err(Error::new(ErrorKind::Unsupported, Place::Whole, cause));
    }
    let mut file = Writer::new();
    file.bytes(b"PSPO");
    file.i32(VERTICES_HAVE_OPACITY);
    chunk(&mut file, b"TXTR", |body| list(body, &model.textures, |body, name| string(body, name)))?;
    chunk(&mut file, b"OHDR", |body| header(body, model))?;
    for (index, part) in model.submodels.iter().enumerate() {
        chunk(&mut file, b"SOBJ", |body| submodel(body, index, part))?;
    }
    let attached: Vec<ModelPoint> = model.attachments.iter().map(|place| place.point).collect();
    let ups = model.attachments.iter().map(|at| Some(ModelPoint { direction: at.up?, ..at.point }));
    let ups = ups.collect::<Option<Vec<_>>>().unwrap_or_default();
    let point_lists = [
        (b"GPNT", &model.guns),
        (b"GRND", &model.ground_points),
        (b"ATCH", &attached),
        (b"NATH", &ups),
    ];
    for (tag, points) in point_lists.into_iter().filter(|(_, points)| !points.is_empty()) {
        chunk(&mut file, tag, |body| list(body, points, point))?;
    }
    if !model.batteries.is_empty() {
        chunk(&mut file, b"WBAT", |body| batteries(body, model))?;
    }
    chunk(&mut file, b"RANI", |body| model.submodels.iter().try_for_each(|p| rotation(body, p)))?;
    if model.submodels.iter().any(|part| !part.position.keys().is_empty()) {
        chunk(&mut file, b"PANI", |body| model.submodels.iter().try_for_each(|p| slide(body, p)))?;
    }
    Ok(file.into_bytes())
}

fn chunk(
    file: &mut Writer,
    tag: &[u8; 4],
    fill: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<()> {
    let mut body = Writer::new();
    fill(&mut body)?;
    file.bytes(tag);
    file.count(body.offset(), "bytes in a chunk")?;
    file.bytes(&body.into_bytes());
    Ok(())
}

fn list<T>(
    body: &mut Writer,
    items: &[T],
    mut item: impl FnMut(&mut Writer, &T) -> Result<()>,
) -> Result<()> {
    body.count(items.len(), "items in a list")?;
    items.iter().try_for_each(|each| item(body, each))
}

fn string(body: &mut Writer, string: &str) -> Result<()> {
    let stored = text::encode(string);
    body.count(stored.len() + 1, "characters")?;
    body.cstr(&stored)
}

fn header(body: &mut Writer, model: &Model) -> Result<()> {
    body.count(model.submodels.len(), "submodels")?;
    body.f32(if model.radius > 0.0 { model.radius } else { model.reach() });
    model.bounds(0.0).iter().for_each(|corner| body.f32s(corner.to_array()));
    body.count(0, "detail levels")
}

fn submodel(body: &mut Writer, index: usize, part: &Submodel) -> Result<()> {
    let positions = || part.vertices.iter().map(|vertex| vertex.position);
    body.count(index, "submodels")?;
    body.i32(part.parent.map_or(Ok(-1), |parent| Writer::fit(parent, "submodels"))?);
    let unused_plane = [0.0; 7];
    body.f32s(unused_plane);
    body.f32s(part.offset.to_array());
    body.f32(positions().map(Vec3::length).fold(0.0, f32::max));
    let unused_offsets = [0; 8];
    body.bytes(&unused_offsets);
    body.f32s((positions().sum::<Vec3>() / part.vertices.len().max(1) as f32).to_array());
    string(body, &part.name)?;
    string(body, &part.properties)?;
    let no_movement_and_empty_list = [-1, -1, 0];
    no_movement_and_empty_list.into_iter().for_each(|word| body.i32(word));
    body.count(part.vertices.len(), "vertices")?;
    positions().for_each(|position| body.f32s(position.to_array()));
    part.vertices.iter().for_each(|vertex| body.f32s(vertex.normal.to_array()));
    part.vertices.iter().for_each(|vertex| body.f32(vertex.opacity));
    list(body, &part.faces, face)
}

fn face(body: &mut Writer, face: &Face) -> Result<()> {
    body.f32s(face.normal.to_array());
    body.count(face.corners.len(), "corners")?;
    body.i32(matches!(face.material, Material::Texture(_)).into());
    match face.material {
        Material::Texture(index) => body.count(index, "textures")?,
        Material::Colour(colour) => body.bytes(&colour),
    }
    for corner in &face.corners {
        body.count(corner.vertex, "vertices")?;
        body.f32s(corner.uv.to_array());
    }
    let unused_extent = [0.0; 2];
    body.f32s(unused_extent);
    Ok(())
}

fn point(body: &mut Writer, point: &ModelPoint) -> Result<()> {
    body.count(point.submodel, "submodels")?;
    body.f32s(point.position.to_array());
    body.f32s(point.direction.to_array());
    Ok(())
}

fn batteries(body: &mut Writer, model: &Model) -> Result<()> {
    list(body, &model.batteries, |body, battery| {
        list(body, &battery.guns, |body, &gun| body.count(gun, "guns"))?;
        list(body, &battery.turrets, |body, &turret| body.count(turret, "submodels"))
    })
}

fn rotation(body: &mut Writer, part: &Submodel) -> Result<()> {
    body.count(part.rotation.keys().len(), "keys")?;
    part.rotation.range().into_iter().for_each(|frame| body.i32(frame));
    for key in part.rotation.keys() {
        body.i32(key.frame);
        body.f32s(key.axis.to_array());
        body.i32(key.angle.into());
    }
    Ok(())
}

fn slide(body: &mut Writer, part: &Submodel) -> Result<()> {
    body.count(part.position.keys().len(), "keys")?;
    part.position.range().into_iter().for_each(|frame| body.i32(frame));
    for key in part.position.keys() {
        body.i32(key.frame);
        body.f32s(key.displacement.to_array());
    }
    Ok(())
}
