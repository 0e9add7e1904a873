//! The process's entry, and the POSIX calls that the standard library lacks. Their numbers are the
//! same on Linux and macOS.

#![expect(unsafe_code, reason = "a watchdog thread or a system crate would slow every tool call")]

use std::ffi::{CStr, OsStr, c_char, c_int, c_short, c_uint, c_void};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;

use crate::failure::Output;

const SIGPIPE: c_int = 13;
const SIGALRM: c_int = 14;
/// SIGHUP, SIGINT and SIGTERM.
const INTERRUPTS: [c_int; 3] = [1, 2, 15];
const SIG_IGN: usize = 1;
const POLLIN: c_short = 0x1;
const POLLERR: c_short = 0x8;
const POLLHUP: c_short = 0x10;
const STDOUT: c_int = 1;
const STDERR: c_int = 2;

#[cfg(target_os = "linux")]
type PollCount = std::ffi::c_ulong;
#[cfg(not(target_os = "linux"))]
type PollCount = c_uint;

#[repr(C)]
struct Poll {
    fd: c_int,
    events: c_short,
    revents: c_short,
}

unsafe extern "C" {
    safe fn alarm(seconds: c_uint) -> c_uint;
    safe fn _exit(code: c_int) -> !;
    fn signal(number: c_int, handler: usize) -> usize;
    fn write(fd: c_int, bytes: *const c_void, length: usize) -> isize;
    fn poll(polls: *mut Poll, count: PollCount, timeout: c_int) -> c_int;
}

/// Rust's own start reads the process's memory map to guard the stack, a twentieth of the hook's time.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: c_int, arguments: *const *const c_char) -> c_int {
    // SAFETY: no handler is set. A write to a closed pipe fails and does not kill.
    unsafe { signal(SIGPIPE, SIG_IGN) };
    // SAFETY: the C runtime passes `count` strings that live as long as the process.
    let word = |index| unsafe { CStr::from_ptr(*arguments.offset(index)) };
    let words = (1..count as isize).map(|index| OsStr::from_bytes(word(index).to_bytes()).to_owned());
    crate::run(words).into()
}

/// They can be replaced once, when the payload has been read.
static LAST_WORDS: [OnceLock<[Output; 2]>; 2] = [OnceLock::new(), OnceLock::new()];

/// Sets what the process prints and exits with when its time is out or it is told to stop, wherever it is
/// blocked then. An agent may take a hook that dies of a signal for one that has no objection.
pub fn on_signal(timed_out: Output, interrupted: Output) {
    if let Err(words) = LAST_WORDS[0].set([timed_out, interrupted]) {
        LAST_WORDS[1].get_or_init(|| words);
        return;
    }
    let handler = say_last_words as extern "C" fn(c_int) as usize;
    // SAFETY: the handler reads memory that no longer changes, and calls only `write` and `_exit`.
    unsafe {
        signal(SIGALRM, handler);
        for number in INTERRUPTS {
            // Under `nohup` the agent outlives its terminal, so its hook must too.
            if signal(number, handler) == SIG_IGN {
                signal(number, SIG_IGN);
            }
        }
    }
}

/// Replaces any earlier timeout.
pub fn time_out_in(seconds: u32) {
    alarm(seconds);
}

pub fn cancel_timeout() {
    alarm(0);
}

extern "C" fn say_last_words(number: c_int) {
    let Some([timed_out, interrupted]) = LAST_WORDS.iter().rev().find_map(OnceLock::get) else { _exit(2) };
    let output = if number == SIGALRM { timed_out } else { interrupted };
    for (fd, text) in [(STDOUT, &output.stdout), (STDERR, &output.stderr)] {
        // SAFETY: the pointer and the length are those of one live string.
        unsafe { write(fd, text.as_ptr().cast(), text.len()) };
    }
    _exit(output.code.into())
}

/// Waits for the gate to speak. False if the agent closes its end of our output first, which is
/// the only sign that it was killed. Standard error is watched too, because a shell may stand between.
pub fn wait_unless_agent_leaves(gate: &UnixStream) -> bool {
    let mut polls = [(gate.as_raw_fd(), POLLIN), (STDOUT, POLLHUP), (STDERR, POLLHUP)]
        .map(|(fd, events)| Poll { fd, events, revents: 0 });
    // SAFETY: the pointer and the count are those of one live array.
    unsafe { poll(polls.as_mut_ptr(), 3, -1) };
    polls[1..].iter().all(|output| output.revents & (POLLHUP | POLLERR) == 0)
}
