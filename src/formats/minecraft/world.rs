//! Reads a part of a world, or a whole region file, in the world's own coordinates.

use std::ops::RangeInclusive;
use std::path::Path;

use super::build::{Container, Provenance};
use super::canvas::Canvas;
use super::chunk::{Chunk, Chunks, SIDE, finished};
use super::flaws::{absent_chunks, flawed_chunks};
use super::folder::{region_files, span_of};
use super::palette::BlockLegends;
use super::refusal;
use super::region::{BATCH, CHUNKS_A_SIDE, Place, read_chunks};
use super::saved_light::learn_from_saved_light;
use super::selection::{Corners, LIGHT_MARGIN, columns_of, corners_of, meets_chunk};
use crate::engine::grid::geometry::{COLUMN, Extent, LAYER, ROW};
use crate::lang::import::{Fault, File, ImportedBoard, Request, Selection};
use crate::lang::load::{self, ShownPath};

/// What opening a file costs, and what each chunk of the box costs even if there is none.
const FILE_STEPS: u64 = 50_000;
const PLACE_STEPS: u64 = 1000;

fn places([low, high]: Corners) -> impl Iterator<Item = Place> + Clone {
    let [rows, columns] =
        [ROW, COLUMN].map(|axis| low[axis].div_euclid(SIDE)..=high[axis].div_euclid(SIDE));
    rows.flat_map(move |z| columns.clone().map(move |x| [x, z]))
}

fn region_of(place: Place) -> [i64; 2] {
    place.map(|part| part.div_euclid(CHUNKS_A_SIDE))
}

/// All the columns of a region, at any height.
fn whole_region([x, z]: [i64; 2]) -> Corners {
    let side = CHUNKS_A_SIDE * SIDE;
    [
        [i64::MIN, z * side, x * side],
        [i64::MAX, (z + 1) * side - 1, (x + 1) * side - 1],
    ]
}

fn with_margin(selection: Selection, request: &Request) -> Result<Corners, Fault> {
    let [low, high] = corners_of(selection)?;
    let [rows, columns] =
        [ROW, COLUMN].map(|axis| (high[axis] - low[axis]) as u64 / SIDE as u64 + 3);
    request
        .allowance
        .allocate((rows * columns).saturating_mul(PLACE_STEPS))?;
    Ok([
        low.map(|at| at - LIGHT_MARGIN),
        high.map(|at| at + LIGHT_MARGIN),
    ])
}

/// Reads the chunks of one region that lie in a box.
fn read_part(
    file: &File,
    region: [i64; 2],
    [low, high]: Corners,
    legends: &BlockLegends,
    request: &mut Request,
) -> Result<Chunks, Fault> {
    let [first, last] = whole_region(region);
    let shared = [
        [0, 1, 2].map(|axis| low[axis].max(first[axis])),
        [0, 1, 2].map(|axis| high[axis].min(last[axis])),
    ];
    let places: Vec<Place> = places(shared)
        .filter(|&place| region_of(place) == region)
        .collect();
    let mut chunks = Chunks::new();
    for (done, batch) in (0..).zip(places.chunks(BATCH)) {
        chunks.extend(read_chunks(file, batch, legends, request)?);
        request.progress(done + 1, places.len().div_ceil(BATCH) as u64);
    }
    Ok(chunks)
}

/// Reads one region file without its neighbours. Its chunks say where it lies, whatever it is
/// called.
pub fn read_region(
    file: File,
    selection: Option<Selection>,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let file = &file;
    let no_legends = BlockLegends::default();
    let mut unusable = Chunks::new();
    let mut region = None;
    for place in places(whole_region([0, 0])) {
        match read_chunks(file, &[place], &no_legends, request)?.pop() {
            Some((_, Chunk::Finished(terrain))) => region = Some(region_of(terrain.place)),
            other => unusable.extend(other),
        }
        if region.is_some() {
            break;
        }
    }
    let region = region.ok_or_else(|| {
        let help = "the block at x, z is in the file r.X.Z.mca, where X and Z are x and z \
                    divided by 512, rounded down";
        let fault = Fault::new("it holds no chunk that the game has finished generating");
        nothing_to_read(unusable, fault.help(help))
    })?;
    let corners = selection.map_or(Ok(whole_region(region)), |selection| {
        with_margin(selection, request)
    })?;
    let legends = BlockLegends::new(request.legends);
    let chunks = read_part(file, region, corners, &legends, request)?;
    assemble(
        chunks,
        corners,
        selection,
        &span_of([region].into_iter()),
        &legends,
        request,
    )
}

/// Reads a part of the world, dimension or `region` folder at `folder`.
pub fn read_world(
    folder: &Path,
    selection: Option<Selection>,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let regions = region_files(folder, request.files)?.files;
    let span = span_of(regions.keys().copied());
    let selection = selection.ok_or_else(|| {
        Fault::new("it is a whole world, of which only a part can be imported").help(format!(
            "add `within 128 of X,Y,Z` or `in X,Y,Z..X,Y,Z`; {span}"
        ))
    })?;
    let corners = with_margin(selection, request)?;
    let legends = BlockLegends::new(request.legends);
    let mut chunks = Chunks::new();
    let [first, last] = corners
        .map(|corner| [COLUMN, ROW].map(|axis| corner[axis].div_euclid(CHUNKS_A_SIDE * SIDE)));
    for (&region, path) in regions
        .iter()
        .filter(|(at, _)| (0..2).all(|axis| (first[axis]..=last[axis]).contains(&at[axis])))
    {
        let name = path.shown();
        let bytes = request
            .files
            .read(path)
            .map_err(|error| Fault::new(load::unreadable(&name, &error).message.clone()))?;
        request.allowance.work(FILE_STEPS + bytes.len() as u64)?;
        chunks.append(&mut read_part(
            &File { name, bytes },
            region,
            corners,
            &legends,
            request,
        )?);
    }
    assemble(chunks, corners, Some(selection), &span, &legends, request)
}

/// Why chunks of which none is finished make no board.
fn nothing_to_read(chunks: Chunks, otherwise: Fault) -> Fault {
    let cause = |(place, chunk): (Place, Chunk)| match chunk {
        Chunk::Old => Some(refusal::old_world()),
        Chunk::Damaged(fault) => Some(in_chunk(fault, place)),
        Chunk::Finished(_) | Chunk::Unfinished => None,
    };
    chunks.into_iter().find_map(cause).unwrap_or(otherwise)
}

fn in_chunk(fault: Fault, place: Place) -> Fault {
    let [x, z] = place.map(|part| part.rem_euclid(CHUNKS_A_SIDE));
    fault.in_part(format_args!("the region's chunk {x},{z}"))
}

/// The layers that the world has, unless no chunk is finished.
fn height(chunks: &Chunks) -> Option<RangeInclusive<i64>> {
    let levels = || {
        finished(chunks)
            .flat_map(|(_, chunk)| {
                chunk
                    .sections
                    .iter()
                    .map(|section| section.y)
                    .chain(chunk.bottom)
            })
            .map(i64::from)
    };
    Some(levels().min()? * SIDE..=levels().max()? * SIDE + SIDE - 1)
}

/// `span` says where the regions lie.
fn assemble(
    chunks: Chunks,
    [mut low, mut high]: Corners,
    selection: Option<Selection>,
    span: &str,
    legends: &BlockLegends,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let Some((bottom, top)) = height(&chunks).map(RangeInclusive::into_inner) else {
        let fault = Fault::new("the game has finished generating no chunk of the part asked for");
        return Err(nothing_to_read(
            chunks,
            fault.help(format!(
                "a cell is x,y,z, as the debug screen shows it; {span}"
            )),
        ));
    };
    if selection.is_some()
        && (low[LAYER] + LIGHT_MARGIN > top || high[LAYER] - LIGHT_MARGIN < bottom)
    {
        let fault = Fault::new(format!(
            "the part asked for lies outside its height, which is y = {bottom} to {top}"
        ));
        return Err(fault.help("a cell is x,y,z, so the height is the second number"));
    }
    (low[LAYER], high[LAYER]) = (low[LAYER].max(bottom), high[LAYER].min(top));
    let size = [LAYER, ROW, COLUMN].map(|axis| (high[axis] - low[axis] + 1) as u32);
    let allowance = request.allowance;
    let mut canvas = Canvas::new(size, allowance)?;
    for place @ [x, z] in places([low, high]) {
        let (row, column) = (z * SIDE - low[ROW], x * SIDE - low[COLUMN]);
        if let Some(Chunk::Finished(terrain)) = chunks.get(&place) {
            for section in &terrain.sections {
                let layer = i64::from(section.y) * SIDE - low[LAYER];
                section.paint([layer, row, column], &mut canvas, allowance)?;
            }
        } else {
            let [start, end] = [
                [0, row, column],
                [size[LAYER].into(), row + SIDE, column + SIDE],
            ]
            .map(|corner| corner.map(i128::from));
            allowance.work(4 * SIDE as u64 * u64::from(size[LAYER]))?;
            canvas
                .missing
                .fill(Extent { low: start, end }.within(canvas.area()));
        }
    }
    learn_from_saved_light(&chunks, low, &mut canvas, allowance)?;
    let mut warnings = legends.typos(&canvas.palette);
    let asked = match selection {
        Some(selection) => corners_of(selection)?,
        None => [low, high],
    };
    warnings.extend(flawed_chunks(&chunks, asked));
    warnings.extend(selection.and_then(|selection| {
        absent_chunks(
            &chunks,
            places([low, high]).filter(|&place| meets_chunk(selection, place)),
        )
    }));
    let data_version = finished(&chunks)
        .filter_map(|(_, terrain)| terrain.data_version)
        .max();
    drop(chunks);
    let inside = |layer: u32, row: u32| {
        let columns = selection.map_or(low[COLUMN]..high[COLUMN] + 1, |part| {
            columns_of(
                part,
                low[LAYER] + i64::from(layer),
                low[ROW] + i64::from(row),
            )
        });
        if columns.is_empty() {
            0..0
        } else {
            (columns.start - low[COLUMN]) as u32..(columns.end - low[COLUMN]) as u32
        }
    };
    let provenance = Provenance {
        container: Container::World,
        data_version,
        offset: [0; 3],
    };
    Ok(ImportedBoard {
        lowest: low,
        ..canvas.into_board(provenance, Some(&inside), warnings, allowance)?
    })
}
