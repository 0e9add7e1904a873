//! Turns a remote server's entry into one that starts the relay, and back.
//!
//! The address and the headers move to the entry's `env`. There the client still fills in their
//! placeholders, and other users cannot see them as they can a command line.

use serde_json::{Map, Value, json};

use super::clients::Client;
use super::entry::Entry;

/// Each key for an address, and the variable that takes its place.
const ADDRESSES: [(&str, &str); 2] = [("httpUrl", "SAYSO_MCP_HTTP_URL"), ("url", "SAYSO_MCP_URL")];
/// With a number, this takes the place of a header.
pub const HEADER_VARIABLE: &str = "SAYSO_MCP_HEADER_";
/// With one of these, the client itself gets the credentials.
const SIGN_IN_KEYS: [&str; 7] =
    ["oauth", "auth", "oauth_resource", "scopes", "authProviderType", "headersHelper", "http_headers_helper"];
const CREDENTIAL_WORDS: [&str; 5] = ["auth", "key", "token", "secret", "cookie"];
const SIGN_IN_ADVICE: &str =
    "run it through a stdio bridge that signs in, such as `npx mcp-remote URL`, and wrap that";

pub fn is_remote(entry: &Entry) -> bool {
    ADDRESSES.iter().any(|(key, _)| entry.contains_key(*key))
}

/// Takes the remote keys out of `entry`, and returns the relay's flags that stand for them.
pub fn wrap(client: Client, entry: &mut Entry, is_anonymous: bool) -> Result<Vec<String>, String> {
    let given = ADDRESSES.iter().find_map(|(key, variable)| Some((entry.shift_remove(*key)?, *variable)));
    let Some((Value::String(address), variable)) = given.filter(|_| !is_remote(entry)) else {
        return Err("it should have one address, as a text".into());
    };
    check_transport(client, entry, &address)?;
    if let Some(key) = SIGN_IN_KEYS.iter().find(|key| entry.contains_key(**key)) {
        return Err(format!("the client signs in to it (`{key}`); {SIGN_IN_ADVICE}"));
    }
    let mut flags = vec!["--url-env".to_owned(), variable.to_owned()];
    let (mut variables, mut forwarded) = (Map::new(), Vec::new());
    for (number, (header, value)) in (1..).zip(take_texts(entry, headers_key(client))?) {
        let variable = format!("{HEADER_VARIABLE}{number}");
        flags.extend(["--header-env".into(), format!("{header}={variable}")]);
        variables.insert(variable, json!(value));
    }
    variables.insert(variable.into(), json!(address));
    if client == Client::Codex {
        for (header, variable) in take_texts(entry, "env_http_headers")? {
            flags.extend(["--header-env".into(), format!("{header}={variable}")]);
            forwarded.push(variable);
        }
        if let Some(variable) = entry.shift_remove("bearer_token_env_var") {
            let variable = variable.as_str().ok_or("its `bearer_token_env_var` should be a text")?;
            flags.extend(["--bearer-env".into(), variable.into()]);
            forwarded.push(variable.into());
        }
    }
    let query = address.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
    let has_token = flags.iter().map(String::as_str).chain(query).any(names_credential);
    if !is_anonymous && !is_loopback(&address) && !has_token {
        return Err(format!(
            "it has no token, so the client may be signing in to it; {SIGN_IN_ADVICE}, or pass --anonymous if it needs none"
        ));
    }
    variables.extend(take_texts(entry, "env")?.into_iter().map(|(name, value)| (name, json!(value))));
    entry.insert("env".into(), variables.into());
    // Codex passes on only the variables that are listed.
    entry.extend((!forwarded.is_empty()).then(|| ("env_vars".into(), json!(forwarded))));
    entry.entry("type").and_modify(|kind| *kind = json!("stdio"));
    Ok(flags)
}

/// Puts back the keys that `flags` stand for.
pub fn unwrap(client: Client, entry: &mut Entry, flags: &[(&str, &str)]) -> Result<(), String> {
    let mut variables =
        Map::from_iter(take_texts(entry, "env")?.into_iter().map(|(name, value)| (name, json!(value))));
    let is_codex = client == Client::Codex;
    for &(flag, value) in flags {
        let unfit = || format!("the client has no key for its relay's `{flag}`; change it by hand");
        match (flag, value.split_once('='), value.split_once(':')) {
            ("--url", ..) => drop(entry.insert("url".into(), json!(value))),
            ("--url-env", ..) => {
                let key =
                    ADDRESSES.iter().find(|(_, variable)| *variable == value).map_or("url", |(key, _)| key);
                entry.insert(key.into(), variables.shift_remove(value).ok_or_else(unfit)?);
            }
            ("--header", _, Some((header, text))) => {
                add(entry, headers_key(client), header, json!(text.trim()))
            }
            ("--header-env", Some((header, variable)), _) => match variables.shift_remove(variable) {
                Some(text) => add(entry, headers_key(client), header, text),
                None if is_codex => add(entry, "env_http_headers", header, json!(variable)),
                None => return Err(unfit()),
            },
            ("--bearer-env", ..) if is_codex => {
                drop(entry.insert("bearer_token_env_var".into(), json!(value)))
            }
            _ => return Err(unfit()),
        }
    }
    if !is_remote(entry) {
        return Err("its relay names no server".into());
    }
    entry.shift_remove("env_vars");
    entry.extend((!variables.is_empty()).then(|| ("env".into(), variables.into())));
    if client == Client::Claude || entry.contains_key("type") {
        entry.insert("type".into(), json!("http"));
    }
    Ok(())
}

fn check_transport(client: Client, entry: &Entry, address: &str) -> Result<(), String> {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    let is_streamable = match entry.get("type").and_then(Value::as_str) {
        Some(kind) => kind.to_ascii_lowercase().ends_with("http"),
        // These clients fall back to the older transport.
        None => client == Client::Codex || !path.trim_end_matches('/').ends_with("/sse"),
    };
    let is_web = address.starts_with('$') || address.to_ascii_lowercase().starts_with("http");
    match is_streamable && is_web {
        true => Ok(()),
        false => {
            Err("the relay speaks only stdio and Streamable HTTP; use the server's address for that".into())
        }
    }
}

fn headers_key(client: Client) -> &'static str {
    if client == Client::Codex { "http_headers" } else { "headers" }
}

/// For a word of the relay's command line, or a parameter in the address.
fn names_credential(setting: &str) -> bool {
    let name = setting.split_once('=').map(|(name, _)| name.to_ascii_lowercase());
    setting == "--bearer-env"
        || name.is_some_and(|name| CREDENTIAL_WORDS.iter().any(|word| name.contains(word)))
}

fn is_loopback(address: &str) -> bool {
    let address = address.parse::<ureq::http::Uri>().ok();
    address.is_some_and(|address| matches!(address.host(), Some("localhost" | "127.0.0.1" | "[::1]")))
}

fn take_texts(entry: &mut Entry, key: &str) -> Result<Vec<(String, String)>, String> {
    let Some(table) = entry.shift_remove(key) else { return Ok(Vec::new()) };
    let pair = |(name, value): (&String, &Value)| Some((name.clone(), value.as_str()?.to_owned()));
    let pairs = table.as_object().and_then(|table| table.iter().map(pair).collect());
    pairs.ok_or_else(|| format!("its `{key}` should be a table of texts"))
}

fn add(entry: &mut Entry, table: &str, key: &str, value: Value) {
    if let Value::Object(table) = entry.entry(table).or_insert_with(|| json!({})) {
        table.insert(key.into(), value);
    }
}
