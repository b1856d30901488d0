//! The library's public interface as JSON in and JSON out. `../../src/engine` gives that its types.

mod failure;
mod game;
mod questions;
mod settings;

use std::sync::Once;

use pegcount::Analysis;
use wasm_bindgen::prelude::*;

use self::failure::{Failure, Result};
use self::game::Game;
use self::settings::Settings;

/// It keeps the analysis of the problem that it was last asked about.
#[wasm_bindgen]
#[derive(Default)]
pub struct Native(Option<Analysis>);

#[wasm_bindgen]
impl Native {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `progress` is called with a stage, its pegs and the share of it that is done.
    pub fn ask(
        &mut self,
        question: &str,
        game: &str,
        settings: &str,
        progress: js_sys::Function,
    ) -> std::result::Result<String, String> {
        settings::report_to(progress);
        self.answer(question, game, settings)
            .map(|answer| answer.to_string())
            .map_err(|failure| failure.0.to_string())
    }

    fn answer(&mut self, question: &str, game: &str, settings: &str) -> Result<serde_json::Value> {
        let (game, settings): (Game, Settings) =
            (serde_json::from_str(game)?, serde_json::from_str(settings)?);
        let (moves, options) = (&game.moves, &settings.options()?);
        if !matches!(question, "boards" | "read" | "view") {
            grow_heap();
        }
        match question {
            "boards" => game::boards(),
            "read" => game.read(&settings),
            "view" => game.view(),
            "solve" => questions::solve(self.analysis(&game)?, moves, options),
            "verdicts" => questions::hint(self.analysis(&game)?, Analysis::verdicts, moves, options),
            "hint" => questions::hint(self.analysis(&game)?, Analysis::hint, moves, options),
            "review" => questions::review(self.analysis(&game)?, moves, options),
            "shortest" => questions::shortest(&game.reached()?, options),
            "prove" => questions::prove(&game.reached()?, options),
            "count" => questions::count(&game.reached()?, options),
            "levels" => questions::levels(&game.reached()?, &settings, options),
            "puzzles" => questions::puzzles(&game.request()?.resolve_finish()?, &settings, options),
            _ => Err(Failure::input("there is no such question")),
        }
    }

    fn analysis(&mut self, game: &Game) -> Result<&mut Analysis> {
        let problem = game.problem()?;
        self.0.take_if(|analysis| *analysis.problem() != problem);
        Ok(self.0.get_or_insert_with(|| Analysis::new(problem)))
    }
}

/// The allocator grows the memory in small steps, and each can cost the browser a garbage collection. Pages that are never
/// touched cost nothing.
fn grow_heap() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut room = Vec::<u8>::new();
        _ = room.try_reserve(256 << 20);
        std::hint::black_box(room);
    });
}
