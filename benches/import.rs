//! Times `import` on large files that it writes itself: `cargo bench --bench import`.
//!
//! The files stay in target/tmp/import, so that a run's memory can be measured too.
#![allow(clippy::disallowed_methods)]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/e2e/import/minecraft_files.rs"]
mod minecraft_files;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use minecraft_files::{chunk, nbt_bytes, region, zlib};
use rayon::prelude::*;

const RUNS: usize = 5;

fn noise(place: [i32; 3]) -> u64 {
    let mix = |hash: u64, number: i32| {
        (hash ^ hash >> 29 ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    place.into_iter().fold(1, mix) >> 32
}

/// Hills over rock with ores and caves. The caves hold glow lichen, and lava at the bottom.
fn terrain([x, y, z]: [i32; 3]) -> &'static str {
    let wave = |along: i32, length: f32| (along as f32 / length).sin();
    let surface = || 70 + (12.0 * wave(x, 37.0) * wave(z, 53.0)) as i32;
    if y > 82 || y > surface() {
        return "air";
    }
    let is_cave = y > -60 && wave(x + y, 11.0) + wave(z - y, 13.0) + wave(y, 5.0) > 1.4;
    match (is_cave, noise([x, y, z]) % 1000) {
        (true, _) if y < -54 => "lava[level=0]",
        (true, 0) => "glow_lichen[down=true,waterlogged=false]",
        (true, _) => "cave_air",
        (false, _) if y == surface() => "grass_block[snowy=false]",
        (false, chance @ 0..120) => [
            "granite", "diorite", "andesite", "gravel", "coal_ore", "iron_ore",
        ][chance as usize % 6],
        (false, _) if y < 0 => "deepslate[axis=y]",
        (false, _) => "stone",
    }
}

/// A square of chunks, from the first corner of the region at `x` and `z`.
fn world([x, z]: [i32; 2], side: i32) -> Vec<u8> {
    let places = (0..side * side)
        .into_par_iter()
        .map(|at| [32 * x + at % side, 32 * z + at / side]);
    let chunks = places.map(|at| {
        (
            at,
            2,
            zlib(&nbt_bytes(&chunk(at, "minecraft:full", -4..20, &terrain))),
        )
    });
    region(chunks.collect::<Vec<_>>())
}

fn tiled_map(side: i32) -> Vec<u8> {
    let tiles = (0..side * side).map(|at| {
        if noise([at, 0, 0]).is_multiple_of(4) {
            "1"
        } else {
            "0"
        }
    });
    let tiles = tiles.collect::<Vec<_>>().join(",");
    let size = format!(r#"width="{side}" height="{side}" tilewidth="16" tileheight="16""#);
    format!(
        r#"<map orientation="orthogonal" {size}><layer name="Walls"><data encoding="csv">{tiles}</data></layer></map>"#
    )
    .into()
}

fn sheet(side: i32) -> Vec<u8> {
    let rows = (0..side * side).map(|at| format!("Guard,{},{},north\n", at / side, at % side));
    std::iter::once("kind,row,column,facing\n".into())
        .chain(rows)
        .collect::<String>()
        .into()
}

fn write(name: &str, contents: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("import")
        .join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, contents).unwrap();
    path
}

fn measure(name: &str, contents: Vec<u8>, declarations: &str, question: &str) {
    write(name, &contents);
    time(
        name,
        contents.len(),
        &format!("{declarations}\nimport \"{name}\""),
        question,
    );
}

/// The sphere lies where four full regions meet.
fn measure_sphere() {
    let sizes = [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(|[x, z]| {
        let contents = world([x, z], 32);
        write(&format!("world/region/r.{x}.{z}.mca"), &contents);
        contents.len()
    });
    time(
        "sphere-128",
        sizes.iter().sum(),
        "use minecraft\nimport \"world\" within 128 of 0,64,0",
        "count dark and spawnable",
    );
}

fn time(name: &str, bytes: usize, start: &str, question: &str) {
    let scene = write(
        &format!("{name}.scene"),
        format!("{start}\n{question}\n").as_bytes(),
    );
    let mut runs = [(); RUNS].map(|()| {
        let start = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_scene"))
            .arg("run")
            .arg(&scene)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        (start.elapsed(), String::from_utf8(output.stdout).unwrap())
    });
    runs.sort();
    let ((median, answer), megabytes) = (&runs[RUNS / 2], bytes as f64 / 1e6);
    println!(
        "{name:16} {megabytes:5.1} MB {:6.2} s   {question}: {}",
        median.as_secs_f64(),
        answer.trim()
    );
}

fn main() {
    measure(
        "16-chunks.mca",
        world([0, 0], 4),
        "use minecraft",
        "count dark and spawnable",
    );
    measure(
        "1024-chunks.mca",
        world([0, 0], 32),
        "use minecraft",
        "count dark and spawnable",
    );
    measure_sphere();
    measure(
        "level.tmx",
        tiled_map(2000),
        "legend \"Walls\" wall",
        "count wall",
    );
    measure(
        "pieces.csv",
        sheet(1000),
        "kind Guard; grid 1000x1000",
        "count Guard",
    );
}
