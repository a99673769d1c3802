//! The mark on a cell that failed an expectation.

use super::canvas::{Canvas, Element, LEGIBLE, Position};
use super::palette::{FAILED, PAPER};

/// Frames each square, given by its top left corner, and crosses out those that show nothing else.
pub fn draw(canvas: &mut Canvas, squares: &[(Position, bool)], side: f32) {
    if squares.is_empty() {
        return;
    }
    if side < LEGIBLE {
        // Dots on white, since a dark red patch would look like a wall to some.
        for (colour, inset) in [(PAPER, 0.0), (FAILED, 1.0)] {
            let boxes = squares
                .iter()
                .map(|&([x, y], _)| [x + inset, y + inset, side - 2.0 * inset, side - 2.0 * inset]);
            canvas.add(colour, Element::Boxes(boxes.collect()));
        }
        return;
    }
    let width = side / 14.0;
    let mut lines = Vec::new();
    for &([x, y], is_bare) in squares {
        let corners = |inset: f32| {
            let (near, far) = (inset * side, (1.0 - inset) * side);
            [
                [x + near, y + near],
                [x + far, y + near],
                [x + far, y + far],
                [x + near, y + far],
            ]
        };
        let ([a, b, c, d], [e, f, g, h]) = (corners(0.08), corners(0.32));
        lines.push(vec![a, b, c, d, a]);
        if is_bare {
            lines.extend([vec![e, g], vec![f, h]]);
        }
    }
    // The light edge keeps it visible on a wall.
    canvas.add(
        PAPER,
        Element::Lines {
            lines: lines.clone(),
            width: width * 1.8,
        },
    );
    canvas.add(FAILED, Element::Lines { lines, width });
}
