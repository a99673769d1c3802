//! Works out `its`: the properties of the tile or object that a legend has matched, and exact
//! arithmetic with them.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::engine::grid::Facing;
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::PropertyValue;
use crate::lang::lower::program::{Binary, ExactNumber, Heading, Num, Text, Unary};
use crate::lang::syntax::words::COMPASS;

type Fraction = num_rational::Ratio<BigInt>;

/// Any number that an editor saves has fewer digits, and a smaller exponent.
const MAX_DIGITS: usize = 400;
const MAX_BITS: u64 = 1 << 13;
const OPERATION_WORK: u64 = 1000;
/// The words for north, east, south and west on a screen.
const ON_SCREEN: [&str; 4] = ["up", "right", "down", "left"];

/// Reads `12`, `-0.5` or `1e-3`.
fn decimal(text: &str) -> Option<Fraction> {
    let text = text.trim();
    if text.len() > MAX_DIGITS || text.parse::<f64>().is_err() {
        return None;
    }
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64;
    let power = exponent.unsigned_abs() as u32;
    if power as usize > MAX_DIGITS {
        return None;
    }
    let scale = BigInt::from(10).pow(power);
    let digits: BigInt = [whole, fraction].concat().parse().ok()?;
    Some(if exponent < 0 {
        Fraction::new(digits, scale)
    } else {
        Fraction::from(digits * scale)
    })
}

/// The eighth turns clockwise from north that a property's value names.
pub fn direction_named(text: &str) -> Option<u8> {
    let word = text.trim().replace([' ', '-', '_'], "");
    let among = |words: &[&str]| {
        words
            .iter()
            .position(|known| known.eq_ignore_ascii_case(&word))
    };
    let eighths = among(&COMPASS).or_else(|| among(&ON_SCREEN).map(|quarters| 2 * quarters))?;
    Some(eighths as u8)
}

fn is_negative(number: &Fraction) -> bool {
    *number.numer() < BigInt::ZERO
}

fn wrong_sort(name: &str, value: &PropertyValue, wanted: &str, span: Span) -> Diagnostic {
    let found = match value {
        PropertyValue::Plain(text) if text.is_empty() => "empty".into(),
        PropertyValue::Plain(text) => format!("`{}`", clip(text)),
        PropertyValue::Pointer(_) | PropertyValue::PointerElsewhere(_) => {
            "a pointer to an object".into()
        }
        PropertyValue::Square(_) => "a point".into(),
        PropertyValue::List(_) => "a list".into(),
        PropertyValue::Record => "a value with members of its own".into(),
    };
    Diagnostic::error(format!(
        "the property `{}` is {found}, which is not {wanted}",
        clip(name)
    ))
    .label(span, format!("this needs {wanted}"))
}

impl Machine<'_> {
    pub fn facing(&mut self, heading: &Heading) -> Flow<Facing> {
        let (name, default, span) = match *heading {
            Heading::Compass(eighths) => return Ok(Facing::new(eighths)),
            Heading::Degrees(degrees) => return Ok(Facing::from_degrees(self.number(degrees)?)),
            Heading::Its {
                ref name,
                default,
                span,
            } => (self.text(name)?, default, span),
        };
        let Some(value) = self.property(&name) else {
            return Ok(default
                .map(Facing::new)
                .ok_or_else(|| self.missing(&name, "east", span))?);
        };
        let eighths = value.text().and_then(direction_named);
        Ok(eighths.map(Facing::new).ok_or_else(|| {
            let help = match value.text().and_then(decimal) {
                Some(_) => format!(
                    "for an angle, write `facing its \"{}\" degrees`",
                    clip(&name)
                ),
                None => format!(
                    "a direction is {}",
                    listed(&[&COMPASS[..], &ON_SCREEN].concat(), "or")
                ),
            };
            wrong_sort(&name, &value, "a direction", span).help(help)
        })?)
    }

    /// A legend's facing, unless it depends on what the legend matches.
    pub fn fixed_facing(&self, heading: &Heading) -> Option<Facing> {
        match *heading {
            Heading::Compass(eighths) => Some(Facing::new(eighths)),
            Heading::Degrees(Num::Small(degrees)) => Some(Facing::from_degrees(degrees.into())),
            Heading::Degrees(Num::Slot(slot)) => {
                Some(Facing::from_degrees(self.state.slots[slot as usize]))
            }
            Heading::Degrees(Num::Tree(_)) | Heading::Its { .. } => None,
        }
    }

    fn property(&mut self, name: &str) -> Option<PropertyValue> {
        let matched = self.state.matched.as_mut()?;
        matched.asked.push(Some(name.into()));
        matched.properties.properties.get(name).cloned()
    }

    fn missing(&self, name: &str, default: &str, span: Span) -> Diagnostic {
        let Some(matched) = &self.state.matched else {
            return Diagnostic::error(format!("there is no property `{}` here", clip(name)))
                .label(
                    span,
                    "only the tiles and objects of a level editor's file have properties",
                )
                .help(format!(
                    "give it a default, as in `its \"{}\" else {default}`",
                    clip(name)
                ));
        };
        let help = match nearest(name, matched.properties.properties.names().take(300)) {
            Some(near) => format!("did you mean `its \"{near}\"`?"),
            None => {
                format!(
                    "set it in the editor, or give it a default, as in `its \"{}\" else {default}`",
                    clip(name)
                )
            }
        };
        Diagnostic::error(format!("the property `{}` is missing", clip(name)))
            .label(span, "it is needed here")
            .help(help)
    }

    /// Rounds to the nearest whole number, and halves away from 0.
    pub(super) fn rounded(&mut self, number: &ExactNumber, span: Span) -> Flow<i64> {
        let too_large = |_| {
            Diagnostic::error("arithmetic overflow").label(span, "this does not fit in 64 bits")
        };
        Ok(self
            .exact(number)?
            .round()
            .to_integer()
            .try_into()
            .map_err(too_large)?)
    }

    /// The greatest squared distance within a radius that keeps its decimals, or `None` if even 0
    /// is not within it.
    pub(super) fn greatest_square(
        &mut self,
        radius: &ExactNumber,
        strictly_inside: bool,
        span: Span,
    ) -> Flow<Option<u128>> {
        let radius = self.exact(radius)?;
        if is_negative(&radius) {
            return Err(Diagnostic::error("a radius must be 0 or more")
                .label(span, format!("this is {radius}"))
                .into());
        }
        let radius = radius.min(BigInt::from(i64::MAX).into());
        let above = radius.numer().pow(2) - BigInt::from(u8::from(strictly_inside));
        Ok(above.div_floor(&radius.denom().pow(2)).try_into().ok())
    }

    fn exact(&mut self, number: &ExactNumber) -> Flow<Fraction> {
        self.charge(OPERATION_WORK)?;
        Ok(match number {
            ExactNumber::Whole(number) => BigInt::from(self.number(*number)?).into(),
            ExactNumber::Its {
                name: Some(name),
                default,
                span,
            } => self.its(name, default.as_deref(), *span)?,
            ExactNumber::Its { name: None, .. } => {
                let rotation = self.state.matched.as_mut().map(|matched| {
                    matched.asked.push(None);
                    matched.properties.rotation
                });
                // The shortest spelling of a number is the one that the file had.
                decimal(&format!("{:e}", rotation.unwrap_or(0.0))).unwrap_or_default()
            }
            ExactNumber::Unary(operator, operand) => match self.exact(operand)? {
                value if *operator == Unary::Negate || is_negative(&value) => -value,
                value => value,
            },
            ExactNumber::Chain(first, rest) => {
                let mut value = self.exact(first)?;
                for (operator, operand, span) in rest {
                    let operand = self.exact(operand)?;
                    let bits = [&value, &operand]
                        .map(|number| number.numer().bits() + number.denom().bits());
                    if bits[0] + bits[1] > MAX_BITS {
                        return Err(Diagnostic::error("arithmetic overflow")
                            .label(*span, "this has too many digits")
                            .into());
                    }
                    self.charge((bits[0] + bits[1]).pow(2) / 16)?;
                    value = apply(*operator, value, operand, *span)?;
                }
                value
            }
        })
    }

    fn its(&mut self, name: &Text, default: Option<&ExactNumber>, span: Span) -> Flow<Fraction> {
        let name = self.text(name)?;
        match (self.property(&name), default) {
            (None, Some(default)) => self.exact(default),
            (None, None) => Err(self.missing(&name, "0", span).into()),
            (Some(value), _) => {
                let number = if let PropertyValue::Plain(text) = &value {
                    decimal(text)
                } else {
                    None
                };
                Ok(number.ok_or_else(|| wrong_sort(&name, &value, "a number", span))?)
            }
        }
    }
}

/// A remainder has the sign of the divisor, as it has for whole numbers.
fn apply(operator: Binary, a: Fraction, b: Fraction, span: Span) -> Result<Fraction, Diagnostic> {
    Ok(match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide | Binary::Remainder if *b.numer() == BigInt::ZERO => {
            return Err(
                Diagnostic::error("division by zero").label(span, format!("this divides {a} by 0"))
            );
        }
        Binary::Divide => a / b,
        Binary::Remainder => &a - (&a / &b).floor() * b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
    })
}
