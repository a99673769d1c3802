//! Sorts by a line and a position on it, which is much of the work on a large board.

/// With fewer items than this, a comparison sort is quicker than a radix sort.
const FEW: usize = 512;

pub fn sort_by_pair<T>(items: &mut [T], key: impl Fn(&T) -> (u64, u32)) {
    let both = |item: &T| u128::from(key(item).0) << 32 | u128::from(key(item).1);
    if items.len() < FEW {
        return items.sort_unstable_by_key(both);
    }
    if items.is_sorted_by_key(&key) {
        return;
    }
    let (low, high, furthest) = items.iter().map(&key).fold(
        (u64::MAX, 0, 0),
        |(low, high, furthest), (line, position)| {
            (low.min(line), high.max(line), furthest.max(position))
        },
    );
    let position_bits = 32 - u32::leading_zeros(furthest);
    match u32::try_from(high - low) {
        Ok(lines) if position_bits < 32 && lines.leading_zeros() >= position_bits => {
            return radsort::sort_by_key(items, |item| {
                ((key(item).0 - low) as u32) << position_bits | key(item).1
            });
        }
        Ok(_) => radsort::sort_by_key(items, |item| (key(item).0 - low) as u32),
        Err(_) => radsort::sort_by_key(items, |item| key(item).0),
    }
    // Where the keys are that wide, most lines hold only an item or two.
    for line in items
        .chunk_by_mut(|a, b| key(a).0 == key(b).0)
        .filter(|line| line.len() > 1)
    {
        line.sort_unstable_by_key(|item| key(item).1);
    }
}
