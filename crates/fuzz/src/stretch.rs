//! Makes a small input long by repeating one or two pieces, which can nest it or make a long list of it.

use crate::Dice;

/// Around the sizes at which the readers begin to refuse.
const SIZES: [usize; 3] = [10_000, 40_000, 120_000];
const MAX_WORDS: [usize; 4] = [1, 3, 8, 40];

pub fn stretched(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let is_inside_word =
        |at: usize| input[at - 1].is_ascii_alphanumeric() && input[at].is_ascii_alphanumeric();
    let is_cut = |at: &usize| !is_inside_word(*at) && str::from_utf8(&input[..*at]).is_ok();
    let cuts = Vec::from_iter([0].into_iter().chain((1..input.len()).filter(is_cut)).chain([input.len()]));
    let mut piece = |from: usize| {
        let (start, most) = (from + dice.below(cuts.len() - from), *dice.pick(&MAX_WORDS));
        (start, (start + 1 + dice.below(most)).min(cuts.len() - 1))
    };
    let first = piece(0);
    let second = piece(first.1);
    let second = if dice.below(2) == 0 { second } else { (second.0, second.0) };
    let [a, b, c, d] = [first.0, first.1, second.0, second.1].map(|cut| cuts[cut]);
    let times = dice.pick(&SIZES) / (b - a + d - c).max(1);
    [&input[..a], &input[a..b].repeat(times), &input[b..c], &input[c..d].repeat(times), &input[d..]].concat()
}
