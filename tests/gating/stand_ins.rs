//! Scripts in place of the programs that Sayso runs. They are all that its `PATH` holds.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use rustix::process::{Pid, test_kill_process};

use crate::daemon::Daemon;
use crate::process::eventually;
use crate::support::Home;

/// The end of a script that stays until it is ended.
pub const STAY: &str = r#"echo $$ >"$HOME/pid"; exec /bin/sleep 300"#;

impl Home {
    /// Each run adds a line of its arguments to the file `calls`.
    pub fn stand_in(&self, name: &str, script: &str) {
        let path = self.path("bin").join(name);
        let text = format!("#!/bin/sh\nprintf '%s\\n' \"$*\" >>\"$HOME/calls\"\n{script}\n");
        fs::create_dir_all(self.path("bin")).unwrap();
        let mut file = File::create(&path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_permissions(fs::Permissions::from_mode(0o755)).unwrap();
        // A child that another test is starting may have a copy of `file`, and until that is closed the
        // script cannot run: "Text file busy". The first lock ends with the last copy.
        file.lock().unwrap();
        drop(file);
        File::open(&path).unwrap().lock_shared().unwrap();
    }

    pub fn stand_in_calls(&self) -> String {
        fs::read_to_string(self.path("calls")).unwrap_or_default()
    }

    pub fn with_stand_ins(&self, line: &str) -> Command {
        let mut command = self.sayso(line);
        command.env("PATH", self.path("bin"));
        command
    }

    pub fn run_with_stand_ins(&self, line: &str) -> Output {
        self.with_stand_ins(line).output().unwrap()
    }

    /// The process of the stand-in that ran [`STAY`], once one has.
    pub fn staying(&self) -> Pid {
        let pid = eventually(|| fs::read_to_string(self.path("pid")).ok()?.trim().parse().ok());
        fs::remove_file(self.path("pid")).unwrap();
        Pid::from_raw(pid).unwrap()
    }
}

impl Daemon {
    /// With these lines as its `[notify]` table. Its log goes to the file `log`.
    pub fn notifying(home: Home, settings: &str) -> Self {
        home.write(".config/sayso/config.toml", &format!("[notify]\n{settings}"));
        let mut serve = home.with_stand_ins("serve --listen 127.0.0.1:0");
        serve.stderr(File::create(home.path("log")).unwrap());
        Self::launch(home, serve)
    }
}

/// An orphan that nobody has reaped counts as ended.
pub fn is_running(pid: Pid) -> bool {
    let is_zombie = fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    test_kill_process(pid).is_ok() && !is_zombie
}

#[track_caller]
pub fn ends(pid: Pid) {
    eventually(|| (!is_running(pid)).then_some(()));
}
