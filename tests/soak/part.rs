//! A gate or a desk, started again and again as a service manager would.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, prlimit};

use crate::process::{Process, eventually};
use crate::proxy::Proxy;
use crate::support::{Home, program};

/// How far the parts' wall clocks are from the machine's, as libfaketime reads it.
pub const CLOCK: &str = "clock";
pub const LOG: &str = "parts.log";

pub struct Part {
    process: Option<Process>,
    home: Arc<Home>,
    line: String,
    /// Follows it from port to port.
    front: Option<Proxy>,
}

impl Part {
    pub fn new(home: &Arc<Home>, line: &str, front: Option<Proxy>) -> Self {
        let mut part = Self { process: None, home: home.clone(), line: line.into(), front };
        part.start();
        part
    }

    /// It may take several tries while the database is locked or down.
    pub fn start(&mut self) {
        let url = eventually(|| self.try_to_start());
        self.front.iter().for_each(|front| front.point(Some(&url)));
    }

    fn try_to_start(&mut self) -> Option<String> {
        // Ignored, so that a write past the limit on file size fails as it would on a full disk.
        let mut shell = self.home.command("/bin/sh", r#"-c 'trap "" XFSZ; exec /usr/bin/env "$@"' sh"#);
        shell
            .arg(format!("LD_PRELOAD={}", libfaketime().display()))
            .arg(format!("FAKETIME_TIMESTAMP_FILE={}", self.home.path(CLOCK).display()))
            .args(["FAKETIME_CACHE_DURATION=1", "FAKETIME_DONT_FAKE_MONOTONIC=1", "NO_FAKE_STAT=1"])
            .arg(program("sayso"))
            .args(shlex::split(&self.line).unwrap())
            .args(["--listen", "127.0.0.1:0"]);
        let log = File::options().create(true).append(true).open(self.home.path(LOG)).unwrap();
        self.end();
        let process = self.process.insert(Process(shell.stdout(Stdio::piped()).stderr(log).spawn().unwrap()));
        let greeting = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next()?.unwrap();
        greeting.rsplit(' ').next().map(str::to_owned)
    }

    pub fn signal(&self, signal: Signal) {
        self.process.as_ref().unwrap().signal(signal);
    }

    /// Fails if it had ended by itself.
    pub fn kill(&mut self) {
        // Its port is about to be anybody's.
        self.front.iter().for_each(|front| front.point(None));
        self.signal(Signal::KILL);
        let status = self.process.as_mut().unwrap().0.wait().unwrap();
        assert_eq!(status.signal(), Some(Signal::KILL.as_raw()), "{}", self.home.read(LOG));
        self.end();
    }

    /// No file can be written past this many bytes.
    pub fn limit_files(&self, bytes: Option<u64>) {
        let usual = getrlimit(Resource::Fsize);
        let limit = Rlimit { current: bytes.or(usual.current), ..usual };
        prlimit(Some(Pid::from_child(&self.process.as_ref().unwrap().0)), Resource::Fsize, limit).unwrap();
    }

    /// libfaketime leaves two files behind when it is killed.
    fn end(&mut self) {
        let Some(id) = self.process.take().map(|process| process.0.id()) else { return };
        for name in ["faketime_shm", "sem.faketime_sem"] {
            fs::remove_file(format!("/dev/shm/{name}_{id}")).ok();
        }
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.front.iter().for_each(|front| front.point(None));
        self.end();
    }
}

fn libfaketime() -> PathBuf {
    let debian = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    [debian.as_str(), "/usr/lib64", "/usr/lib", "/usr/local/lib"]
        .iter()
        .map(|folder| PathBuf::from(folder).join("faketime/libfaketimeMT.so.1"))
        .find(|path| path.exists())
        .expect("libfaketime is missing; scripts/test installs it")
}
