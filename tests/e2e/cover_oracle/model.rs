//! What a case's statement should print, worked out from the manual by trying every layout. A set
//! of cells is a mask.

use super::case::{Case, Cell, FACINGS, Goal, NAMES, Piece, cells};

/// A piece, and what it does on the board.
struct Effect {
    piece: Piece,
    stands: u32,
    reaches: u32,
    /// The cells that it gives the level asked for.
    lights: u32,
    /// The sum of its first and last cell.
    twice_centre: Cell,
}

pub struct Model<'a> {
    case: &'a Case,
    old: Vec<Effect>,
    /// Every piece that could be added, in reading order.
    options: Vec<Effect>,
    targets: Vec<u32>,
    left_out: usize,
}

fn distance(a: Cell, b: Cell) -> i32 {
    (0..3).map(|axis| (a[axis] - b[axis]).abs()).sum()
}

fn mask(case: &Case, holds: impl Fn(Cell) -> bool) -> u32 {
    (0..)
        .zip(cells(case.size))
        .filter(|&(_, cell)| holds(cell))
        .map(|(bit, _)| 1 << bit)
        .sum()
}

fn has_solid(case: &Case, cell: Cell) -> bool {
    case.old
        .iter()
        .any(|&piece| case.kinds[piece.kind].solid && case.footprint(piece).contains(&cell))
}

fn effect(case: &Case, piece: Piece) -> Effect {
    let own = case.footprint(piece);
    let blocks =
        |cell: Cell| !own.contains(&cell) && (case.walls.contains(&cell) || has_solid(case, cell));
    let lit = |steps: i32| {
        let mut lit = if steps < 0 { Vec::new() } else { own.clone() };
        for _ in 0..steps {
            let is_next =
                |&cell: &Cell| lit.iter().any(|&from| distance(from, cell) <= 1) && !blocks(cell);
            lit = cells(case.size).into_iter().filter(is_next).collect();
        }
        mask(case, |cell| lit.contains(&cell))
    };
    let [rows, columns] = FACINGS[piece.facing].1;
    let ahead =
        |from: Cell, steps: i32| [from[0], from[1] + steps * rows, from[2] + steps * columns];
    let from_any = |reaches: &dyn Fn(Cell, Cell) -> bool| {
        mask(case, |cell| own.iter().any(|&from| reaches(from, cell)))
    };
    let (reaches, lights) = match case.kinds[piece.kind].shape {
        None => (0, 0),
        Some(0) => (from_any(&|from, cell| distance(from, cell) <= 1), 0),
        Some(1) => (
            from_any(&|from, cell| {
                !own.contains(&cell) && (0..3).all(|axis| (from[axis] - cell[axis]).abs() <= 1)
            }),
            0,
        ),
        Some(2) => (
            from_any(&|from, cell| {
                cell == ahead(from, 1) || (cell == ahead(from, 2) && !blocks(ahead(from, 1)))
            }),
            0,
        ),
        Some(light) => (
            lit(light as i32 - 2),
            lit(light as i32 - 1 - case.level.unwrap_or(1)),
        ),
    };
    let twice_centre = std::array::from_fn(|axis| own[0][axis] + own[own.len() - 1][axis]);
    Effect {
        piece,
        stands: mask(case, |cell| own.contains(&cell)),
        reaches,
        lights,
        twice_centre,
    }
}

impl<'a> Model<'a> {
    pub fn new(case: &'a Case) -> Self {
        let old: Vec<Effect> = case.old.iter().map(|&piece| effect(case, piece)).collect();
        let is_site = |cell: &Cell| {
            case.sites.contains(cell)
                && case.walls.contains(cell) == case.replacing
                && !case.is_occupied(*cell)
        };
        let mut options = Vec::new();
        for (corner, kind) in cells(case.size)
            .into_iter()
            .flat_map(|corner| (0..case.listed).map(move |kind| (corner, kind)))
        {
            let pieces = (0..if case.any_facing { 4 } else { 1 }).map(|facing| Piece {
                kind,
                corner,
                facing,
            });
            options.extend(
                pieces
                    .filter(|&piece| case.footprint(piece).iter().all(is_site))
                    .map(|piece| effect(case, piece)),
            );
        }
        let counts = |cell: Cell| {
            case.region.contains(&cell)
                && !case.walls.contains(&cell)
                && !(case.level.is_some() && has_solid(case, cell))
        };
        let region = mask(case, counts);
        let targets: Vec<u32> = match case.goal {
            Goal::Pack => Vec::new(),
            _ if case.targets_pieces => old
                .iter()
                .map(|piece| piece.stands)
                .filter(|stands| stands & region != 0)
                .collect(),
            _ => (0..32)
                .map(|bit| 1 << bit)
                .filter(|cell| cell & region != 0)
                .collect(),
        };
        let mut model = Self {
            case,
            old,
            options,
            targets: Vec::new(),
            left_out: 0,
        };
        let is_possible = |&target: &u32| {
            let sites = model
                .options
                .chunk_by(|a, b| (a.piece.corner, a.piece.kind) == (b.piece.corner, b.piece.kind));
            let worth = |option: &&Effect| {
                (
                    model.is_done(target, &[option]),
                    option.reaches & target != 0,
                    option.lights & target != 0,
                )
            };
            let best_facings: Vec<&Effect> = sites
                .filter_map(|facings| facings.iter().max_by_key(worth))
                .collect();
            !case.where_possible || model.is_done(target, &best_facings)
        };
        model.targets = targets.iter().copied().filter(is_possible).collect();
        model.left_out = targets.len() - model.targets.len();
        model
    }

    fn is_listed(&self, effect: &Effect) -> bool {
        effect.piece.kind < self.case.listed
    }

    fn is_done(&self, target: u32, new: &[&Effect]) -> bool {
        let all = || self.old.iter().chain(new.iter().copied());
        let listed = || all().filter(|effect| self.is_listed(effect));
        match (self.case.times, self.case.level) {
            (None, None) => listed().any(|effect| (effect.stands | effect.reaches) & target != 0),
            (times, level) => {
                listed()
                    .filter(|effect| effect.reaches & target != 0)
                    .count()
                    >= times.unwrap_or(0)
                    && (level.is_none() || all().any(|effect| effect.lights & target != 0))
            }
        }
    }

    fn can_join(&self, option: &Effect, new: &[&Effect]) -> bool {
        let is_reached = |other: &Effect| {
            option.reaches & other.stands != 0 || other.reaches & option.stands != 0
        };
        let mut listed = self
            .old
            .iter()
            .filter(|old| self.is_listed(old))
            .chain(new.iter().copied());
        new.iter().all(|other| other.stands & option.stands == 0)
            && !(self.case.apart && listed.any(is_reached))
    }

    fn is_one_network(&self, new: &[&Effect]) -> bool {
        let wired = self.old.iter().chain(new.iter().copied());
        let mut rest: Vec<_> = wired
            .filter_map(|effect| {
                Some((
                    effect.twice_centre,
                    self.case.kinds[effect.piece.kind].links?,
                ))
            })
            .collect();
        let mut front = Vec::from_iter(rest.pop());
        while let Some((centre, range)) = front.pop() {
            let squared = |other: Cell| {
                (0..3)
                    .map(|axis| (centre[axis] - other[axis]).pow(2))
                    .sum::<i32>()
            };
            front.extend(rest.extract_if(.., |&mut (other, own)| {
                squared(other) <= range.min(own).pow(2)
            }));
        }
        rest.is_empty()
    }

    /// What a layout loses, and its cells off the preferred region, unless it does not do the job.
    fn score(&self, new: &[&Effect], preferred: u32) -> Option<(i64, u32)> {
        let mut undone = self
            .targets
            .iter()
            .filter(|&&target| !self.is_done(target, new));
        let loss = match self.case.goal {
            Goal::All
                if undone.next().is_some() || (self.case.linked && !self.is_one_network(new)) =>
            {
                return None;
            }
            Goal::All => new
                .iter()
                .map(|effect| self.case.kinds[effect.piece.kind].cost as i64)
                .sum(),
            Goal::Most(most) => (new.len() <= most).then(|| undone.count() as i64)?,
            Goal::Pack => -(new.len() as i64),
        };
        Some((
            loss,
            new.iter()
                .map(|effect| (effect.stands & !preferred).count_ones())
                .sum(),
        ))
    }

    fn preferred(&self) -> u32 {
        self.case.preferred.as_ref().map_or(u32::MAX, |preferred| {
            mask(self.case, |cell| preferred.contains(&cell))
        })
    }

    fn best_score<'e>(
        &'e self,
        new: &mut Vec<&'e Effect>,
        first: usize,
        preferred: u32,
    ) -> Option<(i64, u32)> {
        let mut best = self.score(new, preferred);
        // More pieces only add to the cost of a cover, or pass the quota.
        if (self.case.goal == Goal::All && best.is_some())
            || self.case.goal == Goal::Most(new.len())
        {
            return best;
        }
        for (at, option) in self.options.iter().enumerate().skip(first) {
            if self.can_join(option, new) {
                new.push(option);
                best = best
                    .into_iter()
                    .chain(self.best_score(new, at + 1, preferred))
                    .min();
                new.pop();
            }
        }
        best
    }

    fn lines(&self, (loss, off): (i64, u32)) -> Vec<String> {
        let mut lines = Vec::from_iter(
            (self.left_out > 0).then(|| format!("# {} out of reach", self.left_out)),
        );
        let cells = if off == 1 { "cell" } else { "cells" };
        lines.extend(
            self.case
                .preferred
                .as_ref()
                .map(|_| format!("# {off} {cells} off the preferred, optimal")),
        );
        lines.push(match self.case.goal {
            Goal::All => format!("# cost {loss}, optimal"),
            Goal::Most(_) => {
                format!(
                    "# covers {} of {}, optimal",
                    self.targets.len() as i64 - loss,
                    self.targets.len()
                )
            }
            Goal::Pack => format!("# packs {}, optimal", -loss),
        });
        lines
    }

    /// The comments that should end the output, if there is a layout.
    pub fn best_last_lines(&self) -> Option<Vec<String>> {
        self.best_score(&mut Vec::new(), 0, self.preferred())
            .map(|score| self.lines(score))
    }

    /// The comments that these options deserve, if they keep every rule.
    pub fn last_lines(&self, chosen: &[usize]) -> Option<Vec<String>> {
        let new: Vec<&Effect> = chosen.iter().map(|&option| &self.options[option]).collect();
        let keeps_rules = (0..new.len()).all(|at| self.can_join(new[at], &new[..at]));
        self.score(&new, self.preferred())
            .filter(|_| keeps_rules)
            .map(|score| self.lines(score))
    }

    pub fn option_printed_as(&self, line: &str) -> usize {
        let printed = |&Effect {
                           piece:
                               Piece {
                                   kind,
                                   corner,
                                   facing,
                               },
                           ..
                       }: &Effect| {
            let cell = self.case.written(&[corner]);
            let opening = if self.case.replacing {
                format!("open {cell}; ")
            } else {
                String::new()
            };
            let turn = if facing > 0 {
                format!(" facing {}", FACINGS[facing].0)
            } else {
                String::new()
            };
            format!("{opening}place {} at {cell}{turn}", NAMES[kind])
        };
        self.options
            .iter()
            .position(|option| printed(option) == line)
            .unwrap_or_else(|| panic!("{line} is not allowed"))
    }
}
