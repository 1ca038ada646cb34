//! Delivers events to the instances of a receiver, in order.

use adit_world::{Event as WorldEvent, Receiver, Scripts, World};

use super::binding::Bound;
use crate::value::raw;
use crate::{Context, Event, EventId, NONE, Osiris, Reply};

impl Scripts for Osiris {
    fn event(&self, world: &mut World, to: Receiver, event: &mut WorldEvent) -> bool {
        let cx = &mut self.context(world);
        if let (Receiver::Object(object), WorldEvent::AiInit | WorldEvent::Created) = (to, &*event)
        {
            cx.bind(object);
        }
        let Some(mut record) = Event::from_world(event, to == Receiver::Level, cx.world.time())
        else {
            return true;
        };
        let continues = cx.send(to, &mut record);
        match (to, event) {
            (Receiver::Object(object), WorldEvent::Destroyed) => cx.unbind(object),
            (_, WorldEvent::Damaged { amount, .. }) => {
                let changed = f32::from_bits(record.data[0].cast_unsigned());
                *amount = if changed.is_finite() { changed } else { *amount };
            }
            _ => {}
        }
        continues
    }

    fn ask_guide(
        &self,
        world: &mut World,
        bot: adit_level::Handle,
        command: Option<u8>,
    ) -> Vec<(u8, String)> {
        const GUIDE_COMMAND: i32 = 16;
        let (cx, to) = (&mut self.context(world), Receiver::Object(bot));
        let Some(chain) = cx.chain(to) else { return Vec::new() };
        let asked =
            cx.guarded(to, &mut Event::new(EventId::AI_NOTIFY, &[GUIDE_COMMAND]), |cx, _| {
                chain
                    .iter()
                    .flat_map(|it| it.module.ask_guide(cx, it.instance, me(to), command))
                    .collect()
            });
        asked.unwrap_or_default()
    }

    fn end_of_step(&self, world: &mut World) {
        let cx = &mut self.context(world);
        cx.run_timers();
        cx.run_pending();
    }
}

pub(super) fn me(receiver: Receiver) -> i32 {
    if let Receiver::Object(object) = receiver { raw(object) } else { NONE }
}

impl Context<'_> {
    /// Delivers an event now, and says whether the engine's own response should follow.
    pub fn send(&mut self, to: Receiver, event: &mut Event) -> bool {
        let Some(chain) = self.chain(to) else { return true };
        event.me = me(to);
        let reply = self.guarded(to, event, |cx, event| {
            let mut reply = Reply::CONTINUE;
            for bound in chain.iter() {
                if !reply.continues_chain() || !bound.is_alive() {
                    break;
                }
                reply = cx.notify(to, bound, event);
            }
            reply
        });
        reply.is_none_or(Reply::continues_default)
    }

    /// Sends one instance the event, and the specific one that an AI notification implies.
    fn notify(&mut self, to: Receiver, bound: &Bound, event: &mut Event) -> Reply {
        let (general, specific) = (event.id, event.specific());
        if matches!(to, Receiver::Object(_)) {
            specific.map(|id| self.deliver(to, bound, event, id));
            return self.deliver(to, bound, event, general);
        }
        let reply = self.deliver(to, bound, event, general);
        if let Some(id @ (EventId::AIN_GOALCOMPLETE | EventId::AIN_GOALFAIL)) = specific {
            self.deliver(to, bound, event, id);
        }
        reply
    }

    fn deliver(&mut self, to: Receiver, bound: &Bound, event: &mut Event, id: EventId) -> Reply {
        let general = std::mem::replace(&mut event.id, id);
        if bound.is_traced {
            self.trace_event_start(to, event);
        }
        let reply = bound.module.event(self, bound.instance, event);
        if bound.is_traced {
            self.trace_event_end(reply);
        }
        event.id = general;
        reply
    }
}
