//! Boards too large to store, with answers known in closed form.

use crate::support::run;

const N: u64 = 1_000_000_000;
const PIECES: &str = "kind Rook reaches ray north south east west
kind Bishop reaches ray northeast northwest southeast southwest
kind Eye reaches sight
grid 1_000_000_000 x 1_000_000_000
";

fn counts(scene: &str, expected: &[u64]) {
    run(&format!("{PIECES}{scene}")).prints(
        &expected
            .iter()
            .map(|count| format!("{count}\n"))
            .collect::<String>(),
    );
}

#[test]
fn rooks() {
    let scene = "for $i in 0..4999 { place Rook at ($i * 7, $i * 11) }
        count empty and uncovered; count covered by Rook and 1,1..70,110";
    counts(scene, &[(N - 5000) * (N - 5000), 70 * 110 - 60 * 100 - 10]);
}

#[test]
fn beside_the_rays_of_rooks() {
    let scene = "for $i in 1..3000 { place Rook at ($i * 7, $i * 11) }; count not beside covered";
    counts(scene, &[(N - 9000) * (N - 9000)]);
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
    counts(
        "wall all; open 5,5..304,304; place Eye at 7,7 reaching spread 1_000_000_000_000; count covered",
        &[90_000],
    );
}

#[test]
fn geometry_is_exact_at_the_far_end() {
    // 3k, 4k and 5k make a right triangle, and tan 30° lies between the two slopes.
    let scene =
        "place Eye at 0,0 reaching disc 999_999_995; ask 599_999_997,799_999_996 599_999_998,799_999_996; remove Eye
        place Eye at 0,0 reaching disc < 999_999_995; ask 599_999_997,799_999_996; remove Eye
        place Eye at 0,0 reaching cone 60; ask 408_855_776,708_158_977 299_303_201,518_408_351; remove Eye
        place Eye at 0,0 reaching square 9223372036854775807 shifted west 9223372036854775807; count covered";
    run(&format!("{PIECES}{scene}"))
        .prints("covered\nuncovered\nuncovered\ncovered\nuncovered\n1000000000\n");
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

#[test]
fn the_spelling_of_a_shape_or_region_does_not_matter() {
    let place = "for $i in 1..20000 { place Piece at ($i * 7919, $i * 31) }";
    let lines = 2 * 20_000 * N - 20_000 * 20_000;
    for (shape, question, expected) in [
        (
            "(ray north south east west) except self",
            "covered shifted east 0",
            lines - 20_000,
        ),
        (
            "(ray ahead behind and all) or (ray left right except square 0)",
            "not (covered or Piece)",
            N * N - lines,
        ),
        (
            "(self or ray north south east west) and diamond 2_000_000_000",
            "covered by Piece and all",
            lines,
        ),
        (
            "self or ray north south east west",
            "covered shifted south 1",
            lines - 20_000,
        ),
    ] {
        counts(
            &format!("kind Piece reaches {shape}; {place}; count {question}"),
            &[expected],
        );
    }
}

#[test]
fn a_wall_out_of_reach_changes_nothing() {
    let mist =
        "kind Mist reaches light 20001; place Mist at 30000,30000; wall 10001,10001 49999,49999";
    counts(
        &format!("{mist}; count covered; print level at 30000,49999"),
        &[2 * 20_000 * 20_001 + 1, 2],
    );
}

#[test]
fn a_count_between_edits_costs_what_they_touched() {
    let scene = "kind Lamp reaches self; grid 1000x1000; place Lamp on row 0..199; let $sum = 0
        for $i in 0..1999 { place Lamp at (500 + $i / 1000, $i % 1000); let $sum = $sum + (count uncovered) }
        print $sum";
    run(scene).prints(&format!("{}\n", 2000 * 800_000 - 2000 * 2001 / 2));
}

#[test]
fn why_finds_the_nearest_pieces_without_a_look_at_each() {
    let questions = "grid 1000x1000; place Post on row 0..199
        for $i in 0..2999 { why (200, $i / 3) }";
    for (kind, answer, times) in [
        ("kind Post reaches self", "Post at 199,", 9000 - 6),
        ("kind Post", "no piece on the board reaches anything", 3000),
    ] {
        let ran = run(&format!("{kind}; {questions}"));
        assert_eq!(ran.exits(0).stdout.matches(answer).count(), times);
    }
}

#[test]
fn large_pieces_on_a_vast_board() {
    let scene = "kind Hall { size 1000 by 500; reaches ray east or square 2; solid }
        place Hall at 10,10 2000,10; place Rook at 400,5000
        count Hall; count covered by Hall; count covered by Rook and row 400; count pieces on column 1009";
    let each = 500 * (N - 1010) + 504 * 1004 - 2 * 500;
    counts(scene, &[1_000_000, 2 * each, N - 1010, 2]);
}

/// A pass over the blocks for each bomb would exceed the work limit.
#[test]
fn an_edit_near_one_piece_does_not_pass_over_the_others() {
    run(
        "kind Block solid; kind Bomb reaches ray north south east west
        grid 400x400; place Block on all
        for $r in 1..50 { for $c in 1..50 {
          remove ($r * 4, $c * 4); place Bomb at ($r * 4, $c * 4)
          remove Bomb or (Block and covered)
        } }
        count Block",
    )
    .prints(&format!("{}\n", 400 * 400 - 5 * 50 * 50));
}

#[test]
fn pieces_that_reach_nested_boxes() {
    // Each box is taller and narrower than the last, and all but the widest lie in the final one.
    let scene = "kind Corner stacks
        for $i in 1..30_000 { place Corner at 0,0 reaching 0,0..($i * 1000, 50_000 - $i) }
        place Corner at 0,0 reaching 0,0..(30_000_000, 49_998); count covered";
    counts(scene, &[30_000_001 * 49_999 + 1001]);
}
