//! The documents that are open in the editor, which stand in for their files while they are.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change, Uri};
use rustc_hash::FxHashSet;

use super::{file_uri, positions};
use crate::formats;
use crate::lang::diagnostic::{Source, SourceId, Sources, Span};
use crate::lang::load::{DirEntry, Fenced, Files, read_source};
use crate::lang::lower::index::Index;
use crate::lang::lower::{self, Lowered};
use crate::lang::syntax::format;

/// The text that is lowered is always the first of its sources.
pub const OWN: SourceId = Span::NOWHERE.source;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// `None` for a document that has never been saved.
    pub path: Option<PathBuf>,
    pub source: Source,
    /// A byte order mark that the editor left in the text is held as a space, which is as wide.
    has_mark: bool,
    /// The identities of the files that it has been seen to use.
    uses: Mutex<FxHashSet<PathBuf>>,
}

impl Document {
    fn set_text(&mut self, text: String) {
        self.has_mark = text.starts_with('\u{FEFF}');
        let text = if self.has_mark {
            text.replacen('\u{FEFF}', " ", 1)
        } else {
            text
        };
        self.source = Source::new(&self.source.name, text);
    }

    fn uses(&self, identity: &Path) -> bool {
        self.uses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(identity)
    }

    /// The edits that format the document, or `None` if it has syntax errors.
    pub fn formatting(&self) -> Option<Vec<lsp::TextEdit>> {
        let body = usize::from(self.has_mark)..self.source.text.len();
        let text = &self.source.text[body.clone()];
        let new_text = format(text, OWN).ok()?;
        Some(if new_text == text {
            vec![]
        } else {
            vec![lsp::TextEdit {
                range: positions::range(&self.source, body),
                new_text,
            }]
        })
    }
}

/// Says whether the scene at the first path, if it has one, may read the second.
pub type Fence<'a> = &'a (dyn Fn(Option<&Path>, &Path) -> io::Result<()> + Sync);

pub struct Workspace<'a> {
    disk: &'a dyn Files,
    pub fence: Fence<'a>,
    documents: Vec<Document>,
    /// The documents whose published diagnostics are out of date.
    stale: Vec<Uri>,
}

/// The files as one document sees them.
struct Buffers<'a> {
    workspace: &'a Workspace<'a>,
    reader: &'a Document,
}

impl Files for Buffers<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let identity = self.identity(path);
        let open = self.workspace.holding(&identity);
        self.reader
            .uses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(identity);
        open.map_or_else(
            || self.workspace.disk_for(self.reader).read(path),
            |document| Ok(document.source.text.clone().into()),
        )
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        self.workspace.disk_for(self.reader).list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.workspace.disk.identity(path)
    }
}

pub fn lower_text(text: &str, path: Option<&Path>, files: &dyn Files) -> (Lowered, Index) {
    let source = Source::new(path.map_or("<unsaved>".into(), Path::to_string_lossy), text);
    lower::lower_with(
        source,
        path,
        &formats::host(files),
        Default::default(),
        Some(Index::default()),
    )
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Files) -> Self {
        Self {
            disk,
            fence: &|_, _| Ok(()),
            documents: Vec::new(),
            stale: Vec::new(),
        }
    }

    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.documents.iter().find(|document| document.uri == *uri)
    }

    fn identity(&self, document: &Document) -> Option<PathBuf> {
        document
            .path
            .as_deref()
            .map(|path| self.disk.identity(path))
    }

    fn holding(&self, identity: &Path) -> Option<&Document> {
        self.documents
            .iter()
            .find(|document| self.identity(document).as_deref() == Some(identity))
    }

    pub fn open(&mut self, item: lsp::TextDocumentItem) {
        let mut document = Document {
            uri: item.uri.clone(),
            version: item.version,
            path: file_uri::to_path(&item.uri),
            source: Source::new("", ""),
            has_mark: false,
            uses: Mutex::default(),
        };
        document.set_text(item.text);
        self.documents.retain(|other| other.uri != item.uri);
        self.documents.push(document);
        self.touch(&item.uri, self.is_unsaved(&item.uri));
    }

    pub fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(document) = self
            .documents
            .iter_mut()
            .find(|document| document.uri == uri)
        else {
            return;
        };
        document.version = params.text_document.version;
        for change in params.content_changes {
            document.set_text(match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let [start, end] = [part.range.start, part.range.end]
                        .map(|at| positions::offset(&document.source, at));
                    [
                        &document.source.text[..start],
                        &part.text,
                        &document.source.text[end.max(start)..],
                    ]
                    .concat()
                }
            });
        }
        self.touch(&uri, true);
    }

    pub fn close(&mut self, uri: Uri) {
        self.touch(&uri, self.is_unsaved(&uri));
        self.documents.retain(|document| document.uri != uri);
    }

    fn is_unsaved(&self, uri: &Uri) -> bool {
        self.get(uri).is_some_and(|document| {
            let saved = document
                .path
                .as_deref()
                .and_then(|path| read_source(self.disk, path).ok());
            saved.is_none_or(|(saved, _)| saved.text != document.source.text)
        })
    }

    /// Marks a document as stale. The documents that use it keep the results of their last run,
    /// unless they see a change.
    fn touch(&mut self, uri: &Uri, changes_text: bool) {
        let identity = match self.get(uri) {
            Some(document) if changes_text => self.identity(document),
            _ => None,
        };
        for document in &self.documents {
            let is_touched = document.uri == *uri
                || identity
                    .as_ref()
                    .is_some_and(|identity| document.uses(identity));
            if is_touched && !self.stale.contains(&document.uri) {
                self.stale.push(document.uri.clone());
            }
        }
    }

    /// The other documents that use this one, and have no unsaved changes.
    pub fn saved_users_of(&self, uri: &Uri) -> Vec<Uri> {
        let Some(identity) = self.get(uri).and_then(|document| self.identity(document)) else {
            return Vec::new();
        };
        let users = self
            .documents
            .iter()
            .filter(|document| document.uri != *uri && document.uses(&identity));
        users
            .map(|document| document.uri.clone())
            .filter(|user| !self.is_unsaved(user))
            .collect()
    }

    pub fn take_stale(&mut self) -> Vec<Uri> {
        std::mem::take(&mut self.stale)
    }

    /// The part of the disk that a document may read.
    pub fn disk_for<'s>(&'s self, reader: &'s Document) -> impl Files + 's {
        Fenced {
            files: self.disk,
            admit: |path: &Path| (self.fence)(reader.path.as_deref(), path),
        }
    }

    /// Open documents, and the disk for all other files.
    pub fn files_for<'s>(&'s self, reader: &'s Document) -> impl Files + 's {
        Buffers {
            workspace: self,
            reader,
        }
    }

    pub fn lower(&self, document: &Document) -> (Lowered, Index) {
        lower_text(
            &document.source.text,
            document.path.as_deref(),
            &self.files_for(document),
        )
    }

    /// An open file goes by the editor's own name for it.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        let identity = self.disk.identity(path);
        let open = self.holding(&identity).map(|document| document.uri.clone());
        open.or_else(|| file_uri::from_path(&identity))
    }

    /// `None` within a pack, which is no file.
    pub fn locate(
        &self,
        document: &Document,
        sources: &Sources,
        span: Span,
    ) -> Option<lsp::Location> {
        let source = sources.get(span.source);
        let uri = if span.source == OWN {
            document.uri.clone()
        } else {
            self.uri_of(Path::new(&source.name))?
        };
        Some(lsp::Location {
            uri,
            range: positions::range(source, span.range()),
        })
    }
}
