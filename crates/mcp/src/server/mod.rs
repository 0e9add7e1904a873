//! The server's side of the relay: a child process, or a Streamable HTTP endpoint.

pub mod bridge;
pub mod child;
mod process;
pub mod remote;
mod routes;
mod stream;
