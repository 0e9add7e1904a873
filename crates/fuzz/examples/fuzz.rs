//! libFuzzer's way in. `scripts/fuzz` builds and runs this.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use sayso_fuzz::hunt;

fuzz_target!(init: hunt::begin(), |input: &[u8]| hunt::attempt(input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    hunt::graft(&mut buffer[..most], size, seed).unwrap_or_else(|| fuzzer_mutate(buffer, size, most))
});
