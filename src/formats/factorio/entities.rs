//! The table of entities, which generate_entities.py writes.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Four corners, each an x and a y from an entity's position.
pub type CollisionBox = [[f64; 2]; 4];

pub enum Body {
    /// One piece of a kind of the pack, with its width and height as it faces north, and any box that sticks out.
    Piece {
        kind: &'static str,
        size: [u32; 2],
        overhang: Vec<CollisionBox>,
    },
    /// Something off the grid, such as a car.
    Loose(Vec<CollisionBox>),
    /// A rail, a ramp or a support, with its boxes for each eighth of a turn.
    Track {
        is_elevated: bool,
        boxes: Vec<Vec<CollisionBox>>,
    },
    Nothing,
}

fn boxes(text: &str) -> Option<Vec<CollisionBox>> {
    let one = |text: &str| {
        let numbers: Vec<f64> = text
            .split(',')
            .map(|number| number.parse().ok())
            .collect::<Option<_>>()?;
        numbers.as_chunks().0.try_into().ok()
    };
    text.split_terminator('+').map(one).collect()
}

fn parse(line: &'static str) -> Option<(&'static str, Body)> {
    let mut words = line.split(' ');
    let (name, sort) = (words.next()?, words.next()?);
    let body = match sort {
        "none" => Body::Nothing,
        "loose" => Body::Loose(boxes(words.next()?)?),
        "ground" | "elevated" => Body::Track {
            is_elevated: sort == "elevated",
            boxes: words.next()?.split('/').map(boxes).collect::<Option<_>>()?,
        },
        kind => {
            let size = [words.next()?.parse().ok()?, words.next()?.parse().ok()?];
            Body::Piece {
                kind,
                size,
                overhang: boxes(words.next().unwrap_or_default())?,
            }
        }
    };
    Some((name, body))
}

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("entities.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
}

static TABLE: LazyLock<HashMap<&str, Body>> = LazyLock::new(|| lines().filter_map(parse).collect());

/// Version 2.0 gave the name `straight-rail` to a rail of another shape.
pub fn body(name: &str, is_before_2: bool) -> Option<&'static Body> {
    TABLE.get(if is_before_2 && name == "straight-rail" {
        "legacy-straight-rail"
    } else {
        name
    })
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().copied()
}

/// The entity that a kind of the pack stands for, if there is only one.
pub fn name_of_kind(wanted: &str) -> Option<&'static str> {
    let is_of_kind =
        |body: &Body| matches!(body, Body::Piece { kind, .. } if kind.eq_ignore_ascii_case(wanted));
    let mut names = TABLE
        .iter()
        .filter(|(_, body)| is_of_kind(body))
        .map(|(name, _)| *name);
    names.next().filter(|_| names.next().is_none())
}

/// The cells that share some area with a box round `position`.
pub fn touched_cells(corners: CollisionBox, position: [f64; 2]) -> impl Iterator<Item = [i64; 2]> {
    const SLACK: f64 = 1e-6;
    let corners = corners.map(|[x, y]| [x + position[0], y + position[1]]);
    let along = move |[x, y]: [f64; 2], points: &[[f64; 2]; 4]| {
        let lengths = points.map(|point| point[0] * x + point[1] * y);
        [
            lengths.into_iter().fold(f64::INFINITY, f64::min),
            lengths.into_iter().fold(f64::NEG_INFINITY, f64::max),
        ]
    };
    let [xs, ys] = [[1.0, 0.0], [0.0, 1.0]].map(|axis| along(axis, &corners));
    let [xs, ys] =
        [xs, ys].map(|[low, high]| (low + SLACK).floor() as i64..(high - SLACK).ceil() as i64);
    // Two rectangles overlap unless the direction of some side parts them.
    let overlaps = move |&[x, y]: &[i64; 2]| {
        let cell = [[0, 0], [1, 0], [1, 1], [0, 1]]
            .map(|[right, down]| [(x + right) as f64, (y + down) as f64]);
        (0..2).all(|side| {
            let direction = [0, 1].map(|axis| corners[side + 1][axis] - corners[side][axis]);
            let (own, other) = (along(direction, &corners), along(direction, &cell));
            own[1] > other[0] + SLACK && other[1] > own[0] + SLACK
        })
    };
    ys.flat_map(move |y| xs.clone().map(move |x| [x, y]))
        .filter(overlaps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_read() {
        assert_eq!(TABLE.len(), lines().count());
        assert!(
            TABLE
                .values()
                .all(|body| !matches!(body, Body::Track { boxes, .. } if boxes.len() != 8))
        );
    }

    #[test]
    fn a_turned_box_leaves_out_the_cells_that_it_only_touches() {
        let diamond = [[0.0, -2.0], [2.0, 0.0], [0.0, 2.0], [-2.0, 0.0]];
        assert_eq!(touched_cells(diamond, [0.0; 2]).count(), 12);
    }
}
