//! The state that all of a level's scripts share.

use adit_bytes::{Reader, Result, Writer};
use adit_dallas::USER_VARIABLES;
use adit_level::{Handle, Location};
use adit_world::Pose;
use glam::Mat3;

use crate::{Context, NONE};

const EMITTER_SLOTS: usize = 50;
const OBJECT_SLOTS: usize = 20;
/// Saves have room for these, though no function uses them.
const SOUND_SLOTS: usize = 10;

pub(crate) struct Shared {
    variables: [f32; USER_VARIABLES],
    is_integer: [bool; USER_VARIABLES],
    pub(super) flags: u32,
    pub(super) emitters: [i32; EMITTER_SLOTS],
    pub(super) objects: [i32; OBJECT_SLOTS],
    pub(super) clipboard: Option<(Pose, Location)>,
    /// The cut-scene that is being built.
    pub(crate) draft_scene: Option<adit_world::CutScene>,
    /// The robots and kinds that survive the destruction of all robots.
    pub(crate) spared: (Vec<Handle>, Vec<String>),
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            variables: [0.0; USER_VARIABLES],
            is_integer: [false; USER_VARIABLES],
            flags: 0,
            emitters: [NONE; EMITTER_SLOTS],
            objects: [NONE; OBJECT_SLOTS],
            clipboard: None,
            draft_scene: None,
            spared: Default::default(),
        }
    }
}

impl Shared {
    pub(super) fn variable(&self, slot: usize) -> f32 {
        self.variables.get(slot).copied().unwrap_or(0.0)
    }

    pub(super) fn set_variable(&mut self, slot: usize, value: f32) {
        if let Some(variable) = self.variables.get_mut(slot) {
            *variable = if self.is_integer[slot] { value as i32 as f32 } else { value };
        }
    }
}

impl Context<'_> {
    /// Resets variables, flags, emitter slots and saved objects, as `dfInit` does. The variables
    /// with these numbers hold integers from then on.
    pub fn reset_shared(&mut self, integer_variables: &[i32]) {
        let mut shared = self.host.shared.borrow_mut();
        let is_integer = std::array::from_fn(|slot| integer_variables.contains(&(slot as i32)));
        *shared = Shared { is_integer, clipboard: shared.clipboard, ..Shared::default() };
    }

    /// Writes the shared state, as `dfSave` does.
    pub fn save_shared(&self, out: &mut Writer) {
        let shared = self.host.shared.borrow();
        shared.emitters.into_iter().chain([NONE; SOUND_SLOTS]).for_each(|word| out.i32(word));
        for (variable, is_integer) in shared.variables.into_iter().zip(shared.is_integer) {
            if is_integer { out.i32(variable as i32) } else { out.f32(variable) }
        }
        shared.objects.into_iter().for_each(|object| out.i32(object));
        out.u32(shared.flags);
        out.u8(shared.clipboard.is_some().into());
        let empty = (Pose::new(glam::Vec3::ZERO, Mat3::ZERO), Location::default());
        let (Pose { position, orientation }, location) = shared.clipboard.unwrap_or(empty);
        out.u32(location.to_bits());
        for vector in [position, orientation.z_axis, orientation.y_axis, orientation.x_axis] {
            out.f32s(vector.to_array());
        }
    }

    /// Reads what [`Context::save_shared`] wrote, as `dfRestore` does.
    pub fn restore_shared(&mut self, saved: &mut Reader) -> Result<()> {
        let shared = &mut *self.host.shared.borrow_mut();
        for word in shared.emitters.iter_mut().chain(&mut [NONE; SOUND_SLOTS]) {
            *word = saved.i32()?;
        }
        for (variable, is_integer) in shared.variables.iter_mut().zip(shared.is_integer) {
            *variable = if is_integer { saved.i32()? as f32 } else { saved.f32()? };
        }
        for object in &mut shared.objects {
            *object = saved.i32()?;
        }
        shared.flags = saved.u32()?;
        let (is_filled, location) = (saved.u8()? != 0, Location::from_bits(saved.u32()?));
        let mut vector = || saved.f32s().map(glam::Vec3::from_array);
        let (position, forward, up, right) = (vector()?, vector()?, vector()?, vector()?);
        let pose = Pose::new(position, Mat3::from_cols(right, up, forward));
        shared.clipboard = is_filled.then_some((pose, location));
        Ok(())
    }
}
