//! The packs that belong to no file format.

use crate::lang::import::Pack;

const fn pack(name: &'static str, text: &'static str) -> Pack {
    Pack {
        name,
        text,
        filled_kinds: &[],
        filled_zones: &[],
    }
}

pub static PACKS: &[Pack] = &[
    pack("lawn", include_str!("lawn.scene")),
    pack("torches", include_str!("torches.scene")),
    pack("levels", include_str!("levels.scene")),
    pack("chess", include_str!("chess.scene")),
    pack("stardew", include_str!("stardew.scene")),
];
