//! What the name of a task, a script or an unknown command says about it.

use super::word::Word;
use crate::Reason;
use crate::wildcard::{listed, says};

const SHIPS: &str = "deploy* redeploy undeploy publish* unpublish push upload* ship promote rollout";
const CHANGES_REMOTE: &str = "send delete destroy teardown terminate drop purge wipe nuke truncate provision";
/// Risky, unless the name says that it only builds or tests.
const RELEASES: &str = "release prerelease prod production staging";
const CHANGES_DATA: &str = "migrate migrator migration* seed* rollback reset restore backfill flush";
/// Beside a word for a database, these say the same.
const CHANGES_STORE: &str = "upgrade downgrade load import clear clean empty recreate redo revert undo fresh";
const STORES: &str = "db database migration migrations";
/// Neither routine nor known to be critical.
const DOUBTFUL: &str = "db database install uninstall setup sync apply remove rm prune kill stop down login \
    live secret* cloud remote data volumes global system revoke restart invalidate rotate notify tag bump \
    keys cleanup gh tunnel ngrok share submit chromatic";
const BUILDS: &str = "build compile bundle assemble package dist";
const CHECKS: &str = "test tests spec specs lint check checks verify validate typecheck vet";
const TOOLS: &str = "unittest e2e coverage bench benchmark* fuzz fmt format prettier eslint clippy mypy ruff \
    pytest jest vitest tsc tidy codegen docs storybook example examples demo nextest rustfmt rubocop rspec \
    phpunit phpstan stan psalm pint pest phpcs credo dialyzer ktlint detekt swiftlint swiftformat shellcheck \
    shfmt yamllint actionlint markdownlint tflint kubeconform typos miri cs linkcheck";
/// Routine as a whole name or as its last part, as in `cluster:status`, but not in `set-status`.
const LOOKS: &str = "status health logs diff plan doctor outdated tf-plan terraform-plan infra-plan";
/// Routine alone, but not in a name such as `fix-users` or `clean-accounts`.
const EVERYDAY: &str = "run all default ci unit integration smoke cov cover types type style fix analyze \
    analyse audit doc gen generate clean rebuild dev start serve server watch preview debug help list jar \
    classes main app cli index pre commit precommit prebuild postbuild pretest posttest local web api \
    client frontend backend ui proto mocks schema manifests quality autogen cache caches deps node modules \
    output artifacts temp tmp ios android html man";
/// These stay routine whatever follows a colon, as in `dev:admin`.
const MODES: &str = "dev start serve watch preview debug gen generate type types cov cover audit analyze doc \
    unit integration smoke";

/// The lower-case words of a name such as `db:reset`, `test_all` or `assembleRelease`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars().take(200) {
        spaced.extend((after_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        after_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// For a name that is critical whatever its body seems to do.
pub fn never_routine(name: &str) -> Option<Reason> {
    let words = words(name);
    let is_hook_name = words.windows(2).any(|pair| pair[0] == "pre" && pair[1] == "push");
    let is_release = says(&words, "release") && by_name(name) != Some(Reason::Build);
    (says(&words, SHIPS) && !is_hook_name || is_release).then_some(Reason::Publish)
}

/// `Build` for a routine name, a critical reason for a risky one, none for an unfamiliar one.
pub fn by_name(name: &str) -> Option<Reason> {
    let words = words(name);
    let leads = |list| words.first().is_some_and(|first| listed(list, first)) && !says(&words, "and then");
    let only_checks = leads(CHECKS) && !says(&words, "prod production staging live");
    let applies_infrastructure =
        says(&words, "tf terraform infra k8s helm pulumi") && says(&words, "apply up down sync upgrade");
    if says(&words, SHIPS) || says(&words, RELEASES) && !leads(BUILDS) && !only_checks {
        Some(Reason::Publish)
    } else if (says(&words, CHANGES_REMOTE) || applies_infrastructure) && !only_checks {
        Some(Reason::ChangeRemote)
    } else if (says(&words, CHANGES_DATA) || says(&words, STORES) && says(&words, CHANGES_STORE))
        && !only_checks
    {
        Some(Reason::ChangeDatabase)
    } else if says(&words, DOUBTFUL) && !only_checks {
        None
    } else {
        let is_work = |word: &String| [BUILDS, CHECKS, TOOLS].iter().any(|list| listed(list, word));
        let is_everyday = |word: &String| is_work(word) || listed(EVERYDAY, word);
        let is_routine = words.first().is_some_and(is_work)
            || words.last().is_some_and(is_work)
            || name.rsplit(':').next().is_some_and(|last| listed(LOOKS, last))
            || name.contains(':') && leads(MODES)
            || !words.is_empty() && words.iter().all(is_everyday);
        is_routine.then_some(Reason::Build)
    }
}

pub fn is_doubtful(name: &str) -> bool {
    by_name(name).is_none() && says(&words(name), DOUBTFUL)
}

/// Whether the words of a command say that it changes something remote. Prose and paths do not count.
pub fn say_remote_change(command: &[Word]) -> bool {
    let plain = command.iter().filter(|word| !word.text.contains([' ', '\n', '/', '.', '=']));
    plain.map(|word| (word, words(&word.text))).any(|(word, words)| {
        says(&words, SHIPS) || says(&words, CHANGES_REMOTE) || listed("POST PUT PATCH", &word.text)
    })
}

/// Whether the first words of a command say that it changes a database, as in `wp db reset`.
pub fn say_database_change(command: &[Word]) -> bool {
    let plain = command.iter().take(4).filter(|word| !word.text.contains([' ', '\n', '/', '.', '=']));
    let said: Vec<String> = plain.flat_map(|word| words(&word.text)).collect();
    says(&said, STORES)
        && (says(&said, CHANGES_STORE) || says(&said, "migrate seed rollback reset restore flush"))
}

/// Whether the words of an unknown command, as far as they are known, say that it does more than build or check.
pub fn say_drastic_work(command: &[Option<String>]) -> bool {
    const VERBS: &str = "apply down prune rm migrate rollback tunnel shipit";
    const SQL: &str = "drop?table* drop?database* drop?schema* delete?from* truncate?*";
    let mut plain = command.iter().take(4).flatten().filter(|word| !word.contains([' ', '/', '.', '=']));
    plain.any(|word| !word.starts_with('-') && words(word).last().is_some_and(|last| listed(VERBS, last)))
        || command.iter().flatten().any(|word| listed(SQL, &word.to_lowercase().replace(' ', "?")))
}

/// Whether the arguments of the project's own program, task or script aim it at something that matters.
pub fn risky_argument(name: &str, arguments: &[Word]) -> Option<Reason> {
    const DRASTIC: &str = "delete destroy purge wipe nuke drop rm";
    const LIVE: &str = "--prod --production prod production --*=prod --*=production";
    let leads = |list| words(name).first().is_some_and(|first| listed(list, first));
    // A test runner's words choose tests, and a build for production is still a build.
    let verbs = arguments.iter().take_while(|word| !word.text.starts_with('-') && !leads(CHECKS)).take(2);
    let by_verb = verbs
        .filter(|word| {
            !(word.text.contains([' ', '/', '.', '_']) || leads(BUILDS) && listed(RELEASES, &word.text))
        })
        .find_map(|word| by_name(&word.text).filter(|reason| *reason != Reason::Build));
    let is_drastic = |word: &Word| {
        let words = words(&word.text);
        !word.text.contains([' ', '/', '.', '_', '='])
            && !says(&words, "no skip")
            && (says(&words, DRASTIC) || says(&words, CHANGES_DATA) && says(&words, "db database data"))
    };
    let by_flag = arguments.iter().any(|word| {
        listed("--deploy --publish --push", &word.text)
            || !leads(BUILDS) && (listed(LIVE, &word.text) || !leads(CHECKS) && is_drastic(word))
    });
    by_verb.or(by_flag.then_some(Reason::ChangeRemote))
}

pub fn tool_says_remote_change(name: &str) -> bool {
    let words = words(name);
    !words.first().is_some_and(|first| listed("get list search read describe", first))
        && says(&words, "deploy publish merge delete destroy drop terminate purge")
}
