//! A small graph, and what peg solitaire comes to on it.

use std::str::FromStr;

use super::{closure, descent};
use crate::board::word::ones;
use crate::error::Error;
use crate::formats::graph6::{Line, without_header};

/// The most vertices of a graph. Each thread then holds 32 MiB, a bit for each position.
pub const MAX_VERTICES: usize = 28;

/// A graph of up to [`MAX_VERTICES`] vertices. It parses from a line of graph6 or sparse6.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    vertices: usize,
    /// For each vertex, a bit for each neighbour.
    neighbours: [u32; 32],
}

/// The figures of a graph, over all its starts with one vacancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// Its vertices.
    pub vertices: usize,
    /// Its edges.
    pub edges: usize,
    /// How many vacancies can be played to one peg.
    pub winning_vacancies: usize,
    /// The fewest pegs that a game can leave.
    pub fewest_left: usize,
    /// The most pegs in a position with no jump that a game can reach.
    pub most_left: usize,
}

impl Figures {
    /// Whether some vacancy can be played to one peg.
    pub fn solvable(&self) -> bool {
        self.winning_vacancies > 0
    }

    /// Whether every vacancy can.
    pub fn freely_solvable(&self) -> bool {
        self.winning_vacancies == self.vertices
    }
}

impl Graph {
    #[inline(always)]
    pub(super) fn read(line: &str) -> Result<Self, String> {
        let (line, mut neighbours) = (Line::new(line, MAX_VERTICES)?, [0; 32]);
        line.edges(|vertex, lower| {
            // A loop of fixed length is a few vector instructions, where one over the edges would be mispredicted.
            for (other, own) in neighbours.iter_mut().enumerate() {
                let joined = if other == vertex { lower as u32 } else { 0 };
                *own |= (lower as u32 >> other & 1) << vertex | joined;
            }
        })?;
        Ok(Self { vertices: line.vertices, neighbours })
    }

    /// How many vertices it has.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// Its figures. The work doubles with each vertex.
    pub fn figures(&self) -> Figures {
        self.figures_in(&mut Vec::new())
    }

    pub(super) fn figures_in(&self, scratch: &mut Vec<u64>) -> Figures {
        let closure::Ends { winning_vacancies, fewest_left, most_left } =
            closure::ends(self.neighbours(), scratch);
        let edges = self.neighbours().iter().map(|&others| ones(others.into()).count()).sum::<usize>() / 2;
        Figures { vertices: self.vertices, edges, winning_vacancies, fewest_left, most_left }
    }

    /// As in [`Figures`], and far sooner.
    #[inline(always)]
    pub(super) fn winning_vacancies(&self, scratch: &mut Vec<u64>) -> usize {
        descent::winning_vacancies(self.neighbours(), scratch)
            .unwrap_or_else(|| closure::ends(self.neighbours(), scratch).winning_vacancies)
    }

    fn neighbours(&self) -> &[u32] {
        &self.neighbours[..self.vertices]
    }
}

impl FromStr for Graph {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self, Error> {
        Self::read(without_header(line.trim())).map_err(Error::input)
    }
}
