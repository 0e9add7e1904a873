//! Who is told of what, and by which desk.

use serde_json::{Value, json};

use super::{Member, Team};
use crate::daemon::http;
use crate::mock::Mock;
use crate::process::{Said, eventually};
use crate::push::KEY;
use crate::telegram::{TOKEN, Telegram};

const CONFIG: &str = ".config/sayso/config.toml";

fn subscribe(member: &Member, service: &Mock, name: &str) {
    let code = &member.json("pair --json")[0]["code"];
    let paired =
        http("POST", &format!("{}/api/pair", member.url), &[], &json!({"code": code, "name": "Phone"})).1;
    let bearer = format!("Bearer {}", paired["token"].as_str().unwrap());
    let keys = json!({"p256dh": KEY, "auth": "AAAAAAAAAAAAAAAAAAAAAA"});
    let subscription = json!({"endpoint": format!("{}/{name}", service.url), "keys": keys});
    assert_eq!(
        http("PUT", &format!("{}/api/push", member.url), &[("authorization", &bearer)], &subscription).0,
        204
    );
}

#[test]
fn each_notification_is_sent_once_to_its_own_space_and_another_desk_takes_over() {
    let (team, service) = (Team::on_postgres(), Mock::accepting());
    team.home.write(
        CONFIG,
        &format!("[notify]\ndelay = '5m'\npush_services = ['{0}']\nwebhook = '{0}/hook'", service.url),
    );
    let first = team.desk();
    let keeper = team.member(&first.url, "admin --name keeper");
    // By now the first desk has the lock.
    let second = team.desk();
    let (ours, theirs) =
        (team.gate(&second.url, "--name a"), team.gate(&second.url, "--name b --space other"));
    let [ana, bo, outsider] =
        ["approver --name ana", "approver --name bo", "approver --name out --space other"]
            .map(|whom| team.member(&second.url, whom));
    assert_eq!(ana.get("push"), keeper.get("push"));
    assert_eq!(bo.api("PUT", "presence", &json!({"visible": true})).0, 204);
    for (member, name) in [(&ana, "ana"), (&bo, "bo"), (&outsider, "out")] {
        subscribe(member, &service, name);
    }
    let told = |expected: &[&str]| {
        let calls = eventually(|| Some(service.calls()).filter(|calls| calls.len() >= expected.len()));
        let mut paths = Vec::from_iter(calls.iter().map(|call| &call.path[1..]));
        paths.sort_unstable();
        assert_eq!(paths, expected);
    };
    let _ours = ours.send(&ours.bash("git push --force origin one"));
    told(&["ana", "hook"]);
    eventually(|| ana.get("devices")[1]["notifications"]["last_at"].as_i64());
    // A test takes as long as the news of what was told.
    keeper.stdout("devices test");

    drop(first);
    let _theirs = theirs.send(&theirs.bash("git push --force origin two"));
    told(&["ana", "hook", "hook", "hook", "out"]);
    let last = service.calls().into_iter().rfind(|call| call.path == "/hook").unwrap();
    assert!(last.text().contains("origin two") && !last.text().contains("origin one"), "{}", last.text());
}

#[test]
fn a_chat_has_buttons_only_where_its_member_may_decide() {
    let (team, telegram) = (Team::on_postgres(), Telegram::start());
    team.home.write(CONFIG, &format!("[notify]\ndelay = '0s'\ntelegram_api = '{}'", telegram.mock.url));
    let (_first, desk) = (team.desk(), team.desk());
    let (ours, theirs) = (team.gate(&desk.url, "--name bo"), team.gate(&desk.url, "--name b --space other"));
    let members =
        ["admin --name ana", "approver --name bo", "viewer --name vi", "admin --name out --space other"]
            .map(|whom| team.member(&desk.url, whom));
    assert_eq!(members[3].api("POST", "telegram", &json!({"token": TOKEN})).0, 403);
    members[0].ok("POST", "telegram", json!({"token": TOKEN}));
    members[0]
        .add_rule(&ours, json!({"outcome": "ask", "command": "twiddle", "approval": {"not_own": true}}));
    for (user, member) in (1..).zip(&members) {
        let code = &member.json("pair --telegram --json")[0]["code"];
        telegram.say(user, user, &format!("/start {}", code.as_str().unwrap()), None);
    }
    let of = |user: i64, text: &str| {
        let all = telegram.messages().into_iter();
        Vec::from_iter(
            all.filter(|message| message.fields["chat_id"] == user && message.text().contains(text)),
        )
    };
    let hook = ours.send(&ours.bash("twiddle"));
    let [admin, owner, viewer] = [1, 2, 3].map(|user| eventually(|| of(user, "twiddle").pop()));
    assert_eq!(
        [admin.labels(), owner.labels(), viewer.labels()],
        [vec!["Deny", "Approve"], vec!["Deny"], vec![]]
    );
    assert!(owner.text().contains("Your own agent") && viewer.text().contains("Your role"));
    for user in [2, 3, 4] {
        telegram.press(user, &admin, admin.data("Approve"));
    }
    assert_eq!(members[0].request("twiddle")["approved_by"], Value::Array(Vec::new()));
    telegram.press(1, &admin, admin.data("Approve"));
    assert_eq!(hook.said(), Said::Allow);
    eventually(|| of(3, "Approved by ana").pop());

    let _hook = theirs.send(&theirs.bash("git push --force origin theirs"));
    eventually(|| of(4, "origin theirs").pop());
    let counts = |text| [1, 2, 3, 4].map(|user| of(user, text).len());
    assert_eq!([counts("twiddle"), counts("Hello from Sayso")], [[1, 1, 1, 0], [1; 4]]);
}
