//! What robots are thinking, drawn for a level's author.

use adit_scene::{Anchor, Line, Overlay, Scene};
use glam::{Vec2, Vec3, Vec4};

use super::{AiStatus, Task};
use crate::{Destination, Object, World};

const ROUTE: Vec4 = Vec4::new(0.2, 0.9, 1.0, 1.0);
const GOAL: Vec4 = Vec4::new(0.3, 1.0, 0.3, 1.0);
const SEEING: Vec4 = Vec4::new(1.0, 0.2, 0.15, 1.0);
const ALERT: Vec4 = Vec4::new(1.0, 0.8, 0.2, 1.0);
const CALM: Vec4 = Vec4::new(0.7, 0.7, 0.7, 1.0);
/// The nearest AIs get a line of text each.
const MOST_LISTED: usize = 12;
const TEXT_SIZE: f32 = 10.0;

fn cross(scene: &mut Scene, centre: Vec3, size: f32, color: Vec4) {
    for axis in Vec3::AXES {
        line(scene, [centre - axis * size, centre + axis * size], color);
    }
}

fn line(scene: &mut Scene, ends: [Vec3; 2], color: Vec4) {
    let mut line = Line::new(ends, color);
    line.on_top = true;
    scene.lines.push(line);
}

fn label(object: &Object) -> String {
    let name = if object.name.is_empty() { object.kind_name() } else { &object.name };
    format!("{name} #{}", object.handle.slot())
}

impl World {
    /// Adds to a scene what each AI is about, through walls: its route in blue, its goal in green,
    /// and its target. It is marked red while it sees the target, yellow while it is alert and
    /// otherwise grey. The nearest are listed in words.
    pub fn draw_minds(&self, scene: &mut Scene) {
        let eye = scene.camera.position;
        let mut minds: Vec<_> =
            self.objects().filter(|o| o.ai.in_control && o.is_present()).collect();
        minds.sort_by(|a, b| a.position().distance(eye).total_cmp(&b.position().distance(eye)));
        for (rank, object) in minds.into_iter().enumerate() {
            let (ai, centre) = (&object.ai, object.position());
            let sees = ai.status.contains(AiStatus::SEES_TARGET);
            let color = if sees {
                SEEING
            } else if ai.is_alert() {
                ALERT
            } else {
                CALM
            };
            cross(scene, centre, object.radius, color);
            if ai.target.is_some() && ai.is_alert() {
                // A line that ends in the pilot's eye would be seen as a dot.
                let end = ai.remembered_point - scene.camera.orientation.y_axis;
                line(scene, [centre, end], color);
            }
            if let Some(goal) = ai.current_goal().and_then(|slot| ai.goal(slot)) {
                let ahead = self.path_ahead(*goal).into_iter().chain(ai.route());
                let points: Vec<_> = [centre].into_iter().chain(ahead).collect();
                points.array_windows().for_each(|&ends| line(scene, ends, ROUTE));
                let end = self.end_of(object, goal).map(|((point, _), _)| point);
                let end =
                    end.or(points[1..].last().copied()).filter(|end| end.distance(eye) > 10.0);
                end.into_iter().for_each(|end| cross(scene, end, 2.0, GOAL));
            }
            if rank < MOST_LISTED {
                scene.overlay.push(Overlay::Text {
                    anchor: Anchor::TopLeft,
                    offset: Vec2::new(8.0, 80.0 + 1.3 * TEXT_SIZE * rank as f32),
                    size: TEXT_SIZE,
                    color,
                    text: self.describe_mind(object),
                });
            }
        }
    }

    fn describe_mind(&self, object: &Object) -> String {
        let ai = &object.ai;
        let named = |handle| match self.object(handle) {
            _ if handle == self.player.ship => "the pilot".into(),
            found => found.map_or("nothing".into(), label),
        };
        let goal = ai.current_goal().and_then(|slot| Some((slot, ai.goal(slot)?)));
        let doing = goal.map_or("no goal".into(), |(slot, goal)| {
            let it = ai.object_of(goal).map(named).unwrap_or_default();
            let what = match goal.task {
                Task::Path { path, .. } => {
                    let name = self.level().paths.get(path).map(|path| path.name.text());
                    format!("follows path {}", name.unwrap_or_default())
                }
                Task::GoTo(Destination::Object(_)) => format!("goes to {it}"),
                Task::GoTo(_) => match self.end_of(object, goal).and_then(|end| end.0.1.room()) {
                    Some(room) => format!("goes to room {room}"),
                    None => "goes outdoors".into(),
                },
                Task::Dock { .. } => format!("docks with {it}"),
                Task::Wander(_) => "wanders".into(),
                Task::KeepRange(_) => format!("keeps range from {it}"),
                Task::Guard(..) => "guards".into(),
                Task::TakeStation(..) => format!("takes station on {it}"),
                Task::Scripted => "is steered by its script".into(),
                _ => "waits".into(),
            };
            format!("slot {slot} {what}")
        });
        let verb = if ai.status.contains(AiStatus::SEES_TARGET) { "sees" } else { "does not see" };
        let sight = ai.target.map_or("no target".into(), |it| format!("{verb} {}", named(it)));
        match ai.powered {
            true => format!("{}: awareness {:.0}, {doing}, {sight}", label(object), ai.awareness),
            false => format!("{}: switched off", label(object)),
        }
    }
}
