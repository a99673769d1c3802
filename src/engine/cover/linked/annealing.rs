//! Simulated annealing among layouts that always meet every demand and are always one network.
//!
//! Most moves shift a piece. The others remove a piece that nothing needs, or now and then add a
//! piece, which gives its neighbours room to move. The demands are tested before the wires, since
//! few moves pass that test.

use super::network::Network;
use super::wiring::Wiring;
use crate::engine::cover::costs;
use crate::engine::solve::{
    IndexSet, Layout, LocalSearch, Loss, NONE, Occupants, Problem, accepts,
};

const HOTTEST: f64 = 0.2;
const COLDEST: f64 = 0.1;
/// A shift is given up if the test of connectivity has to visit more nodes than this.
const MAX_SHIFT_VISITS: usize = 200;
/// No move goes further than this, however far pieces reach.
const LONGEST_MOVE: i128 = 64;

pub struct LinkedAnnealing<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    random: fastrand::Rng,
    /// The layout's wires. The network also counts the work of the whole search.
    network: Network<'a>,
    occupants: Occupants<'a>,
    /// How many pieces serve each demand beyond its need.
    spare: Vec<i32>,
    chosen: IndexSet,
    cost: Loss,
    best: Layout,
    /// The links of the candidate that is about to be added.
    links: Vec<u32>,
    /// The length of the longest shift.
    shift_radius: i64,
    /// A new piece is added at most this far from an existing piece.
    link_radius: i64,
    /// The rise in cost that temperatures are measured in.
    unit: f64,
    /// The work of one cooling.
    cooling_work: u64,
}

impl<'a> LinkedAnnealing<'a> {
    pub fn new(
        wiring: &'a Wiring<'a>,
        problem: &'a Problem,
        start: &[u32],
        unit: u64,
        cooling_work: u64,
        seed: u64,
    ) -> Self {
        let wire_radius = wiring.longest_wire() / 2;
        let reach_radius = wiring
            .catalogue
            .job
            .extent()
            .map_or(LONGEST_MOVE, |extent| {
                let radii = (0..3).map(|axis| (extent.end[axis] - extent.low[axis]) / 2);
                radii.fold(0, i128::max)
            });
        let mut annealing = Self {
            wiring,
            problem,
            random: fastrand::Rng::with_seed(seed),
            network: Network::new(wiring),
            occupants: Occupants::new(problem),
            spare: problem.needs.iter().map(|&need| -(need as i32)).collect(),
            chosen: IndexSet::new(problem.costs.len()),
            cost: 0,
            best: Layout::to_beat(Loss::MAX),
            links: Vec::new(),
            shift_radius: reach_radius.max(wire_radius).clamp(1, LONGEST_MOVE) as i64,
            link_radius: wire_radius.clamp(1, LONGEST_MOVE) as i64,
            unit: unit as f64,
            cooling_work: cooling_work.max(1),
        };
        annealing.restart(start);
        annealing
    }

    /// Adds a candidate, whose links must be in `self.links`.
    fn add(&mut self, candidate: u32) {
        self.network.add(candidate, &self.links);
        self.occupants.occupy(candidate);
        let demands = self.problem.serves.get(candidate);
        for &demand in demands {
            self.spare[demand as usize] += 1;
        }
        self.chosen.insert(candidate);
        self.cost += Loss::from(self.problem.costs[candidate as usize]);
        self.network.work += costs::LINKED_ADDITION.of(demands.len());
    }

    fn remove(&mut self, piece: u32) {
        self.network.remove(piece);
        self.occupants.vacate(piece);
        for &demand in self.problem.serves.get(piece) {
            self.spare[demand as usize] -= 1;
        }
        self.chosen.remove(piece);
        self.cost -= Loss::from(self.problem.costs[piece as usize]);
    }

    /// Returns true if every demand that cannot spare a piece is among the sorted `taken_over`.
    fn can_hand_over(&mut self, piece: u32, taken_over: &[u32]) -> bool {
        let mut rest = taken_over.iter();
        let demands = self.problem.serves.get(piece).iter();
        let mut needed = demands.filter(|&&demand| self.spare[demand as usize] == 0);
        let is_covered = needed.all(|demand| rest.find(|&other| other >= demand) == Some(demand));
        self.network.work += costs::HANDOVER_TEST.of(taken_over.len() - rest.len());
        is_covered
    }

    /// Draws a candidate within `radius` of a piece on each axis, most often of the same choice.
    fn candidate_near(&mut self, piece: u32, radius: i64) -> Option<u32> {
        let catalogue = self.wiring.catalogue;
        let addition = catalogue.addition(self.wiring.entries[piece as usize]);
        let bounds = catalogue.sites.corners.bounds;
        let corner = std::array::from_fn(|axis| {
            let radius = radius.min(i64::from(bounds.length(axis)) - 1);
            let offset = if radius > 0 {
                self.random.i64(-radius..=radius)
            } else {
                0
            };
            // A step off the board wraps round to a cell that no board has.
            addition.cell[axis].wrapping_add(offset as u32)
        });
        let keeps_choice = catalogue.choices() == 1 || self.random.bool();
        let choice = if keeps_choice {
            addition.choice as u32
        } else {
            self.random.u32(..catalogue.choices())
        };
        self.network.work += costs::NEARBY_CANDIDATE;
        self.wiring.candidates.get(&(corner, choice)).copied()
    }

    /// Whether to accept a rise in cost at the present temperature.
    fn accepts(&mut self, rise: f64) -> bool {
        if rise <= 0.0 {
            return true;
        }
        let cooled = (self.network.work % self.cooling_work) as f64 / self.cooling_work as f64;
        let temperature = HOTTEST - (HOTTEST - COLDEST) * cooled;
        accepts(rise / self.unit, temperature, &mut self.random)
    }

    fn try_shift(&mut self, piece: u32) {
        // Drawing twice makes short shifts the most common.
        let longest = self.random.i64(1..=self.shift_radius);
        let radius = self.random.i64(1..=longest);
        let Some(candidate) = self.candidate_near(piece, radius) else {
            return;
        };
        let problem = self.problem;
        let is_possible = candidate != piece
            && self.can_hand_over(piece, problem.serves.get(candidate))
            && self.occupants.has_room_without(candidate, piece);
        let cost = |candidate: u32| problem.costs[candidate as usize] as f64;
        if !is_possible || !self.accepts(cost(candidate) - cost(piece)) {
            return;
        }
        self.network.links_of(candidate, piece, &mut self.links);
        if self
            .network
            .holds_without(piece, Some(&self.links), MAX_SHIFT_VISITS)
        {
            self.remove(piece);
            self.add(candidate);
        }
    }

    fn try_addition_beside(&mut self, piece: u32) {
        // Most additions are rejected, so the first unit of the rise is tested before any lookup.
        if self.accepts(self.unit)
            && let Some(candidate) = self.candidate_near(piece, self.link_radius)
            && self.occupants.has_room(candidate)
            && self.accepts(self.problem.costs[candidate as usize] as f64 - self.unit)
        {
            self.network.links_of(candidate, NONE, &mut self.links);
            if !self.links.is_empty() {
                self.add(candidate);
            }
        }
    }

    fn try_removal(&mut self, piece: u32) {
        if self.can_hand_over(piece, &[]) && self.network.holds_without(piece, None, usize::MAX) {
            self.remove(piece);
        }
    }

    fn record(&mut self) {
        if self.cost < self.best.loss {
            self.best = Layout {
                loss: self.cost,
                chosen: self.chosen.members().to_vec(),
            };
        }
    }
}

impl LocalSearch for LinkedAnnealing<'_> {
    /// `start` must meet every demand, and be one network.
    fn restart(&mut self, start: &[u32]) {
        while let Some(&piece) = self.chosen.members().last() {
            self.remove(piece);
        }
        for &piece in start {
            self.network.links_of(piece, NONE, &mut self.links);
            self.add(piece);
        }
        self.best.loss = Loss::MAX;
        self.record();
    }

    fn step(&mut self) {
        self.network.work += costs::LINKED_STEP;
        let Some(piece) = self.chosen.draw(&mut self.random) else {
            return;
        };
        match self.random.u32(..10) {
            0 => self.try_removal(piece),
            1 => self.try_addition_beside(piece),
            _ => self.try_shift(piece),
        }
        self.record();
    }

    fn work(&self) -> u64 {
        self.network.work
    }

    fn best_loss(&self) -> Loss {
        self.best.loss
    }

    fn best(&self) -> Layout {
        self.best.clone()
    }
}
