//! Makes models of the same shapes that rooms are made of.

use adit_builder::{Brush, Finish, Material, Pose, Shape};
use adit_formats::model::{
    self, Corner, Face, Model, ModelBattery, ModelPoint, PositionKey, PositionTrack, RotationKey,
    RotationTrack, Submodel, Vertex,
};
use glam::{Vec3, vec3};

/// Every animation runs from frame 0 to this one.
pub(super) const LAST_FRAME: i32 = 10;

/// One submodel.
pub(super) struct Part {
    shape: Shape,
    submodel: Submodel,
}

pub(super) fn solid(brush: Brush, finish: impl Into<Finish>) -> Shape {
    Shape::open_air().fill(brush, finish)
}

/// The hull of some points and their mirror images across x = 0.
pub(super) fn symmetric(points: &[[f32; 3]]) -> Brush {
    Brush::hull(points.iter().flat_map(|&[x, y, z]| [vec3(x, y, z), vec3(-x, y, z)]))
}

/// A column that lies along +z.
pub(super) fn lying(sides: usize, rings: &[(f32, f32)]) -> Brush {
    Brush::column(sides, rings).placed(Pose::default().turned(0.0, 90.0, 0.0))
}

impl Part {
    pub(super) fn new(name: &str, shape: Shape) -> Self {
        Self { shape, submodel: Submodel { name: name.into(), ..Submodel::default() } }
    }

    /// A picture that always faces the viewer.
    pub(super) fn sprite(material: &Material, half_width: f32) -> Self {
        let corners = [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
            .map(|(x, y)| vec3(x, y, 0.0) * half_width);
        Self::new("sprite", Shape::open_air().panel(&corners, material))
            .with_properties("$facing".into())
    }

    pub(super) fn glow(colour: Vec3, size: f32, stand_in: &Material) -> Self {
        Self::sprite(stand_in, 0.1)
            .with_properties(format!("$glow={},{},{},{size}", colour.x, colour.y, colour.z))
    }

    fn with_properties(mut self, properties: String) -> Self {
        self.submodel.properties = properties;
        self
    }

    pub(super) fn at(mut self, pivot: Vec3) -> Self {
        self.submodel.offset = pivot;
        self
    }

    /// Hangs it on an earlier part, in whose frame its pivot then is.
    pub(super) fn below(mut self, parent: usize) -> Self {
        self.submodel.parent = Some(parent);
        self
    }

    /// Makes it a turret with an arc of `degrees`, which would take `seconds` for a whole turn.
    pub(super) fn aiming(self, axis: Vec3, degrees: f32, seconds: f32) -> Self {
        self.turning(axis, &[90.0]).with_properties(format!("$fov={degrees},{seconds},1"))
    }

    pub(super) fn spinning(self, axis: Vec3, seconds: f32) -> Self {
        self.turning(axis, &[90.0]).with_properties(format!("$rotate={seconds}"))
    }

    /// Turns by each of `steps` degrees in turn.
    pub(super) fn turning(mut self, axis: Vec3, steps: &[f32]) -> Self {
        let key = |(index, degrees): (i32, &f32)| RotationKey {
            frame: index * LAST_FRAME / steps.len() as i32,
            axis,
            angle: (degrees / 360.0 * adit_formats::model::ANGLE_UNITS) as i32 as u16,
        };
        self.submodel.rotation = RotationTrack::new(
            0,
            LAST_FRAME,
            (0..).zip([0.0].iter().chain(steps)).map(key).collect(),
        );
        self
    }

    pub(super) fn sliding(mut self, to: Vec3) -> Self {
        let keys = [(0, Vec3::ZERO), (LAST_FRAME, to)]
            .map(|(frame, displacement)| PositionKey { frame, displacement });
        self.submodel.position = PositionTrack::new(0, LAST_FRAME, keys.into());
        self.turning(Vec3::Y, &[0.0])
    }
}

/// `guns` holds the place and the direction of each gun.
pub(super) fn assemble(parts: impl IntoIterator<Item = Part>, guns: &[(Vec3, Vec3)]) -> Model {
    let mut model = Model::default();
    for Part { shape, mut submodel } in parts {
        for facet in shape.facets() {
            let name = facet.material.texture();
            let texture =
                model.textures.iter().position(|known| known == name).unwrap_or_else(|| {
                    model.textures.push(name.into());
                    model.textures.len() - 1
                });
            let corners = (submodel.vertices.len()..)
                .zip(&facet.corners)
                .map(|(vertex, &(_, uv))| Corner { vertex, uv })
                .collect();
            submodel.vertices.extend(facet.corners.iter().map(|&(position, _)| Vertex {
                position,
                normal: facet.normal,
                opacity: 1.0,
            }));
            submodel.faces.push(Face {
                normal: facet.normal,
                material: model::Material::Texture(texture),
                corners,
            });
        }
        model.submodels.push(submodel);
    }
    model.guns = guns
        .iter()
        .map(|&(position, direction)| ModelPoint { submodel: 0, position, direction })
        .collect();
    if !guns.is_empty() {
        model.batteries.push(ModelBattery { guns: (0..guns.len()).collect(), turrets: Vec::new() });
    }
    // Rounded up, since posing uses the platform's sine.
    model.radius = (model.reach() * 10.0 + 0.01).ceil() / 10.0;
    model
}
