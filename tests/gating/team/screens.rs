//! What the WebSocket shows to whom, and when it is cut.

use std::net::TcpStream;

use sayso_protocol::team::LINK_PROTOCOL;
use serde_json::Value;
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::{Member, Team};
use crate::notifying::SECRET;
use crate::process::PATIENCE;

pub fn connect(url: &str, route: &str, token: &str) -> Result<WebSocket<TcpStream>, String> {
    let address = url.trim_start_matches("http://");
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let request = ClientRequestBuilder::new(format!("ws://{address}/api/{route}").parse().unwrap())
        .with_header("authorization", format!("Bearer {token}"))
        .with_sub_protocol(if route == "link" { LINK_PROTOCOL } else { "sayso" });
    tungstenite::client(request, stream).map(|(socket, _)| socket).map_err(|error| error.to_string())
}

struct Screen(WebSocket<TcpStream>);

impl Screen {
    fn of(member: &Member) -> Self {
        let mut screen = Self(connect(&member.url, "live", &member.token).unwrap());
        screen.until("snapshot");
        screen
    }

    /// All that it hears up to the first message that has `text`.
    fn until(&mut self, text: &str) -> String {
        let mut heard = String::new();
        while !heard.contains(text) {
            heard.push_str(self.0.read().unwrap().to_text().unwrap());
        }
        heard
    }

    fn gets_cut(mut self) {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return assert_eq!(u16::from(frame.unwrap().code), 4401);
            }
        }
    }
}

#[test]
fn a_screen_shows_its_own_spaces_and_a_viewers_has_secrets_masked() {
    let team = Team::on_postgres();
    let (near, far) = (team.desk(), team.desk());
    let (ours, theirs) = (team.gate(&near.url, "--name a"), team.gate(&near.url, "--name b --space other"));
    let members = ["approver --name ana", "viewer --name vi", "admin --name out --space other"]
        .map(|whom| team.member(&far.url, whom));
    let [mut approver, mut viewer, mut outsider] = members.each_ref().map(Screen::of);
    let practice = members[0].ok("POST", "practice", Value::Null);
    let command = format!("TOKEN={SECRET} git push --force origin hidden");
    let _hook = ours.send(&ours.bash(&command));
    assert!(approver.until("hidden").contains(SECRET));
    assert_eq!(members[1].answer(&practice, "approve").0, 404);
    assert_eq!(members[0].answer(&practice, "approve").0, 200);
    assert!(!members[1].get("requests").to_string().contains(SECRET));
    members[0].answer(&members[0].request(&command), "deny");
    let seen = viewer.until("Denied by ana");
    assert!(seen.contains("hidden") && !seen.contains(SECRET) && !seen.contains("Practice"), "{seen}");

    let _hook = theirs.send(&theirs.bash("git push --force origin theirs"));
    let seen = outsider.until("origin theirs");
    assert!(!seen.contains("hidden") && !seen.contains(ours.home.0.path().to_str().unwrap()), "{seen}");
}

#[test]
fn removing_a_member_or_a_device_cuts_its_screen_at_every_desk() {
    let team = Team::on_postgres();
    let (near, far) = (team.desk(), team.desk());
    let (admin, outsider) = (
        team.member(&near.url, "admin --name ana"),
        team.member(&near.url, "admin --name out --space other"),
    );
    for (desk, name) in [(&near, "bo"), (&far, "cy")] {
        let [lost, kept] = [(); 2].map(|()| team.member(&desk.url, &format!("approver --name {name}")));
        let [lost_screen, kept_screen] = [&lost, &kept].map(Screen::of);
        let device =
            lost.json("devices --json").into_iter().find(|device| device["current"] == true).unwrap();
        let id = device["id"].as_str().unwrap();
        assert!(admin.stdout("devices members").contains(id));
        outsider.refuses(&format!("devices revoke {id}"), "no such device");
        admin.stdout(&format!("devices revoke {id}"));
        lost_screen.gets_cut();
        kept.get("me");
        admin.ok("DELETE", &format!("space/members/{name}"), Value::Null);
        kept_screen.gets_cut();
    }

    let joins = serde_json::json!({"name": "ana", "role": "viewer", "is_member": true});
    outsider.ok("POST", "space/invitations", joins);
    let id = admin.get("devices")[0]["id"].as_str().unwrap().to_owned();
    outsider.refuses(&format!("devices revoke {id}"), "admin of a space where you are none");
}
