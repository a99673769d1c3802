//! Walks and portals as plain data, for pictures.

use crate::engine::grid::{Cell, Cells, Leg};

/// A route, or a walk that made an expectation fail.
#[derive(Clone, Debug, Default)]
pub struct WalkView {
    /// One of the shortest walks to the goal, or to where the walker is stopped.
    pub legs: Vec<Leg>,
    /// For a walk that misses its goal, the cells that it does reach.
    pub reached: Cells,
    /// The cells that stop it.
    pub obstacles: Vec<Cell>,
    /// The two ends of the leap that falls short.
    pub short_leap: Option<[Cell; 2]>,
    /// What the report of the failure says. It is empty for a route.
    pub caption: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct PortalView {
    /// The cells that the portal starts on. Empty if it starts on another board.
    pub from: Cells,
    /// The cell that the portal lands on. `None` if it lands on another board.
    pub to: Option<Cell>,
}
