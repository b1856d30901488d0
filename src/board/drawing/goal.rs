//! A goal in a drawing: a second board after an arrow or a title, or one marked hole.

use super::cells::Mark;
use super::text::{Glyph, Line, string};
use super::{Symbols, meaning, parts};

/// The lines of the start and of the goal.
pub(super) fn drawn(lines: &[Line], declared: &Symbols) -> Option<[Vec<Line>; 2]> {
    by_arrow(lines, declared).or_else(|| {
        let mut parts = <[_; 2]>::try_from(parts::find(lines, declared).parts).ok()?;
        let is_start = |title: &str| {
            ["start", "initial", "begin"].iter().any(|word| title.to_lowercase().contains(word))
        };
        if parts[0].is_goal() && is_start(&parts[1].title) && !parts[1].is_goal() {
            parts.reverse();
        }
        let [start, goal] = parts;
        (goal.is_goal() && !start.title.to_lowercase().contains("goal")).then_some([start.lines, goal.lines])
    })
}

fn by_arrow(lines: &[Line], declared: &Symbols) -> Option<[Vec<Line>; 2]> {
    let is_arrow = |word: &&[Glyph]| {
        let word = string(word);
        let head = word.trim_start_matches(['-', '=', '—']);
        head == ">" && word.len() > 1 || ["→", "⇒", "⟶", "⟹", "➔", "➡", "↓", "⇓"].contains(&head)
    };
    let rows = || lines.iter().enumerate().filter(|(_, line)| !super::rows::is_prose(line, declared));
    let (at, arrow) =
        rows().find_map(|(at, line)| Some((at, line.split(Glyph::is_blank).find(is_arrow)?)))?;
    let (first, last) = (arrow[0].place.column, arrow[arrow.len() - 1].place.column);
    let side = |keep: &dyn Fn(usize) -> bool| -> Vec<Line> {
        rows()
            .map(|(_, line)| line.iter().filter(|glyph| keep(glyph.place.column)).copied().collect())
            .collect()
    };
    let halves = match super::text::trimmed(&lines[at]).len() == arrow.len() {
        true => [lines[..at].to_vec(), lines[at + 1..].to_vec()],
        false => [side(&|column| column < first), side(&|column| column > last)],
    };
    halves.iter().all(|half| half.iter().any(|line| !super::text::is_blank(line))).then_some(halves)
}

/// A capital that appears once among its own small letters, such as `E` among `e`. It becomes one of them.
pub(super) fn take_mark(marks: &mut [Mark], declared: &Symbols) -> Option<Mark> {
    let census = meaning::census(marks.iter().take(4096));
    let is_goal = |&&(mark, count): &&(&Mark, usize)| {
        let is_small =
            |&(other, count): &(&Mark, usize)| other.symbol == mark.symbol.to_lowercase() && count > 1;
        count == 1 && !declared.has(&mark.symbol) && census.iter().any(is_small)
    };
    let [(goal, _)] = Vec::from_iter(census.iter().filter(is_goal))[..] else { return None };
    let goal = Mark::clone(goal);
    let merged = Vec::from_iter(marks.iter().map(|mark| match mark.place == goal.place {
        true => Mark { symbol: goal.symbol.to_lowercase(), ..mark.clone() },
        false => mark.clone(),
    }));
    // Otherwise the capital may be the one empty hole.
    let (holes, _) = meaning::interpret(merged.clone(), declared).ok()?;
    let has_both = [true, false].iter().all(|kind| holes.iter().any(|(_, peg)| peg == kind));
    (has_both && holes.iter().any(|(mark, _)| mark.place == goal.place)).then(|| {
        marks.clone_from_slice(&merged);
        goal
    })
}
