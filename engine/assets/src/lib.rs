//! Descent 3 game data by name: textures, models, doors, objects and sounds.
