//! `pegcount count`.

use web_time::Instant;

use num_bigint::BigUint;
use serde_json::{Map, json};

use super::each::ManyArgs;
use super::output::{Answer, Format, OutputArgs, print};
use super::problem::ProblemArgs;
use super::run::{RunArgs, SEARCH_FIRST, dry_run};
use crate::board::{Finish, Problem};
use crate::enumerate::Count;
use crate::error::Result;
use crate::questions::{Question, Shortest, estimate_both, names_a_route};
use crate::report;
use crate::report::text::table::{Cell, Table, cells};
use crate::runtime::Options;

/// Count the solutions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pegcount count english --finish d4
  pegcount count triangle:5 --games --shortest --distinct
  pegcount count english:pyramid --finish d4 --format json")]
#[command(mut_group("many", |many| many.conflicts_with_all(["dry_run", "work_dir"])))]
pub(super) struct Args {
    /// Also count the games: the paths that end with no jump left
    #[arg(long)]
    games: bool,
    /// Also find the fewest moves, and count the solutions that have so few
    #[arg(long)]
    pub shortest: bool,
    /// Also count those of them that differ by more than the order of their moves and a symmetry
    #[arg(long, requires = "shortest")]
    distinct: bool,
    /// Answer by two routes that share no expansion code, and compare them level by level
    #[arg(long, conflicts_with = "shortest")]
    double_check: bool,
    /// Print the plan and its estimated memory, disk and time
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pub many: ManyArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    fn options(&self) -> Options {
        Options { double_check: self.double_check, ..self.run.options(&self.output) }
    }

    /// The totals that are asked for.
    fn columns(&self) -> Vec<&'static str> {
        let all = [
            ("solutions", true),
            ("games", self.games),
            ("fewest_moves", self.shortest),
            ("shortest_solutions", self.shortest),
            ("distinct_shortest_solutions", self.distinct),
        ];
        all.into_iter().filter(|(_, is_asked)| *is_asked).map(|(name, _)| name).collect()
    }

    /// The count goes first, since it refuses at once a board that is too large. It stands if the rest fails.
    fn count(&self, problem: &Problem) -> Result<(Count, Result<Option<Shortest>>)> {
        if self.distinct {
            problem.refuse_survivor("a count of distinct solutions")?;
        }
        let (options, began) = (self.options(), Instant::now());
        let mut count = if self.games { crate::questions::count_games } else { crate::questions::count }(
            problem, &options,
        )?;
        let count_shortest = if self.distinct {
            crate::questions::count_distinct_shortest
        } else {
            crate::questions::count_shortest
        };
        let shortest =
            self.shortest.then(|| count_shortest(problem, &options.after(began.elapsed()))).transpose();
        shortest.iter().flatten().flat_map(|shortest| &shortest.run).for_each(|run| count.run.include(run));
        Ok((count, shortest))
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    args.output.allow(&[Format::Csv])?;
    if args.many.is_given() {
        return args.many.run((&args.problem, None), &args.output, &args.columns(), |problem| {
            let (count, shortest) = args.count(problem)?;
            Ok(answer(&args, problem, &count, &totals(&args, &count, shortest?.as_ref())))
        });
    }
    let problem = args.problem.resolve()?;
    if args.dry_run {
        let options = args.options();
        let first = if args.games { Question::CountGames } else { Question::Count };
        let second = args.shortest.then_some(Question::CountShortest);
        dry_run(&problem, estimate_both(&problem, first, second, &options), &args.output)?;
        if args.shortest && !names_a_route(&options) {
            args.output.note(SEARCH_FIRST);
        }
        return Ok(());
    }
    let (count, shortest) = args.count(&problem)?;
    let totals = totals(&args, &count, shortest.as_ref().ok().and_then(Option::as_ref));
    if args.output.format == Format::Csv {
        let mut table = Table::new(args.columns());
        table.push(totals.into_iter().map(|(_, total)| total));
        args.output.note(&report::text::problem::sentence(&problem));
        if args.distinct {
            args.output.name_group(&problem, &mut Default::default());
        }
        print(&table.csv())?;
    } else {
        args.output.give(&problem, answer(&args, &problem, &count, &totals))?;
    }
    args.output.note(&report::text::run::sentences(&count.run, &count.confirmed_by));
    shortest.map(drop)
}

fn totals(args: &Args, count: &Count, shortest: Option<&Shortest>) -> Vec<(&'static str, Cell)> {
    let total = |name: &str| match name {
        "solutions" => count.solutions.clone().into(),
        "games" => count.games.clone().into(),
        "fewest_moves" => shortest.and_then(|shortest| shortest.moves).into(),
        "shortest_solutions" => shortest.map(|shortest| shortest.solutions.clone()).into(),
        _ => shortest.and_then(|shortest| shortest.distinct).map(BigUint::from).into(),
    };
    args.columns().into_iter().map(|name| (name, total(name))).collect()
}

fn answer(args: &Args, problem: &Problem, count: &Count, totals: &[(&str, Cell)]) -> Answer {
    let known = totals.iter().filter(|(_, total)| *total != Cell::Empty);
    let mut text: String =
        known.map(|(name, total)| format!("{}: {}\n", name.replace('_', " "), total.for_people())).collect();
    let mut fields: Map<_, _> = totals.iter().map(|(name, total)| (name.to_string(), total.json())).collect();
    if let Some(is_open) = fields.get("shortest_solutions").map(serde_json::Value::is_null) {
        fields.insert("proved".into(), (!is_open).into());
    }
    if *problem.finish() == Finish::Any {
        let named = || count.by_finish.iter().map(|(hole, paths)| (problem.board().name(*hole), paths));
        fields.insert(
            "by_finish".into(),
            named().map(|(name, paths)| (name, json!(paths.to_string()))).collect(),
        );
        if !count.by_finish.is_empty() {
            let mut table = Table::new(["finish", "solutions"]);
            count
                .by_finish
                .iter()
                .for_each(|(hole, paths)| table.push(cells![problem.written(*hole), paths.clone()]));
            text += &format!("\n{}", table.text());
        }
    }
    fields.insert("run".into(), report::text::run::json(&count.run));
    if !count.confirmed_by.is_empty() {
        fields
            .insert("confirmed_by".into(), count.confirmed_by.iter().map(report::text::run::json).collect());
    }
    let mut fields = fields.into();
    if args.distinct {
        args.output.name_group(problem, &mut fields);
    }
    Answer { text, fields }
}
