//! Devices that race each other to answer whatever waits.

use std::io::Read;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::agents;
use crate::faults::{Target, harass};
use crate::log::{Answer, Heard, Mark};
use crate::process::PATIENCE;
use crate::run::Soak;

/// Goes through the HTTP API.
pub fn browser(soak: &Soak, number: u64, dice: Rng) {
    let (address, token) = &soak.site.tokens[number as usize];
    let client: ureq::Agent =
        ureq::Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE)).build().into();
    let list = |_: &mut Rng| {
        let listed = client.get(format!("{address}/api/requests")).header("authorization", token).call();
        listed.and_then(|mut response| response.body_mut().read_json()).unwrap_or_default()
    };
    attend(soak, dice, list, |request, word, _| {
        let url = format!("{address}/api/requests/{}/decision", request["id"].as_str().unwrap());
        let decision = json!({"digest": request["digest"], "answer": word});
        match client.post(url).header("authorization", token).send_json(decision) {
            Ok(mut response) => {
                // Read to its end, so that the connection is kept.
                response.body_mut().read_to_vec().ok();
                Heard::Won
            }
            Err(ureq::Error::StatusCode(400..500)) => Heard::Lost,
            Err(_) => Heard::Nothing,
        }
    });
}

/// Runs `sayso pending`, `sayso approve` and `sayso deny`, which are killed and stopped too.
pub fn terminal(soak: &Soak, _: u64, dice: Rng) {
    let list = |dice: &mut Rng| {
        // Each look starts a process.
        sleep(Duration::from_millis(300));
        let listed = run(soak, "pending --json", 50, dice).unwrap_or_default();
        serde_json::Deserializer::from_slice(&listed).into_iter().map_while(Result::ok).collect()
    };
    attend(soak, dice, list, |request, word, dice| {
        let line = format!("{word} {}", request["id"].as_str().unwrap());
        run(soak, &line, 8, dice).map_or(Heard::Nothing, |_| Heard::Won)
    });
}

/// Returns its output, if it succeeds.
fn run(soak: &Soak, line: &str, odds: u32, dice: &mut Rng) -> Option<Vec<u8>> {
    let ((mut process, mut output), mut bytes) = (agents::start(soak.site.home.sayso(line)), Vec::new());
    harass(soak, &mut process, Target::Device, odds, dice);
    (output.read_to_end(&mut bytes).is_ok() && process.0.wait().unwrap().success()).then_some(bytes)
}

fn attend(
    soak: &Soak,
    mut dice: Rng,
    list: impl Fn(&mut Rng) -> Vec<Value>,
    answer: impl Fn(&Value, &str, &mut Rng) -> Heard,
) {
    while !soak.is_over() {
        sleep(Duration::from_millis(dice.u64(..100)));
        // The newest first, so that a slow machine does not answer only what has expired.
        for request in list(&mut dice).into_iter().rev() {
            let Some(mark) = Mark::find(&request["card"].to_string()).filter(|mark| !mark.is_overlooked())
            else {
                continue;
            };
            let approves = dice.u8(..5) > 0;
            let heard = answer(&request, if approves { "approve" } else { "deny" }, &mut dice);
            let request = request["id"].as_str().unwrap().into();
            soak.log().answers.push(Answer { request, mark, approves, heard });
            if heard == Heard::Nothing {
                break;
            }
        }
    }
}
