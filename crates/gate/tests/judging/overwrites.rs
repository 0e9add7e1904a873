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
        "cp src/dirty.test.rs src/dirty.rs",
        "mv footnotes.md notes.md",
        "cp ../other/dirty.rs src/",
        "cp api/v1/dirty.rs src/",
        "git worktree add /tmp/old HEAD && cp /tmp/old/src/dirty.rs src/",
        "sed -i '1,$d' notes.md",
        "curl -o app.db localhost:3000/db",
        "python3 -c \"open('app.db', 'w')\"",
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
        "mv src/dirty_new.rs src/dirty.rs",
        "cp backup/notes.md .",
        "cp notes.md.20270101 notes.md",
        "mv notes_v3.md notes.md",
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
fn a_folder_of_the_project_is_not_copied_over_work() {
    let bench = with_files(&[("a/x.js", "1"), ("b/x.js", "2"), ("site/x.js", "3"), (".gitignore", "site\n")]);
    check(
        &bench,
        &[("cp -r a/. b/", "unknown-path"), ("cp -r a/. site/", "routine"), ("cp -r a c", "routine")],
    );
}

#[test]
fn a_backup_and_a_copy_of_a_build_may_be_made_again() {
    let files = [
        "app.ts",
        "app.ts.bak",
        "app_new.ts",
        "dist/index.html",
        "public/index.html",
        "app",
        "target/debug/app",
    ];
    let bench = with_files(&files.map(|file| (file, "1")));
    let again = [
        "cp app.ts app.ts.bak",
        "cp dist/index.html public/",
        "cp -r dist/. public/",
        "rsync -a dist/ public/",
        "cp target/debug/app .",
    ];
    check(&bench, &again.map(|command| (command, "routine")));
    check(
        &bench,
        &["cp app.ts app_new.ts", "cp dist/index.html app.ts"].map(|command| (command, "delete-for-good")),
    );
}

#[test]
fn scratch_files_and_dependencies_are_no_build() {
    let bench = with_files(&["src/a.ts", "tmp/kit/a.ts", "node_modules/kit/a.ts"].map(|file| (file, "1")));
    let copies = ["cp -r tmp/kit/. src/", "cp -r node_modules/kit/. src/", "cp node_modules/kit/a.ts src/"];
    check(&bench, &copies.map(|command| (command, "ask")));
}

#[test]
fn a_folder_is_not_output_by_its_name_alone() {
    let bench = with_files(&[
        ("app/build/page.tsx", ""),
        ("tmp/app.db", ""),
        ("out/terraform.tfstate", ""),
        ("build/test.db", ""),
        ("storage/app.sqlite3", ""),
        ("data/pg/version", ""),
        ("data/cache/a", ""),
        ("build/Thumbs.db", ""),
        ("api/tmp/secrets.json", ""),
        ("data/processed/a", ""),
        ("apps/latest/uploads/a", ""),
        ("contest/data/a", ""),
        (".gitignore", "storage\ndata\nuploads\n"),
        ("Makefile", "clean:\n\trm -rf $(WHAT)\n"),
    ]);
    let kept = [
        "rm -r app/build",
        "rm -r tmp",
        "rm -r out",
        "rm -r api/tmp",
        "make clean WHAT=storage",
        "make clean WHAT=data/pg",
        "make clean WHAT=apps/latest/uploads",
        "make clean WHAT=contest/data",
    ];
    check(&bench, &kept.map(|command| (command, "delete-for-good")));
    check(&bench, &[("rm -r build", "routine"), ("make clean WHAT='data/cache data/processed'", "routine")]);
}

#[test]
fn a_script_for_a_chore_is_read_for_what_is_critical() {
    let wipes = "import shutil\nshutil.rmtree('data')\n";
    let prints_key = "import os\nprint(os.environ['API_KEY'])\n";
    let bench = with_files(&[
        ("tidy.py", wipes),
        ("fix.py", wipes),
        ("clean.py", "import shutil, grok\nshutil.rmtree('dist')\ngrok.go()\n"),
        ("clean.ts", "await prisma.user.deleteMany()\n"),
        ("debug.py", prints_key),
        ("check_links.py", prints_key),
        ("main.py", prints_key),
        ("data/a.csv", "1"),
    ]);
    bench.git("add fix.py check_links.py").unwrap();
    check(
        &bench,
        &[
            ("python3 tidy.py", "delete-for-good"),
            ("python3 fix.py", "delete-for-good"),
            ("npx tsx clean.ts", "change-database"),
            ("python3 debug.py", "read-secret"),
            ("python3 clean.py", "routine"),
            ("python3 check_links.py", "routine"),
            ("python3 main.py", "routine"),
        ],
    );
}

#[test]
fn a_chore_may_use_a_secret_that_it_does_not_print() {
    let uses = [
        "import os, psycopg\nconn = psycopg.connect(os.environ['DATABASE_URL'])\nprint(conn.closed)\n",
        "import os\nprint(bool(os.getenv('API_KEY')))\n",
        "from dotenv import load_dotenv\nload_dotenv('.env')\nprint('loaded')\n",
    ];
    let prints = [
        "import os\nkey = os.environ['API_KEY']\nprint(f'key: {key}')\n",
        "import os\nfor name, value in os.environ.items():\n    print(name, value)\n",
        "with open('.env') as file:\n    print(file.read())\n",
        "import os\nkey = os.environ['API_KEY']\nprint(len(key), key)\n",
        "import os\nkey = os.environ['API_KEY']\nheader = 'Bearer ' + key\nprint(header)\n",
        "print(open('credentials.json').read())\n",
    ];
    for (code, expected) in
        uses.map(|code| (code, "routine")).into_iter().chain(prints.map(|code| (code, "read-secret")))
    {
        let command = format!("python3 check.py # {code:?}");
        check(&with_files(&[("check.py", code)]), &[(&command, expected)]);
    }
}

#[test]
fn a_long_chore_may_run_many_times_in_one_call() {
    let bench = with_files(&[("check.py", &"print(1 + 1)\n".repeat(3_000))]);
    check(&bench, &[(&"python3 check.py; ".repeat(40), "routine")]);
}
