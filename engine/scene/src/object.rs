//! Things drawn as models.

use adit_level::ObjectType;
use glam::{Mat3, Vec3};

use crate::{Name, Turret};

/// Where an object's model comes from. One that cannot be found is drawn as a stand-in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Look {
    /// A generic object page: a robot, power-up, building or piece of clutter.
    Generic(Name),
    /// A door page. The door is posed by the opening of the room that it is in.
    Door(Name),
    /// A ship page.
    Ship(Name),
    /// A weapon page, whose look is a model or a picture.
    Weapon(Name),
    /// A model file, such as `pyrogl.oof`.
    Model(Name),
    /// Nothing is known but the object's class and radius.
    StandIn,
}

/// What an object is, as far as lighting and stand-ins care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectClass {
    /// Clutter, buildings and debris.
    #[default]
    Other,
    /// Always fully lit, with a halo from afar.
    PowerUp,
    /// Never quite black.
    Robot,
    /// A player's ship.
    Ship,
    /// A shot in flight.
    Weapon,
    /// The door of a door room.
    Door,
}

impl ObjectClass {
    /// The class of objects of a type, or `None` if they are never seen.
    pub fn of(object_type: ObjectType) -> Option<Self> {
        Some(match object_type {
            ObjectType::ROBOT => Self::Robot,
            ObjectType::POWERUP => Self::PowerUp,
            ObjectType::PLAYER => Self::Ship,
            ObjectType::SHOT => Self::Weapon,
            ObjectType::DOOR => Self::Door,
            ObjectType::CLUTTER | ObjectType::BUILDING | ObjectType::DEBRIS => Self::Other,
            _ => return None,
        })
    }

    /// The look of an object of this class whose page has this name.
    pub fn look(self, page: Name) -> Look {
        match self {
            Self::Ship => Look::Ship(page),
            Self::Weapon => Look::Weapon(page),
            Self::Door => Look::Door(page),
            Self::Other | Self::PowerUp | Self::Robot => Look::Generic(page),
        }
    }
}

/// One object in one frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its model.
    pub look: Look,
    /// What it is.
    pub class: ObjectClass,
    /// The model's origin.
    pub position: Vec3,
    /// Columns right, up and forward.
    pub orientation: Mat3,
    /// The room that holds it, or `None` outdoors.
    pub room: Option<usize>,
    /// The size of its stand-in, or of a shot that is a ring. `None` suits it to its page or class.
    pub radius: Option<f32>,
    /// The animation frame; `None` plays the idle loop of its page by the scene's time.
    pub frame: Option<f32>,
    /// Set for debris: the one submodel to draw, with its pivot at `position`.
    pub part: Option<usize>,
    /// Its index among the level's objects, which hold its lightmaps.
    pub placed: Option<usize>,
    /// Below 1 for a cloaked or fading object.
    pub opacity: f32,
    /// How far its surface wobbles, as a fraction of its size.
    pub deform: f32,
    /// The thrust of a ship, from 0 to 1, which lengthens its engine glow.
    pub thrust: f32,
    /// Its turrets that are not at rest.
    pub turrets: Vec<Turret>,
    /// Whether it casts the light of its page, flicker and all.
    pub page_light: bool,
    /// Whether the camera is inside it, so that it shows only in mirrors.
    pub is_viewer: bool,
}

impl Object {
    /// A solid object that idles and casts its page's light. The class is guessed from `look`.
    pub fn new(look: Look, position: Vec3, orientation: Mat3, room: Option<usize>) -> Self {
        let class = match look {
            Look::Door(_) => ObjectClass::Door,
            Look::Ship(_) => ObjectClass::Ship,
            Look::Weapon(_) => ObjectClass::Weapon,
            _ => ObjectClass::Other,
        };
        Self {
            look,
            class,
            position,
            orientation,
            room,
            radius: None,
            frame: None,
            part: None,
            placed: None,
            opacity: 1.0,
            deform: 0.0,
            thrust: 0.0,
            turrets: Vec::new(),
            page_light: true,
            is_viewer: false,
        }
    }
}
