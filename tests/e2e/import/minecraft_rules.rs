//! The game's rules for light that passes faces, for the room that mobs need, and for what holds a
//! torch.

use super::minecraft::schem;
use super::{holds, run, warns};

/// A row of stacks along x, each from the bottom up, in a closed tunnel of stone that starts at
/// 0,0,0.
fn tunnel(stacks: &[&[&'static str]]) -> Vec<u8> {
    let height = stacks.iter().map(|stack| stack.len() as i32).max().unwrap();
    let block = |[x, y, z]: [i32; 3]| {
        stacks[x as usize]
            .get((y - 1) as usize)
            .filter(|_| z == 1)
            .copied()
            .unwrap_or("stone")
    };
    schem([stacks.len() as i32, height + 2, 3], &block)
}

#[track_caller]
fn tunnel_holds(stacks: &[&[&'static str]], checks: &str) {
    holds(
        &[("a.schem", &tunnel(stacks))],
        &format!("use minecraft; import \"a.schem\"; {checks}"),
    );
}

#[test]
fn light_passes_unless_two_faces_together_cover_the_square() {
    let (low, high) = ("oak_slab[type=bottom]", "oak_slab[type=top]");
    let cases = [
        ([low, low], 11),
        ([low, high], 0),
        (["oak_stairs[facing=north]", "air"], 11),
        (["oak_stairs[facing=east]", "air"], 0),
        (["air", "oak_stairs[facing=west]"], 0),
        (
            [
                "oak_stairs[facing=north]",
                "oak_stairs[facing=south,half=top]",
            ],
            0,
        ),
        (["snow[layers=7]", "dirt_path"], 11),
        (["snow[layers=8]", "air"], 0),
        (["snow[layers=4]", high], 0),
        (["snow[layers=3]", high], 11),
        (["elm_slab", "elm_leaves"], 11),
    ];
    for ([first, second], level) in cases {
        tunnel_holds(
            &[&["torch"], &[first], &[second], &["air"]],
            &format!("expect level at 3,1,1 = {level}"),
        );
    }
}

#[test]
fn a_slab_stays_a_wall_and_thin_snow_bars_its_underside() {
    tunnel_holds(
        &[&["torch"], &["oak_slab"], &["air"]],
        "expect 1,1,1 is wall; expect level at 1,1,1 = 0; expect count lit = 2",
    );
    tunnel_holds(&[&["glowstone", "snow", "air"]], "expect 0,2,1 is dark");
    tunnel_holds(
        &[&["air", "enchanting_table", "air"]],
        "expect level at 0,3,1 = 6; expect level at 0,1,1 = 0",
    );
}

#[test]
fn an_edit_takes_a_cells_faces_away_until_its_scenario_ends() {
    let checks = "scenario \"dug\" { open 2,1,1; expect level at 3,1,1 = 11 }
        expect level at 3,1,1 = 0
        place Torch at 4,1,1; expect level at 3,1,1 = 13";
    tunnel_holds(
        &[
            &["torch"],
            &["oak_slab"],
            &["oak_slab[type=top]"],
            &["air"],
            &["air"],
        ],
        checks,
    );
    let build = tunnel(&[&["torch"], &["oak_slab"], &["oak_slab[type=top]"], &["air"]]);
    run(
        &[("a.schem", &build)],
        "use minecraft; import \"a.schem\"; why 3,1,1",
    )
    .exits(0)
    .shows(&["1,1,1", "2,1,1"]);
}

#[test]
fn cover_lights_through_a_slab_and_not_through_a_barred_face() {
    let cover = "let $n = cover dark and spawnable with Torch on floor-spots to level 1; expect no dark and spawnable";
    let room: &[&str] = &["air", "air"];
    tunnel_holds(
        &[room, &["oak_slab"], room],
        &format!("{cover}; expect $n = 1"),
    );
    tunnel_holds(
        &[room, &["oak_slab"], &["oak_slab[type=top]"], room],
        &format!("{cover}; expect $n = 2"),
    );
}

#[test]
fn a_creeper_fits_under_a_high_trapdoor_and_under_no_slab() {
    let stacks: &[&[&str]] = &[
        &["air", "oak_slab[type=top]"],
        &["air", "oak_trapdoor[half=top]"],
        &["air", "oak_trapdoor"],
        &["air", "air"],
        &["oak_door", "air"],
    ];
    tunnel_holds(
        stacks,
        "expect spawnable and layer 1 is exactly 1,1,1 3,1,1 4,1,1",
    );
}

#[test]
fn a_spider_needs_three_by_three_cells_and_no_whole_block_above() {
    let cases = [
        ("oak_slab", "air", "stone", 1),
        ("stone", "air", "stone", 0),
        ("oak_slab", "water", "stone", 0),
        ("oak_slab", "bamboo", "stone", 1),
        (
            "oak_slab",
            "air",
            "cobblestone_wall[north=low,east=low,south=low,west=low]",
            0,
        ),
    ];
    for (roof, corner, under_corner, count) in cases {
        let block = |place: [i32; 3]| match place {
            [1, 0, 2] => under_corner,
            [1, 1, 2] => corner,
            [1..4, 1, 1..4] => "air",
            [_, 2, _] => roof,
            _ => "stone",
        };
        let scene = format!(
            "use minecraft; import \"a.schem\"; expect count 2,1,2 and spawnable = {count}"
        );
        run(&[("a.schem", &schem([5, 3, 5], &block))], &scene).exits(0);
    }
}

#[test]
fn a_torch_needs_support_and_a_cell_that_gives_way() {
    let below = [
        "glass",
        "oak_slab[type=top]",
        "oak_fence",
        "soul_sand",
        "oak_slab",
        "oak_leaves",
        "hopper",
        "chest",
    ];
    let build = schem([8, 2, 1], &|[x, y, _]| {
        if y == 0 { below[x as usize] } else { "air" }
    });
    holds(
        &[("a.schem", &build)],
        "use minecraft; import \"a.schem\"; expect floor-spots is exactly 0,1,0..3,1,0",
    );
    let cells: &[&[&str]] = &[
        &["cave_air"],
        &["short_grass"],
        &["snow"],
        &["poppy"],
        &["water"],
        &["glow_lichen[down=true]"],
    ];
    tunnel_holds(
        cells,
        "expect floor-spots is exactly 0,1,1..2,1,1; expect wall-spots is exactly floor-spots",
    );
    let row = [
        "air",
        "oak_stairs[facing=east]",
        "air",
        "oak_slab",
        "air",
        "oak_fence",
        "air",
        "glass",
    ];
    let build = schem([8, 1, 1], &|[x, ..]| row[x as usize]);
    holds(
        &[("a.schem", &build)],
        "use minecraft; import \"a.schem\"; expect wall-spots is exactly 2,0,0 6,0,0",
    );
}

#[test]
fn spots_are_found_across_the_end_of_a_word() {
    let build = schem([130, 1, 1], &|[x, ..]| {
        if x == 63 || x == 128 { "stone" } else { "air" }
    });
    holds(
        &[("a.schem", &build)],
        "use minecraft; import \"a.schem\"; expect wall-spots is exactly beside wall",
    );
}

#[test]
fn legends_take_wildcards_and_default_values() {
    let row = [
        "oak_slab",
        "oak_slab[type=top]{a:\"[b=c]\"}",
        "stone_slab[type=top]",
        "oak_log",
        "furnace[lit=true]{Items:[]}",
    ];
    let build = schem([5, 1, 1], &|[x, ..]| row[x as usize]);
    let legends =
        "legend \"*_slab[type=top]\" zone shelves; legend \"oak_slab[type=bottom,waterlogged=false]\" zone low
        legend \"minecraft:oak*\" zone oaken; legend \"*\" wall";
    let checks =
        "expect shelves is exactly 1,0,0 2,0,0; expect low is exactly 0,0,0; expect count oaken = 3
        expect level at 4,0,0 = 13";
    holds(
        &[("a.schem", &build)],
        &format!("use minecraft; {legends}; import \"a.schem\"; {checks}"),
    );
}

#[test]
fn a_tag_or_a_former_name_in_a_legend_is_told_of() {
    let files: &[(&str, &[u8])] = &[("a.schem", &tunnel(&[&["short_grass"]]))];
    warns(
        files,
        "use minecraft; legend \"#minecraft:slabs\" open; import \"a.schem\"",
        &["is a tag", "*_slab"],
    );
    warns(
        files,
        "use minecraft; legend \"grass\" open; import \"a.schem\"",
        &["former name of `short_grass`"],
    );
}

#[test]
fn a_cell_that_is_out_of_reach_is_named_with_its_block() {
    let files: &[(&str, &[u8])] = &[(
        "a.schem",
        &tunnel(&[&["red_mushroom", "air"], &[], &["air", "air"]]),
    )];
    let cover = "use minecraft; import \"a.schem\"; cover dark and spawnable with Torch on floor-spots to level 1";
    run(files, cover)
        .exits(1)
        .says(&["0,1,1 (red_mushroom on stone)"]);
    warns(
        files,
        &format!("{cover} where possible"),
        &["0,1,1 (red_mushroom on stone)"],
    );
}
