//! The `target` condition: the address, flag or name that an effect is about.

use super::pattern::Glob;
use super::scene::Subject;
use super::truth::{Reading, Truth};
use crate::effect::UNKNOWN;

pub fn test(glob: &Glob, reading: Reading, subject: Subject) -> Truth {
    let Some(target) = subject.effect.target.as_deref() else {
        return Truth::doubt(reading == Reading::Broad && subject.is_opaque());
    };
    // `https://example.com/*` also stands for the site's front page.
    let matches = glob.matches(target) || glob.matches(&format!("{target}/"));
    match reading {
        // `docs/../.env` resembles a file in `docs` and is none.
        Reading::Narrow if matches && target.split(['/', '\\']).any(|step| step == "..") => Truth::Unknown,
        Reading::Broad if !matches => Truth::doubt(target.contains(UNKNOWN) || subject.is_opaque()),
        _ => matches.into(),
    }
}
