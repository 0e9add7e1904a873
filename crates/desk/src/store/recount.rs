//! Works out one quarter's sums from the record.

use std::collections::{BTreeMap, BTreeSet};

use sayso_engine::learning::{Habit, Names};
use sayso_protocol::clock::Millis;
use sayso_protocol::journal::CallResult;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query, query_as};

use super::quarters::{QUARTER, key};
use super::{Store, variant, word};
use crate::Error;
use crate::stats::views::{Channel, Counts};
use crate::views::State;

/// How finely round trips are told apart for their median: eight bands for each doubling.
const BANDS: f64 = 8.0;

/// A space, a project and an agent.
type Place = [String; 3];

#[derive(Default)]
pub(super) struct Recount {
    quarter: i64,
    counts: BTreeMap<Place, Counts>,
    /// By kind and name: the calls, the person's time and the system's.
    answers: BTreeMap<(Place, &'static str, String), [i64; 3]>,
    /// A request is pending, and its answer will come with no entry in a journal.
    pub is_waiting: bool,
}

impl Store {
    pub(super) async fn recount(&self, quarter: i64) -> Result<Recount, Error> {
        let (from, until) = (quarter * QUARTER, (quarter + 1) * QUARTER);
        let mut recount = Recount { quarter, ..Recount::default() };
        let select = query_as(
            "SELECT record.space, COALESCE(record.project, ''), record.agent,
                    COUNT(CASE WHEN outcome = 'allow' THEN 1 END), COUNT(CASE WHEN outcome = 'deny' THEN 1 END)
             FROM record LEFT JOIN requests ON requests.id = record.id
             WHERE judged_at >= $1 AND judged_at < $2 AND requests.id IS NULL
             GROUP BY record.space, record.project, record.agent",
        );
        let unasked: Vec<(String, String, String, i64, i64)> =
            select.bind(from).bind(until).fetch_all(&self.pool).await?;
        for (space, project, agent, passed, blocked) in unasked {
            let counts = recount.counts.entry([space, key(&project).to_owned(), agent]).or_default();
            *counts += Counts { passed, blocked, ..Counts::default() };
        }
        // An edit is judged again, so a call with a request may have any outcome.
        let select = query(
            "SELECT record.space, COALESCE(record.project, '') AS project, record.agent, record.judged_at,
                    SUBSTR(record.subject, 1, 120) AS subject, record.delivered_at, record.result,
                    requests.state, requests.created_at, requests.settled_at, requests.deadline,
                    devices.kind, lessons.names
             FROM record
             LEFT JOIN requests ON requests.id = record.id
             LEFT JOIN devices ON devices.id = requests.device_id
             LEFT JOIN lessons ON lessons.id = record.id
             WHERE record.judged_at >= $1 AND record.judged_at < $2
               AND (record.outcome = 'ask' OR requests.id IS NOT NULL)",
        );
        for row in select.bind(from).bind(until).fetch_all(&self.pool).await? {
            recount.add_asked(&row)?;
        }
        Ok(recount)
    }
}

impl Recount {
    fn add_asked(&mut self, row: &AnyRow) -> Result<(), Error> {
        let place =
            [row.try_get("space")?, key(&row.try_get::<String, _>("project")?).into(), row.try_get("agent")?];
        let state: Option<State> = variant(row, "state")?;
        let ran = matches!(variant(row, "result")?, Some(CallResult::Ran | CallResult::Failed));
        self.is_waiting |= state == Some(State::Pending);
        let counts = self.counts.entry(place.clone()).or_default();
        let (count, kind) = match (state, ran) {
            (Some(State::Denied), _) | (Some(State::AnsweredAtTerminal), false) => {
                (&mut counts.denied, Some("denied"))
            }
            // A call that ran with no approval from a device was approved at the agent's own prompt.
            (Some(State::Approved), _) | (_, true) => (&mut counts.approved, Some("approved")),
            (Some(State::Expired), false) => (&mut counts.expired, None),
            (Some(State::Pending | State::Withdrawn) | None, false) => (&mut counts.unanswered, None),
        };
        *count += 1;
        let times = times(row)?;
        counts.waited_ms += times.map_or(0, |(person, system)| person + system);
        let Some(kind) = kind else { return Ok(()) };
        for name in names(row)? {
            self.add_answer((place.clone(), kind, name), (0, 0));
        }
        let channel: Option<Channel> = match state {
            Some(State::AnsweredAtTerminal) => Some(Channel::Prompt),
            _ => variant(row, "kind")?,
        };
        if let Some((channel, (person, system))) = channel.zip(times) {
            let band = (((person + system + 1) as f64).log2() * BANDS) as u32;
            self.add_answer((place, "trip", format!("{} {band:03}", word(channel)?)), (person, system));
        }
        Ok(())
    }

    fn add_answer(&mut self, key: (Place, &'static str, String), (person, system): (Millis, Millis)) {
        let sums = self.answers.entry(key).or_default();
        *sums = [sums[0] + 1, sums[1] + person, sums[2] + system];
    }

    /// Only with the quarter's row in `stale_quarters` locked.
    pub async fn store(self, connection: &mut AnyConnection) -> Result<(), Error> {
        for clear in
            ["DELETE FROM tallies WHERE quarter = $1", "DELETE FROM answer_tallies WHERE quarter = $1"]
        {
            query(clear).bind(self.quarter).execute(&mut *connection).await?;
        }
        for ([space, project, agent], counts) in self.counts {
            let insert = query(
                "INSERT INTO tallies
                   (space, quarter, project, agent, passed, blocked, approved, denied, expired, unanswered, waited_ms)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
            );
            (insert.bind(space).bind(self.quarter).bind(project).bind(agent))
                .bind(counts.passed)
                .bind(counts.blocked)
                .bind(counts.approved)
                .bind(counts.denied)
                .bind(counts.expired)
                .bind(counts.unanswered)
                .bind(counts.waited_ms)
                .execute(&mut *connection)
                .await?;
        }
        for (([space, project, agent], kind, name), [calls, person, system]) in self.answers {
            let insert = query(
                "INSERT INTO answer_tallies (space, quarter, project, agent, kind, name, calls, person_ms, system_ms)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
            );
            let insert =
                insert.bind(space).bind(self.quarter).bind(project).bind(agent).bind(kind).bind(name);
            insert.bind(calls).bind(person).bind(system).execute(&mut *connection).await?;
        }
        Ok(())
    }
}

/// The person's time and the system's, for a request that has ended. The clocks of a gate and a desk may differ.
fn times(row: &AnyRow) -> Result<Option<(Millis, Millis)>, Error> {
    let Some(settled) = row.try_get::<Option<Millis>, _>("settled_at")? else { return Ok(None) };
    // What a crash left pending is withdrawn at the next start, which may be days later.
    let is_withdrawn = variant::<Option<State>>(row, "state")? == Some(State::Withdrawn);
    let settled = if is_withdrawn { settled.min(row.try_get("deadline")?) } else { settled };
    let (judged, created): (Millis, Millis) = (row.try_get("judged_at")?, row.try_get("created_at")?);
    let delivered = row.try_get::<Option<Millis>, _>("delivered_at")?.unwrap_or(settled);
    Ok(Some(((settled - created).max(0), (created - judged).max(0) + (delivered - settled).max(0))))
}

/// What asked, as a rule would call it, so that `git push` is one thing whatever follows it.
fn names(row: &AnyRow) -> Result<BTreeSet<String>, Error> {
    let names: Option<String> = row.try_get("names")?;
    let names: Names = names.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
    let mut names: BTreeSet<String> = names.habits.into_iter().filter_map(name).collect();
    if names.is_empty() {
        names.insert(row.try_get("subject")?);
    }
    Ok(names.iter().map(|name| key(name).replace('\0', "")).collect())
}

fn name(Habit { server, tool, command, directory, target, .. }: Habit) -> Option<String> {
    let parts: Vec<String> = [server, tool, command, directory.or(target)].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(" · "))
}
