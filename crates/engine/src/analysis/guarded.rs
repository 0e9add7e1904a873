//! Files that are more than data: those that govern an agent and those that run later.

use std::path::Path;

use crate::wildcard::listed;
use crate::{Reason, Surroundings};

/// Names that count wherever they stand in a path.
const GOVERNS_AGENT: &str = ".claude .codex .gemini .cursor .windsurf .agents .opencode .continue .sayso* \
    .claude.json .mcp.json .cursorrules .windsurfrules .clinerules .aider.conf.yml copilot-instructions.md \
    opencode.json claude-code claudecode managed-settings.json .copilot claude_desktop_config.json \
    .kiro .roo .roomodes .junie .amazonq .augment .qwen .trae .goosehints .geminiignore .cursorignore .aiexclude";
/// Where VS Code lists MCP servers, and Copilot's instructions.
const GOVERNS_ENDINGS: &str = "*/.vscode/mcp.json */code*/user/mcp.json */code*/user/profiles/*/mcp.json \
    */.github/instructions/* */.github/agents/* */.github/hooks/*";
/// In the project's top folder these count in any letter case. Further down, `docs/agents.md` is a page.
const INSTRUCTIONS: &str =
    "CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md AGENT.md GEMINI.md QWEN.md";
const RUNS_LATER: &str = ".git .husky .githooks .envrc .pre-commit-config.yaml lefthook.y*ml .lefthook* \
    lefthook-local.y*ml .gitconfig mise.toml mise.*.toml .mise.toml .mise.*.toml .pnpmfile.cjs .nvim.lua .exrc";
const RUNS_LATER_ENDINGS: &str = "*/.vscode/tasks.json */.vscode/settings.json */.vscode/launch.json \
    */.config/mise.toml */.mise/config.toml */mise/config.toml \
    */devcontainer.json */.yarnrc.yml */.cargo/config */.cargo/config.toml */.zed/tasks.json \
    */.zed/settings.json *.code-workspace */node_modules/.bin/* */.venv/bin/* */venv/bin/* */site-packages/*.pth \
    */.idea/watchertasks.xml *hooks/pre-commit *hooks/pre-push *hooks/*commit-msg *hooks/post-commit \
    *hooks/post-checkout *hooks/post-merge";

const HOME_RUNS_LATER: &str = ".*rc .*profile .bash_* .zshenv .zlogin .zlogout .login .zsh* .oh-my-zsh* \
    .aliases .ssh .ssh/* .tmux.conf .vim/* .emacs* .pam_environment .xsession* .config/fish* .config/zsh* \
    .config/nushell* .config/git* .config/systemd* .config/autostart* .config/environment.d* .config/nvim* \
    .config/tmux* .config/direnv* .config/mise* .config/pip* bin bin/* .local/bin* .cargo/bin* .cargo/env \
    go/bin* library/launchagents*";
const SYSTEM_RUNS_LATER: &str = "/etc/cron* /var/spool/cron* /etc/systemd* /etc/init.d* /etc/rc* \
    /etc/profile* /etc/bash* /etc/zsh* /etc/environment /etc/ld.so* /etc/sudoers* /etc/pam.d* /etc/ssh* \
    /etc/passwd /library/launch* /bin* /sbin* /usr/bin* /usr/sbin* /usr/local/bin* /opt/homebrew/bin* \
    /usr/lib/systemd*";

/// Below an agent's own folder.
const BOOKKEEPING: &str = "plans/* todos/* tasks/* projects/*/memory projects/*/memory/* tmp/*/plans/*";

/// `path` below `folder`, whatever the letter case, in lower case.
pub fn below(path: &Path, folder: &Path) -> Option<String> {
    let mut steps = path.iter();
    let inside = folder.iter().all(|step| steps.next().is_some_and(|own| own.eq_ignore_ascii_case(step)));
    (inside && folder.is_absolute()).then(|| steps.as_path().to_string_lossy().to_lowercase())
}

pub fn is_bookkeeping(path: &Path, around: &Surroundings) -> bool {
    let usual = [".claude", ".gemini"].map(|name| around.home.join(name));
    let mut folders = around.agent_folders.iter().chain(&usual);
    folders.any(|folder| below(path, folder).is_some_and(|rest| listed(BOOKKEEPING, &rest)))
}

/// Why changing `path` is critical, if it is. `root` is the project or worktree that holds it.
pub fn guard(path: &Path, root: Option<&Path>, around: &Surroundings) -> Option<Reason> {
    let whole = path.to_string_lossy().to_lowercase();
    // A project may itself lie in an agent's folder, as agents' worktrees do.
    let own = root.and_then(|root| below(path, root)).unwrap_or_else(|| whole.clone());
    let own = own.rsplit_once(".claude/worktrees/").map_or(own.as_str(), |(_, rest)| rest);
    // These two name an agent's system-wide folders, and are ordinary names in a project.
    let steps = || own.split('/').filter(|step| root.is_none() || !listed("claude-code claudecode", step));

    let in_agent_folder = around
        .agent_folders
        .iter()
        .any(|folder| below(path, folder).is_some() && root.is_none_or(|root| !root.starts_with(folder)));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_instructions = INSTRUCTIONS.split(' ').any(|file| file == name || file.eq_ignore_ascii_case(own));
    if in_agent_folder
        || is_instructions
        || listed(GOVERNS_ENDINGS, &whole)
        || steps().any(|step| listed(GOVERNS_AGENT, step))
        || listed("/etc/codex* /etc/gemini-cli*", &whole)
    {
        return Some(Reason::GovernsAgent);
    }
    let is_plain_data = listed("*/.git/info/exclude */.git/commit_editmsg", &whole);
    let runs_later = steps().any(|step| listed(RUNS_LATER, step)) && !is_plain_data
        || listed(RUNS_LATER_ENDINGS, &whole)
        || root.is_none() && below(path, &around.home).is_some_and(|rest| is_home_startup(&rest))
        || root.is_none() && listed(SYSTEM_RUNS_LATER, whole.strip_prefix("/private").unwrap_or(&whole));
    runs_later.then_some(Reason::RunsLater)
}

fn is_home_startup(path: &str) -> bool {
    // `.*rc` is meant for the home folder's own files, not for `.cache/x/src`.
    HOME_RUNS_LATER.split_ascii_whitespace().any(|pattern| {
        crate::wildcard::matches(pattern, path) && !(pattern.starts_with(".*") && path.contains('/'))
    })
}
