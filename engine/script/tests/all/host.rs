//! Binding, order and lifetime, seen through modules that write down what they are asked.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use adit_assets::GameData;
use adit_level::Handle;
use adit_script::{
    Context, Error, Event, EventId, Instance, Loader, Mission, Module, Osiris, Reply, Setup,
};
use adit_world::{Damage, DamageKind, Receiver, Settings, World};

use crate::lab::{LEVEL, Run, world};

#[derive(Clone, Default)]
pub(crate) struct Spy {
    name: &'static str,
    pub(crate) log: Rc<RefCell<Vec<String>>>,
}

const CUSTOM: i32 = 1;
const KIND: i32 = 2;

impl Spy {
    pub(crate) fn level() -> Self {
        Self { name: "level", ..Self::default() }
    }

    fn note(&self, line: impl std::fmt::Display) {
        self.log.borrow_mut().push(format!("{} {line}", self.name));
    }

    pub(crate) fn take(&self) -> Vec<String> {
        self.log.take()
    }
}

impl Module for Spy {
    fn name(&self) -> &str {
        self.name
    }

    fn start(&self, _: &mut Context) -> Result<(), Error> {
        self.note("start");
        Ok(())
    }

    fn stop(&self, _: &mut Context) {
        self.note("stop");
    }

    fn kind_script(&self, _: &mut Context, kind: &str, _: bool) -> Option<i32> {
        (kind == "Brain").then_some(KIND)
    }

    fn object_scripts(&self, cx: &mut Context) -> Vec<(Handle, i32)> {
        vec![(cx.world.find_object("Bot").unwrap(), CUSTOM), (cx.world.player().ship(), CUSTOM)]
    }

    fn create(&self, _: &mut Context, script: i32) -> Option<usize> {
        self.note(format_args!("create {script}"));
        Some(0)
    }

    fn destroy(&self, _: &mut Context, instance: Instance) {
        self.note(format_args!("destroy {}", instance.script));
    }

    fn event(&self, _: &mut Context, instance: Instance, event: &mut Event) -> Reply {
        let name = event.id.name().unwrap();
        match event.id {
            EventId::INTERVAL | EventId::AI_INIT => {}
            EventId::TIMER | EventId::MEMRESTORE => {
                self.note(format_args!("{name} {}", event.data[0]))
            }
            EventId::TIMERCANCEL => self.note(format_args!("{name} {}", event.data[1])),
            _ => self.note(format_args!("{} {name}", instance.script)),
        }
        match event.id {
            EventId::DAMAGED => event.data[0] = 1f32.to_bits().cast_signed(),
            EventId::USE => return Reply(0),
            _ => {}
        }
        Reply::CONTINUE
    }
}

impl Loader for Spy {
    fn load(&self, stem: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        Ok((stem == "game").then(|| Rc::new(Self { name: "game", ..self.clone() }) as _))
    }
}

/// A run in which Bot has a custom script, the level's for its kind, and a game module's.
fn spied() -> (Run, Spy) {
    let mut level = (**LEVEL).clone();
    let bot = level.objects.iter_mut().find(|object| object.name.matches("Bot")).unwrap();
    (bot.module_name, bot.script_name) = ("Game.dll".into(), "Brain".into());
    let world = World::new(Arc::new(level), Arc::new(GameData::empty()), &Settings::default());
    let spy = Spy::level();
    let mut setup = Setup::with_level_module(spy.clone());
    setup.loader = Some(Rc::new(spy.clone()));
    (Run::with(world.unwrap(), setup), spy)
}

#[test]
fn instances_are_made_default_first_and_called_custom_first() {
    let (mut run, spy) = spied();
    let start = ["level start", "level create 0", "level 0 CREATED", "game start"];
    let made = ["game create 2", "level create 2", "level create 1"];
    let called = ["level 1 CREATED", "level 2 CREATED", "game 2 CREATED"];
    assert_eq!(spy.take(), [&start[..], &made, &called].concat());
    run.host.end(&mut run.world);
    let ended = ["level destroy 1", "level destroy 2", "game destroy 2", "game stop"];
    assert_eq!(spy.take(), [&ended[..], &["level destroy 0", "level stop"]].concat());
}

#[test]
fn a_game_module_goes_with_its_last_object_and_so_does_that_objects_memory() {
    let (mut run, spy) = spied();
    let bot = run.handle("Bot");
    run.host.allocate(Receiver::Object(bot), 1, 8).unwrap();
    run.world.delete(bot);
    run.wait(0.1);
    assert_eq!(spy.take().last().unwrap(), "game stop");
    assert!(run.host.memory(Receiver::Object(bot), 1).is_none());
}

#[test]
fn a_script_can_change_damage_and_refuse_a_use() {
    let (mut run, spy) = spied();
    let (bot, full) = (run.handle("Bot"), run.object("Bot").unwrap().shields);
    run.world.damage(bot, Damage::new(5000.0, DamageKind::Scripted));
    assert_eq!(run.object("Bot").unwrap().shields, full - 1.0);
    spy.take();
    let mut event = Event::new(EventId::USE, &[]);
    assert!(!run.host.context(&mut run.world).send(Receiver::Object(bot), &mut event));
    assert_eq!(spy.take(), ["level 1 USE"]);
}

#[test]
fn objects_get_the_specific_ai_event_first_and_the_level_gets_it_second() {
    const GOAL_COMPLETE: i32 = 9;
    let (mut run, spy) = spied();
    spy.take();
    for to in [Receiver::Level, Receiver::Object(run.handle("Bot"))] {
        run.host
            .context(&mut run.world)
            .send(to, &mut Event::new(EventId::AI_NOTIFY, &[GOAL_COMPLETE]));
    }
    let expected = [
        "level 0 AI_NOTIFY",
        "level 0 AIN_GOALCOMPLETE",
        "level 1 AIN_GOALCOMPLETE",
        "level 1 AI_NOTIFY",
    ];
    assert_eq!(spy.take()[..4], expected);
}

#[test]
fn with_no_level_script_powerups_are_still_taken() {
    let mut run = Run::with(world(), Setup::default());
    run.fly(&adit_world::Controls::flying(glam::vec3(0.0, -1.0, 1.0), glam::Vec3::ZERO), 1.0);
    assert!(run.object("Boost").is_none() && run.world.ship().shields > 100.0);
}

#[test]
fn mission_flags_and_memory_outlast_a_level() {
    let mission = Rc::new(Mission::default());
    let mut setup = Setup::default();
    setup.mission = mission.clone();
    let mut world = world();
    let host = Osiris::attach(&mut world, setup).unwrap();
    [0, 5, 33].into_iter().for_each(|flag| host.mission().set_flag(flag, true));
    let block = host.mission().allocate("Boss", 7, 4).unwrap();
    host.end(&mut world);
    assert_eq!((1..=32).filter(|flag| mission.flag(*flag)).collect::<Vec<_>>(), [5]);
    assert_eq!((block, mission.find("BOSS", 7)), (0x1_0001, Some(block)));
    assert!(
        mission.allocate("boss", 7, 8).is_err() && mission.allocate("boss", 8, usize::MAX).is_err()
    );
    mission.attach(block).unwrap();
    mission.free(block);
    assert!(mission.block(block).unwrap().freed);
    mission.detach(block);
    assert!(mission.block(block).is_none());
}
