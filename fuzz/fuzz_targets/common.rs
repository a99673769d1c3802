//! What the targets share. Each runs a scene on arbitrary bytes, which may be refused but must
//! never cause a panic.

/// Runs a scene that can read `bytes` as the file `name`.
pub fn run_with_file(scene: &str, name: &str, bytes: impl Into<Vec<u8>>) {
    scene::Scene::new("fuzz.scene", scene)
        .file(name, bytes)
        .run();
}
