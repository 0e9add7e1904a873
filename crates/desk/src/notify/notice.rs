//! The words of a notification: short, with secrets masked and nothing invisible.

use std::path::Path;
use std::time::Duration;

use sayso_engine::mask::mask;
use sayso_engine::{Action, Question, Risk};
use sayso_protocol::clock;
use sayso_protocol::link::{Ask, Card};
use sayso_protocol::text::visible;
use sayso_protocol::words::Language;

use super::board::{Item, Topic};
use super::reader::{Recipient, Untold};
use crate::Desk;
use crate::digest::Digest;
use crate::views::State;

const SUBJECT_CHARACTERS: usize = 240;
const NAME_CHARACTERS: usize = 40;
/// How many of a burst's items are named.
const LISTED: usize = 3;
/// Masking reads this far, so that a secret that straddles the cut is still recognised.
const MASKED_BYTES: usize = 16 << 10;
/// For a notice that is about no request.
const USUAL_LIFE: Duration = Duration::from_secs(10 * 60);
const DIGEST_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Clone)]
pub struct Notice {
    /// One line, which starts with our own words.
    pub title: String,
    pub body: String,
    /// The request to open.
    pub request: Option<String>,
    pub critical: bool,
    /// How many requests wait in all.
    pub waiting: usize,
    /// After this it is of no use.
    pub life: Duration,
}

impl Notice {
    pub fn plain(title: &str, body: &str, waiting: usize) -> Self {
        Self {
            title: title.into(),
            body: body.into(),
            request: None,
            critical: false,
            waiting,
            life: USUAL_LIFE,
        }
    }

    pub fn test(language: Language, waiting: usize) -> Self {
        Self::plain(&language.say("notice-test-title", &[]), &language.say("notice-test-body", &[]), waiting)
    }

    /// `title` is a message's id. The first `listed` groups of denied calls are named.
    pub fn of_digest(digest: &Digest, title: &str, listed: usize, language: Language) -> Self {
        let groups = digest.groups.iter().take(listed).map(|group| {
            format!(
                "{} {}",
                language.counted("trust-digest-times", group.count),
                line(&group.subject, SUBJECT_CHARACTERS / 2)
            )
        });
        let more = Some(digest.beyond(listed))
            .filter(|more| *more > 0)
            .map(|more| language.counted("trust-digest-more", more));
        let lines: Vec<String> = [digest.tally(language)].into_iter().chain(groups).chain(more).collect();
        Self { life: DIGEST_LIFE, ..Self::plain(&language.say(title, &[]), &lines.join("\n"), 0) }
    }

    /// One notice for all of `items`, or `None` if they have been answered.
    pub(super) async fn about(
        desk: &Desk,
        to: &Recipient,
        items: &[Untold],
        language: Language,
    ) -> Option<Self> {
        let items: Vec<&Item> = items.iter().map(|untold| &*untold.item).collect();
        let requests: Vec<&Item> = items.iter().copied().filter(|item| item.is_request()).collect();
        let mut asks = Vec::new();
        for item in &requests {
            let request = to.request(desk, &item.id).await.ok();
            asks.extend(
                request.filter(|request| request.standing.state == State::Pending).map(|found| found.ask),
            );
            if asks.len() == LISTED {
                break;
            }
        }
        let waiting = to.waiting(desk);
        let mut finished: Vec<String> =
            items.iter().filter_map(|item| finish(item, language)).take(LISTED).collect();
        if items.iter().any(|item| item.topic == Topic::Digest)
            && let Ok(Some(digest)) = desk.digest(to.name()).await
        {
            let notice = Self::of_digest(&digest, "trust-away-over", LISTED, language);
            if asks.is_empty() {
                return Some(Self { waiting, ..notice });
            }
            finished.push(notice.title);
        }
        let (title, body) = match asks.as_slice() {
            [] if finished.is_empty() => return None,
            [] if items.iter().any(|item| matches!(item.topic, Topic::Session { at_terminal: true, .. })) => {
                (language.say("sessions-activity-at-terminal", &[]), String::new())
            }
            [] => (language.say("notice-ready", &[]), String::new()),
            [Ask { card, .. }] => {
                let why = card.causes.first().map(|cause| line(&cause.why_in(language), SUBJECT_CHARACTERS));
                (heading(card, language), format!("{}\n{}", subject(card), why.unwrap_or_default()))
            }
            _ => {
                let lines: Vec<String> = asks.iter().map(|ask| subject(&ask.card)).collect();
                (language.counted("notice-many", requests.len()), lines.join("\n"))
            }
        };
        Some(Self {
            title,
            body: format!("{}\n{}", body.trim_end(), finished.join("\n")).trim().into(),
            request: asks.first().map(|ask| ask.id.clone()),
            critical: asks.iter().any(|ask| ask.card.risk == Risk::Critical),
            waiting,
            life: asks.iter().map(|ask| clock::until(ask.deadline)).max().unwrap_or(USUAL_LIFE),
        })
    }

    pub fn link(&self, app: &str) -> String {
        self.request.as_ref().map_or_else(|| format!("{app}/"), |id| request_link(app, id))
    }
}

pub fn request_link(app: &str, id: &str) -> String {
    format!("{app}/#request={id}")
}

fn finish(item: &Item, language: Language) -> Option<String> {
    let Topic::Session { agent, project, at_terminal, .. } = &item.topic else { return None };
    let id = if *at_terminal { "notice-at-terminal" } else { "notice-finished" };
    Some(language.say(id, &[("who", &who(agent, project, language))]))
}

/// Such as `Critical: claude in api`.
fn heading(card: &Card, language: Language) -> String {
    let who = who(&card.agent, card.project.as_ref().unwrap_or(&card.cwd), language);
    language.say("notice-heading", &[("kind", &kind(card, language)), ("who", &who)])
}

pub fn kind(card: &Card, language: Language) -> String {
    let id = match card.risk {
        _ if is_question(card) => "notice-question",
        Risk::Critical => "notice-critical",
        _ => "notice-approval",
    };
    language.say(id, &[])
}

pub fn is_question(card: &Card) -> bool {
    card.question.is_some()
}

fn who(agent: &str, folder: &str, language: Language) -> String {
    let agent = line(agent, NAME_CHARACTERS);
    match Path::new(folder).file_name() {
        Some(name) => language.say(
            "notice-who",
            &[("agent", &agent), ("folder", &line(&name.to_string_lossy(), NAME_CHARACTERS))],
        ),
        None => agent,
    }
}

pub fn subject(card: &Card) -> String {
    match (&card.action, card.action.subject()) {
        _ if is_question(card) => line(question(card), SUBJECT_CHARACTERS),
        (Action::Shell { command, .. }, _) => line(command, SUBJECT_CHARACTERS),
        (_, Some(target)) => {
            format!("{} {}", line(&card.tool, NAME_CHARACTERS), line(target, SUBJECT_CHARACTERS))
        }
        (_, None) => line(&card.tool, SUBJECT_CHARACTERS),
    }
}

/// The first thing asked, or the plan.
pub fn question(card: &Card) -> &str {
    match &card.question {
        Some(Question::Choices { choices }) => choices.first().map_or("", |choice| &choice.question),
        Some(Question::Plan { plan }) => plan,
        None => "",
    }
}

/// An outsider's text, made fit for one line of a notification.
pub fn line(text: &str, characters: usize) -> String {
    let masked = mask(&text[..text.floor_char_boundary(MASKED_BYTES)]);
    let shown = visible(&masked);
    match shown.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &shown[..end]),
        None => shown,
    }
}

/// For services that read `&`, `<` and `>` as markup.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_masked_before_it_is_cut_and_hides_nothing_else() {
        let check = |text, characters, expected| assert_eq!(line(text, characters), expected);
        check("echo ghp_0123456789abcdefghijABCDEFGHIJ", 12, "echo *******…");
        check("a\r\nTitle: b\u{202e}", 40, "a\\r\\nTitle: b\\u{202e}");
        check("한국어", 2, "한국…");
        check("한국어", 3, "한국어");
    }
}
