//! Draws a tiny job, and writes it as a scene.

use std::fmt::Write;

use fastrand::Rng;

pub type Cell = [i32; 3];

/// Each with its step in rows and columns.
pub const FACINGS: [(&str, [i32; 2]); 4] = [
    ("east", [0, 1]),
    ("south", [1, 0]),
    ("west", [0, -1]),
    ("north", [-1, 0]),
];
const SHAPES: [&str; 6] = [
    "diamond 1",
    "square 1 except self",
    "ray ahead 2",
    "light 2",
    "light 3",
    "light 4",
];
/// Only the first two are ever listed, and the last is solid and reaches nothing.
pub const NAMES: [&str; 4] = ["A", "B", "Other", "Rock"];

#[derive(Clone, Copy)]
pub struct Kind {
    /// A position in `SHAPES`.
    pub shape: Option<usize>,
    pub cost: u64,
    /// Rows and columns, facing east.
    pub size: [i32; 2],
    /// In half cells.
    pub links: Option<i32>,
    pub solid: bool,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub kind: usize,
    pub corner: Cell,
    pub facing: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    All,
    Most(usize),
    Pack,
}

pub struct Case {
    pub size: Cell,
    pub kinds: [Kind; 4],
    pub walls: Vec<Cell>,
    pub old: Vec<Piece>,
    pub goal: Goal,
    pub region: Vec<Cell>,
    pub targets_pieces: bool,
    /// The cells of `on` or `replacing`, or those that `pack` fills.
    pub sites: Vec<Cell>,
    pub replacing: bool,
    /// How many of the kinds are listed.
    pub listed: usize,
    pub times: Option<usize>,
    pub level: Option<i32>,
    pub preferred: Option<Vec<Cell>>,
    pub any_facing: bool,
    pub apart: bool,
    pub linked: bool,
    pub where_possible: bool,
    search: &'static str,
}

pub fn cells(size: Cell) -> Vec<Cell> {
    (0..size[0])
        .flat_map(|l| (0..size[1]).flat_map(move |r| (0..size[2]).map(move |c| [l, r, c])))
        .collect()
}

impl Case {
    pub fn draw(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let goal = [
            Goal::All,
            Goal::All,
            Goal::All,
            Goal::Most(random.usize(..4)),
            Goal::Pack,
        ][random.usize(..5)];
        let mut one_in = |odds: u32, is_allowed: bool| random.u32(..odds) == 0 && is_allowed;
        let (covers, covers_all) = (goal != Goal::Pack, goal == Goal::All);
        let (replacing, targets_pieces, linked) =
            (one_in(7, covers), one_in(5, covers), one_in(3, covers_all));
        let (apart, where_possible, any_facing) = (
            one_in(if covers { 5 } else { 2 }, true),
            one_in(3, covers_all),
            one_in(3, true),
        );
        let (has_level, has_times, prefers) = (
            one_in(4, covers && !targets_pieces),
            one_in(4, covers),
            one_in(3, true),
        );
        let (size, listed) = (
            [[1, 1, 7], [1, 2, 4], [1, 3, 3], [1, 3, 4], [2, 2, 3]][random.usize(..5)],
            random.usize(1..=2),
        );
        let kinds = std::array::from_fn(|kind| Kind {
            shape: (kind < 3).then(|| random.usize(if has_level { 2 } else { 0 }..SHAPES.len())),
            cost: random.u64(1..=5),
            size: [[1, 1], [1, 1], [1, 1], [1, 2], [1, 2], [2, 2]]
                [random.usize(..if replacing { 1 } else { 6 })],
            links: (kind < listed || random.bool()).then(|| random.i32(2..=6)),
            solid: kind == 3 || (replacing && kind < listed),
        });
        let mut shuffled = cells(size);
        random.shuffle(&mut shuffled);
        let walls = shuffled[..if replacing {
            random.usize(2..5)
        } else {
            random.usize(..3)
        }]
            .to_vec();
        let most_sites = if any_facing {
            6 - listed
        } else {
            11 - 2 * listed
        };
        let mut sites = if replacing {
            shuffled.clone()
        } else {
            shuffled.iter().rev().copied().collect()
        };
        if kinds[..listed].iter().any(|kind| kind.size != [1, 1]) {
            // Large pieces need their sites to lie side by side.
            sites.sort_unstable();
        }
        sites.truncate(most_sites);
        let mut some_cells = |fifths: u32| {
            cells(size)
                .into_iter()
                .filter(|&cell| cell == [0; 3] || random.u32(..5) < fifths)
                .collect()
        };
        let (region, preferred) = (
            some_cells(if linked { 2 } else { 4 }),
            prefers.then(|| some_cells(2)),
        );
        let mut case = Self {
            size,
            kinds,
            walls,
            old: Vec::new(),
            goal,
            region,
            targets_pieces,
            sites,
            replacing,
            listed,
            times: has_times.then(|| random.usize(1..=3)),
            level: has_level.then(|| random.i32(1..=3)),
            preferred,
            any_facing,
            apart,
            linked,
            where_possible,
            search: ["", " effort 2", " within 600 seconds"][random.usize(..3)],
        };
        for _ in 0..if targets_pieces { 5 } else { random.usize(..3) } {
            let piece = Piece {
                kind: random.usize(..4),
                corner: shuffled[random.usize(..shuffled.len())],
                facing: random.usize(..4),
            };
            let is_free = |cell: &Cell| {
                shuffled.contains(cell) && !case.walls.contains(cell) && !case.is_occupied(*cell)
            };
            if case.footprint(piece).iter().all(is_free) {
                case.old.push(piece);
            }
        }
        case
    }

    pub fn footprint(
        &self,
        Piece {
            kind,
            corner,
            facing,
        }: Piece,
    ) -> Vec<Cell> {
        let [rows, columns] = self.kinds[kind].size;
        let size = if facing % 2 == 0 {
            [1, rows, columns]
        } else {
            [1, columns, rows]
        };
        cells(size)
            .into_iter()
            .map(|offset| std::array::from_fn(|axis| corner[axis] + offset[axis]))
            .collect()
    }

    pub fn is_occupied(&self, cell: Cell) -> bool {
        self.old
            .iter()
            .any(|&piece| self.footprint(piece).contains(&cell))
    }

    pub fn written(&self, cells: &[Cell]) -> String {
        let numbers = |cell: &Cell| {
            cell[usize::from(self.size[0] == 1)..]
                .iter()
                .map(i32::to_string)
                .collect::<Vec<_>>()
        };
        cells
            .iter()
            .map(|cell| numbers(cell).join(","))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn scene(&self) -> String {
        let mut text = format!("grid {}\n", self.written(&[self.size]).replace(',', "x"));
        for (
            name,
            Kind {
                shape,
                cost,
                size: [rows, columns],
                links,
                solid,
            },
        ) in NAMES.iter().zip(self.kinds)
        {
            write!(text, "kind {name} {{ cost {cost}; size {columns} by {rows}").unwrap();
            text.extend(shape.map(|shape| format!("; reaches {}", SHAPES[shape])));
            text.extend(links.map(|halves| format!("; links {}", f64::from(halves) / 2.0)));
            text += if solid { "; solid }\n" } else { " }\n" };
        }
        text.extend(
            self.walls
                .iter()
                .map(|&wall| format!("wall {}\n", self.written(&[wall]))),
        );
        for Piece {
            kind,
            corner,
            facing,
        } in &self.old
        {
            writeln!(
                text,
                "place {} at {} facing {}",
                NAMES[*kind],
                self.written(&[*corner]),
                FACINGS[*facing].0
            )
            .unwrap();
        }
        let region = if self.targets_pieces {
            "pieces on "
        } else {
            ""
        }
        .to_owned()
            + &self.written(&self.region);
        let (kinds, sites) = (NAMES[..self.listed].join(", "), self.written(&self.sites));
        text += &match self.goal {
            Goal::All => format!("cover {region} with {kinds}"),
            Goal::Most(most) => format!("cover most of {region} with {most} {kinds}"),
            Goal::Pack => format!("pack {sites} with {kinds}"),
        };
        text.extend(self.times.map(|times| format!(" {times} times")));
        text.extend((self.goal != Goal::Pack).then(|| {
            format!(
                " {} {sites}",
                if self.replacing { "replacing" } else { "on" }
            )
        }));
        text.extend(self.level.map(|level| format!(" to level {level}")));
        text.extend(
            self.preferred
                .as_ref()
                .map(|cells| format!(" preferring {}", self.written(cells))),
        );
        let flags = [
            (self.any_facing, " any facing"),
            (self.apart, " apart"),
            (self.linked, " linked"),
            (self.where_possible, " where possible"),
        ];
        text.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        text + self.search
    }
}
