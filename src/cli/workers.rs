//! Does work on threads, hands the results over in order, and shows how far it has come.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::progress::PATIENCE;
use crate::lang::diagnostic::Diagnostic;
use crate::tools::report::one_line;

/// Enough for the deepest expression that the language allows, also in a debug build.
pub const STACK_BYTES: usize = 64 << 20;
/// Results are taken in batches, since waking up for each would cost more than a small scene does.
const BATCH_TIME: Duration = Duration::from_millis(50);

/// With 0 `jobs` there is a thread for each core. Once `work` or `take` breaks, no further item is
/// begun.
pub fn in_order<'a, T: Display + Sync, R: Send>(
    items: &'a [T],
    jobs: usize,
    work: impl Fn(usize, &T) -> ControlFlow<R, R> + Sync,
    mut take: impl FnMut(Vec<(&'a T, R)>) -> ControlFlow<()>,
) -> Result<(), Diagnostic> {
    // The engine's own parallel work runs in this pool too, on the threads that have no file left.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| {
            Diagnostic::error(format!("cannot start the threads: {error}"))
                .help("ask for fewer, with `--jobs`")
        })?;
    let next = &AtomicUsize::new(0);
    let work = &work;
    let began = Instant::now();
    let ((sender, results), (working, ended)) = (mpsc::channel(), mpsc::channel::<()>());
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| {
            // Dropped with the last worker, which ends the wait below at once.
            let _working = &working;
            while let position = next.fetch_add(1, Relaxed)
                && let Some(item) = items.get(position)
            {
                let flow = work(position, item);
                if flow.is_break() {
                    next.store(items.len(), Relaxed);
                }
                let (ControlFlow::Break(result) | ControlFlow::Continue(result)) = flow;
                let _ = sender.send((position, result));
            }
        });
        let mut waiting = BTreeMap::new();
        let mut taken = 0;
        let mut bar = None::<ProgressBar>;
        while let Some(awaited) = items.get(taken) {
            if began.elapsed() >= PATIENCE {
                let bar = bar.get_or_insert_with(|| new_bar(items.len(), began));
                bar.set_position((taken + waiting.len()) as u64);
                bar.set_message(one_line(&awaited.to_string()));
            }
            let has_ended = ended.recv_timeout(BATCH_TIME) == Err(RecvTimeoutError::Disconnected);
            waiting.extend(results.try_iter());
            let ready: Vec<_> = (taken..)
                .map_while(|position| Some((items.get(position)?, waiting.remove(&position)?)))
                .collect();
            taken += ready.len();
            let flow = match &bar {
                _ if ready.is_empty() => ControlFlow::Continue(()),
                Some(bar) => bar.suspend(|| take(ready)),
                None => take(ready),
            };
            if flow.is_break() || has_ended {
                break;
            }
        }
        next.store(items.len(), Relaxed);
        bar.inspect(|bar| bar.finish_and_clear());
    });
    Ok(())
}

/// Makes a progress bar, which is drawn only if standard error is a terminal.
fn new_bar(length: usize, began: Instant) -> ProgressBar {
    let style = ProgressStyle::with_template(
        "{bar:24} {human_pos}/{human_len} files  {elapsed}  {wide_msg}",
    );
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_elapsed(began.elapsed())
}
