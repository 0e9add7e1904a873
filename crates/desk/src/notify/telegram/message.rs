//! A request as a Telegram message. No markup is ever parsed, and the agent's text stands in a code
//! block, where Telegram makes no links, mentions or commands of it.

use sayso_engine::mask::mask_json;
use sayso_protocol::link::{Ask, Card};
use sayso_protocol::text::{visible, visible_lines};
use sayso_protocol::words::Language;
use serde_json::{Map, Value, json};

use super::{Chat, panels};
use crate::notify::notice::{self, Notice};
use crate::team::views::Barred;
use crate::views::{Request, State};
use crate::{Error, scopes};

/// In UTF-16 units. Leaves room for our own words within Telegram's 4,096.
pub const MAX_BLOCK: usize = 3400;
/// With the id, this fits the 64 bytes that a button carries.
const DIGEST_SHOWN: usize = 32;

pub struct Message {
    pub heading: String,
    pub block: String,
    pub footing: String,
    /// Rows of labels, with what each sends back.
    pub buttons: Vec<Vec<(String, String)>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Press {
    Approve,
    /// The second step for a critical request.
    Confirm,
    Back,
    Deny,
}

impl Press {
    const ALL: [Self; 4] = [Self::Approve, Self::Confirm, Self::Back, Self::Deny];

    pub fn data(self, ask: &Ask) -> String {
        format!("{self:?}:{}:{}", ask.id, ask.digest.get(..DIGEST_SHOWN).unwrap_or(&ask.digest))
    }

    pub fn request_id(data: &str) -> &str {
        data.split(':').nth(1).unwrap_or_default()
    }

    /// `None` unless the button was made for exactly this request.
    pub fn read(data: &str, ask: &Ask) -> Option<Self> {
        Self::ALL.into_iter().find(|press| press.data(ask) == data)
    }
}

impl Message {
    pub fn plain(text: &str) -> Self {
        Self { heading: text.into(), block: String::new(), footing: String::new(), buttons: Vec::new() }
    }

    pub fn fields(&self, chat: Chat) -> Value {
        let units = |text: &str| text.encode_utf16().count();
        let text = format!("{}\n{}\n{}", self.heading, self.block, self.footing);
        let block = json!({"type": "pre", "offset": units(&self.heading) + 1, "length": units(&self.block)});
        let button = |(label, data): &(String, String)| json!({"text": label, "callback_data": data});
        let rows: Vec<Vec<Value>> = self.buttons.iter().map(|row| row.iter().map(button).collect()).collect();
        json!({
            "chat_id": chat.user,
            "text": text.trim_end(),
            "entities": if self.block.is_empty() { Vec::new() } else { vec![block] },
            "link_preview_options": {"is_disabled": true},
            "reply_markup": {"inline_keyboard": rows},
        })
    }
}

pub fn of_notice(notice: &Notice) -> Message {
    Message {
        block: format!("{}\n{}", notice.title, notice.body).trim_end().into(),
        ..Message::plain("Sayso")
    }
}

/// `confirming` is the state between the two presses that a critical request takes.
pub fn of_request(
    request @ Request { ask, standing, .. }: &Request,
    link: &str,
    confirming: bool,
    language: Language,
) -> Message {
    let Shown { mut block, lacks } = show(&ask.card, language);
    let barred = request.barred.map(|barred| Error::Barred(barred).said_in(language));
    if request.barred == Some(Barred::Role) {
        block = notice::subject(&ask.card);
    }
    let lacks = lacks.or(request.needs_passkey.then_some("telegram-approve-in-app"));
    let say = |id| language.say(id, &[("link", link)]);
    let button = |label, press: Press| (say(label), press.data(ask));
    let approval = if ask.card.offers.task_by_default { "trust-approve-task" } else { "answer-approve" };
    let (footing, mut buttons) = match lacks {
        _ if standing.state != State::Pending => (standing.summary_in(language), Vec::new()),
        _ if request.barred == Some(Barred::Role) => (barred.unwrap_or_default(), Vec::new()),
        _ if notice::is_question(&ask.card) => (say("telegram-answer-at"), Vec::new()),
        _ if barred.is_some() => (barred.unwrap_or_default(), vec![vec![button("answer-deny", Press::Deny)]]),
        Some(lack) => (
            format!("{}\n{}", say(lack), say("telegram-reply-to-deny")),
            vec![vec![button("answer-deny", Press::Deny)]],
        ),
        // Back takes the place of Approve, so that a double tap approves nothing.
        None if confirming => (
            say("telegram-confirm"),
            vec![vec![button("answer-confirm", Press::Confirm), button("telegram-back", Press::Back)]],
        ),
        None => (
            say("telegram-reply-to-deny"),
            vec![
                vec![button("answer-deny", Press::Deny), button(approval, Press::Approve)],
                panels::openers(request, language),
            ],
        ),
    };
    buttons.retain(|row| !row.is_empty());
    let mut heading = notice::kind(&ask.card, language);
    if scopes::is_held_denial(&ask.card) {
        heading = format!("⛔ {}\n{}\n{heading}", say("trust-held-denial"), say("trust-held-denial-detail"));
    }
    Message { heading, block, footing, buttons }
}

/// The call as text, unless it would have to be cut or masked.
pub fn whole(card: &Card, language: Language) -> Option<String> {
    let Shown { block, lacks } = show(card, language);
    lacks.is_none().then_some(block)
}

/// Nobody approves what they could not see.
pub fn can_approve(card: &Card) -> bool {
    !notice::is_question(card) && whole(card, Language::ENGLISH).is_some()
}

struct Shown {
    block: String,
    /// The message that says why the block is not the whole call.
    lacks: Option<&'static str>,
}

fn show(whole_card: &Card, language: Language) -> Shown {
    let card = &whole_card.masked_by_context();
    let why = card
        .causes
        .iter()
        .map(|cause| format!("{} {}", cause.why_in(language), cause.target.as_deref().unwrap_or_default()));
    let why: Vec<String> = why.map(|why| why.trim_end().to_owned()).collect();
    let mut action = serde_json::to_value(&card.action).unwrap_or_default();
    if let Some(fields) = action.as_object_mut() {
        // An action's fields that are off say nothing. A tool's own arguments are all shown.
        fields.retain(|name, value| name != "type" && !value.is_null() && *value != false);
    }
    if notice::is_question(card) {
        action = json!({"asks": notice::question(card)});
    }
    let whole = json!([{"agent": card.agent, "tool": card.tool, "folder": card.cwd}, action, card.arguments]);
    let mut masked = whole.clone();
    mask_json(&mut masked);
    let mut why = json!({"why": why.join("\n")});
    mask_json(&mut why);

    let groups = masked.as_array().into_iter().flatten().filter_map(Value::as_object);
    // The agent names its own arguments, so a dot sets them off from our fields.
    let call: String = groups.zip(["", "", "· "]).map(|(fields, sign)| lines(fields, sign)).collect();
    let (call, was_cut) = cut(&call, MAX_BLOCK);
    let room = MAX_BLOCK + 200 - call.encode_utf16().count();
    let (why, _) = cut(&why.as_object().map(|why| lines(why, "")).unwrap_or_default(), room);
    // A mask can be made to cover a word that matters, such as the target of a delete.
    let lacks = [(was_cut, "telegram-too-long"), (masked != whole || card != whole_card, "telegram-masked")];
    Shown {
        block: format!("{}\n\n{}", call.trim_end_matches('\n'), why.trim_end()),
        lacks: lacks.into_iter().find_map(|(holds, lack)| holds.then_some(lack)),
    }
}

/// Further lines of a value are set off by a bar, so that they cannot pose as another field.
fn lines(fields: &Map<String, Value>, sign: &str) -> String {
    let line = |(name, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        format!("{sign}{}: {}\n", visible(name), visible_lines(&text).replace('\n', "\n│ "))
    };
    fields.iter().map(line).collect()
}

fn cut(text: &str, units: usize) -> (String, bool) {
    let mut used = 0;
    let end = text.char_indices().find(|(_, character)| {
        used += character.len_utf16();
        used > units
    });
    end.map_or_else(|| (text.to_owned(), false), |(end, _)| (format!("{}…", &text[..end]), true))
}
