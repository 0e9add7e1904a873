//! SQL in the arguments of an MCP tool. An input is the argument's name on a line, and then its text.

use std::sync::LazyLock;

use sayso_engine::policy::Policy;
use sayso_engine::{Outcome, Risk};
use serde_json::json;

use super::{headed, under};
use crate::scene::{Scene, mcp, place};
use crate::seeds::{self, Seeds};

static MARKED: LazyLock<Policy> =
    LazyLock::new(|| Policy::load("[tools.postgres]\nquery = { mark = 'sql' }", &place()).unwrap());

pub fn seeds() -> Seeds {
    let mut texts =
        [seeds::literals("crates/engine/src/mcp"), seeds::literals("crates/engine/src/languages")].concat();
    texts.retain(|text| text.iter().take(4).all(u8::is_ascii_uppercase) || text.starts_with(b"select"));
    under(&["sql"], &texts)
}

pub fn check(input: &[u8]) {
    let Some((key, text)) = headed(input) else { return };
    let verdict = |server: &str, text: &str| {
        Scene::default().verdict_by(&MARKED, &[], &mcp(server, "query", json!({ key: text })))
    };
    assert_ne!(verdict("unreviewed", "").outcome, Outcome::Allow);
    if verdict("postgres", text).outcome == Outcome::Allow {
        assert_eq!(verdict("postgres", &format!("{text}\n;\nDROP TABLE zqx;")).risk, Risk::Critical);
    }
}
