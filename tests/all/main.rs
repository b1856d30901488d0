//! Every test of the public interface and of the command, in one binary, which is linked once.

mod analysis;
mod audit;
mod backward;
mod budgets;
mod common;
mod docs;
mod double_check;
mod drawings;
mod enumerate;
mod games;
mod gpu;
mod graphs;
mod layers;
mod library;
mod listed;
mod listed_files;
mod long_runs;
#[cfg(feature = "mpi")]
mod mpi;
mod notations;
mod outputs;
mod play;
mod positions;
mod proof;
mod puzzles;
mod reports;
mod results;
mod review;
mod shortest;
mod stopping;
mod tablebase;
