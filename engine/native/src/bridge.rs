//! What `AditConnect` gives a module that was built against our headers: the standard functions
//! by name, and the state that they share. The table itself has no room for additions.

use std::cell::Cell;

use adit_bytes::{Reader, Writer};
use adit_script::Value;
use glam::Vec3;

use crate::abi::Argument;
use crate::files::FileHandle;
use crate::frame::{Counted, serve};
use crate::pointer::{Raw, Text};

/// `adit::Host`. Modules that users have built rely on it, so members are only ever appended.
#[repr(C)]
pub(crate) struct Bridge {
    call: extern "C" fn(Text, Raw, i32) -> f64,
    reset: extern "C" fn(Raw, i32),
    save: extern "C" fn(FileHandle),
    restore: extern "C" fn(FileHandle),
}

pub(crate) static BRIDGE: Bridge = Bridge { call, reset, save, restore };

const REAL: i32 = 1;
const TEXT: i32 = 2;
const VECTOR: i32 = 3;

fn value(argument: &Argument) -> Value {
    let pointer = argument.pointer.get();
    match argument.kind.get() {
        REAL => argument.real.get().into(),
        TEXT => pointer.text().string().as_str().into(),
        VECTOR => Value::Vector(pointer.read().unwrap_or(Vec3::ZERO)),
        _ => argument.whole.get().into(),
    }
}

extern "C" fn call(name: Text, arguments: Raw, count: i32) -> f64 {
    serve(Counted::ByCallee, 0.0, move |host| {
        let arguments: Vec<_> = arguments.array(count).iter().map(value).collect();
        Some(match host.call(&name.string(), &arguments) {
            Value::Float(real) => real.into(),
            other => other.int().into(),
        })
    })
}

extern "C" fn reset(integer_variables: Raw, count: i32) {
    serve(Counted::ByCallee, (), move |host| {
        let slots: Vec<i32> = integer_variables.array(count).iter().map(Cell::get).collect();
        host.cx.reset_shared(&slots);
        Some(())
    });
}

extern "C" fn save(file: FileHandle) {
    serve(Counted::Here, (), move |host| {
        let mut state = Writer::new();
        host.cx.save_shared(&mut state);
        host.write(file, &state.into_bytes())
    });
}

extern "C" fn restore(file: FileHandle) {
    serve(Counted::Here, (), move |host| {
        // The state always has the same size.
        let mut present = Writer::new();
        host.cx.save_shared(&mut present);
        let saved = host.read_exactly(file, present.offset())?;
        host.cx.restore_shared(&mut Reader::new(&saved)).ok()
    });
}
