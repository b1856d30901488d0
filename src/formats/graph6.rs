//! Graphs in nauty's formats graph6 and sparse6. Each letter from `?` to `~` carries six bits, the highest first.

use crate::units::{counted, grouped};

/// A line whose size has been read.
pub(crate) struct Line<'a> {
    pub vertices: usize,
    is_sparse: bool,
    /// The letters after the size.
    letters: &'a [u8],
}

/// The graph of a line, without any header such as `>>graph6<<`.
pub(crate) fn without_header(line: &str) -> &str {
    line.strip_prefix(">>graph6<<").or(line.strip_prefix(">>sparse6<<")).unwrap_or(line)
}

impl<'a> Line<'a> {
    /// Refuses a graph with more than `most` vertices, which is at most 128.
    #[inline(always)]
    pub fn new(line: &'a str, most: usize) -> Result<Self, String> {
        let text = line.strip_prefix(':').unwrap_or(line);
        if !text.bytes().fold(true, |is_plain, letter| is_plain & (b'?'..=b'~').contains(&letter)) {
            return Err(foreign(line, text));
        }
        let (size, letters) = match text.as_bytes() {
            [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
            [b'~', rest @ ..] => rest.split_at_checked(3),
            rest => rest.split_at_checked(1),
        }
        .ok_or("it ends before its number of vertices; give a whole line of graph6 or sparse6")?;
        match size.iter().fold(0, |size, letter| size << 6 | u64::from(letter - b'?')) {
            0 => Err("the graph has no vertices; leave it out".into()),
            size if size > most as u64 => {
                Err(format!("as graph6 it has {} vertices, and the limit is {most}", grouped(size)))
            }
            size => Ok(Self { vertices: size as usize, is_sparse: text.len() < line.len(), letters }),
        }
    }

    /// Calls `join` with a vertex and some of its lower neighbours, as bits, until every edge has been given.
    #[inline(always)]
    pub fn edges(&self, join: impl FnMut(usize, u128)) -> Result<(), String> {
        if self.is_sparse { self.listed_edges(join) } else { self.marked_edges(join) }
    }

    /// graph6 has a bit for each pair of vertices.
    #[inline(always)]
    fn marked_edges(&self, mut join: impl FnMut(usize, u128)) -> Result<(), String> {
        const PIECE: usize = 48;
        let wanted = (self.vertices * (self.vertices - 1) / 2).div_ceil(6);
        if self.letters.len() != wanted {
            return Err(format!(
                "graph6 for {} vertices has {} after the size, and this has {}; give one whole graph a line",
                self.vertices,
                counted(wanted, "letter"),
                self.letters.len()
            ));
        }
        let (mut bits, mut held, mut next) = (0u64, 0, 0);
        for vertex in 1..self.vertices {
            for piece in 0..vertex.div_ceil(PIECE) {
                let some = (vertex - piece * PIECE).min(PIECE);
                while held < some {
                    bits |= u64::from(((self.letters[next] - b'?') << 2).reverse_bits()) << held;
                    (held, next) = (held + 6, next + 1);
                }
                join(vertex, u128::from(bits & !(!0 << some)) << (piece * PIECE));
                (bits, held) = (bits >> some, held - some);
            }
        }
        if bits == 0 {
            Ok(())
        } else {
            Err("its last letter has bits past the last pair of vertices, so it is not graph6".into())
        }
    }

    /// sparse6 has fields of one bit, which steps to the next vertex, and a number: a neighbour, or a later vertex.
    fn listed_edges(&self, mut join: impl FnMut(usize, u128)) -> Result<(), String> {
        let width = self.vertices.next_power_of_two().ilog2() as usize;
        let (length, mut vertex) = (6 * self.letters.len(), 0);
        let bit = |at: usize| usize::from((self.letters[at / 6] - b'?') >> (5 - at % 6) & 1);
        for first in (0..length.saturating_sub(width)).step_by(width + 1) {
            let number = (1..=width).fold(0, |number, at| number << 1 | bit(first + at));
            vertex += bit(first);
            if vertex.max(number) >= self.vertices {
                // Only the padding of the last letter may lead past the last vertex.
                let fault = || "it goes on past its last vertex, so it is not sparse6".into();
                return (length - first < 6).then_some(()).ok_or_else(fault);
            } else if number == vertex {
                return Err(format!("vertex {vertex} has a loop, which no peg can jump along; remove it"));
            } else if number > vertex {
                vertex = number;
            } else {
                join(vertex, 1 << number);
            }
        }
        Ok(())
    }
}

#[cold]
fn foreign(line: &str, text: &str) -> String {
    match (line.chars().next(), text.chars().find(|letter| !('?'..='~').contains(letter))) {
        (Some('&'), _) => "this is digraph6; give graphs with no directions".into(),
        (Some(';'), _) => "this is incremental sparse6; convert it with nauty's copyg".into(),
        (_, Some('\r')) => super::file::LONE_RETURN.into(),
        (_, Some(char::REPLACEMENT_CHARACTER | '\0')) => super::file::NOT_UTF8.into(),
        (_, letter) => format!(
            "it has {:?}, which is no letter of graph6 or sparse6; give one graph a line, as nauty prints them",
            letter.unwrap_or_default()
        ),
    }
}
