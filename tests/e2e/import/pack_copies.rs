//! A pack is just a scene, so a copy of one works as the pack does.

use serde_json::json;

use super::factorio::{NEW, blueprint, string};
use super::{house, run};

/// Runs `rest` below the pack and below a copy of it.
fn assert_copy_works(pack: &str, text: &str, file: (&str, &[u8]), rest: &str) {
    let files = [file, ("copy.scene", text.as_bytes())];
    let built_in = run(&files, &format!("use {pack}\n{rest}"));
    assert!(built_in.exits(0).stdout.contains("cost"), "{built_in:?}");
    run(&files, &format!("use \"copy.scene\"\n{rest}")).prints(&built_in.stdout);
}

#[test]
fn a_copy_of_the_minecraft_pack_lights_a_build() {
    assert_copy_works(
        "minecraft",
        include_str!("../../../src/formats/minecraft/minecraft.scene"),
        ("house.schem", &house()),
        "import \"house.schem\"; count spawnable; cover spawnable with Torch on floor-spots",
    );
}

#[test]
fn a_copy_of_the_factorio_pack_powers_a_blueprint() {
    let lamps = [0.5, 9.5].map(|x| ("small-lamp", x, 0.5, json!({})));
    assert_copy_works(
        "factorio",
        include_str!("../../../src/formats/factorio/factorio.scene"),
        ("base.txt", string(&blueprint(NEW, &lamps)).as_bytes()),
        "import \"base.txt\"; cover pieces on consumers with Small-pole",
    );
}
