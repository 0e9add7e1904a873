//! The reason codes. Each fixes an effect's kind and risk, so one table holds the default policy.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Risk;

/// The broad kinds of effect that rules can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EffectKind {
    Read,
    Write,
    Delete,
    Run,
    Git,
    Install,
    Network,
    Remote,
    Secret,
    System,
    Unknown,
}

macro_rules! reasons {
    ($($name:ident $code:literal $kind:ident $risk:ident $sentence:literal,)*) => {
        /// Why an effect has its risk. Codes are stored in the record: add them, never rename them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Reason {
            $(#[serde(rename = $code)] $name,)*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            pub fn kind(self) -> EffectKind {
                match self { $(Self::$name => EffectKind::$kind,)* }
            }

            pub fn risk(self) -> Risk {
                match self { $(Self::$name => Risk::$risk,)* }
            }

            /// One plain sentence for a person. The effect's target is shown beside it.
            pub fn sentence(self) -> &'static str {
                match self { $(Self::$name => $sentence,)* }
            }
        }
    };
}

reasons! {
    Inspect "inspect" Read Read "Only looks or prints.",
    ReadFile "read-file" Read Read "Reads a file.",
    ReadRemote "read-remote" Read Read "Reads from a service through a known tool.",
    WebSearch "web-search" Read Read "Searches the web.",
    Bookkeeping "bookkeeping" Read Read "Is the agent's own bookkeeping.",
    AsksUser "asks-user" Read Read "Needs your answer to go on.",

    WriteProject "write-project" Write Routine "Changes a file in the project.",
    WriteTemp "write-temp" Write Routine "Changes a temporary file.",
    DeleteRestorable "delete-restorable" Delete Routine "Removes build output, temporary files or files that git can restore.",
    Build "build" Run Routine "Builds, tests, checks or runs the project.",
    InstallDeclared "install-declared" Install Routine "Installs dependencies that the project declares.",
    GitLocal "git-local" Git Routine "Makes a local git change that can be undone.",
    FetchLoopback "fetch-loopback" Network Routine "Reads from a server on this machine.",

    UnknownProgram "unknown-program" Unknown Sensitive "Runs a program that Sayso does not know.",
    UnknownFlag "unknown-flag" Unknown Sensitive "Uses an option or subcommand that Sayso does not know.",
    UnknownTool "unknown-tool" Unknown Sensitive "Calls a tool that Sayso does not know.",
    UnknownUntilRun "unknown-until-run" Unknown Sensitive "Depends on something that cannot be known before it runs.",
    InlineScript "inline-script" Run Sensitive "Runs inline code that is not shown to be harmless.",
    NewDependency "new-dependency" Install Sensitive "Installs something that the project does not declare.",
    WriteOutside "write-outside" Write Sensitive "Changes a file outside the project.",
    UnknownPath "unknown-path" Unknown Sensitive "Changes a file whose path cannot be known before it runs.",
    RunOutside "run-outside" Run Sensitive "Runs code from outside the project.",
    SteerProgram "steer-program" Run Sensitive "Sets a variable or option that can change what a program runs or reaches.",
    PostLoopback "post-loopback" Network Sensitive "Sends a change to a server on this machine.",
    FetchUrl "fetch-url" Network Sensitive "Fetches an address on the internet.",
    EndProcess "end-process" System Sensitive "Ends a process or a service.",
    ChangeSystem "change-system" System Sensitive "Changes this machine's state or settings.",
    SkipChecks "skip-checks" Git Sensitive "Skips the repository's own checks.",
    PushBranch "push-branch" Remote Sensitive "Pushes a work branch.",
    PostRemote "post-remote" Remote Sensitive "Posts something that other people will see.",
    RunRemote "run-remote" Remote Sensitive "Runs a command on another machine or in a container.",
    LeaveSandbox "leave-sandbox" System Sensitive "Runs outside the agent's sandbox.",
    AgentAsks "agent-asks" Unknown Sensitive "The agent's own settings ask about this.",

    LoseWork "lose-work" Git Critical "Discards work that git may not be able to bring back.",
    DeleteForGood "delete-for-good" Delete Critical "Removes files or data that cannot be restored.",
    ReadSecret "read-secret" Secret Critical "Reads or prints a secret.",
    WriteSecret "write-secret" Secret Critical "Changes a file that holds secrets.",
    Elevate "elevate" System Critical "Runs with another user's rights.",
    PushDefault "push-default" Remote Critical "Pushes to the default branch.",
    ForcePush "force-push" Remote Critical "Can erase commits that other people rely on.",
    Publish "publish" Remote Critical "Merges, publishes or deploys.",
    ChangeRemote "change-remote" Remote Critical "Changes or deletes something on another system.",
    ChangeDatabase "change-database" Remote Critical "Changes a database.",
    SendData "send-data" Network Critical "Sends local data to another machine.",
    RunDownloaded "run-downloaded" Run Critical "Runs code from the internet.",
    TypeIntoTerminal "type-into-terminal" System Critical "Types into another terminal.",
    RunsLater "runs-later" Write Critical "Changes something that later runs with your rights.",
    GovernsAgent "governs-agent" Write Critical "Changes a file that governs an agent.",
    TooComplex "too-complex" Unknown Critical "Is too large or too deeply nested to analyse.",
    Unreadable "unreadable" Unknown Critical "Uses shell syntax that Sayso cannot read.",
    TouchesSayso "touches-sayso" System Critical "Tries to answer a request or to change Sayso, which an agent may never do.",
}
