//! A Godot scene, with a second file that it may name as a scene, a script or a TileSet.
#![no_main]

const SCENE: &str = r#"kind Guard { reaches sight 4; stacks; mounted }
legend collision wall; legend property "one_way" zone ledges; legend tile 1 zone floor
legend "Guard" Guard facing (its rotation) degrees; legend target of "beat" zone beats
legend "Sign" zone signs; legend "Post" field height = (its "height" else 1)
import "level.tscn"; count covered"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A form feed parts the level from the file that it may name.
    let mut parts = bytes.splitn(2, |&byte| byte == 0x0C);
    let level = parts.next().unwrap_or_default();
    let other = parts.next().unwrap_or_default();
    scene::Scene::new("fuzz.scene", SCENE)
        .file("project.godot", "")
        .file("level.tscn", level)
        .file("parts/guard.tscn", other)
        .file("parts/guard.gd", other)
        .file("parts/tiles.tres", other)
        .run();
});
