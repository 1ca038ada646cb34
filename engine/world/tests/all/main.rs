//! The world, flown through levels that are built here, built in or real.

mod arms;
mod bad_levels;
mod bodies;
mod cut_scenes;
mod deaths;
mod doors;
mod effects;
mod endurance;
mod errands;
mod flight;
mod flight_files;
mod game_flights;
mod goals;
mod hearing;
mod matcens;
mod objects;
mod pickups;
mod rays;
mod robots;
mod rooms;
mod saving;
mod shots;
mod support;
mod weapons;
