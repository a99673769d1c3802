//! For each workload, the program that someone would write for it alone: plain loops, on one
//! thread.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

pub struct Input(std::str::SplitAsciiWhitespace<'static>);

impl Input {
    pub fn read() -> Self {
        Self(
            std::io::read_to_string(std::io::stdin())
                .unwrap()
                .leak()
                .split_ascii_whitespace(),
        )
    }

    fn numbers<const N: usize>(&mut self) -> [usize; N] {
        [(); N].map(|()| self.0.next().unwrap().parse().unwrap())
    }
}

fn around(centre: usize, radius: usize, side: usize) -> Range<usize> {
    centre.saturating_sub(radius)..side.min(centre + radius + 1)
}

pub fn discs(input: &mut Input) -> String {
    let [side, count, radius] = input.numbers();
    let widths: Vec<usize> = (0..=radius)
        .map(|rise| (radius * radius - rise * rise).isqrt())
        .collect();
    let mut covered = vec![false; side * side];
    for _ in 0..count {
        let [row, column] = input.numbers();
        for line in around(row, radius, side) {
            covered[line * side..][around(column, widths[line.abs_diff(row)], side)].fill(true);
        }
    }
    format!("{}\n", covered.iter().filter(|covered| !**covered).count())
}

pub fn turns(input: &mut Input) -> String {
    let [side, count] = input.numbers();
    let mut covered = vec![false; side * side];
    let turn = |_| {
        let [row, column, asked_row, asked_column] = input.numbers();
        around(row, 2, side)
            .for_each(|line| covered[line * side..][around(column, 2, side)].fill(true));
        if covered[asked_row * side + asked_column] {
            "covered\n"
        } else {
            "uncovered\n"
        }
    };
    (0..count).map(turn).collect()
}

pub fn maze(input: &mut Input) -> String {
    let [side, most] = input.numbers();
    let mut map: Vec<u8> = input.0.by_ref().flat_map(str::bytes).collect();
    let mut queue: VecDeque<(usize, usize)> = (0..map.len())
        .filter(|&at| map[at] == b'o')
        .map(|at| (at, 0))
        .collect();
    let mut reached = 0;
    while let Some((at, steps)) = queue.pop_front() {
        reached += 1;
        let (row, column) = (at / side, at % side);
        for (row, column) in [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ] {
            if steps < most && row < side && column < side && map[row * side + column] == b'.' {
                map[row * side + column] = b'o';
                queue.push_back((row * side + column, steps + 1));
            }
        }
    }
    format!("{reached}\n")
}

pub fn kings(input: &mut Input) -> String {
    let [side, count] = input.numbers();
    let mut taken = Vec::new();
    for _ in 0..count {
        let [row, column] = input.numbers();
        taken.extend(
            around(row, 1, side)
                .flat_map(|row| around(column, 1, side).map(move |column| row * side + column)),
        );
    }
    taken.sort_unstable();
    taken.dedup();
    format!("{}\n", side * side - taken.len())
}

pub fn rooks(input: &mut Input) -> String {
    let [side, count] = input.numbers();
    let (rows, columns): (HashSet<usize>, HashSet<usize>) = (0..count)
        .map(|_| <(_, _)>::from(input.numbers::<2>()))
        .unzip();
    format!("{}\n", (side - rows.len()) * (side - columns.len()))
}

pub fn beacons(input: &mut Input) -> String {
    let [side, count] = input.numbers();
    let beacons: Vec<[usize; 3]> = (0..count).map(|_| input.numbers()).collect();
    let (mut spans, mut covered) = (Vec::new(), 0);
    for line in 0..side {
        spans.extend(beacons.iter().filter_map(|&[row, column, radius]| {
            Some(around(
                column,
                radius.checked_sub(line.abs_diff(row))?,
                side,
            ))
        }));
        spans.sort_unstable_by_key(|span| span.start);
        let mut done = 0;
        for span in spans.drain(..) {
            covered += span.end.saturating_sub(span.start.max(done));
            done = done.max(span.end);
        }
    }
    format!("{}\n", side * side - covered)
}

pub fn life(input: &mut Input) -> String {
    let [side, turns] = input.numbers();
    // A rim of dead cells saves tests at the edges.
    let width = side + 2;
    let mut alive = vec![0u8; width * width];
    for (row, marks) in (1..=side).zip(&mut input.0) {
        for (column, mark) in (1..).zip(marks.bytes()) {
            alive[row * width + column] = u8::from(mark == b'o');
        }
    }
    let mut next = alive.clone();
    for _ in 0..turns {
        for row in 1..=side {
            let [above, own, below] =
                [row - 1, row, row + 1].map(|at| &alive[at * width..][..width]);
            for (column, cell) in next[row * width + 1..][..side].iter_mut().enumerate() {
                let three = |line: &[u8]| line[column] + line[column + 1] + line[column + 2];
                let crowd = three(above) + three(own) + three(below);
                *cell = u8::from(crowd == 3) | (u8::from(crowd == 4) & own[column + 1]);
            }
        }
        std::mem::swap(&mut alive, &mut next);
    }
    format!("{}\n", alive.iter().filter(|cell| **cell == 1).count())
}

pub fn windows(input: &mut Input) -> String {
    let [side, radius] = input.numbers();
    let width = side + 1;
    let mut sums = vec![0; width * width];
    for row in 1..=side {
        let mut in_row = 0;
        for column in 1..=side {
            let [crop] = input.numbers();
            in_row += crop;
            sums[row * width + column] = sums[(row - 1) * width + column] + in_row;
        }
    }
    let mut best = 0;
    for rows in (0..side).map(|row| around(row, radius, side)) {
        for columns in (0..side).map(|column| around(column, radius, side)) {
            let band =
                |row: usize| sums[row * width + columns.end] - sums[row * width + columns.start];
            best = best.max(band(rows.end) - band(rows.start));
        }
    }
    format!("{best}\n")
}
