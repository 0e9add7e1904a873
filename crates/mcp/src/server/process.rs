//! Starts a stdio server so that it cannot outlive the relay.
//!
//! A shell leads the server's process group and waits on a pipe from the relay. However the relay ends,
//! the kernel closes that pipe, and the shell signals the group. That needs nothing that macOS lacks.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;

use tokio::process::{Child, ChildStdin, ChildStdout, Command};

const WARDEN: &str = "trap '' HUP INT TERM; read _; kill -s TERM 0; sleep 2; kill -s KILL 0";
/// Sayso's own secrets: a desk's database, and an agent's pass for its hooks.
const WITHHELD: [&str; 2] = ["SAYSO_DATABASE", "SAYSO_PASS"];

pub struct Process {
    server: Child,
    warden: Child,
}

impl Process {
    pub fn start(command: &[OsString], folder: &Path) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let (program, arguments) = command.split_first().ok_or_else(|| io::Error::other("no command"))?;
        let mut warden = Command::new("/bin/sh");
        warden
            .args(["-c", WARDEN])
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .current_dir("/")
            .process_group(0);
        let warden = warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let group = warden.id().and_then(|id| i32::try_from(id).ok()).ok_or(io::ErrorKind::NotFound)?;
        let mut server = Command::new(program);
        server.args(arguments).current_dir(folder).process_group(group);
        for variable in WITHHELD {
            server.env_remove(variable);
        }
        let mut server = (server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn())
            .map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))?;
        let (input, output) =
            server.stdin.take().zip(server.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { server, warden }, input, output))
    }

    /// The server's exit code, as a shell would give it.
    pub async fn exited(&mut self) -> u8 {
        let Ok(status) = self.server.wait().await else { return 1 };
        let code = status.code().or(status.signal().map(|signal| 128 + signal));
        code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
    }

    /// SIGTERM now and SIGKILL soon, for the server and all that it started. Dropping does the same.
    pub fn terminate(&mut self) {
        self.warden.stdin = None;
    }
}
