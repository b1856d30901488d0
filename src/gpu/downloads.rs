//! Brings the pages in a buffer back to the host, two transfers behind the device, so that both stay busy.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Buffer, Pending, Stream};
use crate::error::Result;

/// Takes items of one transfer, each with its words.
type Deliver<'a, T> = &'a mut dyn FnMut(Vec<(T, &[u32])>) -> Result<()>;

/// A read, and its items with their places in it.
type Transfer<T> = (Pending, Vec<(T, Range<usize>)>);

pub(crate) struct Downloads<T> {
    under_way: VecDeque<Transfer<T>>,
}

impl<T> Downloads<T> {
    pub fn new() -> Self {
        Self { under_way: VecDeque::new() }
    }

    /// Starts to read the items, which come in the order of their places. The buffer is then free for other work.
    pub fn start(
        &mut self,
        stream: &mut Stream,
        buffer: &Buffer,
        items: impl IntoIterator<Item = (T, Range<usize>)>,
        deliver: Deliver<T>,
    ) -> Result<()> {
        let mut items = items.into_iter().peekable();
        while let Some(first) = items.peek().map(|(_, place)| place.start) {
            let (mut together, mut end) = (Vec::new(), first);
            while let Some((item, place)) =
                items.next_if(|(_, place)| together.is_empty() || place.end - first <= stream.transfer())
            {
                end = place.end;
                together.push((item, place.start - first..end - first));
            }
            self.deliver_down_to(1, stream, deliver)?;
            self.under_way.push_back((stream.read(buffer, first..end)?, together));
        }
        Ok(())
    }

    /// Delivers all that has been started.
    pub fn finish(&mut self, stream: &mut Stream, deliver: Deliver<T>) -> Result<()> {
        self.deliver_down_to(0, stream, deliver)
    }

    fn deliver_down_to(&mut self, left: usize, stream: &mut Stream, deliver: Deliver<T>) -> Result<()> {
        for (pending, items) in self.under_way.drain(..self.under_way.len().saturating_sub(left)) {
            stream.flush()?;
            stream.receive(pending, |words| {
                deliver(items.into_iter().map(|(item, place)| (item, &words[place])).collect())
            })?;
        }
        Ok(())
    }
}
