//! One use of a value function, which gets or sets what its selector names.

use adit_bytes::text;
use adit_level::Name;

use crate::host::Host;
use crate::numbers::Numbered;
use crate::pointer::{Plain, Ptr};

const SET: i8 = 0;
const GET: i8 = 1;
const SET_BITS: i8 = 2;
const CLEAR_BITS: i8 = 3;

/// Why an access came to nothing. Either way the module's value is left as it was.
pub(super) enum Failure {
    /// What it is about does not exist, or the game too would ignore it.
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
pub(super) struct Access<'a> {
    op: i8,
    pub(super) value: Ptr<'a>,
}

impl<'a> Host<'a> {
    /// Runs an access, and succeeds if it was served.
    pub(super) fn access<S: Numbered>(
        &mut self,
        (op, number, value): (i8, i8, Ptr<'a>),
        run: impl FnOnce(&mut Self, Access<'a>, S) -> Outcome,
    ) -> Option<()> {
        let (access, selector) = (Access { op, value }, S::from_number(number.into()));
        match selector.map_or(Err(Failure::Unserved), |selector| run(self, access, selector)) {
            Ok(()) => Some(()),
            Err(Failure::Missing) => None,
            Err(Failure::Unserved) => {
                let name = selector.map_or("a value that the game does not have", S::name);
                let verb = if access.is_get() { "get" } else { "set" };
                self.unserved(&format!("{} to {verb} {name}", S::FUNCTION))
            }
        }
    }
}

impl Access<'_> {
    pub(super) fn is_get(self) -> bool {
        self.op == GET
    }

    /// The value that is being set, for what cannot be got.
    pub(super) fn given<T: Plain>(self) -> Result<T, Failure> {
        found(self.value.cast().get().filter(|_| self.op == SET))
    }

    /// Answers a get, or gives the value that is being set.
    pub(super) fn exchange<T: Plain>(self, current: T) -> Result<Option<T>, Failure> {
        if self.is_get() { self.get(current).map(|()| None) } else { self.given().map(Some) }
    }

    /// Answers a get, or gives a word of flags as it is to become.
    pub(super) fn bits(self, current: u32) -> Result<Option<u32>, Failure> {
        let given = || self.value.cast::<u32>().get();
        match self.op {
            SET_BITS => Ok(given().map(|bits| current | bits)),
            CLEAR_BITS => Ok(given().map(|bits| current & !bits)),
            _ => self.exchange(current),
        }
    }

    /// Serves a value that the game does not let scripts set.
    pub(super) fn get<T: Plain>(self, current: T) -> Outcome {
        found(self.is_get().then(|| self.value.cast().set(current)))
    }

    /// Serves a value that the game lets scripts set, but this engine does not.
    pub(super) fn get_only<T: Plain>(self, current: T) -> Outcome {
        self.get(current).map_err(|_| Failure::Unserved)
    }

    /// Serves a value that is kept in `field`.
    pub(super) fn field<T: Plain>(self, field: &mut T) -> Outcome {
        *field = self.exchange(*field)?.unwrap_or(*field);
        Ok(())
    }

    /// Serves a string, for which the module has a buffer of `size` bytes.
    pub(super) fn string(self, current: &str, size: usize) -> Option<String> {
        if self.is_get() {
            self.value.write_string(&text::encode(current), size);
        }
        (self.op == SET).then(|| self.value.string().chars().take(size - 1).collect())
    }

    pub(super) fn name(self, field: &mut Name, size: usize) -> Outcome {
        if let Some(name) = self.string(&field.text(), size) {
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
