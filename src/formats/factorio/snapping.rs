//! A blueprint that snaps to a grid and about fills its cell is built in copies side by side. This
//! finds the room that each copy has, and the poles that link a copy to the next.

use std::collections::HashSet;

use super::blueprint::Contents;
use super::entities::Point;
use super::laid::Laid;
use super::poles::Pole;
use super::taken::{Grid, Rectangle, Square};
use crate::lang::import::{Allowance, Fault};

/// Rails are laid on a grid of this side, so snapping to it may be only for their sake.
const RAIL_GRID: i64 = 2;
/// No pole of the game has longer wires, in cells.
const LONGEST_WIRE: f64 = 42.0;
const PAIR_STEPS: u64 = 5;

pub struct Tiling {
    /// For x and y, the distance from a copy to the next, if copies are meant to meet that way.
    periods: [Option<i64>; 2],
    inside: Rectangle,
}

impl Tiling {
    /// `inside` is the box round the blueprint. A grid that is much smaller than that box only
    /// aligns the blueprint, and gives no tiling.
    pub fn of(contents: &Contents, inside: Rectangle) -> Option<Self> {
        let sides = contents
            .snap_grid?
            .point()
            .map(|side| side.clamp(0.0, 1e7) as i64);
        // What lies on the border, such as a shared wall, may stick out of the cell.
        let fits = |axis: usize| 2 * i64::from(inside.size[axis]) < 3 * sides[axis];
        let is_tiled = |axis: usize| fits(axis) && (fits(1 - axis) || sides[axis] > RAIL_GRID);
        let periods = [0, 1].map(|axis| is_tiled(axis).then_some(sides[axis]));
        (periods != [None; 2]).then_some(Self { periods, inside })
    }

    /// The part of `board` that lies in the blueprint's own cell of the grid.
    pub fn cell(&self, board: Rectangle) -> Rectangle {
        let mut cell = board;
        for (axis, period) in self.periods.into_iter().enumerate() {
            let Some(period) = period else { continue };
            let low = self.inside.corner[axis];
            let length = i64::from(self.inside.size[axis]);
            let on_grid = (low + length / 2).div_euclid(period) * period;
            // A blueprint that lies across a line of its grid takes the cell along with it.
            let [first, last] = [low, low + length - period];
            let start = on_grid.clamp(first.min(last), first.max(last));
            let end = (start + period).min(board.corner[axis] + i64::from(board.size[axis]));
            cell.corner[axis] = start.max(board.corner[axis]);
            cell.size[axis] = (end - cell.corner[axis]) as u32;
        }
        cell
    }

    /// The offsets of the neighbouring copies to the east, the south, and the two diagonals.
    fn neighbours(&self) -> Vec<Square> {
        match self.periods {
            [Some(x), Some(y)] => vec![[x, 0], [0, y], [x, y], [x, -y]],
            [x, y] => vec![[x.unwrap_or(0), y.unwrap_or(0)]],
        }
    }

    /// The squares that neighbouring copies take. Their poles are left out, since a new pole may
    /// take the place of one that two copies share.
    pub fn taken_by_copies(&self, entities: &[Laid]) -> HashSet<Square> {
        let offsets = self.neighbours();
        let mut taken = HashSet::new();
        let on_ground = entities
            .iter()
            .filter(|laid| !laid.is_pole && !laid.taken.is_elevated);
        for [x, y] in on_ground.flat_map(|laid| laid.taken.squares()) {
            for [right, down] in &offsets {
                taken.extend([[x + right, y + down], [x - right, y - down]]);
            }
        }
        taken
    }

    /// For each way in which copies are linked, the two poles that link them best.
    pub fn links(
        &self,
        entities: &[Laid],
        grid: Grid,
        allowance: &Allowance,
    ) -> Result<Vec<Rectangle>, Fault> {
        let end = |laid: &Laid| {
            let pole = Pole::of(laid.entity)?;
            Some(End {
                centre: grid.centre(laid.entity),
                wire_length: pole.wire_length(grid.is_before_2),
                stays: laid.is_wired || pole.is_big(),
                footprint: laid.taken.footprint?,
            })
        };
        let mut ends: Vec<End> = entities.iter().filter_map(end).collect();
        ends.sort_by(|a, b| a.centre[0].total_cmp(&b.centre[0]));
        let mut links = Vec::new();
        for offset in self.neighbours() {
            // Two links in different directions join all copies.
            if links.len() < 2 {
                links.extend(best_link(&ends, offset, allowance)?);
            }
        }
        Ok(links.into_flattened())
    }
}

/// A pole, as one end of a link.
struct End {
    centre: Point,
    wire_length: f64,
    /// Whether the pole would be kept even if it linked nothing.
    stays: bool,
    footprint: Rectangle,
}

/// Of the pairs of a pole and one of the copy at `offset` that are in reach, the one that keeps the
/// fewest further poles in place, and then the nearest. `ends` are sorted by their x.
fn best_link(
    ends: &[End],
    [right, down]: Square,
    allowance: &Allowance,
) -> Result<Option<[Rectangle; 2]>, Fault> {
    let mut best = None;
    for copied in ends {
        let [x, y] = [
            copied.centre[0] + right as f64,
            copied.centre[1] + down as f64,
        ];
        let first = ends.partition_point(|end| end.centre[0] < x - LONGEST_WIRE);
        let last = ends.partition_point(|end| end.centre[0] <= x + LONGEST_WIRE);
        allowance.work(PAIR_STEPS * (last - first) as u64)?;
        for own in &ends[first..last] {
            let squared = (own.centre[0] - x).powi(2) + (own.centre[1] - y).powi(2);
            let rank = (u8::from(!own.stays) + u8::from(!copied.stays), squared);
            if squared <= own.wire_length.min(copied.wire_length).powi(2)
                && best.is_none_or(|(least, _)| rank < least)
            {
                best = Some((rank, [own.footprint, copied.footprint]));
            }
        }
    }
    Ok(best.map(|(_, link)| link))
}
