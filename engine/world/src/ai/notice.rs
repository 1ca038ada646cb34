//! What an AI tells its scripts, and the sounds that it makes.

use adit_level::Handle;

use crate::{Event, Receiver, World};

/// Something that has happened to an AI, in [`Event::AiNotice`]. The values are those that scripts
/// use. The end of a goal is [`Event::ErrandEnded`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// It sees its target.
    SeesTarget = 4,
    /// It is in the pilot's view.
    Drawn = 5,
    /// One of its shots has hit the object.
    HitObject = 6,
    /// Its target is gone.
    TargetGone = 7,
    /// It may have noticed the shot.
    ShotFired = 8,
    /// It has come near the object of a goal.
    NearObject = 13,
    /// The shot has hit it.
    Hit = 14,
    /// A scripted goal wants its direction.
    ScriptedGoal = 19,
    /// A scripted enabler wants to know whether it holds. Refusing says that it does not.
    Enabler = 20,
    /// One animation has given way to another.
    AnimationEnded = 21,
    /// The ship has touched it.
    Bumped = 22,
    /// Its blow has landed on the object.
    MeleeHit = 23,
    /// It has struck.
    MeleeStruck = 24,
    /// A goal leaves its turning to the script.
    ScriptedOrientation = 26,
    /// It has fired a battery.
    Fired = 29,
}

/// The sounds of a page, in its order.
#[derive(Clone, Copy)]
pub(super) enum Voice {
    Attack,
    SeesTarget,
    Flees,
    Angry,
    Turret,
}

impl World {
    pub(super) fn notify(&mut self, handle: Handle, notice: Notice, it: Option<Handle>) {
        self.notify_of(handle, notice, it, None, 0);
    }

    /// Says whether the scripts let it through.
    pub(super) fn notify_of(
        &mut self,
        handle: Handle,
        notice: Notice,
        it: Option<Handle>,
        goal: Option<(usize, i32)>,
        number: usize,
    ) -> bool {
        !self.object(handle).is_some_and(|object| object.thinks())
            || self.raise(Receiver::Object(handle), Event::AiNotice { notice, it, goal, number })
    }

    /// Perhaps plays one of an AI's sounds, unless it has had the chance too lately.
    pub(super) fn voice(&mut self, handle: Handle, voice: Voice) -> Option<()> {
        const CHANCE_AND_PAUSE: [(f32, f32); 5] =
            [(0.75, 5.0), (0.9, 7.0), (0.25, 5.0), (1.0, 5.0), (1.0, 0.8)];
        let (now, (chance, pause)) = (self.time(), CHANCE_AND_PAUSE[voice as usize]);
        let object = self.object_mut(handle)?;
        let next = Some(&mut object.ai.next_sounds[voice as usize]).filter(|next| now >= **next)?;
        *next = now + pause;
        let kind = object.kind.clone();
        let name = &kind.generic()?.ai_sounds[voice as usize];
        self.happens(chance).then(|| self.play_sound_on(name, handle, 1.0))?.map(drop)
    }
}
