//! Code for what the catalogue's data cannot say.

mod copy;
mod find;
mod git;
mod grep;
mod http;
mod patch;
mod python;
mod services;
mod text;

use super::invocation::Invocation;
use super::word::Word;
use super::{Walk, names};
use crate::Reason;
use crate::catalogue::Reader;
use crate::wildcard::listed;

impl Walk<'_> {
    /// Returns what the command prints, where the reader knows.
    pub(super) fn run_reader(&mut self, reader: Reader, call: &Invocation) -> Option<Word> {
        match reader {
            Reader::Basename => return text::basename(call),
            Reader::BucketCopy => return Some(self.bucket_copy(call)),
            Reader::Cat => return self.cat(call),
            Reader::Curl => return Some(self.curl(call)),
            Reader::Cut => return self.cut(call),
            Reader::Dirname => return text::dirname(call),
            Reader::Echo => return Some(text::echo(call.arguments())),
            Reader::Fd => return Some(self.fd(call)),
            Reader::Find => return Some(self.find(call)),
            Reader::GitRevParse => return self.git_rev_parse(call),
            Reader::Grep => return self.grep(call),
            Reader::Ls => return self.ls(call),
            Reader::Mktemp => return Some(self.mktemp(call)),
            Reader::Printf => return Some(text::printf(call.arguments())),
            Reader::Realpath => return self.realpath(call),
            Reader::Ripgrep => return self.ripgrep(call),
            Reader::Tee => return Some(self.tee(call)),
            Reader::Wget => return Some(self.wget(call)),
            Reader::Xargs => return Some(self.xargs(call)),
            Reader::AwsValues => self.aws_values(call),
            Reader::Chmod => self.chmod(call),
            Reader::Copy | Reader::Link | Reader::Move => self.copy(reader, call),
            Reader::Composer => self.composer(call),
            Reader::Dd => self.dd(call),
            Reader::Deno => self.deno(call),
            Reader::Env if call.rest.is_none() => self.note(Reason::ReadSecret),
            Reader::Env => {}
            Reader::DockerInspect => self.docker_inspect(call),
            Reader::GhApi => return Some(self.gh_api(call)),
            Reader::KubectlGet => self.kubectl_get(call),
            Reader::Lookup => self.lookup(call),
            Reader::PythonModule => self.python_module(call),
            Reader::PythonRun => self.python_run(call),
            Reader::GitCheckout => self.git_checkout(call),
            Reader::GitClone => self.git_clone(call),
            Reader::GitConfig => self.git_config(call),
            Reader::GitGrep => self.git_grep(call),
            Reader::GitPush => self.git_push(call),
            Reader::GitRemotes => self.git_remotes(call),
            Reader::GitWorktreeAdd => self.git_worktree_add(call),
            Reader::Just => self.just(call),
            Reader::Make => self.make(call),
            Reader::Mise => self.mise(call),
            Reader::Mkdir => self.mkdir(call),
            Reader::Npx => self.package_bin(call, true),
            Reader::OwnCode => self.own_code(call),
            Reader::OwnProgram => self.own_program(call),
            Reader::PackageBin => self.package_bin(call, false),
            Reader::PackageInstall if call.subcommand() == "pack" => self.package_pack(call),
            Reader::PackageInstall => self.package_install(),
            Reader::PackageScript => self.package_script(call),
            Reader::PackageScripts => self.package_scripts(call),
            Reader::Patch => self.patch(call),
            Reader::Rsync => self.rsync(call),
            Reader::Tar => self.tar(call),
            Reader::Taskfile => self.taskfile(call),
            Reader::Turbo => self.workspace_scripts(call),
            Reader::Unzip => self.unzip(call),
        }
        None
    }

    /// A package, a project or a class is named for what it does, as a script is.
    fn own_code(&mut self, call: &Invocation) {
        for code in call.values("--project").chain(call.operands.first()) {
            let is_chore = code.text.split('/').any(|step| listed("script scripts tools hack", step));
            match names::by_name(&code.text) {
                Some(reason) => self.does(reason),
                None if is_chore && names::is_doubtful(&code.text) => {
                    self.note_on(Reason::UnknownProgram, &code.text)
                }
                None => {}
            }
        }
        self.own_arguments(&call.operands);
    }

    fn own_program(&mut self, call: &Invocation) {
        let chosen: Vec<Word> = call.values("--bin --example -p --project").cloned().collect();
        for reason in chosen.iter().filter_map(|program| names::by_name(&program.text)) {
            self.does(reason);
        }
        self.own_arguments(&chosen);
        self.own_arguments(&call.operands);
    }
}
