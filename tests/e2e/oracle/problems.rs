//! Judge problems, most of them from `scenarios/`, on random inputs, against the model.

use std::fmt::Write;
use std::ops::Range;

use super::model::{self, Cell, Kind, Model, Piece, Shape};
use super::rounds;
use crate::support::run_with_input;

fn flat(rows: i64, columns: i64, kinds: impl IntoIterator<Item = Shape>) -> Model {
    let blank = vec![false; (rows * columns) as usize];
    let kinds = kinds
        .into_iter()
        .map(|shape| Kind {
            shape,
            solid: false,
            stacks: false,
            size: [1, 1],
        })
        .collect();
    Model {
        size: [1, rows, columns],
        kinds,
        walls: blank.clone(),
        marked: blank,
        pieces: Vec::new(),
    }
}

#[test]
fn the_lawn_problem() {
    const PLANTS: [&str; 4] = ["Peashooter", "Puff-shroom", "Gloom-shroom", "Sunflower"];
    let ray = |length| Shape::Rays(vec![model::Direction::Turn(0)], length);
    for mut random in (0..60 * rounds()).map(fastrand::Rng::with_seed) {
        let mut lawn = flat(
            random.i64(1..=10),
            random.i64(1..=10),
            [ray(10), ray(3), Shape::Square(1), ray(0)],
        );
        let (cells, share): (Vec<Cell>, f64) = (lawn.cells().collect(), random.f64().powi(2));
        lawn.pieces = cells
            .iter()
            .map(|&cell| Piece {
                cell,
                kind: random.usize(..4),
                facing: 2,
                reaching: None,
            })
            .collect();
        lawn.pieces.retain(|_| random.f64() < share);
        let mut input = format!(
            "{} {}\n{} {}\n",
            lawn.size[1],
            lawn.size[2],
            lawn.pieces.len(),
            cells.len()
        );
        input.extend(lawn.pieces.iter().map(|piece| {
            format!(
                "{} {} {}\n",
                PLANTS[piece.kind], piece.cell[1], piece.cell[2]
            )
        }));
        input.extend(
            cells
                .iter()
                .map(|cell| format!("{} {}\n", cell[1], cell[2])),
        );
        let counts = lawn.coverage().counts;
        let answers = lawn
            .occupants()
            .into_iter()
            .enumerate()
            .map(|(at, plant)| match plant {
                Some(kind) => format!("Hello, {}!\n", PLANTS[kind]),
                None if counts.iter().any(|counts| counts[at] > 0) => "Zombies can't win!\n".into(),
                None => "safe!\n".into(),
            });
        run_with_input(include_str!("../../../scenarios/lawn-judge.scene"), input)
            .prints(&answers.collect::<String>());
    }
}

#[test]
fn the_torch_problem() {
    for mut random in (0..40 * rounds()).map(fastrand::Rng::with_seed) {
        let (side, numbers) = (
            random.i64(1..=100),
            [random.usize(1..=20), random.usize(0..=5)],
        );
        let mut world = flat(side, side, [Shape::Diamond(2), Shape::Square(2)]);
        let mut lines = [String::new(), String::new()];
        for kind in [0, 1]
            .into_iter()
            .flat_map(|kind| std::iter::repeat_n(kind, numbers[kind]))
        {
            let cell = [0, random.i64(0..side), random.i64(0..side)];
            world.pieces.push(Piece {
                cell,
                kind,
                facing: 2,
                reaching: None,
            });
            writeln!(lines[kind], "{} {}", cell[1] + 1, cell[2] + 1).unwrap();
        }
        let (counts, [torches, stones]) = (world.coverage().counts, numbers);
        let dark = format!(
            "{}\n",
            (0..world.walls.len())
                .filter(|&at| counts[0][at] + counts[1][at] == 0)
                .count()
        );
        run_with_input(
            include_str!("../../../scenarios/torches-judge.scene"),
            format!("{side} {torches} {stones}\n{}", lines.concat()),
        )
        .prints(&dark);
        let prompted = format!("{side}\n{torches}\n{}{stones}\n{}", lines[0], lines[1]);
        run_with_input(
            include_str!("../../../scenarios/torches-prompted-judge.scene"),
            prompted,
        )
        .prints(&dark);
    }
}

/// The pieces are so many that painting sorts them in several batches, and on both cores.
#[test]
fn a_crowd_of_torches() {
    const SIDE: usize = 2000;
    const SCENE: &str =
        "grid 2000x2000; kind Lamp { reaches diamond 2; stacks }; kind Mast { reaches square 9; stacks }
        read $lamps, $masts
        repeat $lamps { read $r, $c; place Lamp at $r,$c }; count covered
        repeat $masts { read $r, $c; place Mast at $r,$c }; count covered; count covered and row 700..899";
    let mut world = flat(
        SIDE as i64,
        SIDE as i64,
        [Shape::Diamond(2), Shape::Square(9)],
    );
    let (mut random, mut input) = (fastrand::Rng::with_seed(1), String::from("140000 300\n"));
    for kind in std::iter::repeat_n(0, 140_000).chain(std::iter::repeat_n(1, 300)) {
        let cell = [0, random.usize(..SIDE) as i64, random.usize(..SIDE) as i64];
        world.pieces.push(Piece {
            cell,
            kind,
            facing: 2,
            reaching: None,
        });
        writeln!(input, "{} {}", cell[1], cell[2]).unwrap();
    }
    let counts = world.coverage().counts;
    let by_lamps = counts[0].iter().filter(|&&count| count > 0).count();
    let covered = |rows: Range<usize>| {
        (rows.start * SIDE..rows.end * SIDE)
            .filter(|&at| counts[0][at] + counts[1][at] > 0)
            .count()
    };
    run_with_input(SCENE, input).prints(&format!(
        "{by_lamps}\n{}\n{}\n",
        covered(0..SIDE),
        covered(700..900)
    ));
}
