//! What a client says about itself. Nothing here can let a call pass.

use std::time::Duration;

use serde_json::Value;

use crate::strict::Message;

#[derive(Debug, Clone, Copy)]
pub struct Client {
    /// How long it waits for a result, less some time for the server to work. `None` is for as long as it takes.
    pub budget: Option<Duration>,
    /// It can show its user a form.
    pub has_chat: bool,
}

impl Default for Client {
    /// The SDKs give up after a minute.
    fn default() -> Self {
        Self { budget: Some(Duration::from_secs(50)), has_chat: false }
    }
}

impl Client {
    /// From a legacy handshake, or from any modern request.
    pub fn of(message: &Message) -> Option<Self> {
        let (info, capabilities) = if message.is("initialize") {
            (&message.params["clientInfo"], &message.params["capabilities"])
        } else {
            message.version()?;
            (message.meta("clientInfo"), message.meta("clientCapabilities"))
        };
        let budget = match info["name"].as_str() {
            Some("claude-code") => None,
            Some("codex-mcp-client") => Some(Duration::from_secs(270)),
            Some("gemini-cli-mcp-client") => Some(Duration::from_secs(540)),
            _ => Self::default().budget,
        };
        let has_forms =
            |modes: &serde_json::Map<String, Value>| modes.contains_key("form") || !modes.contains_key("url");
        Some(Self { budget, has_chat: capabilities["elicitation"].as_object().is_some_and(has_forms) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_budget_ends_before_the_clients_own_timeout() {
        let timeouts = [
            ("claude-code", None),
            ("codex-mcp-client", Some(300)),
            ("gemini-cli-mcp-client", Some(600)),
            ("other", Some(60)),
        ];
        for (name, timeout) in timeouts {
            let opening = json!({"id": 0, "method": "initialize", "params": {"clientInfo": {"name": name}}});
            let budget = Client::of(&Message::read(opening.to_string().into()).unwrap()).unwrap().budget;
            let fits =
                |(budget, timeout): (Duration, u64)| (timeout * 4 / 5..timeout).contains(&budget.as_secs());
            assert!(budget.zip(timeout).map_or(budget.is_none() && timeout.is_none(), fits), "{name}");
        }
    }
}
