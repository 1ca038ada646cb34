//! Calls into modules, and serves the calls that they make until they return.

use std::cell::{Cell, RefCell, RefMut};

use adit_x86::{Fault, Register, Trap};

use crate::layout::{GATE_SIZE, HOST_GATES, IMPORT_GATES, RETURN_GATE};
use crate::machinery::Machinery;
use crate::stop::{self, Outcome, Stop};
use crate::system::Call;

/// How many instructions a call into a module may take, with all the calls that it leads to.
pub const MOST_INSTRUCTIONS: u64 = 50_000_000;
/// Twice as deep as events may nest, since the C library calls back too.
const DEEPEST_CALL: usize = 2 * adit_script::MOST_NESTED_EVENTS;
/// What a call to the system counts as, in instructions.
const CALL_COST: u64 = 10;

/// What a function of the game gives.
pub(crate) enum Returned {
    Word(u32),
    Float(f64),
}

/// Carries out the game's function at a place of the table, given the address of its arguments.
pub(crate) type Serve<'a> = dyn FnMut(usize, u32) -> Outcome<Returned> + 'a;

/// A call to the game can lead to more calls into modules, so no borrow is held across one.
pub(crate) struct Process {
    machinery: RefCell<Machinery>,
    depth: Cell<usize>,
    host_calls: Cell<u32>,
}

impl Default for Process {
    fn default() -> Self {
        Self { machinery: Machinery::new().into(), depth: 0.into(), host_calls: 0.into() }
    }
}

pub(crate) fn host_gate(place: usize) -> u32 {
    HOST_GATES.start + place as u32 * GATE_SIZE
}

impl Process {
    pub(crate) fn machinery(&self) -> RefMut<'_, Machinery> {
        self.machinery.borrow_mut()
    }

    /// Calls a function, whether or not it removes its arguments, and gives EAX.
    pub(crate) fn call(&self, function: u32, arguments: &[u32], serve: &mut Serve) -> Outcome<u32> {
        let depth = self.depth.get();
        if depth == DEEPEST_CALL {
            return Err(format!("its calls through the game are {DEEPEST_CALL} deep").into());
        }
        let (registers, left) = {
            let mut machinery = self.machinery();
            if depth == 0 {
                machinery.limit = machinery.machine.executed + MOST_INSTRUCTIONS;
                self.host_calls.set(0);
            }
            (
                machinery.machine.registers.clone(),
                machinery.limit.saturating_sub(machinery.machine.executed),
            )
        };
        let host_calls = self.host_calls.get();
        self.depth.set(depth + 1);
        let result = self.enter(function, arguments).and_then(|()| self.run(serve));
        self.depth.set(depth);
        let mut machinery = self.machinery();
        machinery.machine.registers = registers;
        // The module that failed is stopped for good. Another that called it should not pay.
        if result.is_err() {
            machinery.limit = machinery.machine.executed + left;
            self.host_calls.set(host_calls);
        }
        result
    }

    fn enter(&self, function: u32, arguments: &[u32]) -> Outcome {
        let machine = &mut self.machinery().machine;
        machine.registers.prepare_call();
        machine.registers.eip = function;
        Ok(arguments.iter().rev().chain(&[RETURN_GATE]).try_for_each(|word| machine.push(*word))?)
    }

    fn run(&self, serve: &mut Serve) -> Outcome<u32> {
        loop {
            let mut machinery = self.machinery();
            let limit = machinery.limit;
            let gate = machinery.machine.run(limit).map_err(|fault| machinery.explain(&fault))?;
            let machine = &mut machinery.machine;
            if gate == RETURN_GATE {
                return Ok(machine.registers[Register::Eax]);
            }
            let top = machine.registers[Register::Esp];
            let (caller, arguments) = (machine.memory.read_u32(top)?, top.wrapping_add(4));
            drop(machinery);
            let served = match HOST_GATES.contains(&gate) {
                true => self.serve_game(gate, arguments, serve).map(|result| (result, 0)),
                false => {
                    self.serve_system(gate, Call { process: self, serve, next: arguments, caller })
                }
            };
            let mut machinery = self.machinery();
            let (result, removed) = served.map_err(|stop| machinery.blame(stop, caller))?;
            let registers = &mut machinery.machine.registers;
            match result {
                Returned::Word(word) => registers[Register::Eax] = word,
                Returned::Float(number) => registers.push_float(number),
            }
            (registers.eip, registers[Register::Esp]) =
                (caller, arguments.wrapping_add(4 * removed));
        }
    }

    fn serve_game(&self, gate: u32, arguments: u32, serve: &mut Serve) -> Outcome<Returned> {
        const MOST: u32 = adit_script::MOST_WORK_PER_EVENT;
        if self.host_calls.replace(self.host_calls.get() + 1) >= MOST {
            return Err(format!("it made {MOST} calls without returning").into());
        }
        serve(((gate - HOST_GATES.start) / GATE_SIZE) as usize, arguments)
    }

    /// Gives the result, and how many arguments to remove.
    fn serve_system(&self, gate: u32, mut call: Call) -> Outcome<(Returned, u32)> {
        let number = (gate.wrapping_sub(IMPORT_GATES.start) / GATE_SIZE) as usize;
        let function = *self.machinery().functions.get(number).ok_or(Trap::Execute(gate))?;
        self.machinery().charge(CALL_COST)?;
        let result =
            function.ok_or_else(|| "the sandbox refuses that".into()).and_then(|function| {
                Ok((Returned::Word(function.behaviour.carry_out(&mut call)?), function.removes))
            });
        result.map_err(|mut stop: Stop| {
            let import = &self.machinery().state.imports[number];
            if !stop.has_place {
                stop.message =
                    format!("it calls {} of {}, and {}", import.name, import.library, stop.message);
            }
            stop
        })
    }
}

impl Machinery {
    /// An address, and where that is in the module's file, for whoever opens it in a debugger.
    fn place(&self, address: u32) -> String {
        let within = |placed: &crate::machinery::Placed| {
            format!(" ({}+{:#x})", placed.name, address - placed.base)
        };
        format!("{address:#010x}{}", self.image_at(address).map(within).unwrap_or_default())
    }

    fn explain(&self, fault: &Fault) -> Stop {
        let bytes = if fault.bytes.is_empty() {
            String::new()
        } else {
            format!(": {}", fault.instruction())
        };
        let message =
            format!("{}, at {}{bytes}", stop::cause(fault.trap), self.place(fault.address));
        Stop { message, has_place: true }
    }

    /// Adds the place of the call that was being served.
    fn blame(&self, stop: Stop, caller: u32) -> Stop {
        if stop.has_place {
            return stop;
        }
        let before = self.machine.memory.read::<6>(caller.wrapping_sub(6));
        let bytes = before.map(|bytes| {
            format!(" after the bytes {}", bytes.map(|byte| format!("{byte:02x}")).join(" "))
        });
        let message = format!(
            "{}; the call returns to {}{}",
            stop.message,
            self.place(caller),
            bytes.unwrap_or_default()
        );
        Stop { message, has_place: true }
    }
}
