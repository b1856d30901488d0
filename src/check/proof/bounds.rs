//! Checks the bounds on the pegs that must remain, and the play that comes nearest to them.

use std::collections::BTreeMap;

use super::arguments::{class, colours, pagoda, value};
use super::game::{Game, count};
use super::{Checked, require};
use crate::check::certificate::FewestPegs;

pub(super) fn check(game: &Game, claim: &FewestPegs) -> Checked {
    require(game.names.len() <= 128 && claim.colourings.len() <= 4, || {
        "a bound takes at most 128 holes and 4 colourings".into()
    })?;
    let weights = claim.weights.clone().unwrap_or_else(|| vec![0; game.names.len()]);
    pagoda(game, &weights)?;
    let mut classes = vec![0; game.names.len()];
    let by_pagoda = fewest(game, &weights, &classes);
    require(by_pagoda == claim.pagoda_bound, || format!("the pagoda's bound is {by_pagoda}"))?;
    for letters in &claim.colourings {
        classes
            .iter_mut()
            .zip(colours(game, letters)?)
            .for_each(|(class, colour)| *class = 4 * *class + colour);
    }
    let with_class = fewest(game, &weights, &classes);
    require(with_class == claim.class_bound, || format!("the bound with position class is {with_class}"))?;
    let end = game.replay(&game.start, &claim.moves)?;
    require(game.has_borrowed(&end) && count(&end) == claim.pegs, || {
        format!("the moves under `fewest_pegs` do not leave {} with any borrowed pegs back", claim.pegs)
    })
}

/// The fewest pegs, the borrowed among them, that are in the start's class and no heavier than the start.
fn fewest(game: &Game, weights: &[i64], classes: &[usize]) -> usize {
    let lent = &game.borrowed;
    let mut lightest = BTreeMap::from([((count(lent), class(classes, lent)), value(weights, lent))]);
    for hole in (0..lent.len()).filter(|&hole| !lent[hole]) {
        for ((pegs, class), weight) in lightest.clone() {
            let weight = weight + i128::from(weights[hole]);
            let entry = lightest.entry((pegs + 1, class ^ classes[hole])).or_insert(weight);
            *entry = weight.min(*entry);
        }
    }
    let (wanted, limit) = (class(classes, &game.start), value(weights, &game.start));
    // No jump empties the board.
    let allowed =
        lightest.into_iter().find(|&((pegs, class), weight)| pegs > 0 && class == wanted && weight <= limit);
    allowed.map_or(count(&game.start), |((pegs, _), _)| pegs)
}
