//! Sayso's own formats: the socket's frames, the relay's and the link's messages, and the journal's lines.

use sayso_protocol::journal::Entry;
use sayso_protocol::link::{Down, Up};
use sayso_protocol::relay::{FromRelay, ToRelay};
use sayso_protocol::socket::{Envelope, Reply, read_frame};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::seeds::{self, Seeds};

pub fn seeds() -> Seeds {
    let envelope = Envelope { agent: "claude", folder: "/a", variables: vec!["TMPDIR=/t"], payload: b"{}" };
    let replies = [
        Reply::Hold { deadline: 17 },
        Reply::Answer { code: 2, stdout: "{}".into(), stderr: "no".into() },
        Reply::Unreadable { why: "empty".into() },
    ];
    [seeds::samples("wire"), replies.map(|reply| reply.encode()).into(), vec![envelope.encode()]].concat()
}

pub fn check(input: &[u8]) {
    if let Ok(envelope) = Envelope::decode(input) {
        assert_eq!(read_frame(envelope.encode().as_slice()).unwrap().1, input);
    }
    if let Ok(reply) = Reply::read(input) {
        assert_eq!(Reply::read(reply.encode().as_slice()).unwrap(), reply);
    }
    check_json::<Entry>(input);
    check_json::<FromRelay>(input);
    check_json::<ToRelay>(input);
    check_json::<Up>(input);
    check_json::<Down>(input);
}

/// What was read is written on one line, and read again as the same.
fn check_json<T: Serialize + DeserializeOwned>(input: &[u8]) {
    let Ok(message) = serde_json::from_slice::<T>(input) else { return };
    let line = serde_json::to_string(&message).unwrap();
    assert!(!line.contains('\n'));
    assert_eq!(serde_json::to_string(&serde_json::from_str::<T>(&line).unwrap()).unwrap(), line);
}
