//! A write or an edit, as a line diff against the file on disk.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use sayso_engine::mask::mask;
use sayso_engine::{Action, Call, Reason, Risk, analyse};
use sayso_protocol::preview::{Forecast, Hunk};

use super::glance::Glance;
use super::{Finding, Scene, stake};

const MAX_FILE_BYTES: usize = 8 << 20;
const MAX_LINES: usize = 200_000;
const BOM: &str = "\u{feff}";

pub struct Target {
    pub path: String,
    /// None if there is no such file yet.
    pub text: Option<String>,
}

pub fn write(scene: &Scene, path: &str, content: &str) -> Option<Finding> {
    let target = Target::read(scene, path)?;
    // Claude's tool keeps a file's byte order mark.
    let keeps_mark =
        target.text.as_ref().is_some_and(|text| text.starts_with(BOM)) && !content.starts_with(BOM);
    let after = [if keeps_mark { BOM } else { "" }, content].concat();
    target.becomes(&after, stake((&target.path, &target.text)))
}

/// None where the agent's tool would refuse, or would have to guess what is meant.
pub fn edit(scene: &Scene, path: &str, old: &str, new: &str) -> Option<Finding> {
    let target = Target::read(scene, path)?;
    let before = target.text.as_deref().unwrap_or_default();
    if old.is_empty() {
        return before.is_empty().then(|| target.becomes(new, stake(&target.path)))?;
    }
    // Agents see and write line feeds, and their tools keep the file's own line ends.
    let [old, new] = [old, new].map(|text| match is_crlf(before) {
        true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        false => text.to_owned(),
    });
    let places = before.matches(&old).count();
    let is_clear = places == 1
        || places > 1 && ["replace_all", "allow_multiple"].iter().any(|flag| scene.call.input[flag] == true);
    (is_clear && places.saturating_mul(new.len()) <= MAX_FILE_BYTES).then_some(())?;
    // Claude's tool deletes the line end with the text, even where that joins two lines.
    let ended = format!("{old}{}", if is_crlf(before) { "\r\n" } else { "\n" });
    let takes_ending =
        scene.call.tool == "Edit" && new.is_empty() && !old.ends_with('\n') && before.contains(&ended);
    let after = before.replace(if takes_ending { &ended } else { &old }, &new);
    // Changes elsewhere in the file leave this edit the same.
    let telling = old.lines().max_by_key(|line| line.len())?;
    let touched: Vec<&str> = before.lines().filter(|line| line.contains(telling)).collect();
    target.becomes(&after, stake((&target.path, places, touched, takes_ending)))
}

impl Target {
    /// None for what is not text, and for what the agent could not read unasked.
    pub fn read(scene: &Scene, path: &str) -> Option<Self> {
        let Call { agent, tool, cwd, .. } = scene.call;
        let action = Action::Read { path: path.into() };
        let reading =
            Call { agent: agent.clone(), tool: tool.clone(), cwd: cwd.clone(), action, input: ().into() };
        let effects = analyse(scene.catalogue, &reading, scene.around, &Glance::new(scene)).effects;
        let cause = effects.into_iter().max_by_key(|effect| (effect.risk(), effect.target.is_some()))?;
        matches!(cause.reason, Reason::ReadFile | Reason::ReadSecret).then_some(())?;
        let (risk, path) = (cause.risk(), cause.target?);
        let text = match Path::new(&path).metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Ok(found) if found.is_file() && risk == Risk::Read => Some(read_text(Path::new(&path))?),
            _ => return None,
        };
        Some(Self { path, text })
    }

    pub fn becomes(&self, after: &str, stake: u64) -> Option<Finding> {
        let before = self.text.as_deref().unwrap_or_default();
        let [old, new] =
            [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n').take(MAX_LINES + 1)));
        (old.len().max(new.len()) <= MAX_LINES).then_some(())?;
        // Carriage returns are shown unless every line has one, before and after.
        let ending = if is_crlf(after) && is_crlf(before) { "\r\n" } else { "\n" };
        // The disk may hold a token that the call does not. A mask keeps the lines as they are.
        let masked = mask(before);
        let hunks = Hunk::between(&old, &new, &Vec::from_iter(masked.split_inclusive('\n')), ending);
        let (added, removed) = (Hunk::count(&hunks, '+'), Hunk::count(&hunks, '-'));
        let item =
            Forecast::Diff { path: self.path.clone(), is_new: self.text.is_none(), added, removed, hunks };
        Some(Finding { items: vec![item], stakes: Some([stake].into()), is_certain: true })
    }
}

/// For texts that end with a line feed.
pub fn hunks_between(before: &str, after: &str) -> Vec<Hunk> {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    Hunk::between(&old, &new, &old, "\n")
}

pub fn is_crlf(text: &str) -> bool {
    text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count()
}

fn read_text(path: &Path) -> Option<String> {
    // These look like files, and describe the gate's own process or wait for the kernel.
    (!path.starts_with("/proc") && !path.starts_with("/sys")).then_some(())?;
    // It may have become a pipe or a link since it was looked at.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::NOCTTY | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_BYTES as u64)?;
    let mut text = String::new();
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_string(&mut text).ok()?;
    (text.len() <= MAX_FILE_BYTES && !text.contains('\0')).then_some(text)
}
