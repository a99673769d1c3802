//! Goes through the smallest inputs one by one: first those in which every value is the simplest,
//! then those with the two simplest values of each range, and so on.

/// A map's cell or a kind has at least this many options, so that tiny maps hold every mark.
const MIN_MARKS: u64 = 4;

#[derive(Clone, Copy)]
struct Wheel {
    position: u64,
    options: u64,
}

#[derive(Default)]
pub struct Odometer {
    /// How many options each value has in this round, less one.
    round: u64,
    wheels: Vec<Wheel>,
    /// How many wheels this run has read.
    read: usize,
    /// Whether a range has had more values than this round allows.
    is_clipped: bool,
}

impl Odometer {
    pub fn number(&mut self, low: i64, high: i64) -> i64 {
        let position = self.turn(high.abs_diff(low), self.round);
        nth_simplest(low, high, position)
    }

    pub fn mark(&mut self, last: i64) -> i64 {
        let allowed = match self.round {
            0 => 0,
            round => round.max(MIN_MARKS - 1),
        };
        self.turn(last as u64, allowed) as i64
    }

    fn turn(&mut self, span: u64, allowed: u64) -> u64 {
        self.is_clipped |= span > allowed;
        if self.read == self.wheels.len() {
            self.wheels.push(Wheel {
                position: 0,
                options: span.min(allowed) + 1,
            });
        }
        self.read += 1;
        self.wheels[self.read - 1].position
    }

    /// Moves on to the next input. Returns false if there is none. A run that failed early has
    /// read few wheels, so all the inputs that begin as it did are passed over.
    pub fn advance(&mut self) -> bool {
        self.wheels.truncate(std::mem::take(&mut self.read));
        while let Some(wheel) = self.wheels.last_mut() {
            wheel.position += 1;
            if wheel.position < wheel.options {
                return true;
            }
            self.wheels.pop();
        }
        self.round += 1;
        std::mem::take(&mut self.is_clipped)
    }
}

/// Counts outwards from the value that is nearest to 0, as in 0, 1, -1, 2.
fn nth_simplest(low: i64, high: i64, position: u64) -> i64 {
    let simplest = 0.clamp(low, high);
    let above = high.abs_diff(simplest);
    let below = low.abs_diff(simplest);
    let on_both_sides = above.min(below);
    let (is_above, distance) = if position.div_ceil(2) <= on_both_sides {
        (position % 2 == 1, position.div_ceil(2))
    } else {
        (above > below, position - on_both_sides)
    };
    if is_above {
        simplest.wrapping_add_unsigned(distance)
    } else {
        simplest.wrapping_sub_unsigned(distance)
    }
}
