//! Opens what each release wrote. `tests/fixtures/write.py` makes a release's fixture, and says what is in it.

use std::fs;
use std::path::{Path, PathBuf};

use sayso_protocol::clock;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::access::everything;
use crate::daemon::{DATA, Daemon, http, with};
use crate::process::{Said, eventually};
use crate::support::{Home, succeeded};
use crate::team::Team;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Fixture {
    folder: PathBuf,
    expected: Value,
}

fn fixtures() -> Vec<Fixture> {
    let entries = fs::read_dir(Path::new(ROOT).join("tests/fixtures")).unwrap();
    let read = |folder: PathBuf| {
        let expected = fs::read(folder.join("expected.json")).ok()?;
        Some(Fixture { folder, expected: serde_json::from_slice(&expected).unwrap() })
    };
    let fixtures = Vec::from_iter(entries.filter_map(|entry| read(entry.unwrap().path())));
    assert!(!fixtures.is_empty());
    fixtures
}

impl Fixture {
    fn unpack(&self, name: &str) -> Home {
        let home = Home::new();
        let mut tar = home.command("tar", "--strip-components 1 --no-same-owner -C .. -xzf");
        tar.arg(self.folder.join("homes.tar.gz")).arg(name).env("PATH", "/usr/bin:/bin");
        succeeded(tar.output().unwrap());
        home
    }

    /// A home that has joined the desk, which is now at `url`.
    fn enrolled(&self, name: &str, file: &str, url: &str) -> Home {
        let (home, file) = (self.unpack(name), format!("{DATA}/{file}"));
        home.write(&file, &home.read(&file).replace(self.expected["desk_url"].as_str().unwrap(), url));
        home
    }

    /// Asks all that the fixture's release was asked in the home `name`, of the API at `url` or in `home`.
    fn shows_as_before(&self, name: &str, home: &Home, url: &str) {
        let bearer = format!("Bearer {}", self.expected["tokens"][name].as_str().unwrap_or_default());
        let shown = self.expected["shown"].as_array().unwrap().iter().filter(|shown| shown["home"] == name);
        assert_ne!(shown.clone().count(), 0);
        for shown in shown {
            let (asked, space) = (shown["asked"].as_str().unwrap(), shown["space"].as_str().unwrap());
            // Analytics end at the present, which a slow clock may put before the fixture.
            if asked.starts_with("/api/stats") && clock::now() < self.expected["written_at"].as_i64().unwrap()
            {
                continue;
            }
            let headers = [("authorization", bearer.as_str()), ("sayso-space", space)];
            let answer = match asked.starts_with('/') {
                true => http("GET", &format!("{url}{asked}"), &headers, &Value::Null).1,
                false => home.json(asked).into(),
            };
            holds(&answer, &shown["answer"], &format!("{}: {asked}", self.folder.display()));
        }
    }
}

/// A later release may add fields.
fn holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, then)| holds(&now[key], then, &format!("{place} .{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| holds(now, then, place));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

#[test]
fn every_releases_data_folder_opens_whole() {
    for fixture in fixtures() {
        let daemon = Daemon::start(fixture.unpack("alone"), "");
        eventually(|| daemon.stdout("log").contains("only in the journal").then_some(()));
        fixture.shows_as_before("alone", &daemon, &daemon.url);
        assert_eq!(daemon.json("pending --json").len(), 0);
        // The request that was pending waited for its ten minutes at most, however long ago that was.
        let stats = daemon.json("stats --period all --json");
        assert!(stats[0]["total"]["waited_ms"].as_i64().unwrap() < 15 * 60 * 1000);

        daemon.send(&daemon.bash("terraform destroy")).denies("rule");
        assert_eq!(daemon.attended(&daemon.bash("zork show")), Said::Allow);
        assert_eq!(daemon.attended(&with(&daemon.bash("ls"), json!({"session_id": "careful"}))), Said::Ask);
        let (hook, id) = daemon.held(&daemon.bash("frob anew"));
        assert_eq!((daemon.answer(&id, "approve").0, hook.said()), (200, Said::Allow));
    }
}

#[test]
fn every_releases_receipts_bring_the_agents_files_back() {
    for fixture in fixtures() {
        let home = fixture.unpack("alone");
        let here = home.0.path().canonicalize().unwrap().display().to_string();
        let receipt = |file: String| {
            home.path(&format!("{DATA}/receipts/{}.json", hex::encode(&Sha256::digest(file)[..12])))
        };
        // As if this had always been the home, so that nothing outside it is touched.
        for file in everything(home.0.path()).into_iter().filter(|file| file.is_file()) {
            if let Ok(text) = fs::read_to_string(&file) {
                let moved = text.replace("/home/root", "/home/alone/root").replace("/home/alone", &here);
                fs::write(&file, moved).unwrap();
            }
        }
        for file in everything(home.0.path()) {
            let name = file.strip_prefix(home.0.path()).unwrap().display();
            fs::rename(receipt(format!("/home/alone/{name}")), receipt(format!("{here}/{name}"))).ok();
        }
        home.stdout("uninstall claude --yes");
        home.stdout("mcp unwrap --yes");
        for (file, text) in fixture.expected["agent_files"].as_object().unwrap() {
            assert_eq!(&home.read(file), text);
        }
        assert!(!home.path(".claude/commands").exists());
    }
}

#[test]
fn every_releases_shared_desk_opens_whole_and_its_gate_links() {
    for fixture in fixtures() {
        let team = Team::on_sqlite_in(fixture.unpack("desk"));
        let desk = team.desk();
        let admin = fixture.enrolled("admin", "member.json", &desk.url);
        fixture.shows_as_before("desk", &admin, &desk.url);
        fixture.shows_as_before("admin", &admin, &desk.url);

        let gate = fixture.enrolled("gate", "gate.json", &desk.url);
        assert_eq!(gate.json("check --json -- 'helm uninstall shop'")[0]["outcome"], "deny");
        Daemon::start(gate, "").is_linked(true);
    }
}

#[test]
fn released_migrations_are_unchanged() {
    for fixture in fixtures() {
        for (name, digest) in fixture.expected["migrations"].as_object().unwrap() {
            let sql = fs::read(Path::new(ROOT).join("crates/desk/migrations").join(name)).unwrap();
            assert_eq!(&hex::encode(Sha256::digest(sql)), digest, "{name} is released; add a new migration");
        }
    }
}
