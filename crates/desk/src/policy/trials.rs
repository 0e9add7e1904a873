//! Shows what a change would do before it is saved.

use std::cmp::Reverse;

use sayso_engine::policy::edit::Change;
use sayso_protocol::errand::Errand;
use sayso_protocol::policy::{Trial, TrialCall};

use super::changed;
use super::views::{Impact, Sample, Shift};
use crate::store::PastCall;
use crate::team::Caller;
use crate::{Desk, Error};

pub(super) const LATEST_CALLS: u32 = 2000;
const MAX_SHIFTS: usize = 100;
const MAX_UNJUDGED: usize = 20;

impl Desk {
    pub(crate) async fn try_sample(&self, caller: &Caller, sample: Sample) -> Result<Trial, Error> {
        let call = TrialCall::sample(sample.action, sample.arguments, sample.cwd);
        let trial = self
            .trials(caller, &self.gate_for(caller)?, sample.change.as_ref(), vec![call])
            .await?
            .pop()
            .flatten();
        trial.ok_or_else(|| Error::Invalid("The folder's path must begin with `/`.".into()))
    }

    pub(crate) async fn impact(&self, caller: &Caller, change: &Change) -> Result<Impact, Error> {
        self.catch_up().await;
        let (gate, sees_all) = self.gate_for_record(caller).await?;
        let only = (!sees_all).then_some(gate.as_str());
        let past = self.store.past_calls(&caller.space, only, LATEST_CALLS).await?;
        let calls = past.iter().filter_map(PastCall::for_trial).collect();
        let mut trials = self.trials(caller, &gate, Some(change), calls).await?.into_iter();
        let mut impact = Impact::default();
        for call in past {
            // The gate stops when its time is up.
            let Some(trial) = (if call.outline.is_some() { trials.next() } else { Some(None) }) else {
                break;
            };
            impact.count(call, trial);
        }
        impact.shifts.sort_by_key(|shift| (shift.after > shift.before, Reverse((shift.risk, shift.count))));
        impact.shifts.truncate(MAX_SHIFTS);
        impact.unjudged_subjects.truncate(MAX_UNJUDGED);
        Ok(impact)
    }

    async fn trials(
        &self,
        caller: &Caller,
        gate: &str,
        change: Option<&Change>,
        calls: Vec<TrialCall>,
    ) -> Result<Vec<Option<Trial>>, Error> {
        let current = self.policy_text(&caller.space).await?;
        let before = self.is_shared().then(|| current.text.clone());
        let text = match change {
            Some(change) => changed(&current, change)?,
            None => current.text,
        };
        self.errand_at(gate, Errand::TryPolicy { before, text, calls }).await
    }
}

impl Impact {
    fn count(&mut self, PastCall { subject, count, risk: recorded, .. }: PastCall, trial: Option<Trial>) {
        self.looked_at += count;
        match trial {
            Some(Trial { before, after, risk, .. }) if before != after => {
                *(if after < before { &mut self.looser } else { &mut self.tighter }) += count;
                let like = |shift: &&mut Shift| {
                    (&shift.subject, shift.before, shift.after) == (&subject, before, after)
                };
                match self.shifts.iter_mut().find(like) {
                    Some(shift) => (shift.count, shift.risk) = (shift.count + count, shift.risk.max(risk)),
                    None => self.shifts.push(Shift { subject, count, before, after, risk }),
                }
            }
            Some(trial) if trial.risk == recorded => {}
            // With another risk, the files or the branch are not what they were, so "no change" says little.
            _ => {
                self.unjudged += count;
                self.unjudged_subjects.push(subject);
            }
        }
    }
}
