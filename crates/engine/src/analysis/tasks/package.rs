//! The scripts and tools of a `package.json`, for npm, pnpm, yarn and bun.

use serde_json::Value;

use super::{Recipe, TaskFile};
use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::{Word, as_glob, base_name, past_dashes};
use crate::wildcard::{listed, matches};

/// Tools whose package is the well-known one of that name. Any other name could fetch a stranger's code.
const WELL_KNOWN: &str = "tsc tsx ts-node vue-tsc svelte-check eslint prettier biome oxlint stylelint \
    markdownlint markdownlint-cli2 cspell knip jest vitest mocha ava c8 nyc playwright cypress vite webpack \
    rollup esbuild tsup parcel next nuxt nuxi astro ng nest nx turbo lerna tailwindcss postcss typedoc \
    storybook prisma drizzle-kit rimraf npm-run-all cross-env concurrently nodemon expo react-native \
    wrangler vercel netlify firebase supabase cdk changeset pyright @biomejs/biome @playwright/test \
    @angular/cli @nestjs/cli madge jscpd publint size-limit openapi-typescript commitlint vitepress";

const WORKSPACE_FLAGS: &str = "--workspace --workspaces --filter --recursive";

fn program_of(package: &str) -> &str {
    match package {
        "@playwright/test" => "playwright",
        "@angular/cli" => "ng",
        "@nestjs/cli" => "nest",
        _ if package.starts_with('@') => base_name(package),
        _ => package,
    }
}

fn without_version(package: &str) -> (&str, Option<&str>) {
    match package.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() => (name, Some(version)),
        _ => (package, None),
    }
}

fn script(text: &str, name: &str) -> Option<Recipe> {
    let package: Value = serde_json::from_str(text).ok()?;
    let scripts = package.get("scripts")?;
    let body = scripts.get(name)?.as_str()?;
    let hooks =
        [format!("pre{name}"), format!("post{name}")].into_iter().filter(|hook| scripts.get(hook).is_some());
    Some(Recipe { commands: vec![super::with_arguments(body)], needs: hooks.collect(), folder: None })
}

fn script_names(text: &str) -> Vec<String> {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    package["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys().cloned()).collect()
}

impl Walk<'_> {
    pub(in crate::analysis) fn package_script(&mut self, call: &Invocation) {
        let manager = call.path[0].as_str();
        let words = match (call.subcommand(), call.operands.as_slice()) {
            ("workspace", [workspace, rest @ ..]) => {
                let start = [Word::new(manager), workspace.with(format!("--workspace={}", workspace.text))];
                return self.run_within(&[&start, rest].concat());
            }

            ("foreach", operands) => {
                return self
                    .run_within(&[&[Word::new(manager), Word::new("--workspace=*")], operands].concat());
            }
            ("" | "run" | "run-script", operands) => operands.to_vec(),
            (name, operands) => [&[Word::new(if name == "t" { "test" } else { name })], operands].concat(),
        };
        let Some((name, arguments)) = words.split_first() else {
            return if manager == "yarn" && call.path.len() == 1 {
                self.package_install()
            } else {
                self.note(Reason::Inspect)
            };
        };
        let arguments = past_dashes(arguments);
        let files = self.packages(call, call.has(WORKSPACE_FLAGS));
        let mut having = files
            .iter()
            .filter(|file| file.texts.iter().any(|text| script(text, &name.text).is_some()))
            .peekable();
        if having.peek().is_some() {
            let cwd = self.cwd.clone();
            for file in having {
                self.cwd = Some(file.folder.clone());
                self.run_target(Some(file), name, arguments, &script);
            }
            self.cwd = cwd;
        } else if name.text == "env" && manager != "bun" {
            // The built-in script of that name prints the environment.
            self.note(Reason::ReadSecret);
        } else if manager == "bun"
            && (name.text.contains('/') || listed("*.ts *.tsx *.js *.jsx *.mjs *.cjs", &name.text))
        {
            self.run_script(&words, None);
        } else if manager != "npm" && (listed(WELL_KNOWN, &name.text) || self.has_package_bin(&name.text)) {
            self.run_within(&words);
        } else if manager == "pnpm"
            && call.path.len() == 1
            && !files.is_empty()
            && self.catalogue.program(&name.text).is_some()
        {
            // pnpm takes any other word for a program.
            self.run_within(&words);
        } else {
            self.run_target(None, name, arguments, &script);
        }
    }

    /// `npm-run-all` and its like, whose operands are scripts or patterns of them, each with its arguments.
    pub(in crate::analysis) fn package_scripts(&mut self, call: &Invocation) {
        let file = self.task_file(&["package.json"], true);
        let known: Vec<String> =
            file.iter().flat_map(|file| &file.texts).flat_map(|text| script_names(text)).collect();
        for operand in &call.operands {
            let text = if operand.is_open() { operand.text.clone() } else { operand.shown() };
            let mut words = text.split_whitespace().filter(|word| *word != "--");
            let pattern = words.next().unwrap_or_default();
            let arguments: Vec<Word> = words.map(|word| operand.with(word)).collect();
            let matching = known.iter().map(String::as_str).filter(|name| matches(pattern, name));
            for name in matching.chain((!known.iter().any(|name| matches(pattern, name))).then_some(pattern))
            {
                self.run_target(file.as_ref(), &Word::new(name), &arguments, &script);
            }
        }
    }

    /// `turbo run` and `lerna run`, which start the script of that name in each workspace that has one.
    pub(in crate::analysis) fn workspace_scripts(&mut self, call: &Invocation) {
        let (files, cwd) = (self.packages(call, true), self.cwd.clone());
        let names = &call.operands[..call.dashes.unwrap_or(call.operands.len())];
        for (file, name) in files.iter().flat_map(|file| names.iter().map(move |name| (file, name))) {
            self.cwd = Some(file.folder.clone());
            self.run_task(file, &name.text, &[], &script, &mut Vec::new());
        }
        self.cwd = cwd;
    }

    /// Runs a command as the body of the part at hand.
    pub(in crate::analysis) fn run_within(&mut self, words: &[Word]) {
        let parent = std::mem::replace(&mut self.parent, self.part);
        self.run_program(words);
        self.parent = parent;
    }

    pub(in crate::analysis) fn package_install(&mut self) {
        self.does(Reason::InstallDeclared);
        self.run_package_hooks("install", &["preinstall", "install", "postinstall", "prepare"]);
    }

    pub(in crate::analysis) fn package_pack(&mut self, call: &Invocation) {
        // npm before 11 runs `prepare` whatever it is told.
        let hooks =
            if call.has("--ignore-scripts") { &["prepare"][..] } else { &["prepack", "prepare", "postpack"] };
        self.run_package_hooks("pack", hooks);
    }

    fn run_package_hooks(&mut self, work: &str, hooks: &[&str]) {
        let Some(file) = self.task_file(&["package.json"], true) else { return };
        let recipes = hooks.iter().flat_map(|name| file.texts.iter().filter_map(|text| script(text, name)));
        let commands: Vec<String> = recipes.flat_map(|recipe| recipe.commands).collect();
        self.step_runs_task(&file.path, work, &commands);
        self.run_named("build", file.is_untouched, &format!("{} {work}", file.path.display()), |walk| {
            walk.cwd = Some(file.folder.clone());
            commands.iter().for_each(|command| drop(walk.run_child_shell(&Word::new(command), &[])));
        });
    }

    /// `npx` and its like. One that `fetches` gets a missing tool from the registry.
    pub(in crate::analysis) fn package_bin(&mut self, call: &Invocation, fetches: bool) {
        let Some((tool, arguments)) = call.operands.split_first() else {
            return self.note(Reason::UnknownFlag);
        };
        let (name, version) = without_version(&tool.text);
        // Until the dependencies are installed, nothing shows whether a usual tool is among them.
        let is_presumed = listed(WELL_KNOWN, name) && !call.has("--yes") && !self.has_package_bin("");
        let is_here = version.is_none()
            && !call.has("--package")
            && (is_presumed
                || (listed(WELL_KNOWN, name) || !name.contains('/'))
                    && self.has_package_bin(program_of(name)));

        if fetches && !is_here && !call.has("--no-install") {
            self.note_on(Reason::RunDownloaded, &tool.text);
        }
        self.run_within(&[&[tool.with(program_of(name))], arguments].concat());
    }

    /// `npm:tool@version` and its arguments. A task that names a well-known tool is what declares it.
    pub(in crate::analysis) fn run_registry_tool(&mut self, words: &[Word]) {
        let (name, version) = without_version(words[0].text.trim_start_matches("npm:"));
        // After the version, a slash names another program of the package.
        if self.running.is_empty()
            || !listed(WELL_KNOWN, name)
            || version.is_some_and(|text| text.contains('/'))
        {
            self.note_on(Reason::RunDownloaded, &words[0].text);
        }
        self.run_within(&[&[words[0].with(program_of(name))], &words[1..]].concat());
    }

    /// With an empty name: whether any tool is installed.
    fn has_package_bin(&self, name: &str) -> bool {
        let Some(cwd) = self.cwd.as_deref().filter(|_| !name.contains('/') && !name.starts_with('.')) else {
            return false;
        };
        let mut folders = cwd.ancestors().take_while(|folder| self.root_of(folder).is_some());
        folders.any(|folder| self.facts.kind(&folder.join("node_modules/.bin").join(name)).is_some())
    }

    /// The `package.json` files whose scripts the command may run.
    fn packages(&mut self, call: &Invocation, in_workspaces: bool) -> Vec<TaskFile> {
        let mut files = Vec::from_iter(self.task_file(&["package.json"], true));
        let Some(root) = self.cwd.as_deref().and_then(|cwd| self.root_of(cwd)).map(std::path::Path::to_owned)
        else {
            return files;
        };
        if !in_workspaces {
            return files;
        }
        files.clear();
        let tops = [self.cwd.clone().unwrap_or_default(), root];
        let Some((top, patterns)) =
            tops.iter().map(|top| (top, self.workspaces(top))).find(|(_, all)| !all.is_empty())
        else {
            return files;
        };
        for pattern in
            patterns.iter().flat_map(|pattern| [pattern.replace("**", "*"), pattern.replace("**", "*/*")])
        {
            let word = Word::new(format!("{}/{}/package.json", top.display(), as_glob(&pattern)));
            for spot in self.spots(&word).unwrap_or_default() {
                if let Some(folder) = spot
                    .real
                    .parent()
                    .filter(|_| self.exists(&spot.real) && !files.iter().any(|file| file.path == spot.real))
                {
                    files.push(self.open_task_file(folder, &spot.real));
                }
            }
        }
        // A filter that is more than a name may select any of them.
        let filters: Vec<String> = call.values("--workspace --filter").map(Word::shown).collect();
        let is_named = |file: &TaskFile, filter: &String| {
            let package = file
                .texts
                .first()
                .and_then(|text| serde_json::from_str::<Value>(text).ok())
                .unwrap_or_default();
            let name = package["name"].as_str().unwrap_or_default();
            matches(filter, name)
                || base_name(name) == filter
                || file.folder.ends_with(filter.trim_start_matches("./"))
        };
        if filters.iter().all(|filter| files.iter().any(|file| is_named(file, filter))) && !filters.is_empty()
        {
            files.retain(|file| filters.iter().any(|filter| is_named(file, filter)));
        }
        files
    }

    /// The folder patterns of the workspaces that `top` declares.
    fn workspaces(&mut self, top: &std::path::Path) -> Vec<String> {
        if let Some(yaml) = self.facts.text(&top.join("pnpm-workspace.yaml")) {
            let items = yaml.lines().filter_map(|line| line.trim().strip_prefix("- "));
            return items.map(|item| item.trim_matches(['"', '\'', ' ']).to_owned()).collect();
        }
        let package = self
            .versions(&top.join("package.json"))
            .iter()
            .find_map(|version| serde_json::from_str::<Value>(&version.text).ok());
        let workspaces = &package.unwrap_or_default()["workspaces"];
        let patterns = workspaces.as_array().or(workspaces["packages"].as_array());
        patterns.into_iter().flatten().filter_map(|pattern| pattern.as_str().map(str::to_owned)).collect()
    }
}
