//! The choice of a scope and the review of a batch. Each is a message of its own, which nothing but its
//! reader's presses ever changes. Its last row cancels, so that a double tap on the way in approves nothing.

use sayso_engine::Risk;
use sayso_engine::mask::mask;
use sayso_engine::trust::Scope;
use sayso_protocol::ids;
use sayso_protocol::link::{Answer, Edit, Reach};
use sayso_protocol::text::{visible, visible_lines};
use sayso_protocol::words::Language;

use super::message::{self, MAX_BLOCK, Message};
use crate::notify::notice;
use crate::scopes::{self, Described, OFFERED, needs_own_look};
use crate::views::Request;

const GRANT_MINUTES: u32 = 15;
/// With the request's own call, as many as a row has buttons for, and as [`LeftOut`] has bits.
const MAX_SIBLINGS: usize = 7;
const SEAL_LENGTH: usize = 32;

/// A bit for each call of a review, the lowest for the request's own.
type LeftOut = u8;
type Button = (String, String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    OpenScopes,
    Consider(Scope),
    Grant(Scope),
    OpenBatch,
    Tick(LeftOut),
    AnswerBatch(LeftOut),
    Close,
}

pub enum Outcome {
    Open(Message),
    Redraw(Message),
    Decide(Answer, Reach),
    Close,
}

impl Step {
    fn code(self) -> String {
        match self {
            Self::OpenScopes => "scopes".into(),
            Self::Consider(scope) => format!("?{}", scopes::name(scope)),
            Self::Grant(scope) => format!("!{}", scopes::name(scope)),
            Self::OpenBatch => "batch".into(),
            Self::Tick(left_out) => format!("?{left_out}"),
            Self::AnswerBatch(left_out) => format!("!{left_out}"),
            Self::Close => "close".into(),
        }
    }

    pub fn read(data: &str) -> Option<Self> {
        let code = data.split(':').next()?;
        let scopes = [Scope::Once].into_iter().chain(OFFERED);
        let scoped = scopes.flat_map(|scope| [Self::Consider(scope), Self::Grant(scope)]);
        let batched = (0..=LeftOut::MAX).flat_map(|bits| [Self::Tick(bits), Self::AnswerBatch(bits)]);
        let mut all =
            [Self::OpenScopes, Self::OpenBatch, Self::Close].into_iter().chain(scoped).chain(batched);
        all.find(|step| step.code() == code)
    }

    /// Sealed with the digests of all that the button's message shows.
    fn data(self, request: &Request, shown: &[(&Edit, String)]) -> String {
        let siblings: Vec<&String> = shown.iter().map(|(sibling, _)| &sibling.digest).collect();
        let mut seal = ids::digest(&(&request.ask.digest, siblings)).unwrap_or_default();
        seal.truncate(SEAL_LENGTH);
        format!("{}:{}:{seal}", self.code(), request.ask.id)
    }

    /// `None` unless `data` is of a button that this request can have.
    pub fn take(self, data: &str, request: &Request, language: Language) -> Option<Outcome> {
        let (card, offers) = (&request.ask.card, &request.ask.card.offers);
        if !message::can_approve(card) {
            return None;
        }
        let is_batch = matches!(self, Self::OpenBatch | Self::Tick(_) | Self::AnswerBatch(_));
        let shown = if is_batch { shown_siblings(request, language) } else { Vec::new() };
        Some(match self {
            Self::OpenBatch => Outcome::Open(review(request, &shown, 0, language)),
            Self::Close => Outcome::Close,
            _ if data != self.data(request, &shown) => {
                let mut again = is_batch.then(|| review(request, &shown, 0, language))?;
                again.heading = language.say("trust-siblings-changed", &[]);
                Outcome::Redraw(again)
            }
            Self::OpenScopes => {
                // A rule lasts, so it is never the one that is chosen at first.
                let first =
                    if offers.task.is_some() && !offers.task_by_default { Scope::Task } else { Scope::Once };
                Outcome::Open(choice(request, first, language))
            }
            Self::Consider(scope) => Outcome::Redraw(choice(request, scope, language)),
            Self::Grant(scope) => {
                terms(request, scope, language)?;
                let seconds = (scope == Scope::Time).then_some(GRANT_MINUTES * 60);
                Outcome::Decide(Answer::Approve, Reach { scope: Some(scope), seconds, ..Reach::default() })
            }
            Self::Tick(left_out) => Outcome::Redraw(review(request, &shown, left_out, language)),
            Self::AnswerBatch(left_out) => {
                let mut reach = Reach { scope: Some(Scope::Once), ..Reach::default() };
                for (place, (sibling, _)) in (1..).zip(shown) {
                    let list = if has(left_out, place) { &mut reach.left_out } else { &mut reach.siblings };
                    list.push(sibling.digest.clone());
                }
                Outcome::Decide(if has(left_out, 0) { Answer::Deny } else { Answer::Approve }, reach)
            }
        })
    }
}

fn has(left_out: LeftOut, place: usize) -> bool {
    left_out >> place & 1 == 1
}

/// The row of a request's message that leads to its panels.
pub fn openers(request: &Request, language: Language) -> Vec<Button> {
    let offers = &request.ask.card.offers;
    let label =
        if offers.task.is_some() && !offers.task_by_default { "trust-open-task" } else { "trust-open" };
    let scopes = (OFFERED.iter().any(|scope| offers.has(*scope)))
        .then(|| (language.say(label, &[]), Step::OpenScopes.data(request, &[])));
    let count = shown_siblings(request, language).len();
    let batch = (count > 0)
        .then(|| (language.counted("trust-siblings-review", count), Step::OpenBatch.data(request, &[])));
    scopes.into_iter().chain(batch).collect()
}

/// What `scope` lets through, unless that cannot be shown whole.
fn terms(request: &Request, scope: Scope, language: Language) -> Option<String> {
    let Described { steps, rules, .. } = scopes::describe(language, &request.ask.card.offers, scope);
    let steps = steps.iter().map(|step| format!("✓ {}", visible(step)));
    let text = steps.chain(rules.as_deref().map(visible_lines)).collect::<Vec<_>>().join("\n");
    (text.encode_utf16().count() <= MAX_BLOCK - 400 && mask(&text) == text).then_some(text)
}

fn choice(request: &Request, chosen: Scope, language: Language) -> Message {
    let (card, say) = (&request.ask.card, |id| language.say(id, &[]));
    let once = (card.offers.task.is_none() || card.offers.task_by_default).then_some(Scope::Once);
    let tab = |scope| {
        let label = format!("{}{}", if scope == chosen { "● " } else { "" }, scopes::title(language, scope));
        (label, Step::Consider(scope).data(request, &[]))
    };
    let offered = OFFERED.into_iter().filter(|scope| card.offers.has(*scope));
    let tabs: Vec<Button> = once.into_iter().chain(offered).map(tab).collect();
    let approval = match chosen {
        Scope::Time => {
            let length = language.counted("trust-minutes", GRANT_MINUTES);
            language.say("trust-approve-for", &[("length", &length)])
        }
        Scope::Project | Scope::Everywhere => say("trust-approve-always"),
        scope => language.say(&format!("trust-approve-{}", scopes::name(scope)), &[]),
    };
    let terms = terms(request, chosen, language);
    let mut rows: Vec<Vec<Button>> = tabs.chunks(3).map(<[Button]>::to_vec).collect();
    rows.extend(terms.is_some().then(|| vec![(approval, Step::Grant(chosen).data(request, &[]))]));
    let footing = match terms {
        Some(_) => scopes::describe(language, &card.offers, chosen).limits,
        None => say("telegram-approve-in-app"),
    };
    let block = format!("{}\n\n{}", notice::subject(card), terms.unwrap_or_default());
    panel(request, scopes::title(language, chosen), &block, footing, rows, language)
}

/// The siblings that one message can show whole, each with its text.
fn shown_siblings(request: &Request, language: Language) -> Vec<(&Edit, String)> {
    let mut room = MAX_BLOCK - 400;
    let plain = request.siblings.iter().filter(|sibling| !needs_own_look(&sibling.card));
    let fitting = plain.filter_map(|sibling| {
        let text = message::whole(&sibling.card, language)?;
        room = room.checked_sub(text.encode_utf16().count())?;
        Some((sibling, text))
    });
    fitting.take(MAX_SIBLINGS).collect()
}

fn review(request: &Request, shown: &[(&Edit, String)], left_out: LeftOut, language: Language) -> Message {
    let count = shown.len() + 1;
    let name = |place| format!("{} {}", if has(left_out, place) { "✗" } else { "✓" }, place + 1);
    let texts =
        [notice::subject(&request.ask.card)].into_iter().chain(shown.iter().map(|(_, text)| text.clone()));
    let calls: Vec<String> =
        texts.enumerate().map(|(place, text)| format!("── {} ──\n{text}", name(place))).collect();
    let button = |label, step: Step| (label, step.data(request, shown));
    let ticks = (0..count).map(|place| button(name(place), Step::Tick(left_out ^ 1 << place))).collect();
    let running = (0..count).filter(|place| !has(left_out, *place)).count();
    let mut answers =
        vec![button(language.counted("trust-deny-several", count), Step::AnswerBatch(LeftOut::MAX))];
    answers
        .extend((running > 0).then(|| {
            button(language.counted("trust-approve-several", running), Step::AnswerBatch(left_out))
        }));
    let mut footing = language.say("trust-tap-to-leave-out", &[]);
    if request.siblings.len() > shown.len() {
        footing = format!(
            "{footing}\n{}",
            language.counted("trust-not-shown", request.siblings.len() - shown.len())
        );
    }
    let heading = language.counted("trust-siblings", count);
    panel(request, heading, &calls.join("\n\n"), footing, vec![ticks, answers], language)
}

fn panel(
    request: &Request,
    heading: String,
    block: &str,
    mut footing: String,
    mut buttons: Vec<Vec<Button>>,
    language: Language,
) -> Message {
    if request.ask.card.risk == Risk::Critical {
        footing = format!("{footing}\n{}", language.say("telegram-confirm", &[]));
    }
    buttons.push(vec![(language.say("cancel", &[]), Step::Close.data(request, &[]))]);
    Message { heading, block: block.trim_end().into(), footing, buttons }
}
