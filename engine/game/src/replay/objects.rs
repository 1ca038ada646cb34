//! A demo's objects in a scene.

use adit_demo::{Actor, Animation, kind, player_flags};
use adit_level::{Handle, Location};
use adit_scene::{Light, Look, Object, ObjectClass, Scene};
use adit_world::Pose;

use super::Replay;

impl Replay<'_> {
    pub(super) fn draw_actor(
        &self,
        scene: &mut Scene,
        actor: &Actor,
        pose: Pose,
        location: Location,
        viewer: Option<u16>,
    ) {
        if !actor.is_visible() {
            return;
        }
        let recorded = &actor.object;
        let mut object =
            Object::new(self.look(recorded), pose.position, pose.orientation, location.room());
        object.class = match recorded.kind {
            kind::PLAYER => ObjectClass::Ship,
            kind::DOOR => ObjectClass::Door,
            kind::ROBOT => ObjectClass::Robot,
            kind::POWERUP => ObjectClass::PowerUp,
            _ => ObjectClass::Other,
        };
        object.placed = self
            .placed
            .get(&Handle(recorded.handle))
            .copied()
            .filter(|_| recorded.kind != kind::PLAYER);
        // One that was made during the recording has no stated size.
        if matches!(object.class, ObjectClass::Robot | ObjectClass::Other)
            && recorded.model.is_some()
        {
            object.radius =
                Some(recorded.radius).filter(|radius| radius.is_normal() && *radius > 0.0);
        }
        let Animation { frame, first, last, .. } = recorded.animation;
        if recorded.kind != kind::DOOR && (frame, first, last) != (0, 0, 0) {
            object.frame = Some(recorded.animation.frame_at(scene.time));
        }
        object.thrust =
            f32::from(actor.flags & (player_flags::THRUSTING | player_flags::AFTERBURNER) != 0);
        object.is_viewer = viewer == Some(recorded.slot());
        if let Some(light) =
            recorded.light.filter(|light| light.range.is_finite() && light.colour.is_finite())
        {
            object.page_light = false;
            scene.lights.extend(
                (light.range > 0.0).then(|| Light::new(pose.position, light.range, light.colour)),
            );
        }
        scene.objects.push(object);
    }

    fn look(&self, recorded: &adit_demo::Object) -> Look {
        let names = &self.playback.demo().snapshot().names;
        match (recorded.kind, names.page(recorded.kind, recorded.id)) {
            (kind::PLAYER, _) => {
                // The snapshot names each ship's model but not its page.
                let model = recorded.model.and_then(|model| names.models.get(usize::from(model)));
                let mut pages = self.world.data().pages().ships.iter();
                let page = pages
                    .find(|page| model.is_some_and(|model| page.model.eq_ignore_ascii_case(model)));
                Look::Ship(page.unwrap_or(self.world.ship_page()).name.as_str().into())
            }
            (kind::DOOR, Some(page)) => Look::Door(page.into()),
            (_, Some(page)) => Look::Generic(page.into()),
            _ => Look::StandIn,
        }
    }
}
