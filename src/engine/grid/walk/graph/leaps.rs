//! The parabola of a jump, and the single steps of a leap along it.

use std::collections::hash_map::Entry;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::ground::{Ground, LADDER};
use super::layout::Position;
use super::state::{Account, FIRST_MOVING_MODE, Mode, STANDING, Searched, State};
use crate::engine::grid::walk::ways::Jump;

/// More steps aside than any leap in a window can use.
const MAX_SLACK: u32 = 1 << 30;
/// A leap's states are hashed, so each costs far more than a standing one.
const PHASE_WORK: u64 = 150;
const ALLOWANCE_WORK: u64 = 3000;

/// How many more steps east or west each step north or south earns a leap.
pub struct Parabola {
    jump: Jump,
    /// By the steps north so far.
    rising: Vec<u32>,
    /// By the steps north, and then by the steps south so far.
    falling: Vec<Vec<u32>>,
}

impl Parabola {
    /// A leap may take one step aside before it has gone north or south.
    pub const FIRST_SLACK: u32 = 1;

    pub fn new(jump: Jump) -> Self {
        Self {
            jump,
            rising: Vec::new(),
            falling: Vec::new(),
        }
    }

    pub fn may_rise_after(&self, north: u32) -> bool {
        u64::from(north) < self.jump.high
    }

    /// The whole part of W/2 × (√(u/H) + √(d/H)), for u steps north and d steps south.
    /// Its square is (W²(u + d) + √(4W⁴ud)) / 4H, and no rounding down on the way changes it.
    fn allowance(jump: Jump, north: u32, south: u32) -> BigUint {
        let squared = BigUint::from(jump.across).pow(2);
        let mixed = (squared.pow(2) * 4u32 * north * south).sqrt();
        let sum = squared * (u64::from(north) + u64::from(south)) + mixed;
        (sum / 4u32 / jump.high).sqrt()
    }

    fn gain(jump: Jump, before: [u32; 2], after: [u32; 2]) -> u32 {
        let [before, after] =
            [before, after].map(|[north, south]| Self::allowance(jump, north, south));
        u32::try_from(after - before).map_or(MAX_SLACK, |gain| gain.min(MAX_SLACK))
    }

    /// What the next step north earns, after `north` of them.
    #[inline]
    pub fn gain_of_rise(&mut self, north: u32, account: &mut Account) -> Searched<u32> {
        for next in self.rising.len() as u32..=north {
            account.meter.add(ALLOWANCE_WORK)?;
            self.rising
                .push(Self::gain(self.jump, [next, 0], [next + 1, 0]));
        }
        Ok(self.rising[north as usize])
    }

    /// What the next step south earns, after `north` steps north and `south` steps south.
    #[inline]
    pub fn gain_of_fall(&mut self, north: u32, south: u32, account: &mut Account) -> Searched<u32> {
        if self.falling.len() <= north as usize {
            self.falling.resize(north as usize + 1, Vec::new());
        }
        let gains = &mut self.falling[north as usize];
        for next in gains.len() as u32..=south {
            account.meter.add(ALLOWANCE_WORK)?;
            gains.push(Self::gain(self.jump, [north, next], [north, next + 1]));
        }
        Ok(gains[south as usize])
    }

    #[inline]
    pub fn slack_after_rise(slack: u32, gain: u32) -> u32 {
        (slack + gain).min(MAX_SLACK)
    }

    /// Steps aside cannot be saved up: all but one are lost at each step south.
    #[inline]
    pub fn slack_after_fall(slack: u32, gain: u32) -> u32 {
        slack.min(1) + gain
    }
}

/// How far a leap has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Phase {
    north: u32,
    south: u32,
    /// How many steps east or west it may take now.
    slack: u32,
}

impl Phase {
    const BEGINNING: Self = Self {
        north: 0,
        south: 0,
        slack: Parabola::FIRST_SLACK,
    };
}

/// Gives each phase of a leap its mode, and finds the steps from it.
pub struct Leaps {
    parabola: Parabola,
    phases: Vec<Phase>,
    modes: FxHashMap<Phase, Mode>,
    /// For a position and the steps north and south, the most slack so far, and its count.
    most_slack: FxHashMap<[u32; 3], (u32, u64)>,
}

impl Leaps {
    pub fn new(jump: Jump) -> Self {
        Self {
            parabola: Parabola::new(jump),
            phases: Vec::new(),
            modes: FxHashMap::default(),
            most_slack: FxHashMap::default(),
        }
    }

    fn phase(&self, mode: Mode) -> Phase {
        match mode.checked_sub(FIRST_MOVING_MODE) {
            Some(number) => self.phases[number as usize],
            None => Phase::BEGINNING,
        }
    }

    fn mode(&mut self, phase: Phase) -> Mode {
        *self.modes.entry(phase).or_insert_with(|| {
            self.phases.push(phase);
            FIRST_MOVING_MODE + self.phases.len() as Mode - 1
        })
    }

    #[inline(never)]
    pub fn next_steps(
        &mut self,
        ground: &Ground,
        from: State,
        account: &mut Account,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        account.meter.add(PHASE_WORK)?;
        let at = from.position;
        let phase = self.phase(from.mode);
        let Phase {
            north,
            south,
            slack,
        } = phase;
        if let Some(slack) = slack.checked_sub(1) {
            for to in [at - 1, at + 1] {
                self.step(ground, to, Phase { slack, ..phase }, visit)?;
            }
        }
        let is_rising = match from.mode {
            STANDING => ground.is_footing(at),
            _ => north > 0 && south == 0,
        };
        if is_rising && self.parabola.may_rise_after(north) {
            let gain = self.parabola.gain_of_rise(north, account)?;
            let next = Phase {
                north: north + 1,
                south,
                slack: Parabola::slack_after_rise(slack, gain),
            };
            self.step(ground, ground.north(at), next, visit)?;
        }
        if !ground.has_floor(at) {
            let gain = self.parabola.gain_of_fall(north, south, account)?;
            let next = Phase {
                north,
                south: south + 1,
                slack: Parabola::slack_after_fall(slack, gain),
            };
            self.step(ground, ground.south(at), next, visit)?;
        }
        if from.mode == STANDING {
            ground.climb(at, visit)?;
        }
        Ok(())
    }

    /// Takes a step of a leap. On a footing the leap may go on, or a new one may begin.
    fn step(
        &mut self,
        ground: &Ground,
        to: Position,
        phase: Phase,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let Some((state, cost)) = ground.end_of_step(to)? else {
            return Ok(());
        };
        if state.mode == STANDING {
            visit(State::new(to, self.mode(phase)), cost);
        }
        if state.mode != STANDING || ground.is_footing(to) {
            visit(state, cost);
        }
        Ok(())
    }

    /// Returns true if the same point of a leap was reached more cheaply, with as much slack.
    pub fn is_outdone(&mut self, state: State, count: u64) -> bool {
        if state.mode < FIRST_MOVING_MODE {
            return false;
        }
        let Phase {
            north,
            south,
            slack,
        } = self.phase(state.mode);
        match self.most_slack.entry([state.position, north, south]) {
            Entry::Occupied(best) if best.get().0 >= slack => best.get().1 < count,
            entry @ (Entry::Occupied(_) | Entry::Vacant(_)) => {
                entry.insert_entry((slack, count));
                false
            }
        }
    }
}

impl Ground {
    /// Takes the steps off a ladder and down onto one, after which a new leap begins.
    #[inline]
    pub fn climb(&self, from: Position, visit: &mut impl FnMut(State, u64)) -> Searched<()> {
        let is_on_ladder = self.is(from, LADDER);
        let south = self.south(from);
        let allowed = [
            (self.north(from), is_on_ladder),
            (south, is_on_ladder || self.is(south, LADDER)),
        ];
        for (to, is_allowed) in allowed {
            if is_allowed && let Some((state, cost)) = self.end_of_step(to)? {
                visit(state, cost);
            }
        }
        Ok(())
    }
}
