//! The relay's part in the search for planted secrets.

use serde_json::{Value, json};

use super::{Pipes, Rig, call, with_params};
use crate::support::Home;

/// One call that asks, whose result is an error.
pub fn call_through(home: &Home, arguments: Value, error: &str, approve: impl FnOnce()) {
    let mut rig = Rig::open(home, (Pipes, Pipes), "");
    rig.client.send(&with_params(call(1, "send"), json!({"arguments": arguments})));
    let server = std::thread::scope(|scope| {
        // The server has to list its tools before the call is judged.
        let server = rig.server;
        let served = scope.spawn(move || {
            server
                .gets("tools/call")
                .answer(json!({"content": [{"type": "text", "text": error}], "isError": true}));
            server
        });
        approve();
        served.join().unwrap()
    });
    assert_eq!(rig.client.response()["result"]["content"][0]["text"], error);
    drop(server);
}
