//! Syntax to a program: names become numbers, and every error that needs no board is found.

mod blocks;
mod bounds;
mod declarations;
mod files;
mod focus;
pub mod index;
mod later_packs;
mod misleading;
mod names;
mod numbers;
pub mod program;
mod regions;
mod scope;
mod shapes;
mod statements;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source, Sources, Span, grouped};
use crate::load::{Files, Pack};
use crate::syntax::MOST_ERRORS;
use blocks::Block;
use index::Index;
pub use names::packs_declaring;
use program::{Action, Origin, Program, Statement, ZoneId};
use scope::{Scope, Used};

pub struct Options<'a> {
    pub files: &'a dyn Files,
    /// Values that replace those of the file's first `let` for each of these variables.
    pub settings: &'a [(String, i64)],
    /// Whether to refuse a text that would take too long, or too much memory, to read.
    pub is_limited: bool,
    /// Called now and then while a long text is read.
    pub tick: &'a (dyn Fn() + Sync),
}

pub struct Lowered {
    /// Not to be run if there are errors.
    pub program: Program,
    pub sources: Sources,
    pub errors: Vec<Diagnostic>,
    /// What reading it cost, in the units of the work limit.
    pub work: u64,
}

/// `path` is where the text is from, if it is from a file. Other files are found relative to it.
pub fn lower(source: Source, path: Option<&Path>, options: &Options) -> Lowered {
    lower_with_focus(source, path, options, None)
}

/// `focus` is the text of a region, for `Program::focuses`.
pub fn lower_with_focus(source: Source, path: Option<&Path>, options: &Options, focus: Option<&str>) -> Lowered {
    lower_indexing(source, path, options, focus, None).0
}

/// Also records what an editor asks about.
pub fn lower_with_index(source: Source, path: Option<&Path>, options: &Options) -> (Lowered, Index) {
    lower_indexing(source, path, options, None, Some(Index::default()))
}

fn lower_indexing(
    source: Source,
    path: Option<&Path>,
    options: &Options,
    focus: Option<&str>,
    index: Option<Index>,
) -> (Lowered, Index) {
    let mut lowerer = Lowerer {
        options,
        out: Lowered { program: Program::default(), sources: Sources::default(), errors: Vec::new(), work: 0 },
        scope: Scope::default(),
        blocks: Vec::new(),
        file: File::default(),
        settings: options.settings.iter().rev().collect(),
        focus: focus.map(|region| focus::focus_source(region).into()),
        is_declaring: false,
        first_unmarked: 0,
        has_given_up: false,
        index,
    };
    lowerer.scope.used.extend(path.map(|path| Used::File(options.files.identity(path))));
    let name = source.name.clone();
    lowerer.lower_file(
        source,
        File { folder: path.and_then(Path::parent).unwrap_or(Path::new("")).into(), ..File::default() },
    );
    lowerer.lower_focus(None);
    let mut statements = std::mem::take(&mut lowerer.out.program.statements);
    lowerer.offer_kinds_of_packs(&mut statements);
    let mut out = lowerer.out;
    out.program.statements = statements;
    for (variable, _) in lowerer.settings.iter().filter(|_| out.errors.is_empty()).collect::<Vec<_>>() {
        let help = format!("give it a default first, such as `let ${variable} = 1`");
        out.errors.push(
            Diagnostic::error(format!("`--set {variable}` has nothing to replace: {name} has no `let ${variable}`"))
                .help(help),
        );
    }
    out.errors.sort_by_key(|error| error.span().map_or((true, Span::default()), |span| (false, span)));
    (out, lowerer.index.unwrap_or_default())
}

/// The file being lowered.
#[derive(Default)]
struct File {
    folder: PathBuf,
    pack: Option<&'static Pack>,
    /// How many `use` statements led here.
    depth: usize,
    /// How many blocks were open when it began.
    outer_blocks: usize,
}

/// Its methods give `None` where they have reported an error.
struct Lowerer<'a> {
    options: &'a Options<'a>,
    out: Lowered,
    scope: Scope,
    blocks: Vec<Block>,
    file: File,
    /// Those not yet used, the last given first.
    settings: Vec<&'a (String, i64)>,
    focus: Option<Arc<Source>>,
    /// Within a declaration, whose variables must keep the values that they have now.
    is_declaring: bool,
    /// No statement so far could have marked a cell of this zone, or of a later one.
    first_unmarked: ZoneId,
    has_given_up: bool,
    index: Option<Index>,
}

impl Lowerer<'_> {
    fn report(&mut self, error: Diagnostic) {
        match self.out.errors.len() {
            _ if self.has_given_up => {}
            MOST_ERRORS => self.give_up(Diagnostic::error(format!(
                "stopped at the limit of {} errors; there are more",
                grouped(MOST_ERRORS as u64)
            ))),
            _ => self.out.errors.push(error),
        }
    }

    fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    fn give_up(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.out.errors.push(error);
        }
    }

    /// The statements of the innermost open block.
    fn body(&mut self) -> &mut Vec<Statement> {
        self.blocks.iter_mut().rev().find_map(Block::body).unwrap_or(&mut self.out.program.statements)
    }

    fn emit(&mut self, span: Span, action: Action) {
        if matches!(action, Action::Mark(..) | Action::Map(_) | Action::ReadMap(_) | Action::Import(_)) {
            self.first_unmarked = self.out.program.zones.len() as ZoneId;
        }
        self.body().push(Statement { span, action });
    }

    fn origin(&mut self, span: Span) -> Origin {
        self.out.program.origins.push(span);
        self.out.program.origins.len() as Origin - 1
    }

    /// Lowers every item, even after one has failed, so that all errors are found.
    fn each<A, T>(
        &mut self,
        items: impl IntoIterator<Item = A>,
        mut lower: impl FnMut(&mut Self, A) -> Option<T>,
    ) -> Option<Vec<T>> {
        let lowered: Vec<Option<T>> = items.into_iter().map(|item| lower(self, item)).collect();
        lowered.into_iter().collect()
    }

    /// `Some(None)` if the part is absent, `None` if it is there and wrong.
    fn optional<A, T>(&mut self, part: Option<A>, lower: impl FnOnce(&mut Self, A) -> Option<T>) -> Option<Option<T>> {
        part.map_or(Some(None), |part| lower(self, part).map(Some))
    }
}
