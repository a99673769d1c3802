//! Lowers whole texts: the scene, and the packs and files that it uses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::Target;
use super::lowerer::{File, Lowerer};
use super::program::{Action, Import, Map, PackNames};
use super::scope::{Symbol, Used};
use crate::lang::diagnostic::{
    Cause, Diagnostic, Source, SourceId, Span, clip, lines, listed, nearest,
};
use crate::lang::import::Pack;
use crate::lang::load;
use crate::lang::syntax::ast::{self, Name, TextPart};
use crate::lang::syntax::words::name_key;
use crate::lang::syntax::{self, Chunk, Parsed, limits::MAX_NESTING};

/// In the units of the work limit: the cost of reading any byte, and the extra cost of a byte in a
/// full statement.
const BYTE_WORK: u64 = 6;
const STATEMENT_BYTE_WORK: u64 = 60;
/// What it costs to start on a file or a pack.
const FILE_WORK: u64 = 30_000;
/// What it costs to look a name up.
const NAME_WORK: u64 = 50;
/// Reading may take this much of a run's work.
const MAX_WORK: u64 = 3_000_000_000;
/// For a smaller text, a run does not start threads.
const PARALLEL_BYTES: usize = 64 << 10;
const MIN_ROUNDS: usize = 6;
const MAX_CHUNKS_PER_ROUND: usize = 32;

type ParsedPack = Rc<[Parsed<'static>]>;

/// Parsing a pack costs more than a small scene does, so a thread keeps each pack for the next
/// scene that gives it the same id.
fn parsed_pack(pack: &'static Pack, id: SourceId) -> ParsedPack {
    type Kept = FxHashMap<&'static str, (SourceId, ParsedPack)>;
    thread_local!(static KEPT: RefCell<Kept> = RefCell::default());
    let parse = || {
        syntax::chunks(pack.text)
            .map(|chunk| syntax::parse_chunk(pack.text, id, &chunk))
            .collect()
    };
    KEPT.with_borrow_mut(|kept| {
        let parsed = kept
            .remove(pack.name)
            .filter(|(own, _)| *own == id)
            .map_or_else(parse, |(_, parsed)| parsed);
        kept.insert(pack.name, (id, parsed.clone()));
        parsed
    })
}

impl Lowerer<'_> {
    pub fn charge(&mut self, work: u64, span: Span) -> bool {
        self.out.work += work;
        if self.host.work_limit.is_some() && self.out.work > MAX_WORK {
            let help = "large data is much quicker as input to `read`; `--no-limit` lifts the \
                        limit";
            self.give_up(
                Diagnostic::error("this scene is too long to be read within the work limit")
                    .label(span, "the limit is passed here")
                    .help(help)
                    .caused_by(Cause::WorkLimit),
            );
        }
        !self.has_given_up
    }

    fn admit(&mut self, chunk: &Chunk, id: SourceId) -> bool {
        let start = Span::new(id, chunk.range.start..chunk.range.start);
        if self.host.work_limit.is_some()
            && let Some(error) = chunk.too_long(id)
        {
            let help = format!(
                "{}; `--no-limit` lifts the limit",
                error.help.as_deref().unwrap_or_default()
            );
            self.give_up(error.help(help));
        }
        self.charge(BYTE_WORK * chunk.range.len() as u64, start)
    }

    pub fn lower_file(&mut self, source: Source, file: File) {
        let id = self.out.sources.add(source);
        let source = self.out.sources.get(id).clone();
        let outer = std::mem::replace(
            &mut self.file,
            File {
                outer_blocks: self.blocks.len(),
                ..file
            },
        );
        let parse = |chunk: &Chunk| syntax::parse_chunk(&source.text, id, chunk);
        let chunks: Vec<Chunk> = syntax::chunks(&source.text)
            .take_while(|chunk| self.admit(chunk, id))
            .collect();
        let mut ready: Vec<Parsed> = Vec::new();
        if let Some(pack) = self.file.pack {
            self.lower_chunks(&parsed_pack(pack, id));
        } else if source.text.len() < PARALLEL_BYTES {
            // An editor waits after every keystroke, and its threads have been started already.
            let is_awaited = self.index.is_some() && chunks.len() > 1;
            ready = if is_awaited {
                chunks.par_iter().map(parse).collect()
            } else {
                chunks.iter().map(parse).collect()
            };
        } else {
            // One round is lowered while the next is parsed.
            for round in chunks.chunks((chunks.len() / MIN_ROUNDS).clamp(1, MAX_CHUNKS_PER_ROUND)) {
                if !self.has_given_up {
                    self.host.monitor.tick();
                    let lower = || self.lower_chunks(&std::mem::take(&mut ready));
                    ready = rayon::join(lower, || round.par_iter().map(parse).collect()).1;
                }
            }
        }
        self.lower_chunks(&ready);
        self.index_text(id);
        self.close_unclosed_blocks();
        let file = std::mem::replace(&mut self.file, outer);
        self.file.first_action = self.file.first_action.or(file.first_action);
        self.uses
            .first_actions
            .extend(file.identity.zip(file.first_action));
    }

    fn lower_chunks(&mut self, chunks: &[Parsed]) {
        for Parsed {
            items,
            errors,
            statement_bytes,
        } in chunks
        {
            if let Some(first) = items.first() {
                self.charge(STATEMENT_BYTE_WORK * *statement_bytes as u64, first.span);
            }
            for error in errors {
                self.report(error.clone());
            }
            for item in items {
                if !self.has_given_up {
                    self.item(item);
                }
            }
        }
    }

    fn use_once(
        &mut self,
        used: Used,
        span: Span,
        file: File,
        source: impl FnOnce() -> Result<Source, Diagnostic>,
    ) {
        if self.scope.used.contains(&used) {
            self.uses
                .repeated
                .extend(file.identity.map(|identity| (identity, span)));
            return;
        }
        if self.file.depth >= MAX_NESTING {
            return self.give_up(
                Diagnostic::error(format!("`use` passes the nesting limit of {MAX_NESTING}"))
                    .label(span, "this one is too deep"),
            );
        }
        self.charge(FILE_WORK, span);
        self.scope.used.push(used);
        match source() {
            Ok(source) => self.lower_file(
                source,
                File {
                    depth: self.file.depth + 1,
                    ..file
                },
            ),
            Err(error) => self.report(error.label(span, "used here")),
        }
    }

    pub fn use_pack(&mut self, name: Name) {
        let Some(pack) = self.host.importer.pack(name.node) else {
            let packs = self.host.importer.packs();
            let names: Vec<&str> = packs.iter().map(|pack| pack.name).collect();
            let error = Diagnostic::error(format!("unknown pack `{}`", clip(name.node)))
                .label(name.span, "not a built-in pack");
            return self.report(match nearest(name.node, names.iter().copied()) {
                Some(near) => error.did_you_mean(near),
                None => error.help(format!(
                    "the packs are {}; a file's name goes in quotes",
                    listed(&names, "and")
                )),
            });
        };
        self.mention(name.span, |_| Target::Pack(pack));
        let file = File {
            pack: Some(pack),
            ..File::default()
        };
        self.use_once(Used::Pack(pack.name), name.span, file, || {
            Ok(Source::new(format!("<{} pack>", pack.name), pack.text))
        });
    }

    fn path(&mut self, name: &ast::Text) -> Option<PathBuf> {
        let parts = self.each(&name.node, |this, part| match part {
            TextPart::Plain(text) => Some(*text),
            TextPart::Variable(variable) => this.refuse(
                Diagnostic::error("a file's name cannot hold a variable")
                    .label(variable.span, "files are found before anything runs")
                    .help("write `\\$` for a dollar sign"),
            ),
        });
        let path = self.file.folder.join(parts?.concat());
        self.mention(name.span, |_| Target::File(path.clone()));
        self.out.named_files.push(path.clone());
        Some(path)
    }

    pub fn use_file(&mut self, name: &ast::Text) {
        let Some(path) = self.path(name) else {
            return;
        };
        let files = self.host.files;
        let identity = files.identity(&path);
        let file = File {
            identity: Some(identity.clone()),
            folder: path.parent().map(Into::into).unwrap_or_default(),
            ..File::default()
        };
        self.use_once(Used::File(identity), name.span, file, || {
            Ok(load::read_source(files, &path)?.0)
        });
    }

    pub fn map(&mut self, rows: &ast::MapRows, at: Option<&ast::Cell>) -> Option<Action> {
        let at = self.optional(at, Self::cell);
        let first = self.out.program.origins.len() as u32;
        match rows {
            ast::MapRows::Inline(block) => self
                .out
                .program
                .origins
                .extend(block.node.iter().map(|row| row.span)),
            ast::MapRows::File(name) => {
                let path = self.path(name)?;
                let source = match load::read_source(self.host.files, &path) {
                    Ok((source, _)) => source,
                    Err(error) => return self.refuse(error.label(name.span, "named here")),
                };
                let work = BYTE_WORK * source.text.len() as u64
                    + STATEMENT_BYTE_WORK * lines(&source.text).count() as u64;
                if !self.charge(work, name.span) {
                    return None;
                }
                let id = self.out.sources.add(source);
                let rows = lines(self.out.sources.get(id).text.trim_end_matches(['\n', '\r']));
                let rows = rows.map(|(start, row)| {
                    Span::new(id, start..start + row.trim_end_matches([' ', '\t']).len())
                });
                self.out.program.origins.extend(rows);
            }
        }
        Some(Action::Map(Box::new(Map {
            rows: first..self.out.program.origins.len() as u32,
            at: at?,
        })))
    }

    pub fn import(&mut self, import: &ast::Import, span: Span) -> Option<Action> {
        self.note_import(span);
        let name = &import.path;
        let level = self.optional(import.level_choice(), Self::level_choice);
        let grid = self.optional(import.grid.as_ref(), Self::grid_layout);
        let each = self.optional(import.is_each.then_some(import), |this, import| {
            this.import_each(import, span)
        });
        let path = self.path(name)?;
        let kinds = self.kind_names(span);
        let packs = self.host.importer.packs().into_iter();
        let packs = packs
            .filter_map(|pack| self.pack_names(pack, span))
            .collect();
        let part = self.optional(import.part.as_ref(), Self::world_part);
        Some(Action::Import(Box::new(Import {
            path,
            each: each?,
            grid: grid?,
            level: level?,
            part: part?,
            span: name.span,
            origin: self.origin(span),
            kinds,
            packs,
        })))
    }

    /// Looks up the names that a reader fills. Each is the pack's own if the pack is in use, and
    /// else the scene's, so that a copy of the pack works too. `None` if any is missing.
    fn pack_names(&mut self, pack: &'static Pack, span: Span) -> Option<PackNames> {
        let mut names = PackNames {
            pack: pack.name,
            kinds: BTreeMap::new(),
            zones: BTreeMap::new(),
        };
        for &name in pack.filled_kinds {
            let Symbol::Kind(kind) = self.filled_symbol(name, pack, span)? else {
                return None;
            };
            names.kinds.insert(name, kind);
        }
        for &name in pack.filled_zones {
            let Symbol::Zone(zone) = self.filled_symbol(name, pack, span)? else {
                return None;
            };
            if self.out.program.zones[zone as usize].region.is_some() {
                return None;
            }
            names.zones.insert(name, zone);
        }
        Some(names)
    }

    fn filled_symbol(&mut self, name: &str, pack: &'static Pack, span: Span) -> Option<Symbol> {
        self.charge(NAME_WORK, span);
        let key = name_key(name);
        let of_pack = self.scope.declared_by(&key, Some(pack));
        of_pack.or_else(|| self.scope.declared_by(&key, None))
    }
}
