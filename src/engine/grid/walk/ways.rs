//! The ways in which a walk may move, and the errors that they can cause.

use std::cmp::Ordering;

use crate::engine::grid::budget::OverBudget;
use crate::engine::grid::formula::Operand;
use crate::engine::grid::geometry::Cell;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::shape::Shape;

/// How a walker gets from cell to cell. The default is a step through a face, or a portal.
/// A cache's key is made of ways that have `()` for each operand.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ways<O = Operand> {
    /// The step from the cells that no gait holds.
    pub moving: Option<Shape>,
    /// The last gait that holds a cell gives the step from there.
    pub gaits: Vec<Gait>,
    /// A step is allowed only if every slope allows it.
    pub slopes: Vec<Slope<O>>,
    /// What a step counts as, by the cell where it ends.
    pub cost: Option<O>,
    /// The cells on which a step is repeated.
    pub ice: Option<NodeId>,
    /// With a jump there is no `moving`, gait, slope or ice, and the board has one layer.
    pub jump: Option<Jump>,
    pub portals: PortalUse,
}

/// The step that a walker takes from certain cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gait {
    pub shape: Shape,
    pub from: NodeId,
}

/// A limit on how much a step may rise.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slope<O = Operand> {
    pub height: O,
    pub limit: i64,
    /// Whether a rise may be less than the limit, equal to it, and greater.
    allowed: [bool; 3],
}

impl Slope {
    /// `allows` is given the order of a rise and the limit.
    pub fn new(height: Operand, limit: i64, allows: impl Fn(Ordering) -> bool) -> Self {
        Self {
            height,
            limit,
            allowed: [Ordering::Less, Ordering::Equal, Ordering::Greater].map(allows),
        }
    }

    #[inline]
    pub fn allows(&self, from: i64, to: i64) -> bool {
        self.allows_rise(i128::from(to) - i128::from(from), self.limit.into())
    }

    /// `limit` is the slope's, in the type of the rise.
    #[inline(always)]
    pub fn allows_rise<T: Ord>(&self, rise: T, limit: T) -> bool {
        let [less, equal, greater] = self.allowed;
        (less & (rise < limit)) | (equal & (rise == limit)) | (greater & (rise > limit))
    }
}

/// Gravity, and how far a walker can leap against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    /// The highest ledge that can be jumped onto. It is 1 or more.
    pub high: u64,
    /// The widest gap that can be cleared on the level.
    pub across: u64,
    pub ladders: Option<NodeId>,
    /// The cells that bear weight although they may be entered.
    pub platforms: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PortalUse {
    /// A portal is a step of its own, which a walker may take or leave.
    #[default]
    Optional,
    Never,
    /// A step that ends on a portal's start goes on to its landing.
    Forced,
}

impl Default for Ways {
    fn default() -> Self {
        Self {
            moving: None,
            gaits: Vec::new(),
            slopes: Vec::new(),
            cost: None,
            ice: None,
            jump: None,
            portals: PortalUse::default(),
        }
    }
}

impl Ways {
    pub(super) fn operands(&self) -> impl Iterator<Item = &Operand> {
        let heights = self.slopes.iter().map(|slope| &slope.height);
        heights.chain(&self.cost)
    }

    pub(super) fn without_operands(&self) -> Ways<()> {
        let slopes = self.slopes.iter().map(|slope| Slope {
            height: (),
            limit: slope.limit,
            allowed: slope.allowed,
        });
        Ways {
            moving: self.moving.clone(),
            gaits: self.gaits.clone(),
            slopes: slopes.collect(),
            cost: self.cost.as_ref().map(|_| ()),
            ice: self.ice,
            jump: self.jump,
            portals: self.portals,
        }
    }
}

impl<O> Ways<O> {
    /// Returns true if every step is the same shape and counts as 1, portals aside.
    pub fn is_uniform(&self) -> bool {
        self.gaits.is_empty()
            && self.slopes.is_empty()
            && self.cost.is_none()
            && self.ice.is_none()
            && self.jump.is_none()
    }

    /// The regions that the ways are made of.
    pub(super) fn regions_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let of_jump = self
            .jump
            .iter_mut()
            .flat_map(|jump| jump.ladders.iter_mut().chain(&mut jump.platforms));
        let of_gaits = self.gaits.iter_mut().map(|gait| &mut gait.from);
        of_gaits.chain(&mut self.ice).chain(of_jump)
    }

    /// The number of figures in all its shapes.
    pub(super) fn weight(&self) -> u64 {
        let of_gaits = self.gaits.iter().map(|gait| &gait.shape);
        of_gaits.chain(&self.moving).map(Shape::weight).sum()
    }
}

#[derive(Debug)]
pub enum WalkError {
    OverBudget(OverBudget),
    /// A step ends on a cell whose cost is below 0.
    NegativeCost(Cell, i64),
    /// A step needs the cost or the height of a cell, and that cannot be worked out.
    Undefined(Cell, Operand),
    /// The costs of the steps add up to more than `i64::MAX`.
    TotalOverflows,
}

impl From<OverBudget> for WalkError {
    fn from(refusal: OverBudget) -> Self {
        Self::OverBudget(refusal)
    }
}

pub type Walked<T> = Result<T, WalkError>;
