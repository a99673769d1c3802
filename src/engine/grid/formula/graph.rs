//! A formula as a list of expressions, each made of earlier ones. Equal expressions are shared.

use std::array::from_fn;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arithmetic::{Binary, Bounds, Reducer, Unary, bounds_of};
use crate::engine::grid::board::Board;
use crate::engine::grid::field::{Field, FieldId, Interval, Width};
use crate::engine::grid::geometry::{Area, Extent, ONE_CELL, plus, point};
use crate::engine::grid::region::{Among, NodeId};
use crate::engine::grid::set::Operator;
use crate::engine::grid::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(u32);

impl ExprId {
    /// Expressions are numbered from 0, in the order in which they were first added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers that were worked out elsewhere. Two are equal only if they have the same revision.
#[derive(Clone, Debug)]
pub struct GivenField(pub Arc<Field>);

impl PartialEq for GivenField {
    fn eq(&self, other: &Self) -> bool {
        self.0.revision() == other.0.revision()
    }
}

impl Eq for GivenField {}

impl Hash for GivenField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.revision().hash(state);
    }
}

/// The sum, the least or the greatest of `operand` over a shape that is cast from each cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Around {
    pub reducer: Reducer,
    pub operand: ExprId,
    /// Nothing stops it. It holds neither sight nor spreading.
    pub shape: Arc<Shape>,
    /// The least or greatest of no cells. Without it, that is a fault.
    pub otherwise: Option<ExprId>,
}

impl Around {
    /// A box round the cells of the board that the shape reaches from any cell of `area`.
    pub fn sources(shape: &Shape, area: Area, board: Area) -> Area {
        if area.is_empty() {
            return Area::EMPTY;
        }
        if area.volume() == 1 {
            return shape.extent(point(area.low)).within(board);
        }
        swept_extent(shape, area.extent()).within(board)
    }
}

/// A box round what a shape reaches from any cell of `origins`.
fn swept_extent(shape: &Shape, origins: Extent) -> Extent {
    let Shape::Chain(first, rest) = shape else {
        let last = plus(origins.end, [-1; 3]);
        return shape.extent(origins.low).hull(shape.extent(last));
    };
    let mut extent = swept_extent(first, origins);
    for (operator, part) in rest {
        extent = match operator {
            Operator::And => extent.meet(swept_extent(part, origins)),
            Operator::Except => extent,
            Operator::Or | Operator::Xor => extent.hull(swept_extent(part, origins)),
        };
    }
    extent
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Constant(i64),
    Stored(FieldId),
    Given(GivenField),
    /// The cell's place along an axis, counted from `first`.
    Coordinate {
        axis: usize,
        first: i64,
    },
    /// The level of light, which is 0 on a wall.
    Level,
    /// How many of these pieces reach the cell, which is 0 on a wall.
    Counts(Among),
    /// 1 on the cells of a region, and 0 elsewhere.
    Member(NodeId),
    Unary(Unary, ExprId),
    Binary(Binary, ExprId, ExprId),
    /// `then` where `condition` is not 0, and `otherwise` elsewhere. The condition cannot fail.
    Choice {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Around(Around),
}

impl Expr {
    pub(super) fn operands(&self) -> impl Iterator<Item = ExprId> + use<> {
        let operands = match *self {
            Self::Constant(_)
            | Self::Stored(_)
            | Self::Given(_)
            | Self::Coordinate { .. }
            | Self::Level
            | Self::Counts(_)
            | Self::Member(_) => [None; 3],
            Self::Unary(_, operand) => [Some(operand), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Choice {
                condition,
                then,
                otherwise,
            } => [Some(condition), Some(then), Some(otherwise)],
            Self::Around(ref around) => [Some(around.operand), around.otherwise, None],
        };
        operands.into_iter().flatten()
    }
}

/// What is known of an expression before any cell is worked out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// Bounds on its values where it does not fail.
    pub interval: Interval,
    pub can_fail: bool,
    /// The narrowest type in which it and all of its operands can be worked out.
    pub width: Width,
    /// By how much the box of the cells that it reads is longer than one cell, along each axis.
    pub halo: [u32; 3],
    /// How many expressions a probe of one cell visits, if each shape counts as a few cells.
    pub size: u64,
}

/// The number of cells that `Facts::size` takes a shape to have.
const NOMINAL_SHAPE_CELLS: u64 = 8;

/// A formula holds bounds on the board's numbers, so it must not be used once the board is changed.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    exprs: Vec<(Expr, Facts)>,
    shared: FxHashMap<Expr, ExprId>,
}

impl Formula {
    /// Up to this many expressions, a look at each is quicker than a hash table.
    const FEW: usize = 24;

    pub fn size(&self) -> usize {
        self.exprs.len()
    }

    pub(super) fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()].0
    }

    pub(super) fn facts(&self, id: ExprId) -> &Facts {
        &self.exprs[id.index()].1
    }

    /// The expressions that `root` is made of, operands first, and last the root itself.
    pub(super) fn parts_of(&self, root: ExprId) -> Vec<ExprId> {
        let mut parts = Vec::new();
        let mut waiting = BTreeSet::from([root]);
        while let Some(id) = waiting.pop_last() {
            waiting.extend(self.expr(id).operands());
            parts.push(id);
        }
        parts.reverse();
        parts
    }

    /// Returns false if the expression is sure to have a value at every cell.
    pub fn can_fail(&self, id: ExprId) -> bool {
        self.facts(id).can_fail
    }

    pub fn add(&mut self, expr: Expr, board: &Board) -> ExprId {
        let expr = self.folded(expr);
        let mut few = self.exprs.iter().take(Self::FEW);
        if let Some(index) = few.position(|(other, _)| *other == expr) {
            return ExprId(index as u32);
        }
        let id = ExprId(self.exprs.len() as u32);
        if id.index() >= Self::FEW {
            let known = *self.shared.entry(expr.clone()).or_insert(id);
            if known != id {
                return known;
            }
        }
        let facts = self.deduce(&expr, board);
        self.exprs.push((expr, facts));
        id
    }

    /// Replaces arithmetic on constants by its result, unless it fails.
    fn folded(&self, expr: Expr) -> Expr {
        if let Expr::Unary(operator, operand) = expr
            && let Expr::Constant(number) = *self.expr(operand)
            && let Some(result) = operator.apply(number)
        {
            return Expr::Constant(result);
        }
        if let Expr::Binary(operator, a, b) = expr
            && let (&Expr::Constant(a), &Expr::Constant(b)) = (self.expr(a), self.expr(b))
            && let Some(result) = operator.apply(a, b)
        {
            return Expr::Constant(result);
        }
        expr
    }

    fn deduce(&self, expr: &Expr, board: &Board) -> Facts {
        let bounds = self.bounds(expr, board);
        let [least, greatest] = bounds.map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()));
        let interval = Interval::new(least as i64, greatest as i64);
        let mut facts = Facts {
            interval,
            can_fail: bounds != [least, greatest],
            width: Width::of(interval),
            halo: [0; 3],
            size: 1,
        };
        for operand in expr.operands().map(|operand| self.facts(operand)) {
            facts.can_fail |= operand.can_fail;
            facts.width = facts.width.max(operand.width);
            facts.halo = from_fn(|axis| facts.halo[axis].max(operand.halo[axis]));
            facts.size = facts.size.saturating_add(operand.size);
        }
        if let Expr::Binary(operator, _, divisor) = *expr {
            facts.can_fail |= operator.divides() && self.facts(divisor).interval.contains(0);
        }
        if let Expr::Around(around) = expr {
            self.deduce_around(around, board.area(), &mut facts);
        }
        if facts.can_fail {
            facts.width = Width::I128;
        }
        facts
    }

    fn deduce_around(&self, around: &Around, board: Area, facts: &mut Facts) {
        let lengths = shape_lengths(&around.shape, board);
        facts.halo = from_fn(|axis| facts.halo[axis].saturating_add(lengths[axis] - 1));
        facts.size = facts.size.saturating_mul(NOMINAL_SHAPE_CELLS);
        if around.reducer == Reducer::Sum {
            return;
        }
        facts.can_fail |=
            around.otherwise.is_none() && !around.shape.surely_reaches_footprint(ONE_CELL);
        // The type needs a number beyond the operand's at each end, which stands for no cell.
        let Interval { least, greatest } = self.facts(around.operand).interval;
        let width = match (least.checked_sub(1), greatest.checked_add(1)) {
            (Some(below), Some(above)) => Width::of(Interval::new(below, above)),
            _ => Width::I128,
        };
        facts.width = facts.width.max(width);
    }

    fn bounds(&self, expr: &Expr, board: &Board) -> Bounds {
        let interval = |id: ExprId| self.facts(id).interval;
        match *expr {
            Expr::Constant(number) => [number.into(); 2],
            Expr::Stored(id) => {
                let field = board.fields().field(id);
                bounds_of(field.map(Field::interval).unwrap_or_default())
            }
            Expr::Given(ref given) => bounds_of(given.0.interval()),
            Expr::Coordinate { axis, first } => {
                let first = i128::from(first);
                [first, first + i128::from(board.area().length(axis)) - 1]
            }
            Expr::Level => [0, board.brightest_light().into()],
            Expr::Counts(_) => [0, board.piece_count() as i128],
            Expr::Member(_) => [0, 1],
            Expr::Unary(operator, operand) => operator.bounds(interval(operand)),
            Expr::Binary(operator, a, b) => operator.bounds(interval(a), interval(b)),
            Expr::Choice {
                then, otherwise, ..
            } => bounds_of(interval(then).hull(interval(otherwise))),
            Expr::Around(ref around) if around.reducer == Reducer::Sum => {
                let cells = Area::sized(shape_lengths(&around.shape, board.area())).volume();
                let terms = interval(around.operand).hull(Interval::only(0));
                bounds_of(terms).map(|end| end * i128::from(cells))
            }
            Expr::Around(ref around) => {
                let otherwise = around.otherwise.unwrap_or(around.operand);
                bounds_of(interval(around.operand).hull(interval(otherwise)))
            }
        }
    }
}

/// Along each axis, a length that what the shape reaches from one cell does not exceed.
fn shape_lengths(shape: &Shape, board: Area) -> [u32; 3] {
    if !shape.follows_piece() {
        return board.end;
    }
    let Extent { low, end } = shape.extent([0; 3]);
    from_fn(|axis| (end[axis] - low[axis]).clamp(1, board.length(axis).into()) as u32)
}
