//! The relay's rows of `docs/limits.md`.

use serde_json::{Value, json};

use super::{Pipes, Rig, call, daemon, request};
use crate::daemon::Daemon;
use crate::limits::{KIB, MIB, OfSize, nested};

#[test]
fn a_relay_takes_messages_up_to_its_limits() {
    let daemon = daemon("");
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    let ping =
        |json: String| format!(r#"{{"jsonrpc":"2.0","id":1,"method":"ping","params":{{"a":{json}}}}}"#);
    // A message of a size, the sizes that pass and are refused, and the cause.
    let rows: [(OfSize, usize, [usize; 2], &str); 3] = [
        (
            &|size| ping(nested("\"", &"a".repeat(size), "\"", 1)),
            16 * MIB - KIB,
            [16 * MIB, 24 * MIB],
            "16 MiB",
        ),
        (
            &|size| ping(format!("[{}1]", "1,".repeat(size))),
            262_000,
            [262_144, 2_000_000],
            "262144 JSON values",
        ),
        (&|size| ping(nested("[", "", "]", size)), 98, [101, 200_000], "100"),
    ];
    for (message, within, past, cause) in rows {
        rig.client.send_text(&message(within));
        rig.server.next().say(json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
        assert_eq!(rig.client.gets()["result"], json!({}));
        for size in past {
            rig.client.send_text(&message(size));
            let refusal = rig.client.gets();
            assert!(refusal["error"]["message"].as_str().unwrap().contains(cause), "{refusal}");
        }
    }
    rig.client.send(&call(2, &"a".repeat(1025)));
    assert!(rig.client.gets().to_string().contains("1024 bytes"));
    daemon.refuses(&format!("mcp --name {} -- cat", "a".repeat(257)), "256 bytes");
    rig.is_quiet();

    for id in 0..=4096 {
        rig.client.send(&request(id, "ping", json!({})));
    }
    let refusal = rig.client.gets();
    assert!(refusal["id"] == 4096 && refusal.to_string().contains("too many requests"), "{refusal}");
    daemon.still_serves();
}

#[test]
fn a_relay_takes_lists_of_tools_up_to_their_limits() {
    let daemon = Daemon::under_caps();
    let tools = |count: usize, text: usize| -> Value {
        (0..count)
            .map(|number| json!({"name": format!("t{number}"), "description": "a".repeat(text)}))
            .collect()
    };
    let rows =
        [(tools(10_000, 1), None), (tools(10_001, 1), Some("10000 tools")), (tools(13, MIB), Some("12 MiB"))];
    for (tools, cause) in rows {
        let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
        rig.client.send(&request(1, "tools/list", json!({})));
        rig.server.gets("tools/list").answer(json!({"tools": tools}));
        let problem = rig.client.gets()["error"]["message"].as_str().map(str::to_owned);
        assert_eq!(
            problem.as_ref().map(|problem| problem.contains(cause.unwrap())),
            cause.map(|_| true),
            "{problem:?}"
        );
        rig.is_quiet();
    }
    let mut rig = Rig::open(&daemon, (Pipes, Pipes), "");
    // Read as values, this schema would take more memory than either process may have.
    let tool = format!(r#"{{"name":"a","inputSchema":[{}1]}}"#, "[1],".repeat(2_800_000));
    rig.client.send(&request(2, "tools/list", json!({})));
    rig.server.gets("tools/list").say(format!(r#"{{"jsonrpc":"2.0","id":2,"result":{{"tools":[{tool}]}}}}"#));
    assert!(rig.client.gets_text().len() > tool.len());
    daemon.still_serves();
    rig.client.send(&request(1, "tools/list", json!({})));
    rig.server
        .gets("tools/list")
        .say(format!(r#"{{"jsonrpc":"2.0","id":1,"result":{{"tools":[{}]}}}}"#, " ".repeat(65 * MIB)));
    assert!(rig.client.gets()["error"]["message"].as_str().unwrap().contains("64 MiB"));
    rig.is_quiet();
}
