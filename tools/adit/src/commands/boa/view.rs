//! A sightline as a camera that `adit render` can show.

use std::fmt::{self, Display};

use adit_boa::visibility::Sightline;
use serde_json::{Value, json};

/// Looks along a sightline from its first end. Displays as options of `adit render`.
pub(super) struct View<'a>(pub(super) &'a Sightline);

impl View<'_> {
    /// The value for `--camera`.
    fn camera(&self) -> String {
        let Sightline { from, to, .. } = self.0;
        let along = (*to - *from).as_dvec3();
        let heading = along.x.atan2(along.z).to_degrees();
        let pitch = (-along.y).atan2(along.x.hypot(along.z)).to_degrees();
        format!("{:.3},{:.3},{:.3},{heading:.4},{pitch:.4},0", from.x, from.y, from.z)
    }

    fn room(&self) -> Option<usize> {
        self.0.rooms.first().copied().flatten()
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "from": self.0.from.to_array(),
            "to": self.0.to.to_array(),
            "through": self.0.rooms,
            "camera": self.camera(),
            "room": self.room(),
        })
    }
}

impl Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--camera={}", self.camera())?;
        self.room().map_or(Ok(()), |room| write!(f, " --room {room}"))
    }
}
