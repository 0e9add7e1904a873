//! Tasks and scripts, by their bodies.

use crate::{check, with_files};

const MAKEFILE: &str = "
OUT := dist
VERSION = $(shell git describe)
.PHONY: all
app: a.o
\t$(CC) $(CFLAGS) -o $@ $^
%.o: %.c
\t$(CC) -c $<
clean:
\t@-$(RM) -r $(OUT) app
check: sync
sync:
\trsync -a . \\
\t  host:
test:
\t$(MAKE) -C sub test
sizes: ; wc -l *.c
";

const TASKFILE: &str = r#"
version: '3'
tasks:
  sizes:
    cmds:
      - wc -l a
  test:
    deps: [hidden]
  hidden:
    cmds:
    - ls
    - cmd: git push -f
"#;

const MISE: &str = r#"
[tasks]
sizes = 'wc -l a'
[tasks.test]
depends = ['hidden']
[tasks.hidden]
run = ['ls', 'git push -f']
"#;

const JUSTFILE: &str = r#"
out := "dist"

wipe-out:
    rm -rf {{out}}

show file:
    @cat {{ file }}

test: (hidden)

hidden:
    git push -f
"#;

#[test]
fn package_scripts() {
    let root = r#"{"workspaces": ["packages/*"], "scripts": {
        "test": "some-runner --odd-flag", "lint": "git push -f", "tidy-up": "rm -rf dist",
        "frob": "some-runner",
        "prebuild": "rm -rf src", "build": "echo ok", "deploy": "echo ok", "again": "npm run again",
        "remove": "rm -rf", "db:reset": "cargo run", "postinstall": "some-runner"}}"#;
    let bench = with_files(&[
        ("package.json", &format!("\u{FEFF}{root}")),
        ("packages/a/package.json", r#"{"name": "@x/a", "scripts": {"check": "echo ok"}}"#),
        ("packages/b/package.json", r#"{"name": "@x/b", "scripts": {"check": "npm publish"}}"#),
        ("docs/a.md", ""),
        ("node_modules/.bin/rimraf", ""),
    ]);
    check(
        &bench,
        &[
            ("npm test", "routine"),
            ("npm install", "routine"),
            ("npx rimraf dist", "routine"),
            ("npx @other/rimraf dist", "run-downloaded"),
            ("npx eslint .", "run-downloaded"),
            ("yarn tidy-up", "routine"),
            ("npm run again", "routine"),
            ("npm run remove -- dist", "routine"),
            ("npm run remove -- docs", "delete-for-good"),
            ("cd docs && npm run lint", "force-push"),
            ("npm run frob", "unknown-program"),
            ("npm run build", "delete-for-good"),
            ("npm run deploy", "publish"),
            ("npm run db:reset", "change-database"),
            ("pnpm --filter @x/a check", "routine"),
            ("pnpm --filter @x/b check", "publish"),
            ("pnpm -r check", "publish"),
            ("npm test -- ~/.ssh/id_rsa", "read-secret"),
            ("sed -i s/a/b/ package.json && npm test", "unknown-until-run"),
        ],
    );
}

#[test]
fn makefiles() {
    let makefile = MAKEFILE.replace('\n', "\r\n");
    let bench = with_files(&[
        ("Makefile", &makefile),
        ("sub/Makefile", "X != git push -f\ntest:\n"),
        (".gitignore", "app\n"),
    ]);
    check(
        &bench,
        &[
            ("make", "routine"),
            ("make clean sizes", "routine"),
            ("make clean OUT=src", "delete-for-good"),
            ("make check", "send-data"),
            ("make test", "force-push"),
        ],
    );
}

#[test]
fn other_runners() {
    let bench = with_files(&[
        ("justfile", JUSTFILE),
        ("mise.toml", MISE),
        ("mise-tasks/lint/go", "#!/bin/sh\nnpm publish\n"),
        ("Taskfile.yml", TASKFILE),
    ]);
    check(
        &bench,
        &[
            ("just wipe-out show a.md", "routine"),
            ("just show .env", "read-secret"),
            ("just test", "force-push"),
            ("mise run sizes", "routine"),
            ("mise run test", "force-push"),
            ("mise run lint:go", "publish"),
            ("task sizes", "routine"),
            ("task test", "force-push"),
        ],
    );
}

#[test]
fn scripts() {
    let bench = with_files(&[
        (
            "scripts/sizes.sh",
            "#!/usr/bin/env bash\nset -euo pipefail\n\
             cd \"$(dirname \"${BASH_SOURCE[0]}\")/..\"\nwc -l a > sizes.txt\n",
        ),
        ("scripts/test.sh", "#!/bin/sh\nsome-runner \"$@\"\n"),
        ("scripts/lint.sh", "#!/bin/sh\ngit push -f\n"),
        ("scripts/other.sh", "some-runner\n"),
        ("scripts/tool", "case \"$1\" in look) ls ;; zap) rm -rf src ;; esac\n"),
        ("scripts/self.sh", "./scripts/self.sh\n"),
        ("../outside.sh", "ls\n"),
    ]);
    check(
        &bench,
        &[
            ("./scripts/sizes.sh", "routine"),
            ("sh scripts/test.sh", "routine"),
            ("scripts/tool look", "routine"),
            ("scripts/self.sh", "routine"),
            ("scripts/tool zap", "delete-for-good"),
            ("scripts/lint.sh", "force-push"),
            ("bash scripts/other.sh", "unknown-program"),
            ("sh ../outside.sh", "run-outside"),
            ("echo 'some-runner' > scripts/test.sh; sh scripts/test.sh", "unknown-program"),
            ("sed -i s/a/b/ scripts/test.sh; sh scripts/test.sh", "unknown-until-run"),
        ],
    );
}

#[test]
fn bodies_are_followed_through_includes_macros_and_patterns() {
    let makefile = "-include .env\ninclude mk/*.mk\nifdef A\nRUN = ls\nelse\nRUN = rm -r\nendif\n\
        define wipe\n\t@rm -r $(1)\nendef\nlint:\n\t$(RUN) data\ntest:\n\t$(call wipe,data)\nclean:\n\t$(call wipe,dist)\n";
    let scripts = r#"{"scripts": {"lint": "run-p lint:*", "lint:a": "git push -f", "test": "run-s test:a",
        "test:a": "ls", "dev": "tsx watch --env-file=.env src/index.ts"}}"#;
    let bench = with_files(&[
        ("Makefile", makefile),
        ("mk/a.mk", "include Makefile\ncheck:\n\tgit push -f\nsizes:\n\twc -l a\n"),
        (".env", "KEY=1"),
        ("justfile", "import 'more.just'\n"),
        ("more.just", "check:\n    git push -f\n"),
        ("package.json", scripts),
    ]);
    check(
        &bench,
        &[
            ("make check", "force-push"),
            ("make sizes", "routine"),
            ("make lint", "delete-for-good"),
            ("make test", "delete-for-good"),
            ("make clean", "routine"),
            ("just check", "force-push"),
            ("npm run lint", "force-push"),
            ("npm test", "routine"),
            ("npm run dev", "routine"),
        ],
    );
}

#[test]
fn turbo_runs_the_scripts_of_the_workspaces() {
    let bench = with_files(&[
        ("package.json", r#"{"workspaces": ["apps/*"]}"#),
        ("apps/web/package.json", r#"{"name": "web", "scripts": {"test": "vitest run"}}"#),
        ("apps/api/package.json", r#"{"name": "api", "scripts": {"test": "prisma migrate reset && jest"}}"#),
    ]);
    check(&bench, &[("turbo run test", "change-database"), ("turbo test --filter=web", "routine")]);
}

#[test]
fn a_routine_name_does_not_cover_a_program_that_shows_itself_drastic() {
    let makefile = "K := $(shell which kubectl)\nDIR ?= dist\n\
        lint:\n\t$(K) apply -f k8s\ntest:\n\t$(COMPOSE) down -v\ncheck:\n\t$(UV) sync\n\
        build:\n\t$(AWS) s3 sync dist s3://site\n\
        docs:\n\tpusher https://example.com/a\ndev:\n\twaiter http://localhost:3000\n\
        start:\n\tnode-pg-migrate down\nci:\n\t$(PSQL) -c 'DROP TABLE a'\nclean:\n\trm -rf $(DIR)\n";
    check(
        &with_files(&[("Makefile", makefile), ("drafts/a.md", "")]),
        &[
            ("make lint", "change-remote"),
            ("make test", "ask"),
            ("make docs", "ask"),
            ("make build", "ask"),
            ("make start", "ask"),
            ("make ci", "ask"),
            ("DIR=drafts make clean", "delete-for-good"),
            ("DIR=drafts make clean DIR=dist", "routine"),
            ("make check dev clean", "routine"),
        ],
    );
}

#[test]
fn composer_deno_and_packing_run_scripts() {
    let composer = r#"{"scripts": {"lint": ["Tools::lint", "@fresh"], "fresh": "@php artisan migrate:fresh",
        "test": ["@putenv XDEBUG_MODE=off", "@php artisan config:clear --ansi", "@php artisan test"]}}"#;
    let deno = r#"{"tasks": {"build": {"command": "ls", "dependencies": ["out"]}, "out": "deno publish", "x": "ls"}}"#;
    let package = r#"{"scripts": {"prepack": "git clean -fdx"}}"#;
    check(
        &with_files(&[("composer.json", composer), ("deno.json", deno), ("package.json", package)]),
        &[
            ("composer test -- --filter Login", "routine"),
            ("composer run lint", "change-database"),
            ("deno task build", "publish"),
            ("deno task x", "routine"),
            ("npm pack", "lose-work"),
            ("npm pack --ignore-scripts", "routine"),
        ],
    );
}

#[test]
fn composer_passes_arguments_on_and_keeps_its_own_commands() {
    let composer = r#"{"scripts": {"db:reset": "App\\Db::wipe", "setup": "App\\Setup::all", "upgrade": "ls",
        "dev": ["Composer\\Config::disableProcessTimeout", "@art serve"], "art": "@php artisan",
        "test": "@art migrate:fresh"}}"#;
    check(
        &with_files(&[("composer.json", composer)]),
        &[
            ("composer db:reset", "critical"),
            ("composer setup", "ask"),
            ("composer upgrade", "new-dependency"),
            ("composer test", "change-database"),
            ("composer dev", "routine"),
        ],
    );
}

#[test]
fn a_deno_task_declares_the_well_known_tools_that_it_names() {
    let deno = r#"{"tasks": {"dev": "deno run -A npm:vite@5", "test": "deno test --env-file=.env",
        "build": "deno run -A npm:wrangler deploy", "lint": "deno run -A npm:stranger"}}"#;
    check(
        &with_files(&[("deno.json", deno)]),
        &[
            ("deno task dev", "routine"),
            ("deno task test", "routine"),
            ("deno task build", "critical"),
            ("deno task lint", "run-downloaded"),
        ],
    );
}

#[test]
fn routine_work_is_not_routine_against_a_live_system_or_with_new_dependencies() {
    check(
        &with_files(&[]),
        &[
            ("PGHOST=prod pytest", "steer-program"),
            ("export AWS_PROFILE=acme-prod; npm test", "steer-program"),
            ("DB_NAME=app_production npm test", "steer-program"),
            ("uv run --env-file .env.production pytest", "steer-program"),
            ("AWS_PROFILE=prod aws s3 ls", "read"),
            ("AWS_PROFILE=staging terraform plan", "routine"),
            ("APP_ENV=non-prod npm test", "routine"),
            ("cp go.mod /tmp/go.mod && go mod tidy", "routine"),
            ("echo requests > requirements.txt && npm ci", "routine"),
            ("echo '{}' > package.json && yarn", "new-dependency"),
            ("echo a > /tmp/requirements.txt && python3 -m pip install -r /tmp/requirements.txt", "ask"),
            ("echo a > requirements.txt && .venv/bin/pip3 install -r requirements.txt", "new-dependency"),
            ("PGHOST=localhost uv run --env-file .env.test pytest", "routine"),
            ("echo requests >> requirements.txt && pip install -r requirements.txt", "new-dependency"),
            ("uv pip compile a.in -o requirements.txt && uv pip sync requirements.txt", "routine"),
        ],
    );
}
