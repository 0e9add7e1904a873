//! The `sayso` command.

mod card;
mod client;
mod commands;
mod config;
mod dialogue;
mod enrolment;
mod installation;
mod instance;
mod memory;
mod service;
mod terminal;
mod user_file;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|error| {
        // `sayso log | head` closes the pipe on purpose.
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("sayso: {}", terminal::visible_lines(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}
