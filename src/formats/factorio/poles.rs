//! The game's four poles, and what quality does to them.

use super::blueprint::Entity;
use crate::lang::import::Adjustment;

/// The length of a big pole's wires before 2.0, in half cells.
pub const OLD_BIG_POLE_WIRES: u32 = 60;

/// The figures are those of the pack's kind.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Model {
    pub entity: &'static str,
    pub kind: &'static str,
    side: u32,
    reach: u32,
    /// In half cells.
    wires: u32,
}

#[rustfmt::skip]
pub static MODELS: [Model; 4] = [
    Model { entity: "small-electric-pole", kind: "Small-pole", side: 1, reach: 2, wires: 15 },
    Model { entity: "medium-electric-pole", kind: "Medium-pole", side: 1, reach: 3, wires: 18 },
    Model { entity: "big-electric-pole", kind: "Big-pole", side: 2, reach: 1, wires: 64 },
    Model { entity: "substation", kind: "Substation", side: 2, reach: 8, wires: 36 },
];

/// Each quality above the normal one, with its level.
const QUALITIES: [(&str, u8); 4] = [("uncommon", 1), ("rare", 2), ("epic", 3), ("legendary", 5)];

/// A model of pole in one quality.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pole {
    pub model: &'static Model,
    quality: Option<(&'static str, u8)>,
}

impl Pole {
    pub const MEDIUM: Self = Self {
        model: &MODELS[1],
        quality: None,
    };

    pub fn of(entity: &Entity) -> Option<Self> {
        let is_own = |(name, _): &(&str, u8)| entity.quality.as_deref() == Some(name);
        Some(Self {
            model: MODELS.iter().find(|model| model.entity == entity.name)?,
            quality: QUALITIES.into_iter().find(is_own),
        })
    }

    pub fn is_big(self) -> bool {
        self.model.kind == "Big-pole"
    }

    fn level(self) -> u8 {
        self.quality.map_or(0, |(_, level)| level)
    }

    /// Each level of quality adds one cell to the reach, and two to the wires.
    pub fn adjustment(self) -> Adjustment {
        match self.level() {
            0 => Adjustment::None,
            level => Adjustment::Longer {
                reach: level,
                wires: 2 * level,
            },
        }
    }

    /// How far the supply area goes from the pole's centre, in cells.
    pub fn supply_distance(self) -> f64 {
        f64::from(self.model.side) / 2.0 + f64::from(self.model.reach + u32::from(self.level()))
    }

    /// In cells.
    pub fn wire_length(self, is_before_2: bool) -> f64 {
        let plain = if is_before_2 && self.is_big() {
            OLD_BIG_POLE_WIRES
        } else {
            self.model.wires
        };
        f64::from(plain) / 2.0 + 2.0 * f64::from(self.level())
    }

    /// The pack's kind, or else the one that `declaration` declares.
    pub fn kind(self) -> String {
        let Some((quality, _)) = self.quality else {
            return self.model.kind.into();
        };
        let (initial, rest) = quality.split_at(1);
        let model = self.model.kind.to_lowercase();
        format!("{}{rest}-{model}", initial.to_uppercase())
    }

    /// The lines of a scene that give a pole of a higher quality a kind of its own.
    pub fn declaration(self) -> Option<String> {
        let (quality, level) = self.quality?;
        let Model { entity, side, .. } = self.model;
        let kind = self.kind();
        let reach = self.model.reach + u32::from(level);
        let links = self.wire_length(false);
        Some(format!(
            "kind {kind} {{ size {side}; reaches square {reach}; links {links} }}\n\
             legend \"{entity}[quality={quality}]\" {kind}\n"
        ))
    }
}
