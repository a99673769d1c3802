//! The scenes and inputs of the benchmark.

use std::collections::HashSet;

use fastrand::Rng;

use crate::baselines::{self, Input};

pub struct Workload {
    pub name: &'static str,
    /// Gives the scene and its input.
    pub make: fn(&mut Rng) -> (String, String),
    pub baseline: fn(&mut Input) -> String,
}

pub const WORKLOADS: &[Workload] = &[
    Workload {
        name: "start-up",
        make: |random| discs(random, 12, 9, 2),
        baseline: baselines::discs,
    },
    Workload {
        name: "small-discs",
        make: |random| discs(random, 10_000, 1_000_000, 3),
        baseline: baselines::discs,
    },
    Workload {
        name: "large-discs",
        make: |random| discs(random, 10_000, 20_000, 60),
        baseline: baselines::discs,
    },
    Workload {
        name: "as-text",
        make: as_text,
        baseline: baselines::discs,
    },
    Workload {
        name: "turns",
        make: turns,
        baseline: baselines::turns,
    },
    Workload {
        name: "maze",
        make: maze,
        baseline: baselines::maze,
    },
    Workload {
        name: "life",
        make: life,
        baseline: baselines::life,
    },
    Workload {
        name: "windows",
        make: windows,
        baseline: baselines::windows,
    },
    Workload {
        name: "kings",
        make: |random| vast(random, "square 1", 200_000),
        baseline: baselines::kings,
    },
    Workload {
        name: "rooks",
        make: |random| vast(random, "ray north south east west", 100_000),
        baseline: baselines::rooks,
    },
    Workload {
        name: "beacons",
        make: beacons,
        baseline: baselines::beacons,
    },
];

/// Distinct cells.
fn cells(random: &mut Rng, side: u64, count: usize) -> Vec<(u64, u64)> {
    let mut seen = HashSet::new();
    std::iter::repeat_with(|| (random.u64(..side), random.u64(..side)))
        .filter(|cell| seen.insert(*cell))
        .take(count)
        .collect()
}

fn lines(cells: &[(u64, u64)]) -> String {
    cells
        .iter()
        .map(|(row, column)| format!("{row} {column}\n"))
        .collect()
}

const PLACING: &str = "grid $side x $side\nrepeat $count { read $r, $c; place Piece at $r,$c }\n";

fn discs(random: &mut Rng, side: u64, count: usize, radius: u64) -> (String, String) {
    let scene = format!(
        "read $side, $count, $radius\nkind Piece reaches disc $radius\n{PLACING}count uncovered\n"
    );
    (
        scene,
        format!(
            "{side} {count} {radius}\n{}",
            lines(&cells(random, side, count))
        ),
    )
}

fn as_text(random: &mut Rng) -> (String, String) {
    let cells = cells(random, 10_000, 1_000_000);
    let places: String = cells
        .iter()
        .map(|(row, column)| format!("place Piece at {row},{column}\n"))
        .collect();
    let scene = format!("kind Piece reaches disc 3\ngrid 10000x10000\n{places}count uncovered\n");
    (scene, format!("10000 {} 3\n{}", cells.len(), lines(&cells)))
}

fn turns(random: &mut Rng) -> (String, String) {
    let scene =
        "kind Piece { reaches square 2; stacks }; say occupied \"covered\"; read $side, $count; grid $side x $side
        repeat $count { read $r, $c; place Piece at $r,$c; read $r, $c; ask $r,$c }";
    (
        scene.into(),
        format!("5000 100000\n{}", lines(&cells(random, 5000, 200_000))),
    )
}

fn maze(random: &mut Rng) -> (String, String) {
    let scene = "read $side, $steps; kind Leak reaches spread $steps; legend \"o\" Leak; grid $side x $side; read map; count covered";
    let mut mark = || match random.u32(..1000) {
        0 => 'o',
        1..330 => '#',
        _ => '.',
    };
    let rows: String = (0..1500)
        .map(|_| (0..1500).map(|_| mark()).chain(['\n']).collect::<String>())
        .collect();
    (scene.into(), format!("1500 60\n{rows}"))
}

fn life(random: &mut Rng) -> (String, String) {
    let scene = "legend \"o\" field alive = 1; read $side, $turns; grid $side x $side; read map
        field crowd = sum of alive around (square 1 except self)
        repeat $turns {
            set alive to 1 on (cells where crowd = 3) else alive on (cells where crowd = 2) else 0
        }
        print sum of alive";
    let mut mark = || if random.u32(..3) == 0 { 'o' } else { '.' };
    let rows: String = (0..1000)
        .map(|_| (0..1000).map(|_| mark()).chain(['\n']).collect::<String>())
        .collect();
    (scene.into(), format!("1000 200\n{rows}"))
}

fn windows(random: &mut Rng) -> (String, String) {
    let scene = "field crop; read $side, $radius; grid $side x $side; read crop
        print max of (sum of crop around square $radius)";
    let numbers: String = (0..2000 * 2000)
        .map(|_| format!("{} ", random.u32(..1000)))
        .collect();
    (scene.into(), format!("2000 10\n{numbers}\n"))
}

fn vast(random: &mut Rng, shape: &str, count: usize) -> (String, String) {
    let scene = format!(
        "read $side, $count\nkind Piece reaches {shape}\n{PLACING}count empty and uncovered\n"
    );
    (
        scene,
        format!(
            "1000000000 {count}\n{}",
            lines(&cells(random, 1_000_000_000, count))
        ),
    )
}

fn beacons(random: &mut Rng) -> (String, String) {
    let scene = "kind Beacon; read $side, $count; grid $side x $side
        repeat $count { read $r, $c, $radius; place Beacon at $r,$c reaching diamond $radius }; count uncovered";
    let beacons = cells(random, 2_000_000, 40)
        .into_iter()
        .map(|(row, column)| format!("{row} {column} {}\n", random.u64(1..500_000)));
    (
        scene.into(),
        format!("2000000 40\n{}", beacons.collect::<String>()),
    )
}
