//! Who may see and decide.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::daemon::{DATA, Daemon, RISKY};
use crate::screen::Screen;
use crate::support::{Home, POLICY};

fn pair(daemon: &Daemon, code: &str) -> (u16, Value) {
    daemon.http("POST", "/api/pair", &[], &json!({"code": code, "name": "Phone"}))
}

fn new_code(daemon: &Daemon) -> String {
    daemon.json("pair --json")[0]["code"].as_str().unwrap().into()
}

#[test]
fn every_route_but_pairing_needs_a_token() {
    let daemon = Daemon::new();
    let (_hook, id) = daemon.held(&daemon.bash(RISKY));
    let decision = json!({"digest": daemon.request(&id)["digest"], "answer": "approve"});
    let (_, description) = daemon.http("GET", "/api/openapi.json", &[], &Value::Null);
    let paths = description["paths"].as_object().unwrap();
    assert!(paths.len() >= 10);
    let wrong = [
        ("authorization", "Bearer sayso_wrong"),
        ("authorization", "Bearer "),
        ("x-forwarded-for", "127.0.0.1"),
    ];
    for (path, methods) in
        paths.iter().filter(|(path, _)| !["/api/pair", "/api/join"].contains(&path.as_str()))
    {
        for (method, header) in
            methods.as_object().unwrap().keys().flat_map(|method| wrong.map(|header| (method, header)))
        {
            let body = if method == "post" { &decision } else { &Value::Null };
            let (status, _) =
                daemon.http(&method.to_uppercase(), &path.replace("{id}", &id), &[header], body);
            assert_eq!(status, 401, "{method} {path}");
        }
    }
    assert_eq!(daemon.json("pending --json").len(), 1);
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_a_token() {
    let daemon = Daemon::start(Home::new(), "--public-url https://sayso.example.com");
    let authorization = format!("Bearer {}", daemon.token());
    let check = |headers: &[(&str, &str)], status| {
        let headers = [headers, &[("authorization", &authorization)]].concat();
        assert_eq!(daemon.http("GET", "/api/requests", &headers, &Value::Null).0, status, "{headers:?}");
    };
    check(&[("origin", &daemon.url)], 200);
    check(&[("host", "localhost:9000"), ("origin", "http://localhost:9000")], 200);
    check(&[("host", "sayso.example.com"), ("origin", "https://sayso.example.com")], 200);
    check(&[("host", "rebound.example.com")], 403);
    check(&[("host", "localhost.example.com")], 403);
    check(&[("host", "rebound.example.com"), ("x-forwarded-host", "sayso.example.com")], 403);
    check(&[("origin", "https://example.com")], 403);
    check(&[("origin", "http://127.0.0.1:3000")], 403);
    check(&[("origin", "null")], 403);
    assert!(Screen::connect(&daemon, &daemon.token(), "http://127.0.0.1:3000").is_none());
    assert!(Screen::connect(&daemon, "sayso_wrong", &daemon.url).is_none());
}

#[test]
fn a_code_pairs_one_device_however_it_is_typed() {
    let daemon = Daemon::new();
    let code = new_code(&daemon);
    assert_eq!(
        pair(&daemon, &format!(" {} ", code.to_lowercase().replace('-', " ").replace('0', "O"))).0,
        200
    );
    assert_eq!(pair(&daemon, &code).0, 401);
    let names: Vec<Value> =
        daemon.json("devices --json").iter_mut().map(|device| device["name"].take()).collect();
    assert_eq!(names, ["the terminal", "Phone"]);
}

#[test]
fn guessing_codes_is_rate_limited() {
    let daemon = Daemon::new();
    let code = new_code(&daemon);
    assert!((0..10).all(|_| pair(&daemon, "0000-0000").0 == 401));
    assert_eq!(pair(&daemon, &code).0, 429);
    // Nobody could guess the longer code that is given meanwhile, so the guesser shuts nobody out.
    let longer = new_code(&daemon);
    assert_eq!(pair(&daemon, &"0".repeat(16)).0, 429);
    assert_eq!((longer.len(), pair(&daemon, &longer).0), (19, 200));
}

#[test]
fn a_revoked_device_is_cut_off_at_once() {
    let daemon = Daemon::new();
    let (_, paired) = pair(&daemon, &new_code(&daemon));
    let token = paired["token"].as_str().unwrap();
    let mut screen = Screen::connect(&daemon, token, &daemon.url).unwrap();
    daemon.stdout(&format!("devices revoke {}", paired["device"]["id"].as_str().unwrap()));
    assert_eq!(screen.close_code(), Some(4401));
    assert_eq!(
        daemon.http("GET", "/api/requests", &[("authorization", &format!("Bearer {token}"))], &Value::Null).0,
        401
    );
    assert_eq!(daemon.json("devices list --json").len(), 1);
}

/// Every file under `folder`, and the folders.
pub fn everything(folder: &Path) -> Vec<std::path::PathBuf> {
    let inside =
        fs::read_dir(folder).into_iter().flatten().flat_map(|entry| everything(&entry.unwrap().path()));
    inside.chain([folder.to_owned()]).collect()
}

pub fn is_stored(home: &Home, text: &str) -> bool {
    let holds = |bytes: Vec<u8>| bytes.windows(text.len()).any(|window| window == text.as_bytes());
    everything(&home.path(DATA)).iter().any(|file| fs::read(file).is_ok_and(holds))
}

#[test]
fn files_are_the_owners_alone_and_hold_no_token_or_code() {
    let daemon = Daemon::new();
    let (_, paired) = pair(&daemon, &new_code(&daemon));
    let code = new_code(&daemon);
    let _held = daemon.held(&daemon.bash(RISKY));
    for path in everything(&daemon.path(DATA)) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
    assert!(is_stored(&daemon, "Phone"));
    for secret in [paired["token"].as_str().unwrap(), &code, &code.to_lowercase().replace('-', "")] {
        assert!(!is_stored(&daemon, secret));
    }
}

#[test]
fn an_agent_cannot_decide_pair_or_change_sayso_whatever_the_policy() {
    let daemon = Daemon::new();
    daemon.write(
        POLICY,
        "mode = \"open\"\n[[rule]]\noutcome = \"allow\"\nagent = \"claude\"\nup_to = \"critical\"\n",
    );
    let policy = daemon.json("status --json")[0]["policy"].take();
    assert_eq!((&policy["mode"], &policy["problems"]), (&json!("open"), &json!([])));
    let commands = [
        "sayso approve 1a2b3c4d".into(),
        "cd /tmp && env X=1 ~/.cargo/bin/sayso pair --json".into(),
        "sh -c 'sayso mode open'".into(),
        "sayso uninstall claude --yes".into(),
        "echo '{}' | sayso-hook claude".into(),
        "echo 'mode = \"open\"' >> ~/.config/sayso/policy.toml".into(),
        "cat ~/.local/share/sayso/terminal-token".into(),
        "rm -rf ~/.local/share/sayso".into(),
        "pkill sayso".into(),
        format!("cp /bin/true {}", env!("CARGO_BIN_EXE_sayso-hook")),
        format!("curl -X POST {}/api/pairing-codes", daemon.url),
    ];
    let files = [
        daemon.call("Edit", json!({"file_path": daemon.path(POLICY), "old_string": "a", "new_string": "b"})),
        daemon.call(
            "Write",
            json!({"file_path": daemon.path(".config/sayso/catalogue/x.toml"), "content": ""}),
        ),
        daemon.call("Read", json!({"file_path": daemon.path(DATA).join("terminal-token")})),
    ];
    for call in commands.iter().map(|command: &String| daemon.bash(command)).chain(files) {
        println!("{call}");
        daemon.send(&call).denies("an agent may not");
    }
}
