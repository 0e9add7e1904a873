//! Changes an input by whole words and signs, which keeps more of its grammar than changing bytes does.

use std::ops::Range;

use crate::Dice;

const MAX_WORDS: [usize; 5] = [1, 1, 3, 8, 40];

/// Where an input can be cut outside a word and a character.
struct Cuts(Vec<usize>);

impl Cuts {
    fn of(input: &[u8]) -> Self {
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let inner = (1..input.len()).filter(|at| !is_in_word(input[at - 1]) || !is_in_word(input[*at]));
        Self([0].into_iter().chain(inner).chain([input.len()]).collect())
    }

    /// A few words that begin at the byte `from` or later.
    fn piece(&self, from: usize, dice: &mut Dice) -> Range<usize> {
        let cuts = &self.0[self.0.partition_point(|cut| *cut < from)..];
        let (first, most) = (dice.below(cuts.len()), *dice.pick(&MAX_WORDS));
        cuts[first]..cuts[(first + 1 + dice.below(most)).min(cuts.len() - 1)]
    }
}

/// `input` with a piece of `donor` before one of its own, or in its place.
pub fn grafted(input: &[u8], donor: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (own, other) = (Cuts::of(input).piece(0, dice), Cuts::of(donor).piece(0, dice));
    [&input[..own.start], &donor[other], &input[*dice.pick(&[own.start, own.end])..]].concat()
}

/// Gives `input` at any size, by repeating one piece to make a long list, or two to nest it.
pub fn stretcher(input: Vec<u8>, dice: &mut Dice) -> impl Fn(usize) -> Vec<u8> + use<> {
    let cuts = Cuts::of(&input);
    let first = cuts.piece(0, dice);
    let second = if dice.below(2) == 0 { cuts.piece(first.end, dice) } else { first.end..first.end };
    move |size| {
        let times = size / (first.len() + second.len()).max(1);
        let [opening, closing] = [&first, &second].map(|piece| input[piece.clone()].repeat(times));
        [&input[..first.start], &opening, &input[first.end..second.start], &closing, &input[second.end..]]
            .concat()
    }
}
