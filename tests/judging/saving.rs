//! Every file that people edit, saved in the ways that they really save files.

use std::os::unix::fs::symlink;

use super::*;

struct Sample {
    path: &'static str,
    text: &'static str,
    /// What these print shows how the file was read.
    commands: &'static [&'static str],
    /// One of the things that they print for the clean file.
    shows: &'static str,
    /// Keys and fixed words that may be in another letter case. Other programs' files have none.
    any_case: &'static [&'static str],
    takes_comments: bool,
}

const RULE: &str = "[[rule]]\noutcome = \"deny\"\ncommand = [\"git status\"]\nwhy = \"Not in the café.\"\n";
const SERVERS: &str = "{\n\"mcpServers\": {\"db\": {\"command\": \"serve-db\", \"args\": [\"a\"]}}\n}\n";
const OWN: Sample = Sample {
    path: POLICY,
    text: RULE,
    commands: &["check -- 'git status'", "rule add ask frob", "rule list"],
    shows: "Not in the café.",
    any_case: &["[[rule]]", "outcome", "deny"],
    takes_comments: true,
};
const THEIRS: Sample = Sample { any_case: &[], ..OWN };

const SAMPLES: [Sample; 9] = [
    OWN,
    Sample { path: "project/.sayso.toml", commands: &["check -- 'git status'"], ..OWN },
    Sample {
        path: ".config/sayso/catalogue/mine.toml",
        text: "[frob]\ndoes = \"publish\"\nflags_first = true\nflags = \"-n\"\n\
               when = [{ flag = \"-n\", does = \"inspect\" }]\n",
        commands: &["check -- frob", "check -- 'frob -n'"],
        shows: "read · inspect",
        any_case: &["does", "publish", "inspect", "flags_first", "when"],
        ..OWN
    },
    // The address is refused only once all of the file has been read, so no daemon starts.
    Sample {
        path: ".config/sayso/config.toml",
        text: "listen = \"127.0.0.1:0\"\nask_in_chat = [\"db\"]\n[notify]\nwebhook_format = \"ntfy\"\nwebhook = \"x\"\n",
        commands: &["serve"],
        shows: "`webhook` should look like",
        any_case: &["listen", "ask_in_chat", "[notify]", "ntfy"],
        ..OWN
    },
    Sample {
        path: ".claude/settings.json",
        text: "{\n\"model\": \"opus\",\n\"permissions\": {\"deny\": [\"Bash(frob run:*)\"]}\n}\n",
        commands: &[
            "import claude --dry-run",
            "install claude --yes --root ../root",
            "uninstall claude --yes",
        ],
        shows: "has Sayso's hooks",
        takes_comments: false,
        ..THEIRS
    },
    Sample {
        path: ".codex/config.toml",
        text: "[mcp_servers.db]\ncommand = \"serve-db\"\nargs = [\"a\"]\n",
        commands: &[
            "install codex --yes --root ../root",
            "mcp wrap codex --yes --json",
            "uninstall --all --yes",
        ],
        shows: "-- serve-db a",
        ..THEIRS
    },
    Sample {
        path: ".gemini/settings.json",
        text: SERVERS,
        commands: &[
            "install gemini --yes --root ../root",
            "mcp wrap gemini --yes --json",
            "uninstall --all --yes",
        ],
        shows: "-- serve-db a",
        ..THEIRS
    },
    Sample {
        path: ".cursor/mcp.json",
        text: SERVERS,
        commands: &["mcp wrap cursor --yes --json", "mcp unwrap --yes --json"],
        shows: "-- serve-db a",
        ..THEIRS
    },
    Sample {
        path: "calls.jsonl",
        text: "{\"tool\": \"Bash\", \"input\": {\"command\": \"ls\"}}\n{\"tool\": \"Bash\", \"input\": {\"command\": \"frob\"}}\n",
        commands: &["replay --json ../calls.jsonl"],
        shows: "\"calls\":2,\"asked\":1",
        takes_comments: false,
        ..THEIRS
    },
];

impl Sample {
    /// All that the commands print. Another program's file must be as it was afterwards.
    fn read_from(&self, bytes: &[u8], is_linked: bool) -> String {
        let home = Home::new();
        home.write(self.path, "");
        if is_linked {
            fs::remove_file(home.path(self.path)).unwrap();
            symlink(home.path("dotfile"), home.path(self.path)).unwrap();
        }
        fs::write(home.path(self.path), bytes).unwrap();
        let outputs = self.commands.iter().map(|line| home.sayso(line).output().unwrap());
        let printed = outputs.flat_map(|output| [output.stdout, output.stderr].concat()).collect();
        assert_eq!(home.path(self.path).is_symlink(), is_linked, "{}", self.path);
        assert!(self.path == POLICY || fs::read(home.path(self.path)).unwrap() == bytes, "{}", self.path);
        String::from_utf8(printed).unwrap().replace(home.0.path().to_str().unwrap(), "~")
    }

    /// With a comment, trailing commas and other letter case, wherever its reader takes them.
    fn loosely_written(&self) -> String {
        let respell = |text: String, word: &&str| text.replace(word, &word.to_uppercase().replace('_', "-"));
        let text = self.any_case.iter().fold(self.text.to_owned(), respell);
        match self.takes_comments {
            false => text,
            true if self.path.ends_with(".toml") => format!("# Mine: “é”\n{}", text.replace("\"]", "\",]")),
            true => format!("// Mine: “é”\n{text}"),
        }
    }
}

#[test]
fn a_file_gives_the_same_result_however_it_is_saved() {
    for sample in SAMPLES {
        let clean = sample.read_from(sample.text.as_bytes(), false);
        assert!(clean.contains(sample.shows), "{}\n{clean}", sample.path);
        let from_windows = format!("\u{feff}{}", sample.text.trim_end().replace('\n', "\r\n"));
        // A project's policy must be a plain file.
        let is_linked = !sample.path.starts_with("project");
        for (text, is_linked) in [(from_windows, false), (sample.loosely_written(), is_linked)] {
            assert_eq!(sample.read_from(text.as_bytes(), is_linked), clean, "{}\n{text}", sample.path);
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_has_its_cause_named() {
    for sample in SAMPLES {
        let utf16 = format!("\u{feff}{}", sample.text).encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut cases = vec![(utf16, "UTF-8")];
        if !sample.path.ends_with(".jsonl") {
            cases
                .push((sample.text.replacen('"', "“", 1).replacen('"', "”", 1).into_bytes(), "curly quotes"));
        }
        if sample.path.ends_with(".toml") || sample.path.starts_with(".claude") {
            cases.push((sample.text.replacen(' ', "\u{a0}", 1).into_bytes(), "no-break space"));
        }
        for (bytes, cause) in cases {
            let printed = sample.read_from(&bytes, false);
            let name = sample.path.rsplit('/').next().unwrap();
            assert!(printed.contains(cause) && printed.contains(name), "{}: {cause}\n{printed}", sample.path);
        }
    }
}

#[test]
fn a_setting_in_two_spellings_is_refused() {
    let home = Home::new();
    home.write(".config/sayso/config.toml", "deadline = '1m'\nDeadline = '2m'\n[notify]\nwebhook = 'x'");
    home.refuses("serve", "is given twice");
}
