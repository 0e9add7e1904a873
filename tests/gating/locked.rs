//! One person's database, while another program holds its lock.

use crate::daemon::{DATA, Daemon, RISKY};
use crate::process::{Said, eventually};
use crate::sql::Sql;

fn lock(daemon: &Daemon) -> Sql {
    let mut other =
        Sql::connect(&format!("sqlite://{}", daemon.path(DATA).join("desk.db").display())).unwrap();
    eventually(|| other.run("BEGIN IMMEDIATE").ok());
    other
}

#[test]
fn with_a_locked_database_asks_are_denied_together_and_routine_calls_pass() {
    let daemon = Daemon::new();
    let _lock = lock(&daemon);
    // Each write waits five seconds for the lock, so one after the other they would take a minute.
    let mut hooks = [RISKY; 12].map(|command| daemon.send(&daemon.bash(command)));
    assert_eq!(daemon.send(&daemon.bash("touch a")).said(), Said::Allow);
    eventually(|| hooks.iter_mut().all(|hook| hook.0.try_wait().unwrap().is_some()).then_some(()));
    hooks.into_iter().for_each(|hook| hook.denies("database is locked"));
}

#[test]
fn a_withdrawal_reaches_the_record_once_the_database_is_free() {
    let daemon = Daemon::new();
    let (hook, _) = daemon.held(&daemon.bash(RISKY));
    let lock = lock(&daemon);
    drop(hook);
    eventually(|| daemon.json("pending --json").is_empty().then_some(()));
    drop(lock);
    eventually(|| daemon.json("log --json").pop().filter(|call| call["standing"]["state"] == "withdrawn"));
}
