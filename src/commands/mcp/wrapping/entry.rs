//! Puts the relay into one server's entry, and takes it out. A wrapped entry holds all that is needed to undo it.

use std::path::Path;
use std::time::Duration;

pub use sayso_agents::install::is_wrapped;
use serde_json::{Map, Value, json};

use super::clients::Client;
use super::remote;
use crate::config;

pub type Entry = Map<String, Value>;

/// Below the minute after which some clients give up, whatever their settings say.
const SHORT_HOLD_SECONDS: u64 = 50;

/// How the relay is started.
pub struct Launch {
    pub program: String,
    /// Sayso's data folder, since clients do not pass on the variables that move it.
    pub data: Option<String>,
    pub deadline: Duration,
    /// The user says that remote servers with no token need no sign-in.
    pub is_anonymous: bool,
}

/// The error says why the entry is left as it is.
pub fn wrap(client: Client, name: &str, entry: &Entry, launch: &Launch) -> Result<Entry, String> {
    let mut wrapped = entry.clone();
    if is_wrapped(entry) {
        // Sayso has moved since.
        let program = Path::new(entry["command"].as_str().unwrap_or_default());
        if program.is_absolute() && !program.exists() {
            wrapped.insert("command".into(), json!(launch.program));
        }
        return Ok(wrapped);
    }
    if name.is_empty() || name.starts_with('-') {
        return Err("its name is empty or begins with a dash; rename it".into());
    }
    if entry.get("sandboxEnabled") == Some(&json!(true)) {
        return Err("the client's sandbox would keep the relay from the gate".into());
    }
    let hold = raise_timeout(client, &mut wrapped, launch.deadline.as_secs())?;
    let mut arguments: Vec<String> =
        ["mcp", "--name", name, "--hold", &format!("{hold}s")].map(Into::into).into();
    arguments.extend(launch.data.iter().flat_map(|data| ["--data".into(), data.clone()]));
    arguments.extend(waiver(client, entry).into_iter().flat_map(|key| ["--had".into(), key.into()]));
    match (entry.get("command"), remote::is_remote(entry)) {
        (Some(_), true) => return Err("it has both a command and an address; keep one".into()),
        (None, false) => return Err("it has neither a command nor an address".into()),
        (Some(command), false) => arguments.extend(local_command(command, entry)?),
        (None, true) => arguments.extend(remote::wrap(client, &mut wrapped, launch.is_anonymous)?),
    }
    wrapped.insert("command".into(), json!(launch.program));
    wrapped.insert("args".into(), json!(arguments));
    Ok(wrapped)
}

/// For an entry that [`is_wrapped`]. Also tells of what goes besides the relay.
pub fn unwrap(client: Client, entry: &Entry) -> Result<(Entry, Option<String>), String> {
    let (mut plain, mut new_waiver) = (entry.clone(), waiver(client, entry));
    let arguments = texts(entry, "args")?;
    let mut words = arguments.iter().skip(1).map(String::as_str);
    let mut flags = Vec::new();
    while let Some(word) = words.next().filter(|word| *word != "--") {
        match word.split_once('=').or_else(|| Some((word, words.next()?))) {
            Some(("--name" | "--data", _)) => {}
            Some(("--had", key)) => new_waiver = new_waiver.filter(|waiver| *waiver != key),
            Some(("--hold", time)) => lower_timeout(client, &mut plain, config::deadline(time)?.as_secs()),
            Some(flag) => flags.push(flag),
            None => return Err(format!("its relay's `{word}` has no value")),
        }
    }
    plain.shift_remove("args");
    match words.next() {
        Some(command) if flags.is_empty() => {
            plain.insert("command".into(), json!(command));
            let own: Vec<_> = words.collect();
            plain.extend((!own.is_empty()).then(|| ("args".into(), json!(own))));
        }
        _ => {
            plain.shift_remove("command");
            remote::unwrap(client, &mut plain, &flags)?;
        }
    }
    let note = new_waiver.map(|key| {
        plain.shift_remove(key);
        format!("its `{key}` goes too, since without the relay nothing would ask about its tools")
    });
    Ok((plain, note))
}

/// The key by which the entry turns off the client's own prompts.
fn waiver(client: Client, entry: &Entry) -> Option<&'static str> {
    client.waiver().filter(|key| entry.get(*key).is_some_and(|value| *value != false))
}

fn local_command(command: &Value, entry: &Entry) -> Result<Vec<String>, String> {
    let command = command.as_str().filter(|text| !text.is_empty()).ok_or("its `command` should be a text")?;
    // Some clients split such a line, and the relay would look for a program of that whole name.
    let is_line = command.split_once(' ').is_some_and(|(first, _)| {
        !first.contains(['/', '$']) || command.contains(" -") || Path::new(first).is_file()
    });
    if is_line && !Path::new(command).is_file() {
        return Err("its `command` is a whole line; move the arguments to `args`".into());
    }
    Ok([vec!["--".into(), command.into()], texts(entry, "args")?].concat())
}

fn texts(entry: &Entry, key: &str) -> Result<Vec<String>, String> {
    let list = entry.get(key).cloned().unwrap_or_else(|| json!([]));
    serde_json::from_value(list).map_err(|_| format!("its `{key}` should be a list of texts"))
}

/// Adds the wait for a person to the time that the tool had, and returns how long the relay may hold a call.
fn raise_timeout(client: Client, entry: &mut Entry, deadline: u64) -> Result<u64, String> {
    let Some(timeout) = client.timeout() else { return Ok(deadline.min(SHORT_HOLD_SECONDS)) };
    let given = entry.get(timeout.key).cloned().or(timeout.usual.map(Value::from));
    if let Some(given) = given {
        let raised = added(&given, (deadline * timeout.units_per_second).cast_signed());
        entry.insert(timeout.key.into(), raised.ok_or(format!("its `{}` should be a number", timeout.key))?);
    }
    Ok(deadline)
}

/// A timeout that is no longer than the hold has been set by the user since.
fn lower_timeout(client: Client, entry: &mut Entry, hold: u64) {
    let Some(timeout) = client.timeout() else { return };
    let lowered = entry
        .get(timeout.key)
        .and_then(|given| added(given, -(hold * timeout.units_per_second).cast_signed()));
    match lowered.filter(|lowered| lowered.as_f64() > Some(0.0)) {
        Some(lowered) if timeout.usual.is_some_and(|usual| lowered == usual) => {
            drop(entry.shift_remove(timeout.key))
        }
        Some(lowered) => drop(entry.insert(timeout.key.into(), lowered)),
        None => {}
    }
}

fn added(number: &Value, more: i64) -> Option<Value> {
    match number.as_i64() {
        Some(whole) => Some(whole.checked_add(more)?.into()),
        None => Some((number.as_f64()? + more as f64).into()),
    }
}
