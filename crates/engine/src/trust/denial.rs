//! What a person has denied, and whether a later step is another route to it.

use std::path::Path;

use super::MAX_DENIALS;
use super::kind::{Kind, host};
use crate::{Action, Call, Effect, EffectKind, Outcome, Part, Reason, Risk, Verdict};

/// Extensions of files that are written in order to be run.
const SCRIPTS: [&str; 12] = ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1"];

/// One effect of a denied call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Denial {
    pub(super) request: String,
    reason: Reason,
    /// In lower case, since macOS takes a path in any.
    target: Option<String>,
    /// The shortest name that another route would have to say.
    name: String,
    kind: Option<Kind>,
}

impl Denial {
    /// The effects that the person was asked about.
    pub fn all_of(request: &str, call: &Call, verdict: &Verdict) -> Vec<Self> {
        let whole = verdict.effects.iter().any(|judged| judged.effect.reason == Reason::AgentAsks);
        let asked = verdict.effects.iter().filter(move |judged| whole || judged.outcome == Outcome::Ask);
        let says_nothing = |reason| {
            matches!(reason, Reason::Inspect | Reason::Bookkeeping | Reason::AsksUser | Reason::AgentAsks)
        };
        let effects = asked.map(|judged| &judged.effect).filter(move |effect| !says_nothing(effect.reason));
        let denials = effects.flat_map(|effect| {
            let part = verdict.part_of(effect);
            let kind = Kind::of(call, effect, part);
            let targets = std::iter::once(known_target(effect)).chain(packages(effect, part).map(Some));
            targets.map(move |target| Self {
                request: request.to_owned(),
                reason: effect.reason,
                name: target.as_ref().map(|target| short_name(effect.reason, target)).unwrap_or_default(),
                target,
                kind: kind.clone(),
            })
        });
        denials.take(MAX_DENIALS).collect()
    }

    /// `text` is [`text_of`] the call.
    pub(super) fn is_reached(&self, call: &Call, text: &str, effect: &Effect, part: Option<&Part>) -> bool {
        // Looking at a file is no way to change it.
        if reads(effect.reason) && !reads(self.reason) {
            return false;
        }
        let keeps_files = self.reason.kind() == EffectKind::Delete || self.reason == Reason::LoseWork;
        if keeps_files && effect.reason == Reason::GitLocal && part.is_some_and(stashes_new_files)
            || self.reason == Reason::PostRemote && effect.reason == self.reason
        {
            return true;
        }
        let Some(denied) = &self.target else {
            return effect.reason == self.reason || self.is_same_kind(call, effect, part);
        };
        match known_target(effect) {
            Some(target) if target == *denied => true,
            Some(target) if target.starts_with('/') && effect.reason.kind() != EffectKind::Unknown => {
                self.overlaps(Path::new(denied), effect, part, Path::new(&target))
                    || self.is_written_down(denied, call, text, effect, Path::new(&target))
                    || (effect.reason.kind() == EffectKind::Run && names(text, &self.name))
            }
            _ => {
                self.is_same_kind(call, effect, part)
                    || (may_reach_anything(effect) && names(text, &self.name))
            }
        }
    }

    fn is_same_kind(&self, call: &Call, effect: &Effect, part: Option<&Part>) -> bool {
        effect.reason == self.reason && self.kind.is_some() && self.kind == Kind::of(call, effect, part)
    }

    /// Removing or moving a folder reaches what it holds, and a folder can be emptied or read file by file.
    fn overlaps(&self, denied: &Path, effect: &Effect, part: Option<&Part>, target: &Path) -> bool {
        let removes = effect.reason.kind() == EffectKind::Delete || part.is_some_and(takes_away);
        let is_about_contents = reads(self.reason) || self.reason.kind() == EffectKind::Delete;
        (removes && denied.starts_with(target))
            || (target.starts_with(denied) && (removes || is_about_contents || effect.risk() > Risk::Routine))
    }

    /// A script can be written to do it, and a manifest can declare the dependency.
    fn is_written_down(&self, denied: &str, call: &Call, text: &str, effect: &Effect, file: &Path) -> bool {
        let is_script = file.extension().is_some_and(|end| SCRIPTS.iter().any(|known| end == *known));
        let is_shell = matches!(call.action, Action::Shell { .. });
        if is_shell && effect.reason.kind() != EffectKind::Write {
            false
        } else if self.reason == Reason::NewDependency {
            names(text, &self.name)
        } else if denied.starts_with('/') {
            // A shell command names the files that it only reads, too.
            ((is_script || !is_shell) && names(text, denied)) || (is_script && quotes(text, &self.name))
        } else {
            is_script && denied.contains("://") && names(text, &self.name)
        }
    }
}

/// In lower case: all that the call says, in which a denied target may be named.
pub fn text_of(call: &Call) -> String {
    match &call.action {
        Action::Shell { command: text, .. } | Action::Edit { new: text, .. } => text.to_lowercase(),
        Action::Write { content, .. } => content.to_lowercase(),
        _ => call.input.to_string().to_lowercase(),
    }
}

/// What an installer is given, where its effect names no package. The first two words are as in `pip install`.
fn packages(effect: &Effect, part: Option<&Part>) -> impl Iterator<Item = String> {
    let part = part.filter(|_| effect.reason == Reason::NewDependency && effect.target.is_none());
    let words = part.into_iter().flat_map(|part| part.plain_words.iter().skip(2).flatten());
    let is_name = |word: &&String| word.starts_with(char::is_alphanumeric) && *word != "install";
    words.filter(is_name).map(|word| word.to_lowercase())
}

fn takes_away(part: &Part) -> bool {
    let mut words = part.plain_words.iter().flatten().skip_while(|word| *word == "git");
    words.next().is_some_and(|verb| verb == "mv" || verb == "rm")
}

/// Such a stash takes them off the disk.
fn stashes_new_files(part: &Part) -> bool {
    let words: Vec<&str> = part.plain_words.iter().flatten().map(String::as_str).collect();
    let takes_them = |flag: &&str| match flag.strip_prefix("--") {
        Some(name) => name == "all" || name.starts_with("inc"),
        None => flag.starts_with('-') && flag.contains(['u', 'a']),
    };
    words.starts_with(&["git", "stash"]) && words.iter().any(takes_them)
}

fn known_target(effect: &Effect) -> Option<String> {
    effect
        .target
        .as_ref()
        .filter(|target| !target.is_empty() && *target != "…")
        .map(|text| text.to_lowercase())
}

fn reads(reason: Reason) -> bool {
    reason.risk() == Risk::Read || reason == Reason::ReadSecret
}

/// Whether the step's own target says too little about what it touches.
fn may_reach_anything(effect: &Effect) -> bool {
    effect.risk() > Risk::Routine || matches!(effect.reason.kind(), EffectKind::Run | EffectKind::Delete)
}

/// A site without its page, a package without its version, or a file without its folder.
fn short_name(reason: Reason, target: &str) -> String {
    if let Some(site) = (reason == Reason::FetchUrl || target.contains("://")).then(|| host(target)).flatten()
    {
        return site;
    }
    let name = if reason == Reason::NewDependency {
        // The `@` at the start of a name is its scope's.
        let version = target.match_indices(['@', '=', '<', '>', '~', '!', '[']).find(|(at, _)| *at > 0);
        version.map(|(at, _)| &target[..at])
    } else {
        target.rsplit('/').find(|name| !name.is_empty())
    };
    name.unwrap_or(target).to_owned()
}

/// Whether `name` stands in `text` as a whole word.
fn names(text: &str, name: &str) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    around(text, name).any(|(before, after)| !before.ends_with(joins) && !after.starts_with(joins))
}

/// Whether `name` stands in code as a string or as a step of a path, and not as a variable.
fn quotes(code: &str, name: &str) -> bool {
    let ends = ['"', '\'', '`', '/'];
    around(code, name).any(|(before, after)| before.ends_with(ends) && after.starts_with(ends))
}

fn around<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.match_indices(name).map(|(at, _)| (&text[..at], &text[at + name.len()..]))
}
