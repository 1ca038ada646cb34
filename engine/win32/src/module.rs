//! One DLL, as the machine behind a compiled module.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use adit_bytes::{Reader, Writer, text};
use adit_host::{Abi, Answer, EntryPoint, Fault, Guest, Home, Machine, Stack};
use adit_script::{Bytes, Context};
use adit_vfs::names;
use serde::{Deserialize, Serialize};

use crate::Image;
use crate::check::Lookup;
use crate::machinery::Placed;
use crate::process::{Returned, host_gate};
use crate::space::{GAME, SavedSpace, Space};
use crate::stop::Outcome;

/// A full heap and full images take half of this.
const LARGEST_SAVED: usize = 256 << 20;
const SAVE_MARK: &[u8] = b"adit x86";
const SAVE_VERSION: u8 = 1;
/// The reasons that a DLL's own entry point is called for.
const ATTACH: u32 = 1;
const DETACH: u32 = 0;

/// What follows the bytes that the module has saved itself. After it come its size, [`SAVE_MARK`]
/// and [`SAVE_VERSION`], so that it can be found from the end.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The addresses of its instances, in the order in which the host saves them.
    #[serde(deserialize_with = "crate::bounded::list")]
    instances: Vec<u32>,
    /// Why it had been stopped, in which case it has saved nothing itself.
    stopped: Option<String>,
    /// Only the first module has this.
    space: Option<SavedSpace>,
}

pub(crate) struct Dll {
    space: Rc<Space>,
    image: Rc<Image>,
    /// For each of [`EntryPoint::ALL`].
    entry_points: [Option<u32>; EntryPoint::ALL.len()],
    /// What the machine knows it by, once it is loaded.
    name: OnceCell<String>,
    /// The host's tokens stay the same when a restore moves the instances.
    instances: RefCell<HashMap<usize, u32>>,
    last_token: Cell<usize>,
    /// What `instances` becomes when the restore ends.
    restored: RefCell<Option<HashMap<usize, u32>>>,
    /// The names that it has looked up, if it is being checked.
    pub(crate) lookups: Option<RefCell<Vec<Lookup>>>,
    /// Whether its own entry point has accepted.
    pub(crate) has_attached: Cell<bool>,
    is_initialised: Cell<bool>,
}

impl Image {
    pub(crate) fn entry_point(&self, entry: EntryPoint) -> Option<u32> {
        self.function(entry.name(), 4 * entry.argument_count() as u32)
    }

    /// The first entry point that it would need to be a level's module, or a game module.
    pub(crate) fn lacks(&self, for_level: bool) -> Option<&'static str> {
        let mut needed =
            EntryPoint::ALL.into_iter().filter(|entry| for_level || !entry.is_for_levels());
        needed.find(|entry| self.entry_point(*entry).is_none()).map(EntryPoint::name)
    }
}

impl Dll {
    pub(crate) fn new(space: Rc<Space>, image: Rc<Image>) -> Self {
        let entry_points = EntryPoint::ALL.map(|entry| image.entry_point(entry));
        Self {
            space,
            image,
            entry_points,
            name: OnceCell::new(),
            instances: RefCell::default(),
            last_token: Cell::new(0),
            restored: RefCell::default(),
            lookups: None,
            has_attached: Cell::new(false),
            is_initialised: Cell::new(false),
        }
    }

    fn placed<T>(&self, user: impl FnOnce(&mut Placed) -> T) -> Option<T> {
        self.space.process.machinery().placed(self.name.get()?).map(user)
    }

    pub(crate) fn stopped(&self) -> Option<String> {
        self.placed(|placed| placed.stopped.clone()).flatten()
    }

    /// Calls the function at a place of the image. If that fails, the module is stopped for good.
    fn call(
        &self,
        cx: &mut Context,
        home: &Home,
        what: &str,
        place: u32,
        arguments: &[u32],
    ) -> Result<u32, String> {
        let base = self.placed(|placed| placed.base).ok_or("it is not loaded")?;
        let process = &self.space.process;
        process.machinery().game_time = cx.world.time();
        let serve = &mut |place, arguments| self.serve(cx, home, place, arguments);
        process.call(base.wrapping_add(place), arguments, serve).map_err(|stop| {
            let why = format!("in {what}, {}", stop.message);
            self.stopped().unwrap_or_else(|| {
                self.halt(cx, home, &why);
                why
            })
        })
    }

    fn halt(&self, cx: &Context, home: &Home, why: &str) {
        self.placed(|placed| placed.stopped = Some(why.to_owned()));
        // A failure to start is an error for whoever started it.
        if self.is_initialised.get() {
            cx.report_stopped(&format!("stopped {} for the rest of the level: {why}", home.file()));
        }
    }

    fn serve(
        &self,
        cx: &mut Context,
        home: &Home,
        place: usize,
        arguments: u32,
    ) -> Outcome<Returned> {
        let function = adit_host::function_name(place).unwrap_or_default();
        // While the host unwinds events that ran away, calls do nothing, as for any script.
        if !adit_host::counts_its_own_work(place) && !cx.may_work() {
            return Ok(Returned::Word(0));
        } else if matches!(function, "Scrpt_MemAlloc" | "OMMS_Attach") {
            self.space.sweep(cx.host);
        }
        let answer =
            adit_host::call(place, cx, home, self, &mut Stack::new(self, arguments.into()));
        // An event that the call raised may have stopped this module.
        if let Some(why) = self.stopped() {
            return Err(why.into());
        }
        Ok(match answer.map_err(|fault| fault.to_string())? {
            Answer::Word(word) => {
                self.note(function, arguments, word as i32)?;
                Returned::Word(word as u32)
            }
            Answer::Float(number) => Returned::Float(number.into()),
            Answer::Double(number) => Returned::Float(number),
            Answer::Nothing | Answer::Vector(_) => Returned::Word(0),
        })
    }

    fn note(&self, function: &str, arguments: u32, result: i32) -> Outcome {
        let Some((lookups, kind)) =
            self.lookups.as_ref().and_then(|all| Some((all, Lookup::kind_for(function)?)))
        else {
            return Ok(());
        };
        let mut machinery = self.space.process.machinery();
        let address = machinery.machine.memory.read_u32(arguments)?;
        let name = if address == 0 { Vec::new() } else { machinery.string(address, Some(255))? };
        lookups.borrow_mut().push(Lookup {
            kind,
            name: text::decode_name(&name).into_owned(),
            is_found: result != -1,
        });
        Ok(())
    }

    fn call_own_entry_point(
        &self,
        cx: &mut Context,
        home: &Home,
        reason: u32,
    ) -> Result<bool, String> {
        let Some((place, base)) = self.image.entry_point.zip(self.placed(|placed| placed.base))
        else {
            return Ok(true);
        };
        Ok(self.call(cx, home, "its entry point", place, &[base, reason, 0])? != 0)
    }

    /// Gives the engine's standard functions to a module that has none of its own.
    fn connect(&self, cx: &mut Context, home: &Home) -> Result<(), String> {
        const NAME: &str = "AditConnect";
        let Some(place) = self.image.function(NAME, 4) else { return Ok(()) };
        let gates: Vec<_> =
            adit_host::BRIDGE.flat_map(|place| host_gate(place).to_le_bytes()).collect();
        let table = self.allocate(gates.len()).ok_or("its memory is full")?;
        self.write(table, &gates).map_err(|fault| fault.to_string())?;
        self.call(cx, home, NAME, place, &[table as u32]).map(drop)
    }

    fn tokens(&self, cx: &Context) -> impl Iterator<Item = usize> + use<> {
        let stem = self.name.get().map_or("", |name| names::stem(name));
        cx.instances_of(stem).into_iter().map(|instance| instance.token)
    }

    fn unload(&self) {
        self.name.get().into_iter().for_each(|name| self.space.process.machinery().unload(name));
    }
}

fn narrow(address: u64) -> Result<u32, Fault> {
    address.try_into().map_err(|_| Fault::new(format!("the address {address:#x} does not exist")))
}

/// Large accesses are charged for. A module that has nothing left is stopped when it goes on.
impl Guest for Dll {
    fn abi(&self) -> Abi {
        Abi::Win32
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Fault> {
        let mut machinery = self.space.process.machinery();
        _ = machinery.charge(into.len() as u64 / 16);
        machinery
            .machine
            .memory
            .read_into(narrow(address)?, into)
            .map_err(|trap| Fault::new(trap.to_string()))
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        let mut machinery = self.space.process.machinery();
        _ = machinery.charge(bytes.len() as u64 / 16);
        machinery
            .machine
            .memory
            .write_from(narrow(address)?, bytes)
            .map_err(|trap| Fault::new(trap.to_string()))
    }

    fn place(&self, bytes: &Bytes) -> Option<u64> {
        _ = self.space.process.machinery().charge(1);
        self.space.place(bytes).map(u64::from)
    }
}

impl Machine for Dll {
    fn function_address(&self, place: usize) -> u64 {
        host_gate(place).into()
    }

    fn allocate(&self, size: usize) -> Option<u64> {
        self.space.process.machinery().allocate(GAME, size.try_into().ok()?).map(u64::from)
    }

    fn release(&self, address: u64) {
        self.space.process.machinery().state.heap.free(address as u32);
    }

    fn has(&self, entry: EntryPoint) -> bool {
        self.entry_points[entry as usize].is_some()
    }

    fn enter(
        &self,
        cx: &mut Context,
        home: &Home,
        entry: EntryPoint,
        given: &[u64],
    ) -> Result<u64, String> {
        let place = self.entry_points[entry as usize].ok_or("it lacks an entry point")?;
        let mut arguments = [0; 4];
        arguments.iter_mut().zip(given).for_each(|(word, given)| *word = *given as u32);
        if let (EntryPoint::Event | EntryPoint::Destroy, [_, token, ..]) = (entry, given) {
            let (token, mut instances) = (*token as usize, self.instances.borrow_mut());
            let address = if entry == EntryPoint::Event {
                instances.get(&token).copied()
            } else {
                instances.remove(&token)
            };
            arguments[1] = address.unwrap_or(0);
        }
        let result =
            self.call(cx, home, entry.name(), place, &arguments[..entry.argument_count()])?;
        self.is_initialised.set(true);
        if entry != EntryPoint::Create || result == 0 {
            return Ok(result.into());
        }
        self.last_token.update(|token| token + 1);
        self.instances.borrow_mut().insert(self.last_token.get(), result);
        Ok(self.last_token.get() as u64)
    }

    fn start(&self, cx: &mut Context, home: &Home) -> Result<(), String> {
        let loaded =
            self.space.process.machinery().load(&names::fold(home.file().name()), &self.image);
        let name = loaded.map_err(|stop| stop.message)?;
        self.name.set(name).map_err(|_| "it has been started before")?;
        self.has_attached.set(self.call_own_entry_point(cx, home, ATTACH)?);
        if self.has_attached.get() {
            self.connect(cx, home)
        } else {
            Err("its entry point refuses to start".into())
        }
    }

    fn stop(&self, cx: &mut Context, home: &Home) {
        if !self.is_stopped() {
            _ = self.call_own_entry_point(cx, home, DETACH);
        }
        self.space.copy_back();
        self.unload();
    }

    fn is_stopped(&self) -> bool {
        self.name.get().is_some() && self.placed(|placed| placed.stopped.is_some()).unwrap_or(true)
    }

    fn before_save(&self, cx: &Context) {
        self.space.begin_save(cx.host);
    }

    fn save(&self, cx: &Context, out: &mut Writer) {
        let address = |token| self.instances.borrow().get(&token).copied().unwrap_or(0);
        let saved = Saved {
            instances: self.tokens(cx).map(address).collect(),
            stopped: self.stopped(),
            space: self.space.take_unwritten(),
        };
        let bytes = rmp_serde::to_vec_named(&saved).expect("plain data can be written to memory");
        out.bytes(&bytes);
        out.u32(bytes.len() as u32);
        out.bytes(SAVE_MARK);
        out.u8(SAVE_VERSION);
    }

    fn restore(&self, cx: &Context, saved: &mut Reader) -> adit_bytes::Result<()> {
        // There is no mark if the game was saved with the source, or with a native module.
        let Some((&version, rest)) = saved.rest().split_last() else { return Ok(()) };
        let Some(rest) = rest.strip_suffix(SAVE_MARK) else { return Ok(()) };
        if version != SAVE_VERSION {
            return Err(saved.invalid("it was saved by a later release"));
        }
        let damaged = || saved.invalid("its memory is damaged");
        let (rest, size) = rest.split_last_chunk().ok_or_else(damaged)?;
        let start =
            rest.len().checked_sub(u32::from_le_bytes(*size) as usize).ok_or_else(damaged)?;
        if rest.len() - start > LARGEST_SAVED {
            return Err(damaged());
        }
        let Saved { instances, stopped, space } =
            rmp_serde::from_slice(&rest[start..]).map_err(|_| damaged())?;
        if let Some(why) = stopped {
            let name = self.name.get().map_or("", String::as_str);
            cx.report_stopped(&format!(
                "{name} was stopped before the game was saved: {}",
                text::printable(&why)
            ));
            self.placed(|placed| placed.stopped = Some(why));
        }
        if let Some(space) = space {
            self.space.begin_restore(cx.host, space).ok_or_else(damaged)?;
        }
        self.restored
            .replace(self.space.is_changing().then(|| self.tokens(cx).zip(instances).collect()));
        Ok(())
    }

    fn after_state(&self) {
        self.space.settle();
        if let Some(restored) = self.restored.take() {
            self.instances.replace(restored);
        }
    }
}

impl Drop for Dll {
    /// One that failed to start is never told to stop.
    fn drop(&mut self) {
        if self
            .space
            .process
            .machinery()
            .images
            .values()
            .any(|image| Rc::ptr_eq(image, &self.image))
        {
            self.unload();
        }
    }
}
