//! Flags and codes, which are stored as the numbers inside them.

use adit_bytes::Result;

use super::codec::{Field, Input, Output, stored_as};
use crate::terrain::{SatelliteFlags, SkyFlags};
use crate::*;

macro_rules! flag_words {
    ($($kind:ident: $bits:ty),*) => {
        stored_as! { $($kind: $bits = $kind::from_bits_retain, $kind::bits;)* }
    };
}

flag_words!(DoorFlags: u8, SatelliteFlags: u8);
flag_words!(FaceFlags: u16, TriggerFlags: u16, Activators: u16);
flag_words!(RoomFlags: u32, PortalFlags: u32, SkyFlags: u32, ObjectFlags: u32, Teams: u32);
flag_words!(GoalFlags: u32, GoalListFlags: u32, GeneratorStatus: u32);

stored_as! {
    PatchOwner: u8 = PatchOwner, |code| code.0;
    ObjectType: u8 = ObjectType, |code| code.0;
    GoalItemKind: u8 = GoalItemKind, |code| code.0;
    GeneratorControl: u8 = GeneratorControl, |code| code.0;
    AnchorKind: u8 = AnchorKind, |code| code.0;
    Handle: u32 = Handle, |handle| handle.0;
    Location: u32 = Location::from_bits, |location| location.to_bits();
}
