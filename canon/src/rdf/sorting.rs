//! Sorting pieces and rows. Fetching two of them from memory for each comparison would take most
//! of the time, so a short key is kept beside each number.

use crate::parallel;
use crate::tables::{Groups, Strings};

/// The numbers of the `chosen` rows in order. In a set, only the first of equal rows is kept.
pub(super) fn sorted_rows(
    rows: &Groups<u32>,
    chosen: impl Iterator<Item = u32>,
    is_set: bool,
) -> Vec<u32> {
    let start = |row| [0, 1, 2].map(|at| rows.get(row).get(at).copied().unwrap_or(0));
    let mut keyed = Vec::from_iter(chosen.map(|row| (start(row), row)));
    parallel::sort_by(&mut keyed, |&(first, a), &(second, b)| {
        (first.cmp(&second)).then_with(|| (rows.get(a), a).cmp(&(rows.get(b), b)))
    });
    if is_set {
        keyed.dedup_by(|a, b| a.0 == b.0 && rows.get(a.1) == rows.get(b.1));
    }
    keyed.into_iter().map(|(_, row)| row).collect()
}

/// The numbers of distinct pieces in the order of their bytes. They are sorted by their first eight
/// bytes, each run that ties is sorted by the next eight, and so on.
pub(super) fn sorted_pieces(pieces: &Strings) -> Vec<u32> {
    let mut keyed = Vec::from_iter((0..pieces.len() as u32).map(|piece| (0, piece)));
    let (mut runs, mut offset) = (vec![&mut keyed[..]], 0);
    while !runs.is_empty() {
        let size = runs.iter().map(|run| run.len()).sum();
        parallel::for_each(size, &mut runs, |run| {
            for (key, piece) in run.iter_mut() {
                *key = eight_bytes(pieces.bytes(*piece), offset);
            }
            parallel::sort_by(run, Ord::cmp);
        });
        let tied = runs
            .into_iter()
            .flat_map(|run| run.chunk_by_mut(|a, b| a.0 == b.0));
        runs = tied.filter(|run| run.len() > 1).collect();
        offset += 8;
    }
    keyed.into_iter().map(|(_, piece)| piece).collect()
}

/// Pads a short piece with zeros. No piece holds a zero byte, so distinct pieces never tie for ever.
fn eight_bytes(piece: &[u8], offset: usize) -> u64 {
    let rest = piece.get(offset..).unwrap_or_default();
    let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded))
}
