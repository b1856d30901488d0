//! Simon Tatham's Pegs: its game IDs, such as `7x7:OOPPPOO…` with the width first, and its saved games.

use std::collections::BTreeSet;

use super::text::{Glyph, Line, require_decoded, string, trimmed};
use crate::board::Cell;
use crate::error::{Error, Result};
use crate::units::counted;

/// Each hole, with whether it holds a peg.
type Holes = Vec<(Cell, bool)>;

/// The width and the height in `7x7`, `7` or `7x7cross`.
fn size(text: &str) -> Option<(usize, usize)> {
    let kinds = ["cross", "octagon", "random"];
    let sides = kinds.iter().find_map(|kind| text.strip_suffix(kind)).unwrap_or(text);
    let (width, height) = sides.split_once(['x', 'X']).unwrap_or((sides, sides));
    let side = |text: &str| {
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| text.parse().unwrap_or(usize::MAX))
    };
    side(width).zip(side(height))
}

/// The size of a game ID, and its letters. With one side it must look like one, since `1:oo.` is a labelled row.
fn id(text: &str) -> Option<((usize, usize), &str)> {
    let (head, letters) = text.split_once(':')?;
    let size = size(head)?;
    let looks_like_one =
        size.0 > 1 && letters.len() > size.0 && letters.chars().all(|letter| "PHO".contains(letter));
    (head.contains(char::is_alphabetic) || looks_like_one).then_some((size, letters))
}

fn is_seed(text: &str) -> bool {
    let text = text.replace("%23", "#");
    let Some((head, seed)) = text.trim().rsplit_once('#') else { return false };
    let head = head.rsplit(['#', ' ']).next().unwrap_or(head);
    size(head).is_some()
        && seed.len() > 1
        && seed.chars().all(char::is_alphanumeric)
        && (head.len() > 2 || seed.len() > 8)
}

/// Whether the text is meant as a game ID or a seed, or as a link that ends in one.
pub(crate) fn is_pegs_id(text: &str) -> bool {
    text.split('#').any(|part| id(part.trim()).is_some()) || is_seed(text)
}

fn ids(lines: &[Line]) -> impl Iterator<Item = &[Glyph]> {
    let alone = lines.iter().filter(|line| !trimmed(line).is_empty()).count() == 1;
    let parts = |glyph: &Glyph| glyph.is_blank() || "#\"'`,".contains(glyph.letter);
    // `7x7:` above a drawing is a title, and `2:PPH` below `1:OPP` is a row.
    let is_labelled = lines.iter().any(|line| string(line).trim().starts_with("1:"));
    let is_id = move |word: &&[Glyph]| {
        let text = string(word);
        id(&text).is_some_and(|(_, letters)| {
            (alone || !letters.is_empty()) && (!is_labelled || text.contains('x'))
        })
    };
    lines.iter().flat_map(move |line| line.split(parts)).filter(is_id)
}

/// Takes a saved game, or else each game ID, out of a text.
pub(super) fn take(lines: &mut Vec<Line>) -> Result<Vec<Vec<Line>>> {
    if is_saved_game(lines) {
        return Ok(vec![std::mem::take(lines)]);
    }
    let ids = Vec::from_iter(ids(lines).map(|word| vec![word.to_vec()]));
    let taken = BTreeSet::from_iter(ids.iter().map(|id| id[0][0].place.line()));
    let mut written = lines.iter().filter(|line| !trimmed(line).is_empty());
    if let Some(seed) = written.clone().find(|line| is_seed(&string(line)))
        && ids.is_empty()
        && written.nth(2).is_none()
    {
        return Err(seed[0].place.error(
            "this is a random seed of Pegs, which only that game can turn into a board; open it there, and copy its \
             game ID from Game > Specific, or from the web page's link by game ID",
        ));
    }
    lines.retain(|line| line.first().is_none_or(|glyph| !taken.contains(&glyph.place.line())));
    Ok(ids)
}

fn is_saved_game(lines: &[Line]) -> bool {
    lines.first().is_some_and(|line| string(line).starts_with("SAVEFILE:"))
}

/// The holes of a game ID or a saved game that [`take`] found, and any notes.
pub(super) fn read(lines: &[Line]) -> Result<(Holes, Vec<String>)> {
    if is_saved_game(lines) {
        return saved_game(lines);
    }
    let word = &lines[0];
    require_decoded(word)?;
    let colon = word.iter().position(|glyph| glyph.letter == ':').unwrap_or(0);
    Ok((cells(&string(&word[..colon]), &word[colon..])?, Vec::new()))
}

/// `letters` begins with its colon.
fn cells(head: &str, letters: &[Glyph]) -> Result<Holes> {
    let (cells, (width, height)) = (&letters[1..], size(head).unwrap_or_default());
    if let Some(glyph) = cells.iter().find(|glyph| !"PHOpho".contains(glyph.letter)) {
        let message = "a Pegs game ID has only P (peg), H (empty hole) and O (no hole) after its colon";
        return Err(glyph.place.error(format!("{message}, not {:?}", glyph.letter)));
    }
    if width.checked_mul(height) != Some(cells.len()) {
        return Err(letters[letters.len() - 1].place.error(format!(
            "this Pegs game ID has {} letters, but {head} needs one for each cell; copy the whole ID",
            cells.len()
        )));
    }
    let holes = cells.iter().enumerate().filter(|(_, glyph)| !"Oo".contains(glyph.letter));
    Ok(holes
        .map(|(index, glyph)| (((index % width) as i32, (index / width) as i32), "Pp".contains(glyph.letter)))
        .collect())
}

/// Each line is `KEY:length:value`. The position is the one on the screen: that after the moves that were not undone.
fn saved_game(lines: &[Line]) -> Result<(Holes, Vec<String>)> {
    let records = Vec::from_iter(lines.iter().filter_map(|line| {
        let mut colons = (0..line.len()).filter(|&at| line[at].letter == ':');
        Some((string(&line[..colons.next()?]).trim().to_owned(), trimmed(&line[colons.next()?..])))
    }));
    let lacks =
        |key: &str| Error::input(format!("this saved game has no usable {key}; save it again from Pegs"));
    let find = |key: &str| {
        records.iter().find(|(name, _)| name == key).map(|(_, value)| *value).ok_or_else(|| lacks(key))
    };
    let text = |key: &str| find(key).map(|value| string(&value[1..]));
    if text("GAME")? != "Pegs" {
        return Err(Error::input("this is a saved game of another puzzle; give one from Pegs"));
    }
    let size = text("CPARAMS").or_else(|_| text("PARAMS"))?;
    let made = text("STATEPOS")?.parse::<usize>().ok().and_then(|state| state.checked_sub(1));
    let moves = Vec::from_iter(
        records.iter().filter(|(key, _)| ["MOVE", "RESTART", "SOLVE"].contains(&key.as_str())),
    );
    let moves = made.and_then(|made| moves.get(..made)).ok_or_else(|| lacks("STATEPOS"))?;
    let mut holes = cells(&size, find("DESC")?)?;
    for (key, value) in moves {
        holes = match key.as_str() {
            "RESTART" => cells(&size, value)?,
            _ => after(holes, &string(&value[1..]))
                .ok_or_else(|| value[0].place.error("this move is not legal; save the game again"))?,
        };
    }
    let note = (!moves.is_empty())
        .then(|| format!("the start is the saved game's position after {}", counted(moves.len(), "step")));
    Ok((holes, Vec::from_iter(note)))
}

/// The holes after a move such as `3,1-3,3`, or `None` if it is illegal.
fn after(mut holes: Holes, text: &str) -> Option<Holes> {
    let numbers: Vec<u8> =
        text.split([',', '-']).map(|number| number.parse::<u8>().ok()).collect::<Option<_>>()?;
    let [x, y, u, v] = <[u8; 4]>::try_from(numbers).ok()?.map(i32::from);
    for (cell, had_peg) in [((x, y), true), (((x + u) / 2, (y + v) / 2), true), ((u, v), false)] {
        holes.iter_mut().find(|hole| **hole == (cell, had_peg))?.1 = !had_peg;
    }
    matches!(((x - u).abs(), (y - v).abs()), (0, 2) | (2, 0)).then_some(holes)
}
