//! Blocks of one buffer to be rearranged into another. The twin of `Turn::write`.

use crate::enumerate::bitmap::card::kernels::{COPY, TRANSPOSE, cells};
use crate::enumerate::bitmap::card::tables::Tables;
use crate::enumerate::bitmap::geometry::transform::Turn;
use crate::error::Result;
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
    /// Adds one turn of several blocks, each given by its first cell before and after. Only a turn that transposes
    /// may have `MERGE` in the second.
    #[inline(always)]
    pub fn add(&mut self, tables: &Tables, turn: Turn, blocks: impl Iterator<Item = [u32; 2]>) {
        let ((rows, columns), numbers) = (turn.size(), u32::from(turn.rows) << 16 | u32::from(turn.columns));
        let tiles = |rows: usize, columns: usize| rows.div_ceil(64) * columns.div_ceil(32);
        let (upright, across) = (cells((rows, columns)), cells((columns, rows)));
        if turn.transposed {
            self.transposed.extend(
                blocks.map(|[from, to]| [from, to, numbers]),
                tiles(rows, columns),
                2 * (upright + across),
            );
        } else if turn.changes_nothing {
            self.copied.extend(blocks.map(|[from, to]| [from, to, upright as u32]), upright, 4 * upright);
        } else {
            let unmoved = tables.unmoved(turn.columns) << 16 | tables.unmoved(turn.rows);
            for [from, to] in blocks {
                self.there.push([from, self.between, numbers], tiles(rows, columns), 2 * (upright + across));
                self.back.push([self.between, to, unmoved], tiles(columns, rows), 2 * (upright + across));
                self.between += across as u32;
            }
        }
    }

    /// Makes the turns, and forgets them.
    pub fn run(
        &mut self,
        stream: &mut Stream,
        tables: &Tables,
        [from, between, to]: [&Buffer; 3],
    ) -> Result<()> {
        stream.run(&Call { kernel: &COPY, constants: &[], args: &[], buffers: &[from, to] }, &self.copied)?;
        let args = &tables.args(&[]);
        for (jobs, from, to) in
            [(&self.transposed, from, to), (&self.there, from, between), (&self.back, between, to)]
        {
            stream.run(
                &Call { kernel: &TRANSPOSE, constants: &[], args, buffers: &[&tables.buffer, from, to] },
                jobs,
            )?;
        }
        [&mut self.copied, &mut self.transposed, &mut self.there, &mut self.back]
            .into_iter()
            .for_each(Jobs::clear);
        self.between = 0;
        Ok(())
    }
}
