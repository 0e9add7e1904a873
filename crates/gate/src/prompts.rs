//! What the gate takes from text typed to an agent. A model can cause prompts too, so none ever loosens anything.

use sayso_agents::Output;
use sayso_engine::Mode;
use sayso_protocol::text::tightening;
use sayso_protocol::words::Language;

use crate::case::Source;
use crate::messages::{self, MARK, Tightened};
use crate::sessions::SessionKey;
use crate::{Gate, card, lock};

/// A prompt with more of the agent's own blocks than this is taken to be the agent's altogether.
const MAX_BLOCKS: usize = 64;

/// Follows the user's language, and carries out `/safe` and `/strict`.
pub fn hear(gate: &Gate, source: &Source, text: &str) -> Output {
    if let Some((mode, rest)) = command(text) {
        return source.agent.swallow(&tighten(gate, source, mode, rest));
    }
    if let Some(own) = typed(gate, &source.session, text) {
        let (prompt, language) = (card::masked(own), Language::of_message(own));
        if let Some(story) = lock(&gate.sessions).story(&source.session) {
            story.prompt = Some(prompt);
        }
        if let Some(language) = language {
            lock(&gate.controls).set_language(&source.session, language, gate.now());
        }
    }
    Output::silent()
}

/// What the user wrote of a prompt, as far as can be told.
pub fn typed<'a>(gate: &Gate, session: &SessionKey, text: &'a str) -> Option<&'a str> {
    users_own(text).filter(|_| !lock(&gate.sessions).is_scheduled(session, text))
}

/// The mode that `text` asks for, and what follows the command.
fn command(text: &str) -> Option<(Mode, &str)> {
    let (name, rest) = tightening(text)?;
    Some((if name == Mode::Safe.name() { Mode::Safe } else { Mode::Strict }, rest))
}

fn tighten(gate: &Gate, Source { session, surroundings, .. }: &Source, mode: Mode, rest: &str) -> String {
    let mut controls = lock(&gate.controls);
    let language = controls.language(session).unwrap_or_default();
    if rest.eq_ignore_ascii_case("off") {
        return messages::not_loosened(language);
    }
    let unsaved = controls.tighten(session, mode, gate.now()).err().map(|error| error.to_string());
    let departure = controls.departure(session, gate.now());
    drop(controls);
    if let Some(trusted) = lock(&gate.sessions).trusted(session) {
        trusted.revoke(None);
    }
    let mode = gate.rulebook.summary(surroundings.project.as_deref(), departure).mode;
    let has_rest = !rest.is_empty() && !rest.eq_ignore_ascii_case("on");
    messages::tightened(language, &Tightened { mode, unsaved, has_rest })
}

/// `text` without the blocks that agents put around a message, such as `<system-reminder>…</system-reminder>`.
/// `None` if nothing of the user's is left.
fn users_own(text: &str) -> Option<&str> {
    let mut rest = text.trim();
    for _ in 0..MAX_BLOCKS {
        match after_block(rest).or_else(|| before_block(rest)) {
            Some(less) => rest = less.trim(),
            None => return (!rest.is_empty() && !is_notice(rest)).then_some(rest),
        }
    }
    None
}

/// Our own messages come back as prompts when they keep a turn going.
fn is_notice(text: &str) -> bool {
    let starts =
        |opening: &str| text.get(..opening.len()).is_some_and(|head| head.eq_ignore_ascii_case(opening));
    [MARK, "[system", "[request interrupted"].into_iter().any(starts)
}

fn tag_name(text: &str) -> &str {
    text.split(|letter: char| !letter.is_ascii_lowercase() && !matches!(letter, '-' | '_'))
        .next()
        .unwrap_or("")
}

fn after_block(text: &str) -> Option<&str> {
    let name = tag_name(text.strip_prefix('<')?);
    text.split_once(&format!("</{name}>")).map(|(_, after)| after)
}

fn before_block(text: &str) -> Option<&str> {
    let (body, name) = text.strip_suffix('>')?.rsplit_once("</")?;
    // People paste HTML, whose names have no such letters.
    let is_agents = tag_name(name) == name && name.contains(['-', '_']);
    body.rsplit_once(&format!("<{name}")).filter(|_| is_agents).map(|(before, _)| before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_word_can_be_a_command() {
        let cases = [
            ("/safe", Some((Mode::Safe, ""))),
            (" /SAFE on\n", Some((Mode::Safe, "on"))),
            ("$strict\nand deploy", Some((Mode::Strict, "and deploy"))),
            ("/safely", None),
            ("/safe/path is wrong", None),
            ("is it /safe", None),
            ("/open", None),
            ("/normal", None),
        ];
        for (text, wanted) in cases {
            assert_eq!(command(text), wanted, "{text}");
        }
    }

    #[test]
    fn what_the_agent_wrote_is_not_the_users() {
        let cases = [
            ("请修复", Some("请修复")),
            ("<task-notification>\n<status>done</status>\n</task-notification>", None),
            ("<ide_opened_file>The user opened a.rs</ide_opened_file> 请修复", Some("请修复")),
            ("请修复\n<system-reminder>Be brief.</system-reminder>", Some("请修复")),
            ("<teammate-message id=\"a\">Hi</teammate-message>", None),
            ("Fix <b>this</b>", Some("Fix <b>this</b>")),
            ("[Sayso] A call still waits.", None),
            ("[SYSTEM NOTIFICATION] A task ended.", None),
        ];
        for (text, wanted) in cases {
            assert_eq!(users_own(text), wanted, "{text}");
        }
    }
}
