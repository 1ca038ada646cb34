//! What is attached to a model: weapons, docks, thrusters, lamps, paths, viewpoints and insignia.
//!
//! Positions are in model space at rest unless they say otherwise: X is right, Y up, Z forward.

use adit_bytes::{Reader, Result};
use glam::{Vec2, Vec3};

use crate::field::{Field, Input, Output, stored_in_order};
use crate::finding::FindingKind;
use crate::text::Text;
use crate::version;

stored_in_order! {
    /// A named sphere, most often a subsystem without geometry.
    pub struct SpecialPoint {
        /// Its name.
        pub name: Text,
        /// Lines of `$key=value`.
        pub properties: Text,
        /// Its middle.
        pub position: Vec3,
        /// Its radius.
        pub radius: f32,
    }

    /// A gun or missile turret.
    pub struct Turret {
        /// The subobject that turns.
        pub base: i32,
        /// The subobject that fires, which may be the base.
        pub barrel: i32,
        /// The way it faces, in the barrel's space.
        pub normal: Vec3,
        /// Where shots appear, in the barrel's space.
        pub firing_points: Vec<Vec3>,
    }

    /// A docking bay.
    pub struct Dock {
        /// Lines of `$key=value`, which hold its name.
        pub properties: Text,
        /// The paths that lead to it.
        pub paths: Vec<i32>,
        /// Where the other ship attaches. The game expects two.
        pub points: Vec<DockPoint>,
    }

    /// One point of a [`Dock`].
    #[derive(Copy)]
    pub struct DockPoint {
        /// Where it is.
        pub position: Vec3,
        /// The way it faces.
        pub normal: Vec3,
    }

    /// One light of a [`Thruster`] or [`GlowBank`].
    #[derive(Copy)]
    pub struct Glow {
        /// Where it is.
        pub position: Vec3,
        /// The way it shines. May be zero.
        pub normal: Vec3,
        /// Its size. Thrusters have one from version 2005.
        pub radius: f32,
    }

    /// One point of a [`Path`].
    pub struct PathPoint {
        /// Where it is.
        pub position: Vec3,
        /// How near a ship must pass.
        pub radius: f32,
        /// The turrets that guard it, as subobjects.
        pub turrets: Vec<i32>,
    }

    /// A place to look from.
    #[derive(Copy)]
    pub struct Viewpoint {
        /// The subobject that carries it, or -1.
        pub subobject: i32,
        /// Where it is, in that subobject's space.
        pub position: Vec3,
        /// The way it looks.
        pub direction: Vec3,
    }

    /// One corner of a triangle of an [`Insignia`].
    #[derive(Copy)]
    pub struct InsigniaCorner {
        /// An index into the insignia's vertices.
        pub vertex: u32,
        /// Texture coordinates.
        pub uv: Vec2,
    }
}

/// The banks of guns, or of missiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weapons {
    /// The points of each bank.
    pub banks: Vec<Vec<WeaponPoint>>,
    /// Stored without angles in a 2118 file, as that version's first converter did.
    pub angles_missing: bool,
}

/// Where one weapon fires from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WeaponPoint {
    /// Where shots appear.
    pub position: Vec3,
    /// The way they fly.
    pub direction: Vec3,
    /// The roll of a weapon mounted outside, in degrees. In version 2118, and from 2201.
    pub angle: f32,
}

impl Weapons {
    /// Whether any point has an angle other than 0.
    pub fn has_angles(&self) -> bool {
        self.banks.iter().flatten().any(|point| point.angle != 0.0)
    }
}

/// Whether banks with points of `point_size` bytes use up the whole chunk.
fn banks_fill(mut body: Reader<'_>, point_size: usize) -> bool {
    let mut skip_banks = || -> Result<()> {
        for _ in 0..body.count(size_of::<i32>(), "banks")? {
            let points = body.count(point_size, "points")?;
            body.bytes(points * point_size)?;
        }
        Ok(())
    };
    skip_banks().is_ok() && body.is_empty()
}

impl Field for Weapons {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        const WITH_ANGLE: usize = 28;
        const WITHOUT_ANGLE: usize = 24;
        // Short points can parse as long ones with bytes to spare, so only an exact fit counts.
        let angles_missing = input.version == version::BOTH_TREES
            && !banks_fill(input.reader.clone(), WITH_ANGLE)
            && banks_fill(input.reader.clone(), WITHOUT_ANGLE);
        if angles_missing {
            input.report.add(FindingKind::MissingAngles, input.reader.offset(), || {
                "weapon points lack the angle of version 2118, so FreeSpace Open misreads them"
                    .into()
            });
        }
        let angles = version::has_weapon_angles(input.version) && !angles_missing;
        let point = |input: &mut Input<'_>| {
            let (position, direction) = (input.get()?, input.get()?);
            Ok(WeaponPoint { position, direction, angle: if angles { input.f32()? } else { 0.0 } })
        };
        let count = input.i32()?;
        let banks = input.entries_with(count, |input| {
            let count = input.i32()?;
            input.entries_with(count, point)
        })?;
        Ok(Self { banks, angles_missing })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        let early = output.version == version::BOTH_TREES && self.angles_missing;
        let angles = version::has_weapon_angles(output.version) && (!early || self.has_angles());
        if !angles && self.has_angles() {
            return Err(output.cannot_hold("weapon angles"));
        }
        output.count(self.banks.len(), "banks")?;
        for bank in &self.banks {
            output.count(bank.len(), "points")?;
            for point in bank {
                output.entries(&[point.position, point.direction])?;
                if angles {
                    output.f32(point.angle);
                }
            }
        }
        Ok(())
    }
}

/// A bank of engine glows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thruster {
    /// Lines of `$key=value`, which name its engine subsystem. From version 2117.
    pub properties: Text,
    /// Its lights.
    pub glows: Vec<Glow>,
}

impl Field for Thruster {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let count = input.i32()?;
        let properties = input.since(version::THRUSTER_PROPERTIES)?;
        let glows = input.entries_with(count, |input| {
            let (position, normal) = (input.get()?, input.get()?);
            Ok(Glow { position, normal, radius: input.since(version::THRUSTER_RADIUS)? })
        })?;
        Ok(Self { properties, glows })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.count(self.glows.len(), "glows")?;
        self.properties.write_since(output, version::THRUSTER_PROPERTIES, "thruster properties")?;
        self.glows.iter().try_for_each(|glow| {
            output.entries(&[glow.position, glow.normal])?;
            output.since(version::THRUSTER_RADIUS, &glow.radius, "a thruster's radius")
        })
    }
}

/// A bank of lamps that blink together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlowBank {
    /// The offset of its blinking, in milliseconds.
    pub phase: i32,
    /// How long it is lit, in milliseconds.
    pub on_time: i32,
    /// How long it is dark, in milliseconds. With 0 it never is.
    pub off_time: i32,
    /// The subobject that carries it.
    pub subobject: i32,
    /// The detail level that shows it.
    pub detail_level: i32,
    /// 0 for points, 1 for strips along each normal.
    pub kind: i32,
    /// Lines of `$key=value`, which name its texture.
    pub properties: Text,
    /// Its lights.
    pub glows: Vec<Glow>,
}

impl Field for GlowBank {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let [phase, on_time, off_time] = input.get()?;
        let [subobject, detail_level, kind] = input.get()?;
        let (count, properties) = (input.i32()?, input.get()?);
        let glows = input.entries(count)?;
        Ok(Self { phase, on_time, off_time, subobject, detail_level, kind, properties, glows })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.put(&[self.phase, self.on_time, self.off_time])?;
        output.put(&[self.subobject, self.detail_level, self.kind])?;
        output.count(self.glows.len(), "glows")?;
        output.put(&self.properties)?;
        output.entries(&self.glows)
    }
}

/// A route that ships fly towards a dock or subsystem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// Its name.
    pub name: Text,
    /// The name of what it leads to. From version 2002.
    pub parent: Text,
    /// Its points, in flying order.
    pub points: Vec<PathPoint>,
}

impl Field for Path {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let (name, parent) = (input.get()?, input.since(version::PATH_PARENT)?);
        Ok(Self { name, parent, points: input.get()? })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.put(&self.name)?;
        self.parent.write_since(output, version::PATH_PARENT, "a path's parent")?;
        output.put(&self.points)
    }
}

/// A patch of hull that shows a squadron's badge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Insignia {
    /// The detail level that shows it.
    pub detail_level: i32,
    /// Its vertices, before `offset` is added.
    pub vertices: Vec<Vec3>,
    /// What is added to each vertex.
    pub offset: Vec3,
    /// Its triangles.
    pub faces: Vec<[InsigniaCorner; 3]>,
}

impl Field for Insignia {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let (detail_level, faces) = (input.get()?, input.i32()?);
        let (vertices, offset) = (input.get()?, input.get()?);
        Ok(Self { detail_level, vertices, offset, faces: input.entries(faces)? })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.i32(self.detail_level);
        output.count(self.faces.len(), "faces")?;
        output.put(&self.vertices)?;
        output.put(&self.offset)?;
        output.entries(&self.faces)
    }
}
