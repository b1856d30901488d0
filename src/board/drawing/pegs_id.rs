//! Game IDs of Simon Tatham's Pegs: `7x7:OOPPPOO…`, the width first.

use super::text::{Glyph, Line, require_decoded, string, trimmed};
use crate::Result;
use crate::board::Cell;

/// The width and the height before the colon, and the length of that part. A board type may follow them.
fn size(text: &str) -> Option<(usize, usize, usize)> {
    let (head, _) = text.split_once(':')?;
    let kinds = ["cross", "octagon", "random"];
    let sides = kinds.iter().find_map(|kind| head.strip_suffix(kind)).unwrap_or(head);
    let (width, height) = sides.split_once(['x', 'X'])?;
    let side = |text: &str| {
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| text.parse().unwrap_or(usize::MAX))
    };
    Some((side(width)?, side(height)?, head.len() + 1))
}

/// Whether the text is meant as a game ID, or as a link that ends in one.
pub(crate) fn is_pegs_id(text: &str) -> bool {
    text.split('#').any(|part| size(part.trim()).is_some())
}

/// The holes of the first game ID in the text, each with whether it holds a peg.
pub(super) fn read(lines: &[Line]) -> Result<Option<Vec<(Cell, bool)>>> {
    let alone = lines.iter().filter(|line| !trimmed(line).is_empty()).count() == 1;
    let parts = |glyph: &Glyph| glyph.is_blank() || "#\"'`".contains(glyph.letter);
    for word in lines.iter().flat_map(|line| line.split(parts)) {
        // `7x7:` above a drawing is a title.
        let Some((width, height, head)) = size(&string(word)).filter(|size| alone || size.2 < word.len())
        else {
            continue;
        };
        require_decoded(word)?;
        let mut holes = Vec::new();
        let cells = &word[head..];
        if let Some(glyph) = cells.iter().find(|glyph| !"PHOpho".contains(glyph.letter)) {
            let message = "a Pegs game ID has only P (peg), H (empty hole) and O (no hole) after its colon";
            return Err(glyph.place.error(format!("{message}, not {:?}", glyph.letter)));
        }
        if width.checked_mul(height) != Some(cells.len()) {
            return Err(word[word.len() - 1].place.error(format!(
                "this Pegs game ID has {} letters, but {} needs one for each cell; copy the whole ID",
                cells.len(),
                string(&word[..head - 1])
            )));
        }
        for (index, glyph) in cells.iter().enumerate().filter(|(_, glyph)| !"Oo".contains(glyph.letter)) {
            holes.push((((index % width) as i32, (index / width) as i32), "Pp".contains(glyph.letter)));
        }
        return Ok(Some(holes));
    }
    Ok(None)
}
