//! The two levels. Each is laid out about its own origin, with +z as north, and then moved into place.

mod depot;
mod garrison;
mod halls;
mod kit;
pub(crate) mod mine;
pub(crate) mod outdoors;
mod workings;

use adit_builder::{Builder, Lighting, Pose};
use adit_level::{GoalFlags, GoalItemKind, Handle, Level, ObjectType};
use anyhow::{Context, Result};
use glam::vec3;

use crate::art::Palette;

/// Each level's file stem and the level, lit but without its BOA.
pub(crate) fn make(art: &Palette) -> Result<Vec<(&'static str, Level)>> {
    let mut lighting = Lighting::default();
    (lighting.spacing, lighting.rays) = (4, 6);
    lighting.ambient = vec3(0.045, 0.055, 0.08);
    (lighting.towards_sun, lighting.sun, lighting.sky) =
        (outdoors::TOWARDS_SUN, vec3(1.15, 0.72, 0.42), vec3(0.15, 0.15, 0.28));
    let lit = |(stem, mut builder): (&'static str, Builder)| {
        let info = &mut builder.level_mut().info;
        (info.designer, info.copyright) = (crate::AUTHOR.into(), "MIT OR Apache-2.0".into());
        let mut level = builder
            .build_lit(&lighting)
            .with_context(|| format!("cannot build the level {stem}"))?;
        garrison::add_generator(&mut level);
        Ok((stem, level))
    };
    [("adit", mine::build(art)), ("depot", depot::build(art))].into_iter().map(lit).collect()
}

/// Places an object that scripts can find by name.
fn place(
    builder: &mut Builder,
    object_type: ObjectType,
    kind: &str,
    name: &str,
    pose: impl Into<Pose>,
) -> Handle {
    let object = builder.object(object_type, kind, pose);
    object.name = name.into();
    object.handle
}

/// Puts a trigger before the beam of the lift at `foot`, and makes reaching it the last goal.
fn exit_trigger(builder: &mut Builder, lift: usize, foot: Pose, description: &str) {
    let corners = [(-38.0, 50.0), (38.0, 50.0), (38.0, 0.0), (-38.0, 0.0)]
        .map(|(x, y)| foot.point(vec3(x, y + 2.0, -12.0)));
    let number = builder.level_mut().triggers.len();
    builder.floating_trigger("Lift", lift, &corners);
    let goal = builder.goal("Take the lift", GoalFlags::BY_TRIGGER, GoalItemKind::TRIGGER, number);
    (goal.description, goal.completion_message) = (description.into(), "Going down".into());
}
