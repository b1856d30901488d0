//! Peg solitaire on many small graphs, as nauty lists them.
//!
//! A peg on x jumps y into z wherever xy and yz are edges, and x is not z. Every figure is over all the starts with one
//! vacancy. For any other question about one graph, make it a [`Problem`](crate::Problem), as `graph6:IheA@GUAo`.
//!
//! ```
//! let petersen: pegcount::games::graphs::Graph = "IheA@GUAo".parse()?;
//! let figures = petersen.figures();
//! assert_eq!((figures.edges, figures.freely_solvable(), figures.most_left), (15, true, 4));
//! # Ok::<(), pegcount::Error>(())
//! ```

mod closure;
mod descent;
mod graph;
mod stream;

pub use graph::{Figures, Graph, MAX_VERTICES};
pub use stream::{Row, Summary, Totals, each, summary};
