//! Draws maps. A cell holds the place of its character in a list, of which the first is the ground.

use super::patterns::{Grid, Pattern};
use super::rng::{Bias, Rng};

/// A mark that a map has at most this often is taken to be counted, as a start or an exit is.
const RARE: u64 = 3;
/// The shares of the cells that a mark may be scattered on, in hundredths.
const SHARES: [u64; 5] = [5, 15, 30, 50, 85];

#[derive(Clone, Copy)]
pub struct Alphabet {
    pub marks: u32,
    /// The mark that draws a wall.
    pub wall: Option<u32>,
}

/// What a map is made of.
struct Recipe {
    /// How likely each mark is on a cell.
    weights: Vec<u64>,
    /// Marks that go on last, on one cell each, so that a map can have exactly one start.
    lone: Vec<u32>,
}

impl Recipe {
    fn random(marks: u32, rng: &mut Rng) -> Self {
        let mut weights = vec![0; marks as usize];
        let mut lone = Vec::new();
        let any_mark = |rng: &mut Rng| rng.up_to(u64::from(marks) - 1) as usize;
        match rng.up_to(11) {
            0 => weights[0] = 1,
            1 => weights[any_mark(rng)] = 1,
            2 | 3 => (0..=rng.up_to(2)).for_each(|_| weights[any_mark(rng)] = 1),
            // Letters or digits often fill a map, and the first two marks then mean nothing.
            4 => {
                weights.fill(1);
                weights[..rng.up_to(2).min(u64::from(marks) - 1) as usize].fill(0);
            }
            _ => {
                for mark in 1..marks {
                    if rng.one_in(2) {
                        weights[mark as usize] = *rng.among(&SHARES);
                    } else {
                        lone.extend(std::iter::repeat_n(mark, *rng.among(&[0, 1, 1, 1, 3])));
                    }
                }
                weights[0] = 100u64.saturating_sub(weights.iter().sum()).max(10);
            }
        }
        Self { weights, lone }
    }

    /// The recipe of a map that has each mark this many times. A rare mark comes up exactly as
    /// often, and a common one on the same share of the cells.
    fn like(counts: &[u64], alphabet: Alphabet) -> Self {
        let mut weights = counts.to_vec();
        weights.resize(alphabet.marks as usize, 0);
        let has_background = weights[0] > 0 || weights.iter().any(|&count| count > 4 * RARE);
        let mut lone = Vec::new();
        for (mark, weight) in (0..).zip(&mut weights).skip(1) {
            if has_background && *weight <= RARE && Some(mark) != alphabet.wall {
                lone.extend(std::iter::repeat_n(mark, std::mem::take(weight) as usize));
            }
        }
        Self { weights, lone }
    }

    fn mark(&self, rng: &mut Rng) -> u32 {
        let total: u64 = self.weights.iter().sum();
        let mut left = rng.up_to(total.saturating_sub(1));
        for (mark, &weight) in (0..).zip(&self.weights) {
            if left < weight {
                return mark;
            }
            left -= weight;
        }
        0
    }
}

/// Draws the maps of one input, so that one can be the twin of the one before it.
#[derive(Default)]
pub struct MapMaker {
    /// How often each mark stands in a smaller map that was valid.
    pub guide: Option<Vec<u64>>,
    pub last: Vec<u32>,
}

impl MapMaker {
    /// `is_retry` says that chance has failed, so that a pattern is more likely to be needed.
    pub fn map(&mut self, grid: Grid, alphabet: Alphabet, is_retry: bool, rng: &mut Rng) -> &[u32] {
        let recipe = match &self.guide {
            Some(counts) => Recipe::like(counts, alphabet),
            None => Recipe::random(alphabet.marks, rng),
        };
        let ways = if is_retry { 2 } else { 4 };
        let could_be_twin = self.last.len() == grid.cells() as usize;
        if could_be_twin && rng.one_in(ways) {
            self.change_a_cell(alphabet, rng);
        } else if alphabet.marks == 1 || !rng.one_in(ways) {
            self.last = painted(grid, grid.irregular(), alphabet, &recipe, rng);
        } else {
            let pattern = if rng.one_in(2) {
                grid.corridors(rng)
            } else {
                grid.copies(rng)
            };
            self.last = painted(grid, pattern, alphabet, &recipe, rng);
        }
        &self.last
    }

    /// The cell mostly takes another of the map's own marks. Any other mark may be the one that it
    /// has, so two maps are sometimes equal.
    fn change_a_cell(&mut self, alphabet: Alphabet, rng: &mut Rng) {
        let bias = *rng.among(&[Bias::Any, Bias::Edges]);
        let cell = rng.draw(bias, 0, self.last.len() as u64 - 1) as usize;
        let mut others = self.last.clone();
        others.retain(|&mark| mark != self.last[cell]);
        self.last[cell] = if others.is_empty() || rng.one_in(4) {
            rng.up_to(u64::from(alphabet.marks) - 1) as u32
        } else {
            *rng.among(&others)
        };
    }
}

fn painted(
    grid: Grid,
    pattern: Pattern,
    alphabet: Alphabet,
    recipe: &Recipe,
    rng: &mut Rng,
) -> Vec<u32> {
    let mut lone = recipe.lone.clone();
    let mut cells: Vec<u32>;
    match pattern {
        Pattern::Copies(originals) | Pattern::Ranks(originals) => {
            let drawn: Vec<u32> = originals.iter().map(|_| recipe.mark(rng)).collect();
            cells = originals.iter().map(|&at| drawn[at as usize]).collect();
            for mark in lone {
                let bias = *rng.among(&[Bias::Any, Bias::Edges]);
                let [row, column] =
                    [grid.rows, grid.columns].map(|side| rng.draw(bias, 0, u64::from(side) - 1));
                cells[row as usize * grid.columns as usize + column as usize] = mark;
            }
        }
        Pattern::Corridors(open) => {
            let any_other = 1 + rng.up_to(u64::from(alphabet.marks) - 2) as u32;
            let wall = alphabet.wall.unwrap_or(any_other);
            cells = vec![wall; grid.cells() as usize];
            for &cell in &open {
                cells[cell as usize] = 0;
            }
            lone.retain(|&mark| mark != wall);
            let ends = [open[0], open[open.len() - 1]];
            for (number, mark) in lone.into_iter().enumerate() {
                let cell = ends.get(number).unwrap_or(rng.among(&open));
                cells[*cell as usize] = mark;
            }
        }
    }
    cells
}
