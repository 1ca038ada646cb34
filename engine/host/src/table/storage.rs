//! Files, script memory and mission memory.

use adit_script::{AllocationError, MOST_SCRIPT_MEMORY, NONE};
use adit_world::Receiver;

use crate::arguments::Exact;
use crate::files::FileHandle;
use crate::host::index;
use crate::layouts::ChunkInfo;
use crate::pointer::Ptr;

const OWNED_BY_OBJECT: i32 = 0;
const OWNED_BY_TRIGGER: i32 = 1;
const OWNED_BY_LEVEL: i32 = 2;
const OTHER_SIZE: i32 = -2;

entries! { host;
    75 File_Open(name: String, mode: String) -> FileHandle = 0 => host.open(&name, &mode)?;
    76 File_Close(file: FileHandle) => _ = host.home.common.files.borrow_mut().close(file);
    77 File_Tell(file: FileHandle) -> usize = 0 => host.with_file(file, |file| file.position)?;
    78 File_eof(file: FileHandle) -> bool = true =>
        host.with_file(file, |file| file.rest().is_empty())?;

    37 File_ReadBytes(buffer: Ptr, count: usize, file: FileHandle) -> usize = 0 => {
        let (mut bytes, left) = (zeros(count)?, host.with_file(file, |file| file.rest().len())?);
        let read = count.min(left);
        host.with_file(file, |file| bytes[..read].copy_from_slice(&file.rest()[..read]));
        buffer.write_bytes(&bytes);
        host.read_exactly(file, count);
        read
    };
    38 File_ReadInt(file: FileHandle) -> i32 = 0 => i32::from_le_bytes(host.read_array(file)?);
    39 File_ReadShort(file: FileHandle) -> i16 = 0 => i16::from_le_bytes(host.read_array(file)?);
    40 File_ReadByte(file: FileHandle) -> i8 = 0 => i8::from_le_bytes(host.read_array(file)?);
    41 File_ReadFloat(file: FileHandle) -> f32 = 0.0 => f32::from_le_bytes(host.read_array(file)?);
    42 File_ReadDouble(file: FileHandle) -> f64 = 0.0 => f64::from_le_bytes(host.read_array(file)?);
    43 File_ReadString(buffer: Ptr, size: u64, file: FileHandle) -> usize = 0 => {
        let string = host.with_file(file, |file| file.read_string().to_vec());
        buffer.write_string(&string.unwrap_or_default(), index(size))
    };

    44 File_WriteBytes(source: Ptr, count: usize, file: FileHandle) -> usize = 0 => {
        let mut bytes = zeros(count)?;
        source.read_into(&mut bytes)?;
        host.write(file, &bytes).map(|()| count)?
    };
    45 File_WriteString(string: Ptr, file: FileHandle) -> usize = 0 => {
        let mut bytes = string.string_bytes();
        bytes.push(host.with_file(file, |file| if file.is_text { b'\n' } else { 0 })?);
        host.write(file, &bytes).map(|()| bytes.len())?
    };
    46 File_WriteInt(value: i32, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    47 File_WriteShort(value: i16, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    48 File_WriteByte(value: i8, file: FileHandle) => host.write(file, &value.to_le_bytes())?;
    49 File_WriteFloat(value: Exact, file: FileHandle) => host.write(file, &value.0.to_le_bytes())?;
    50 File_WriteDouble(value: f64, file: FileHandle) => host.write(file, &value.to_le_bytes())?;

    51 Scrpt_MemAlloc(info: ChunkInfo) -> u64 = 0 => {
        let owner = match info.owner_type().get()? {
            OWNED_BY_OBJECT => Receiver::Object(info.object().get()?),
            OWNED_BY_TRIGGER => Receiver::Trigger(info.trigger().get()?),
            OWNED_BY_LEVEL => Receiver::Level,
            _ => return None,
        };
        let bytes = host.cx.host.allocate(owner, info.id().get()?, info.size().get()?)?;
        host.memory.guest.place(&bytes)?
    };
    52 Scrpt_MemFree(address: u64) => {
        let mut chunks = host.cx.host.all_memory().into_iter();
        let chunk = chunks.find(|bytes| host.memory.guest.place(bytes) == Some(address))?;
        host.cx.host.free(chunk.as_ptr())
    };

    88 OMMS_Malloc(size: u64, key: u32, script: String) -> i32 = NONE =>
        match host.cx.host.mission().allocate(&script, key, index(size)) {
            Err(AllocationError::OtherSize) => OTHER_SIZE,
            block => block.ok()?,
        };
    89 OMMS_Attach(block: i32) -> u64 = 0 =>
        host.memory.guest.place(&host.cx.host.mission().attach(block)?)?;
    90 OMMS_Detach(block: i32) => host.cx.host.mission().detach(block);
    91 OMMS_Free(block: i32) => host.cx.host.mission().free(block);
    92 OMMS_Find(key: u32, script: String) -> i32 = NONE =>
        host.cx.host.mission().find(&script, key)?;
    93 OMMS_GetInfo(
        block: i32, size: Ptr<usize>, key: Ptr<u32>, users: Ptr<u16>, is_freed: Ptr<bool>
    ) -> bool = false => {
        let block = host.cx.host.mission().block(block);
        let block = block.as_ref();
        size.set(block.map_or(0, |block| block.bytes.size()));
        key.set(block.map_or(0, |block| block.key));
        users.set(block.map_or(0, |block| block.references));
        is_freed.set(block.is_some_and(|block| block.freed));
        block.is_some()
    };
}

/// A buffer, unless no file could be that long.
fn zeros(count: usize) -> Option<Vec<u8>> {
    (count <= MOST_SCRIPT_MEMORY).then(|| vec![0; count])
}
