//! The base solutions. Each was found by a search for a solution that passes the package's opening on as
//! many arms as it can. They are only hints: whatever is built from them is replayed before it is used.

use super::Arms;

/// A cross in its least orientation, and its solution from the core's centre back to it.
pub(super) const BASES: [(Arms, &str); 20] = [
    (Arms([0, 0, 1, 1]), "c4-c2 a3-c3 a1-a3 d3-b3 a3-c3 d1-d3 c2-a2 d4-d2 b1-d1-d3-b3 b4-b2 a2-c2"),
    (
        Arms([0, 0, 1, 2]),
        "b2-d2 c4-c2 c1-c3 e2-c2 a1-c1 e4-e2 e1-e3 d1-b1 c2-c4 a3-a1 e3-c3 a1-c1 c4-c2 c1-c3 b3-d3 d4-d2",
    ),
    (
        Arms([0, 1, 2, 1]),
        "c4-c2 a3-c3 b5-b3 b2-b4 d3-b3 d1-d3 b1-d1 a1-a3-c3 d5-b5-b3 d4-d2 e1-c1 b3-d3 c1-c3 e2-c2-c4 \
         e3-c3 c4-c2",
    ),
    (
        Arms([0, 0, 2, 3]),
        "e4-e2 c3-e3 f3-d3 f5-f3 c1-c3 d5-f5 f2-f4 f5-f3 c3-e3 a1-c1 a3-c3 d1-b1 f1-d1 f3-d3 c3-e3-e1-c1 \
         a2-c2 b1-d1-d3 d4-d2 c2-e2",
    ),
    (
        Arms([0, 1, 1, 3]),
        "g2-e2 f4-f2 d3-f3 g3-e3 f1-f3 d1-f1 b1-d1 c3-c1 a3-c3 a1-a3 g1-e1 f3-d3-b3 a3-c3 e1-e3 d1-b1 \
         e4-e2-c2 b1-b3-d3 d4-d2 c2-e2",
    ),
    (
        Arms([1, 1, 1, 2]),
        "b3-d3 c5-c3 d3-b3 a3-c3 f3-d3-b3 e5-e3 d5-d3 a4-c4 d3-f3 c1-c3 a2-c2 e1-c1 b3-d3 c1-c3 c4-c2 \
         d3-d1 f2-d2 c2-e2 f4-f2-d2 d1-d3",
    ),
    (
        Arms([0, 0, 2, 4]),
        "f4-f2 d3-f3 b3-d3 c1-c3 a1-c1 d1-b1 e5-e3 a3-a1 e2-e4 f1-d1 g3-e3 a1-c1 d3-f3 g5-e5 d1-b1 g1-g3 \
         b1-b3 g3-e3 b3-d3-f3 e5-e3-g3 g4-g2-e2 d2-f2",
    ),
    (
        Arms([0, 0, 3, 3]),
        "e4-e2 c3-e3 a3-c3 b1-b3 d1-b1 a1-c1 d2-b2 f1-d1 c1-e1 e6-e4 a2-c2 d5-d3 f4-d4 f6-f4 d3-d5 d6-d4 \
         b3-d3 f3-f5 d3-f3 f2-f4 f5-f3 e1-e3 f3-d3 d4-d2 c2-e2",
    ),
    (
        Arms([0, 2, 1, 3]),
        "g2-e2 f4-f2 f1-f3 h1-f1 e1-g1 h3-h1 c1-e1 h1-f1 a1-c1 a3-a1 f1-d1 d4-f4-f2 d1-b1 a1-c1 e2-e4 \
         c3-e3 b3-b1-d1-d3-f3 g3-e3 e4-e2 f2-d2 c2-e2",
    ),
    (
        Arms([0, 2, 2, 2]),
        "b2-d2 c4-c2 a3-c3 d3-b3 f3-d3 e5-e3 a1-a3 c5-e5 f1-f3 a3-c3 e2-e4 d1-f1 e5-e3 g1-e1 b1-d1 \
         c2-e2-e4 d1-f1 c3-e3 e4-e2 g3-g1-e1-e3 f3-d3 d4-d2",
    ),
    (
        Arms([1, 1, 2, 2]),
        "f3-d3 e1-e3 c2-e2 a2-c2 f2-d2 c2-e2 c4-c2 a3-c3 a4-c4 d4-b4 f4-d4 e6-e4 e3-e5 c1-e1-e3 c2-c4 \
         c6-e6-e4 c4-c6 e3-e5-c5 c6-c4 d3-d5 b4-d4 d5-d3",
    ),
    (
        Arms([0, 1, 3, 3]),
        "e4-e2 g3-e3 d3-f3 b3-d3 c1-c3 g1-g3 e6-e4 g3-e3 a1-c1 d1-b1 a3-a1-c1 f5-f3 d4-f4 d6-d4 f3-f5 \
         f6-f4 f1-d1-b1-b3 d3-d5 b3-d3 d2-d4 d5-d3-f3 e2-g2 f4-f2 g2-e2",
    ),
    (
        Arms([0, 1, 5, 1]),
        "c4-c2 a3-c3 b1-b3 b4-b2 d3-b3 d5-d3 d7-d5 b7-d7 d8-d6 b8-d8 d5-d7 d8-d6 b5-b7 d6-b6 b7-b5 d1-b1 \
         a1-c1-c3 d2-d4 a2-c2 b3-d3 e3-c3 c2-c4 e1-e3 b5-d5-d3 e3-c3 c4-c2",
    ),
    (
        Arms([1, 1, 1, 4]),
        "f1-f3 h2-f2 e2-g2 c2-e2 d4-d2 a2-c2 d2-b2 a4-a2-c2 f3-d3 b4-d4 h3-f3 d4-d2 b3-d3 e1-e3 c2-e2 \
         g1-g3 f3-h3 d3-f3 e5-e3 e2-e4 g5-e5-e3 f3-f5 h4-f4 f5-f3 e3-g3 h3-f3",
    ),
    (
        Arms([1, 2, 1, 3]),
        "g3-e3 f5-f3 f2-f4 d2-f2 b2-d2 c4-c2 d2-b2 a2-c2 a4-c4 a3-c3 d5-f5-f3 h4-f4 e4-g4 h2-h4-f4 g2-e2 \
         d4-b4 c2-c4 b4-d4-d2 d1-d3 e3-c3 f4-f2 e1-e3 f1-f3-d3 c3-e3",
    ),
    (
        Arms([0, 3, 2, 3]),
        "e4-e2 g3-e3 i3-g3 d3-f3 i1-i3 f3-h3 i3-g3 d5-d3 d2-d4 b3-d3 c1-c3 a1-c1 h1-h3 a3-a1 f5-d5 c3-e3 \
         d5-d3 h3-f3 d1-b1 a1-c1 e3-c3 e1-e3 g1-e1 f3-d3-b3-b1-d1-f1-f3 f4-f2 g2-e2",
    ),
    (
        Arms([1, 1, 1, 5]),
        "i3-g3 h5-h3 f4-h4 d4-f4 b4-d4 c2-c4 a2-c2 d4-b4 a4-c4 a3-c3 d2-b2 c4-c2 i4-g4 b2-d2 h2-h4 f2-h2 \
         f5-h5 i2-g2 h5-h3 f4-h4-h2 h1-h3 d2-f2 g3-i3 e3-g3 f1-f3 g3-e3 d3-f3 g1-g3 f3-h3 i3-g3",
    ),
    (
        Arms([1, 1, 3, 3]),
        "e1-e3 g2-e2 d2-f2 b2-d2 c4-c2 a4-c4 a2-a4 d4-b4 a4-c4 d6-d4 f6-d6 d7-d5 f7-d7 d4-d6 d7-d5 \
         d2-b2-b4 f4-f6 b4-d4 d5-f5 f6-f4 e3-e5 g3-e3 g4-e4 f1-f3 d4-d2 e3-g3 d1-d3 e5-e3 d3-f3 g3-e3",
    ),
    (
        Arms([1, 3, 1, 3]),
        "g3-e3 i3-g3 f1-f3 h2-f2 g4-g2 f2-h2 d2-f2 b2-d2 i4-g4 i2-g2 b4-b2 a2-c2 d2-b2 a4-a2-c2 e3-g3 \
         f5-f3 f2-h2 g4-g2 h2-f2 d4-b4 c2-c4 e5-e3 d1-f1 e3-g3 f1-f3 b4-d4 g3-e3-c3 d5-d3 c3-e3",
    ),
    (
        Arms([3, 3, 3, 3]),
        "g5-e5 f7-f5 d6-f6 b6-d6 f9-f7 c4-c6 f6-f8 a4-c4 i5-g5 a5-c5 d9-f9-f7 d6-b6 a6-c6 d8-f8-f6 g6-e6 \
         i6-g6 d4-b4 d2-d4 f2-d2 d1-d3 f1-d1 d4-d2 d1-d3 e4-e2 g4-e4 i4-g4 c6-c4 b4-d4-d2-f2-f4-h4 g6-g4 \
         h4-f4 e5-g5 f4-d4-d6 e7-e5 d7-d5-f5 g5-e5",
    ),
];
