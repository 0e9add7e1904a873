//! A shared desk's rows of `docs/limits.md`, and what one party cannot take from the others.

use std::net::TcpStream;

use sayso_protocol::clock;
use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, Message};

use super::Team;
use crate::daemon::{RISKY, http, with};
use crate::limits::MIB;
use crate::process::PATIENCE;
use crate::support::Home;

const HOUR: i64 = 60 * 60 * 1000;

#[test]
fn a_desk_takes_from_a_gate_up_to_its_limits() {
    let team = Team::on_postgres();
    let desk = team.desk();
    let (gate, admin) = (team.gate(&desk.url, "--name laptop"), team.member(&desk.url, "admin --name ana"));
    let _hook = gate.send(&gate.bash(RISKY));
    let request = admin.request(RISKY);

    // The test plays a second gate, which keeps to no limit of its own.
    let joining = json!({"code": team.invite("gate --name broken"), "name": "broken"});
    let token = http("POST", &format!("{}/api/join", desk.url), &[], &joining).1["token"].take();
    let address = desk.url.trim_start_matches("http://");
    let link = ClientRequestBuilder::new(format!("ws://{address}/api/link").parse().unwrap())
        .with_header("authorization", format!("Bearer {}", token.as_str().unwrap()));
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(4 * PATIENCE)).unwrap();
    let mut link = tungstenite::client(link, stream).unwrap().0;
    let mut first_refusal = |numbers: std::ops::Range<usize>, hours: i64| {
        for number in numbers {
            let ask =
                json!({"type": "ask", "id": format!("ask{number}"), "deadline": clock::now() + hours * HOUR});
            link.send(Message::text(with(&request, ask).to_string())).unwrap();
        }
        let messages = std::iter::repeat_with(|| link.read().unwrap().into_data());
        let mut messages = messages.filter_map(|json| serde_json::from_slice::<Value>(&json).ok());
        messages.find(|message| message["type"] == "refused").unwrap().to_string()
    };
    let refusal = first_refusal(0..1, 14);
    assert!(refusal.contains("13 hours"), "{refusal}");
    let refusal = first_refusal(0..2001, 12);
    assert!(refusal.contains("ask2000") && refusal.contains("2000 requests"), "{refusal}");

    // Only the head of a text frame, which says how long it would be.
    let head = [&[0x81, 0xff][..], &(64 * MIB as u64 + 1).to_be_bytes(), &[0; 4]].concat();
    std::io::Write::write_all(link.get_mut(), &head).unwrap();
    let error = std::iter::repeat_with(|| link.read()).find_map(Result::err).unwrap();
    assert!(
        !matches!(&error, tungstenite::Error::Io(error) if error.kind() == std::io::ErrorKind::WouldBlock)
    );

    let _another = gate.send(&with(&gate.bash(RISKY), json!({"session_id": "two"})));
    crate::process::eventually(|| (admin.get("status")["pending"] == 2002).then_some(()));
}

#[test]
fn a_space_is_set_up_within_its_limits() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let admin = team.member(&desk.url, "admin --name ana");
    let named = |size: usize| admin.api("POST", "spaces", &json!({"name": "a".repeat(size)})).0;
    let assigned = |count: usize, size: usize| {
        let projects = Vec::from_iter((0..count).map(|number| format!("{number:a>size$}")));
        admin.api("PUT", "space/assigned", &json!({"projects": projects, "servers": []})).0
    };
    assert_eq!([40, 41, 100_000].map(named), [200, 400, 400]);
    assert_eq!(
        [assigned(500, 5), assigned(501, 5), assigned(1, 1000), assigned(1, 1001)],
        [200, 400, 200, 400]
    );
}

#[test]
fn wrong_codes_keep_nobody_from_joining_or_pairing() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let pair = |code: &Value| {
        http("POST", &format!("{}/api/pair", desk.url), &[], &json!({"code": code, "name": "Phone"})).0
    };
    let (mut guesses, wrong) = (0..1000, json!("0000-0000"));
    assert!(guesses.any(|_| pair(&wrong) == 429));
    let admin = team.member(&desk.url, "admin --name ana");
    assert_eq!(pair(&admin.ok("POST", "pairing-codes", Value::Null)["code"]), 200);
}

#[test]
fn an_admin_who_takes_a_name_first_gains_nothing_from_its_invitation() {
    let team = Team::on_sqlite();
    let desk = team.desk();
    let admin = team.member(&desk.url, "admin --name eve --space side");
    let take = || admin.ok("POST", "space/invitations", json!({"name": "Bob", "role": "viewer"}));
    let invitation = format!("desk invite --database {} --as admin --name bob", team.database);
    let refuses = || Home::new().refuses(&invitation, "a member already, in: side");

    // Nor does it help that the name was once the operator's.
    team.invite("viewer --name Bob --space side");
    admin.ok("DELETE", "space/members/Bob", Value::Null);
    take();
    refuses();
    // A code for a lost device changes no role.
    team.invite("viewer --name bob --space side");
    refuses();
    team.invite("approver --name bob --existing");
    team.invite("admin --name bob");
}
