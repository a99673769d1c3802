//! Starting layouts for open ground: the sparsest lattices on which copies of one piece's reach
//! cover everything.
//!
//! A local search seldom finds such a pattern over a large area, but readily mends its edges.

use super::Coords;

/// The search for lattices stops after it has looked at this many cells.
const MAX_WORK: u64 = 20_000_000;
const MAX_LATTICES: usize = 8;
const MAX_STARTS: usize = 256;

/// The points of a lattice are `columns` apart, in every `rows`-th row. Each such row is shifted by
/// `shear` against the last. Each layer is the one below, shifted by `lift` rows and columns.
#[derive(Clone, Copy)]
struct Lattice {
    rows: i64,
    columns: i64,
    shear: i64,
    lift: [i64; 2],
}

impl Lattice {
    /// Every lattice that has one point for each `area` cells of a layer.
    fn all(area: i64, layered: bool) -> impl Iterator<Item = Self> {
        let lifts = if layered { area } else { 1 };
        (1..=area)
            .filter(move |rows| area % rows == 0)
            .flat_map(move |rows| {
                let columns = area / rows;
                (0..columns).flat_map(move |shear| {
                    (0..lifts).map(move |lift| Self {
                        rows,
                        columns,
                        shear,
                        lift: [lift / columns, lift % columns],
                    })
                })
            })
    }

    fn area(self) -> usize {
        (self.rows * self.columns) as usize
    }

    /// Which of the lattice's `area` shifted copies holds the point.
    fn class(self, [layer, row, column]: Coords) -> usize {
        let (row, column) = (row - layer * self.lift[0], column - layer * self.lift[1]);
        let column = (column - row.div_euclid(self.rows) * self.shear).rem_euclid(self.columns);
        (row.rem_euclid(self.rows) * self.columns + column) as usize
    }

    /// Returns true if copies of `reach` on the lattice cover every cell `times` times. They do if
    /// the reach holds that many cells of each class.
    fn covers(self, reach: &[Coords], times: usize, work: &mut u64) -> bool {
        let mut counts = vec![0; self.area()];
        *work += counts.len() as u64 / 32;
        let mut spare = reach.len() - times * self.area();
        for &cell in reach {
            *work += 1;
            let count = &mut counts[self.class(cell)];
            *count += 1;
            if *count > times {
                if spare == 0 {
                    return false;
                }
                spare -= 1;
            }
        }
        true
    }
}

fn sparsest(reach: &[Coords], times: usize) -> Vec<Lattice> {
    let layered = reach.iter().any(|cell| cell[0] != reach[0][0]);
    // With the cells shuffled, a lattice that overlaps too much fails its test early.
    let mut reach = reach.to_vec();
    let mut random = fastrand::Rng::with_seed(0);
    reach.sort_by_cached_key(|_| random.u64(..));
    let mut work = 0;
    let mut covering = |area: usize| {
        let mut found = Vec::new();
        for lattice in Lattice::all(area as i64, layered) {
            if work > MAX_WORK || found.len() == MAX_LATTICES {
                break;
            }
            if lattice.covers(&reach, times, &mut work) {
                found.push(lattice);
            }
        }
        (!found.is_empty()).then_some((area, found))
    };
    // Areas are tried in long strides, so that some lattice is found before the work is spent. The
    // larger areas that the last strides skipped are tried after that.
    let most = reach.len() / times;
    let stride = most / 48 + 1;
    let Some((area, found)) = (2..=most).rev().step_by(stride).find_map(&mut covering) else {
        return Vec::new();
    };
    (area + 1..=most.min(area + 2 * stride))
        .filter_map(covering)
        .fold(found, |_, (_, sparser)| sparser)
}

/// Sets of entries that cover open ground `times` times. `sites` pairs each entry with its corner.
/// All entries have the same `reach`, which may be given from any origin.
pub fn starts(reach: &[Coords], times: usize, sites: &[(u32, Coords)]) -> Vec<Vec<u32>> {
    let mut starts = Vec::new();
    for lattice in sparsest(reach, times) {
        let mut copies = vec![Vec::new(); lattice.area()];
        for &(candidate, site) in sites {
            copies[lattice.class(site)].push(candidate);
        }
        starts.extend(copies.into_iter().filter(|copy| !copy.is_empty()));
    }
    let stride = starts.len().div_ceil(MAX_STARTS).max(1);
    starts.into_iter().step_by(stride).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ball(layers: i64, radius: i64, holds: impl Fn(Coords) -> bool) -> Vec<Coords> {
        let across = move || -radius..=radius;
        let cells = (-layers..=layers)
            .flat_map(|l| across().flat_map(move |r| across().map(move |c| [l, r, c])));
        cells.filter(|&cell| holds(cell)).collect()
    }

    fn diamond(layers: i64, radius: i64) -> Vec<Coords> {
        ball(layers, radius, |cell| {
            cell.iter().map(|part| part.abs()).sum::<i64>() <= radius
        })
    }

    #[test]
    fn shapes_that_tile_get_their_perfect_lattices() {
        for reach in [
            diamond(0, 1),
            diamond(0, 6),
            diamond(1, 1),
            ball(0, 2, |_| true),
        ] {
            assert_eq!(
                sparsest(&reach, 1).first().map(|lattice| lattice.area()),
                Some(reach.len())
            );
        }
    }

    #[test]
    fn every_start_covers_the_middle_often_enough() {
        let disc = ball(0, 4, |[_, row, column]| row * row + column * column <= 16);
        let sites: Vec<(u32, Coords)> = (0..).zip(ball(0, 8, |_| true)).collect();
        for times in 1..=3 {
            let starts = starts(&disc, times, &sites);
            assert!(starts.len() * times >= disc.len() * 3 / 4);
            for (start, cell) in starts
                .iter()
                .flat_map(|start| diamond(0, 3).into_iter().map(move |cell| (start, cell)))
            {
                let offset = |&site: &u32| {
                    std::array::from_fn(|axis| cell[axis] - sites[site as usize].1[axis])
                };
                assert!(
                    start
                        .iter()
                        .map(offset)
                        .filter(|offset| disc.contains(offset))
                        .count()
                        >= times
                );
            }
        }
    }
}
