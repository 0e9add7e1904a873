//! What a hook may send.

use std::os::unix::net::UnixStream;

use serde_json::{Value, json};

use super::{KIB, MIB, OfSize, nested};
use crate::daemon::{DATA, Daemon, with};
use crate::process::{Process, eventually};

#[test]
fn a_payload_is_taken_up_to_its_limits() {
    let daemon = Daemon::under_caps();
    daemon.write(crate::support::POLICY, "mode = 'open'");
    let changed = |field: &str, text: String| with(&daemon.bash("ls"), json!({field: text})).to_string();
    let with_input =
        |json: String| daemon.call("mcp__a__b", json!({"a": "?"})).to_string().replace("\"?\"", &json);
    let paths = |count| json!({"include": Vec::from_iter((0..count).map(|number| format!("a{number}.md")))});
    // The agent, a payload of a size, the sizes that are taken and denied, and the cause.
    let rows: [(&str, OfSize, usize, [usize; 2], &str); 7] = [
        (
            "claude",
            &|size| daemon.bash("ls").to_string() + &" ".repeat(size),
            16 * MIB - KIB,
            [16 * MIB, 64 * MIB],
            "16 MiB",
        ),
        (
            "claude",
            &|size| changed("unused", "?".into()).replace("\"?\"", &format!("[{}1]", "1,".repeat(size))),
            262_000,
            [262_144, 2_000_000],
            "262144 JSON values",
        ),
        (
            "claude",
            &|size| with_input(nested("[", "", "]", size)),
            99,
            [100, 120],
            "nested more than 100 deep",
        ),
        (
            "claude",
            &|size| changed("session_id", "a".repeat(size)),
            4 * KIB,
            [4 * KIB + 1, 60 * KIB],
            "4096 bytes",
        ),
        (
            "claude",
            &|size| changed("tool_name", "a".repeat(size)),
            4 * KIB,
            [4 * KIB + 1, 60 * KIB],
            "4096 bytes",
        ),
        (
            "claude",
            &|size| changed("cwd", format!("{:/<size$}", daemon.path("project").display().to_string())),
            4 * KIB,
            [4 * KIB + 1, 60 * KIB],
            "4096 bytes",
        ),
        (
            "gemini",
            &|size| daemon.gemini("read_many_files", paths(size)).to_string(),
            1000,
            [1001, 100_000],
            "more than 1000",
        ),
    ];
    for (agent, payload, within, past, cause) in rows {
        let answer = |size| {
            let payload = payload(size);
            // On a busy machine, an unoptimised gate can take longer over so much than a hook waits.
            eventually(|| {
                let program = daemon.hook("").get_program().to_str().unwrap().to_owned();
                let mut hook = Process::with_input(daemon.command(&program, agent), payload.as_bytes());
                Some((hook.exit_code(), hook.reply().to_string()))
                    .filter(|(_, reply)| !reply.contains("does not respond"))
            })
        };
        let (code, reply) = answer(within);
        assert_eq!(code, Some(0), "{cause}: {reply}");
        for (code, reply) in past.map(answer) {
            assert!(code == Some(2) && reply.contains(cause), "{cause}: {reply}");
        }
    }
    daemon.still_serves();
}

/// Each of these starts a pattern that never ends, around secrets. A careless search reads the rest again for each.
#[test]
fn a_text_full_of_secrets_is_masked_in_one_pass() {
    let daemon = Daemon::under_caps();
    let key = format!("AKIA{}", "A".repeat(16));
    let units = [
        "curl token=abcd ".into(),
        "curl mysql -pabcd ".into(),
        format!("eyJ-{key}-"),
        format!("-----BEGIN PRIVATE {}----- a: {key} ", "KEY"),
    ];
    let content = units.map(|unit| unit.repeat(256 * KIB / unit.len())).join("\n");
    let _hook = daemon.send(&daemon.call("Write", json!({"file_path": "/srv/a", "content": content})));
    // A request is in the record once its card has been masked.
    eventually(|| daemon.api("GET", "/api/record", &Value::Null).1[0]["standing"].is_object().then_some(()));
    daemon.still_serves();
}

#[test]
fn idle_connections_shut_nobody_out() {
    let daemon = Daemon::under_caps();
    let socket = daemon.path(DATA).join("gate.sock");
    let _hooks = Vec::from_iter((0..40).map(|_| UnixStream::connect(&socket).unwrap()));
    let address = daemon.url.trim_start_matches("http://");
    let _browsers = Vec::from_iter((0..40).map(|_| std::net::TcpStream::connect(address).unwrap()));
    daemon.still_serves();
}
