//! What the game will make of a stored table.

use std::sync::OnceLock;

use adit_level::{BoaChunk, Dialect, Level};

use crate::chunk;

/// How a level's stored table stands to its geometry. Checksums are computed when first needed.
#[derive(Debug)]
pub struct Status<'a> {
    level: &'a Level,
    checksums: Vec<OnceLock<i32>>,
}

impl<'a> Status<'a> {
    /// Looks at a level.
    pub fn of(level: &'a Level) -> Self {
        Self { level, checksums: vec![OnceLock::new(); Dialect::ALL.len()] }
    }

    /// The level in question.
    pub fn level(&self) -> &'a Level {
        self.level
    }

    /// The level's checksum in a dialect.
    pub fn checksum(&self, dialect: Dialect) -> i32 {
        let position = Dialect::ALL.iter().position(|&other| other == dialect);
        *self.checksums[position.expect("all are listed")]
            .get_or_init(|| self.level.checksum(dialect))
    }

    /// Whether the retail game uses both the routes and the visibility, and rooms can see.
    pub fn is_valid(&self) -> bool {
        self.accepted_by(Dialect::Vc6) && self.has_visible_diagonal()
    }

    /// Whether builds with this dialect trust both halves of the table.
    pub fn accepted_by(&self, dialect: Dialect) -> bool {
        chunk::usable(self.level).is_some_and(|chunk| {
            [chunk.path_checksum, chunk.visibility_checksum] == [self.checksum(dialect); 2]
        })
    }

    /// Whether builds with this dialect trust the visibility yet find no room visible. That happens
    /// when it was never built, and when they rebuild the routes, which wipes it.
    pub fn hides_every_room(&self, dialect: Dialect) -> bool {
        let trusts = |chunk: &BoaChunk| chunk.visibility_checksum == self.checksum(dialect);
        self.level.boa.as_ref().is_some_and(trusts)
            && !(self.accepted_by(dialect) && self.has_visible_diagonal())
    }

    /// Whether the table has the size that the level's rooms call for.
    pub fn has_usable_table(&self) -> bool {
        chunk::usable(self.level).is_some()
    }

    /// Whether the routes were built for this geometry, in whichever dialect.
    pub fn paths_fit(&self) -> bool {
        chunk::usable(self.level).is_some_and(|chunk| self.fits(chunk.path_checksum))
    }

    /// Whether visibility was really built for this geometry, in whichever dialect.
    pub fn visibility_fits(&self) -> bool {
        let fits = |chunk: &BoaChunk| self.fits(chunk.visibility_checksum);
        self.has_visible_diagonal() && chunk::usable(self.level).is_some_and(fits)
    }

    /// Whether every place sees itself, as it does after any real visibility pass.
    pub fn has_visible_diagonal(&self) -> bool {
        chunk::usable(self.level).is_some_and(|chunk| {
            chunk.entries.iter().step_by(chunk.side + 1).all(|word| word & BoaChunk::VISIBLE != 0)
        })
    }

    fn fits(&self, stored: i32) -> bool {
        Dialect::ALL.iter().any(|&dialect| self.checksum(dialect) == stored)
    }
}
