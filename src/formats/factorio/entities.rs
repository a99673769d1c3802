//! The table of entities, which generate_entities.py writes.

use std::collections::HashMap;
use std::sync::LazyLock;

/// An x and a y.
pub type Point = [f64; 2];
/// Four corners, each measured from an entity's position.
pub type CollisionBox = [Point; 4];

/// An entity that stands on the grid, as it faces north.
#[derive(Default)]
pub struct Building {
    /// The kind of the pack that stands for it.
    pub kind: &'static str,
    /// The building's width and height.
    pub size: [u32; 2],
    /// The building's collision box, if that can take other cells than `size` says.
    pub boxes: Vec<CollisionBox>,
    /// The points where it picks items up, drops them or passes them on.
    pub item_points: Vec<Point>,
    /// Further such points, for the output end of an underground belt.
    pub exits: Vec<Point>,
    /// Whether it is too tall to stand under an elevated rail.
    pub is_tall: bool,
    /// Whether it can stand only on a space platform.
    pub needs_space: bool,
}

pub enum Body {
    Building(Building),
    /// Something off the grid, such as a car.
    Loose(Vec<CollisionBox>),
    /// A rail, a ramp or a support, with its boxes for each eighth of a turn.
    Track {
        is_elevated: bool,
        boxes: Vec<Vec<CollisionBox>>,
    },
    Nothing,
}

fn points(text: &str) -> Option<Vec<Point>> {
    let numbers = text.split(',').map(|number| number.parse().ok());
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    Some(numbers.as_chunks().0.to_vec())
}

fn boxes(text: &str) -> Option<Vec<CollisionBox>> {
    let corners = |text| points(text)?.try_into().ok();
    text.split_terminator('+').map(corners).collect()
}

fn parse(line: &'static str) -> Option<(&'static str, Body)> {
    let mut words = line.split(' ');
    let name = words.next()?;
    let sort = words.next()?;
    let body = match sort {
        "none" => Body::Nothing,
        "loose" => Body::Loose(boxes(words.next()?)?),
        "ground" | "elevated" => Body::Track {
            is_elevated: sort == "elevated",
            boxes: words.next()?.split('/').map(boxes).collect::<Option<_>>()?,
        },
        kind => {
            let mut building = Building {
                kind,
                size: [words.next()?.parse().ok()?, words.next()?.parse().ok()?],
                ..Building::default()
            };
            for word in words {
                match word.split_once('=').unwrap_or((word, "")) {
                    ("box", text) => building.boxes = boxes(text)?,
                    ("clear", text) => building.item_points = points(text)?,
                    ("exit", text) => building.exits = points(text)?,
                    ("tall", _) => building.is_tall = true,
                    ("space", _) => building.needs_space = true,
                    _ => return None,
                }
            }
            Body::Building(building)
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

pub fn building(name: &str) -> Option<&'static Building> {
    match TABLE.get(name)? {
        Body::Building(building) => Some(building),
        Body::Loose(_) | Body::Track { .. } | Body::Nothing => None,
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().copied()
}

/// The entity that a kind of the pack stands for, if there is only one.
pub fn name_of_kind(wanted: &str) -> Option<&'static str> {
    let is_of_kind = |name: &&str| {
        building(name).is_some_and(|building| building.kind.eq_ignore_ascii_case(wanted))
    };
    match names().filter(is_of_kind).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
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
            let own = along(direction, &corners);
            let other = along(direction, &cell);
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
