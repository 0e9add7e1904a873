//! Replacing files of which git has no copy.

use std::fs;

use crate::{Bench, check, with_files};

/// `clean.rs` is as committed, `dirty.rs` has changed, and the rest was never added.
fn at_work() -> Bench {
    let bench = with_files(&[("src/clean.rs", "a"), ("src/dirty.rs", "b"), ("docs/guide.md", "c")]);
    bench.git("add -A").unwrap();
    bench.git("commit -qm first").unwrap();
    for path in ["src/dirty.rs", "notes.md", "app.yml", "app.example.yml", "app.db", "run.log", ".env"] {
        fs::write(bench.project.join(path), "mine").unwrap();
    }
    bench
}

#[test]
fn emptying_a_file_or_putting_another_in_its_place_deletes_it() {
    let deletes = [
        ": > notes.md",
        "> src/dirty.rs",
        "echo '' > notes.md",
        "cat /dev/null > notes.md",
        "cp /dev/null notes.md",
        "tee notes.md < /dev/null",
        "date | tee app.db",
        "dd if=/dev/zero of=notes.md count=1",
        "sort notes.md > notes.md",
        "cat app.yml | yq . > app.yml",
        "mv src/clean.rs notes.md",
        "find . -name '*.md' -exec sh -c ': > \"$1\"' _ {} +",
        "git mv -f src/clean.rs src/dirty.rs",
        "ln -sf docs/guide.md notes.md",
        "cp app.example.yml app.yml",
    ];
    check(&at_work(), &deletes.map(|command| (command, "delete-for-good")));
}

#[test]
fn an_edit_passes_and_so_does_replacing_what_can_be_had_again() {
    let edits = [
        "echo new > notes.md",
        "cat > src/dirty.rs <<END\nnew\nEND",
        ": >> notes.md",
        ": > run.log",
        ": > src/clean.rs",
        "echo \"$(cat notes.md) more\" > notes.md",
        "sort notes.md > /tmp/sorted && mv /tmp/sorted notes.md",
        "cp src/dirty.rs.bak src/dirty.rs",
        "mv notes.md old.md && mv app.yml notes.md",
        "cp -n app.example.yml app.yml",
        "mv notes.md src/clean.rs",
        "git show HEAD:src/dirty.rs > /tmp/old.rs",
        "git diff > notes.md",
    ];
    check(&at_work(), &edits.map(|command| (command, "routine")));
}

#[test]
fn unpacking_over_work_asks() {
    check(
        &at_work(),
        &[
            ("git archive HEAD | tar -x", "lose-work"),
            ("git archive HEAD | gzip | tar xzf - -C src", "lose-work"),
            ("git show HEAD:src/dirty.rs | tee src/dirty.rs", "lose-work"),
            ("git cat-file -p HEAD:src/dirty.rs > /tmp/old.rs && cp /tmp/old.rs src/dirty.rs", "lose-work"),
            ("git diff -R | git apply", "lose-work"),
            ("tar -xzf backup.tgz", "unknown-path"),
            ("unzip -o backup.zip -d src", "unknown-path"),
            ("npx vite build --outDir src", "delete-for-good"),
            ("git add -f .", "read-secret"),
            ("git worktree add /tmp/old HEAD && cp -r /tmp/old/src .", "unknown-path"),
            ("jar xf a.jar", "unknown-path"),
            ("git archive HEAD | tar -x -C /tmp/copy", "routine"),
            ("tar -xzf a.tgz -C docs", "routine"),
            ("mkdir new && tar -xzf a.tgz -C new", "routine"),
            ("tar -xkf a.tar", "routine"),
            ("unzip a.zip", "routine"),
            ("npx vite build --outDir site", "routine"),
        ],
    );
}

#[test]
fn a_script_that_cleans_is_read_for_what_it_deletes() {
    let bench = with_files(&[
        ("tidy.py", "import shutil\nshutil.rmtree('data')\n"),
        ("clean.py", "import shutil, grok\nshutil.rmtree('dist')\ngrok.go()\n"),
        ("data/a.csv", "1"),
    ]);
    check(&bench, &[("python3 tidy.py", "delete-for-good"), ("python3 clean.py", "routine")]);
}
