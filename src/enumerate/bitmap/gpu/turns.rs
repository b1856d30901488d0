//! Blocks of one buffer to be rearranged into another. The twin of `Turn::write`.

use super::kernels::{COPY, TRANSPOSE, cells};
use super::tables::Tables;
use crate::Result;
use crate::enumerate::bitmap::geometry::transform::Turn;
use crate::gpu::{Buffer, Call, Jobs, Stream};

#[derive(Default)]
pub(super) struct Turns {
    copied: Jobs<3>,
    transposed: Jobs<3>,
    /// Columns can be reordered only while they are rows, which takes two transposes and room in between.
    there: Jobs<3>,
    back: Jobs<3>,
    between: u32,
}

impl Turns {
    /// `from` and `to` are cells. Only a turn that transposes may have `MERGE` in `to`.
    pub fn add(&mut self, tables: &Tables, from: u32, to: u32, turn: Turn) {
        let (rows, columns) = (turn.rows.to.len(), turn.columns.to.len());
        let numbers = u32::from(turn.rows.number) << 16 | u32::from(turn.columns.number);
        let tiles = |rows: usize, columns: usize| rows.div_ceil(64) * columns.div_ceil(32);
        if turn.transposed {
            self.transposed.push([from, to, numbers], tiles(rows, columns));
        } else if turn.changes_nothing() {
            self.copied.push([from, to, cells((rows, columns)) as u32], cells((rows, columns)));
        } else {
            let unmoved = tables.unmoved(turn.columns) << 16 | tables.unmoved(turn.rows);
            self.there.push([from, self.between, numbers], tiles(rows, columns));
            self.back.push([self.between, to, unmoved], tiles(columns, rows));
            self.between += cells((columns, rows)) as u32;
        }
    }

    pub fn run(&self, stream: &mut Stream, tables: &Tables, [from, between, to]: [&Buffer; 3]) -> Result<()> {
        stream.run(&Call { kernel: &COPY, constants: &[], args: &[], buffers: &[from, to] }, &self.copied)?;
        let args = &tables.args(&[]);
        [(&self.transposed, from, to), (&self.there, from, between), (&self.back, between, to)]
            .into_iter()
            .try_for_each(|(jobs, from, to)| {
                let buffers = &[&tables.buffer, from, to];
                stream.run(&Call { kernel: &TRANSPOSE, constants: &[], args, buffers }, jobs)
            })
    }
}
