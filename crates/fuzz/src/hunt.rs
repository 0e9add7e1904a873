//! One run of the fuzzer, in the folders that `scripts/fuzz` has made. It goes on after a finding.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{env, panic};

use rustix::time::{ClockId, clock_gettime};

use crate::Dice;
use crate::mutate::{grafted, stretcher};
use crate::seeds::{self, Seeds};
use crate::targets::{TARGETS, Target};

/// Of processor time for all the laws of a target, in a build that is several times slower than a release.
const SLOW: Duration = Duration::from_secs(3);
/// Less time than that is a finding too, if it has grown much faster than the input.
const NOTICEABLE: Duration = Duration::from_millis(400);
/// Each is four times the last, and the last is just within the limit on a command.
const SIZES: [usize; 5] = [975, 3_900, 15_600, 62_400, 249_600];
/// How often a law is reported, since one fault breaks it in countless ways.
const MAX_REPORTS: usize = 40;
const MAX_SHRINKING: usize = 2000;

struct Hunt {
    target: &'static Target,
    findings: PathBuf,
    /// Holds the input at hand, which a stack overflow would otherwise take with it.
    current: File,
    /// The seeds, and the words that the parser's source names.
    donors: [Seeds; 2],
    /// What is stretched. Empty in a plain run.
    corpus: Seeds,
    reports: HashMap<String, usize>,
    saved: HashSet<Vec<u8>>,
}

static HUNT: LazyLock<Mutex<Hunt>> = LazyLock::new(|| Mutex::new(Hunt::new()));
/// The place and the words of the last panic.
static BROKEN: Mutex<Option<(String, String)>> = Mutex::new(None);

/// Adds the seeds to the corpus, before libFuzzer reads it.
pub fn begin() {
    let hunt = HUNT.lock().unwrap();
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        *BROKEN.lock().unwrap() = Some((place, panic.to_string()));
    }));
    // What is built on first use must not count as slow.
    hunt.donors[0].iter().take(100).for_each(|seed| drop(hunt.breaks(seed)));
}

pub fn attempt(input: &[u8]) {
    let mut hunt = HUNT.lock().unwrap();
    if hunt.corpus.is_empty() {
        hunt.attempt(input);
    } else {
        hunt.stretch(&mut Dice::of(input));
    }
}

/// Changes the first `size` bytes of `buffer`, and returns the new size. `None` leaves that to libFuzzer.
pub fn graft(buffer: &mut [u8], size: usize, seed: u32) -> Option<usize> {
    let (hunt, mut dice) = (HUNT.lock().unwrap(), Dice::of(&seed.to_le_bytes()));
    let donors = hunt.donors.get(dice.below(3))?;
    let changed = grafted(buffer.get(..size)?, dice.pick(donors).as_slice(), &mut dice);
    buffer.get_mut(..changed.len())?.copy_from_slice(&changed);
    Some(changed.len())
}

impl Hunt {
    fn new() -> Self {
        let name = env::var("FUZZ_TARGET").unwrap();
        let target = TARGETS.iter().find(|target| target.name == name).unwrap();
        let [corpus, findings] = ["corpus", "findings"].map(|folder| PathBuf::from(folder).join(&name));
        let seeds = (target.seeds)();
        for seed in &seeds {
            fs::write(corpus.join(format!("seed-{:x}", Dice::of(seed).below(usize::MAX))), seed).unwrap();
        }
        let stretches = env::var("FUZZ_MANNER").is_ok_and(|manner| manner == "stretched");
        let files = fs::read_dir(corpus).unwrap().filter(|_| stretches);
        Self {
            target,
            current: File::create(findings.join("current")).unwrap(),
            findings,
            donors: [seeds, seeds::words(target.source)],
            corpus: files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect(),
            reports: HashMap::new(),
            saved: HashSet::new(),
        }
    }

    /// Goes on to the next size if time grows too fast, and now and then anyway, to reach the end of the stack.
    fn stretch(&mut self, dice: &mut Dice) {
        let at_size = stretcher(dice.pick(&self.corpus).clone(), dice);
        let mut before = Duration::ZERO;
        for input in SIZES.map(at_size) {
            let taken = self.attempt(&input);
            let outgrows = taken > before * 6;
            if outgrows && !before.is_zero() && taken > NOTICEABLE {
                let words = format!("{before:?} became {taken:?}");
                return self.save(&format!("steep-{}ms", taken.as_millis()), &input, &words);
            } else if !outgrows && dice.below(4) > 0 {
                return;
            }
            before = taken;
        }
    }

    /// Returns the time that it took.
    fn attempt(&mut self, input: &[u8]) -> Duration {
        self.current.write_all_at(input, 0).and_then(|()| self.current.set_len(input.len() as u64)).unwrap();
        let start = processor_time();
        let broken = self.breaks(input);
        let taken = processor_time() - start;
        if taken > SLOW {
            self.save(&format!("slow-{}ms", taken.as_millis()), input, "too slow");
        }
        let Some((place, _)) = broken else { return taken };
        let reports = self.reports.entry(place.clone()).or_default();
        *reports += 1;
        if *reports <= MAX_REPORTS {
            let small = self.shrunk(input, &place);
            let (_, words) = self.breaks(&small).unwrap_or_default();
            self.save(place.rsplit('/').next().unwrap(), &small, &words);
        }
        taken
    }

    fn breaks(&self, input: &[u8]) -> Option<(String, String)> {
        panic::catch_unwind(|| (self.target.check)(input)).ok();
        BROKEN.lock().unwrap().take()
    }

    /// As little of `input` as still breaks the law at `place`.
    fn shrunk(&self, input: &[u8], place: &str) -> Vec<u8> {
        let (mut kept, mut tries, deadline) = (input.to_vec(), 0, processor_time() + SLOW);
        for size in (0..usize::BITS - input.len().leading_zeros()).rev().map(|power| 1 << power) {
            let mut start = 0;
            while start < kept.len() && tries < MAX_SHRINKING && processor_time() < deadline {
                let less = [&kept[..start], &kept[kept.len().min(start + size)..]].concat();
                tries += 1;
                match self.breaks(&less) {
                    Some((same, _)) if same == place => kept = less,
                    _ => start += size,
                }
            }
        }
        kept
    }

    fn save(&mut self, kind: &str, input: &[u8], words: &str) {
        if self.saved.insert(input.to_vec()) {
            let file = self.findings.join(format!("{kind}-{:x}", Dice::of(input).below(1 << 24)));
            fs::write(&file, input).unwrap();
            eprintln!("FOUND {}: {words:.1000}", file.display());
        }
    }
}

fn processor_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap()
}
