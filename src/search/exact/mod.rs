//! Follows every line of play from one position, depth first and on one thread.
//!
//! It suits a position that is small, or whose losing lines a table can cut short. Unlike the enumerator it costs nothing
//! to set up, and can tell a survivor from the other pegs.
//!
//! | part | module |
//! |---|---|
//! | Says whether a position wins, and builds the graph of its solutions | `explorer` |
//! | Counts those solutions, and picks the best | `graph` |
//! | Tables of winning positions | `table` |

mod explorer;
mod graph;
mod table;

pub(crate) use explorer::{Explorer, Game, State};
pub(crate) use graph::{Best, Graph};
pub(crate) use table::Table;
