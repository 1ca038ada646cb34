//! Chunks: which id holds what.

use adit_bytes::Result;
use glam::Vec3;

use crate::field::{Input, Output};
use crate::header::Header;
use crate::parts::{
    Dock, GlowBank, Insignia, Path, SpecialPoint, Thruster, Turret, Viewpoint, Weapons,
};
use crate::shield::{Shield, Tree, TreeLayout};
use crate::subobject::Subobject;
use crate::text::Text;

/// The bytes of a chunk's id and size.
pub(crate) const HEAD_SIZE: usize = 8;

/// One chunk of a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// What it holds.
    pub content: Content,
    /// The bytes between its last field and its end, padding included.
    pub surplus: Vec<u8>,
}

impl From<Content> for Chunk {
    fn from(content: Content) -> Self {
        Self { content, surplus: Vec::new() }
    }
}

/// Declares [`Content`] from the table of chunks whose id alone decides how they are read.
macro_rules! contents {
    ($($(#[$doc:meta])* $id:literal => $variant:ident($type:ty),)*) => {
        /// What a [`Chunk`] holds.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Content {
            /// HDR2 or OHDR.
            Header(Header),
            /// OBJ2 or SOBJ.
            Subobject(Box<Subobject>),
            $($(#[$doc])* $variant($type),)*
            /// SLDC or SLC2.
            ShieldTree(TreeLayout, Tree),
            /// An SLDC or SLC2 that cannot be read, as its bytes.
            BrokenShieldTree(TreeLayout, Vec<u8>),
            /// PINF: notes by the tools that wrote the model, divided by NULs.
            Comments(Vec<u8>),
            /// A chunk of any other id, and its bytes.
            Unknown([u8; 4], Vec<u8>),
        }

        impl Content {
            /// The chunk's id.
            pub fn id(&self) -> [u8; 4] {
                *match self {
                    Self::Header(header) => if header.old_layout { b"OHDR" } else { b"HDR2" },
                    Self::Subobject(part) => if part.old_layout { b"SOBJ" } else { b"OBJ2" },
                    $(Self::$variant(_) => $id,)*
                    Self::ShieldTree(layout, _) | Self::BrokenShieldTree(layout, _) => layout.id(),
                    Self::Comments(_) => b"PINF",
                    Self::Unknown(id, _) => id,
                }
            }

            pub(crate) fn is_known(id: &[u8; 4]) -> bool {
                matches!(id, $($id)|* | b"OHDR" | b"HDR2" | b"SOBJ" | b"OBJ2" | b"SLDC" | b"SLC2" | b"PINF")
            }

            /// Reads a chunk's fields. A header also sets the number of subobjects it `promised`.
            pub(crate) fn read(id: [u8; 4], input: &mut Input<'_>, promised: &mut i32) -> Result<Self> {
                Ok(match &id {
                    b"HDR2" | b"OHDR" => {
                        let header;
                        (header, *promised) = Header::read(input, &id == b"OHDR")?;
                        Self::Header(header)
                    }
                    b"OBJ2" | b"SOBJ" => Subobject::read(input, &id == b"SOBJ")?.into(),
                    $($id => Self::$variant(input.get()?),)*
                    b"SLDC" => TreeLayout::Sldc.read_chunk(input)?,
                    b"SLC2" => TreeLayout::Slc2.read_chunk(input)?,
                    b"PINF" => Self::Comments(take_rest(input)?),
                    _ => Self::Unknown(id, take_rest(input)?),
                })
            }

            pub(crate) fn write(&self, output: &mut Output, subobjects: usize) -> Result<()> {
                match self {
                    Self::Header(header) => header.write(output, subobjects),
                    Self::Subobject(part) => part.write(output),
                    $(Self::$variant(value) => output.put(value),)*
                    Self::ShieldTree(layout, tree) => output.sized(|output| tree.write(*layout, output)),
                    Self::BrokenShieldTree(_, bytes) | Self::Comments(bytes) | Self::Unknown(_, bytes) => {
                        output.bytes(bytes);
                        Ok(())
                    }
                }
            }
        }
    };
}

contents! {
    /// TXTR: the names of the textures, without extensions.
    b"TXTR" => Textures(Vec<Text>),
    /// SPCL.
    b"SPCL" => SpecialPoints(Vec<SpecialPoint>),
    /// GPNT.
    b"GPNT" => Guns(Weapons),
    /// MPNT.
    b"MPNT" => Missiles(Weapons),
    /// TGUN.
    b"TGUN" => GunTurrets(Vec<Turret>),
    /// TMIS.
    b"TMIS" => MissileTurrets(Vec<Turret>),
    /// DOCK.
    b"DOCK" => Docks(Vec<Dock>),
    /// FUEL.
    b"FUEL" => Thrusters(Vec<Thruster>),
    /// GLOW.
    b"GLOW" => GlowBanks(Vec<GlowBank>),
    /// PATH.
    b"PATH" => Paths(Vec<Path>),
    /// EYE.
    b"EYE " => Viewpoints(Vec<Viewpoint>),
    /// INSG.
    b"INSG" => Insignia(Vec<Insignia>),
    /// ACEN: the point that looks like the model's middle.
    b"ACEN" => VisualCentre(Vec3),
    /// SHLD.
    b"SHLD" => Shield(Shield),
}

impl From<Subobject> for Content {
    fn from(subobject: Subobject) -> Self {
        Self::Subobject(Box::new(subobject))
    }
}

impl Content {
    /// The chunk's id, as text that is safe to show.
    pub fn name(&self) -> String {
        id_name(self.id())
    }

    /// Every string in the chunk.
    pub(crate) fn strings_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Subobject(part) => vec![&mut part.name, &mut part.properties],
            Self::Textures(names) => names.iter_mut().collect(),
            Self::SpecialPoints(points) => points
                .iter_mut()
                .flat_map(|point| [&mut point.name, &mut point.properties])
                .collect(),
            Self::Paths(paths) => {
                paths.iter_mut().flat_map(|path| [&mut path.name, &mut path.parent]).collect()
            }
            Self::Docks(docks) => docks.iter_mut().map(|dock| &mut dock.properties).collect(),
            Self::Thrusters(banks) => banks.iter_mut().map(|bank| &mut bank.properties).collect(),
            Self::GlowBanks(banks) => banks.iter_mut().map(|bank| &mut bank.properties).collect(),
            _ => Vec::new(),
        }
    }

    /// Which tree chunk this is, readable or not.
    pub(crate) fn tree_layout(&self) -> Option<TreeLayout> {
        match self {
            Self::ShieldTree(layout, _) | Self::BrokenShieldTree(layout, _) => Some(*layout),
            _ => None,
        }
    }
}

pub(crate) fn id_name(id: [u8; 4]) -> String {
    id.trim_ascii_end().escape_ascii().to_string()
}

pub(crate) fn take_rest(input: &mut Input<'_>) -> Result<Vec<u8>> {
    let length = input.remaining();
    Ok(input.bytes(length)?.to_vec())
}
