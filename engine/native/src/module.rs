//! A compiled module, as the script host sees any other.

use std::cell::{Cell, OnceCell};
use std::ffi::{CString, c_void};

use adit_bytes::{Reader, Writer, text};
use adit_formats::messages::{Language, StringTable};
use adit_level::Handle;
use adit_script::{Context, Error, Event, EventId, Instance, Module, NONE, Reply};

use crate::abi::{CHECKSUM, EventInfo, ModuleInit};
use crate::bridge::BRIDGE;
use crate::files::{FileHandle, OpenFile};
use crate::host::{Home, Host, handle};
use crate::library::{EntryPoints, Library};
use crate::pointer::{Raw, Text};
use crate::{frame, table};

/// Far more than a level can have objects.
const MOST_OBJECT_SCRIPTS: i32 = 1 << 16;

pub(crate) struct Compiled {
    library: Library,
    home: Home,
    number: i32,
    start: OnceCell<Box<Start>>,
    /// Set once it has run away outside an event, after which its state cannot be trusted.
    is_stopped: Cell<bool>,
}

/// What `InitializeDLL` is given. The module may keep pointers to all of it.
struct Start {
    init: ModuleInit,
    _strings: (CString, Vec<CString>, Vec<Text>),
}

fn c_string(string: &str) -> CString {
    CString::new(text::encode(&string.replace('\0', ""))).unwrap_or_default()
}

fn pointer(instance: Instance) -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(instance.token)
}

impl Compiled {
    pub(crate) fn new(library: Library, home: Home, number: i32) -> Self {
        Self { library, home, number, start: OnceCell::new(), is_stopped: Cell::new(false) }
    }

    fn error(&self, cause: String) -> Error {
        Error::Module { module: self.home.file.to_string(), cause }
    }

    /// Calls an entry point other than the one for events.
    fn enter<R: Copy>(
        &self,
        cx: &mut Context,
        call: impl FnOnce(EntryPoints) -> R + Copy,
    ) -> Option<R> {
        if self.is_stopped.get() {
            return None;
        }
        let entry = self.library.entry;
        let stopped = |reason| {
            self.is_stopped.set(true);
            format!("stopped {} for good: {reason}", self.home.file)
        };
        let result = frame::enter(cx, &self.home, false, move || call(entry));
        result.map_err(|reason| cx.host.warn_once(&stopped(reason))).ok()
    }

    fn prepare(&self, cx: &mut Context) -> Box<Start> {
        let name = format!("{}.str", self.home.stem);
        let bytes = Host { cx: cx.host.context(cx.world), home: &self.home }.contents(&name);
        let parsed = bytes.map(|bytes| StringTable::parse(&bytes)).transpose();
        let parsed = parsed.map_err(|error| cx.host.warn_once(&format!("{name}: {error}")));
        let table = parsed.ok().flatten().map(|parsed| parsed.logged(&name));
        let strings = table.iter().flat_map(|table| table.strings(Language::English));
        let strings: Vec<_> = strings.map(|string| c_string(string)).collect();
        let pointers: Vec<_> = strings.iter().map(|string| Text::lend(string)).collect();
        let identifier = c_string(&self.home.stem);
        let init = ModuleInit {
            table: table::filled().into(),
            strings: if pointers.is_empty() { std::ptr::null() } else { pointers.as_ptr() }.into(),
            string_count: (pointers.len() as i32).into(),
            number: self.number.into(),
            is_static: 0.into(),
            identifier: Text::lend(&identifier).into(),
            checksum: CHECKSUM.into(),
        };
        Box::new(Start { init, _strings: (identifier, strings, pointers) })
    }

    /// Lends the module a file for one call, and takes it back.
    fn with_file(&self, file: OpenFile, call: impl FnOnce(FileHandle)) -> OpenFile {
        let files = &self.home.common.files;
        let handle = files.borrow_mut().add(file);
        call(handle);
        files.borrow_mut().close(handle).unwrap_or_default()
    }

    fn saving(&self, out: &mut Writer, call: impl FnOnce(FileHandle)) {
        out.bytes(&self.with_file(OpenFile::writing(), call).bytes);
    }

    fn restoring(
        &self,
        saved: &mut Reader,
        call: impl FnOnce(FileHandle),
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
        instance: Instance,
        id: EventId,
        me: i32,
        file: FileHandle,
    ) {
        let address = file.0 as u64;
        let mut event = Event::new(id, &[address as i32, (address >> 32) as i32]);
        event.me = me;
        let (record, to) = (&EventInfo::from(&event), pointer(instance));
        self.enter(cx, |entry| (entry.event)(instance.script, to, id.0, record));
    }
}

impl From<&Event> for EventInfo {
    fn from(event: &Event) -> Self {
        Self { data: event.data.into(), me: event.me.into(), extra: event.extra.into() }
    }
}

impl Module for Compiled {
    fn name(&self) -> &str {
        &self.home.stem
    }

    fn start(&self, cx: &mut Context) -> Result<(), Error> {
        let (init, entry) = (&self.start.get_or_init(|| self.prepare(cx)).init, self.library.entry);
        let started = frame::enter(cx, &self.home, false, move || {
            if let Some(connect) = entry.connect {
                connect(&BRIDGE);
            }
            if let Some(watch) = entry.watch {
                watch(frame::poll);
            }
            (entry.initialize)(init)
        });
        match started {
            Ok(0) => Err(self.error(format!(
                "it refuses to start; it may be built for another host than the 64-bit port, \
                 whose checksum is {CHECKSUM}"
            ))),
            Ok(_) => Ok(()),
            Err(reason) => Err(self.error(format!("stopped InitializeDLL: {reason}"))),
        }
    }

    fn stop(&self, cx: &mut Context) {
        self.enter(cx, |entry| (entry.shut_down)());
    }

    fn stays_loaded(&self) -> bool {
        self.start.get().is_some_and(|start| start.init.is_static.get() != 0)
    }

    fn kind_script(&self, cx: &mut Context, kind: &str, is_door: bool) -> Option<i32> {
        let kind = c_string(kind);
        let kind = Text::lend(&kind);
        self.enter(cx, |entry| (entry.kind_script)(kind, is_door.into())).filter(|id| *id != NONE)
    }

    fn trigger_script(&self, cx: &mut Context, room: usize, face: usize) -> Option<i32> {
        let ask = self.library.entry.trigger_script?;
        self.enter(cx, |_| ask(room as i32, face as i32)).filter(|id| *id != NONE)
    }

    fn object_scripts(&self, cx: &mut Context) -> Vec<(Handle, i32)> {
        let [handles, ids] = &[Raw::NULL; 2].map(Cell::new);
        let ask = |entry: EntryPoints| Some(entry.object_scripts?(handles.as_ptr(), ids.as_ptr()));
        let count = self.enter(cx, ask).flatten().unwrap_or(0).min(MOST_OBJECT_SCRIPTS);
        let (handles, ids) = (handles.get(), ids.get());
        let pairs = handles.array::<Cell<i32>>(count).iter().zip(ids.array::<Cell<i32>>(count));
        pairs.map(|(object, id)| (handle(object.get()), id.get())).collect()
    }

    fn create(&self, cx: &mut Context, script: i32) -> Option<usize> {
        let instance = self.enter(cx, |entry| (entry.create)(script))?;
        (!instance.is_null()).then(|| instance.expose_provenance())
    }

    fn destroy(&self, cx: &mut Context, instance: Instance) {
        self.enter(cx, |entry| (entry.destroy)(instance.script, pointer(instance)));
    }

    fn event(&self, cx: &mut Context, instance: Instance, event: &mut Event) -> Reply {
        if self.is_stopped.get() {
            return Reply::CONTINUE;
        }
        let (record, send) = (&EventInfo::from(&*event), self.library.entry.event);
        let (to, id) = (pointer(instance), event.id.0);
        let reply =
            frame::enter(cx, &self.home, true, move || send(instance.script, to, id, record));
        (event.data, event.extra) = (record.data.get(), record.extra.get());
        reply.map(Reply).unwrap_or_else(|reason| {
            cx.halt(&reason);
            Reply::CONTINUE
        })
    }

    fn save(&self, cx: &mut Context, out: &mut Writer) {
        self.saving(out, |file| _ = self.enter(cx, |entry| (entry.save_or_restore)(file, 1)));
    }

    fn restore(&self, cx: &mut Context, saved: &mut Reader) -> adit_bytes::Result<()> {
        self.restoring(saved, |file| _ = self.enter(cx, |entry| (entry.save_or_restore)(file, 0)))
    }

    fn save_instance(&self, cx: &mut Context, instance: Instance, me: i32, out: &mut Writer) {
        self.saving(out, |file| self.send_file(cx, instance, EventId::SAVESTATE, me, file));
    }

    fn restore_instance(
        &self,
        cx: &mut Context,
        instance: Instance,
        me: i32,
        saved: &mut Reader,
    ) -> adit_bytes::Result<()> {
        self.restoring(saved, |file| self.send_file(cx, instance, EventId::RESTORESTATE, me, file))
    }
}
