//! Drives the real daemon, hook and commands together. The commands in payloads are text: none is run.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail the test")]

mod access;
mod addresses;
mod agents;
mod amending;
mod batches;
mod boundaries;
mod claude;
mod commands;
mod controls;
mod daemon;
mod doctor;
mod failures;
mod grants;
mod importing;
mod insight;
mod install;
mod installing;
mod language;
mod life;
mod limits;
mod locked;
mod manual;
mod mock;
mod notifying;
mod policy;
mod process;
mod project;
mod push;
mod reaching;
mod record;
mod relay;
mod screen;
mod secrets;
mod servers;
mod service;
mod sessions;
mod setup;
#[path = "../support/sql.rs"]
mod sql;
mod stand_ins;
mod suggesting;
#[path = "../support/mod.rs"]
mod support;
mod team;
mod telegram;
mod upgrading;
mod wrapping;
