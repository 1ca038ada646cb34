//! What weapons ask of robots, and tell them.

use adit_level::Handle;

use crate::World;

impl World {
    pub(crate) fn is_enemy(&self, of: Handle, other: Handle) -> bool {
        self.is_rebel(of) != self.is_rebel(other)
    }

    pub(crate) fn is_rebel(&self, handle: Handle) -> bool {
        self.owner(handle) == self.player.ship
    }

    pub(crate) fn ai_notices_shot(&mut self, _shot: Handle) {}

    pub(crate) fn ai_hit_by_shot(&mut self, _victim: Handle, _shot: Handle) {}
}
