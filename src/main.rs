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
    choose_tls_provider();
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

/// For the whole process: the terminal, the link, the notifiers and the relay each have a client of their own.
#[expect(deprecated, reason = "it lacks only post-quantum key exchange, and aws-lc is slow to build")]
fn choose_tls_provider() {
    rustls::crypto::ring::default_provider().install_default().ok();
}
