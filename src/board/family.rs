//! The list of the named boards, for people. `catalogue` builds them.

/// A named board, a family of them or a start pattern, as `pegcount boards` lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    /// Its name, with any parameters in capitals.
    pub name: &'static str,
    /// A name that [`Problem::named`](crate::Problem::named) takes.
    pub example: &'static str,
    /// What it is.
    pub description: &'static str,
}

const fn family(name: &'static str, example: &'static str, description: &'static str) -> Family {
    Family { name, example, description }
}

impl Family {
    /// All of them.
    pub const ALL: &[Self] = &[
        family("english", "english", "the standard cross, cross:2,2,2,2"),
        family("french", "french", "the cross with its inner corners filled; also european"),
        family("asymmetric", "asymmetric", "cross:3,3,2,2"),
        family("diamond", "diamond", "a square on its corner, diamond:5"),
        family("wiegleb", "wiegleb", "Wiegleb's board, cross:3,3,3,3; also german"),
        family("hoppers", "hoppers", "the pond of Hoppers, with jumps of its own"),
        family("triangle:SIDE", "triangle:5", "a triangle, vacant at the apex"),
        family("hexagon:SIDE", "hexagon:3", "a hexagon on the triangular lattice"),
        family("diamond:SIDE", "diamond:4", "a square on its corner"),
        family("rhombus:SIDE", "rhombus:5", "on the triangular lattice; with an even side it needs --vacate"),
        family("rectangle:COLUMNSxROWS", "rectangle:6x6", "a rectangle; with an even side it needs --vacate"),
        family("cross:UP,RIGHT,DOWN,LEFT", "cross:1,2,1,2", "arms three wide on a 3x3 core"),
        family("graph6:GRAPH", "graph6:IheA@GUAo", "any graph, with holes named from 0; it needs --vacate"),
        family("english:cross", "english:cross", "a start pattern"),
        family("english:plus", "english:plus", "a start pattern"),
        family("english:fireplace", "english:fireplace", "a start pattern"),
        family("english:pyramid", "english:pyramid", "a start pattern"),
        family("english:arrow", "english:arrow", "a start pattern"),
        family("english:diamond", "english:diamond", "a start pattern"),
    ];
}
