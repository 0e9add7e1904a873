//! JSON that is looked into, or changed in one place, while the rest stays as it was written.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// The members of an object. Of two with one name the last counts, as in JavaScript and Python.
#[derive(Default)]
pub struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(Self)
    }

    pub fn raw(&self, name: &str) -> Option<&'a RawValue> {
        self.0.get(name).copied()
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.raw(name)?.get()).ok()
    }

    /// Empty, unless the member is an object.
    pub fn inside(&self, name: &str) -> Self {
        self.raw(name).and_then(|member| Self::of(member.get())).unwrap_or_default()
    }

    pub fn id(&self, name: &str) -> Option<Id> {
        Id::of(self.raw(name)?)
    }
}

/// A request's id or a progress token. Two are equal if they mean the same, however they are spelled.
#[derive(Debug, Clone)]
pub struct Id {
    written: Box<RawValue>,
    meaning: String,
}

impl Id {
    fn of(written: &RawValue) -> Option<Self> {
        let text = written.get();
        let meaning = match text.parse::<i128>() {
            Ok(whole) => whole.to_string(),
            Err(_) if text.starts_with('"') => format!("\"{}", serde_json::from_str::<String>(text).ok()?),
            Err(_) => text.parse::<f64>().ok()?.to_string(),
        };
        Some(Self { written: written.to_owned(), meaning })
    }

    /// One that no client and no server has chosen.
    pub fn fresh(prefix: &str) -> Option<Self> {
        let text = format!("{prefix}{}", sayso_protocol::ids::new_id().ok()?);
        Self::of(&serde_json::value::to_raw_value(&text).ok()?)
    }

    pub fn raw(&self) -> &RawValue {
        &self.written
    }

    pub fn text(&self) -> Option<&str> {
        self.meaning.strip_prefix('"')
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.meaning == other.meaning
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

/// `message` with the member at `path` set, or taken out. It stays as it is if it has no such place.
pub fn edited(message: Bytes, path: &[&str], value: Option<&RawValue>) -> Bytes {
    str::from_utf8(&message).ok().and_then(|text| edit(text, path, value)).map_or(message, Bytes::from)
}

fn edit(text: &str, path: &[&str], value: Option<&RawValue>) -> Option<String> {
    let (name, further) = path.split_first()?;
    let inner;
    let Fields(mut fields) = Fields::of(text)?;
    let value = if further.is_empty() {
        value
    } else {
        inner = RawValue::from_string(edit(fields.get(*name)?.get(), further, value)?).ok()?;
        Some(&*inner)
    };
    match value {
        Some(value) => fields.insert((*name).to_owned(), value),
        None => fields.remove(*name),
    };
    serde_json::to_string(&fields).ok()
}

/// Line breaks between tokens become spaces, so that no reader takes the text for several messages.
pub fn on_one_line(text: Bytes) -> Bytes {
    if memchr::memchr2(b'\r', b'\n', &text).is_none() {
        return text;
    }
    text.iter().map(|byte| if matches!(byte, b'\r' | b'\n') { b' ' } else { *byte }).collect()
}
