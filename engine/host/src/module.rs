//! A compiled module, as the script host sees any other.

use std::cell::Cell;

use adit_bytes::{Reader, Writer, text};
use adit_formats::messages::{Language, StringTable};
use adit_level::Handle;
use adit_script::{Context, Error, Event, EventId, Instance, Module, NONE, Reply};

use crate::files::{Files, OpenFile};
use crate::layouts::{EventInfo, GuideCommand, GuideMenu, ModuleInit};
use crate::pointer::{Address, Memory, Ptr};
use crate::{Abi, EntryPoint, FUNCTION_COUNT, Home, Machine};

/// Far more than a level can have objects.
const MOST_OBJECT_SCRIPTS: i32 = 4096;
const LEVEL_SCRIPT: i32 = 0;
const NO_ROOM: &str = "its memory is full";

/// The [`Module`] that a [`Machine`] runs.
pub struct Compiled<M> {
    machine: M,
    home: Home,
    number: i32,
    is_static: Cell<bool>,
    /// Set once it has run away outside an event, after which its state cannot be trusted.
    is_stopped: Cell<bool>,
}

fn word(number: i32) -> u64 {
    number.cast_unsigned().into()
}

fn script_id(result: u64) -> Option<i32> {
    Some(result as i32).filter(|id| *id != NONE)
}

impl<M: Machine> Compiled<M> {
    /// A module that is yet to start. It expects a `number` below 64.
    pub fn new(machine: M, home: Home, number: i32) -> Self {
        Self { machine, home, number, is_static: Cell::new(false), is_stopped: Cell::new(false) }
    }

    /// What runs it.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped.get() || self.machine.is_stopped()
    }

    /// Calls an entry point, and stops the module for good if that does not return.
    fn enter(&self, cx: &mut Context, entry: EntryPoint, arguments: &[u64]) -> Option<u64> {
        if self.is_stopped() || !self.machine.has(entry) {
            return None;
        }
        let result = self.machine.enter(cx, &self.home, entry, arguments);
        if let (Err(reason), false) = (&result, self.machine.is_stopped()) {
            self.is_stopped.set(true);
            cx.host.warn_once(&format!("stopped {} for good: {reason}", self.home.file));
        }
        result.ok()
    }

    /// Gives `user` some of the module's memory for the length of a call.
    fn lend<T>(&self, size: usize, user: impl FnOnce(Ptr) -> Option<T>) -> Option<T> {
        let address = self.machine.allocate(size)?;
        let result = user(Memory::new(&self.machine).at(address));
        self.machine.release(address);
        result
    }

    fn strings(&self, cx: &Context) -> Option<StringTable> {
        let name = format!("{}.str", self.home.stem);
        let parsed = StringTable::parse(&self.home.contents(cx, &name)?);
        let parsed = parsed.map_err(|error| cx.host.warn_once(&format!("{name}: {error}")));
        Some(parsed.ok()?.logged(&name))
    }

    fn prepare<'a>(&self, cx: &Context, memory: &'a Memory<'a>) -> Option<ModuleInit<'a>> {
        let abi = self.machine.abi();
        let block = |size| self.machine.allocate(size).map(|address| memory.at::<()>(address));
        let point = |array: Ptr, at: usize, address| {
            array.offset::<Address>(at * abi.pointer_size()).point_to(address);
        };
        let keep = |string: &str| {
            let bytes = text::encode(string);
            let place = block(bytes.len() + 1)?;
            place.write_bytes(&bytes);
            Some(place.address)
        };
        let (init, table) = (ModuleInit(block(abi.pick(ModuleInit::SIZES))?), self.strings(cx));
        (0..FUNCTION_COUNT).for_each(|at| point(init.0, at, self.machine.function_address(at)));
        let strings: Vec<_> = table.iter().flat_map(|t| t.strings(Language::English)).collect();
        if !strings.is_empty() {
            let pointers = block(strings.len() * abi.pointer_size())?;
            for (at, string) in strings.iter().enumerate() {
                point(pointers, at, keep(string)?);
            }
            init.strings().point_to(pointers.address);
        }
        init.string_count().set(strings.len());
        init.number().set(self.number);
        init.identifier().point_to(keep(&self.home.stem)?);
        Some(init)
    }

    fn initialize(&self, cx: &mut Context) -> Result<(), String> {
        self.machine.start(cx, &self.home)?;
        let (memory, abi) = (Memory::new(&self.machine), self.machine.abi());
        let init = self.prepare(cx, &memory).ok_or(NO_ROOM)?;
        let starts_with = |cx: &mut Context, checksum| {
            init.checksum().set(checksum);
            let said =
                self.machine.enter(cx, &self.home, EntryPoint::Initialize, &[init.0.address]);
            self.is_static.set(init.is_static().get() == Some(true));
            said.map(|said| said as u8 != 0).map_err(|why| format!("stopped InitializeDLL: {why}"))
        };
        let ours = abi.checksum();
        if starts_with(cx, ours)? {
            return Ok(());
        }
        // The checksum is four times a sum of sizes, so a near one means nearly these structures.
        let is_near = |wanted: &u32| wanted.abs_diff(ours) < 4096 && wanted % 4 == ours % 4;
        if let Some(wanted) = self.home.wanted_checksum.take().filter(is_near)
            && starts_with(cx, wanted)?
        {
            let file = &self.home.file;
            cx.host.warn_once(&format!("{file} was built for another version of the game"));
            return Ok(());
        }
        let host = abi.pick(["the 64-bit port", "the game"]);
        Err(format!(
            "it refuses to start; it may be built for another host than {host}, whose checksum is \
             {ours}"
        ))
    }

    /// Lends the module a file for one call, and takes it back.
    fn with_file(&self, file: OpenFile, call: impl FnOnce(u64) -> Option<u64>) -> OpenFile {
        let files = &self.home.common.files;
        let handle = files.borrow_mut().add(file);
        call(handle);
        files.borrow_mut().close(handle).unwrap_or_default()
    }

    fn saving(&self, out: &mut Writer, call: impl FnOnce(u64) -> Option<u64>) {
        out.bytes(&self.with_file(OpenFile::writing(), call).bytes);
    }

    fn restoring(
        &self,
        saved: &mut Reader,
        call: impl FnOnce(u64) -> Option<u64>,
    ) -> adit_bytes::Result<()> {
        let file = self.with_file(OpenFile::reading(saved.rest().to_vec()), call);
        if file.has_failed {
            return Err(saved.invalid(format!("{} reads more than was saved", self.home.file)));
        }
        saved.bytes(file.position).map(drop)
    }

    fn send_file(
        &self,
        cx: &mut Context,
        to: Instance,
        (id, me): (EventId, i32),
        file: u64,
    ) -> Option<u64> {
        self.lend(EventInfo::LARGEST_SIZE, |record| {
            EventInfo(record).file().point_to(file);
            EventInfo(record).me().set(me);
            let arguments = [word(to.script), to.token as u64, word(id.0), record.address];
            self.enter(cx, EntryPoint::Event, &arguments)
        })
    }

    /// Where the module finds the memory that `MEMRESTORE` gives the host's address of.
    fn restored_memory(&self, cx: &Context, event: &Event) -> Option<u64> {
        let address = word(event.data[2]) | word(event.data[3]) << 32;
        let mut chunks = cx.host.all_memory().into_iter();
        self.machine.place(&chunks.find(|bytes| bytes.as_ptr().addr() as u64 == address)?)
    }
}

impl<M: Machine> Module for Compiled<M> {
    fn name(&self) -> &str {
        &self.home.stem
    }

    fn start(&self, cx: &mut Context) -> Result<(), Error> {
        let module = self.home.file.to_string();
        self.initialize(cx).map_err(|cause| Error::Module { module, cause })
    }

    fn stop(&self, cx: &mut Context) {
        self.enter(cx, EntryPoint::ShutDown, &[]);
        self.machine.stop(cx, &self.home);
    }

    fn stays_loaded(&self) -> bool {
        self.is_static.get() || self.is_stopped()
    }

    fn kind_script(&self, cx: &mut Context, kind: &str, is_door: bool) -> Option<i32> {
        let kind = text::encode(kind);
        self.lend(kind.len() + 1, |name| {
            name.write_bytes(&kind);
            script_id(self.enter(cx, EntryPoint::KindScript, &[name.address, is_door.into()])?)
        })
    }

    fn trigger_script(&self, cx: &mut Context, room: usize, face: usize) -> Option<i32> {
        script_id(self.enter(cx, EntryPoint::TriggerScript, &[room as u64, face as u64])?)
    }

    fn object_scripts(&self, cx: &mut Context) -> Vec<(Handle, i32)> {
        let listed = self.lend(16, |cells| {
            let [handles, ids] = [0, 8].map(|at| cells.offset::<Address>(at));
            let count =
                self.enter(cx, EntryPoint::ObjectScripts, &[handles.address, ids.address])?;
            let pairs = handles.follow::<Handle>().elements().zip(ids.follow::<i32>().elements());
            let pairs = pairs.take((count as i32).clamp(0, MOST_OBJECT_SCRIPTS) as usize);
            Some(pairs.map_while(|(object, id)| object.get().zip(id.get())).collect())
        });
        listed.unwrap_or_default()
    }

    fn create(&self, cx: &mut Context, script: i32) -> Option<usize> {
        let instance = self.enter(cx, EntryPoint::Create, &[word(script)])?;
        (instance != 0).then_some(instance as usize)
    }

    fn destroy(&self, cx: &mut Context, instance: Instance) {
        // The game never asks for this, and the editor's code for it frees the instance twice.
        let is_level = self.home.level.is_some() && instance.script == LEVEL_SCRIPT;
        if !(is_level && self.machine.abi() == Abi::Win32) {
            self.enter(cx, EntryPoint::Destroy, &[word(instance.script), instance.token as u64]);
        }
    }

    fn event(&self, cx: &mut Context, to: Instance, event: &mut Event) -> Reply {
        if self.is_stopped() {
            return Reply::CONTINUE;
        }
        let reply = self.lend(EventInfo::LARGEST_SIZE, |record| {
            let (info, is_memory) = (EventInfo(record), event.id == EventId::MEMRESTORE);
            info.store(event);
            if is_memory {
                info.memory().point_to(self.restored_memory(cx, event)?);
            }
            let arguments = [word(to.script), to.token as u64, word(event.id.0), record.address];
            let reply = self.machine.enter(cx, &self.home, EntryPoint::Event, &arguments);
            if !is_memory {
                info.load(event);
            }
            Some(reply)
        });
        match reply.unwrap_or_else(|| Err(NO_ROOM.to_owned())) {
            Ok(reply) => return Reply(reply as i16),
            Err(_) if self.machine.is_stopped() => {}
            Err(reason) => cx.halt(&reason),
        }
        Reply::CONTINUE
    }

    fn ask_guide(
        &self,
        cx: &mut Context,
        to: Instance,
        me: i32,
        command: Option<u8>,
    ) -> Vec<(u8, String)> {
        const COMMAND: i32 = 16;
        let asked = self.lend(GuideCommand::LARGEST_SIZE + GuideMenu::SIZE, |block| {
            let (request, data) = (GuideCommand(block), block.offset(GuideCommand::LARGEST_SIZE));
            request.action().set(command.is_some().into());
            request.index().set(command.unwrap_or(0));
            request.data().point_to(data.address);
            if command.is_some() {
                // The one command that wants text gives a new name, and so keeps the old.
                data.write_string(&text::encode(cx.world.guide_bot_name()), GuideMenu::SIZE);
            }
            let mut event = Event::new(EventId::AI_NOTIFY, &[COMMAND]);
            (event.me, event.extra) = (me, block.address as usize);
            self.event(cx, to, &mut event);
            command.is_none().then(|| GuideMenu(data).commands())
        });
        asked.unwrap_or_default()
    }

    fn unlisted(&self) -> Vec<u8> {
        let (files, unseen) = (self.home.common.files.borrow(), self.home.common.unseen.borrow());
        if files.is_empty() && unseen.is_empty() {
            return Vec::new();
        }
        rmp_serde::to_vec_named(&(&*files, &*unseen)).expect("plain data, into memory")
    }

    fn restore_unlisted(&self, saved: &mut Reader) -> adit_bytes::Result<()> {
        let read: Option<(Files, Vec<Handle>)> = match saved.rest() {
            [] => Some(Default::default()),
            bytes => rmp_serde::from_slice(bytes).ok(),
        };
        let damaged = || saved.invalid(format!("the files of {} are damaged", self.home.file));
        let (files, unseen) = read.filter(|(files, _)| files.is_sound()).ok_or_else(damaged)?;
        self.home.common.files.replace(files);
        self.home.common.unseen.replace(unseen);
        Ok(())
    }

    fn before_save(&self, cx: &Context) {
        self.machine.before_save(cx);
    }

    fn after_state(&self) {
        self.machine.after_state();
    }

    fn save(&self, cx: &mut Context, out: &mut Writer) {
        self.saving(out, |file| self.enter(cx, EntryPoint::SaveOrRestore, &[file, 1]));
        self.machine.save(cx, out);
    }

    fn restore(&self, cx: &mut Context, saved: &mut Reader) -> adit_bytes::Result<()> {
        self.machine.restore(cx, saved)?;
        self.restoring(saved, |file| self.enter(cx, EntryPoint::SaveOrRestore, &[file, 0]))
    }

    fn save_instance(&self, cx: &mut Context, instance: Instance, me: i32, out: &mut Writer) {
        self.saving(out, |file| self.send_file(cx, instance, (EventId::SAVESTATE, me), file));
    }

    fn restore_instance(
        &self,
        cx: &mut Context,
        instance: Instance,
        me: i32,
        saved: &mut Reader,
    ) -> adit_bytes::Result<()> {
        let event = (EventId::RESTORESTATE, me);
        self.restoring(saved, |file| self.send_file(cx, instance, event, file))
    }
}
