//! `curl` and `wget`.

use crate::Reason;
use crate::analysis::Walk;
use crate::analysis::invocation::Invocation;
use crate::analysis::network::{Address, carries_local_data};
use crate::analysis::word::{Word, base_name};
use crate::wildcard::listed;

const CURL_DATA: &str = "-d --data-binary --data-raw --data-urlencode --json -F --form-string -T";

/// Services of which `gh api`, `npm view` and their like read the same pages.
const DEVELOPER_SERVICES: &str = "https://api.github.com/* https://raw.githubusercontent.com/* \
    https://registry.npmjs.org/* https://pypi.org/* https://crates.io/* https://index.crates.io/* \
    https://docs.rs/* https://pkg.go.dev/* https://rubygems.org/* https://repo1.maven.org/* \
    https://repo.maven.apache.org/* https://api.nuget.org/* https://hex.pm/* https://pub.dev/* \
    https://registry.terraform.io/*";

/// What a request does besides reading.
struct Request {
    sends: bool,
    /// A method that is not a read.
    changes: Option<String>,
}

fn changes<'w>(methods: impl Iterator<Item = &'w Word>) -> Option<String> {
    methods
        .map(|method| method.text.to_uppercase())
        .filter(|method| !listed("GET HEAD OPTIONS", method))
        .last()
}

fn file_name(url: &Word) -> Word {
    url.with(base_name(url.text.split(['?', '#']).next().unwrap_or_default()))
}

impl Walk<'_> {
    pub(super) fn curl(&mut self, call: &Invocation) -> Word {
        let mut attaches = false;
        for given in call.given(CURL_DATA).chain(call.given("-H -w -b")) {
            for value in &given.values {
                let named = value
                    .text
                    .split_once(['@', '<'])
                    .filter(|(start, _)| start.is_empty() || start.ends_with('='));
                if let Some((_, file)) = named.filter(|_| !given.flag.is_named("--data-raw")) {
                    self.read(&value.with(file.split(';').next().unwrap_or_default()));
                    attaches |= !given.flag.is_named("-w");
                }
            }
        }
        let request = Request {
            sends: attaches
                || call.has(CURL_DATA) && !call.has("-G")
                || call
                    .values(CURL_DATA)
                    .chain(call.values("-H -A -e -b"))
                    .any(|word| word.origin.local && word.is_open() || carries_local_data(word)),
            changes: changes(call.values("-X")).or(call.has("-T").then(|| "PUT".to_owned())),
        };
        let urls: Vec<&Word> = call.operands.iter().chain(call.values("--url")).collect();
        let mut files: Vec<Word> = call.values("-o").filter(|file| file.text != "-").cloned().collect();
        files.extend(urls.iter().filter(|_| call.has("-O")).map(|url| file_name(url)));
        self.request(&urls, &request, &files, call.values("--output-dir").last())
    }

    pub(super) fn wget(&mut self, call: &Invocation) -> Word {
        let request =
            Request { sends: call.has("--post-* --body-*"), changes: changes(call.values("--method")) };
        let urls: Vec<&Word> = call.operands.iter().collect();
        let files: Vec<Word> = match call.values("-O").last() {
            _ if call.has("--spider") => Vec::new(),
            Some(file) => Vec::from_iter((file.text != "-").then(|| file.clone())),
            None => urls.iter().map(|url| file_name(url)).collect(),
        };
        self.request(&urls, &request, &files, call.values("-P").last().filter(|_| !call.has("-O")))
    }

    fn request(&mut self, urls: &[&Word], request: &Request, files: &[Word], folder: Option<&Word>) -> Word {
        for url in urls {
            let only_shows = files.is_empty() && !request.sends && request.changes.is_none();
            if only_shows && !url.is_open() && !url.origin.local && listed(DEVELOPER_SERVICES, &url.text) {
                self.note_on(Reason::ReadRemote, &url.text);
                continue;
            }
            self.fetch(url);
            let reason = match self.address(&url.text) {
                _ if !request.sends && request.changes.is_none() => continue,
                Address::Sayso => Reason::TouchesSayso,
                Address::Loopback => Reason::PostLoopback,
                Address::Elsewhere if request.sends => Reason::SendData,
                Address::Elsewhere => Reason::ChangeRemote,
            };
            // Trust in posting to a site is none in deleting from it.
            match request
                .changes
                .as_ref()
                .filter(|method| reason == Reason::PostLoopback && *method != "POST")
            {
                Some(method) => self.note_on(reason, &format!("{method} {}", url.text)),
                None => self.note_on(reason, &url.text),
            }
        }
        for file in files {
            let path = folder.map_or(file.clone(), |folder| Word::join(&[folder.clone(), file.clone()], '/'));
            self.guard_database(&path);
            self.write_content(&path, Some(&Word::download()));
        }
        Word::download()
    }
}
