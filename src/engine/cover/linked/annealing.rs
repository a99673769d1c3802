//! Simulated annealing among layouts that always meet every demand and are always one network.
//!
//! Most moves shift a piece. The rest take away a piece that nothing needs, or now and then add one, which gives its
//! neighbours room to move. The demands are tested before the wires, since few moves get past them.

use super::network::Network;
use super::wiring::Wiring;
use crate::engine::solve::{IndexSet, Layout, Loss, NONE, Occupants, Problem, Racer, accepts};

const HOTTEST: f64 = 0.2;
const COLDEST: f64 = 0.1;
/// A shift is given up once so many pieces have been looked at for another way round.
const MAX_SHIFT_SEARCH: usize = 200;
/// No move goes further than this, however far pieces reach.
const LONGEST_MOVE: i128 = 64;

pub struct Annealing<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    random: fastrand::Rng,
    network: Network<'a>,
    occupants: Occupants<'a>,
    /// How many pieces serve each demand beyond its need.
    spare: Vec<i32>,
    chosen: IndexSet,
    cost: Loss,
    best: Layout,
    links: Vec<u32>,
    /// How far a shift goes at most, and how far from a piece another is added.
    shift_radius: i64,
    link_radius: i64,
    unit: f64,
    cooling_work: u64,
}

impl<'a> Annealing<'a> {
    pub fn new(
        wiring: &'a Wiring<'a>,
        problem: &'a Problem,
        start: &Layout,
        unit: u64,
        cooling_work: u64,
        seed: u64,
    ) -> Self {
        let job = wiring.catalogue.job;
        let range = job
            .choices
            .iter()
            .filter_map(|choice| choice.design.links)
            .max()
            .unwrap_or(0)
            .isqrt() as i128
            / 2;
        let reach = job.extent().map_or(LONGEST_MOVE, |all| {
            (0..3)
                .map(|axis| (all.end[axis] - all.low[axis]) / 2)
                .fold(0, i128::max)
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
            best: start.clone(),
            links: Vec::new(),
            shift_radius: reach.max(range).clamp(1, LONGEST_MOVE) as i64,
            link_radius: range.clamp(1, LONGEST_MOVE) as i64,
            unit: unit as f64,
            cooling_work: cooling_work.max(1),
        };
        for &piece in &start.chosen {
            annealing
                .network
                .links_of(piece, NONE, &mut annealing.links);
            annealing.add(piece);
        }
        annealing
    }

    /// `links` holds the candidate's links.
    fn add(&mut self, candidate: u32) {
        self.network.add(candidate, &self.links);
        self.occupants.set(candidate, candidate);
        self.problem
            .serves
            .get(candidate)
            .iter()
            .for_each(|&demand| self.spare[demand as usize] += 1);
        self.chosen.insert(candidate);
        self.cost += Loss::from(self.problem.costs[candidate as usize]);
        self.network.work += 2 * self.problem.serves.get(candidate).len() as u64;
    }

    fn remove(&mut self, piece: u32) {
        self.network.remove(piece);
        self.occupants.set(piece, NONE);
        self.problem
            .serves
            .get(piece)
            .iter()
            .for_each(|&demand| self.spare[demand as usize] -= 1);
        self.chosen.remove(piece);
        self.cost -= Loss::from(self.problem.costs[piece as usize]);
    }

    /// Whether every demand that cannot spare this piece is among `others`.
    fn can_hand_over(&mut self, piece: u32, others: &[u32]) -> bool {
        let mut rest = others.iter();
        let mut needed = self
            .problem
            .serves
            .get(piece)
            .iter()
            .filter(|&&demand| self.spare[demand as usize] == 0);
        let can = needed.all(|demand| rest.find(|&other| other >= demand) == Some(demand));
        self.network.work += 10 + 2 * (others.len() - rest.len()) as u64;
        can
    }

    /// A candidate at most so far from a piece on each axis. It is mostly of the same choice.
    fn candidate_near(&mut self, piece: u32, radius: i64) -> Option<u32> {
        let catalogue = self.wiring.catalogue;
        let (addition, bounds) = (
            catalogue.addition(self.wiring.entries[piece as usize]),
            catalogue.sites.corners.bounds,
        );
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
            addition.choice
        } else {
            self.random.u32(..catalogue.choices()) as usize
        };
        self.network.work += 50;
        self.wiring
            .candidates
            .get(&(corner, choice as u32))
            .copied()
    }

    fn accepts(&mut self, rise: f64) -> bool {
        let cooled = (self.network.work % self.cooling_work) as f64 / self.cooling_work as f64;
        rise <= 0.0
            || accepts(
                rise / self.unit,
                HOTTEST - (HOTTEST - COLDEST) * cooled,
                &mut self.random,
            )
    }

    fn shift(&mut self, piece: u32) -> Option<()> {
        let longest = self.random.i64(1..=self.shift_radius);
        let radius = self.random.i64(1..=longest);
        let candidate = self
            .candidate_near(piece, radius)
            .filter(|&candidate| candidate != piece)?;
        let problem = self.problem;
        let rise = problem.costs[candidate as usize] as f64 - problem.costs[piece as usize] as f64;
        let is_sound = self.can_hand_over(piece, problem.serves.get(candidate))
            && self
                .occupants
                .in_the_way(candidate)
                .all(|other| other == piece);
        (is_sound && self.accepts(rise)).then_some(())?;
        self.network.links_of(candidate, piece, &mut self.links);
        self.network
            .holds_without(piece, Some(&self.links), MAX_SHIFT_SEARCH)
            .then_some(())?;
        self.remove(piece);
        self.add(candidate);
        Some(())
    }

    fn add_beside(&mut self, piece: u32) -> Option<()> {
        self.accepts(self.unit).then_some(())?;
        let candidate = self
            .candidate_near(piece, self.link_radius)
            .filter(|&candidate| self.occupants.has_room(candidate))?;
        self.accepts(self.problem.costs[candidate as usize] as f64 - self.unit)
            .then_some(())?;
        self.network.links_of(candidate, NONE, &mut self.links);
        (!self.links.is_empty()).then(|| self.add(candidate))
    }

    fn step(&mut self) {
        self.network.work += 15;
        let Some(piece) = self.chosen.draw(&mut self.random) else {
            return;
        };
        match self.random.u32(..10) {
            0 if self.can_hand_over(piece, &[])
                && self.network.holds_without(piece, None, usize::MAX) =>
            {
                self.remove(piece)
            }
            0 => {}
            1 => _ = self.add_beside(piece),
            _ => _ = self.shift(piece),
        }
        if self.cost < self.best.loss {
            self.best = Layout {
                loss: self.cost,
                chosen: self.chosen.members().to_vec(),
            };
        }
    }
}

impl Racer for Annealing<'_> {
    fn advance(&mut self, until: u64, bound: Loss) {
        while self.network.work < until && self.best.loss > bound {
            self.step();
        }
    }

    fn work(&self) -> u64 {
        self.network.work
    }

    fn best(&self) -> &Layout {
        &self.best
    }
}
