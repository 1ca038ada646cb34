//! Adit's platform layer: the window, the input devices and the sound device, through SDL2.
