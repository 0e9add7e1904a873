//! Plants secrets in all that passes through Sayso, and searches all that it keeps and sends.

pub mod day;
mod planter;
mod shapes;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use ring::hmac;
use serde_json::{Value, json};

use self::day::Day;
pub use self::planter::Planter;
use self::shapes::{ARGUMENTS, COMMANDS, TEXT};
use crate::daemon::{DATA, Daemon, with};
use crate::mock::Mock;
use crate::process::eventually;
use crate::push::{KEY, Phone};
use crate::support::{Home, POLICY};
use crate::telegram::{OWNER, Telegram, start_command};

/// The phone's private key is 1, so what it shares with the sender is the sender's own first coordinate.
fn decrypted(push: &[u8]) -> String {
    let sign = |key: &[u8], text: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), text);
    let derive =
        |salt: &[u8], secret: &[u8], info: &[u8]| sign(sign(salt, secret).as_ref(), &[info, &[1]].concat());
    let (salt, sender, mut record) = (&push[..16], &push[21..86], push[86..].to_vec());
    let info = [b"WebPush: info\0", &URL_SAFE_NO_PAD.decode(KEY).unwrap()[..], sender].concat();
    let secret = derive(&[0; 16], &sender[1..33], &info);
    let [key, nonce] = ["aes128gcm", "nonce"]
        .map(|name| derive(salt, secret.as_ref(), format!("Content-Encoding: {name}\0").as_bytes()));
    let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key.as_ref()[..16]).unwrap());
    let nonce = Nonce::try_assume_unique_for_key(&nonce.as_ref()[..12]).unwrap();
    String::from_utf8(key.open_in_place(nonce, Aad::empty(), &mut record).unwrap().to_vec()).unwrap()
}

#[test]
fn no_planted_secret_is_stored_or_logged() {
    let (planter, gate) = (Planter::default(), Daemon::notifying(Home::new(), "desktop = false"));
    let day = Day { gate: &gate, url: &gate.url, token: gate.token(), planter: &planter };
    day.work();
    // Before the journal's entries are in the record, and after.
    planter.search_files(&gate.path(DATA));
    day.search_reports();
    let log = gate.stdout("log --limit 1000");
    planter.search("sayso log", log.as_bytes());
    for place in [DATA, ".config", "log"] {
        planter.search_files(&gate.path(place));
    }
    planter.found_none();
    for tool in ["mcp__vault__put", "mcp__mail__send"] {
        assert!(log.contains(&format!(r#"{tool}  {{"to":"ada","password":"****************","#)), "{log}");
    }
}

#[test]
fn no_planted_secret_is_in_a_notification() {
    let (planter, telegram, webhook, push) =
        (Planter::default(), Telegram::start(), Mock::accepting(), Mock::accepting());
    let settings = format!(
        "delay = '0s'\nwebhook = '{}'\npush_services = ['{}']\ntelegram_api = '{}'",
        webhook.url, push.url, telegram.mock.url
    );
    let home = Home::new();
    ["notify-send", "osascript"].iter().for_each(|desktop| home.stand_in(desktop, ""));
    let daemon = Daemon::notifying(home, &settings);
    assert_eq!(Phone::pair(&daemon).subscribe(&daemon, &push, KEY).0, 204);
    telegram.say(OWNER, OWNER, &start_command(&daemon), None);
    let practice = telegram.shows(&["This is practice."]);
    telegram.press(OWNER, &practice, practice.data("Approve"));

    let arguments: Value = serde_json::from_str(&planter.plant(ARGUMENTS)).unwrap();
    let calls = [
        ("gh pr merge", daemon.bash(&planter.plant(&COMMANDS[..14].join("\n")))),
        ("mysql", daemon.bash(&planter.plant(&COMMANDS[17..38].join("\n")))),
        ("/srv/b", daemon.call("Write", json!({"file_path": "/srv/b", "content": planter.plant(TEXT)}))),
        ("mcp__vault__put", daemon.call("mcp__vault__put", arguments)),
    ];
    let pushes = || String::from_iter(push.calls().iter().map(|call| decrypted(&call.body)));
    let sent = |mock: &Mock| String::from_iter(mock.calls().iter().map(|call| call.text().to_owned()));
    let is_told = |words: &str| {
        [pushes(), sent(&webhook), sent(&telegram.mock)].iter().all(|told| told.contains(words))
    };
    // A notification names three at most.
    for pair in calls.chunks(2) {
        let _hooks = Vec::from_iter(
            pair.iter().map(|(words, call)| daemon.send(&with(call, json!({"session_id": words})))),
        );
        eventually(|| pair.iter().all(|(words, _)| is_told(words)).then_some(()));
    }
    daemon.stdout("away 1h");
    daemon.send(&daemon.bash(&planter.plant("twiddle --password §"))).denies("away");
    // The desk has to hear of an absence before it is over.
    daemon.stdout("away 3s");
    eventually(|| is_told("twiddle").then_some(()));

    let told = [
        ("push", pushes()),
        ("webhook", sent(&webhook)),
        ("Telegram", sent(&telegram.mock)),
        ("desktop", daemon.stand_in_calls()),
    ];
    told.iter().for_each(|(place, text)| planter.search(place, text.as_bytes()));
    planter.found_none();
}

#[test]
fn a_secret_in_a_rule_stays_in_the_policy() {
    let (planter, daemon) = (Planter::default(), Daemon::notifying(Home::new(), "desktop = false"));
    let command = planter.plant("frob --token §");
    let policy = format!("[[rule]]\noutcome = 'deny'\ncommand = '{command}'\n");
    daemon.write(POLICY, &policy);
    daemon.send(&daemon.bash(&command)).denies("frob");
    planter.search_files(&daemon.path(DATA).join("journal"));
    planter.search(
        "the record",
        (daemon.stdout("log --json") + &daemon.stdout("export") + &daemon.stdout("stats --json")).as_bytes(),
    );
    daemon.write(POLICY, &policy.replace("command", "comand"));
    eventually(|| daemon.read("log").contains("comand").then_some(()));
    planter.search_files(&daemon.path("log"));
    planter.found_none();
}
