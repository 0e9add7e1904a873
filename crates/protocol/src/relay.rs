//! What an MCP relay and the gate say to each other, on one connection that lasts.
//!
//! Each message is a frame of the gate's socket, with [`TAG`] and a JSON body. The relay begins with
//! [`FromRelay::Hello`] and numbers what it sends. The gate takes the messages in order, so it knows
//! a tool's definition before it judges any later call. On a new connection the relay repeats every
//! definition that it has seen.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::clock::Millis;
use crate::socket;

/// Choose another when any message changes.
pub const TAG: u8 = b'M';
/// The agent of a call that came through a relay.
pub const AGENT: &str = "mcp";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FromRelay {
    Hello(Hello),
    /// Answered by [`ToRelay::Noted`].
    Tools {
        number: u64,
        page: ToolPage,
    },
    /// Answered by [`ToRelay::Run`] or [`ToRelay::Refuse`], after any number of [`ToRelay::Held`].
    Call {
        number: u64,
        call: Box<ToolCall>,
    },
    /// The caller no longer waits. Its request stays open for a repeat. If the call was
    /// told to run meanwhile, the server never got it.
    Leave {
        number: u64,
    },
    /// The answer to a held call's `question`. It counts only where the user's policy says so.
    Chat {
        number: u64,
        approves: bool,
    },
    /// What became of a call that was told to run.
    Finished {
        number: u64,
        end: End,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToRelay {
    Noted {
        number: u64,
    },
    /// The call waits for a person. This is repeated at every heartbeat.
    Held {
        number: u64,
        deadline: Millis,
        /// For the client to show as progress.
        note: String,
        /// What to ask in the client's own chat. Only the first heartbeat can have it.
        question: Option<String>,
    },
    Run {
        number: u64,
    },
    /// The call does not run, or not yet. The message is for the model.
    Refuse {
        number: u64,
        message: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// The server's name, as rules know it.
    pub server: String,
    /// A digest of the server's command or address, which tells namesakes apart.
    pub upstream: String,
    /// Random, and the same for as long as the relay runs.
    pub session: String,
    /// The relay's working folder.
    pub folder: String,
}

/// Some of a server's tools. A tool that is missing here may be on another page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolPage {
    pub server: String,
    pub tools: Vec<ToolDefinition>,
}

/// A tool in its server's own words, which nobody has checked. What the server left out is empty or null.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolDefinition {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub annotations: Value,
    #[serde(default)]
    pub title: Value,
    #[serde(default)]
    pub output_schema: Value,
}

/// One `tools/call`. No list of tools need have come before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    /// An object. A number that a float would round is here as text, with all its digits.
    pub arguments: Value,
    /// If there is such a number: a digest of the arguments as they were written.
    pub written: Option<String>,
    /// Set if the call says that it continues an earlier one.
    pub round: Option<Round>,
    /// The id under which the client's hook knows the call, if the client gives it.
    pub agent_id: Option<String>,
    /// How long the caller can wait for a person. `None` is until the deadline.
    pub budget: Option<Millis>,
    /// Whether the client can put a question to its user.
    pub has_chat: bool,
}

/// What a client adds when it repeats a call that the server answered with `input_required`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// A digest of the server's `requestState`.
    pub state: Option<String>,
    pub responses: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    Ran,
    Failed,
    /// The server got the call, and the relay saw no result.
    Unknown,
    /// The server wants another round, with the `requestState` of this digest.
    InputRequired {
        state: Option<String>,
    },
}

impl ToRelay {
    pub fn number(&self) -> u64 {
        let (Self::Noted { number }
        | Self::Held { number, .. }
        | Self::Run { number }
        | Self::Refuse { number, .. }) = self;
        *number
    }
}

/// The frame of a [`FromRelay`] or a [`ToRelay`].
pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok(socket::frame(TAG, &[&serde_json::to_vec(message)?]))
}
