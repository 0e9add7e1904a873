//! The files that people edit, and transcripts.

use std::fs::File;

use super::{KIB, MIB, OfSize, nested};
use crate::support::{Home, POLICY};

const CHECK: &str = "check -- ls";
const DENY: &str = "[[rule]]\noutcome = 'deny'\n";

#[test]
fn a_file_is_read_up_to_its_limit() {
    // The file, how it starts, its limit, a command that reads it, and the cause.
    let rows = [
        (POLICY, "mode = 'normal' #", 4 * MIB, CHECK, "larger than 4096 KiB"),
        (".config/sayso/catalogue/a.toml", "#", 4 * MIB, CHECK, "larger than 4096 KiB"),
        ("project/.sayso.toml", "mode = 'safe' #", 64 * KIB, CHECK, "larger than 64 KiB"),
        (".config/sayso/config.toml", "deadline = 'never' #", 4 * MIB, "serve", "larger than 4 MiB"),
        ("project/a.toml", "mode = 'safe' #", 4 * MIB, "replay --policy a.toml", "larger than 4 MiB"),
        (".claude/settings.json", "]", 64 * MIB, "install claude --yes", "larger than 64 MiB"),
        (".claude.json", "]", 64 * MIB, "mcp wrap --yes", "larger than 64 MiB"),
        ("input", "", 16 * MIB, "check --json -", "16 MiB"),
    ];
    for (path, start, limit, line, cause) in rows {
        let home = Home::new();
        home.write("input", "");
        home.write(path, &(start.to_owned() + &" ".repeat(limit - start.len())));
        for size in [limit, limit + 1, 8 << 30] {
            // What this adds takes no room on the disk.
            File::options().write(true).open(home.path(path)).unwrap().set_len(size as u64).unwrap();
            let mut command = home.capped(line);
            command.stdin(File::open(home.path("input")).unwrap());
            let printed = home.printed(command);
            assert_eq!(printed.contains(cause), size > limit, "{path} of {size}: {printed:.300}");
        }
    }
}

#[test]
fn a_policy_loads_up_to_its_limits() {
    let patterns =
        |count| String::from_iter((0..count).map(|number| format!("{DENY}argument.a.regex = 'a{number}'\n")));
    let approvers = |count| format!("[[rule]]\noutcome = 'ask'\ntool = 'a'\napproval.count = {count}");
    // The file, a text of a size, the sizes that load and do not, and the cause.
    let rows: [(&str, OfSize, usize, [usize; 2], &str); 6] = [
        (POLICY, &patterns, 5000, [5001, 6000], "5000 patterns"),
        ("project/.sayso.toml", &patterns, 100, [101, 1000], "100 patterns"),
        (
            POLICY,
            &|depth| DENY.to_owned() + &nested("not = { ", "tool = 'a'", " }", depth),
            30,
            [41, 50_000],
            "nest",
        ),
        (
            POLICY,
            &|size| format!("{DENY}argument.a.regex = '{}'", "a".repeat(size)),
            2000,
            [2001, MIB],
            "2000 bytes",
        ),
        (
            POLICY,
            &|count| format!("{DENY}argument.a.regex = '\\w{{{count}}}'"),
            10,
            [100, 100_000],
            "too large",
        ),
        (POLICY, &approvers, 20, [21, 1_000_000], "20"),
    ];
    for (path, text, within, past, cause) in rows {
        for size in [within, past[0], past[1]] {
            let home = Home::new();
            home.write(path, &text(size));
            let printed = home.printed(home.capped(CHECK));
            let problem = printed.split_once(".toml:").map(|(_, problem)| problem.contains(cause));
            assert_eq!(problem, (size > within).then_some(true), "{cause} at {size}: {printed:.400}");
        }
    }
}

#[test]
fn a_transcripts_line_is_read_up_to_its_limit() {
    let home = Home::new();
    let call = |id: &str| {
        let block =
            serde_json::json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "ls"}});
        serde_json::json!({"type": "assistant", "sessionId": "s", "cwd": home.path("project"), "message": {"content": [block]}})
    };
    let padded = |size| format!("{}{}", call("b"), " ".repeat(size));
    let listing =
        |count| call("b").to_string().replace("\"ls\"", &format!("\"ls\",\"a\":[{}1]", "1,".repeat(count)));
    for (line, calls) in
        [(padded(32 * MIB - KIB), 3), (padded(32 * MIB), 2), (listing(262_000), 3), (listing(15_000_000), 2)]
    {
        home.write("project/a.jsonl", &format!("{}\n{line}\n{}\n", call("a"), call("c")));
        let printed = home.printed(home.capped("replay --json a.jsonl"));
        assert!(printed.contains(&format!("\"calls\":{calls},")), "{printed}");
    }
}
