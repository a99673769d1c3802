//! The normal form of a shape: a union of the simplest possible parts.
//!
//! Speed then does not depend on how a scene spells the shape.

use rustc_hash::FxHashSet;

use super::compound::Shape;
use super::figure::{Figure, Ray};
use crate::engine::grid::geometry::{Area, Extent, stride};
use crate::engine::grid::set::Operator;

/// The operands of one operator are compared only if they make no more pairs than this.
const MAX_PAIRS: usize = 1 << 14;

pub fn normal_form(shape: &Shape, board: Area) -> Shape {
    let mut parts = parts(shape, board);
    if parts.len() > 1 {
        let mut seen = FxHashSet::default();
        parts.retain(|part| seen.insert(part.clone()));
    }
    let all = Shape::from(Figure::Box(board));
    if parts.contains(&all) {
        all
    } else {
        Shape::union(parts)
    }
}

/// Simple shapes whose union is `shape`.
fn parts(shape: &Shape, board: Area) -> Vec<Shape> {
    match shape {
        Shape::Figure(_, Figure::Box(area)) if area.is_empty() => Vec::new(),
        Shape::Figure(_, Figure::Ray(Ray { length: 0, .. })) => Vec::new(),
        Shape::Figure(_, Figure::Box(area)) => vec![Figure::Box(*area).into()],
        Shape::Figure(offset, Figure::Diamond(0) | Figure::Disc(0)) => {
            vec![Shape::Figure(*offset, Figure::Square(0))]
        }
        Shape::Figure(..) | Shape::Swept(..) => vec![shape.clone()],
        Shape::Chain(first, rest) => {
            rest.iter()
                .fold(parts(first, board), |mut so_far, (operator, shape)| {
                    let others = parts(shape, board);
                    if *operator != Operator::Or {
                        return restricted(so_far, *operator, others, board);
                    }
                    so_far.extend(others);
                    so_far
                })
        }
    }
}

/// Applies `and` or `except` to each part for which the result is a simple shape. The other parts
/// stay together under the operator.
fn restricted(
    parts: Vec<Shape>,
    operator: Operator,
    others: Vec<Shape>,
    board: Area,
) -> Vec<Shape> {
    let is_short = parts.len().saturating_mul(others.len()) <= MAX_PAIRS;
    let mut plain = Vec::new();
    let mut hard = Vec::new();
    for part in parts {
        let shared = || others.iter().map(|other| shared(&part, other, board));
        if !is_short {
            hard.push(part);
        } else if shared().any(|shared| shared.as_ref() == Some(&part)) {
            if operator == Operator::And {
                plain.push(part);
            }
        } else if shared().all(|shared| shared == Some(Shape::NOTHING)) {
            if operator == Operator::Except {
                plain.push(part);
            }
        } else if operator == Operator::And
            && let Some(shared) = shared().collect::<Option<Vec<_>>>()
        {
            plain.extend(
                shared
                    .into_iter()
                    .filter(|shared| *shared != Shape::NOTHING),
            );
        } else {
            hard.push(part);
        }
    }
    // An earlier chain is continued and put first, so that many operators do not nest deeply.
    let mut hard = hard.into_iter();
    let (first, mut rest) = match hard.next() {
        None => return plain,
        Some(Shape::Chain(first, rest)) => (first, rest),
        Some(simple) => (Box::new(simple), Vec::new()),
    };
    rest.extend(
        hard.map(|part| (Operator::Or, part))
            .chain([(operator, Shape::union(others))]),
    );
    plain.insert(0, Shape::Chain(first, rest));
    plain
}

/// The intersection of two shapes, if it is a simple shape whatever stands on the board.
fn shared(a: &Shape, b: &Shape, board: Area) -> Option<Shape> {
    let one_way = |a: &Shape, b: &Shape| match (a, b) {
        (_, Shape::Figure(_, Figure::Box(area))) if *area == board => Some(a.clone()),
        (Shape::Figure(from, Figure::Ray(ray)), Shape::Figure(centre, figure))
            if from == centre =>
        {
            let length = steps_inside(*ray, figure)?.min(ray.length.into()) as u32;
            Some(if length == 0 {
                Shape::NOTHING
            } else {
                Shape::Figure(*from, Figure::Ray(Ray { length, ..*ray }))
            })
        }
        (
            Shape::Figure(_, Figure::Square(0)),
            Shape::Figure(_, Figure::Square(_) | Figure::Diamond(_) | Figure::Disc(_)),
        ) => {
            let (Shape::Figure(own, _), Shape::Figure(centre, _)) = (a, b) else {
                return None;
            };
            (own == centre).then(|| a.clone())
        }
        _ => None,
    };
    if a == b {
        return Some(a.clone());
    }
    let are_apart = || Some(tight_extent(a)?.meet(tight_extent(b)?).is_empty());
    one_way(a, b)
        .or_else(|| one_way(b, a))
        .or_else(|| are_apart()?.then_some(Shape::NOTHING))
}

/// How many first steps of a ray lie in a figure that is cast from the same cell. Returns `None` if
/// later steps might lie in the figure again.
fn steps_inside(ray: Ray, figure: &Figure) -> Option<u128> {
    let axes = ray.step.iter().filter(|part| **part != 0).count() as u128;
    match *figure {
        Figure::Square(radius) => Some(radius.into()),
        Figure::Diamond(radius) => Some(u128::from(radius) / axes),
        Figure::Disc(squared) => Some((squared / axes).isqrt()),
        Figure::Ray(other) => Some(if other.step == ray.step {
            other.length.into()
        } else {
            0
        }),
        Figure::Cone(_)
        | Figure::Pattern(_)
        | Figure::Box(_)
        | Figure::Sight
        | Figure::Spread { .. } => None,
    }
}

/// A box of offsets round a simple shape, without the cell that a ray starts from.
fn tight_extent(shape: &Shape) -> Option<Extent> {
    match shape {
        Shape::Figure(from, Figure::Ray(ray)) => {
            let after =
                |steps: u32| Extent::around(*from, [0; 3]).moved(stride(ray.step, steps.into()));
            Some(after(1).hull(after(ray.length)))
        }
        Shape::Figure(..) | Shape::Swept(..) => shape.follows_piece().then(|| shape.extent([0; 3])),
        Shape::Chain(..) => None,
    }
}
