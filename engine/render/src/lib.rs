//! Draws Descent 3 levels with wgpu.
