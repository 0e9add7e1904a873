//! `sayso pending`, `sayso approve` and `sayso deny`.

use std::io::Write;
use std::thread;
use std::time::{Duration, Instant};

use sayso_desk::views::{NewDecision, Request};
use sayso_protocol::link::{Answer, Ask};
use sayso_protocol::paths::Paths;

use super::{Decide, Format};
use crate::card;
use crate::client::Client;
use crate::terminal::{self, DIM, visible};

/// How long to wait for the hook to confirm that it has the answer.
const DELIVERY: Duration = Duration::from_secs(2);

pub fn pending(paths: &Paths, format: Format) -> anyhow::Result<()> {
    let requests: Vec<Request> = Client::connect(paths)?.get("requests")?;
    if format.json {
        return Ok(requests.iter().try_for_each(terminal::json_line)?);
    }
    let mut out = terminal::out();
    for request in &requests {
        card::print(&mut out, request)?;
    }
    match requests.len() {
        0 => writeln!(out, "Nothing is waiting.")?,
        _ => writeln!(out, "{DIM}Answer with `sayso approve ID` or `sayso deny ID -m 'why'`.{DIM:#}")?,
    }
    Ok(())
}

pub fn decide(
    paths: &Paths,
    decide: &Decide,
    answer: Answer,
    message: Option<String>,
    answers: Vec<String>,
) -> anyhow::Result<()> {
    let client = Client::connect(paths)?;
    // A request never changes, so its id stands for the digest that `pending` showed.
    let Request { ask: Ask { id, digest, .. }, .. } = client.get(&format!("requests/{}", decide.id))?;
    let mut request: Request = client.post(
        &format!("requests/{id}/decision"),
        &NewDecision { digest, answer, message, answers, reach: Default::default() },
    )?;
    let start = Instant::now();
    while request.standing.delivered_at.is_none()
        && request.standing.result.is_none()
        && start.elapsed() < DELIVERY
    {
        thread::sleep(Duration::from_millis(1) + start.elapsed() / 4);
        // The answer is stored, whatever becomes of the desk now.
        let Ok(later) = client.get(&format!("requests/{id}")) else { break };
        request = later;
    }
    if decide.format.json {
        terminal::json_line(&request)?;
    } else {
        writeln!(terminal::out(), "{}", visible(&request.standing.summary))?;
    }
    Ok(())
}
