//! The built-in `generic` module: doors open, and powerups are taken, on touch.

use adit_dallas::Field;
use adit_world::{Event as WorldEvent, Receiver, Scripts, StandardScripts};

use crate::value::handle;
use crate::{Context, Event, EventId, Instance, Module, Reply};

pub(crate) const NAME: &str = "generic";

pub(crate) struct Generic;

impl Module for Generic {
    fn name(&self) -> &str {
        NAME
    }

    fn kind_script(&self, _: &mut Context, _: &str, _: bool) -> Option<i32> {
        Some(0)
    }

    fn event(&self, cx: &mut Context, _: Instance, event: &mut Event) -> Reply {
        if let (EventId::COLLIDE, Some(it)) = (event.id, event.field(Field::It)) {
            let me = Receiver::Object(handle(event.me));
            StandardScripts.event(cx.world, me, &mut WorldEvent::Collide(handle(it)));
        }
        Reply::CONTINUE
    }
}
