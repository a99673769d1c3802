//! The questions that a tool can ask about a finished board.

use super::characters::Drawn;
use super::events::Sink;
use super::expr::Regions;
use super::final_board::FinalBoard;
use super::input::TextInput;
use super::machine::Machine;
use super::plan::Plan;
use super::stop::{Flow, Stop};
use crate::engine::grid::{self, Area, Board, Budget, Cell, Cells, Facing, NodeId};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::explain::limits;
use crate::lang::host::Host;
use crate::lang::import::BoardContents;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{KindId, Program, Region, Spanned, View, ZoneId};
use crate::lang::view::{BoardView, Frame, KindView, WalkView};

impl FinalBoard {
    /// Lets `look` ask about the board, under a fresh limit on work. `scene` is the scene that made
    /// the board, and `sink` receives any warnings.
    pub fn inspect<T>(
        &mut self,
        scene: &Lowered,
        host: &Host,
        sink: &mut dyn Sink,
        look: impl FnOnce(&mut Inspector) -> Flow<T>,
    ) -> Result<T, Diagnostic> {
        let tick = || host.monitor.tick();
        let budget = Budget::new(host.work_limit, &tick);
        let mut input = TextInput::of("", String::new());
        let mut machine = Machine::new(scene, host, Plan::default(), &budget, &mut input, sink);
        machine.reporter.sources = self.sources.clone();
        machine.reporter.resume_turn(self.turn.as_ref());
        std::mem::swap(&mut machine.state, &mut self.state);
        let mut inspector = Inspector { machine };
        let seen = look(&mut inspector);
        std::mem::swap(&mut inspector.machine.state, &mut self.state);
        seen.map_err(|stop| inspector.machine.reporter.naming_turn(&as_error(stop)))
    }
}

fn as_error(stop: Stop) -> Diagnostic {
    match stop {
        Stop::Error(error) => error,
        Stop::OverBudget(overrun) => limits::over_budget(overrun.over, None, None),
        Stop::Abandoned | Stop::Finished => {
            Diagnostic::error("this cannot be worked out on this board")
        }
    }
}

pub struct Inspector<'a> {
    machine: Machine<'a>,
}

impl<'a> Inspector<'a> {
    pub fn program(&self) -> &'a Program {
        self.machine.program
    }

    pub fn sources(&self) -> &Sources {
        &self.machine.reporter.sources
    }

    pub fn budget(&self) -> &'a Budget<'a> {
        self.machine.budget
    }

    pub fn frame(&self) -> Frame {
        self.machine.state.current.frame
    }

    pub fn board(&self) -> &Board {
        &self.machine.state.current.board
    }

    /// The board as a writer needs it.
    pub fn contents(&mut self) -> Flow<BoardContents<'_>> {
        self.machine.contents()
    }

    /// Whether a zone is one that the reader of the board's file has filled.
    pub fn is_filled_by_import(&self, name: &str) -> bool {
        let packs = self.machine.host.importer.packs();
        self.machine.state.current.rules.attachment.is_some()
            && packs.iter().any(|pack| pack.filled_zones.contains(&name))
    }

    pub fn report(&mut self, diagnostic: &Diagnostic) -> Flow {
        self.machine.reporter.report(diagnostic)
    }

    /// `shown` says what is worked out for each open cell of `area`.
    pub fn view(&mut self, shown: View, area: Area) -> Flow<BoardView> {
        self.machine.view(shown, area)
    }

    pub fn kind_view(&self, kind: KindId) -> KindView {
        self.machine.kind_view(kind, None)
    }

    /// The layers, rows and columns of a kind's footprint.
    pub fn turned_size(&mut self, kind: KindId, facing: Facing) -> Flow<Cell> {
        self.machine.turned_size(kind, facing)
    }

    /// Every character that has a meaning in a map.
    pub fn map_characters(&self) -> Vec<(char, Drawn)> {
        self.machine.map_characters()
    }

    /// The region of each `cover` on this board, with the cells that it had before its search.
    pub fn targets(&self) -> &[(Span, Cells)] {
        &self.machine.state.current.targets
    }

    /// The footprints at the two ends of each wire.
    pub fn wires(&mut self) -> Flow<Vec<[Area; 2]>> {
        let machine = &mut self.machine;
        Ok(machine.state.current.board.wires(machine.budget)?)
    }

    /// What `why` prints for a cell.
    pub fn why(&mut self, cell: Cell) -> Flow<String> {
        let mut text = String::new();
        self.machine
            .explainer()
            .why(cell, Span::NOWHERE, &mut text)?;
        Ok(text)
    }

    /// The cells of `area` that expectations have failed on.
    pub fn failed_cells(&self, area: Area) -> Flow<Cells> {
        self.machine.failed_cells(area)
    }

    /// The routes that the scene has marked, and the first walk that made an expectation fail.
    pub fn walks(&self) -> &[WalkView] {
        &self.machine.state.current.pictured_walks
    }

    /// One of the walks of a region, if that is a `route`.
    pub fn route_of(&mut self, region: &Spanned<Region>) -> Flow<Option<WalkView>> {
        self.machine.route_view(&region.node, region.span)
    }

    /// The smallest box round a region.
    pub fn bounds_of(&mut self, region: &Spanned<Region>) -> Flow<Area> {
        Ok(self.machine.cells(&region.node, region.span)?.bounds())
    }

    /// The cells of `area` that lie in a region of the scene.
    pub fn region_in(&mut self, area: Area, region: &Spanned<Region>) -> Flow<Cells> {
        let mut regions = Regions::default();
        let root = self
            .machine
            .region(&region.node, region.span, &mut regions)?;
        self.node_in(area, &regions.nodes, root)
    }

    /// The cells of `area` that lie in the region which `build` puts together.
    pub fn cells_in(
        &mut self,
        area: Area,
        build: impl FnOnce(&mut grid::Region) -> NodeId,
    ) -> Flow<Cells> {
        let mut nodes = grid::Region::default();
        let root = build(&mut nodes);
        self.node_in(area, &nodes, root)
    }

    fn node_in(&mut self, area: Area, nodes: &grid::Region, root: NodeId) -> Flow<Cells> {
        let board = &mut self.machine.state.current.board;
        Ok(board.cells_in(nodes, root, area, self.machine.budget)?)
    }

    /// The name of a marked zone, its legend's character and its cells in `area`, if it has any
    /// there.
    pub fn marked_zone_in(
        &mut self,
        area: Area,
        zone: ZoneId,
    ) -> Flow<Option<(&'a str, Option<char>, Cells)>> {
        self.machine.marked_zone_in(area, zone)
    }
}
