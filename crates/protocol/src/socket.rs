//! What a hook and the gate say to each other. Standard library only, because the hook uses it.
//!
//! Every message is a frame: a tag, a little-endian 32-bit length, and fields joined by NUL bytes.
//! The hook sends one [`Envelope`]. The gate sends [`Reply::Hold`] every [`HEARTBEAT`] while the
//! call waits, then one last reply. A hook that was held confirms delivery with one byte.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use crate::clock::Millis;

/// The tag of an envelope. Raise it when any frame changes.
pub const VERSION: u8 = 1;
pub const MAX_PAYLOAD: usize = 16 << 20;
/// Leaves room for the envelope's other fields.
pub const MAX_FRAME: usize = MAX_PAYLOAD + (1 << 20);
pub const HEARTBEAT: Duration = Duration::from_secs(1);
pub const DELIVERED: u8 = b'D';

/// How the names end of the only variables that leave the hook: folders, terminals and the way an
/// agent was started. Its environment also holds the agent's API key.
const VARIABLE_ENDINGS: [&str; 8] =
    ["_DIR", "_HOME", "_ENTRYPOINT", "_ATTENDED", "TMPDIR", "TMUX", "TMUX_PANE", "SAYSO_PASS"];
pub const MAX_VARIABLES: usize = 1000;

pub fn is_forwarded(variable: &[u8]) -> bool {
    VARIABLE_ENDINGS.iter().any(|ending| variable.ends_with(ending.as_bytes()))
}

/// The `agent` of an envelope that only asks whether the gate is there.
pub const PROBE: &str = "probe";

/// The session of the events with which `sayso doctor` tries a hook. The gate says this word back, denies
/// any call, and records nothing.
pub const DRILL: &str = "sayso-doctor-drill";

/// One event of an agent, as its hook saw it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Envelope<'a> {
    pub agent: &'a str,
    /// The hook's working folder.
    pub folder: &'a str,
    /// Those that [`is_forwarded`] picks, each as `NAME=value`.
    pub variables: Vec<&'a str>,
    pub payload: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let mut fields = vec![self.agent.as_bytes(), self.folder.as_bytes()];
        fields.extend(self.variables.iter().map(|variable| variable.as_bytes()));
        fields.extend([b"", self.payload]);
        frame(VERSION, &fields)
    }

    pub fn decode(mut body: &'a [u8]) -> io::Result<Self> {
        let agent = take_field(&mut body)?;
        let folder = take_field(&mut body)?;
        let mut variables = Vec::new();
        loop {
            match take_field(&mut body)? {
                "" => return Ok(Self { agent, folder, variables, payload: body }),
                _ if variables.len() == MAX_VARIABLES => return Err(malformed()),
                variable => variables.push(variable),
            }
        }
    }
}

/// What the gate says to a hook.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    /// The call waits for a person, until `deadline` at most.
    Hold { deadline: Millis },
    /// What the hook prints, and its exit code.
    Answer { code: u8, stdout: String, stderr: String },
    /// The gate could not read the envelope. The hook fails in the way that suits its event.
    Unreadable { why: String },
}

impl Reply {
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Hold { deadline } => frame(b'H', &[deadline.to_string().as_bytes()]),
            Self::Answer { code, stdout, stderr } => {
                frame(b'A', &[code.to_string().as_bytes(), stdout.as_bytes(), stderr.as_bytes()])
            }
            Self::Unreadable { why } => frame(b'U', &[why.as_bytes()]),
        }
    }

    pub fn read(from: impl Read) -> io::Result<Self> {
        let (tag, body) = read_frame(from)?;
        let mut rest = body.as_slice();
        match tag {
            b'H' => Ok(Self::Hold { deadline: text(rest)?.parse().map_err(|_| malformed())? }),
            b'A' => Ok(Self::Answer {
                code: take_field(&mut rest)?.parse().map_err(|_| malformed())?,
                stdout: take_field(&mut rest)?.to_owned(),
                stderr: text(rest)?.to_owned(),
            }),
            b'U' => Ok(Self::Unreadable { why: text(rest)?.to_owned() }),
            _ => Err(malformed()),
        }
    }
}

/// A frame's tag and its body.
pub fn read_frame(mut from: impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut header = [0; 5];
    from.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let length = usize::try_from(u32::from_le_bytes(length)).ok().filter(|length| *length <= MAX_FRAME);
    let mut body = vec![0; length.ok_or_else(malformed)?];
    from.read_exact(&mut body)?;
    Ok((tag, body))
}

/// A path that fits in a socket address, which holds about 100 bytes. To get one for a long
/// `socket`, this moves the process into the socket's folder.
pub fn short_path(socket: &Path) -> io::Result<&Path> {
    match (socket.parent(), socket.file_name()) {
        (Some(folder), Some(name)) if socket.as_os_str().len() > 100 => {
            std::env::set_current_dir(folder)?;
            Ok(Path::new(name))
        }
        _ => Ok(socket),
    }
}

pub(crate) fn frame(tag: u8, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.join(&0);
    let length = u32::try_from(body.len()).unwrap_or(u32::MAX);
    [&[tag], length.to_le_bytes().as_slice(), &body].concat()
}

fn take_field<'a>(rest: &mut &'a [u8]) -> io::Result<&'a str> {
    let end = rest.iter().position(|byte| *byte == 0).ok_or_else(malformed)?;
    let field = text(&rest[..end])?;
    *rest = &rest[end + 1..];
    Ok(field)
}

fn text(bytes: &[u8]) -> io::Result<&str> {
    std::str::from_utf8(bytes).map_err(|_| malformed())
}

fn malformed() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "malformed message")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_envelope_keeps_every_byte_of_its_payload() {
        let envelope =
            Envelope { agent: "claude", folder: "", variables: vec!["TMPDIR=/t"], payload: b"\0a\0\xff" };
        let (_, body) = read_frame(envelope.encode().as_slice()).unwrap();
        assert_eq!(Envelope::decode(&body).unwrap(), envelope);
    }

    #[test]
    fn a_reply_is_read_whole_or_not_at_all() {
        let answer = Reply::Answer { code: 2, stdout: "{}".into(), stderr: "a\0b".into() };
        for reply in [answer, Reply::Hold { deadline: 17 }, Reply::Unreadable { why: "empty".into() }] {
            let bytes = reply.encode();
            assert_eq!(Reply::read(bytes.as_slice()).unwrap(), reply);
            assert!((0..bytes.len()).all(|cut| Reply::read(&bytes[..cut]).is_err()));
        }
    }
}
