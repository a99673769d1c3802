//! Many short lists of indices in one allocation.

/// Stands for no candidate, demand or position.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Lists {
    ends: Vec<usize>,
    items: Vec<u32>,
}

impl<List: IntoIterator<Item = u32>> FromIterator<List> for Lists {
    fn from_iter<All: IntoIterator<Item = List>>(all: All) -> Self {
        let mut lists = Self::default();
        for list in all.into_iter() {
            lists.push(list);
        }
        lists
    }
}

impl Lists {
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    /// List `g` holds each index `i` for which `groups[i]` is `g`.
    pub fn grouping(groups: &[u32]) -> Self {
        let singles = Self {
            ends: (1..=groups.len()).collect(),
            items: groups.to_vec(),
        };
        singles.transposed(singles.item_limit())
    }

    /// One more than the greatest item.
    pub fn item_limit(&self) -> usize {
        self.items.iter().max().map_or(0, |&last| last as usize + 1)
    }

    /// For each of `count` items, the lists that hold it, in rising order.
    pub fn transposed(&self, count: usize) -> Self {
        let mut ends = vec![0; count];
        for &item in &self.items {
            ends[item as usize] += 1;
        }
        // Each count becomes the start of its list, and then moves to the end as the list is
        // filled.
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        let mut items = vec![0; self.items.len()];
        for (index, list) in self.iter().enumerate() {
            for &item in list {
                items[ends[item as usize]] = index as u32;
                ends[item as usize] += 1;
            }
        }
        Self { ends, items }
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[u32] {
        let index = index as usize;
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.items[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.indices().map(|index| self.get(index))
    }

    pub fn indices(&self) -> std::ops::Range<u32> {
        0..self.ends.len() as u32
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn total(&self) -> usize {
        self.items.len()
    }
}
