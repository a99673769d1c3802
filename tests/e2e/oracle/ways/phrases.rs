//! Random ways to move, each as text and as the model's rules.

use super::graph::{Door, Jump, Set, Slope, Ways};
use crate::oracle::Writer;
use crate::oracle::model::Shape;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// `through` and `avoiding`.
    Bounds,
    Moving,
    Gait,
    Rising,
    Costing,
    Sliding,
    Jumping,
    Climbing,
    Standing,
    Opening,
    TakingPortals,
    WithoutPortals,
}

use Sort::*;

impl Sort {
    pub const ALL: [Self; 12] = [
        Bounds,
        Moving,
        Gait,
        Rising,
        Costing,
        Sliding,
        Jumping,
        Climbing,
        Standing,
        Opening,
        TakingPortals,
        WithoutPortals,
    ];

    /// Returns true if one walk may have all of these.
    pub fn fit(sorts: &[Self]) -> bool {
        let has_any = |wanted: &[Self]| wanted.iter().any(|sort| sorts.contains(sort));
        let fits_gravity = if has_any(&[Jumping]) {
            !has_any(&[Moving, Gait, Rising, Sliding])
        } else {
            !has_any(&[Climbing, Standing])
        };
        fits_gravity && !(has_any(&[Opening]) && has_any(&[Sliding, TakingPortals]))
    }
}

/// The fields and the portals of a scenario.
pub struct Ground {
    heights: Vec<i64>,
    prices: Vec<i64>,
    portals: Vec<(usize, usize)>,
}

impl Ground {
    pub fn new(cells: usize) -> Self {
        Self {
            heights: vec![0; cells],
            prices: vec![0; cells],
            portals: Vec::new(),
        }
    }
}

type Comparison = (&'static str, fn(&i64, &i64) -> bool);

const COMPARISONS: [Comparison; 6] = [
    ("<=", i64::le),
    ("<", i64::lt),
    (">=", i64::ge),
    (">", i64::gt),
    ("=", i64::eq),
    ("!=", i64::ne),
];

fn add(set: &mut Set, more: &[bool]) {
    for (cell, more) in set.iter_mut().zip(more) {
        *cell |= more;
    }
}

impl Writer {
    pub fn change_ground(&mut self, ground: &mut Ground, changes: usize) {
        for _ in 0..changes {
            let (text, cells) = if self.random.bool() {
                self.boxes()
            } else {
                self.term(0)
            };
            let cells = super::members(&cells);
            let (name, values, value) = match self.random.usize(..7) {
                0 => {
                    let to = self.cell();
                    self.line(format!("portal from {text} to {}", self.written(to)));
                    let landing = self.model.index(to).unwrap();
                    ground
                        .portals
                        .extend(cells.iter().map(|&start| (start, landing)));
                    continue;
                }
                1..=3 => ("height", &mut ground.heights, self.random.i64(-1..3)),
                _ => (
                    "price",
                    &mut ground.prices,
                    [0, 1, 2, 3, 5, 200][self.random.usize(..6)],
                ),
            };
            for at in cells {
                values[at] = value;
            }
            self.line(format!("set {name} on ({text}) to {value}"));
        }
    }

    /// A term that often has many cells.
    fn patch(&mut self) -> (String, Set) {
        let (text, cells) = if self.random.bool() {
            self.boxes()
        } else {
            self.term(1)
        };
        (format!("({text})"), cells)
    }

    fn stride(&mut self) -> (String, Shape) {
        let (text, shape) = self.moving();
        if text.is_empty() {
            (" moving diamond 1".into(), shape)
        } else {
            (text, shape)
        }
    }

    /// The text of some ways of these sorts, and their rules.
    pub fn ways(&mut self, sorts: &[Sort], ground: &Ground) -> (String, Ways) {
        let solids = self
            .model
            .under_those(|piece| self.model.kinds[piece.kind].solid);
        let mut ways = Ways {
            through: self.cells_where(|at| !self.model.walls[at] && !solids[at]),
            avoided: self.cells_where(|_| false),
            gaits: vec![(Shape::Diamond(1), self.cells_where(|_| true))],
            slopes: Vec::new(),
            costs: vec![1; solids.len()],
            ice: self.cells_where(|_| false),
            jump: None,
            portals: ground.portals.clone(),
            must_take_portals: false,
            doors: Vec::new(),
        };
        let mut texts = Vec::new();
        for &sort in sorts {
            let may_repeat = matches!(
                sort,
                Gait | Rising | Sliding | Climbing | Standing | Opening
            );
            let times = if may_repeat {
                self.random.usize(1..3)
            } else {
                1
            };
            texts.push(
                (0..times)
                    .map(|_| self.way(sort, &mut ways, ground))
                    .collect::<String>(),
            );
        }
        self.random.shuffle(&mut texts);
        (texts.concat(), ways)
    }

    fn way(&mut self, sort: Sort, ways: &mut Ways, ground: &Ground) -> String {
        let (patch, cells) = self.patch();
        match sort {
            Bounds => {
                let (avoided_text, avoided) = self.term(0);
                ways.avoided = avoided;
                if self.random.bool() {
                    return format!(" avoiding {avoided_text}");
                }
                ways.through = self.cells_where(|at| !cells[at]);
                format!(" through not {patch} avoiding {avoided_text}")
            }
            Moving => {
                let (text, shape) = self.stride();
                ways.gaits[0].0 = shape;
                text
            }
            Gait => {
                let (text, shape) = self.stride();
                ways.gaits.push((shape, cells));
                format!("{text} from {patch}")
            }
            Rising => {
                let (word, compare) = COMPARISONS[self.random.usize(..6)];
                let limit = match word {
                    "<=" | "<" | "!=" => self.random.i64(0..3),
                    _ => self.random.i64(-2..1),
                };
                ways.slopes.push(Slope {
                    heights: ground.heights.clone(),
                    limit,
                    compare,
                });
                format!(" rising {word} {limit} in height")
            }
            Costing => {
                let extra = self.random.i64(0..2);
                ways.costs = ground.prices.iter().map(|price| price + extra).collect();
                format!(" costing (price + {extra})")
            }
            Sliding => {
                add(&mut ways.ice, &self.cells_where(|at| !cells[at]));
                format!(" sliding on not {patch}")
            }
            Jumping => {
                let high = self.random.i64(1..5);
                let across = self.random.i64(0..7);
                let none = self.cells_where(|_| false);
                ways.jump = Some(Jump {
                    high,
                    across,
                    ladders: none.clone(),
                    platforms: none,
                });
                format!(" jumping {high} high {across} across")
            }
            Climbing => {
                add(&mut ways.jump.as_mut().unwrap().ladders, &cells);
                format!(" climbing {patch}")
            }
            Standing => {
                add(&mut ways.jump.as_mut().unwrap().platforms, &cells);
                format!(" standing on {patch}")
            }
            Opening => {
                let (key_text, key) = self.term(1);
                let needs_every_key = self.random.usize(..3) == 0 && key.contains(&true);
                ways.doors.push(Door {
                    cells,
                    key,
                    needs_every_key,
                });
                let every = if needs_every_key { "every " } else { "" };
                format!(" opening {patch} with {every}{key_text}")
            }
            TakingPortals => {
                ways.must_take_portals = true;
                " taking portals".into()
            }
            WithoutPortals => {
                ways.portals.clear();
                " without portals".into()
            }
        }
    }
}
