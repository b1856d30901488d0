//! `pegcount army`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::files::draw;
use super::output::{Format, OutputArgs, print, print_json};
use super::stream;
use crate::board::Lattice;
use crate::error::{Error, Result};
use crate::formats::values;
use crate::games::Point;
use crate::games::army::infinite::{Part, Time, Window};
use crate::games::army::{self, Answer, Field, Smallest, Weights};
use crate::report::text::scene::Scene;
use crate::units::{counted, duration};

const MAX_DRAWN_WINDOW: u32 = 40;
/// A picture of the weights shows the goal only up to this level.
const MAX_DRAWN_LEVEL: i32 = 16;

/// Conway's soldiers: the smallest army that reaches a level, or the proof that none does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount army 4
  pegcount army 6 --lattice diagonal
  pegcount army 5
  pegcount army 5 --infinite --window 8 --at 3/10")]
pub(super) struct Args {
    /// How many rows beyond the front line the goal lies, from 0 to 1000
    #[arg(allow_negative_numbers = true)]
    level: u32,
    /// The directions in which soldiers jump; triangular adds the steps (1,-1) and (-1,1)
    #[arg(long, value_enum, default_value = "square", hide_possible_values = true, long_help = LATTICES)]
    lattice: Lattice,
    /// Stop the search after this long, with the best army and the lower bound so far
    #[arg(long, value_name = "SECONDS", default_value = "30", conflicts_with = "infinite")]
    #[arg(value_parser = values::parse_seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// Reach level 5 with infinitely many jumps, between times 0 and 1
    #[arg(long)]
    infinite: bool,
    /// List and check the jumps that touch a cell with |x|, |y| <= R; up to 200 [default: 10]
    #[arg(long, value_name = "R", requires = "infinite")]
    window: Option<u32>,
    /// Show the window at this time
    #[arg(long, value_name = "P/Q", requires = "infinite", allow_hyphen_values = true)]
    at: Option<String>,
    /// Play one manoeuvre alone
    #[arg(long, value_enum, requires = "infinite")]
    part: Option<Part>,
    /// Animate the jumps, or draw the weights that forbid the level; windows up to 40
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

const LATTICES: &str = "The directions in which soldiers jump: square (along rows and columns), diagonal (all \
    eight), or triangular (square, and the steps (1,-1) and (-1,1))";

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[])?;
    if args.infinite {
        return infinite(&args);
    }
    let title = format!("Conway's soldiers, level {} on the {} lattice", args.level, args.lattice);
    match army::smallest(args.level, args.lattice, &args.output.options(Some(args.time_limit)))? {
        Answer::Unreachable(weights) => unreachable(&args, &title, &weights),
        Answer::Searched(found) => searched(&args, &title, &found),
    }
}

impl Args {
    fn problem(&self) -> Value {
        json!({ "level": self.level, "lattice": self.lattice.to_string(), "goal": [0, self.level] })
    }
}

fn searched(args: &Args, title: &str, found: &Smallest) -> Result<()> {
    let (start, jumps) = found.army.clone().map(|army| (army.start, army.jumps)).unwrap_or_default();
    let soldiers = found.army.as_ref().map(|army| army.start.len());
    let (limit, least) = (duration(args.time_limit.as_secs_f64()), counted(found.lower_bound, "soldier"));
    let verdict = match soldiers {
        Some(_) if found.proved() => format!("The smallest army has {least}: proved."),
        Some(soldiers) => {
            format!("The best army found in {limit} has {soldiers} soldiers. Any army needs {least} or more.")
        }
        None => format!("Gave up: no army was found in {limit}. Any army needs {least} or more."),
    };
    if !found.proved() {
        args.output.note("the search ran out of time; a greater --time-limit may narrow the gap");
    }
    let mut scene = Scene::around(args.lattice, start, jumps, Some((0, args.level as i32)));
    (scene.front_line, scene.rows) = (true, 0.min(*scene.rows.start())..=*scene.rows.end());
    let drawn = draw(&args.svg, || scene.svg(title, std::slice::from_ref(&verdict)));

    if args.output.format != Format::Json {
        let diagram = soldiers.map_or(String::new(), |_| format!("\n{}\n", scene.text()));
        return stream::lines(&format!("{title}\n{verdict}\n{diagram}"), scene.jumps.iter()).and(drawn);
    }
    let fields = json!({
        "reachable": soldiers.map(|_| true),
        "soldiers": soldiers,
        "lower_bound": found.lower_bound,
        "proved": found.proved(),
        "time_limit": args.time_limit.as_secs_f64(),
        "start": scene.start,
    });
    stream::json(args.problem(), fields, "jumps", scene.jumps.iter().copied().map(stream::ends)).and(drawn)
}

fn unreachable(args: &Args, title: &str, weights: &Weights) -> Result<()> {
    let Weights { goal, half_plane, rings: (first, growth) } = weights;
    let (level, comparison) = (args.level as i32, if weights.balance() { "exactly as much" } else { "less" });
    let lines = [
        "No finite army arrives: proved.".into(),
        format!(
            "Let a cell d steps from the goal weigh phi^({level} - d). As phi^2 = phi + 1, no jump gains weight."
        ),
        format!("The goal weighs phi^{level} = {goal}."),
        format!("The half-plane has {first} + {growth}i cells of weight phi^-i, for i = 0, 1, 2, ..."),
        format!("Together they weigh {first} phi^2 + {growth} phi^3 = {half_plane}, which is {comparison}."),
        "A finite army leaves cells empty, so it weighs less than the goal.".into(),
    ];
    let drawn = draw(&args.svg, || {
        let field = Field { lattice: args.lattice, level };
        let mut scene = Scene::around(args.lattice, Vec::new(), Vec::new(), Some(field.goal()));
        let middle = *scene.columns.start();
        (scene.columns, scene.rows) = (middle - 14..=middle + 14, -5..=level.min(MAX_DRAWN_LEVEL));
        scene.front_line = true;
        let caption = [&["Each cell shows the power of phi that it weighs.".into()], &lines[..]].concat();
        scene.labelled(title, &caption, |cell| (level - field.distance(cell)).to_string())
    });
    if args.output.format != Format::Json {
        return print(&format!("{title}\n{}\n", lines.join("\n"))).and(drawn);
    }
    let [goal, half_plane] =
        [goal, half_plane].map(|weight| [weight.units.to_string(), weight.phis.to_string()]);
    let fields = json!({
        "reachable": false, "soldiers": null, "lower_bound": null, "proved": true,
        "weights": { "goal": goal, "half_plane": half_plane },
        "start": [], "jumps": [],
    });
    print_json(args.problem(), fields).and(drawn)
}

#[derive(serde::Serialize)]
struct Timed {
    time: String,
    from: Point,
    to: Point,
}

fn infinite(args: &Args) -> Result<()> {
    if (args.level, args.lattice) != (5, Lattice::Square) {
        return Err(Error::input(
            "the infinite solution is for level 5 of the square lattice; give `army 5 --infinite`",
        ));
    }
    let (radius, part) = (args.window.unwrap_or(10), args.part.unwrap_or_default());
    if args.svg.is_some() && radius > MAX_DRAWN_WINDOW {
        return Err(Error::input(format!(
            "a picture holds a window up to {MAX_DRAWN_WINDOW}; give a smaller --window"
        )));
    }
    let at: Option<Time> = args.at.as_deref().map(str::parse).transpose()?;
    let window = Window::new(part, radius)?;
    let (left, name) = (window.soldiers_at(Time::END), format!("{part:?}").to_lowercase());
    let (x, y) = part.goal();

    let title = match part {
        Part::Whole => "Conway's soldiers, level 5 in infinitely many jumps".into(),
        _ => format!("Conway's soldiers, the {name} to ({x},{y})"),
    };
    let mut lines = vec![
        format!(
            "The window |x|, |y| <= {radius} is touched by {}, and each is legal.",
            counted(window.jumps().len(), "jump")
        ),
        format!("No cell in it changes more than {}.", counted(window.most_changes, "time")),
        if left.is_empty() {
            format!("It ends empty, since ({x},{y}) lies outside it.")
        } else {
            format!("Only ({x},{y}) remains.")
        },
    ];
    lines.extend(at.map(|at| format!("At time {at}:")));
    let played = window.jumps().iter().map(|&(_, jump)| jump).filter(|_| at.is_none()).collect();
    let scene = Scene::window(window.radius, window.soldiers_at(at.unwrap_or(Time::START)), played, (x, y));
    let drawn = draw(&args.svg, || {
        scene.svg(&at.map_or(title.clone(), |at| format!("{title}, at time {at}")), &lines[..3])
    });

    if args.output.format != Format::Json {
        let text = format!("{title}\n{}\n", lines.join("\n"));
        return match at {
            Some(_) => print(&(text + &scene.text())),
            None => {
                stream::lines(&text, window.jumps().iter().map(|(time, jump)| format!("{jump} at {time}")))
            }
        }
        .and(drawn);
    }
    let problem = json!({ "level": 5, "lattice": "square", "goal": [x, y], "infinite": true, "part": name, "window": radius });
    let mut fields = json!({ "most_changes": window.most_changes, "remaining": left });
    if let Some(at) = at {
        (fields["at"], fields["pegs"]) = (at.to_string().into(), json!(scene.start));
    }
    let timed = window.jumps().iter().map(|(time, jump)| Timed {
        time: time.to_string(),
        from: jump.from,
        to: jump.to,
    });
    stream::json(problem, fields, "jumps", timed).and(drawn)
}
