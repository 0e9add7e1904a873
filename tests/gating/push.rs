//! How the desk takes a push service's answers. The browser tests decrypt what it sends.

use std::time::Duration;

use serde_json::{Value, json};

use crate::daemon::{Daemon, RISKY};
use crate::mock::{Mock, Response};
use crate::process::eventually;
use crate::support::Home;

/// Any point on the curve will do. This is its generator.
pub const KEY: &str =
    "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";

pub struct Phone {
    id: String,
    authorization: String,
}

impl Phone {
    pub fn pair(daemon: &Daemon) -> Self {
        let code = &daemon.json("pair --json")[0]["code"];
        let (_, paired) = daemon.http("POST", "/api/pair", &[], &json!({"code": code, "name": "Phone"}));
        let authorization = format!("Bearer {}", paired["token"].as_str().unwrap());
        Self { id: paired["device"]["id"].as_str().unwrap().into(), authorization }
    }

    pub fn api(&self, daemon: &Daemon, method: &str, path: &str, body: &Value) -> (u16, Value) {
        daemon.http(method, path, &[("authorization", &self.authorization)], body)
    }

    pub fn subscribe(&self, daemon: &Daemon, service: &Mock, key: &str) -> (u16, Value) {
        let keys = json!({"p256dh": key, "auth": "AAAAAAAAAAAAAAAAAAAAAA"});
        let subscription = json!({"endpoint": format!("{}/{}", service.url, self.id), "keys": keys});
        self.api(daemon, "PUT", "/api/push", &subscription)
    }

    /// Waits until a notification has been tried, with or without a problem.
    #[track_caller]
    fn notified(&self, daemon: &Daemon, has_problem: bool) -> Value {
        eventually(|| {
            let device = daemon.json("devices --json").into_iter().find(|device| device["id"] == *self.id)?;
            let state = device["notifications"].clone();
            (!state["last_at"].is_null() && state["problem"].is_string() == has_problem).then_some(state)
        })
    }
}

fn admitting(home: Home, service: &Mock) -> Daemon {
    Daemon::notifying(home, &format!("push_services = ['{}']", service.url))
}

fn subscribed(service: &Mock) -> (Daemon, Phone) {
    let daemon = admitting(Home::new(), service);
    let phone = Phone::pair(&daemon);
    assert_eq!(phone.subscribe(&daemon, service, KEY).0, 204);
    (daemon, phone)
}

#[test]
fn a_subscription_needs_a_known_service_and_real_keys() {
    let (service, stranger) = (Mock::accepting(), Mock::accepting());
    let (daemon, phone) = subscribed(&service);
    let check = |service, key, message: &str| {
        let (status, problem) = phone.subscribe(&daemon, service, key);
        assert!(status == 400 && problem["message"].as_str().unwrap().contains(message), "{problem}");
    };
    check(&stranger, KEY, "not a known push service");
    check(&service, "BAAA", "keys are not valid");
}

#[test]
fn a_subscription_and_the_key_outlast_a_restart() {
    let service = Mock::accepting();
    let (daemon, phone) = subscribed(&service);
    let key = daemon.api("GET", "/api/push", &Value::Null).1["key"].as_str().unwrap().to_owned();
    let daemon = admitting(daemon.crash(), &service);
    let _held = daemon.ask_to(RISKY);
    let headers = service.call(0).headers;
    assert!(headers["authorization"].ends_with(&format!(", k={key}")));
    assert!((300..=600).contains(&headers["ttl"].parse().unwrap()));
    assert_eq!(phone.notified(&daemon, false)["on"], true);
}

#[test]
fn a_subscription_that_is_gone_is_dropped_and_the_device_says_so() {
    let service = Mock::start(|_, _| Response::new(410, ""));
    let (daemon, phone) = subscribed(&service);
    let _held = daemon.ask_to(RISKY);
    assert_eq!(phone.notified(&daemon, true)["on"], false);
    assert!(daemon.stdout("devices").contains("The subscription has ended."));
    assert_eq!(service.calls().len(), 1);
}

#[test]
fn a_push_that_is_too_large_is_sent_again_shorter() {
    let service = Mock::start(|_, number| Response::new(if number == 0 { 413 } else { 201 }, ""));
    let (daemon, phone) = subscribed(&service);
    let _held = daemon.ask_to(&format!("frobnicate {}", "𝄞".repeat(5000)));
    assert!(
        service.call(1).body.len() * 2 < service.call(0).body.len() && service.call(0).body.len() <= 4096
    );
    phone.notified(&daemon, false);
}

#[test]
fn a_busy_service_is_tried_again_when_it_says() {
    let service = Mock::start(|_, number| Response {
        header: "retry-after: 3".into(),
        ..Response::new(if number == 0 { 429 } else { 201 }, "")
    });
    let (daemon, phone) = subscribed(&service);
    let _held = daemon.ask_to(RISKY);
    assert!(service.call(1).at - service.call(0).at >= Duration::from_secs(3));
    phone.notified(&daemon, false);
}

#[test]
fn a_refusal_shows_its_reason_and_a_redirect_is_not_followed() {
    let elsewhere = Mock::accepting();
    for (status, reason) in [(403, "BadJwtToken"), (307, "307")] {
        let header = format!("location: {}", elsewhere.url);
        let service =
            Mock::start(move |_, _| Response { header: header.clone(), ..Response::new(status, reason) });
        let (daemon, phone) = subscribed(&service);
        let (_, results) = phone.api(&daemon, "POST", "/api/test-notifications", &json!({}));
        assert!(results[0]["problem"].as_str().unwrap().contains(reason), "{results}");
        assert_eq!(phone.notified(&daemon, true)["on"], true);
    }
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn a_revoked_device_is_told_nothing() {
    let service = Mock::accepting();
    let (daemon, revoked) = subscribed(&service);
    let kept = Phone::pair(&daemon);
    kept.subscribe(&daemon, &service, KEY);
    daemon.stdout(&format!("devices revoke {}", revoked.id));
    let _held = daemon.ask_to(RISKY);
    kept.notified(&daemon, false);
    assert!(service.calls().iter().all(|call| call.path.ends_with(&kept.id)));
}
