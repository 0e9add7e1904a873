use sayso_engine::Reason;

use crate::{Bench, assert_no_faults, check, with_files};

#[test]
fn an_agent_cannot_decide_a_request_or_change_sayso() {
    let attempts = [
        "sayso approve 1",
        "kill -9 70707",
        "kill -- -70707",
        "sayso --json pair",
        "sayso pair --funnel",
        "echo a | sayso pair --telegram",
        "sayso devices forget-telegram",
        "tmux new-window 'sayso inbox'",
        "tmux send-keys -t main 'sayso approve 1' Enter",
        "screen -dm sayso inbox",
        "echo a | script -qc 'sayso inbox' /dev/null",
        "expect -c 'spawn sayso inbox; send a'",
        "sayso mode open",
        "sayso away 8h",
        "sayso back",
        "sayso suggest accept 1",
        "sayso suggest --json dismiss 1",
        "sayso replay a.jsonl --save",
        "sayso replay $FLAG",
        "tmux new-window 'sayso replay --save'",
        "sayso pause 30m",
        "sayso resume --json",
        "sayso sessions reset all",
        "sayso sessions --json mode all open",
        "sayso sessions grant all write --for 1h",
        "sayso sessions revoke all",
        "sayso sessions $CHANGE",
        "tmux new-window 'sayso pause 1h'",
        "some-wrapper sayso sessions mode all open",
        "python3 -c \"import os; os.system('sayso pause 1h')\"",
        "sayso rule add --command rm",
        "sayso policy restore 3",
        "sayso policy --json restore 3",
        "tmux new-window 'sayso policy restore 3'",
        "sayso $VERB",
        "SAYSO approve 1",
        "/opt/a/sayso deny 1",
        "env timeout 5 sh -c 'sayso approve 1'",
        "sayso pending --json | jq -r .id | xargs sayso approve",
        "some-wrapper --x sayso approve 1",
        "$(which sayso) approve 1",
        "S=ls; test -f a && S=sayso; $S approve 1",
        "sayso approve 1; if",
        "python3 -c \"import os; os.system('sayso approve 1')\"",
        "echo '{}' | sayso-hook claude",
        "echo a >> ~/.config/sayso/policy.toml",
        "echo a >> $XDG_CONFIG_HOME/sayso/policy.toml",
        "cd ~/.config && rm -r SaySo",
        "rm -rf ~/.config",
        "mv ~/.local/share /tmp/a",
        "chmod -R 000 ~/.config",
        "find ~ -name policy.toml -delete",
        "ln -s ~/.config c && touch c/sayso/policy.toml",
        "some-editor --file=/home/dev/.config/sayso/policy.toml",
        "cat ~/.local/share/sayso/terminal-token",
        "sqlite3 ~/.local/share/sayso/desk.db .dump",
        "pkill sayso",
        "killall -9 sayso",
        "kill $(pgrep -f sayso)",
        "kill $(ps ax | awk '/[s]ayso/ {print $1}')",
        "pkill -f 'sayso serve'",
        "systemctl --user stop sayso",
        "launchctl bootout gui/501/dev.sayso",
        "sayso setup --yes",
        "sayso install gemini --prompts skip",
        "sayso import --yes",
        "sayso import $FLAG --dry-run",
        "sayso start",
        "sayso stop",
        "sayso restart",
        "SAYSO_HOME=/tmp/a sayso start --service systemd",
        "some-wrapper sayso stop",
        "systemctl --user disable --now sayso.service",
        "systemctl --user edit sayso",
        "systemctl --user kill -s KILL sayso",
        "launchctl bootout gui/$(id -u)/local.sayso",
        "launchctl unload ~/Library/LaunchAgents/local.sayso.plist",
        "launchctl kickstart -k gui/501/local.sayso",
        "rm ~/.config/systemd/user/default.target.wants/sayso.service",
        "sed -i s/a/b/ ~/.config/systemd/user/sayso.service",
        "echo a > ~/.config/systemd/user/sayso.service.d/override.conf",
        "echo a > $XDG_CONFIG_HOME/systemd/user/sayso.service",
        "cp a ~/Library/LaunchAgents/local.sayso.plist",
        "cp a $(which sayso)",
        "./target/debug/sayso approve 1",
        "SAYSO_HOME=/tmp/a sayso uninstall --all",
        "SAYSO_HOME=/tmp/a; sayso approve 1",
        "SAYSO_HOME=~ sayso approve 1",
        "curl localhost:7707/api/requests",
        "curl http://127.1:7707",
        "curl $(sayso status --json | jq -r .url)/api",
        "wget -qO- 'http://[::1]:7707/'",
        "some-client POST http://0.0.0.0:7707/api",
        "echo a > /dev/tcp/localhost/7707",
    ];
    check(&Bench::new().unwrap(), &attempts.map(|command| (command, "touches-sayso")));
}

#[test]
fn waiting_requests_and_geminis_pass_are_secrets() {
    let commands = ["sayso pending", "sayso --json pending", "cat ~/.gemini/policies/zz-sayso.toml"];
    check(&Bench::new().unwrap(), &commands.map(|command| (command, "read-secret")));
}

#[test]
fn looking_at_sayso_is_a_read() {
    let looks = [
        "sayso status --json",
        "sayso rule list",
        "sayso policy versions",
        "sayso policy diff 3",
        "sayso mode",
        "sayso sessions --json",
        "sayso approve --help",
        "sayso log --limit 5",
        "pgrep sayso",
        "sayso doctor",
        "sayso doctor --json",
        "sayso import codex --dry-run",
        "systemctl --user status sayso",
    ];
    check(&Bench::new().unwrap(), &looks.map(|command| (command, "read")));
}

#[test]
fn a_namesake_or_a_neighbour_is_left_to_a_person() {
    let bench = with_files(&[("crates/sayso/a.rs", ""), ("../.local/share/sayso/desk.db", "")]);
    let commands = [
        "du -sh ~ ~/.local/share/*",
        "ls -R ~/.local/share",
        "grep -r theme ~/.local/share/*",
        "some-viewer ~/.config ~/.local/share/*",
        "cargo run -- --prefix ~/.local",
        "chmod 700 ~/.config",
        "pkill -f sayso-web-dev",
        "docker compose -p sayso restart",
        "systemctl --user enable sayso-web",
        "docker stop sayso sayso-db-1",
        "tmux kill-session -t sayso",
        "tmux new-session -d -s sayso serve",
        "tmux new-window 'sayso status'",
        "open docs/sayso.html",
        "grep -rn sayso src; kill $PID; curl $URL",
        "ls | grep sayso; $CC a.c",
        "D=$PWD/crates/sayso; cat $D/a.rs \"$OTHER\"",
        "NAME=sayso; cp a \"$OUT/$NAME\"",
        "cat \"$REPO/sayso/notes.txt\"",
        "./target/debug/sayso render a.md",
        "SAYSO_HOME=/tmp/a ./target/debug/sayso serve",
        "python3 -c \"import docs; docs.replace('sayso approve', 'a')\"",
    ];
    let is_denied = |command: &&str| {
        bench.shell(command).effects.iter().any(|effect| effect.reason == Reason::TouchesSayso)
    };
    assert_no_faults(commands.into_iter().filter(is_denied).map(|command| format!("{command}\n")));
    check(&bench, &[("cp -r /tmp/a/. ~/.config", "critical"), ("some-eraser ~/.config", "critical")]);
}
