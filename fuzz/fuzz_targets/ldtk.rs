//! An LDtk project.
#![no_main]

const SCENE: &str = r#"kind Guard { reaches sight 4 and cone 90; stacks }
legend tile 1 of "Collisions" wall; legend "Walls" wall; legend "Player" zone spawn; legend target of "patrol" zone beats
legend "Mob" Guard facing its "facing" else east reaching sight (its "range" else 4)
import each "*.ldtk"
count covered"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scene_fuzz::run_with_file(SCENE, "game.ldtk", bytes));
