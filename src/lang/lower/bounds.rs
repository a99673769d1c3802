//! The ranges that numbers must lie in. A literal is checked when lowered, and anything else when
//! it is worked out.

use crate::lang::diagnostic::{Diagnostic, Span};

#[derive(Debug)]
pub struct Bounds {
    what: &'static str,
    least: i64,
    most: i64,
}

const fn at_least(least: i64, what: &'static str) -> Bounds {
    Bounds {
        what,
        least,
        most: i64::MAX,
    }
}

pub static RADIUS: Bounds = at_least(0, "a radius");
pub static STEPS: Bounds = at_least(0, "a number of steps");
pub static JUMP_HEIGHT: Bounds = at_least(1, "the height of a jump");
pub static JUMP_WIDTH: Bounds = at_least(0, "the width of a jump");
pub static LIGHT: Bounds = at_least(0, "a light's level");
pub static ANGLE: Bounds = Bounds {
    what: "a cone's angle",
    least: 0,
    most: 360,
};
pub static TILE: Bounds = at_least(0, "the number of a tile");
pub static LINKS: Bounds = at_least(0, "the length of a wire");
pub static COST: Bounds = at_least(1, "a cost");
pub static SIZE: Bounds = Bounds {
    what: "a side of a piece",
    least: 1,
    most: 1000,
};
pub static REPEATS: Bounds = at_least(0, "the count of a `repeat`");
pub static STEP: Bounds = at_least(1, "the step of a `for`");
pub static PIECES: Bounds = at_least(0, "the number of pieces");
pub static TIMES: Bounds = at_least(1, "the number before `times`");
pub static LEVEL: Bounds = at_least(1, "the level to reach");
pub static EFFORT: Bounds = at_least(1, "an effort");
pub static SECONDS: Bounds = at_least(1, "a number of seconds");

impl Bounds {
    pub fn check(&self, value: i64, span: Span) -> Result<i64, Diagnostic> {
        let Self { what, least, most } = *self;
        if (least..=most).contains(&value) {
            return Ok(value);
        }
        let range = if most == i64::MAX {
            format!("{least} or more")
        } else {
            format!("from {least} to {most}")
        };
        Err(Diagnostic::error(format!("{what} must be {range}"))
            .label(span, format!("this is {value}")))
    }
}
