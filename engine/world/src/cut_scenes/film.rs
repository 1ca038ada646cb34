//! What a cut-scene lays over the picture, as a function of its age.

use adit_scene::{Caption, CaptionPlace, Film};
use glam::Vec3;

use super::{CutScene, CutSceneFlags as F, Transition};

const OPENING_SECONDS: f32 = 2.0;
/// Each half of a transition that spans the end.
const HALF_SECONDS: f32 = 0.5;
const WHITE_AT: f32 = 0.8;

impl CutScene {
    /// What shows at this many seconds after its start. After its end that is the last of its
    /// closing transition, and then nothing.
    pub fn film(&self, age: f32) -> Film {
        if age >= self.seconds {
            return self.closing.after(age - self.seconds);
        }
        let mut film = Film::default();
        (film.letterbox, film.hides_hud) = (!self.flags.contains(F::FULL_SCREEN), true);
        let share = self.share(age);
        film.caption = self.caption_at(share);
        let opening = (1.0 - age / OPENING_SECONDS).clamp(0.0, 1.0);
        match self.opening {
            Transition::None => {}
            Transition::White => film.fade = Vec3::ONE.extend(opening),
            _ => film.fade.w = opening,
        }
        let closing = (1.0 - (self.seconds - age) / HALF_SECONDS).clamp(0.0, 1.0);
        match self.closing {
            Transition::Shield => film.shield = closing,
            Transition::FadeOutAndIn if closing > film.fade.w => {
                film.fade = Vec3::ZERO.extend(closing)
            }
            Transition::White => {
                let white = ((1.0 - share) / (1.0 - WHITE_AT)).min(1.0);
                film.fade = Vec3::splat(white).extend((share / WHITE_AT).min(1.0).max(film.fade.w));
            }
            _ => {}
        }
        film
    }

    fn caption_at(&self, share: f32) -> Option<Caption> {
        let passed = super::progress(self.captioned, share).filter(|_| !self.caption.is_empty())?;
        let place = match self.flags {
            flags if flags.contains(F::CAPTION_AT_TOP) => CaptionPlace::Top,
            flags if flags.contains(F::CAPTION_IN_MIDDLE) => CaptionPlace::Middle,
            flags if flags.contains(F::CAPTION_LOW) => CaptionPlace::Low,
            _ => CaptionPlace::Bottom,
        };
        let mut caption = Caption::new(self.caption.replace('|', "\n"), place);
        caption.over_fade = self.flags.contains(F::CAPTION_OVER_FADE);
        let is_in_bar = !self.flags.contains(F::FULL_SCREEN)
            && matches!(place, CaptionPlace::Top | CaptionPlace::Bottom);
        let rising = (passed / 0.33).min(1.0);
        if self.flags.contains(F::CAPTION_WIPES) && is_in_bar {
            (caption.opacity, caption.uncovered) = (rising, (passed / 0.18).min(1.0));
        } else if self.flags.intersects(F::CAPTION_WIPES | F::CAPTION_FADES) {
            caption.opacity = rising.min((1.0 - passed) / 0.34);
        }
        Some(caption)
    }
}

impl Transition {
    /// What is left of it some seconds after the cut-scene that it closed.
    pub fn after(self, seconds: f32) -> Film {
        let left = |length: f32| (1.0 - seconds / length).clamp(0.0, 1.0);
        let mut film = Film::default();
        match self {
            Self::Shield => film.shield = left(HALF_SECONDS),
            Self::FadeIn => film.fade.w = left(1.0),
            Self::FadeOutAndIn => film.fade.w = left(HALF_SECONDS),
            Self::None | Self::White => {}
        }
        film
    }
}
