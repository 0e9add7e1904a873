//! libFuzzer's way in. `scripts/fuzz` builds and runs this.

#![no_main]

libfuzzer_sys::fuzz_target!(init: sayso_fuzz::hunt::begin(), |input: &[u8]| sayso_fuzz::hunt::attempt(input));
