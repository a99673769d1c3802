//! Reads a part of a world, or a whole region file, in the world's own coordinates.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::build::{Container, Provenance};
use super::canvas::Canvas;
use super::chunk::{Chunk, SIDE, Terrain};
use super::folder::{region_files, span_of};
use super::palette::BlockLegends;
use super::refusal;
use super::region::{BATCH, CHUNKS_A_SIDE, Place, read_chunks};
use super::selection::{LIGHT_MARGIN, columns_of, corners_of, meets_chunk};
use crate::engine::grid::geometry::{COLUMN, Extent, LAYER, ROW};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{Fault, File, ImportedBoard, Request, Selection};
use crate::lang::load;

/// What opening a file costs, and what each chunk of the box costs even if there is none.
const FILE_STEPS: u64 = 50_000;
const PLACE_STEPS: u64 = 1000;

type Chunks = BTreeMap<Place, Chunk>;

/// The lowest and the highest cell of a board, in the world's coordinates.
type Corners = [[i64; 3]; 2];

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
    let (places, mut chunks) = (
        places(shared)
            .filter(|&place| region_of(place) == region)
            .collect::<Vec<_>>(),
        Chunks::new(),
    );
    for (done, batch) in (0..).zip(places.chunks(BATCH)) {
        chunks.extend(read_chunks(file, batch, legends, request)?);
        request.progress(done + 1, places.len().div_ceil(BATCH) as u64);
    }
    Ok(chunks)
}

/// Reads one region file without its neighbours. Its chunks say where it lies, whatever it is called.
pub fn read_region(
    file: File,
    selection: Option<Selection>,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let file = &file;
    let (mut unusable, no_legends) = (Chunks::new(), BlockLegends::default());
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
        let help = "the block at x, z is in the file r.X.Z.mca, where X and Z are x and z divided by 512, rounded down";
        nothing_to_read(unusable, Fault::new("it holds no chunk that the game has finished generating").help(help))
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
    let regions = region_files(folder, request.files)?;
    let span = span_of(regions.keys().copied());
    let selection = selection.ok_or_else(|| {
        Fault::new("it is a whole world, of which only a part can be imported").help(format!(
            "add `within 128 of X,Y,Z` or `in X,Y,Z..X,Y,Z`; {span}"
        ))
    })?;
    let (corners, legends, mut chunks) = (
        with_margin(selection, request)?,
        BlockLegends::new(request.legends),
        Chunks::new(),
    );
    let [first, last] = corners
        .map(|corner| [COLUMN, ROW].map(|axis| corner[axis].div_euclid(CHUNKS_A_SIDE * SIDE)));
    for (&region, path) in regions
        .iter()
        .filter(|(at, _)| (0..2).all(|axis| (first[axis]..=last[axis]).contains(&at[axis])))
    {
        let name = path.display().to_string();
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

fn finished(chunks: &Chunks) -> impl Iterator<Item = (Place, &Terrain)> {
    chunks.iter().filter_map(|(&place, chunk)| {
        if let Chunk::Finished(terrain) = chunk {
            Some((place, terrain))
        } else {
            None
        }
    })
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
    let (allowance, mut canvas) = (request.allowance, Canvas::new(size, request.allowance)?);
    for place @ [x, z] in places([low, high]) {
        let (row, column) = (z * SIDE - low[ROW], x * SIDE - low[COLUMN]);
        if let Some(Chunk::Finished(terrain)) = chunks.get(&place) {
            let mut sections = terrain.sections.iter();
            sections.try_for_each(|section| {
                section.paint(
                    [i64::from(section.y) * SIDE - low[LAYER], row, column],
                    &mut canvas,
                    allowance,
                )
            })?;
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

/// The largest box on one side of `asked` whose board has no old or damaged chunk, as an `import`
/// writes it.
fn sound_part(chunks: &Chunks, asked: Corners) -> Option<String> {
    let is_flawed = |chunk: &Chunk| matches!(chunk, Chunk::Old | Chunk::Damaged(_));
    let flawed = chunks.iter().filter(|(_, chunk)| is_flawed(chunk));
    let mut boxes = Vec::new();
    for (index, axis) in [COLUMN, ROW].into_iter().enumerate() {
        let starts = flawed.clone().map(|(place, _)| place[index] * SIDE);
        let mut before = asked;
        before[1][axis] = asked[1][axis].min(starts.clone().min()? - 1 - LIGHT_MARGIN);
        let mut after = asked;
        after[0][axis] = asked[0][axis].max(starts.max()? + SIDE + LIGHT_MARGIN);
        boxes.extend([before, after]);
    }
    boxes.retain(|[low, high]| low[ROW] <= high[ROW] && low[COLUMN] <= high[COLUMN]);
    let area =
        |[low, high]: &Corners| (high[ROW] - low[ROW] + 1) * (high[COLUMN] - low[COLUMN] + 1);
    let corners = boxes.into_iter().max_by_key(area)?;
    let [low, high] = corners.map(|[y, z, x]| format!("{x},{y},{z}"));
    Some(format!("in {low}..{high}"))
}

/// `asked` is the box round the part that the scene asks for.
fn flawed_chunks(chunks: &Chunks, asked: Corners) -> Vec<Fault> {
    let or_less = match sound_part(chunks, asked) {
        Some(part) => format!("; or import only `{part}`"),
        None => format!("; or import a part that is more than {LIGHT_MARGIN} blocks away"),
    };
    let count = |test: fn(&Place, &Chunk) -> bool| {
        Some(
            chunks
                .iter()
                .filter(|(place, chunk)| test(place, chunk))
                .count() as u64,
        )
        .filter(|&count| count > 0)
    };
    let mut warnings = Vec::new();
    // The game puts such a chunk where the table says, and so does this.
    if let Some(count) =
        count(|place, chunk| matches!(chunk, Chunk::Finished(terrain) if terrain.place != *place))
    {
        warnings.push(Fault::new(format!(
            "it has {} saved for another place; the region's table is followed",
            plural(count, "chunk")
        )));
    }
    if let Some(count) = count(|_, chunk| matches!(chunk, Chunk::Old)) {
        let message = format!(
            "it has {} from before Minecraft 1.18, taken as walls",
            plural(count, "chunk")
        );
        warnings
            .push(Fault::omission(message).help(format!("{}{or_less}", refusal::UPGRADE_WORLD)));
    }
    let mut damaged = chunks.iter().filter_map(|(place, chunk)| {
        if let Chunk::Damaged(fault) = chunk {
            Some((place, fault))
        } else {
            None
        }
    });
    if let Some(([x, z], fault)) = damaged.next() {
        let others = Some(damaged.count() as u64)
            .filter(|&count| count > 0)
            .map(|count| format!("; so is each of {} more", grouped(count)));
        let message = format!(
            "the chunk at x = {}, z = {} is taken as walls, since {}{}",
            x * SIDE,
            z * SIDE,
            fault.message,
            others.unwrap_or_default()
        );
        let usual = "if the game was saving at the time, run the scene again";
        let help = fault.help.as_deref().unwrap_or(usual);
        warnings.push(Fault::omission(message).help(format!("{help}{or_less}")));
    }
    warnings
}

/// Counts the chunks at `places` that have not been generated, or not to the end.
fn absent_chunks(chunks: &Chunks, places: impl Iterator<Item = Place> + Clone) -> Option<Fault> {
    let missing = places
        .clone()
        .filter(|place| !chunks.contains_key(place))
        .count() as u64;
    let unfinished = places
        .clone()
        .filter(|place| matches!(chunks.get(place), Some(Chunk::Unfinished)))
        .count() as u64;
    let [all, lacking, begun] = [places.count() as u64, missing, unfinished].map(grouped);
    (missing + unfinished > 0).then(|| {
        Fault::new(format!(
            "not all of the part asked for has been generated; chunks missing: {lacking}, unfinished: {begun}, of {all}"
        ))
        .help("they are taken as walls that hold no mob and no torch; the game generates them when a player comes near")
    })
}
