//! Turns syntax into a program: names become numbers, and every error that needs no board is
//! found.
#![deny(clippy::wildcard_enum_match_arm)]

mod blocks;
mod board;
mod bounds;
mod broken;
mod calls;
mod captures;
mod conditions;
mod cover;
mod declarations;
mod definitions;
mod depth;
mod fields;
mod files;
mod focus;
mod formulas;
mod grids;
pub mod index;
mod input;
mod late_legends;
mod later_packs;
mod legends;
mod levels;
mod lowerer;
mod mentions;
mod misleading;
mod names;
mod namespace;
mod numbers;
mod open_block;
mod open_definition;
mod pattern;
pub mod program;
mod questions;
mod regions;
mod repeated_uses;
mod scope;
mod shapes;
mod statements;
mod unknown;
mod variables;
mod walks;
mod ways;

use std::path::Path;

use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::host::Host;
pub use focus::RegionFlags;
use index::Index;
pub use lowerer::Lowered;
use lowerer::{File, Lowerer};
pub use names::Wanted;
use scope::{Scope, Used};
pub use unknown::{kinds_here, packs_declaring};

/// `path` is where the text is from, if it is from a file. Other files are found relative to it.
pub fn lower(source: Source, path: Option<&Path>, host: &Host) -> Lowered {
    lower_with(source, path, host, RegionFlags::default(), None).0
}

/// With a `focus` it also fills `Program::focuses`, and with an `index` it records what an editor
/// asks about.
pub fn lower_with(
    source: Source,
    path: Option<&Path>,
    host: &Host,
    focus: RegionFlags,
    index: Option<Index>,
) -> (Lowered, Index) {
    let mut lowerer = Lowerer {
        host,
        out: Lowered::default(),
        scope: Scope::default(),
        blocks: Vec::new(),
        file: File::default(),
        settings: host.settings.iter().rev().collect(),
        focus: focus.sources(),
        is_declaring: false,
        defining: None,
        depth: 0,
        deepest: 0,
        uses: Default::default(),
        is_in_legend: false,
        late: Default::default(),
        first_unmarked: 0,
        first_unset: 0,
        has_closed_if: false,
        has_given_up: false,
        index,
    };
    lowerer
        .scope
        .used
        .extend(path.map(|path| Used::File(host.files.identity(path))));
    let name = source.name.clone();
    let folder = path.and_then(Path::parent).unwrap_or(Path::new("")).into();
    lowerer.lower_file(
        source,
        File {
            folder,
            identity: path.map(|path| host.files.identity(path)),
            ..File::default()
        },
    );
    lowerer.refuse_idle_uses();
    lowerer.refuse_late_legends();
    lowerer.lower_focus(None);
    let mut statements = std::mem::take(&mut lowerer.out.program.statements);
    lowerer.offer_kinds_of_packs(&mut statements);
    let mut out = lowerer.out;
    out.program.statements = statements;
    // After another error, the `let` for a setting may just have been missed.
    let unused = if out.errors.is_empty() {
        lowerer.settings
    } else {
        Vec::new()
    };
    for (variable, _) in unused {
        let help = format!("give it a default first, such as `let ${variable} = 1`");
        out.errors.push(
            Diagnostic::error(format!(
                "`--set {variable}` has nothing to replace: {name} has no `let ${variable}`"
            ))
            .help(help),
        );
    }
    out.errors.sort_by_key(|error| {
        error
            .span()
            .map_or((true, Span::default()), |span| (false, span))
    });
    (out, lowerer.index.unwrap_or_default())
}
