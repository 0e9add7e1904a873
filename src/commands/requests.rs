//! `sayso pending`, `sayso approve` and `sayso deny`.

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail, ensure};
use clap::Args;
use sayso_desk::scopes::needs_own_look;
use sayso_desk::views::{NewDecision, Request, State};
use sayso_engine::trust::Scope;
use sayso_protocol::link::{Answer, Edit, Reach};
use sayso_protocol::paths::Paths;

use super::Format;
use crate::card::reach::{self, ChosenScope};
use crate::card::{self, short_id};
use crate::client::{self, Client};
use crate::terminal::{self, DIM, visible};

/// How long to wait for the hook to confirm that it has the answer.
const DELIVERY: Duration = Duration::from_secs(2);
const SHORTEST_NAME: usize = 4;

#[derive(Args)]
pub struct Approve {
    #[command(flatten)]
    requests: Requests,
    /// How far it reaches: once, kind, task, a time such as 15m, project or everywhere
    #[arg(long = "for", value_name = "SCOPE", value_parser = ChosenScope::parse)]
    scope: Option<ChosenScope>,
    /// Also approve these later calls of the same reply, as `sayso pending` names them
    #[arg(long, value_name = "CALL,...", value_delimiter = ',', value_parser = client::id)]
    with: Vec<String>,
    /// Deny these later calls, or the request itself. A call that neither flag names asks by itself
    #[arg(long, value_name = "CALL,...", value_delimiter = ',', value_parser = client::id)]
    leave_out: Vec<String>,
    /// The answer to the agent's question; repeat it for each part
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
}

#[derive(Args)]
pub struct Deny {
    #[command(flatten)]
    requests: Requests,
    /// Guidance that reaches the model word for word
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
    /// Also deny the later calls of the same reply
    #[arg(long)]
    with_rest: bool,
}

#[derive(Args)]
struct Requests {
    /// One or more requests, by the ids that `sayso pending` shows
    #[arg(value_name = "ID", required = true, value_parser = client::id)]
    ids: Vec<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Args)]
pub struct Pending {
    /// Show only this request, with what each of its scopes would let through
    #[arg(value_parser = client::id)]
    id: Option<String>,
    #[command(flatten)]
    format: Format,
}

pub fn pending(paths: &Paths, Pending { id, format }: Pending) -> anyhow::Result<()> {
    let mut requests: Vec<Request> = Client::connect(paths)?.get("requests")?;
    requests.retain(|request| client::is_chosen(&request.ask.card.space));
    if let Some(id) = id {
        requests.retain(|request| request.ask.id.starts_with(&id));
        ensure!(!requests.is_empty(), "No request `{id}` is waiting.");
    }
    if format.json {
        return Ok(requests.iter().try_for_each(terminal::json_line)?);
    }
    let mut out = terminal::out();
    for request in &requests {
        card::print(&mut out, request)?;
        if card::approvers::obstacle(request, true).is_none() {
            print_reach(&mut out, request, requests.len() == 1)?;
        }
    }
    match requests.len() {
        0 => writeln!(out, "Nothing is waiting.")?,
        _ if requests.iter().all(|request| card::approvers::obstacle(request, false).is_some()) => {}
        _ => writeln!(out, "{DIM}Answer with `sayso approve ID` or `sayso deny ID -m 'why'`.{DIM:#}")?,
    }
    Ok(())
}

fn print_reach(
    out: &mut impl Write,
    Request { ask, siblings, .. }: &Request,
    in_full: bool,
) -> io::Result<()> {
    let mut paragraph = |lines: Vec<card::Line>| {
        lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        if lines.is_empty() { Ok(()) } else { writeln!(out) }
    };
    if !siblings.is_empty() {
        paragraph(vec![reach::siblings_heading(siblings)])?;
    }
    for sibling in siblings {
        paragraph(reach::sibling(short_id(&sibling.digest), sibling))?;
    }
    let plain = siblings.iter().filter(|sibling| !needs_own_look(&sibling.card));
    let names: Vec<&str> = plain.map(|sibling| short_id(&sibling.digest)).collect();
    if !names.is_empty() {
        let label = if names.len() < siblings.len() { "All but the risky ones: " } else { "All of them: " };
        let command = format!("sayso approve {} --with {}", short_id(&ask.id), names.join(","));
        paragraph(vec![card::Line::new(DIM, label).and(card::PLAIN, &command)])?;
    }
    let words: Vec<String> = reach::offered(&ask.card.offers).map(reach::word).collect();
    if in_full || words.is_empty() {
        return paragraph(reach::all_terms(&ask.card.offers, "--for "));
    }
    let hint = format!("--for {}: `sayso pending {}` explains each", words.join("|"), short_id(&ask.id));
    paragraph(vec![card::Line::new(DIM, &hint)])
}

impl Approve {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        let is_alone = self.requests.ids.len() == 1;
        ensure!(
            is_alone || [&self.with, &self.leave_out, &self.answers].iter().all(|flag| flag.is_empty()),
            "--with, --leave-out and --answer go with a single request"
        );
        self.requests.answer(paths, Answer::Approve, |Request { ask, siblings, .. }| {
            ensure!(
                is_alone || !needs_own_look(&ask.card),
                "It is critical, a question or something that you denied before, so approve it by itself."
            );
            let chosen = self.scope.map(|chosen| chosen.check(&ask.card.offers));
            let chosen = chosen.transpose().map_err(anyhow::Error::msg)?;
            let is_own = |name: &&String| name.len() >= SHORTEST_NAME && ask.id.starts_with(*name);
            let (own, later): (Vec<_>, Vec<_>) = self.leave_out.iter().partition(is_own);
            let answer = if own.is_empty() { Answer::Approve } else { Answer::Deny };
            let reach = Reach {
                scope: chosen.map(|chosen| chosen.scope),
                seconds: chosen.and_then(|chosen| chosen.seconds),
                siblings: digests(siblings, &self.with)?,
                left_out: digests(siblings, later)?,
            };
            let (digest, answers) = (ask.digest.clone(), self.answers.clone());
            Ok(NewDecision { digest, answer, message: None, answers, reach })
        })
    }
}

impl Deny {
    pub fn run(self, paths: &Paths) -> anyhow::Result<()> {
        self.requests.answer(paths, Answer::Deny, |Request { ask, siblings, .. }| {
            let rest = siblings.iter().filter(|_| self.with_rest).map(|sibling| sibling.digest.clone());
            let reach = Reach { left_out: rest.collect(), ..Reach::default() };
            let (digest, message) = (ask.digest.clone(), self.message.clone());
            Ok(NewDecision { digest, answer: Answer::Deny, message, answers: Vec::new(), reach })
        })
    }
}

/// By name and not by place, since more can arrive after the person has looked.
fn digests<'a>(
    siblings: &[Edit],
    names: impl IntoIterator<Item = &'a String>,
) -> anyhow::Result<Vec<String>> {
    let digest = |name: &String| {
        let mut named = siblings.iter().filter(|sibling| sibling.digest.starts_with(name));
        match (named.next(), named.next()) {
            (Some(sibling), None) if name.len() >= SHORTEST_NAME => Ok(sibling.digest.clone()),
            _ => Err(anyhow!("`{name}` is not one of the calls that follow it. `sayso pending` names them.")),
        }
    };
    names.into_iter().map(digest).collect()
}

impl Requests {
    /// Answers each that can be answered, and fails if any could not.
    fn answer(
        &self,
        paths: &Paths,
        answer: Answer,
        decide: impl Fn(&Request) -> anyhow::Result<NewDecision>,
    ) -> anyhow::Result<()> {
        let client = Client::connect(paths)?;
        let is_alone = self.ids.len() == 1;
        let mut failures = Vec::new();
        for id in &self.ids {
            // A request never changes, so its id stands for the digest that `pending` showed.
            let answered = client.get(&format!("requests/{id}")).and_then(|seen: Request| {
                ensure!(seen.standing.state == State::Pending, "Too late. {}", seen.standing.summary);
                let decided = client.post(&format!("requests/{}/decision", seen.ask.id), &decide(&seen)?)?;
                Ok((delivered(&client, decided), seen))
            });
            // The grant that came with an earlier one may have approved it.
            let covered = || {
                let now = client.get::<Request>(&format!("requests/{id}")).ok();
                now.filter(|now| answer == Answer::Approve && now.standing.state == State::Approved)
            };
            match answered {
                Ok((request, seen)) => self.report(&request, &seen)?,
                Err(error) if is_alone => return Err(error),
                Err(error) => match covered() {
                    Some(request) => self.report(&request, &request)?,
                    None => failures.push(format!("{}: {error:#}", short_id(id))),
                },
            }
        }
        if !failures.is_empty() {
            bail!("{} of {} not answered.\n{}", failures.len(), self.ids.len(), failures.join("\n"));
        }
        Ok(())
    }

    /// `seen` is the request while it waited, which still has its offers.
    fn report(&self, request: &Request, seen: &Request) -> io::Result<()> {
        if self.format.json {
            return terminal::json_line(request);
        }
        let mut out = terminal::out();
        let name =
            if self.ids.len() > 1 { format!("{}  ", short_id(&request.ask.id)) } else { String::new() };
        writeln!(out, "{name}{}", visible(&request.standing.summary))?;
        if request.standing.state == State::Pending {
            return card::approvers::lines(request).iter().try_for_each(|line| writeln!(out, "{line}"));
        }
        let scope = request.standing.scope.filter(|scope| *scope != Scope::Once);
        let terms = scope.into_iter().flat_map(|scope| reach::terms(&seen.ask.card.offers, scope));
        terms.into_iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

fn delivered(client: &Client, mut request: Request) -> Request {
    let start = Instant::now();
    // One approval of several leaves it pending.
    while request.standing.state != State::Pending
        && request.standing.delivered_at.is_none()
        && request.standing.result.is_none()
        && start.elapsed() < DELIVERY
    {
        thread::sleep(Duration::from_millis(1) + start.elapsed() / 4);
        // The answer is stored, whatever becomes of the desk now.
        let Ok(later) = client.get(&format!("requests/{}", request.ask.id)) else { break };
        request = later;
    }
    request
}
