//! Boards too large to store, with answers known in closed form.

use crate::support::run;

const N: u64 = 1_000_000_000;
const PIECES: &str = "kind Rook reaches ray north south east west
kind Bishop reaches ray northeast northwest southeast southwest
kind Eye reaches sight
grid 1_000_000_000 x 1_000_000_000
";

fn counts(scene: &str, expected: &[u64]) {
    run(&format!("{PIECES}{scene}")).prints(&expected.iter().map(|count| format!("{count}\n")).collect::<String>());
}

#[test]
fn rooks() {
    let scene = "for $i in 0..4999 { place Rook at ($i * 7, $i * 11) }
        count empty and uncovered; count covered by Rook and 1,1..70,110";
    counts(scene, &[(N - 5000) * (N - 5000), 70 * 110 - 60 * 100 - 10]);
}

#[test]
fn rays_of_two_kinds_and_a_wall() {
    let scene = "place Bishop at 0,0; place Rook at 5,0
        count covered by Bishop and covered by Rook; count covered by Bishop except covered by Rook
        wall column 1000; count covered by Bishop; count covered";
    counts(scene, &[1, N - 2, 999, 999 + (N - 1) + 999 - 1]);
}

#[test]
fn sight_down_a_corridor() {
    run("kind Eye reaches sight; grid 3 x 500_000; wall row 0 or row 2; place Eye at 1,0; count covered")
        .prints("500000\n");
    counts("place Eye at 7,7; count covered", &[N * N]);
}

#[test]
fn a_vast_spread_in_a_small_room() {
    counts("wall all; open 5,5..304,304; place Eye at 7,7 reaching spread 1_000_000_000_000; count covered", &[90_000]);
}

#[test]
fn geometry_is_exact_at_the_far_end() {
    // 3k, 4k and 5k make a right triangle, and tan 30° lies between the two slopes.
    let scene =
        "place Eye at 0,0 reaching disc 999_999_995; ask 599_999_997,799_999_996 599_999_998,799_999_996; remove Eye
        place Eye at 0,0 reaching disc < 999_999_995; ask 599_999_997,799_999_996; remove Eye
        place Eye at 0,0 reaching cone 60; ask 408_855_776,708_158_977 299_303_201,518_408_351; remove Eye
        place Eye at 0,0 reaching square 9223372036854775807 shifted west 9223372036854775807; count covered";
    run(&format!("{PIECES}{scene}")).prints("covered\nuncovered\nuncovered\ncovered\nuncovered\n1000000000\n");
}

#[test]
fn the_strips_of_a_sparse_region_are_joined() {
    let listed = |grid: &str, cell: &str| {
        let scene = format!(
            "kind King reaches diamond 1; zone seen; grid {grid}
            for $i in 1..20000 {{ place King at ({cell}$i * 40, $i * $i % 977 + 1) }}
            mark covered except King as seen; count seen; count seen except beside King"
        );
        run(&scene)
    };
    listed("1000000x1000000", "").prints("80000\n0\n");
    listed("3x1000000x1000000", "1, ").prints("120000\n0\n");
}
