//! Every route against every kind of caller. A route that the table lacks fails.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use self::Who::*;
use super::{Member, Team};
use crate::daemon::{DATA, Daemon, exchange};

/// In everything that the first space holds.
const MARKER: &str = "plantedmarker";

/// The least that a route takes.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Who {
    /// No token: it takes a code.
    Anyone,
    Viewer,
    Approver,
    Admin,
    /// An admin of the first space, whatever space the call names.
    Keeper,
    Gate,
}

/// Each call is valid where that harms no later one, so that it reaches the database.
fn table() -> Vec<(&'static str, Who, Value)> {
    let none = || Value::Null;
    let code = json!({"code": "AAAA-AAAA", "name": "x"});
    let rule = json!({"type": "add", "rule": {"outcome": "ask", "command": "twiddle"}});
    let settings = json!({"approvals": true, "floor": "normal", "passkey_for_critical": false,
                          "passkey_for_looser_policy": false});
    let push = json!({"endpoint": "https://push.invalid/x", "keys": {"p256dh": "", "auth": ""}});
    let reading = "status me live sessions devices requests requests/{id} address push digest passkeys record changes \
                   space policy policy/choices policy/versions policy/versions/{id} suggestions servers stats \
                   record/export changes/export";
    let reading = reading.split(' ').map(|path| (&*format!("GET {path}").leak(), Viewer, none()));
    let others = [
        ("POST pair", Anyone, code.clone()),
        ("POST join", Anyone, code),
        ("GET link", Gate, none()),
        ("POST controls", Viewer, json!({"type": "back"})),
        ("POST pairing-codes", Viewer, none()),
        ("DELETE devices/{id}", Viewer, none()),
        ("PUT push", Viewer, push),
        ("DELETE push", Viewer, none()),
        ("PUT presence", Viewer, json!({"visible": true})),
        ("POST test-notifications", Viewer, none()),
        ("POST practice", Viewer, none()),
        ("POST telegram", Viewer, json!({"token": null})),
        ("POST passkeys", Viewer, json!({})),
        ("POST passkey-challenges", Viewer, json!({})),
        ("DELETE passkeys/{id}", Viewer, none()),
        ("POST requests/{id}/decision", Approver, json!({"digest": "wrong", "answer": "approve"})),
        ("POST requests/{id}/edit", Approver, json!({"command": "git push origin topic"})),
        ("POST policy", Admin, rule.clone()),
        ("POST policy/impact", Admin, rule),
        ("POST policy/sample", Admin, json!({"action": {"type": "shell", "command": "ls"}})),
        ("POST policy/versions/{id}/restore", Admin, json!({"current": "stale"})),
        ("DELETE suggestions/{id}", Admin, none()),
        ("POST reviews", Admin, json!({"server": "crm", "tools": [{"name": "find", "mark": "read"}]})),
        ("DELETE servers/{name}", Admin, none()),
        ("GET space/devices", Admin, none()),
        ("PUT space/settings", Admin, settings),
        ("PUT space/members", Admin, json!({"name": "nobody", "role": "viewer"})),
        ("POST space/invitations", Admin, json!({"name": "machine"})),
        ("DELETE space/members/{name}", Admin, none()),
        ("DELETE space/gates/{id}", Admin, none()),
        ("POST spaces", Keeper, json!({"name": "third"})),
        ("PUT space/assigned", Keeper, json!({"projects": [], "servers": []})),
        ("POST address", Keeper, json!({"way": "cloudflare"})),
        ("DELETE address", Keeper, none()),
        ("DELETE telegram", Keeper, none()),
    ];
    reading.chain(others).collect()
}

/// The status and the body as text, whatever its format.
pub fn call(url: &str, token: Option<&str>, space: Option<&str>, route: &str, body: &Value) -> (u16, String) {
    let (method, path) = route.split_once(' ').unwrap();
    let bearer = token.map(|token| format!("Bearer {token}"));
    let headers = [("authorization", bearer.as_deref()), ("sayso-space", space)];
    let headers = Vec::from_iter(headers.into_iter().filter_map(|(name, value)| Some((name, value?))));
    let mut response = exchange(method, &format!("{url}/api/{path}"), &headers, body);
    (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
}

/// Calls that passed, a server, a rule, and enough approvals for a suggestion.
fn plant(gate: &Daemon, admin: &Member) {
    admin.add_rule(gate, json!({"outcome": "deny", "command": format!("{MARKER}-rule")}));
    gate.send(&gate.bash(&format!("echo {MARKER}"))).said();
    let tool = gate.send(&gate.call(&format!("mcp__{MARKER}__erase"), json!({})));
    let request = crate::process::eventually(|| admin.get("requests").get(0).cloned());
    admin.answer(&request, "deny");
    tool.said();
    for round in 0..3 {
        let command = format!("{MARKER} status {round}");
        let session = json!({"session_id": format!("{MARKER}{round}")});
        let hook = gate.send(&crate::daemon::with(&gate.bash(&command), session));
        admin.answer(&admin.request(&command), "approve");
        hook.said();
    }
}

fn check(team: &Team) {
    let desk = team.desk();
    let url = desk.url.as_str();
    let gate = team.gate(url, &format!("--name {MARKER}-gate"));
    let _theirs = team.gate(url, "--name out --space other");
    let [admin, approver, viewer, outsider] = [
        "admin --name ana",
        "approver --name bo",
        &format!("viewer --name {MARKER}"),
        "admin --name out --space other",
    ]
    .map(|whom| team.member(url, whom));
    plant(&gate, &admin);
    let command = format!("git push --force origin {MARKER}");
    let hook = gate.send(&gate.bash(&command));
    let request = admin.request(&command)["id"].as_str().unwrap().to_owned();
    let enrolment: Value = serde_json::from_str(&gate.read(&format!("{DATA}/gate.json"))).unwrap();

    let search = [format!("record?search={}", &MARKER[..9]), "record/export?format=csv&search=pl".into()];
    let telling = "requests sessions record record/export changes changes/export space space/devices policy \
                   policy/choices suggestions servers stats";
    for path in telling.split(' ').chain(search.iter().map(String::as_str)) {
        let get =
            |member: &Member| call(url, Some(&member.token), None, &format!("GET {path}"), &Value::Null);
        let (own, other) = (get(&admin), get(&outsider));
        assert!(own.0 == 200 && own.1.contains(MARKER), "{path}: {own:?}");
        assert!(other.0 == 200 && !other.1.contains(MARKER), "{path}: {other:?}");
    }

    let mut faults = Vec::new();
    for (route, least, body) in table() {
        let id = if route.contains("requests/") {
            &request
        } else if route.contains("versions/") {
            "1"
        } else {
            "0123456789ab"
        };
        let line = route.replace("{id}", id).replace("{name}", "nobody");
        let mut expect = |who: &str, token: Option<&str>, space, is_right: &dyn Fn(u16, &str) -> bool| {
            let (status, text) = call(url, token, space, &line, &body);
            if !is_right(status, &text) {
                faults.push(format!("{route} as {who}: {status} {text:.200}"));
            }
        };
        let passes = |status, _: &str| !matches!(status, 401 | 403 | 500..);
        if least == Anyone {
            expect("a stranger", None, None, &|_, text| text.contains("wrong-code"));
            continue;
        }
        // A plain GET of the link is refused as no upgrade, or as no gate.
        let is_shut = |status, _: &str| status == 401 || (least == Gate && status == 400);
        expect("a stranger", None, None, &is_shut);
        if least == Gate {
            continue;
        }
        expect("a gate", enrolment["token"].as_str(), None, &is_shut);
        for (role, member) in [(Viewer, &viewer), (Approver, &approver), (Keeper, &admin)] {
            let is_right =
                |status, text: &str| if role >= least { passes(status, text) } else { status == 403 };
            expect(&format!("{role:?}"), Some(&member.token), None, &is_right);
        }
        let token = Some(outsider.token.as_str());
        expect("an intruder", token, Some("default"), &|status, text| {
            status == 404 && !text.contains(MARKER)
        });
        expect("an outsider", token, None, &|status, text| {
            !text.contains(MARKER)
                && match least {
                    Keeper => status == 403,
                    _ if route.contains("requests/") => status == 404,
                    _ => passes(status, text),
                }
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let upgrades = |token: &str| super::screens::connect(url, "link", token).is_ok();
    assert!(!upgrades(&admin.token) && upgrades(enrolment["token"].as_str().unwrap()));
    // That took the place of the gate's own link, which has to come back.
    assert_eq!(admin.answer(&admin.request(&command), "approve").0, 200);
    assert_eq!(hook.said(), crate::process::Said::Allow);
}

#[test]
fn the_table_has_every_route() {
    let document = serde_json::to_value(sayso_desk::http::description()).unwrap();
    let mut routes = BTreeSet::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        let route =
            |method: &String| format!("{} {}", method.to_uppercase(), path.trim_start_matches("/api/"));
        routes.extend(methods.as_object().unwrap().keys().map(route));
    }
    let listed = BTreeSet::from_iter(table().into_iter().map(|(route, ..)| route.to_owned()));
    assert_eq!(Vec::from_iter(routes.symmetric_difference(&listed)), Vec::<&String>::new());
}

#[test]
fn every_route_keeps_to_its_role_and_space_on_sqlite() {
    check(&Team::on_sqlite());
}

#[test]
fn every_route_keeps_to_its_role_and_space_on_postgres() {
    check(&Team::on_postgres());
}
