//! Which variables are harmless to set.

use std::path::{Path, PathBuf};

use super::network::Address;
use super::paths::{Place, tidy};
use super::word::{INHERITED, NAME, Word};
use super::{Walk, secrets};
use crate::Reason;
use crate::wildcard::listed;

/// These change only wording, logging or the kind of build, whatever their value.
const HARMLESS: &str = "CI TERM TZ LANG LANGUAGE LC_* COLUMNS LINES NO_COLOR *COLOR* DEBUG *_DEBUG VERBOSE \
    *LOG_LEVEL *LOGLEVEL RUST_LOG RUST_*BACKTRACE RUST_TEST_* RUST_MIN_STACK NODE_ENV NODE_NO_WARNINGS \
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONIOENCODING PYTHONUTF8 PYTHONFAULTHANDLER \
    GOOS GOARCH GOARM GOMAXPROCS GODEBUG GOEXPERIMENT GO111MODULE GOWORK CGO_ENABLED CARGO_INCREMENTAL \
    CARGO_TERM_* CARGO_BUILD_JOBS CARGO_PROFILE_* CARGO_NET_OFFLINE GIT_AUTHOR_* GIT_COMMITTER_* \
    GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_MERGE_AUTOEDIT GIT_LFS_SKIP_SMUDGE GH_REPO GH_FORCE_TTY \
    GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_DEFAULT_OUTPUT \
    TF_LOG TF_IN_AUTOMATION TF_INPUT TF_VAR_* DOCKER_BUILDKIT BUILDKIT_PROGRESS HOMEBREW_NO_* DOTNET_NOLOGO \
    *TELEMETRY* UV_NO_* UV_FROZEN UV_OFFLINE UV_LOCKED PIP_DISABLE_* PIP_NO_* PGPASSWORD PGUSER PGDATABASE \
    PGHOST PGPORT *_TIMEOUT *_JOBS *_THREADS *_WORKERS SESSION_ID *_SHA *_COMMIT *_DATE ANSIBLE_NOCOWS \
    ANSIBLE_STDOUT_CALLBACK DOCKER_DEFAULT_PLATFORM DOCKER_CLI_HINTS TF_WORKSPACE CARGO_BUILD_TARGET \
    AWS_EC2_METADATA_DISABLED DOTNET_ENVIRONMENT DOTNET_ROLL_FORWARD DOTNET_CLI_UI_LANGUAGE";

/// These hold a command.
const COMMANDS: &str = "*PAGER EDITOR VISUAL *_EDITOR BROWSER";

/// These hold paths, and are harmless while those lie in the project or a temp folder.
const FOLDERS: &str = "MYPYPATH VIRTUAL_ENV TMPDIR GOCACHE GOTMPDIR GOBIN \
    CARGO_TARGET_DIR *_CACHE_DIR *_CACHE XDG_CACHE_HOME COVERAGE_FILE GOPATH GOMODCACHE GRADLE_USER_HOME \
    BUNDLE_PATH TF_DATA_DIR DOTNET_CLI_HOME";
/// These hold paths of code that is loaded, and are harmless while that is the project's.
const CODE_FOLDERS: &str = "PYTHONPATH NODE_PATH CLASSPATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH BUNDLE_GEMFILE";

/// These name a file of credentials. They are harmless while that is a secret file, since changing one asks.
const CREDENTIALS: &str = "KUBECONFIG TALOSCONFIG SOPS_AGE_KEY_FILE AWS_*_FILE \
    GOOGLE_APPLICATION_CREDENTIALS";

/// These name an installed toolchain.
const TOOLCHAINS: &str = "JAVA_HOME GOROOT DOTNET_ROOT ANDROID_* DEVELOPER_DIR SDKROOT PKG_CONFIG_PATH";
const TOOLCHAIN_FOLDERS: &str = "/usr/* /opt/* /Library/* /Applications/* /nix/store/* ~/.sdkman/* ~/.dotnet \
    ~/Library/Android/* ~/Library/Java/* ~/Android/* ~/.jdks/*";

/// Values that only turn something on or off, or choose a usual compiler.
const SWITCHES: &str = "0 1 true false on off auto local stable nightly ignore error 3.* cc c++ gcc g++ \
    clang clang++ 1.* beta";
const SWITCHED: &str = "PYTHON* UV_* CARGO_* RUSTUP_TOOLCHAIN GOTOOLCHAIN GOPROXY DOTNET_* COREPACK_* YARN_* \
    BUN_* CC CXX";

/// These hold options, and are harmless while all of those are among `PLAIN_OPTIONS`.
const OPTIONS: &str = "NODE_OPTIONS RUSTFLAGS RUSTDOCFLAGS GOFLAGS CFLAGS CXXFLAGS JAVA_OPTS MAVEN_OPTS \
    GRADLE_OPTS PYTEST_ADDOPTS PYTHONWARNINGS *SAN_OPTIONS RUSTC_WRAPPER RUBYOPT MAKEFLAGS MIRIFLAGS";
const PLAIN_OPTIONS: &str = "--max-old-space-size=* --max_old_space_size=* --experimental-vm-modules \
    --no-warnings --no-deprecation --trace-* --enable-source-maps --openssl-legacy-provider -D -Dwarnings -A \
    -Awarnings warnings -mod=* -count=* -tags=* -buildvcs=* -race -v -O0 -O1 -O2 -O3 -Os -g -Wall -Wextra \
    -Werror -std=* -fsanitize=* -Xmx* -Xms* -Xss* -C --cfg target-cpu=* target-feature=* opt-level=* \
    debuginfo=* -Ctarget-* -Copt-level=* -Cdebuginfo=* *instrument-coverage -q -x -s ignore:* error:* \
    detect_* halt_on_* abort_on_* print_stacktrace=* -W -Dunused* -Aunused* unused* dead_code deprecated \
    missing_docs clippy::* rustdoc::* --cfg=* docsrs tokio_unstable loom sccache -W0 -W:* -w -j* \
    -Zmiri-disable-* -Zmiri-ignore-* -Zmiri-strict-* -Zmiri-tree-* -Zsanitizer=* -Aunknown_lints";

/// Names that shells, loaders and common tools obey. The user's shell may already export them.
const OBEYED: &str = "PATH HOME SHELL ENV CDPATH FPATH ZDOTDIR GLOBIGNORE PS4 PROMPT_COMMAND SHELLOPTS \
    NULLCMD READNULLCMD BASH* LD_* DYLD_* GIT_* GH_* SSH_* XDG_* NODE_* NPM_* YARN_* PNPM_* BUN_* COREPACK_* \
    PYTHON* PIP_* UV_* PERL* RUBY* GEM_* BUNDLE_* CARGO_* RUSTC* RUSTUP_* RUSTDOC GOPROXY GOROOT GOTOOLCHAIN \
    GOSUMDB GOENV GONOSUM* GOINSECURE JAVA_* _JAVA_* JDK_* DOTNET_* MAKE* DOCKER_* KUBECONFIG AWS_* TF_* \
    CURL_* SSL_* LESS* RIPGREP_* SAYSO_* CLAUDE_* CODEX_* GEMINI_* *_PROXY CC CXX LD AR CPP";

/// Endings of names that, by convention, hold something to run or to load.
const OBEYED_ENDINGS: &str = "*PATH *HOME *OPTS *OPT *OPTIONS *FLAGS *ARGS *CMD *COMMAND *PROGRAM *SHELL \
    *EXEC* *WRAPPER *RUNNER *ASKPASS *PRELOAD *CONFIG *RC *HOOK* *PLUGIN* *REGISTRY *_RSH *_BIN *_BINARY *_DIFF";

const LIVE: &str = "prod production Production staging Staging live *.prod *.production *.staging *_prod \
    *_production *_staging *-prod *-production *-staging";
/// These choose a system. Looking at a live one is harmless, and running the project's code against it is not.
const CHOOSERS: [&str; 3] = ["AWS_PROFILE", "PGHOST", "PGDATABASE"];
/// What these do that is routine only compares a system with its description.
const PLANNERS: &str = "terraform tofu terragrunt cdk pulumi";
const SKIPS_CHECKS: &str = "HUSKY HUSKY_SKIP_HOOKS SKIP LEFTHOOK LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE";

const SYSTEM_PROGRAMS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /usr/local/*/bin \
    /usr/lib/*/bin /usr/libexec /opt/*/bin /opt/homebrew/sbin /snap/bin /nix/*/bin \
    /run/current-system/sw/bin /home/linuxbrew/*/bin /Library/*/bin /Applications/*/bin";
const HOME_PROGRAMS: &str = "bin go/bin .local/bin .cargo/bin .bun/bin .deno/bin .volta/bin .nvm/*/bin \
    .dotnet .dotnet/tools .nix-profile/bin .asdf/shims .pyenv/shims .pyenv/*/bin .rbenv/shims .rustup/*/bin \
    .sdkman/*/bin .local/share/mise/shims .local/share/mise/*/bin .local/share/pnpm .docker/bin .rd/bin \
    .orbstack/bin .krew/bin .pulumi/bin google-cloud-sdk/bin miniconda3/bin \
    Library/Android/sdk/platform-tools Android/Sdk/platform-tools flutter/bin .pub-cache/bin .ghcup/bin \
    .foundry/bin";
const PROJECT_PROGRAMS: &str = "*/node_modules/.bin */.venv/bin */venv/bin */env/bin */vendor/bin";

fn is_live(name: &str) -> bool {
    listed(LIVE, name) && !listed("*non-prod* *non_prod*", name)
}

impl Walk<'_> {
    /// A variable that only the shell sees, unless it was exported before the call.
    pub(super) fn judge_shell_variable(&mut self, name: &str, value: &Word) {
        let is_obeyed = [OBEYED, COMMANDS, OPTIONS].iter().any(|list| listed(list, name));
        // Scripts name their own variables `GIT_ROOT` or `NODE_VERSION`, and those are not exported.
        let is_exported_often = !listed("GIT_* GH_* NODE_* PYTHON* CARGO_* DOCKER_* BUN_* MAKE* ENV", name)
            || listed("GIT_SSH* GIT_DIR GIT_CONFIG* *PAGER *EDITOR *OPTIONS *PATH *_HOST *HOME", name);
        if is_obeyed && is_exported_often || listed("*_proxy npm_config_*", name) {
            self.judge_exported(name, value);
        }
    }

    pub(super) fn judge_exported(&mut self, name: &str, value: &Word) {
        let name = name.to_ascii_uppercase();
        self.apart(|walk| {
            if listed(COMMANDS, &name) {
                walk.run_helper(value);
            } else if listed(SKIPS_CHECKS, &name) {
                walk.note_on(Reason::SkipChecks, &name);
            } else if !walk.is_harmless_setting(&name, value) {
                walk.note_on(Reason::SteerProgram, &name);
            }
        });
    }

    /// Before the project's code runs.
    pub(super) fn guard_live_system(&mut self) {
        let chooses_live =
            |name: &&str| self.shell.exported_value_of(name).is_some_and(|value| is_live(&value.text));
        if let Some(name) =
            CHOOSERS.into_iter().find(chooses_live).filter(|_| !listed(PLANNERS, self.program()))
        {
            self.note_on(Reason::SteerProgram, name);
        }
    }

    /// Before a program that does more than read takes its environment from `file`.
    pub(super) fn guard_live_settings(&mut self, file: &Word) {
        if is_live(file.text.trim_end_matches(".local")) {
            self.note_on(Reason::SteerProgram, &file.text);
        }
    }

    /// A pager or an editor, which another program starts.
    pub(super) fn run_helper(&mut self, command: &Word) {
        if !command.text.is_empty() && !listed("cat true : less more false", &command.text) {
            self.note_on(Reason::SteerProgram, &command.text);
            self.run_child_shell(command, &[]);
        }
    }

    /// A file of credentials, which can name a program that fetches them.
    pub(super) fn log_in_with(&mut self, file: &Word) {
        self.load(file);
        if file.text.chars().ne([INHERITED]) && !self.is_guarded_login(file) {
            self.note_on(Reason::SteerProgram, &file.text);
        }
    }

    fn is_guarded_login(&self, file: &Word) -> bool {
        self.real_path(file).is_some_and(|path| secrets::is_secret(&path, &self.around.home))
    }

    fn is_harmless_setting(&self, name: &str, value: &Word) -> bool {
        let is_near = |path: &str| {
            self.real_path(&value.with(path)).is_some_and(|path| self.place(&path) != Place::Outside)
        };
        let is_given = |path: &&str| {
            path.chars().eq([INHERITED])
                || value.with(*path).is_installed() && (name == "PATH" || listed(TOOLCHAINS, name))
        };
        let mut paths = value.text.split(':').filter(|path| !is_given(path));
        if name == "PATH" {
            paths.all(|path| {
                self.absolute(&value.with(path)).is_some_and(|path| self.is_program_folder(&path))
            })
        } else if listed(HARMLESS, name) {
            true
        } else if listed(CODE_FOLDERS, name) {
            let is_own =
                |path: PathBuf| self.place(&path) == Place::Project && !self.changes.is_downloaded(&path);
            paths.all(|path| self.real_path(&value.with(path)).is_some_and(is_own))
        } else if listed(FOLDERS, name) {
            paths.all(is_near)
        } else if listed(CREDENTIALS, name) {
            paths.all(|path| self.is_guarded_login(&value.with(path)))
        } else if listed(TOOLCHAINS, name) {
            let spelled = |path: PathBuf| {
                tidy(&path).to_string_lossy().replacen(&*self.around.home.to_string_lossy(), "~", 1)
            };
            paths.all(|path| {
                self.absolute(&value.with(path)).is_some_and(|path| listed(TOOLCHAIN_FOLDERS, &spelled(path)))
            })
        } else if listed(SWITCHED, name)
            && listed(SWITCHES, &value.text)
            && !value.text.contains('/')
            && !listed(OBEYED_ENDINGS, name)
        {
            true
        } else if listed("*_PATH *_CONFIG *_HOME", name) && !listed(OBEYED, name) {
            paths.all(is_near)
        } else if listed(OPTIONS, name) {
            let is_word =
                |option: &str| option.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let is_plain =
                |option: &str| is_word(option) || listed(PLAIN_OPTIONS, option) && !option.contains('/');
            !value.is_open() && value.text.split_whitespace().all(is_plain)
        } else if listed(OBEYED, name) && !listed("ENV GH_TOKEN GEMINI_API_KEY", name)
            || listed(OBEYED_ENDINGS, name)
        {
            false
        } else if value.text.contains("://") {
            self.address(&value.text) == Address::Loopback || value.text.starts_with("sqlite:")
        } else if value.text.contains('/') {
            is_near(&value.text)
        } else {
            // What is left is the application's own setting. It is harmless unless it aims at a live system.
            let is_plain =
                |letter: char| letter.is_alphanumeric() || letter == NAME || " _-.,:+@=*".contains(letter);
            let names_a_host = listed("*HOST *HOSTNAME *SERVER *ENDPOINT *ADDR", name);
            // A key is harmless to hand on. A database's address chooses the system.
            (value.text.chars().all(is_plain)
                || value.origin.secret && !listed("*_URL *_URI *DSN *CONNECTION*", name))
                && !is_live(&value.text)
                && (!names_a_host || self.address(&value.text) == Address::Loopback)
        }
    }

    /// Whether a program in this folder is what its name says: the folders that installers use.
    pub(super) fn is_program_folder(&self, folder: &Path) -> bool {
        let folder = tidy(folder);
        let text = folder.to_string_lossy();
        if listed(PROJECT_PROGRAMS, &text) {
            return self.place(&self.resolve(&folder)) == Place::Project;
        }
        match folder.strip_prefix(&self.around.home) {
            Ok(rest) => listed(HOME_PROGRAMS, &rest.to_string_lossy()),
            Err(_) => listed(SYSTEM_PROGRAMS, &text),
        }
    }
}
