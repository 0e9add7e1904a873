//! One suite, on SQLite and on PostgreSQL.

#[path = "../../../../tests/support/postgres.rs"]
mod postgres;

use std::cell::Cell;

use futures_util::future::join_all;
use sayso_protocol::journal::Entry;
use sayso_protocol::link::Ask;
use sayso_protocol::team::{Assigned, SpaceSettings};
use serde_json::{Value, from_value, json};

use super::{Settlement, Store};
use crate::notify::views::Notifications;
use crate::policy::views::PolicyVersion;
use crate::team::views::{Origin, Role};
use crate::views::{Device, DeviceKind, Request, Standing, State};

async fn on_both(suite: impl AsyncFn(&Store)) {
    let (folder, postgres) = (tempfile::tempdir().unwrap(), postgres::Postgres::new());
    for address in [format!("sqlite://{}/desk.db", folder.path().display()), postgres.url()] {
        let store = Store::open(&address).await.unwrap();
        for space in ["default", "other"] {
            store.insert_space(space, "mode = \"normal\"\n", None).await.unwrap();
        }
        for name in ["ana", "bo"] {
            store.set_role("default", name, Some(Role::Admin), None).await.unwrap();
            let (id, kind, notifications) = (name.to_owned(), DeviceKind::Browser, Notifications::default());
            let member = Some(id.clone());
            let device = Device {
                id,
                name: "phone".into(),
                kind,
                member,
                created_at: 1,
                last_seen_at: 1,
                current: false,
                notifications,
            };
            store.insert_device(&device, name).await.unwrap();
        }
        suite(&store).await;
        store.close().await;
    }
}

async fn ask(store: &Store, id: &str, deadline: i64) -> bool {
    let ask =
        Ask { id: id.into(), digest: "d".into(), created_at: 1, deadline, card: crate::practice::card() };
    let card = serde_json::to_string(&ask.card).unwrap();
    store.insert_request(&Request::new(ask, Standing::pending(), None), &card).await.unwrap()
}

fn answer(state: State, device: &str) -> Settlement<'_> {
    Settlement {
        state,
        at: 5,
        device: Some(device),
        message: None,
        edited: None,
        scope: None,
        decision: None,
    }
}

fn judged(seq: i64, call: &str, fields: Value) -> Entry {
    let mut entry = json!({
        "run": "r", "seq": seq, "at": seq, "call": call, "type": "judged", "agent": "claude", "session": "s", "cwd": "/p",
        "tool": "Bash", "subject": "ls", "outcome": "allow", "risk": "read",
    });
    entry.as_object_mut().unwrap().extend(from_value::<serde_json::Map<_, _>>(fields).unwrap());
    from_value(entry).unwrap()
}

#[tokio::test]
async fn the_first_answer_wins() {
    on_both(async |store| {
        assert!(ask(store, "request", 100).await && !ask(store, "request", 100).await);
        let answers = [answer(State::Approved, "ana"), answer(State::Denied, "bo")];
        let won = join_all((0..20).map(|number| store.settle("request", &answers[number % 2]))).await;
        let [winner] =
            Vec::from_iter((0..20).filter(|number| *won[*number].as_ref().unwrap())).try_into().unwrap();
        store.withdraw("", &[("request", State::Withdrawn)], 6).await.unwrap();
        store.expire(200).await.unwrap();
        let Standing { state, member, .. } = store.request("request").await.unwrap().unwrap().standing;
        assert_eq!((state, member.as_deref()), (answers[winner % 2].state, answers[winner % 2].device));
        assert_eq!(store.request_ids("requ").await.unwrap(), ["request"]);
    })
    .await;
}

#[tokio::test]
async fn a_decision_waits_for_no_more_than_the_write_that_is_under_way() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open_sqlite(&folder.path().join("desk.db")).await.unwrap();
    let written = Cell::new(0);
    let journal = async {
        loop {
            let entries = [judged(1, &format!("call{}", written.get()), json!({}))];
            store.record("gate", &entries).await.unwrap();
            written.set(written.get() + 1);
        }
    };
    let decisions = async {
        for id in (0..20).map(|number| number.to_string()) {
            ask(&store, &id, 100).await;
            let before = written.get();
            let denial = Settlement { device: None, ..answer(State::Denied, "") };
            assert!(store.settle(&id, &denial).await.unwrap() && written.get() <= before + 1);
        }
    };
    tokio::select! {
        () = journal => {}
        () = decisions => {}
    }
}

#[tokio::test]
async fn a_request_ends_by_its_own_gate_or_its_deadline_and_takes_each_vote_once() {
    on_both(async |store| {
        ask(store, "early", 100).await;
        ask(store, "late", 300).await;
        store.withdraw("another", &[("late", State::Withdrawn)], 6).await.unwrap();
        store.expire(200).await.unwrap();
        assert_eq!(store.pending_of("").await.unwrap(), [("late".into(), 300)]);
        for (id, counts) in [("late", true), ("late", false), ("early", false)] {
            assert_eq!(store.vote(id, "ana", "ana", 7).await.unwrap(), counts);
        }
        assert_eq!(store.voters("late").await.unwrap(), ["ana"]);
        store.withdraw_all(8).await.unwrap();
        assert!(store.pending_ids().await.unwrap().is_empty());
    })
    .await;
}

#[tokio::test]
async fn a_closed_quarter_is_summed_by_space_until_its_calls_are_removed() {
    on_both(async |store| {
        let entries = [judged(1, "one", json!({})), judged(2, "two", json!({"space": "other"}))];
        store.record("gate", &entries).await.unwrap();
        let slice = super::Slice { space: "default", time: 0..i64::MAX, project: None, agent: None };
        for calls in [1, 0] {
            for stale in store.stale_quarters(i64::MAX, 9).await.unwrap() {
                store.close_quarter(stale).await.unwrap();
            }
            assert!(store.stale_quarters(i64::MAX, 9).await.unwrap().is_empty());
            let counts = store.counts(&slice).await.unwrap();
            assert_eq!(counts.iter().map(|(_, _, counts)| counts.calls()).sum::<i64>(), calls);
            let page = from_value(json!({"outcome": "allow"})).unwrap();
            assert_eq!(store.recorded("default", 9, &page).await.unwrap().len() as i64, calls);
            assert_eq!(store.remove_calls(i64::MAX).await.unwrap(), calls > 0);
        }
    })
    .await;
}

#[tokio::test]
async fn a_journal_can_come_twice_and_speaks_only_for_its_gate() {
    on_both(async |store| {
        let entries = [
            judged(1, "one", json!({"subject": "echo 100% 界"})),
            judged(2, "two", json!({"outcome": "ask", "risk": "critical", "session": "t"})),
            judged(3, "three", json!({"space": "other"})),
            judged(4, "one", json!({"type": "finished", "result": "ran"})),
        ];
        for _ in 0..2 {
            store.record("gate", &entries).await.unwrap();
        }
        let forged = [
            judged(9, "one", json!({"subject": "forged"})),
            judged(10, "one", json!({"type": "finished", "result": "failed"})),
        ];
        store.record("another", &forged).await.unwrap();
        let pages = [
            (json!({}), "two one"),
            (json!({"before": "two"}), "one"),
            (json!({"search": "ECHO 100%"}), "one"),
            (json!({"search": "1_0"}), ""),
            (json!({"outcome": "ask", "risk": "critical", "session": "t"}), "two"),
            (json!({"state": "denied"}), ""),
        ];
        for (page, wanted) in pages {
            let found = store.recorded("default", 10, &from_value(page.clone()).unwrap()).await.unwrap();
            assert_eq!(
                Vec::from_iter(found.iter().map(|entry| entry.id.as_str())).join(" "),
                wanted,
                "{page}"
            );
            assert!(found.iter().all(|entry| entry.id != "one" || json!(entry.result) == "ran"));
        }
        assert_eq!(store.past_calls("other", None, 10).await.unwrap().len(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_code_and_a_versions_number_are_each_taken_once() {
    on_both(async |store| {
        store.insert_code("hash", None, 100, 1).await.unwrap();
        let spent = join_all((0..10).map(|_| store.spend_code("hash", 2))).await;
        assert_eq!(spent.into_iter().filter(|spent| *spent.as_ref().unwrap()).count(), 1);
        let about = PolicyVersion {
            number: 2,
            version: "v".into(),
            at: 1,
            device: None,
            added: 1,
            removed: 0,
            problem: None,
        };
        let added =
            join_all(["ana", "bo"].map(|by| store.add_version("default", &about, by, Some(by)))).await;
        let winner = if *added[0].as_ref().unwrap() { "ana" } else { "bo" };
        assert_ne!(added[0].as_ref().unwrap(), added[1].as_ref().unwrap());
        let space = store.spaces().await.unwrap().remove(0);
        assert_eq!((space.version, space.policy.as_str()), (2, winner));
        assert_eq!(store.versions("default", 9, 9).await.unwrap().len(), 2);
    })
    .await;
}

#[tokio::test]
async fn a_space_keeps_an_admin_and_records_every_change() {
    on_both(async |store| {
        let before = store.revision().await.unwrap();
        let removed = join_all(
            [("ana", "bo"), ("bo", "ana")]
                .map(|(member, by)| store.set_role("default", member, None, Some(by))),
        )
        .await;
        assert_eq!(removed.iter().flatten().flatten().count(), 1);
        assert_eq!(
            (store.admins("default").await.unwrap().len(), store.devices().await.unwrap().len()),
            (1, 1)
        );
        let assigned = Assigned { projects: vec!["api".into()], servers: Vec::new() };
        store.assign("other", assigned.clone(), "ana").await.unwrap();
        assert!(store.assign("default", assigned.clone(), "ana").await.is_err());
        let settings = SpaceSettings { approvals: false, ..SpaceSettings::default() };
        store.set_settings("other", settings, "ana").await.unwrap();
        let space = store.spaces().await.unwrap().remove(1);
        assert_eq!((space.settings, space.assigned), (settings, assigned));
        let origin =
            Origin { gate: "g".into(), name: "laptop".into(), owner: "ana".into(), home: "other".into() };
        store.insert_gate(&origin, "token").await.unwrap();
        assert_eq!(store.gate("token").await.unwrap().as_ref(), Some(&origin));
        store.remove_gate(&origin, "ana").await.unwrap();
        assert!(
            store.gate("token").await.unwrap().is_none()
                && store.removed_gates().await.unwrap().contains("g")
        );
        assert_eq!(store.revision().await.unwrap(), before + 5);
        assert_eq!(store.changes("other", i64::MAX).await.unwrap().len(), 5);
    })
    .await;
}

#[tokio::test]
async fn what_the_desk_keeps_comes_back() {
    on_both(async |store| {
        for value in ["first", "second"] {
            store.keep("name", &value).await.unwrap();
        }
        assert_eq!(store.kept::<String>("name").await.unwrap().unwrap(), "second");
        store.forget("name").await.unwrap();
        assert_eq!(store.kept::<String>("name").await.unwrap(), None);
        store.set_destination("ana", &"chat").await.unwrap();
        store.note_delivery("ana", 3, Some("gone")).await.unwrap();
        assert_eq!(store.destination::<String>("ana").await.unwrap().unwrap(), "chat");
        assert_eq!(store.device("ana").await.unwrap().unwrap().notifications.last_at, Some(3));
    })
    .await;
}
