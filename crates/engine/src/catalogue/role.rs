//! What a word means to the program that gets it.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};

use crate::languages::Language;

/// The roles are described in `docs/catalogue.md`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    Credential,
    Suffix,
    List,
    Load,
    Login,
    Read,
    ReadTree,
    Write,
    WriteTree,
    Edit,
    Delete,
    Output,
    Folder,
    Code,
    Argument,
    Script,
    Task,
    Package,
    Url,
    Host,
    Variable,
    Assign,
    Command,
    Shell,
    ShellWords,
    Rest,
    GitPath,
    GitRemote,
    GitSetting,
    Sed,
    Awk,
    Jq,
    Sql,
    Python,
    Javascript,
    Perl,
    Ruby,
    Graphql,
    Mongo,
}

impl Role {
    pub fn language(self) -> Option<Language> {
        Some(match self {
            Self::Sed => Language::Sed,
            Self::Awk => Language::Awk,
            Self::Jq => Language::Jq,
            Self::Sql => Language::Sql,
            Self::Python => Language::Python,
            Self::Javascript => Language::JavaScript,
            Self::Perl => Language::Perl,
            Self::Ruby => Language::Ruby,
            Self::Graphql => Language::GraphQl,
            Self::Mongo => Language::Mongo,
            _ => return None,
        })
    }

    /// Whether all the words after this one belong to it.
    pub fn takes_the_rest(self) -> bool {
        matches!(self, Self::Command | Self::Script | Self::ShellWords)
    }
}

/// A role or a reason by its name in a file.
pub fn named<'de, T: Deserialize<'de>>(name: &'de str) -> Result<T, String> {
    let name: StrDeserializer<'de, Error> = name.into_deserializer();
    T::deserialize(name).map_err(|error| error.to_string())
}

/// The roles of a command's operands.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Operands {
    pub roles: Vec<Role>,
    /// The index of the role that takes any number of operands.
    pub repeating: Option<usize>,
}

impl TryFrom<String> for Operands {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut operands = Self::default();
        for (index, word) in text.split_whitespace().enumerate() {
            if word.ends_with("...") && operands.repeating.replace(index).is_some() {
                return Err("only one role may end in `...`".to_owned());
            }
            operands.roles.push(named(word.trim_end_matches("..."))?);
        }
        Ok(operands)
    }
}

impl Operands {
    /// The role of operand `index` out of `count`; none for a spare one.
    pub fn role(&self, index: usize, count: usize) -> Option<Role> {
        let position = match self.repeating {
            Some(repeating) if index >= repeating => {
                repeating.max(self.roles.len().saturating_sub(count - index))
            }
            _ => index,
        };
        self.roles.get(position).copied()
    }

    /// The last role, if it takes all the remaining words, with the number of operands that must precede it.
    pub fn rest(&self) -> Option<(Role, usize)> {
        let last = self.roles.last().filter(|role| role.takes_the_rest())?;
        Some((*last, self.roles[..self.roles.len() - 1].iter().filter(|role| **role != Role::Assign).count()))
    }
}
