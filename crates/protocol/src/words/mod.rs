//! Sayso's words, in the reader's language.
//!
//! To add a message, write it in `locales/LANGUAGE/PART.ftl` for every language, and call
//! `language.say("its-id", &[("name", value)])`. A new file or folder needs no registering. Ids are
//! unique across files, and a message can refer only to messages in its own file.

mod bundles;
mod detect;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A language, shipped or not, by its ISO 639 code. It is stored and sent as that code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, utoipa::ToSchema)]
#[schema(value_type = String, example = "de")]
pub struct Language([u8; 3]);

impl Language {
    pub const ENGLISH: Self = Self(*b"en\0");
    pub const GERMAN: Self = Self(*b"de\0");
    pub const KOREAN: Self = Self(*b"ko\0");
    pub const CHINESE: Self = Self(*b"zh\0");
    /// Not one that is shipped, and not told apart any further.
    pub const OTHER: Self = Self(*b"und");

    /// The language that a person wrote in, unless the message is too short to tell or made of code.
    pub fn of_message(text: &str) -> Option<Self> {
        detect::language(text)
    }

    /// From a tag such as `de-AT` or a locale such as `ko_KR.UTF-8`. What names none, such as `C`, is English.
    pub fn from_tag(tag: &str) -> Self {
        let code = tag.trim().split(['-', '_', '.', '@']).next().unwrap_or_default();
        let lower = u8::to_ascii_lowercase;
        match code.as_bytes() {
            letters if !letters.iter().all(u8::is_ascii_alphabetic) => Self::ENGLISH,
            [a, b] => Self([lower(a), lower(b), 0]),
            [a, b, c] => Self([lower(a), lower(b), lower(c)]),
            _ => Self::ENGLISH,
        }
    }

    pub fn tag(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    pub fn shipped() -> impl Iterator<Item = Self> {
        bundles::tags().map(Self::from_tag)
    }

    pub fn is_shipped(self) -> bool {
        bundles::tags().any(|tag| tag == self.tag())
    }

    /// The message in this language, or else in English. An id that no file has comes back as it is.
    ///
    /// Values are passed on word for word. One that is a whole number also selects plural forms.
    pub fn say(self, id: &str, values: &[(&str, &str)]) -> String {
        bundles::format(self, id, values)
            .or_else(|| bundles::format(Self::ENGLISH, id, values))
            .unwrap_or_else(|| id.to_owned())
    }

    /// A message whose one value is `count`.
    pub fn counted(self, id: &str, count: impl fmt::Display) -> String {
        self.say(id, &[("count", &count.to_string())])
    }

    /// The sentence for a reason code.
    pub fn reason(self, code: &str) -> String {
        self.say(&format!("reason-{code}"), &[])
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.tag())
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.tag())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|tag| Self::from_tag(&tag))
    }
}
