//! The modes that people have set, away and pause, and each session's language. All but a pause survive a restart.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use sayso_engine::trust::{Moment, Term};
use sayso_engine::{Mode, Override};
use sayso_protocol::trust::{self, ChosenMode, Period};
use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::sessions::SessionKey;

/// An ended session can be resumed, so it is kept. Past this many, the oldest goes: one with no mode if there is one.
const MAX_SESSIONS: usize = 1000;

pub struct Controls {
    file: PathBuf,
    kept: Kept,
    pause: Option<Term>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Kept {
    /// The shared desk and space under which all this was set.
    desk: Option<String>,
    mode: Option<Chosen>,
    /// It stays after its end, until the digest has been read.
    away: Option<Period>,
    /// By agent and id.
    sessions: BTreeMap<String, Own>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Own {
    changed_at: i64,
    typed: Option<Mode>,
    chosen: Option<Chosen>,
    language: Option<Language>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Chosen {
    mode: Mode,
    since: i64,
    until: Option<i64>,
}

impl Kept {
    /// What one desk gave has no standing under another. A session that was tightened for good stays so, as
    /// a limit, since a chosen mode could loosen the new policy.
    fn move_to(&mut self, desk: Option<String>) {
        (self.desk, self.mode, self.away) = (desk, None, None);
        for own in self.sessions.values_mut() {
            let tight =
                own.chosen.take().filter(|chosen| chosen.mode <= Mode::Safe && chosen.until.is_none());
            own.typed = own.typed.into_iter().chain(tight.map(|chosen| chosen.mode)).min();
        }
    }
}

impl Chosen {
    /// A clock that is set back may make a tight mode last longer, and ends a loose one.
    fn in_force(self, now: Moment) -> Option<ChosenMode> {
        let has_begun = self.mode <= Mode::Safe || self.since <= now.wall;
        let holds = self.until.is_none_or(|until| has_begun && now.wall < until);
        holds.then_some(ChosenMode { mode: self.mode, until: self.until })
    }
}

impl Controls {
    /// A file that cannot be read may have held any mode, so every session is then strict until a device says otherwise.
    pub fn open(file: PathBuf, desk: Option<String>) -> Self {
        let read = fs::read(&file).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        let kept = read.unwrap_or_else(|error| {
            let fresh = Kept { desk: desk.clone(), ..Kept::default() };
            if error.kind() == io::ErrorKind::NotFound {
                return fresh;
            }
            tracing::warn!("cannot read {} ({error}), so every session is strict", file.display());
            Kept { mode: Some(Chosen { mode: Mode::Strict, since: 0, until: None }), ..fresh }
        });
        let mut controls = Self { file, kept, pause: None };
        if controls.kept.desk != desk {
            controls.kept.move_to(desk);
            controls.save().ok();
        }
        controls
    }

    /// The session's `/safe` or `/strict`, and the mode that a device chose for it.
    pub fn modes(&self, session: &SessionKey, now: Moment) -> (Option<Mode>, Option<ChosenMode>) {
        self.own(session)
            .map_or((None, None), |own| (own.typed, own.chosen.and_then(|mode| mode.in_force(now))))
    }

    pub fn departure(&self, session: &SessionKey, now: Moment) -> Override {
        let (typed, own) = self.modes(session, now);
        let for_all = self.kept.mode.and_then(|mode| mode.in_force(now));
        Override {
            mode: own.into_iter().chain(for_all).map(|chosen| chosen.mode).min(),
            limit: typed.filter(|_| own.is_none()),
        }
    }

    pub fn is_away(&self, now: Moment) -> bool {
        self.kept.away.is_some_and(|away| now.wall < away.until)
    }

    /// A session that someone has tightened stays gated.
    pub fn is_paused(&mut self, session: &SessionKey, now: Moment) -> bool {
        self.pause = self.pause.filter(|pause| pause.holds(now));
        self.pause.is_some() && !self.is_tightened(session, now)
    }

    pub fn is_tightened(&self, session: &SessionKey, now: Moment) -> bool {
        let Override { mode, limit } = self.departure(session, now);
        mode.into_iter().chain(limit).any(|mode| mode <= Mode::Safe)
    }

    pub fn language(&self, session: &SessionKey) -> Option<Language> {
        self.own(session)?.language
    }

    pub fn shown(&self, now: Moment) -> trust::Controls {
        let pause = self.pause.filter(|pause| pause.holds(now));
        trust::Controls {
            mode: self.kept.mode.and_then(|mode| mode.in_force(now)),
            away: self.kept.away.filter(|_| self.is_away(now)),
            digest: self.kept.away.filter(|_| !self.is_away(now)),
            pause: pause.map(|pause| Period { since: pause.since.wall, until: pause.until() }),
        }
    }

    pub fn set_language(&mut self, session: &SessionKey, language: Language, now: Moment) {
        if self.language(session) != Some(language) {
            let before = self.own_mut(session, now).language.replace(language);
            // A restart falls back to English, so most sessions need no write.
            if before.unwrap_or_default() != language {
                self.save().ok();
            }
        }
    }

    /// Like each change below, this is in force even if it could not be saved.
    pub fn tighten(&mut self, session: &SessionKey, mode: Mode, now: Moment) -> io::Result<()> {
        let own = self.own_mut(session, now);
        own.typed = Some(own.typed.map_or(mode, |typed| typed.min(mode)));
        own.chosen = own.chosen.filter(|chosen| chosen.mode <= mode);
        self.save()
    }

    /// With no `mode`, goes back to the policy's.
    pub fn choose(
        &mut self,
        session: Option<&SessionKey>,
        mode: Option<Mode>,
        millis: Option<i64>,
        now: Moment,
    ) -> io::Result<()> {
        let until = millis.map(|millis| now.wall + millis);
        let chosen = mode.map(|mode| Chosen { mode, since: now.wall, until });
        match session {
            None => self.kept.mode = chosen,
            Some(session) => {
                let own = self.own_mut(session, now);
                (own.chosen, own.typed) = (chosen, own.typed.filter(|_| chosen.is_some()));
            }
        }
        self.save()
    }

    /// An absence whose digest is unread runs on into this one, so that nothing in it is missed.
    pub fn go_away(&mut self, millis: i64, now: Moment) -> io::Result<()> {
        let since = self.kept.away.map_or(now.wall, |away| away.since.min(now.wall));
        (self.kept.away, self.pause) = (Some(Period { since, until: now.wall + millis }), None);
        self.save()
    }

    pub fn come_back(&mut self, now: Moment) -> io::Result<()> {
        self.kept.away = self.kept.away.map(|away| Period { until: away.until.min(now.wall), ..away });
        self.save()
    }

    pub fn forget_digest(&mut self, now: Moment) -> io::Result<()> {
        self.kept.away = self.kept.away.filter(|_| self.is_away(now));
        self.save()
    }

    pub fn pause(&mut self, term: Option<Term>) {
        self.pause = term;
    }

    fn own(&self, session: &SessionKey) -> Option<&Own> {
        self.kept.sessions.get(&name(session))
    }

    fn own_mut(&mut self, session: &SessionKey, now: Moment) -> &mut Own {
        let (sessions, name) = (&mut self.kept.sessions, name(session));
        if sessions.len() >= MAX_SESSIONS && !sessions.contains_key(&name) {
            let worth = |own: &Own| (own.typed.is_some() || own.chosen.is_some(), own.changed_at);
            let least = sessions.iter().min_by_key(|(_, own)| worth(own)).map(|(name, _)| name.clone());
            sessions.remove(&least.unwrap_or_default());
        }
        let own = sessions.entry(name).or_default();
        own.changed_at = now.wall;
        own
    }

    fn save(&self) -> io::Result<()> {
        files::replace(&self.file, &serde_json::to_string(&self.kept)?)
            .inspect_err(|error| tracing::warn!("cannot write {}: {error}", self.file.display()))
    }
}

fn name((agent, id): &SessionKey) -> String {
    format!("{agent} {id}")
}
