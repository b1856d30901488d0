//! Shares a level's pages out among the ranks.

/// The rank for each of the (id, weight) pairs, in even shares by weight, cut in order of the ids' keys.
pub(in crate::enumerate) fn owners<K: Ord>(
    pages: &[(u64, u64)],
    ranks: usize,
    key: impl Fn(u64) -> K,
) -> Vec<usize> {
    let mut order: Vec<usize> = (0..pages.len()).collect();
    order.sort_by_cached_key(|&index| key(pages[index].0));
    let total: u128 = pages.iter().map(|page| u128::from(page.1) + 1).sum();
    let (mut owners, mut before) = (vec![0; pages.len()], 0);
    for index in order {
        owners[index] = (before * ranks as u128 / total) as usize;
        before += u128::from(pages[index].1) + 1;
    }
    owners
}
