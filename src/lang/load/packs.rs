//! The scene files that are built into the program.

#[derive(Debug, PartialEq, Eq)]
pub struct Pack {
    pub name: &'static str,
    pub text: &'static str,
}

pub static PACKS: [Pack; 5] = [
    Pack {
        name: "lawn",
        text: include_str!("packs/lawn.scene"),
    },
    Pack {
        name: "torches",
        text: include_str!("packs/torches.scene"),
    },
    Pack {
        name: "minecraft",
        text: include_str!("packs/minecraft.scene"),
    },
    Pack {
        name: "stardew",
        text: include_str!("packs/stardew.scene"),
    },
    Pack {
        name: "factorio",
        text: include_str!("packs/factorio.scene"),
    },
];

pub fn pack(name: &str) -> Option<&'static Pack> {
    PACKS
        .iter()
        .find(|pack| pack.name.eq_ignore_ascii_case(name))
}
