//! One entry: a program or one of its subcommands.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::flags::Flags;
use super::{Operands, Role};
use crate::{Reason, wildcard};

/// The keys are described in `docs/catalogue.md`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Entry {
    /// The aliases of each word of the name.
    #[serde(skip)]
    pub name: Vec<Vec<String>>,
    pub does: Option<Reason>,
    pub flags: Flags,
    pub global: Flags,
    pub operands: Option<Operands>,
    pub default: Option<String>,
    pub after_dashes: Option<Operands>,
    pub flags_first: bool,
    pub no_flags: bool,
    pub stdin: Option<Role>,
    pub when: Vec<When>,
    pub otherwise: Option<Reason>,
    pub like: Option<String>,
    pub groups: String,
    pub prints: Option<Prints>,
    pub reader: Option<Reader>,
    pub examples: BTreeMap<String, Vec<String>>,
}

impl Entry {
    pub fn is_of(&self, program: &str) -> bool {
        self.name.first().is_some_and(|aliases| aliases.iter().any(|alias| wildcard::matches(alias, program)))
    }

    /// Whether it can run without a subcommand.
    pub fn stands_alone(&self) -> bool {
        self.does.is_some() || self.operands.is_some() || self.reader.is_some() || !self.flags.list.is_empty()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct When {
    pub flag: Option<String>,
    pub value: Option<String>,
    pub without: Option<String>,
    pub operand: Option<String>,
    pub other_than: Option<String>,
    pub count: Option<usize>,
    pub does: Option<Reason>,
    pub operands: Option<Operands>,
    pub prints: Option<Prints>,
    pub stdin: Option<Role>,
    pub adds: Option<Reason>,
}

/// What is known of a command's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    Name,
    Input,
    Files,
    Installed,
    /// The path of the program that its operand names.
    Program,
    Setup,
    Download,
    Committed,
    Unknown,
}

/// Built-in code for what data cannot say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reader {
    AwsValues,
    Basename,
    BucketCopy,
    Cat,
    Chmod,
    Composer,
    Copy,
    Curl,
    Cut,
    Dd,
    Deno,
    Dirname,
    DockerInspect,
    Echo,
    Env,
    Fd,
    Find,
    GhApi,
    GitCheckout,
    GitClone,
    GitConfig,
    GitGrep,
    GitPush,
    GitRemotes,
    GitRevParse,
    GitWorktreeAdd,
    Grep,
    Just,
    KubectlGet,
    Link,
    Lookup,
    Ls,
    Make,
    Mise,
    Mkdir,
    Mktemp,
    Move,
    Npx,
    OwnCode,
    OwnProgram,
    PackageBin,
    PackageInstall,
    PackageScript,
    PackageScripts,
    Patch,
    Printf,
    PythonModule,
    PythonRun,
    Realpath,
    Ripgrep,
    Rsync,
    Tar,
    Taskfile,
    Tee,
    Turbo,
    Unzip,
    Wget,
    Xargs,
}
