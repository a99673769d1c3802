//! `cover` against exhaustive search, on seeded tiny boards with every option. The oracle shares no code with it.

use std::fmt::Write;

use fastrand::Rng;

use crate::support::run;

type Cell = [i32; 3];

/// Each with its step in rows and columns.
const FACINGS: [(&str, [i32; 2]); 4] = [("east", [0, 1]), ("south", [1, 0]), ("west", [0, -1]), ("north", [-1, 0])];
const SHAPES: [&str; 6] = ["diamond 1", "square 1 except self", "ray ahead 2", "light 2", "light 3", "light 4"];
/// The last is solid and reaches nothing; the one before is never listed.
const KINDS: [&str; 4] = ["A", "B", "Other", "Rock"];
const ROCK: usize = 3;

#[derive(Clone, Copy)]
struct Piece {
    kind: usize,
    cell: Cell,
    facing: usize,
}

struct Case {
    size: Cell,
    shapes: [usize; 3],
    costs: [u64; 3],
    walls: Vec<Cell>,
    old: Vec<Piece>,
    region: Vec<Cell>,
    on: Option<Vec<Cell>>,
    /// How many of the kinds are listed.
    listed: usize,
    times: Option<usize>,
    level: Option<i32>,
    most: Option<usize>,
    any_facing: bool,
    search: &'static str,
}

/// For each cell of the region: listed pieces that reach it, whether one stands on it, and its level.
type Tally = Vec<(usize, bool, i32)>;

fn cells(size: Cell) -> Vec<Cell> {
    (0..size[0]).flat_map(|l| (0..size[1]).flat_map(move |r| (0..size[2]).map(move |c| [l, r, c]))).collect()
}

fn distance(a: Cell, b: Cell) -> i32 {
    (0..3).map(|axis| (a[axis] - b[axis]).abs()).sum()
}

impl Case {
    fn draw(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let size = [[1, 1, 7], [1, 2, 4], [1, 3, 3], [1, 3, 4], [2, 2, 3]][random.usize(..5)];
        let mut shuffled = cells(size);
        random.shuffle(&mut shuffled);
        let (walls, open) = shuffled.split_at(random.usize(..3));
        let old = open[..random.usize(..3)].to_vec();
        let (listed, any_facing) = (random.usize(1..=2), random.u32(..3) == 0);
        let most_sites = if any_facing { 6 - listed } else { 11 - 2 * listed };
        let on = (shuffled.len() > most_sites || random.bool())
            .then(|| shuffled[shuffled.len().saturating_sub(most_sites)..].to_vec());
        let level = (random.u32(..3) == 0).then(|| random.i32(1..=3));
        Self {
            size,
            shapes: [(); 3].map(|()| random.usize(if level.is_some() { 2 } else { 0 }..SHAPES.len())),
            costs: [(); 3].map(|()| random.u64(1..=5)),
            walls: walls.to_vec(),
            old: old
                .into_iter()
                .map(|cell| Piece { kind: random.usize(..4), cell, facing: random.usize(..4) })
                .collect(),
            region: cells(size).into_iter().filter(|&cell| cell == [0; 3] || random.u32(..5) > 0).collect(),
            on,
            listed,
            times: (random.u32(..3) == 0).then(|| random.usize(1..=3)),
            level,
            most: (random.u32(..3) == 0).then(|| random.usize(..4)),
            any_facing,
            search: ["", " effort 2", " within 600 seconds"][random.usize(..3)],
        }
    }

    fn written(&self, cells: &[Cell]) -> String {
        let numbers =
            |cell: &Cell| cell[usize::from(self.size[0] == 1)..].iter().map(i32::to_string).collect::<Vec<_>>();
        cells.iter().map(|cell| numbers(cell).join(",")).collect::<Vec<_>>().join(" ")
    }

    fn scene(&self) -> String {
        let mut text = format!("grid {}\nkind Rock solid\n", self.written(&[self.size]).replace(',', "x"));
        for ((name, shape), cost) in KINDS.iter().zip(self.shapes).zip(self.costs) {
            writeln!(text, "kind {name} {{ reaches {}; cost {cost} }}", SHAPES[shape]).unwrap();
        }
        text.extend(self.walls.iter().map(|&wall| format!("wall {}\n", self.written(&[wall]))));
        for Piece { kind, cell, facing } in &self.old {
            writeln!(text, "place {} at {} facing {}", KINDS[*kind], self.written(&[*cell]), FACINGS[*facing].0)
                .unwrap();
        }
        let (region, kinds) = (self.written(&self.region), KINDS[..self.listed].join(", "));
        text += &match self.most {
            Some(most) => format!("cover most of {region} with {most} {kinds}"),
            None => format!("cover {region} with {kinds}"),
        };
        text.extend(self.times.map(|times| format!(" {times} times")));
        text.extend(self.on.as_ref().map(|on| format!(" on {}", self.written(on))));
        text.extend(self.level.map(|level| format!(" to level {level}")));
        text.extend(self.any_facing.then_some(" any facing"));
        text + self.search
    }

    fn has_rock(&self, cell: Cell) -> bool {
        self.old.iter().any(|piece| piece.kind == ROCK && piece.cell == cell)
    }

    fn blocks(&self, cell: Cell) -> bool {
        self.walls.contains(&cell) || self.has_rock(cell)
    }

    fn light(&self, from: Cell, level: i32, at: Cell) -> i32 {
        if from == at || level == 0 {
            return level;
        }
        let onward = cells(self.size).into_iter().filter(|&next| distance(from, next) == 1 && !self.blocks(next));
        onward.map(|next| self.light(next, level - 1, at)).max().unwrap_or(0)
    }

    fn targets(&self) -> Vec<Cell> {
        let counts = |&cell: &Cell| !(self.walls.contains(&cell) || self.level.is_some() && self.has_rock(cell));
        self.region.iter().copied().filter(counts).collect()
    }

    fn tally_of(&self, Piece { kind, cell: from, facing }: Piece) -> Tally {
        let [rows, columns] = FACINGS[facing].1;
        let ahead = |steps: i32| [from[0], from[1] + steps * rows, from[2] + steps * columns];
        let effect = |cell: Cell| {
            let (reaches, level) = match self.shapes.get(kind) {
                None => (false, 0),
                Some(0) => (distance(from, cell) <= 1, 0),
                Some(1) => (cell != from && (0..3).all(|axis| (from[axis] - cell[axis]).abs() <= 1), 0),
                Some(2) => (cell == ahead(1) || (cell == ahead(2) && !self.blocks(ahead(1))), 0),
                Some(&light) => Some(self.light(from, light as i32 - 1, cell)).map(|level| (level > 0, level)).unwrap(),
            };
            (usize::from(reaches && kind < self.listed), cell == from && kind < self.listed, level)
        };
        self.targets().into_iter().map(effect).collect()
    }

    fn tally_with(&self, new: &[Piece]) -> Tally {
        let nothing = vec![(0, false, 0); self.targets().len()];
        self.old.iter().chain(new).fold(nothing, |tally, &piece| sum(&tally, &self.tally_of(piece)))
    }

    fn done(&self, tally: &Tally) -> usize {
        let is_done = |&&(reaching, stands, level): &&(usize, bool, i32)| match (self.times, self.level) {
            (None, None) => reaching > 0 || stands,
            (times, least) => reaching >= times.unwrap_or(0) && level >= least.unwrap_or(0),
        };
        tally.iter().filter(is_done).count()
    }

    fn sites(&self) -> Vec<Cell> {
        let is_empty = |cell: &Cell| !self.walls.contains(cell) && self.old.iter().all(|piece| piece.cell != *cell);
        self.on.clone().unwrap_or_else(|| cells(self.size)).into_iter().filter(is_empty).collect()
    }

    /// The last line that `cover` should print, if there is a layout.
    fn verdict(&self) -> Option<String> {
        let mut layouts = vec![(self.tally_with(&[]), 0, 0)];
        for cell in self.sites() {
            let earlier = layouts.len();
            let facings = if self.any_facing { 4 } else { 1 };
            for (kind, facing) in (0..self.listed).flat_map(|kind| (0..facings).map(move |facing| (kind, facing))) {
                let added = self.tally_of(Piece { kind, cell, facing });
                for at in 0..earlier {
                    let (tally, pieces, cost) = &layouts[at];
                    layouts.push((sum(tally, &added), pieces + 1, cost + self.costs[kind]));
                }
            }
            layouts.sort();
            layouts.dedup();
        }
        let (layouts, all) = (layouts.iter(), self.targets().len());
        Some(match self.most {
            Some(most) => {
                let done = layouts.filter(|layout| layout.1 <= most).map(|layout| self.done(&layout.0)).max()?;
                format!("# covers {done} of {all}, optimal")
            }
            None => {
                let cost = layouts.filter(|layout| self.done(&layout.0) == all).map(|layout| layout.2).min()?;
                format!("# cost {cost}, optimal")
            }
        })
    }

    fn read_piece(&self, line: &str) -> Piece {
        let words: Vec<&str> = line.split(' ').collect();
        let facing = words.get(5).map_or(0, |word| FACINGS.iter().position(|facing| facing.0 == *word).unwrap());
        assert!(facing == 0 || self.any_facing);
        let cell = self.sites().into_iter().find(|&site| self.written(&[site]) == words[3]).unwrap();
        Piece { kind: KINDS[..self.listed].iter().position(|kind| *kind == words[1]).unwrap(), cell, facing }
    }

    /// What the last line should be for these pieces to deserve it.
    fn claim(&self, new: &[Piece]) -> Option<String> {
        let (done, all) = (self.done(&self.tally_with(new)), self.targets().len());
        let cost: u64 = new.iter().map(|piece| self.costs[piece.kind]).sum();
        match self.most {
            Some(most) => (new.len() <= most).then(|| format!("# covers {done} of {all}, optimal")),
            None => (done == all).then(|| format!("# cost {cost}, optimal")),
        }
    }
}

/// No job asks for more than three pieces on a cell, so higher counts are alike.
fn sum(a: &Tally, b: &Tally) -> Tally {
    a.iter().zip(b).map(|(a, b)| ((a.0 + b.0).min(3), a.1 || b.1, a.2.max(b.2))).collect()
}

#[test]
fn cover_agrees_with_exhaustive_search() {
    let cases: Vec<Case> = (0..400).map(Case::draw).collect();
    let scenario = |case: &Case| format!("scenario \"\" {{\nprint \"---\"\n{}\n}}\n", case.scene());
    let ran = run(&cases.iter().map(scenario).collect::<String>());
    let outputs: Vec<&str> = ran.exits(1).stdout.split("---\n").skip(1).collect();
    assert_eq!(outputs.len(), cases.len());
    let mut impossible = 0;
    for (case, output) in cases.iter().zip(outputs) {
        let (mut lines, verdict): (Vec<&str>, _) = (output.lines().collect(), case.verdict());
        assert_eq!(lines.pop(), verdict.as_deref(), "{}", case.scene());
        let new: Vec<Piece> = lines.iter().map(|line| case.read_piece(line)).collect();
        assert!(new.is_sorted_by(|a, b| a.cell < b.cell), "{output}");
        assert_eq!(case.claim(&new), verdict, "{}\n{output}", case.scene());
        impossible += usize::from(verdict.is_none());
    }
    assert_eq!(ran.stderr.matches("no layout exists, and that is proven").count(), impossible);
    assert!((40..200).contains(&impossible), "{impossible} cases were impossible");
}
