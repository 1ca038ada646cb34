//! What the player can ask for, with the names and default bindings.

/// Where an action applies. A key may mean one thing in play and another in a demo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// Moving the ship or the free camera.
    Flight,
    /// Only while playing a level.
    Play,
    /// Only while watching a demo.
    Demo,
    /// Everywhere.
    View,
}

macro_rules! actions {
    ($($group:ident { $($action:ident $name:literal $text:literal = $defaults:literal;)* })*) => {
        /// Something that a key, button or axis can be bound to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Action {
            $($(#[doc = $text] $action,)*)*
        }

        impl Action {
            /// Every action, by group.
            pub const ALL: &[Self] = &[$($(Self::$action,)*)*];

            /// Its name in the bindings file.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$action => $name,)*)* }
            }

            /// What it does, in a few words.
            pub fn text(self) -> &'static str {
                match self { $($(Self::$action => $text,)*)* }
            }

            /// Where it applies.
            pub fn group(self) -> Group {
                match self { $($(Self::$action => Group::$group,)*)* }
            }

            pub(super) fn defaults(self) -> &'static str {
                match self { $($(Self::$action => $defaults,)*)* }
            }
        }
    };
}

// The keys of `Flight`, and of `Play` down to the demo recorder, are the game's own.
actions! {
    Flight {
        Forward "forward" "Forward" = "A, Pad lefty-";
        Reverse "reverse" "Reverse" = "Z, Pad lefty+";
        NoseDown "nose-down" "Nose down" = "Up, Keypad 8, Mouse up, Pad righty-, Stick axis 2-";
        NoseUp "nose-up" "Nose up" = "Down, Keypad 2, Mouse down, Pad righty+, Stick axis 2+";
        TurnLeft "turn-left" "Turn left" = "Left, Keypad 4, Mouse left, Pad rightx-, Stick axis 1-";
        TurnRight "turn-right" "Turn right" = "Right, Keypad 6, Mouse right, Pad rightx+, Stick axis 1+";
        BankLeft "bank-left" "Bank left" = "Q, Keypad 7, Pad leftshoulder";
        BankRight "bank-right" "Bank right" = "E, Keypad 9, Pad rightshoulder";
        SlideLeft "slide-left" "Slide left" = "Keypad 1, Pad leftx-, Stick hat left";
        SlideRight "slide-right" "Slide right" = "Keypad 3, Pad leftx+, Stick hat right";
        SlideUp "slide-up" "Slide up" = "Keypad -, Pad y, Stick hat up";
        SlideDown "slide-down" "Slide down" = "Keypad +, Pad b, Stick hat down";
        SlideInstead "slide-instead" "Slide, not turn" = "Left Alt";
        Afterburner "afterburner" "Afterburner" = "S, Pad a";
    }
    Play {
        FirePrimary "fire-primary" "Primary weapon" = "Left Ctrl, Right Ctrl, Mouse 1, Pad righttrigger+, Stick button 1";
        FireSecondary "fire-secondary" "Secondary weapon" = "Space, Mouse 2, Pad lefttrigger+, Stick button 2";
        Headlight "headlight" "Headlight" = "H, Pad x";
        RearView "rear-view" "Rear view" = "R, Pad rightstick";
        PreviousItem "previous-item" "Previous item" = "[, Pad dpleft";
        NextItem "next-item" "Next item" = "], Pad dpright";
        UseItem "use-item" "Use item" = "\\, Pad dpdown";
        Record "record" "Record a demo" = "F5";
        Goals "goals" "List the goals" = "Tab";
        RouteToGoal "route-to-goal" "Route to a goal" = "G, Pad dpup";
        RouteToLowerRoom "route-to-lower-room" "Route: room -1" = "-";
        RouteToHigherRoom "route-to-higher-room" "Route: room +1" = "=";
    }
    Demo {
        PlayOrPause "play-or-pause" "Play or pause" = "Space, Pad x";
        StepBack "step-back" "One frame back" = "Comma";
        StepForward "step-forward" "One frame on" = ".";
        SeekBack "seek-back" "5 seconds back" = "Left, PageUp, Pad dpleft";
        SeekForward "seek-forward" "5 seconds on" = "Right, PageDown, Pad dpright";
        Slower "slower" "Slower" = "Down, -, Pad dpdown";
        Faster "faster" "Faster" = "Up, =, Pad dpup";
        Restart "restart" "To the start" = "Home";
        ToEnd "to-end" "To the end" = "End";
    }
    View {
        Help "help" "This help" = "F1, Pad back";
        FreeCamera "free-camera" "Free camera" = "F2";
        Counters "counters" "Counters" = "F3";
        Shading "shading" "Lightmaps, wires" = "F4";
        Freeze "freeze-visibility" "Freeze visibility" = "F6";
        Cull "cull" "Portals, PVS, all" = "F7";
        Hud "hud" "Hide the HUD" = "F8";
        SaveCase "save-case" "Save a test case" = "F9";
        RestartGraphics "restart-graphics" "Restart graphics" = "F10";
        FullScreen "full-screen" "Full screen" = "F11";
        Screenshot "screenshot" "Screenshot" = "F12, PrintScreen";
        Pause "pause" "Pause" = "Pause, P, Pad start";
        Leave "leave" "Menu, or leave" = "Escape";
    }
    Play {
        SaveGame "save-game" "Save the game" = "K";
        LoadGame "load-game" "Load the last save" = "L";
        Automap "automap" "Automap" = "M, Pad leftstick";
        Messages "messages" "Message log" = "N";
        Mirror "mirror" "Small rear view" = "V";
        GuideBot "guide-bot" "Guide-bot" = "B";
        Minds "robots" "What robots think" = "J";
    }
    Play {
        FireFlare "fire-flare" "Flare" = "F, Mouse 3, Stick button 3";
        NextPrimary "next-primary" "Next primary" = "Comma, Stick button 4";
        NextSecondary "next-secondary" "Next secondary" = "., Stick button 5";
        PreviousCountermeasure "previous-countermeasure" "Previous mine" = ";";
        NextCountermeasure "next-countermeasure" "Next mine" = "'";
        UseCountermeasure "use-countermeasure" "Drop a mine" = "Enter";
        Weapon1 "weapon-1" "Laser, super laser" = "1";
        Weapon2 "weapon-2" "Vauss, mass driver" = "2";
        Weapon3 "weapon-3" "Microwave, napalm" = "3";
        Weapon4 "weapon-4" "Plasma, EMD" = "4";
        Weapon5 "weapon-5" "Fusion, omega" = "5";
        Weapon6 "weapon-6" "Concussion, frag" = "6";
        Weapon7 "weapon-7" "Homing, guided" = "7";
        Weapon8 "weapon-8" "Mortar, napalm" = "8";
        Weapon9 "weapon-9" "Smart, cyclone" = "9";
        Weapon10 "weapon-10" "Mega, black shark" = "0";
    }
}

impl Group {
    /// Every group.
    pub const ALL: &[Self] = &[Self::Flight, Self::Play, Self::Demo, Self::View];

    /// Its heading in a list.
    pub fn title(self) -> &'static str {
        match self {
            Self::Flight => "Flight",
            Self::Play => "Play",
            Self::Demo => "Demo",
            Self::View => "View",
        }
    }

    /// Its actions.
    pub fn actions(self) -> impl Iterator<Item = Action> {
        Action::ALL.iter().copied().filter(move |action| action.group() == self)
    }
}

impl Action {
    /// The weapon keys, in the order of their numbers.
    pub const WEAPONS: [Self; 10] = {
        use Action::*;
        [Weapon1, Weapon2, Weapon3, Weapon4, Weapon5, Weapon6, Weapon7, Weapon8, Weapon9, Weapon10]
    };

    /// Whether holding its key does it again and again.
    pub(super) fn repeats(self) -> bool {
        use Action::*;
        matches!(
            self,
            StepBack | StepForward | SeekBack | SeekForward | RouteToLowerRoom | RouteToHigherRoom
        )
    }
}
