//! Local searches, which find good layouts but prove nothing.

mod incumbent;
pub mod lattice_gas;
pub mod quota_annealing;
pub mod race;
pub mod successive_halving;
pub mod weighting;

use super::problem::{Layout, Loss};

pub trait LocalSearch: Send {
    /// Starts again from the candidates of `start`, and forgets the best layout.
    fn restart(&mut self, start: &[u32]);

    /// Tries one move.
    fn step(&mut self);

    /// The work done since the search was made.
    fn work(&self) -> u64;

    /// The least loss since the last restart, or `Loss::MAX` if there has been no layout.
    fn best_loss(&self) -> Loss;

    /// The layout that has `best_loss`.
    fn best(&self) -> Layout;

    /// Searches until `work` reaches `until`, or the loss is down to `bound`.
    fn advance(&mut self, until: u64, bound: Loss) {
        while self.work() < until && self.best_loss() > bound {
            self.step();
        }
    }
}

/// The Metropolis rule: returns true with a chance close to `exp(-rise / temperature)`.
///
/// Repeated squaring stands in for `exp`, because it rounds alike on every machine.
pub fn accepts(rise: f64, temperature: f64, random: &mut fastrand::Rng) -> bool {
    let root = (1.0 - rise / temperature / 64.0).max(0.0);
    random.f64() < (0..6).fold(root, |power, _| power * power)
}
