//! `python -m`, and `run` in the tools that keep a project's Python environment.

use crate::Reason;
use crate::analysis::invocation::Invocation;
use crate::analysis::word::Word;
use crate::analysis::{Walk, names};
use crate::catalogue::Role;
use crate::wildcard::listed;

/// Modules that do what the catalogue's program of the same name does.
const TOOLS: &str = "pytest unittest doctest coverage tox nox mypy pyright ruff black isort flake8 pylint \
    pyflakes pycodestyle bandit pip pipx uv poetry hatch twine venv virtualenv build json.tool http.server \
    py_compile compileall ast dis tokenize site sysconfig platform pydoc timeit cProfile zipfile mutmut behave interrogate \
    pipdeptree vulture celery uvicorn gunicorn flask streamlit alembic mkdocs yamllint playwright";

impl Walk<'_> {
    pub(super) fn python_module(&mut self, call: &Invocation) {
        let Some(module) = call.values("-m").next() else { return };
        let mut words = call.arguments().iter();
        // The name stands alone or ends the word of its flag.
        words.find(|word| word.text.ends_with(&module.text));
        self.run_module(module, words.as_slice());
    }

    fn run_module(&mut self, module: &Word, arguments: &[Word]) {
        let words = [std::slice::from_ref(module), arguments].concat();
        if module.text == "build" {
            self.does(Reason::Build);
            self.own_arguments(arguments);
        } else if listed(TOOLS, &module.text) {
            self.run_within(&words);
        } else if let Some(file) = self.module_file(module) {
            self.run_script(&[&[file], arguments].concat(), Some(Role::Python));
        } else {
            self.run_unknown(&words);
            if let Some(reason) = names::by_name(&module.text).filter(|reason| *reason != Reason::Build) {
                self.note_on(reason, &module.text);
            }
        }
    }

    /// The project's own file for a module.
    fn module_file(&self, module: &Word) -> Option<Word> {
        let path = module.known()?.replace('.', "/");
        let files =
            ["", "src/"].map(|root| [format!("{root}{path}.py"), format!("{root}{path}/__main__.py")]);
        let mut files = files.into_iter().flatten().map(Word::new);
        files.find(|file| self.real_path(file).is_some_and(|file| self.exists(&file)))
    }

    pub(super) fn python_run(&mut self, call: &Invocation) {
        let Some((program, arguments)) = call.operands.split_first() else { return };
        if program.text.contains("://") {
            self.note_on(Reason::RunDownloaded, &program.text);
        } else if call.has("-m") {
            self.run_module(program, arguments);
        } else if listed("*.py -", &program.text) {
            self.run_script(&call.operands, Some(Role::Python));
        } else if self.declares_script(&program.text) {
            self.does(names::by_name(&program.text).unwrap_or(Reason::Build));
            self.own_arguments(arguments);
        } else if program.text.contains(':') && !program.text.contains('/') {
            // `hatch run lint:all` names an environment and a task in it.
            self.task_by_name(program);
            self.own_arguments(arguments);
        } else {
            self.run_within(&call.operands);
        }
    }

    /// Whether `pyproject.toml` makes `name` one of the project's own programs.
    fn declares_script(&self, name: &str) -> bool {
        let file = self.real_path(&Word::new("pyproject.toml")).filter(|file| !self.changes.made(file));
        let settings = file.and_then(|file| self.facts.text(&file)?.parse::<toml::Table>().ok());
        let is_declared = settings.is_some_and(|settings| {
            let owners =
                [settings.get("project"), settings.get("tool").and_then(|tools| tools.get("poetry"))];
            owners
                .into_iter()
                .flatten()
                .any(|owner| owner.get("scripts").and_then(|all| all.get(name)).is_some())
        });
        is_declared && self.catalogue.program(name).is_none()
    }
}
