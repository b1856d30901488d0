//! Says which symbol is the peg, which the empty hole, and which no hole at all.

use rustc_hash::FxHashSet;

use super::cells::{Mark, pitch};
use super::symbols::{BLANK, Symbols, Usual, quoted, usual};
use crate::{Error, Result};

pub(super) const REMEDY: &str = "redraw it with `o` for a peg and `.` for an empty hole";

/// A peg, a hole, padding and a frame make four. The limit keeps the census quick on any text.
const MAX_SYMBOLS: usize = 12;

/// Each symbol's first mark and how often it occurs, the commonest first.
pub(super) fn census<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Vec<(&'a Mark, usize)> {
    let mut census: Vec<(&Mark, usize)> = Vec::new();
    for mark in marks {
        match census.iter().position(|(first, _)| first.symbol == mark.symbol) {
            Some(index) => census[index].1 += 1,
            None => census.push((mark, 1)),
        }
    }
    census.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    census
}

/// The marks that are holes, each with whether it holds a peg, and the symbols as understood.
pub(super) fn interpret(mut marks: Vec<Mark>, declared: &Symbols) -> Result<(Vec<(Mark, bool)>, Symbols)> {
    let mut seen = FxHashSet::default();
    if let Some(mark) = marks
        .iter()
        .find(|mark| !declared.has(&mark.symbol) && seen.insert(&mark.symbol) && seen.len() > MAX_SYMBOLS)
    {
        return Err(mark.place.error(format!("too many different symbols for a board; {REMEDY}")));
    }
    let mut symbols = declared.clone();
    let blanks = enclosed_blanks(&marks);
    let drawn = marks.len();
    marks.retain(|mark| !declared.off.contains(&mark.symbol));
    while let Some(off) = padding(&marks, &symbols, !blanks.is_empty()) {
        marks.retain(|mark| mark.symbol != off);
        symbols.off.push(off);
    }
    let census = census(&marks);
    let open: Vec<(&Mark, usize)> =
        census.iter().filter(|(mark, _)| !symbols.has(&mark.symbol)).copied().collect();
    let names = || quoted(&census.iter().map(|(mark, _)| &mark.symbol).collect::<Vec<_>>());
    let undecided = |mark: &Mark| {
        mark.place
            .error(format!("cannot tell what is a peg and what an empty hole among {}; {REMEDY}", names()))
    };
    let is_drawn = |list: &[String]| census.iter().any(|(mark, _)| list.contains(&mark.symbol));
    match open[..] {
        [] => {}
        [(only, _)] if symbols.hole.is_empty() && is_drawn(&symbols.peg) => {
            symbols.hole.push(only.symbol.clone())
        }
        [(only, _)] if symbols.peg.is_empty() && !symbols.hole.is_empty() => {
            symbols.peg.push(only.symbol.clone())
        }
        [(only, _)] if census.len() == 1 => match (usual(&only.symbol), only.symbol.as_str()) {
            (Usual::Peg, _) | (_, "o" | "O") if symbols.peg.is_empty() => {
                symbols.peg.push(only.symbol.clone())
            }
            (Usual::Faint | Usual::Hole | Usual::Ring, _) if symbols.hole.is_empty() => {
                symbols.hole.push(only.symbol.clone())
            }
            _ => return Err(undecided(only)),
        },
        [common, rare] if census.len() == 2 && symbols.peg.is_empty() && symbols.hole.is_empty() => {
            let (peg, hole, _) = pair(common, rare).ok_or_else(|| undecided(rare.0))?;
            (symbols.peg, symbols.hole) = (vec![peg.into()], vec![hole.into()]);
        }
        [.., (rarest, 1)] if census.len() > 2 => {
            let once = "appears only once; if it marks the goal, give the finish apart";
            return Err(Error::Input(format!("{}. {} {once}", undecided(rarest), quoted(&[&rarest.symbol]))));
        }
        [.., (rarest, _)] => return Err(undecided(rarest)),
    }
    // Gaps among pegs, with nothing else for an empty hole: in the plain drawing they are no holes.
    if let Some(blank) = blanks.first().filter(|_| symbols.hole.is_empty() && !symbols.has(BLANK)) {
        if marks.len() < drawn {
            symbols.hole.push(BLANK.into());
        } else if symbols.peg != ["o"] {
            return Err(blank.place.error("the blank before this cell may be an empty hole or no hole; redraw the pegs as `o`, and any empty hole as `.`"));
        }
    }
    if symbols.is_hole(BLANK) {
        marks.extend(blanks);
        marks.sort_by_key(|mark| (mark.y, mark.x));
    }
    let holes = marks
        .into_iter()
        .map(|mark| (symbols.peg.contains(&mark.symbol), mark))
        .map(|(peg, mark)| (mark, peg));
    Ok((holes.collect(), symbols))
}

/// The peg and the hole among two symbols with their counts, and whether their usual meanings alone say so.
fn pair<'a>(
    (common, many): (&'a Mark, usize),
    (rare, few): (&'a Mark, usize),
) -> Option<(&'a str, &'a str, bool)> {
    let (common, rare) = (common.symbol.as_str(), rare.symbol.as_str());
    let certain = |peg: &str, hole: &str| match (usual(peg), usual(hole)) {
        (Usual::Peg, Usual::Ring | Usual::Faint | Usual::Hole) => true,
        (Usual::Wall, Usual::Faint) => peg != "-1" && peg != "null",
        // Wikipedia draws a peg as `·` and an empty hole as `o`.
        _ => peg == "o" && [".", "-", "_", "e", "E", "h", "H"].contains(&hole),
    };
    // A start has more pegs than empty holes, which settles it if the usual meanings lean the same way.
    let likely = match (usual(common), usual(rare)) {
        (Usual::Peg, Usual::Unknown | Usual::Wall) | (Usual::Unknown, Usual::Faint | Usual::Hole) => true,
        (Usual::Unknown | Usual::Wall, Usual::Ring) => rare != "o",
        (Usual::Ring, Usual::Faint) => [".", "-", "_"].contains(&rare),
        _ => false,
    };
    match (certain(common, rare), certain(rare, common)) {
        (true, _) => Some((common, rare, true)),
        (_, true) => Some((rare, common, true)),
        _ if likely && many > 2 * few => Some((common, rare, false)),
        // Anything bold beside a plain empty hole is a peg, however few there are.
        _ => [(common, rare), (rare, common)].into_iter().find_map(|(peg, hole)| {
            let is_bold = peg == "O" || usual(peg) == Usual::Unknown && !peg.contains(char::is_numeric);
            (is_bold && [".", "-", "_", "e", "E"].contains(&hole)).then_some((peg, hole, false))
        }),
    }
}

/// A symbol that stands for no hole, judged by where it lies. It is sought only if one is left over.
fn padding(marks: &[Mark], known: &Symbols, has_blanks: bool) -> Option<String> {
    let census = census(marks);
    let rows: Vec<&[Mark]> = marks.chunk_by(|a, b| a.y == b.y).collect();
    let (top, bottom) = (*rows.first()?, *rows.last()?);
    let (left, right) = (marks.iter().map(|mark| mark.x).min()?, marks.iter().map(|mark| mark.x).max()?);
    let corners: Vec<&Mark> = [(top, left), (top, right), (bottom, left), (bottom, right)]
        .iter()
        .filter_map(|(row, x)| row.iter().find(|mark| mark.x == *x))
        .collect();
    let mut candidates = Vec::new();
    for &(first, count) in census.iter().filter(|(mark, _)| !known.has(&mark.symbol)) {
        let (is_it, kind) = (|mark: &Mark| mark.symbol == first.symbol, usual(&first.symbol));
        let cornered = corners.iter().filter(|mark| is_it(mark)).count();
        let frames = top.iter().chain(bottom).all(is_it)
            && rows.iter().all(|row| is_it(&row[0]) && is_it(&row[row.len() - 1]));
        let indents = rows.iter().all(|row| !row.iter().skip_while(|mark| is_it(mark)).any(is_it));
        let stays_outside =
            rows.iter().all(|row| row.split(is_it).filter(|run| !run.is_empty()).count() <= 1);
        let rest: Vec<(&Mark, usize)> = census.iter().filter(|(mark, _)| !is_it(mark)).copied().collect();
        let fits = match (&rest[..], kind) {
            ([], _) => false,
            ([(other, pegs)], _) => {
                let is_peg = usual(&other.symbol) == Usual::Peg
                    || other.symbol == "o"
                    || known.peg.contains(&other.symbol);
                let is_plain = first.symbol == "." && other.symbol == "o";
                cornered == 4
                    && is_peg
                    && *pegs > 2
                    && !is_plain
                    && (kind == Usual::Wall || has_blanks && *pegs > count)
            }
            (_, Usual::Wall) => true,
            // Pegs fill the corners of a rectangle too, and a mistyped one must not turn the rest into padding.
            _ if cornered == 4 || frames => {
                marks.len() - count >= 5 && (stays_outside || kind != Usual::Peg && first.symbol != "o")
            }
            (_, Usual::Peg) => false,
            _ => {
                first.symbol != "o"
                    && count > 2
                    && cornered > 0
                    && (corners.len() == 4 || indents && kind == Usual::Faint)
            }
        };
        let reading = if let [common, rare] = rest[..] {
            pair(common, rare).map(|(.., certain)| certain)
        } else {
            None
        };
        if fits {
            candidates.push((
                (cornered == 4 || frames, reading, kind == Usual::Wall, kind == Usual::Faint),
                &first.symbol,
            ));
        }
    }
    candidates.sort();
    match candidates[..] {
        [.., (second, _), (best, _)] if second == best => None,
        _ => candidates.last().map(|(_, symbol)| (*symbol).clone()),
    }
}

/// The unmarked cells that have marks on both sides in their row. Each takes the place of the next mark.
fn enclosed_blanks(marks: &[Mark]) -> Vec<Mark> {
    let neighbours = || marks.windows(2).filter(|pair| pair[0].y == pair[1].y);
    let step = pitch(std::iter::once(0).chain(neighbours().map(|pair| pair[1].x - pair[0].x)));
    let columns: FxHashSet<i32> = marks.iter().map(|mark| mark.x).collect();
    let one_row = marks.first().map(|mark| mark.y) == marks.last().map(|mark| mark.y);
    let between = |pair: &[Mark]| {
        let places =
            (pair[0].x + step..pair[1].x).step_by(step as usize).filter(|x| one_row || columns.contains(x));
        places.map(|x| Mark { symbol: BLANK.into(), x, ..pair[1] }).collect::<Vec<_>>()
    };
    neighbours().flat_map(between).collect()
}
