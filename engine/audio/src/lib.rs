//! Mixes the sounds of a running level.
