//! CSV and TSV, as spreadsheets save them: a piece a row.

mod header;
mod number;
mod read;
mod starter;
mod write;

use super::format::{Format, Writer};
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Allowance, Fault, File, ReadFn, Reader, Table};

pub struct Spreadsheet;

impl Format for Spreadsheet {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["csv", "tsv"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        Some(match ending {
            "csv" | "tsv" => Ok(ReadFn::Table(open).into()),
            "xlsx" | "xls" | "ods" | "numbers" => {
                let fault = Fault::new("it is a spreadsheet's own format");
                Err(fault.help("save the sheet as CSV, and import that"))
            }
            _ => return None,
        })
    }

    fn starter(&self, subject: &Subject, _: Reader) -> Result<String, Diagnostic> {
        starter::scene(subject)
    }

    fn writers(&self) -> &'static [(&'static str, Writer)] {
        &[
            ("csv", |board, name| write::write(board, b',', name)),
            ("tsv", |board, name| write::write(board, b'\t', name)),
        ]
    }

    fn written_for(&self) -> &'static str {
        "a sheet"
    }
}

fn open(file: File, allowance: &Allowance) -> Result<Box<dyn Table>, Fault> {
    Ok(Box::new(read::Sheet::open(file, allowance)?))
}
