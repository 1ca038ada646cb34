//! Files, script memory and mission memory.

use std::cell::Cell;

use adit_script::{AllocationError, NONE};
use adit_world::Receiver;

use crate::abi::ChunkInfo;
use crate::files::FileHandle;
use crate::frame::entries;
use crate::host::{handle, index};
use crate::pointer::{Raw, Slot, Text, put};

const OWNED_BY_OBJECT: i32 = 0;
const OWNED_BY_TRIGGER: i32 = 1;
const OWNED_BY_LEVEL: i32 = 2;
const OTHER_SIZE: i32 = -2;

entries! { host;
    75 File_Open(name: Text, mode: Text) -> FileHandle = FileHandle::NULL =>
        host.open(&name.string(), &mode.string())?;
    76 File_Close(file: FileHandle) => _ = host.home.common.files.borrow_mut().close(file);
    77 File_Tell(file: FileHandle) -> i32 = 0 => host.with_file(file, |file| file.position as i32)?;
    78 File_eof(file: FileHandle) -> u8 = 1 =>
        host.with_file(file, |file| file.rest().is_empty())?.into();

    37 File_ReadBytes(buffer: Raw, count: i32, file: FileHandle) -> i32 = 0 => {
        let (count, left) = (index(count)?, host.with_file(file, |file| file.rest().len())?);
        let wanted = host.with_file(file, |file| file.rest()[..count.min(left)].to_vec())?;
        buffer.array::<Cell<u8>>(count as i32).iter().for_each(|byte| byte.set(0));
        buffer.write_bytes(&wanted);
        host.read_exactly(file, count);
        wanted.len() as i32
    };
    38 File_ReadInt(file: FileHandle) -> i32 = 0 => i32::from_le_bytes(host.read_array(file)?);
    39 File_ReadShort(file: FileHandle) -> i16 = 0 => i16::from_le_bytes(host.read_array(file)?);
    40 File_ReadByte(file: FileHandle) -> i8 = 0 => i8::from_le_bytes(host.read_array(file)?);
    41 File_ReadFloat(file: FileHandle) -> f32 = 0.0 => f32::from_le_bytes(host.read_array(file)?);
    42 File_ReadDouble(file: FileHandle) -> f64 = 0.0 => f64::from_le_bytes(host.read_array(file)?);
    43 File_ReadString(buffer: Raw, size: usize, file: FileHandle) -> i32 = 0 => {
        let string = host.with_file(file, |file| file.read_string().to_vec());
        buffer.write_string(&string.unwrap_or_default(), size) as i32
    };

    44 File_WriteBytes(bytes: Raw, count: i32, file: FileHandle) -> i32 = 0 => {
        let bytes = bytes.array::<u8>(count);
        host.write(file, bytes).map(|()| bytes.len() as i32)?
    };
    45 File_WriteString(string: Text, file: FileHandle) -> i32 = 0 => {
        let ending = host.with_file(file, |file| if file.is_text { b'\n' } else { 0 })?;
        let bytes = [string.bytes(), &[ending]].concat();
        host.write(file, &bytes).map(|()| bytes.len() as i32)?
    };
    46 File_WriteInt(value: i32, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    47 File_WriteShort(value: i16, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    48 File_WriteByte(value: i8, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    49 File_WriteFloat(value: f32, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    50 File_WriteDouble(value: f64, file: FileHandle) => host.write(file, &value.to_le_bytes())?;

    51 Scrpt_MemAlloc(info: Option<&ChunkInfo>) -> *mut u8 = std::ptr::null_mut() => {
        let info = info?;
        let owner = match info.owner_type.get() {
            OWNED_BY_OBJECT => Receiver::Object(handle(info.owner.get())),
            OWNED_BY_TRIGGER => Receiver::Trigger(index(info.owner.get())?),
            OWNED_BY_LEVEL => Receiver::Level,
            _ => return None,
        };
        host.cx.host.allocate(owner, info.id.get(), index(info.size.get())?)?.as_ptr()
    };
    52 Scrpt_MemFree(address: *const u8) => host.cx.host.free(address);

    88 OMMS_Malloc(size: usize, key: u32, script: Text) -> i32 = NONE =>
        match host.cx.host.mission().allocate(&script.string(), key, size) {
            Err(AllocationError::OtherSize) => OTHER_SIZE,
            block => block.ok()?,
        };
    89 OMMS_Attach(block: i32) -> *mut u8 = std::ptr::null_mut() =>
        host.cx.host.mission().attach(block)?.as_ptr();
    90 OMMS_Detach(block: i32) => host.cx.host.mission().detach(block);
    91 OMMS_Free(block: i32) => host.cx.host.mission().free(block);
    92 OMMS_Find(key: u32, script: Text) -> i32 = NONE =>
        host.cx.host.mission().find(&script.string(), key)?;
    93 OMMS_GetInfo(
        block: i32, size: Slot<u32>, key: Slot<u32>, users: Slot<u16>, is_freed: Slot<u8>
    ) -> i8 = 0 => {
        let block = host.cx.host.mission().block(block);
        let block = block.as_ref();
        put(size, block.map_or(0, |block| block.bytes.size() as u32));
        put(key, block.map_or(0, |block| block.key));
        put(users, block.map_or(0, |block| block.references));
        put(is_freed, block.is_some_and(|block| block.freed).into());
        block.is_some().into()
    };
}
