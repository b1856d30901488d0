//! The jobs of the three bitmap shaders. On the device a block lies as on the host, but is measured in 32-bit words.

use crate::Result;
use crate::enumerate::bitmap::geometry::transform::{IN_ORDER, Turn};
use crate::gpu::Access::{Read, Write};
use crate::gpu::{Buffer, Jobs, Shader, Stream, wgsl};

pub(in crate::enumerate) const OR_ROWS: Shader =
    Shader { name: "bitmap_or_rows", text: wgsl!("bitmap_or_rows.wgsl"), buffers: &[Read, Write], tile: 512 };

pub(in crate::enumerate) const TRANSPOSE: Shader = Shader {
    name: "bitmap_transpose",
    text: wgsl!("bitmap_transpose.wgsl"),
    buffers: &[Read, Write],
    tile: 64,
};

pub(in crate::enumerate) const COUNT: Shader =
    Shader { name: "bitmap_count", text: wgsl!("bitmap_count.wgsl"), buffers: &[Read, Write], tile: 4096 };

/// The words of a block with so many rows and columns.
pub(super) fn words((rows, columns): (usize, usize)) -> usize {
    2 * rows * columns.div_ceil(64)
}

/// Room for a block whichever way it is turned, and for the tables and the jobs that turn it.
pub(super) fn footprint((rows, columns): (usize, usize)) -> usize {
    words((rows, columns)).max(words((columns, rows))) + 2 * (rows + columns) + 32
}

/// Adds a job for [`OR_ROWS`] between the blocks that begin at two words. `source` is what `pairs` are made from.
pub(super) fn or_rows<T>(
    jobs: &mut Jobs,
    (from, to): (usize, usize),
    columns: usize,
    source: &[T],
    pairs: impl Iterator<Item = [u16; 2]>,
) {
    let table = jobs.table(source, pairs.map(|[to, from]| u32::from(from) << 16 | u32::from(to)));
    let (width, elements) = (columns.div_ceil(64), source.len() * columns.div_ceil(64));
    jobs.add(&[[from, to, width, elements].map(|word| word as u32), [table, 0, 0, 0]], elements);
}

fn transpose(jobs: &mut Jobs, (from, to): (usize, usize), rows: &[u16], columns: &[u16]) {
    let [down, across] = [rows, columns].map(|order| jobs.table(order, order.iter().map(|&row| row.into())));
    let record = [[from, to, rows.len(), columns.len()].map(|word| word as u32), [down, across, 0, 0]];
    jobs.add(&record, rows.len().div_ceil(32) * columns.len().div_ceil(32));
}

/// Blocks of one buffer to be rearranged and ORed into another. The twin of `Turn::or_into`.
#[derive(Default)]
pub(super) struct Turns {
    reordered: Jobs,
    transposed: Jobs,
    /// Columns can be reordered only while they are rows, which takes two transposes and room in between.
    there: Jobs,
    back: Jobs,
    between: usize,
}

impl Turns {
    pub fn add(&mut self, from: usize, to: usize, turn: Turn) {
        let (rows, columns) = (turn.rows, turn.columns);
        let size = (rows.to.len(), columns.to.len());
        if turn.transposed {
            transpose(&mut self.transposed, (from, to), &rows.from, &columns.to);
        } else if columns.is_identity {
            let pairs = rows.to.iter().zip(0..=u16::MAX).map(|(&to, from)| [to, from]);
            or_rows(&mut self.reordered, (from, to), size.1, &rows.to, pairs);
        } else {
            transpose(&mut self.there, (from, self.between), &rows.from, &columns.to);
            transpose(&mut self.back, (self.between, to), &IN_ORDER[..size.1], &IN_ORDER[..size.0]);
            self.between += words((size.1, size.0));
        }
    }

    pub fn run(&self, stream: &mut Stream, from: &Buffer, to: &Buffer, between: &Buffer) -> Result<()> {
        stream.run(&OR_ROWS, &[], &self.reordered, &[from, to])?;
        stream.run(&TRANSPOSE, &[], &self.transposed, &[from, to])?;
        if self.between > 0 {
            stream.clear(between, self.between)?;
            stream.run(&TRANSPOSE, &[], &self.there, &[from, between])?;
            stream.run(&TRANSPOSE, &[], &self.back, &[between, to])?;
        }
        Ok(())
    }
}
