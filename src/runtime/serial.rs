//! What this crate uses of rayon, on one thread. WebAssembly has no other, and rayon would be a tenth of its module.

use std::slice::{ChunkBy, Chunks, ChunksMut, Iter, IterMut};

pub(crate) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub(crate) fn on_each_thread<T>(work: impl Fn() -> T) -> Vec<T> {
    vec![work()]
}

pub(crate) fn on_threads<T>(_threads: usize, work: impl FnOnce() -> T) -> Result<T, String> {
    Ok(work())
}

pub(crate) fn current_num_threads() -> usize {
    1
}

pub(crate) fn current_thread_index() -> Option<usize> {
    Some(0)
}

pub(crate) mod prelude {
    pub(crate) use super::{IntoParallelIterator, ParallelIterator, ParallelSlice};
}

pub(crate) trait IntoParallelIterator: IntoIterator + Sized {
    fn into_par_iter(self) -> Self::IntoIter {
        self.into_iter()
    }
}

impl<T: IntoIterator> IntoParallelIterator for T {}

pub(crate) trait ParallelIterator: Iterator + Sized {
    fn with_min_len(self, _: usize) -> Self {
        self
    }

    fn with_max_len(self, _: usize) -> Self {
        self
    }

    fn flat_map_iter<I: IntoIterator>(self, each: impl Fn(Self::Item) -> I) -> impl Iterator<Item = I::Item> {
        self.flat_map(each)
    }

    fn map_init<S, T>(
        self,
        init: impl Fn() -> S,
        each: impl Fn(&mut S, Self::Item) -> T,
    ) -> impl Iterator<Item = T> {
        let mut state = init();
        self.map(move |item| each(&mut state, item))
    }

    fn try_for_each_init<S, E>(
        self,
        init: impl Fn() -> S,
        each: impl Fn(&mut S, Self::Item) -> Result<(), E>,
    ) -> Result<(), E> {
        self.map_init(init, each).collect()
    }

    fn reduce_with(self, merge: impl Fn(Self::Item, Self::Item) -> Self::Item) -> Option<Self::Item> {
        self.reduce(merge)
    }
}

impl<T: Iterator> ParallelIterator for T {}

pub(crate) trait ParallelSlice<T> {
    fn par_iter(&self) -> Iter<'_, T>;
    fn par_iter_mut(&mut self) -> IterMut<'_, T>;
    fn par_chunks(&self, size: usize) -> Chunks<'_, T>;
    fn par_chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T>;
    fn par_chunk_by<F: Fn(&T, &T) -> bool>(&self, together: F) -> ChunkBy<'_, T, F>;
    fn par_sort_unstable(&mut self)
    where
        T: Ord;
    fn par_sort_unstable_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> ParallelSlice<T> for [T] {
    fn par_iter(&self) -> Iter<'_, T> {
        self.iter()
    }
    fn par_iter_mut(&mut self) -> IterMut<'_, T> {
        self.iter_mut()
    }
    fn par_chunks(&self, size: usize) -> Chunks<'_, T> {
        self.chunks(size)
    }
    fn par_chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {
        self.chunks_mut(size)
    }
    fn par_chunk_by<F: Fn(&T, &T) -> bool>(&self, together: F) -> ChunkBy<'_, T, F> {
        self.chunk_by(together)
    }
    fn par_sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort_unstable()
    }
    fn par_sort_unstable_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.sort_unstable_by_key(key)
    }
}
