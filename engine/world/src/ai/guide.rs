//! The guide-bot, which rides in the ship until it is sent to find something.
//!
//! The game's own is a script. Where that runs it has the robot to itself; otherwise this leads.

use adit_level::{GoalFlags, Handle, Location, ObjectType};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::goal::STOCK_ID;
use super::{AiGoal, AiGoalFlags, Task};
use crate::{Destination, Event, Message, Object, Pose, Probe, Receiver, World};

const GAMES_PAGE: &str = "GuideBot";
const BLACK_PYROS_PAGE: (&str, &str) = ("Black Pyro", "GuideBotRed");
const OWN_PAGE: &str = "Adit Guide";
const COLOR: [u8; 3] = [120, 230, 255];
/// The speed and acceleration of a guide-bot without a page.
const PACE: (f32, f32) = (60.0, 200.0);
/// Where it flies while it has nothing to do, in the ship's frame.
const STATION: Vec3 = Vec3::new(0.0, -10.0, 40.0);
const THINKING_SECONDS: f32 = 0.5;
/// It turns back when it has had no line this short to the ship for some seconds.
const LEASH: f32 = 200.0;
const PATIENCE: f32 = 2.5;
/// How near it comes to what it has found, and to the ship to fetch it.
const SHOWING_DISTANCE: f32 = 20.0;
const FETCHING_DISTANCE: f32 = 30.0;
const LEADING_SLOT: usize = 1;
const FETCHING_SLOT: usize = 2;

/// Something that the pilot can ask of the guide-bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GuideOrder {
    /// Lead to the first goal that is still to be done, and then to the next.
    NextGoal,
    /// Lead to the goal with this number.
    Goal(usize),
    /// Lead to the nearest enemy.
    Robot,
    /// Lead to the nearest powerup.
    Powerup,
    /// Lead to the nearest energy centre.
    EnergyCenter,
    /// Fly ahead of the ship.
    Escort,
    /// Come back into the ship.
    Return,
    /// A command from the menu of the guide-bot's script.
    Scripted(u8),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Guide {
    bot: Option<Handle>,
    is_scripted: bool,
    /// `None` while it is in the ship.
    order: Option<GuideOrder>,
    leading_to: Option<Destination>,
    next_thought: f32,
    /// When it last had the ship in sight.
    together_time: f32,
}

impl World {
    /// The guide-bot. The game's is there from the start, as a ghost; Adit's own is made when it is
    /// first sent out.
    pub fn guide_bot(&self) -> Option<Handle> {
        Some(self.object(self.robots.guide.bot?)?.handle)
    }

    /// Leaves the guide-bot to the script that has been bound to it.
    pub fn hand_over_guide(&mut self) {
        self.robots.guide.is_scripted = true;
    }

    /// Whether a script has the guide-bot, which then has a menu of its own.
    pub fn is_guide_scripted(&self) -> bool {
        self.robots.guide.is_scripted
    }

    /// What the guide-bot is doing, unless it is in the ship.
    pub fn guide_order(&self) -> Option<GuideOrder> {
        self.robots.guide.order
    }

    /// The orders that make sense now, each with its words for a menu.
    pub fn guide_menu(&mut self) -> Vec<(GuideOrder, String)> {
        use GuideOrder as O;
        if self.is_guide_scripted() {
            let asked = self.guide_bot().map(|bot| self.scripts.clone().ask_guide(self, bot, None));
            let menu =
                asked.into_iter().flatten().map(|(number, words)| (O::Scripted(number), words));
            let menu = Some(menu.collect::<Vec<_>>()).filter(|menu| !menu.is_empty());
            return menu.unwrap_or_else(|| vec![(O::Escort, "Release the guide-bot".into())]);
        }
        let named =
            |goal: usize| (O::Goal(goal), format!("Goal: {}", self.goals()[goal].name.text()));
        let mut menu = vec![(O::NextGoal, "Find the next goal".into())];
        menu.extend(self.goals_it_knows().map(named));
        let rest = [
            (O::Robot, "Find a robot"),
            (O::Powerup, "Find a powerup"),
            (O::EnergyCenter, "Find an energy centre"),
            (O::Escort, "Stay with me"),
            (O::Return, "Return to the ship"),
        ];
        let offered =
            rest.into_iter().filter(|row| row.0 != O::Return || self.guide_order().is_some());
        menu.extend(offered.map(|(order, words)| (order, words.into())));
        menu
    }

    /// Gives the guide-bot an order, and lets it out if it is in the ship. A scripted one takes
    /// the orders of its menu, and any other lets it out.
    pub fn order_guide(&mut self, order: GuideOrder) -> Option<()> {
        if let GuideOrder::Scripted(command) = order {
            self.scripts.clone().ask_guide(self, self.guide_bot()?, Some(command));
            return Some(());
        }
        if self.is_guide_scripted() {
            self.raise(Receiver::Object(self.guide_bot()?), Event::Use(self.player.ship));
            return Some(());
        }
        let is_out = self.guide_order().is_some() && self.guide_bot().is_some();
        if !self.player.is_alive() || !is_out && order == GuideOrder::Return {
            return None;
        }
        let bot = if is_out { self.guide_bot() } else { self.release_guide() }?;
        self.mind(bot)?.cancel(None);
        let (guide, now) = (&self.robots.guide, self.time());
        let next_thought = guide.next_thought.max(now);
        self.robots.guide = Guide {
            bot: Some(bot),
            order: Some(order),
            next_thought,
            together_time: now,
            ..Guide::default()
        };
        Some(())
    }

    /// Puts the game's guide-bot in the ship, if its page is mounted.
    pub(super) fn stow_guide(&mut self) -> Option<()> {
        let is_black = adit_bytes::text::same(&self.fixed.ship.name, BLACK_PYROS_PAGE.0);
        let mut names = is_black.then_some(BLACK_PYROS_PAGE.1).into_iter().chain([GAMES_PAGE]);
        let name = names.find(|name| self.data().generic(name).is_some())?;
        if self.player.inventory.count(name) == 0 {
            self.give_item(name, false);
        }
        self.make_guide(name).map(drop)
    }

    /// If an item of the inventory stands for the guide-bot, sends that out or calls it back.
    pub(crate) fn use_guide_item(&mut self, kind_name: &str) -> Option<()> {
        self.object(self.guide_bot()?).filter(|bot| bot.kind_name() == kind_name)?;
        let is_out = self.guide_order().is_some_and(|order| order != GuideOrder::Return);
        self.order_guide(if is_out { GuideOrder::Return } else { GuideOrder::NextGoal });
        Some(())
    }

    fn make_guide(&mut self, page: &str) -> Option<Handle> {
        let (kind, ship) = (self.kind(ObjectType::ROBOT, page), self.ship());
        let bot = Object::new(kind, ship.pose, ship.location, self.time());
        let bot = self.add(Object { parent: Some(ship.handle), ghost: true, ..bot })?;
        self.prepare_ai(bot);
        self.set_team(bot, adit_formats::table::Team::Rebel);
        self.mind(bot)?.is_guide = true;
        self.robots.guide.bot = Some(bot);
        Some(bot)
    }

    fn release_guide(&mut self) -> Option<Handle> {
        let bot = self.guide_bot().or_else(|| {
            let bot = self.make_guide(OWN_PAGE)?;
            self.report(crate::Happening::ObjectCreated(bot));
            Some(bot)
        })?;
        let (pose, location, velocity) =
            (self.ship().pose, self.ship().location, self.ship().velocity);
        self.teleport(bot, Pose::new(pose.position, pose.orientation), location);
        let object = self.object_mut(bot)?;
        (object.ghost, object.destroyable, object.ai.powered) = (false, false, true);
        object.velocity = velocity + pose.orientation.z_axis * STATION.z;
        if !object.kind.is_known {
            (object.ai.max_speed, object.ai.acceleration) = PACE;
        }
        self.robots.guide.next_thought = self.time() + THINKING_SECONDS;
        self.be_born(bot);
        Some(bot)
    }

    /// Whether two objects are the ship and a guide-bot that never gets in its way.
    pub(super) fn is_ship_and_guide(&self, a: &Object, b: &Object) -> bool {
        let is_pair =
            |ship: &Object, bot: &Object| bot.ai.is_guide && ship.handle == self.player.ship;
        (is_pair(a, b) || is_pair(b, a)) && !self.is_guide_scripted()
    }

    /// The guide-bot fires as the pilot has, if it has the flag for that.
    pub(super) fn copy_pilots_shot(&mut self, shot: Handle) -> Option<Handle> {
        let bot = self.object(self.robots.guide.bot?)?;
        let bot =
            Some(bot).filter(|bot| bot.thinks() && bot.ai.has(crate::AiFlags::COPIES_FIRE))?;
        let (bot, weapon) = (bot.handle, self.object(shot)?.kind.name.clone());
        self.fire(bot, &weapon, None)
    }

    fn goals_it_knows(&self) -> impl Iterator<Item = usize> {
        let unknown = GoalFlags::NO_PLACE | GoalFlags::PLACE_UNKNOWN;
        let active = [false, true].into_iter().flat_map(|secondary| self.active_goals(secondary));
        active.filter(move |&goal| !self.goals()[goal].flags.intersects(unknown))
    }

    fn guide_says(&mut self, words: &str) {
        self.show(Message::colored(format!("Guide-bot: {words}"), COLOR));
    }

    pub(crate) fn step_guide(&mut self) -> Option<()> {
        let (now, guide) = (self.time(), &self.robots.guide);
        let order = guide.order.filter(|_| now >= guide.next_thought && !guide.is_scripted)?;
        let (bot, ship) = (self.object(guide.bot?)?, self.ship());
        let (handle, gap) = (bot.handle, bot.gap_to(ship.position(), ship));
        let is_together = gap < LEASH
            && self.cast(&Probe::sight(bot.position(), bot.location, ship.position())).is_none();
        let (is_leading, is_fetching) =
            (bot.ai.goal(LEADING_SLOT).is_some(), bot.ai.goal(FETCHING_SLOT).is_some());
        let to_ship = Destination::Object(ship.handle);
        let guide = &mut self.robots.guide;
        guide.next_thought = now + THINKING_SECONDS;
        if is_together || is_fetching {
            guide.together_time = now;
        }
        let is_lost = now - guide.together_time > PATIENCE;
        match order {
            _ if !self.player.is_alive() => self.recall_guide(handle),
            GuideOrder::Return if gap < 1.0 => self.recall_guide(handle),
            GuideOrder::Return if is_leading => None,
            GuideOrder::Return => {
                let can_return = self.route(handle, to_ship).is_some_and(|route| route.is_open());
                match can_return {
                    true => self.send_guide(handle, LEADING_SLOT, to_ship, 0.0),
                    false => self.recall_guide(handle),
                }
            }
            _ if is_lost => self.send_guide(handle, FETCHING_SLOT, to_ship, FETCHING_DISTANCE),
            GuideOrder::Escort => {
                let (point, location) = self.station_ahead();
                self.send_guide(handle, LEADING_SLOT, Destination::Point(point, location), 3.0)
            }
            _ => self.lead_on(handle, order, is_leading),
        }
    }

    fn recall_guide(&mut self, handle: Handle) -> Option<()> {
        self.robots.guide.order = None;
        let bot = self.object_mut(handle)?;
        bot.ghost = true;
        bot.ai.cancel(None);
        Some(())
    }

    fn station_ahead(&self) -> (Vec3, Location) {
        let ship = self.ship();
        let (from, to) = (ship.position(), ship.position() + ship.orientation() * STATION);
        let probe = Probe { radius: 0.7 * ship.radius, ..Probe::sight(from, ship.location, to) };
        let point = self.cast(&probe).map_or(to, |contact| from.lerp(to, contact.fraction));
        (point, self.follow(from, ship.location, point))
    }

    fn send_guide(
        &mut self,
        handle: Handle,
        slot: usize,
        to: Destination,
        within: f32,
    ) -> Option<()> {
        let errand = AiGoal::new(Task::GoTo(to), STOCK_ID, AiGoalFlags::empty());
        self.give_errand(handle, slot, AiGoal { arrival_distance: within, ..errand }).then_some(())
    }

    /// Sees that the guide-bot is on its way to what it was asked for, while that is to be had.
    fn lead_on(&mut self, handle: Handle, order: GuideOrder, is_leading: bool) -> Option<()> {
        let before = self.robots.guide.leading_to;
        let is_there = |to: &Destination| match *to {
            Destination::Object(it) => self.object(it).is_some_and(|it| !it.is_dying()),
            Destination::Goal(goal) => self.goals_it_knows().any(|known| known == goal),
            _ => true,
        };
        let kept = before.filter(is_there);
        if kept.is_some() && is_leading {
            return None;
        }
        let is_open =
            |to: &Destination| self.route(handle, *to).is_some_and(|route| route.is_open());
        let ship = self.player.ship;
        let wanted: Vec<Destination> = match order {
            _ if kept.is_some() => kept.into_iter().collect(),
            GuideOrder::NextGoal => self.goals_it_knows().map(Destination::Goal).collect(),
            GuideOrder::Goal(goal) => {
                [Destination::Goal(goal)].into_iter().filter(is_there).collect()
            }
            GuideOrder::EnergyCenter => {
                Vec::from_iter(self.find_energy_center(handle).map(Destination::Room))
            }
            _ => {
                let is_it = |it: &Object| match order {
                    GuideOrder::Robot => {
                        it.destroyable && !it.is_dying() && self.is_enemy(ship, it.handle)
                    }
                    _ => it.is_pickup(),
                };
                Vec::from_iter(self.find_reachable(handle, is_it).map(Destination::Object))
            }
        };
        let Some(to) = wanted.iter().copied().find(is_open) else {
            self.guide_says(if wanted.is_empty() { "I find none." } else { "The way is barred." });
            return self.order_guide(GuideOrder::Escort);
        };
        if before != Some(to) {
            let goal = if let Destination::Goal(goal) = to { self.goals().get(goal) } else { None };
            let name = goal.map_or(String::new(), |goal| format!(" ({})", goal.name.text()));
            self.guide_says(&format!("Follow me{name}."));
        }
        self.robots.guide.leading_to = Some(to);
        let is_place = self.place_to_seek(self.object(handle)?, to)?.1.is_none();
        self.send_guide(handle, LEADING_SLOT, to, if is_place { 3.0 } else { SHOWING_DISTANCE })
    }
}
