//! One use of a value function, which gets or sets what its selector names.

use adit_bytes::text;
use adit_level::Name;
use adit_script::NONE;
use glam::{Mat3, Vec3};

use crate::host::Host;
use crate::pointer::{Plain, Raw};

const SET: i8 = 0;
const GET: i8 = 1;
const SET_BITS: i8 = 2;
const CLEAR_BITS: i8 = 3;

/// A value function and the prefixes of its selectors.
pub(super) type Family = (&'static str, &'static [&'static str]);

/// Why an access came to nothing.
pub(super) enum Failure {
    /// What it is about does not exist.
    Missing,
    /// The engine has no such value, or cannot change it.
    Unserved,
}

pub(super) type Outcome = Result<(), Failure>;

/// Lets `?` end an access whose subject does not exist.
pub(super) fn found<T>(subject: Option<T>) -> Result<T, Failure> {
    subject.ok_or(Failure::Missing)
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    /// Without its prefix, and empty if there is none with that number.
    pub(super) selector: &'static str,
    op: i8,
    value: Raw,
}

impl Host<'_> {
    /// Runs an access. Returns it if its subject was missing, which leaves the value alone.
    pub(super) fn access(
        &mut self,
        (function, prefixes): Family,
        (op, number, value): (i8, i8, Raw),
        run: impl FnOnce(&mut Self, Access) -> Outcome,
    ) -> Option<Access> {
        let selector = super::names::name(prefixes, number.into());
        let access = Access { selector: selector.unwrap_or_default(), op, value };
        match run(self, access) {
            Ok(()) => None,
            Err(Failure::Missing) => Some(access),
            Err(Failure::Unserved) => {
                access.give_nothing();
                let selector = selector.unwrap_or("a value that the game does not have");
                let verb = if access.is_get() { "get" } else { "set" };
                self.unserved(&format!("{function} to {verb} {selector}"))
            }
        }
    }
}

impl Access {
    pub(super) fn is_get(self) -> bool {
        self.op == GET
    }

    /// Answers a get with the value that stands for nothing.
    pub(super) fn give_nothing(self) {
        let Some((kind, name)) = self.selector.split_once('_').filter(|_| self.is_get()) else {
            return;
        };
        let is_reference =
            ["HANDLE", "ID", "ROOMNUM", "SOUND"].iter().any(|end| name.ends_with(end));
        match kind {
            "F" if self.selector == "F_SHIELDS" => self.value.write(-1.0f32),
            "F" => self.value.write(0.0f32),
            "I" if is_reference || name == "TYPE" => self.value.write(NONE),
            "I" if name == "SCRIPTED_DATA_PTR" => self.value.write_bytes(&0usize.to_ne_bytes()),
            "I" => self.value.write(0i32),
            "S" if name == "NAME" => self.value.write(0u8),
            "US" if is_reference => self.value.write(u16::MAX),
            "US" | "S" => self.value.write(0u16),
            "C" | "B" | "PC" | "CS" => self.value.write(0u8),
            "V" => self.value.write(Vec3::ZERO),
            "M" => self.value.write(Mat3::IDENTITY),
            _ => {}
        }
    }

    /// Answers a get, or gives the value that is being set.
    pub(super) fn exchange<T: Plain>(self, current: T) -> Result<Option<T>, Failure> {
        match self.op {
            GET => self.get(current).map(|()| None),
            SET => Ok(self.value.read::<T>().filter(|value| value.is_usable())),
            _ => Err(Failure::Unserved),
        }
    }

    /// Answers a get, or gives a word of flags as it is to become.
    pub(super) fn bits(self, current: u32) -> Result<Option<u32>, Failure> {
        match self.op {
            SET_BITS => Ok(self.value.read::<u32>().map(|bits| current | bits)),
            CLEAR_BITS => Ok(self.value.read::<u32>().map(|bits| current & !bits)),
            _ => self.exchange(current),
        }
    }

    /// Serves a value that cannot be set.
    pub(super) fn get<T: Plain>(self, current: T) -> Outcome {
        if !self.is_get() {
            return Err(Failure::Unserved);
        }
        self.value.write(current);
        Ok(())
    }

    /// Serves a count or an index.
    pub(super) fn count(self, current: usize) -> Outcome {
        self.get(current as i32)
    }

    /// Serves a value that is kept in `field`.
    pub(super) fn field<T: Plain>(self, field: &mut T) -> Outcome {
        *field = self.exchange(*field)?.unwrap_or(*field);
        Ok(())
    }

    pub(super) fn flag(self, field: &mut bool) -> Outcome {
        *field = self.exchange(u8::from(*field))?.map_or(*field, |byte| byte != 0);
        Ok(())
    }

    /// Serves a string, for which the module has a buffer of `size` bytes.
    pub(super) fn string(self, current: &str, size: usize) -> Result<Option<String>, Failure> {
        match self.op {
            GET => _ = self.value.write_string(&text::encode(current), size),
            SET => return Ok(Some(self.value.text().string())),
            _ => return Err(Failure::Unserved),
        }
        Ok(None)
    }

    pub(super) fn name(self, field: &mut Name, size: usize) -> Outcome {
        if let Some(name) = self.string(&field.text(), size)? {
            *field = name.into();
        }
        Ok(())
    }
}

/// Gets or sets one value, as `exchange!(access, value = current => effect)`. With `bits` first,
/// single bits can be set and cleared too.
macro_rules! exchange {
    (bits $access:expr, $new:ident = $current:expr => $effect:expr) => {{
        if let Some($new) = $access.bits($current)? {
            $effect;
        }
        Ok(())
    }};
    ($access:expr, $new:ident = $current:expr => $effect:expr) => {{
        if let Some($new) = $access.exchange($current)? {
            $effect;
        }
        Ok(())
    }};
}
pub(super) use exchange;
