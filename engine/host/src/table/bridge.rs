//! What `AditConnect` gives a module that was built against our headers: the standard functions
//! by name, and the state that they share. Modules that users have built rely on the order, so
//! functions are only ever appended.

use adit_bytes::{Reader, Writer};
use adit_script::Value;

use super::BRIDGE;
use crate::files::FileHandle;
use crate::host::Host;
use crate::layouts::Argument;
use crate::pointer::Ptr;

/// More than any function has parameters, or a script has variables.
const LONGEST_LIST: usize = 64;

entries! { host;
    123 call(name: String, list: Ptr, count: usize) -> f64 = 0.0 => {
        let size = list.abi().pick(Argument::SIZES);
        let arguments = (0..count.min(LONGEST_LIST)).map(|at| Argument(list.offset(at * size)));
        match host.cx.call(&name, &arguments.map_while(value).collect::<Vec<_>>())? {
            Value::Float(real) => real.into(),
            other => other.int().into(),
        }
    };
    124 reset(integer_variables: Ptr<i32>, count: usize) => {
        let slots = integer_variables.elements().take(count.min(LONGEST_LIST));
        host.cx.reset_shared(&slots.map_while(Ptr::get).collect::<Vec<_>>())
    };
    125 save(file: FileHandle) => host.write(file, &host.shared_state())?;
    126 restore(file: FileHandle) => {
        let saved = host.read_exactly(file, host.shared_state().len())?;
        host.cx.restore_shared(&mut Reader::new(&saved)).ok()?
    };
    127 fetch_state(copy: Ptr) => copy.write_bytes(&host.shared_state());
    128 store_state(copy: Ptr) => {
        let mut state = host.shared_state();
        copy.read_into(&mut state)?;
        host.cx.restore_shared(&mut Reader::new(&state)).ok()?
    };
}

/// Whether a call of the function at `place` must not be counted with [`Context::may_work`], so
/// that a standard function counts exactly as it does for the interpreter.
///
/// [`Context::may_work`]: adit_script::Context::may_work
pub fn counts_its_own_work(place: usize) -> bool {
    BRIDGE.contains(&place)
}

fn value(argument: Argument) -> Option<Value> {
    const REAL: i32 = 1;
    const TEXT: i32 = 2;
    const VECTOR: i32 = 3;
    Some(match argument.kind().get()? {
        REAL => f32::from_bits(argument.real().cast().get()?).into(),
        TEXT => argument.pointer().follow::<()>().string().as_str().into(),
        VECTOR => Value::Vector(argument.pointer().follow().get().unwrap_or_default()),
        _ => argument.whole().get()?.into(),
    })
}

impl Host<'_> {
    /// It always has the same size.
    fn shared_state(&self) -> Vec<u8> {
        let mut state = Writer::new();
        self.cx.save_shared(&mut state);
        state.into_bytes()
    }
}
