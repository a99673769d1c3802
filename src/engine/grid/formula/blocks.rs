//! Works a formula out on blocks of cells, one expression at a time.

use rustc_hash::FxHashMap;

use super::arithmetic::Reducer;
use super::around::Convolution;
use super::graph::{Around, Expr, ExprId, Formula};
use super::kernels::{self, identity};
use super::plan::{Plan, Stage};
use super::stencil::{PASSES_PER_SLIDE, Stencil};
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::field::{Fields, Lane, Numbers, Width, zip_rows};
use crate::engine::grid::geometry::{Area, COLUMN};
use crate::engine::grid::region::Region;
use crate::engine::grid::set::{Array3, Cells};
use crate::engine::grid::strategy::Strategy;

/// One unit of work passes over this many bytes of an array that is in the cache.
const BYTES_PER_WORK: u64 = 8;
/// An array of more bytes than this is not in the cache, and each pass over it costs double.
const CACHED_BYTES: u64 = 1 << 20;
/// The work of starting a pass over one row.
const ROW_WORK: u64 = 10;
/// The work for each cell of a division, and of one slide of a stencil.
const DIVISION_WORK: u64 = 5;
const SLIDE_WORK: u64 = 4;
/// The work for each cell of narrowing the levels or the counts.
const NARROWING_WORK: u64 = 3;
/// Arithmetic takes this many cells at a time, so that a constant operand needs only one such run.
const RUN_CELLS: usize = 2048;

/// The work of one vectorised pass over a box.
pub fn pass_work(area: Area, width: Width) -> u64 {
    let bytes = area.volume().saturating_mul(width.bytes());
    let factor = if bytes > CACHED_BYTES { 2 } else { 1 };
    (bytes / BYTES_PER_WORK * factor).saturating_add(area.rows().saturating_mul(ROW_WORK))
}

/// What an expression needs from the board, for all the blocks of a slab at once.
enum Prepared {
    Cells(Cells),
    Numbers(Numbers),
    Stencil(Stencil),
}

/// A box on which a formula can be worked out, block by block and on any thread.
pub struct Slab<'a> {
    pub formula: &'a Formula,
    pub root: ExprId,
    pub board: Area,
    fields: Fields,
    /// An expression may be needed on several boxes.
    prepared: FxHashMap<ExprId, Vec<(Area, Prepared)>>,
    pub budget: &'a Budget<'a>,
}

impl<'a> Slab<'a> {
    pub fn new(
        board: &mut Board,
        region: &Region,
        (formula, root): (&'a Formula, ExprId),
        area: Area,
        budget: &'a Budget<'a>,
    ) -> Budgeted<Self> {
        let Plan(stages) = Plan::new(formula, root, area, board.area(), budget)?;
        let mut prepared: FxHashMap<ExprId, Vec<(Area, Prepared)>> = FxHashMap::default();
        let mut held = 0;
        for stage in stages.iter().filter(|stage| !stage.area.is_empty()) {
            let area = stage.area;
            budget.hold(area.volume().saturating_add(held), Task::Fields)?;
            let part = match formula.expr(stage.expr) {
                Expr::Member(node) => Prepared::Cells(board.cells_in(region, *node, area, budget)?),
                Expr::Level => {
                    let levels = board.levels(area, budget)?.map(u64::cast_signed);
                    Prepared::Numbers(without_walls(levels, board, budget)?)
                }
                Expr::Counts(among) => {
                    let counts = board.counts(among.clone(), area, budget)?;
                    let counts = counts.map(u32::cast_signed);
                    Prepared::Numbers(without_walls(counts, board, budget)?)
                }
                Expr::Around(around) => {
                    let sources = stages[stage.inputs[0]].area;
                    budget.hold(sources.volume(), Task::Fields)?;
                    Prepared::Stencil(Stencil::new(&around.shape, area, sources, budget)?)
                }
                Expr::Constant(_)
                | Expr::Stored(_)
                | Expr::Given(_)
                | Expr::Coordinate { .. }
                | Expr::Unary(..)
                | Expr::Binary(..)
                | Expr::Choice { .. } => continue,
            };
            held += match &part {
                Prepared::Cells(cells) => cells.bytes(),
                Prepared::Numbers(numbers) => numbers.bytes(),
                Prepared::Stencil(_) => 0,
            };
            prepared.entry(stage.expr).or_default().push((area, part));
        }
        Ok(Self {
            formula,
            root,
            board: board.area(),
            fields: board.fields().clone(),
            prepared,
            budget,
        })
    }

    /// The formula's values on a block of the slab. `T` is at least as wide as the formula needs.
    pub fn values<T: Lane>(&self, block: Area) -> Budgeted<Array3<T>> {
        Strategy::Blocks.runs();
        let Plan(stages) = Plan::new(self.formula, self.root, block, self.board, self.budget)?;
        let mut uses: Vec<u32> = stages.iter().map(|stage| stage.uses).collect();
        let mut arrays: Vec<Array3<T>> = Vec::with_capacity(stages.len());
        let mut held_cells = 0;
        for stage in &stages {
            held_cells += stage.area.volume();
            let bytes = held_cells.saturating_mul(T::WIDTH.bytes());
            self.budget.hold(bytes, Task::Fields)?;
            // The first input is changed in place, unless a later stage needs it too.
            let first = match stage.inputs.first() {
                Some(&input) if uses[input] == 1 => std::mem::take(&mut arrays[input]),
                Some(&input) => arrays[input].clone(),
                None => Array3::default(),
            };
            let array = self.run(stage, first, &arrays)?;
            arrays.push(array);
            for &input in &stage.inputs {
                uses[input] -= 1;
                if uses[input] == 0 {
                    arrays[input] = Array3::default();
                    held_cells -= stages[input].area.volume();
                }
            }
        }
        Ok(arrays.pop().unwrap_or_default())
    }

    fn prepared(&self, stage: &Stage) -> Option<&Prepared> {
        let mut parts = self.prepared.get(&stage.expr)?.iter();
        let part = parts.find(|(area, _)| area.meet(stage.area) == stage.area)?;
        Some(&part.1)
    }

    /// Works one stage out, given its first input and the arrays of all earlier stages.
    pub fn run<T: Lane>(
        &self,
        stage: &Stage,
        mut first: Array3<T>,
        arrays: &[Array3<T>],
    ) -> Budgeted<Array3<T>> {
        let area = stage.area;
        if area.is_empty() {
            return Ok(Array3::default());
        }
        self.budget.spend(pass_work(area, T::WIDTH), Task::Fields)?;
        let input = |index: usize| arrays[stage.inputs[index]].values();
        let runs = |index: usize| input(index).chunks(RUN_CELLS).cycle();
        match *self.formula.expr(stage.expr) {
            Expr::Constant(number) if stage.is_read_in_runs && area.volume() > RUN_CELLS as u64 => {
                let run = Area::sized([1, 1, RUN_CELLS as u32]);
                return Ok(Array3::filled(run, number.cast()));
            }
            Expr::Constant(number) => return Ok(Array3::filled(area, number.cast())),
            Expr::Stored(id) => {
                let stored = self.fields.field(id).map(|field| field.read(area));
                return Ok(stored.unwrap_or_else(|| Array3::filled(area, T::default())));
            }
            Expr::Given(ref given) => return Ok(given.0.read(area)),
            Expr::Coordinate { axis, first } => return Ok(coordinates(area, axis, first)),
            Expr::Level | Expr::Counts(_) | Expr::Member(_) => return self.unpacked(stage),
            Expr::Around(ref around) => {
                let otherwise = around.otherwise.map(|_| input(1));
                return self.around(stage, around, first, otherwise);
            }
            Expr::Unary(operator, _) => kernels::unary(operator, first.values_mut()),
            Expr::Binary(operator, ..) => {
                if operator.divides() {
                    let work = DIVISION_WORK * area.volume();
                    self.budget.spend(work, Task::Fields)?;
                }
                for (left, right) in first.values_mut().chunks_mut(RUN_CELLS).zip(runs(1)) {
                    kernels::binary(operator, left, right);
                }
            }
            Expr::Choice { .. } => {
                let conditions = first.values_mut().chunks_mut(RUN_CELLS);
                for (conditions, (then, otherwise)) in conditions.zip(runs(1).zip(runs(2))) {
                    kernels::choose(conditions, then, otherwise);
                }
            }
        }
        Ok(first)
    }

    /// The cells or numbers that were prepared for a stage, as an array.
    fn unpacked<T: Lane>(&self, stage: &Stage) -> Budgeted<Array3<T>> {
        let mut array = Array3::filled(stage.area, T::cast_from(1));
        match self.prepared(stage) {
            Some(Prepared::Numbers(numbers)) => numbers.copy_to(&mut array, stage.area),
            Some(Prepared::Cells(cells)) => {
                let cells = cells.clip(stage.area, self.budget)?;
                let mask = cells.as_bits(stage.area, self.budget)?;
                kernels::fill_outside(&mut array, &mask, T::default());
            }
            Some(Prepared::Stencil(_)) | None => debug_assert!(false, "a block left its slab"),
        }
        Ok(array)
    }

    fn around<T: Lane>(
        &self,
        stage: &Stage,
        around: &Around,
        mut sources: Array3<T>,
        otherwise: Option<&[T]>,
    ) -> Budgeted<Array3<T>> {
        let stencil = match self.prepared(stage) {
            Some(Prepared::Stencil(stencil)) => stencil,
            Some(Prepared::Cells(_) | Prepared::Numbers(_)) | None => &Stencil::Irregular,
        };
        let work = stencil_work(stencil, sources.area(), stage.area, T::WIDTH);
        self.budget.spend(work, Task::Fields)?;
        if T::WIDTH == Width::I128 && around.reducer == Reducer::Min {
            kernels::sink_faulty(sources.values_mut());
        }
        let convolution = Convolution {
            around,
            stencil,
            sources: &sources,
            targets: stage.area,
            board: self.board,
            budget: self.budget,
        };
        let mut array = convolution.run()?;
        if let Some(otherwise) = otherwise {
            let no_cell = identity(around.reducer);
            let or_else = |value, otherwise| if value == no_cell { otherwise } else { value };
            zip_rows(array.values_mut(), otherwise, or_else);
        }
        if T::WIDTH == Width::I128 {
            kernels::settle(array.values_mut());
        }
        Ok(array)
    }
}

fn stencil_work(stencil: &Stencil, sources: Area, targets: Area, width: Width) -> u64 {
    let work = match stencil {
        Stencil::Rows(_) | Stencil::Irregular => {
            pass_work(sources, width).max(pass_work(targets, width))
        }
        Stencil::Slides(..) => {
            let cells = sources.volume().max(targets.volume());
            (SLIDE_WORK * cells).div_ceil(PASSES_PER_SLIDE)
        }
    };
    work.saturating_mul(stencil.passes())
}

fn coordinates<T: Lane>(area: Area, axis: usize, first: i64) -> Array3<T> {
    let number = |index: u32| (first + i64::from(index)).cast::<T>();
    let mut values = Vec::with_capacity(area.volume() as usize);
    for start in area.row_starts() {
        if axis == COLUMN {
            values.extend(area.range(COLUMN).map(number));
        } else {
            values.resize(values.len() + area.range(COLUMN).len(), number(start[axis]));
        }
    }
    Array3::from_values(area, values)
}

/// Narrows the levels or the counts of a box, and makes them 0 on walls.
fn without_walls<T: Lane>(
    mut array: Array3<T>,
    board: &Board,
    budget: &Budget,
) -> Budgeted<Numbers> {
    let area = array.area();
    budget.spend(NARROWING_WORK * area.volume(), Task::Fields)?;
    let walls = board.blockers.walls.view(area, budget)?;
    for run in walls.runs() {
        let run = array.run_mut(run.low, run.length(COLUMN) as usize);
        run.fill(T::default());
    }
    Ok(Numbers::narrowed(&array))
}
