//! Analytics: what the record says about a period.

mod calendar;
pub mod views;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use sayso_protocol::clock::{self, Millis};
use serde_json::Value;

use self::views::{Column, Counts, IdleRule, RoundTrips, Share, Stats, StatsQuery, Trip};
use crate::store::{Band, QUARTER, Slice, rule_key};
use crate::{Desk, Error};

/// How long a reader spends on sums that lag, before it takes the rest as they are.
const REFRESH_PATIENCE: Duration = Duration::from_secs(1);
const MAX_REFRESHED: i64 = 1000;

impl Desk {
    pub(crate) async fn stats(&self, space: &str, query: &StatsQuery) -> Result<Stats, Error> {
        let (project, agent) = (query.project.as_deref(), query.agent.as_deref());
        if [project, agent].into_iter().flatten().any(|text| text.contains('\0')) {
            return Err(Error::Invalid("A filter holds a NUL character.".into()));
        }
        let zone = calendar::zone(query)?;
        self.catch_up().await;
        let lags_until = self.refresh_sums().await?;
        let (first_at, now) = (self.store.first_call(space).await?, clock::now());
        let edges = calendar::edges(query.period.unwrap_or_default(), first_at.unwrap_or(now), now, &zone);
        let (step, edges) = edges.map_err(io::Error::other)?;
        let since = edges.first().copied().unwrap_or(now);
        let slice = Slice { space, time: since..edges.last().copied().unwrap_or(now), project, agent };

        let (mut total, mut columns) = (Counts::default(), Vec::new());
        let [mut projects, mut agents] = [(); 2].map(|()| BTreeMap::<String, Counts>::new());
        for (at, until) in edges.iter().zip(edges.iter().skip(1)) {
            let mut column = Column { at: *at, counts: Counts::default() };
            let whole = Slice { space, time: *at..*until, project: None, agent: None };
            for (its_project, its_agent, counts) in self.store.counts(&whole).await? {
                let in_project = project.is_none_or(|project| project == its_project);
                let by_agent = agent.is_none_or(|agent| agent == its_agent);
                if in_project && by_agent {
                    column.counts += counts;
                }
                if by_agent {
                    *projects.entry(its_project).or_default() += counts;
                }
                if in_project {
                    *agents.entry(its_agent).or_default() += counts;
                }
            }
            total += column.counts;
            columns.push(column);
        }
        let (rules, idle_rules) = self.idle_rules(&slice).await?;
        Ok(Stats {
            since,
            first_at,
            keep_days: self.keep_days.get().copied().flatten().map(u32::from),
            is_partial: lags_until > since || (lags_until > 0 && query.period == Some(views::Period::All)),
            total,
            step,
            columns,
            projects: shares(projects),
            agents: shares(agents),
            most_approved: self.store.frequent(&slice, "approved").await?,
            most_denied: self.store.frequent(&slice, "denied").await?,
            round_trips: round_trips(self.store.bands(&slice).await?)?,
            rules,
            idle_rules,
        })
    }

    /// Returns the time before which sums may still lag.
    async fn refresh_sums(&self) -> Result<Millis, Error> {
        let start = Instant::now();
        for (stale, number) in self.store.stale_quarters(i64::MAX, MAX_REFRESHED).await?.iter().zip(1..) {
            if start.elapsed() > REFRESH_PATIENCE || number == MAX_REFRESHED {
                return Ok((stale.quarter + 1) * QUARTER);
            }
            self.store.refresh_quarter(stale.quarter).await?;
        }
        Ok(0)
    }

    async fn idle_rules(&self, slice: &Slice<'_>) -> Result<(Option<usize>, Vec<IdleRule>), Error> {
        // The other figures need no policy.
        let Some(document) = self.written_policy(slice.space).await.ok().and_then(|policy| policy.document)
        else {
            return Ok((None, Vec::new()));
        };
        let (matches, mut idle) = (self.store.last_matches(slice).await?, Vec::new());
        for rule in &document.rules {
            // As the journal has it.
            let (outcome, title) = (rule.outcome, sayso_engine::mask::mask(&rule.title()).into_owned());
            let last_at = matches.get(&rule_key(outcome, &title)?).copied();
            if last_at.is_none_or(|at| at < slice.time.start) {
                idle.push(IdleRule { title, outcome, last_at });
            }
        }
        idle.sort_by_key(|rule| rule.last_at);
        Ok((Some(document.rules.len()), idle))
    }
}

fn shares(counts: BTreeMap<String, Counts>) -> Vec<Share> {
    let mut shares = Vec::from_iter(counts.into_iter().map(|(name, counts)| Share { name, counts }));
    shares.sort_by_key(|share| Reverse(share.counts.calls()));
    shares
}

fn round_trips(mut bands: Vec<Band>) -> Result<Vec<RoundTrips>, Error> {
    fn channel(band: &Band) -> &str {
        band.name.split(' ').next().unwrap_or_default()
    }
    bands.sort_by(|one, other| one.name.cmp(&other.name));
    let mut trips = Vec::new();
    for bands in bands.chunk_by(|one, other| channel(one) == channel(other)) {
        let (answers, mut seen) = (bands.iter().map(|band| band.calls).sum(), 0);
        let middle = bands.iter().find(|band| {
            seen += band.calls;
            seen * 2 >= answers
        });
        let Some(middle) = middle else { continue };
        let channel = serde_json::from_value(Value::from(channel(middle)))?;
        trips.push(RoundTrips {
            channel,
            answers,
            median: mean(std::slice::from_ref(middle)),
            mean: mean(bands),
        });
    }
    trips.sort_by_key(|trips| Reverse(trips.answers));
    Ok(trips)
}

fn mean(bands: &[Band]) -> Trip {
    let sum = |part: fn(&Band) -> i64| bands.iter().map(part).sum::<i64>();
    let calls = sum(|band| band.calls).max(1);
    Trip { person_ms: sum(|band| band.person_ms) / calls, system_ms: sum(|band| band.system_ms) / calls }
}
