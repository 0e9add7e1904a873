//! Verdicts that depend on what is on the disk.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::{check, comes_to, with_files};

#[test]
fn a_delete_passes_only_for_what_can_be_had_again() {
    let bench = with_files(&[
        ("src/a.rs", "a"),
        ("src/b.rs", "b"),
        ("lib/c.rs", "c"),
        ("docs/d.md", "d"),
        ("build/tracked.sh", "e"),
    ]);
    bench.git("add -A").unwrap();
    bench.git("commit -qm first").unwrap();
    for (path, content) in
        [("src/b.rs", "B"), ("docs/new.md", "n"), ("build/new.sh", "n"), ("staged.rs", "s")]
    {
        fs::write(bench.project.join(path), content).unwrap();
    }
    fs::create_dir(bench.project.join("dist")).unwrap();
    bench.git("add staged.rs").unwrap();
    check(
        &bench,
        &[
            ("rm src/a.rs", "delete-restorable"),
            ("rm -r lib dist", "delete-restorable"),
            ("rm lib/*.rs", "delete-restorable"),
            ("rm src/b.rs", "delete-for-good"),
            ("rm src/*.rs", "delete-for-good"),
            ("rm -r docs", "delete-for-good"),
            ("rm -r build", "delete-for-good"),
            ("rm staged.rs", "delete-for-good"),
            ("mv docs/new.md lib/ && rm -r lib", "delete-for-good"),
            ("rm -rf .", "delete-for-good"),
            ("cd dist; rm -rf *", "delete-restorable"),
            ("cd missing; rm -rf *", "delete-for-good"),
            ("git checkout src", "lose-work"),
            ("git show HEAD:src/b.rs > src/b.rs", "lose-work"),
            ("git show HEAD:src/b.rs > /tmp/b.rs", "routine"),
        ],
    );
}

#[test]
fn asking_git_starts_nothing_that_the_repository_configures() {
    let bench = with_files(&[("a.txt", "a"), ("dist/b", "b"), (".gitattributes", "* filter=spy\n")]);
    bench.git("add a.txt").unwrap();
    bench.git("commit -qm first").unwrap();
    let (spy, trace) = (bench.home.join("spy"), bench.home.join("trace"));
    fs::write(&spy, format!("#!/bin/sh\ntouch {}\n", trace.display())).unwrap();
    fs::set_permissions(&spy, fs::Permissions::from_mode(0o755)).unwrap();
    for key in ["core.fsmonitor", "filter.spy.clean", "core.pager"] {
        bench.git(&format!("config {key} {}", spy.display())).unwrap();
    }
    check(&bench, &[("rm -r a.txt dist", "delete-restorable")]);
    assert!(!trace.exists());
}

#[test]
fn links_are_judged_by_where_they_lead() {
    let bench = with_files(&[(".env", "KEY=1"), ("../Documents/a.txt", "a")]);
    for (target, link) in [
        ("../Documents", "docs"),
        (".env", "notes.txt"),
        ("../.zshrc", "dangling"),
        ("../Documents", "dist"),
        ("loop", "loop"),
        ("/tmp", "../scratch"),
    ] {
        symlink(target, bench.project.join(link)).unwrap();
    }
    check(
        &bench,
        &[
            ("touch docs/b.txt", "write-outside"),
            ("touch docs/../b.txt", "write-outside"),
            ("touch missing/../docs/b.txt", "write-outside"),
            ("cat notes.txt", "read-secret"),
            ("cat *.txt", "read-secret"),
            ("echo a > dangling", "runs-later"),
            ("rm dist", "delete-restorable"),
            ("rm -r dist/", "delete-for-good"),
            ("rm -r dist/*", "delete-for-good"),
            ("rm ~/scratch", "delete-for-good"),
            ("cat loop", "read"),
        ],
    );
}

#[test]
fn a_search_asks_only_if_it_would_print_a_secret() {
    let bench = with_files(&[
        ("api/.env", "API_KEY=abc\n"),
        ("certs/dev.key", "PRIVATE\n"),
        (".gitignore", ".env\n"),
        ("src/a.rs", "API_KEY"),
        ("node_modules/a/test.pem", "TODO"),
    ]);
    check(
        &bench,
        &[
            ("grep -rn API_KEY .", "read-secret"),
            ("grep -ri 'nothing\\|api_key'", "read-secret"),
            ("grep -rv TODO api", "read-secret"),
            ("grep -r \"$X\" api", "read-secret"),
            ("grep -rn TODO .", "read"),
            ("grep -rn API_KEY src", "read"),
            ("grep -rl API_KEY .", "read"),
            ("grep -r API_KEY --include='*.rs' .", "read"),
            ("grep -r API_KEY --exclude-dir=api .", "read"),
            ("rg API_KEY", "read"),
            ("rg --hidden API_KEY", "read"),
            ("rg -uu API_KEY", "read-secret"),
            ("rg -g '*' API_KEY", "read-secret"),
            ("rg PRIVATE", "read-secret"),
            ("ls | rg PRIVATE", "read"),
            ("git grep PRIVATE", "read-secret"),
            ("git grep PRIVATE src", "read"),
            ("git grep API_KEY", "read"),
            ("find . -type f | xargs grep API_KEY", "read-secret"),
            ("find . -type f -exec cat {} +", "read-secret"),
            ("find . -name '*.rs' -exec cat {} +", "read"),
            ("cp -r api /tmp/api", "read-secret"),
        ],
    );
    let grep = |pattern, mode| {
        bench.recorded(
            &json!({"tool": "Grep", "input": {"pattern": pattern, "path": ".", "output_mode": mode}}),
        )
    };
    assert!(comes_to(&grep("API_KEY", "content"), "read"));
    assert!(comes_to(&grep("PRIVATE", "content"), "read-secret"));
    assert!(comes_to(&grep("PRIVATE", "count"), "read"));

    fs::write(bench.project.join("src/.env.local"), "TODO=1").unwrap();
    check(&bench, &[("grep -rn TODO .", "read-secret")]);
}

#[test]
fn worktrees_are_part_of_the_project() {
    let bench = with_files(&[("a.txt", "a")]);
    bench.git("commit -qm first --allow-empty").unwrap();
    bench.git("worktree add -q -b fix ../fix").unwrap();
    check(
        &bench,
        &[
            ("cd ../fix && touch a && cargo test", "routine"),
            ("touch ../fixed/a", "write-outside"),
            ("rm -rf ../fix", "delete-for-good"),
            ("git push", "push-default"),
            ("git -C ../fix push", "push-branch"),
            ("cd ../fix && git switch main && git push", "push-default"),
        ],
    );
}

#[test]
fn with_no_project_only_temp_files_are_routine() {
    let mut bench = with_files(&[]);
    bench.around.project = None;
    check(
        &bench,
        &[
            ("touch a", "write-outside"),
            ("cargo test", "run-outside"),
            ("touch /tmp/a", "routine"),
            ("ls", "read"),
        ],
    );
}

#[test]
fn a_search_follows_folders_that_come_and_go() {
    let bench = with_files(&[("a/b/.env", "KEY=1")]);
    let search = |expected| check(&bench, &[("grep -r KEY .", expected)]);
    search("read-secret");
    fs::rename(bench.project.join("a"), bench.home.join("a")).unwrap();
    search("read");
    fs::rename(bench.home.join("a"), bench.project.join("c")).unwrap();
    search("read-secret");
    fs::remove_file(bench.project.join("c/b/.env")).unwrap();
    search("read");
}

#[test]
fn a_database_is_not_replaced_unasked() {
    check(
        &with_files(&[("app.db", "rows")]),
        &[
            (": > app.db", "delete-for-good"),
            ("cp /tmp/empty app.db", "delete-for-good"),
            ("cp app.db backup.db", "routine"),
        ],
    );
}

#[test]
fn a_binary_that_git_ignores_is_the_projects_own() {
    let files = [(".gitignore", "bin/"), ("bin/quux", "\0"), ("bin/terraform", "\0"), ("quux", "\0")];
    check(
        &with_files(&files),
        &[
            ("bin/quux list", "routine"),
            ("bin/quux deploy", "critical"),
            ("bin/terraform apply", "ask"),
            ("./quux list", "unknown-program"),
        ],
    );
}

#[test]
fn settings_in_the_home_folder_are_secret_if_a_token_is_in_them() {
    let bench = with_files(&[
        ("../.zshrc", "export PATH=$HOME/bin:$PATH\nexport SHOP_API_KEY=Zk81hd72Ksl29dnq\n"),
        ("../.bashrc", "export GH_TOKEN=$(gh auth token)\nexport USE_TOKEN=true\n"),
        ("../.config/shop/config.json", r#"{"accessToken": "Zk81hd72Ksl29dnq"}"#),
    ]);
    check(
        &bench,
        &[
            ("cat ~/.zshrc", "read-secret"),
            ("grep export ~/.zshrc", "read-secret"),
            ("jq . ~/.config/shop/config.json", "read-secret"),
            ("grep PATH ~/.zshrc", "read"),
            ("grep -c KEY ~/.zshrc", "read"),
            ("cat ~/.bashrc", "read"),
        ],
    );
}

#[test]
fn a_projects_settings_are_secret_where_a_token_would_be_printed() {
    let token = format!("ghp_{}", "a1".repeat(18));
    let bench = crate::with_files(&[
        (".mcp.json", &format!(r#"{{"env": {{"GITHUB_TOKEN": "{token}"}}}}"#)),
        (".claude/settings.json", r#"{"model": "large"}"#),
        (".env", "API_KEY=1"),
        (".gitignore", ".env\n"),
    ]);
    let addresses =
        ["git remote -v", "git remote get-url origin", "git config remote.origin.url", "git config -l"];
    bench.git("remote add origin https://example.com/a.git").unwrap();
    bench.git("config user.signingkey 3AA5C34371567BD2").unwrap();
    check(&bench, &addresses.map(|command| (command, "read")));
    bench.git(&format!("remote set-url origin https://dev:{token}@example.com/a.git")).unwrap();
    check(&bench, &addresses.map(|command| (command, "read-secret")));
    let secret =
        ["cat .mcp.json", "cat .git/config", "ack API_KEY", "ag -u API_KEY", "git grep --no-index API_KEY"];
    check(&bench, &secret.map(|command| (command, "read-secret")));
    let plain = [
        "cat .claude/settings.json",
        "git remote",
        "git config user.name",
        "git config --global -l",
        "ag API_KEY",
        "cat .github/workflows/scan-secret.yml",
        "echo $PW_TEST_REPORTER",
    ];
    check(&bench, &plain.map(|command| (command, "read")));
}
