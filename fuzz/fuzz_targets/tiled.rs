//! A Tiled map, in XML or JSON.
#![no_main]

const LEGENDS: &str = r#"kind Guard { reaches sight 4 and cone 90; stacks; mounted }
legend "Walls" wall; legend collision wall; legend property "collides" wall; legend tile 3..9 zone floor
legend "Guard" Guard facing (its rotation) degrees reaching sight (its "range" else 4); legend target of "path" zone beats"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.starts_with(b"{") {
        "map.tmj"
    } else {
        "map.tmx"
    };
    scene_fuzz::run_with_file(
        &format!("{LEGENDS}\nimport \"{name}\"; count covered"),
        name,
        bytes,
    );
});
