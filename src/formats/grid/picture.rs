//! PNG files, which have a cell for each pixel.

use std::io::{Cursor, ErrorKind};
use std::rc::Rc;
use std::sync::Arc;

use png::{ColorType, Decoder, DecodingError, Transformations};
use rustc_hash::FxHashMap;

use super::painter::Painter;
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::formats::level::legends::Legends;
use crate::lang::diagnostic::clip;
use crate::lang::import::{
    Allowance, Attachment, CellPlace, Fault, File, ImportedBoard, Legend, Level, Matcher,
    Properties, PropertyValue, Request,
};

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];
const PIXEL_STEPS: u64 = 20;

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

pub fn levels(file: File, _: &Allowance) -> Result<Vec<Level>, Fault> {
    let file = Arc::new(file);
    let mut level = Level::new(String::new(), move |request| read(&file, request));
    level.is_whole_file = true;
    Ok(vec![level])
}

/// A colour as a legend names it.
pub fn value_of([red, green, blue, alpha]: Colour) -> String {
    match alpha {
        0 => "transparent".into(),
        u8::MAX => format!("#{red:02x}{green:02x}{blue:02x}"),
        _ => format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"),
    }
}

pub struct Picture {
    pub size: [u32; 2],
    colour_type: ColorType,
    /// One byte for each channel that the colour type has.
    samples: Vec<u8>,
}

impl Picture {
    pub fn decode(bytes: &[u8], allowance: &Allowance) -> Result<Self, Fault> {
        if bytes.is_empty() {
            return Err(Fault::new("it is empty"));
        }
        if !bytes.starts_with(SIGNATURE) && !SIGNATURE.starts_with(bytes) {
            return Err(Fault::new("it is not a PNG file").help("export the picture as PNG"));
        }
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::EXPAND | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(undecodable)?.size();
        let pixels = u64::from(width) * u64::from(height);
        allowance.unpack(pixels.saturating_mul(size_of::<Colour>() as u64))?;
        allowance.work(PIXEL_STEPS * pixels)?;
        let mut reader = decoder.read_info().map_err(undecodable)?;
        let length = reader
            .output_buffer_size()
            .ok_or(DecodingError::LimitsExceeded);
        let mut samples = vec![0; length.map_err(undecodable)?];
        let frame = reader.next_frame(&mut samples).map_err(undecodable)?;
        reader.finish().map_err(undecodable)?;
        samples.truncate(frame.buffer_size());
        Ok(Self {
            size: [frame.width, frame.height],
            colour_type: frame.color_type,
            samples,
        })
    }

    /// In reading order.
    pub fn colours(&self) -> impl Iterator<Item = Colour> {
        self.samples
            .chunks_exact(self.colour_type.samples())
            .map(colour_of)
    }
}

fn colour_of(samples: &[u8]) -> Colour {
    match *samples {
        [grey] => [grey, grey, grey, u8::MAX],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        _ => samples.try_into().unwrap_or_default(),
    }
}

fn undecodable(error: DecodingError) -> Fault {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Fault::cut_off("it ends before the picture does")
        }
        DecodingError::LimitsExceeded => Fault::new("it is too large to be decoded"),
        _ => Fault::damaged(clip(&error.to_string())),
    }
}

fn read(file: &File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let picture = Picture::decode(&file.bytes, request.allowance)?;
    let matchers: Vec<Matcher> = request.legends.iter().map(in_lower_case).collect();
    let respelt = request.legends.iter().zip(&matchers);
    let legends: Vec<Legend> = respelt
        .map(|(&legend, matcher)| Legend { matcher, ..legend })
        .collect();
    let size = picture.size.map(u64::from);
    let mut painter = Painter::new(size, Legends::exact(&legends), request)?;
    let mut ids = FxHashMap::default();
    for colour in picture.colours() {
        let id = match ids.get(&colour) {
            Some(&id) => id,
            None => {
                let id = painter.add_value(&value_of(colour), channels(colour), None)?;
                ids.insert(colour, id);
                id
            }
        };
        painter.paint(id, 1)?;
    }
    request.inventory = Some(painter.inventory());
    let pixels = Pixels {
        file_name: file.name.clone(),
        picture,
    };
    Ok(ImportedBoard {
        attachment: Some(Rc::new(pixels)),
        ..painter.finish()?
    })
}

fn in_lower_case(legend: &Legend) -> Matcher {
    match legend.matcher.name() {
        Some(name) => Matcher::Name(name.to_ascii_lowercase()),
        None => legend.matcher.clone(),
    }
}

fn channels(colour: Colour) -> Properties {
    let property =
        |(name, level): (&str, u8)| (name.into(), PropertyValue::Plain(level.to_string().into()));
    Properties::new(CHANNELS.into_iter().zip(colour).map(property).collect())
}

struct Pixels {
    file_name: String,
    picture: Picture,
}

impl Attachment for Pixels {
    fn bytes(&self) -> u64 {
        self.picture.samples.len() as u64
    }

    fn place_of(&self, cell: Cell) -> Option<CellPlace> {
        let Picture {
            size,
            colour_type,
            samples,
        } = &self.picture;
        let [x, y] = [cell[COLUMN], cell[ROW]];
        let index = y as usize * size[0] as usize + x as usize;
        let colour = value_of(colour_of(
            samples.chunks_exact(colour_type.samples()).nth(index)?,
        ));
        let phrase = format!("the pixel {x},{y} of {}, which is {colour}", self.file_name);
        Some(CellPlace::Phrase(phrase))
    }
}
