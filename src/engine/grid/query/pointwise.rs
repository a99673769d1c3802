//! Works out a region cell by cell, if it lies within what a few pieces stand on or reach.
//!
//! `Block and covered by Bomb` has no cell beyond the reach of the bombs. With one bomb among many
//! blocks, testing the cells that it reaches is far quicker than a scan, which passes over every
//! block.

use std::ops::RangeInclusive;

use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, Point, negated, plus, point};
use crate::engine::grid::region::{Node, NodeId, Painted, Region};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::{Shape, Variant};
use crate::engine::grid::strategy::{self, Strategy};

/// Larger regions are left to a scan, which bounds the depth of the recursion here.
const MAX_NODES: usize = 64;

/// What could be found out about a region without a scan.
pub enum Narrowed {
    Cells(Cells),
    /// The region has no cell outside this box, which is still to be scanned.
    Within(Area),
}

/// A painted node of few pieces, as the boxes that each of them contributes.
struct BoxList {
    boxes: Vec<Area>,
    /// A cell is in the node if the number of boxes that hold it is in this range.
    times: RangeInclusive<u64>,
}

/// The size of a node's *candidates*, which are a few boxes that hold all of its cells.
#[derive(Clone, Copy)]
struct Envelope {
    /// The sum of the boxes' volumes.
    volume: u64,
    bounds: Area,
}

struct Pointwise<'a> {
    nodes: &'a [Node],
    /// For each node, its boxes if they have been listed. Nodes past the end have no list.
    listings: Vec<Option<BoxList>>,
    candidates: Vec<Option<Envelope>>,
    /// A bit for each node that is known to hold only the cells of solid pieces.
    solid_nodes: u64,
}

/// Tries to find the cells of a region in normal form within `window`, or else a smaller window.
pub fn find(
    board: &mut Board,
    region: &Region,
    root: NodeId,
    window: Area,
    budget: &Budget,
) -> Budgeted<Narrowed> {
    let unknown = Ok(Narrowed::Within(window));
    let nodes = &region.nodes[..=root.index()];
    let pieces = board.piece_count() as u64;
    let variants = board.pieces.variants.len() as u64;
    if nodes.len() > MAX_NODES || !strategy::may_test_cells(pieces, variants) {
        return unknown;
    }
    // A scan of a small window looks only at the pieces near it.
    let scanned = pieces.min(board.bounded(region, root).bounds().meet(window).volume());
    let few = few_pieces(board, nodes, scanned, budget)?;
    if !has_candidates(nodes, &few) || !strategy::index_pays(&mut board.index.needless_passes) {
        return unknown;
    }
    board.index.prepare_variants(&board.pieces, budget)?;
    let allowance = strategy::pointwise_allowance(scanned);
    let list_all = |budget: &Budget| {
        let list = |painted: &Option<&Painted>| painted.map(|painted| list(board, painted, budget));
        few.iter().map(list).map(Option::transpose).collect()
    };
    let Some(listings) = budget.trial(allowance, list_all) else {
        return unknown;
    };
    let pointwise = Pointwise::new(nodes, listings, board);
    let Some(candidates) = pointwise.candidates[root.index()] else {
        return unknown;
    };
    let work = pointwise
        .test_work(board)
        .saturating_mul(candidates.volume.max(1));
    if work > allowance {
        return Ok(Narrowed::Within(window.meet(candidates.bounds)));
    }
    Strategy::Pointwise.runs();
    budget.spend(work, Task::Sets)?;
    let mut cells = Vec::new();
    pointwise.add_candidates(root, [0; 3], window, &mut cells);
    cells.sort_unstable();
    cells.dedup();
    let mut found = Vec::new();
    for cell in cells {
        if pointwise.holds(root, cell, board, budget)? {
            found.push(Area::cell(cell));
        }
    }
    Cells::union(found, budget).map(Narrowed::Cells)
}

/// Counts a region that is limited to a tiny box, as in `2,3 is Block`, by looking up each cell.
/// Returns `None` for any other region, and for one that needs to know what pieces reach.
pub fn count_by_lookup(
    board: &mut Board,
    region: &Region,
    root: NodeId,
    budget: &Budget,
) -> Budgeted<Option<u64>> {
    let nodes = &region.nodes[..=root.index()];
    let area = limiting_box(nodes, root).unwrap_or(board.area());
    if nodes.len() > MAX_NODES {
        return Ok(None);
    }
    let pointwise = Pointwise {
        nodes,
        listings: Vec::new(),
        candidates: Vec::new(),
        solid_nodes: 0,
    };
    let each = pointwise.test_work(board).max(costs::NODE_TEST);
    let work = each.saturating_mul(area.volume().max(1));
    if !strategy::looks_up_cells(work) {
        return Ok(None);
    }
    Strategy::Lookup.runs();
    budget.spend(costs::SCAN + work, Task::Sets)?;
    let mut count = 0;
    for cell in area.meet(board.area()).cells() {
        count += u64::from(pointwise.holds(root, cell, board, budget)?);
    }
    Ok(Some(count))
}

/// The box, if a node has the form `BOX and REGION`.
fn limiting_box(nodes: &[Node], id: NodeId) -> Option<Area> {
    let Node::And(a, b) = nodes[id.index()] else {
        return None;
    };
    [a, b].into_iter().find_map(|operand| {
        let Node::Boxes(boxes) = &nodes[operand.index()] else {
            return None;
        };
        (boxes.len() == 1).then(|| boxes[0])
    })
}

/// Returns true if pieces of the variant add cells to the painted node.
fn contributes(variant: &Variant, painted: &Painted) -> bool {
    let (has_footprints, _) = parts_of(painted);
    variant.live > 0
        && painted.among().holds(&variant.design)
        && (has_footprints || variant.shape != Shape::NOTHING)
}

/// Whether a painted node holds its pieces' footprints, and whether it holds what they reach.
fn parts_of(painted: &Painted) -> (bool, bool) {
    match painted {
        Painted::Standing(_) => (true, false),
        Painted::Reached {
            with_footprints, ..
        } => (*with_footprints, true),
        Painted::Times(..) | Painted::Lit(_) => (false, true),
    }
}

/// For each node, its painted set if that comes from few pieces, where a scan would look at
/// `scanned` pieces.
fn few_pieces<'a>(
    board: &Board,
    nodes: &'a [Node],
    scanned: u64,
    budget: &Budget,
) -> Budgeted<Vec<Option<&'a Painted>>> {
    let variants = &board.pieces.variants;
    let mut meter = Meter::new(budget, Task::Pieces);
    let mut few = vec![None; nodes.len()];
    for (node, few) in nodes.iter().zip(&mut few) {
        if let Node::Painted(painted) = node
            && !matches!(painted, Painted::Lit(_))
        {
            meter.add(costs::VARIANT_TEST * variants.len() as u64)?;
            let contributing = variants
                .iter()
                .filter(|variant| contributes(variant, painted));
            let count = contributing.map(|variant| u64::from(variant.live)).sum();
            if strategy::are_few_pieces(count, scanned) {
                *few = Some(painted);
            }
        }
    }
    Ok(few)
}

/// Returns true if every cell of the last node is among the `few` pieces' cells, or in plain boxes.
fn has_candidates(nodes: &[Node], few: &[Option<&Painted>]) -> bool {
    let mut has = [false; MAX_NODES];
    for (at, node) in nodes.iter().enumerate() {
        let mut children = node.children().map(|child| has[child.index()]);
        has[at] = if let Node::And(..) = node {
            children.any(|has| has)
        } else if let Node::Or(..) | Node::Shifted(..) = node {
            children.all(|has| has)
        } else {
            few[at].is_some() || matches!(node, Node::Boxes(_))
        };
    }
    has[nodes.len() - 1] && few.iter().any(Option::is_some)
}

fn list(board: &Board, painted: &Painted, budget: &Budget) -> Budgeted<BoxList> {
    let (has_footprints, has_reach) = parts_of(painted);
    let mut meter = Meter::new(budget, Task::Pieces);
    let mut boxes = Vec::new();
    let mut add = |area: Area| {
        boxes.push(area);
        meter.add(costs::DAB)
    };
    for (id, variant) in (0..).zip(&board.pieces.variants) {
        if !contributes(variant, painted) {
            continue;
        }
        for piece in board.index.of_variant(id, &board.pieces) {
            if has_footprints {
                add(board.footprint(piece))?;
            }
            if has_reach {
                // The parts of a union may overlap, which matters only if pieces are counted.
                let parts = match painted {
                    Painted::Times(..) => vec![&variant.shape],
                    Painted::Standing(_) | Painted::Reached { .. } | Painted::Lit(_) => {
                        variant.shape.alternatives()
                    }
                };
                for part in parts {
                    board
                        .caster(budget)
                        .cast(part, piece.cell, board.area(), &mut add)?;
                }
            }
        }
    }
    let times = if let Painted::Times(_, times) = painted {
        times.clone()
    } else {
        1..=u64::MAX
    };
    Ok(BoxList { boxes, times })
}

impl Envelope {
    fn of(boxes: &[Area]) -> Self {
        Self {
            volume: boxes.iter().map(Area::volume).fold(0, u64::saturating_add),
            bounds: boxes.iter().copied().fold(Area::EMPTY, Area::hull),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            volume: self.volume.saturating_add(other.volume),
            bounds: self.bounds.hull(other.bounds),
        }
    }
}

impl<'a> Pointwise<'a> {
    fn new(nodes: &'a [Node], listings: Vec<Option<BoxList>>, board: &Board) -> Self {
        let mut this = Self {
            nodes,
            listings,
            candidates: Vec::with_capacity(nodes.len()),
            solid_nodes: 0,
        };
        for (at, node) in nodes.iter().enumerate() {
            let of = |id: NodeId| this.candidates[id.index()];
            let candidates = if let Node::And(a, b) = *node {
                of(this.smaller(a, b))
            } else if let Node::Or(a, b) = *node {
                of(a).zip(of(b)).map(|(a, b)| a.or(b))
            } else if let Node::Shifted(inner, by) = *node {
                of(inner).map(|inner| Envelope {
                    bounds: inner.bounds.extent().moved(by).within(board.area()),
                    ..inner
                })
            } else {
                this.boxes(at).map(Envelope::of)
            };
            this.candidates.push(candidates);
            if let Node::Painted(painted @ Painted::Standing(_)) = node {
                let variants = board.pieces.variants.iter();
                let mut contributing = variants.filter(|variant| contributes(variant, painted));
                let is_solid = contributing.all(|variant| variant.design.solid);
                this.solid_nodes |= u64::from(is_solid) << at;
            }
        }
        this
    }

    fn is_solid(&self, id: NodeId) -> bool {
        self.solid_nodes >> id.index() & 1 != 0
    }

    /// The boxes of `nodes[at]`, if that node is plain boxes or its pieces have been listed.
    fn boxes(&self, at: usize) -> Option<&[Area]> {
        if let Node::Boxes(boxes) = &self.nodes[at] {
            return Some(boxes);
        }
        Some(&self.listings.get(at)?.as_ref()?.boxes)
    }

    /// The operand of an `and` that has the fewer candidates.
    fn smaller(&self, a: NodeId, b: NodeId) -> NodeId {
        let volume =
            |id: NodeId| self.candidates[id.index()].map_or(u128::MAX, |own| own.volume.into());
        if volume(a) <= volume(b) { a } else { b }
    }

    /// The most work that `holds` takes for the last node, or `u64::MAX` if it cannot be used.
    fn test_work(&self, board: &Board) -> u64 {
        let mut work = [0; MAX_NODES];
        for (at, node) in self.nodes.iter().enumerate() {
            let own = match (node, self.boxes(at)) {
                (_, Some(boxes)) => costs::LISTED_REACH * boxes.len() as u64,
                (Node::Painted(Painted::Standing(_)), _) => costs::CELL_LOOKUP,
                (Node::Stored(marks), _) => board.marking_work(*marks),
                (Node::Given(given), _) => costs::search_work(given.cells.bytes()),
                (Node::Not(_) | Node::And(..) | Node::Or(..) | Node::Shifted(..), _) => {
                    costs::NODE_TEST
                }
                _ => u64::MAX,
            };
            let children = node.children().map(|child| work[child.index()]);
            work[at] = children.fold(own, u64::saturating_add);
        }
        work[self.nodes.len() - 1]
    }

    /// Adds the candidates of a node that lie in `window` after they are moved by `shift`.
    fn add_candidates(&self, id: NodeId, shift: Point, window: Area, cells: &mut Vec<Cell>) {
        let node = &self.nodes[id.index()];
        if let Some(boxes) = self.boxes(id.index()) {
            for area in boxes {
                cells.extend(area.extent().moved(shift).within(window).cells());
            }
        } else if let Node::And(a, b) = *node {
            self.add_candidates(self.smaller(a, b), shift, window, cells);
        } else {
            for child in node.children() {
                self.add_candidates(child, plus(shift, node.shift()), window, cells);
            }
        }
    }

    /// Whether a node holds a cell.
    fn holds(&self, id: NodeId, cell: Cell, board: &mut Board, budget: &Budget) -> Budgeted<bool> {
        if let Some(Some(BoxList { boxes, times })) = self.listings.get(id.index()) {
            let count = boxes.iter().filter(|area| area.contains(cell)).count();
            return Ok(times.contains(&(count as u64)));
        }
        let mut holds = |id: &NodeId| self.holds(*id, cell, board, budget);
        Ok(match &self.nodes[id.index()] {
            Node::Not(inner) => !holds(inner)?,
            Node::And(a, b) => holds(a)? && holds(b)?,
            Node::Or(a, b) => holds(a)? || holds(b)?,
            Node::Shifted(inner, by) => match board.area().cell_at(plus(point(cell), negated(*by)))
            {
                Some(source) => self.holds(*inner, source, board, budget)?,
                None => false,
            },
            Node::Boxes(boxes) => boxes.iter().any(|area| area.contains(cell)),
            Node::Given(given) => given.cells.contains(cell),
            Node::Stored(marks) => board
                .stored(*marks)
                .is_some_and(|store| store.contains(cell)),
            // `test_work` has ruled out any other painted node without a listing.
            Node::Painted(_) if self.is_solid(id) && !board.blockers.solids.contains(cell) => false,
            Node::Painted(painted) => {
                let ids = board.index.on(cell, &board.pieces, budget)?;
                let is_among = |&id| painted.among().holds(board.design(board.pieces.get(id)));
                ids.iter().any(is_among)
            }
        })
    }
}
