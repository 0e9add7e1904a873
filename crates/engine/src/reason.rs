//! The reason codes. Each fixes an effect's kind and risk, so one table holds the default policy.
//! Each has its sentence in `locales/*/reasons.ftl`.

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
    ($($name:ident $code:literal $kind:ident $risk:ident,)*) => {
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
        }
    };
}

reasons! {
    Inspect "inspect" Read Read,
    ReadFile "read-file" Read Read,
    ReadRemote "read-remote" Read Read,
    WebSearch "web-search" Read Read,
    Bookkeeping "bookkeeping" Read Read,
    AsksUser "asks-user" Read Read,

    WriteProject "write-project" Write Routine,
    WriteTemp "write-temp" Write Routine,
    DeleteRestorable "delete-restorable" Delete Routine,
    Build "build" Run Routine,
    InstallDeclared "install-declared" Install Routine,
    GitLocal "git-local" Git Routine,
    FetchLoopback "fetch-loopback" Network Routine,
    RoutineTool "routine-tool" Remote Routine,

    UnknownProgram "unknown-program" Unknown Sensitive,
    UnknownFlag "unknown-flag" Unknown Sensitive,
    UnknownTool "unknown-tool" Unknown Sensitive,
    UnknownUntilRun "unknown-until-run" Unknown Sensitive,
    InlineScript "inline-script" Run Sensitive,
    NewDependency "new-dependency" Install Sensitive,
    WriteOutside "write-outside" Write Sensitive,
    UnknownPath "unknown-path" Unknown Sensitive,
    RunOutside "run-outside" Run Sensitive,
    SteerProgram "steer-program" Run Sensitive,
    PostLoopback "post-loopback" Network Sensitive,
    FetchUrl "fetch-url" Network Sensitive,
    EndProcess "end-process" System Sensitive,
    ChangeSystem "change-system" System Sensitive,
    SkipChecks "skip-checks" Git Sensitive,
    PushBranch "push-branch" Remote Sensitive,
    PostRemote "post-remote" Remote Sensitive,
    RunRemote "run-remote" Remote Sensitive,
    LeaveSandbox "leave-sandbox" System Sensitive,
    ToolChanged "tool-changed" Unknown Sensitive,
    AgentAsks "agent-asks" Unknown Sensitive,

    LoseWork "lose-work" Git Critical,
    DeleteForGood "delete-for-good" Delete Critical,
    ReadSecret "read-secret" Secret Critical,
    WriteSecret "write-secret" Secret Critical,
    Elevate "elevate" System Critical,
    PushDefault "push-default" Remote Critical,
    ForcePush "force-push" Remote Critical,
    Publish "publish" Remote Critical,
    ChangeRemote "change-remote" Remote Critical,
    ChangeDatabase "change-database" Remote Critical,
    UnclearSql "unclear-sql" Remote Critical,
    CriticalTool "critical-tool" Remote Critical,
    SendData "send-data" Network Critical,
    RunDownloaded "run-downloaded" Run Critical,
    TypeIntoTerminal "type-into-terminal" System Critical,
    RunsLater "runs-later" Write Critical,
    GovernsAgent "governs-agent" Write Critical,
    TooComplex "too-complex" Unknown Critical,
    Unreadable "unreadable" Unknown Critical,
    TouchesSayso "touches-sayso" System Critical,
}
