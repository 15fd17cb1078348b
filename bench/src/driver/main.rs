//! Runs Topple and its peers on the same scenes, interleaved, and checks that every result is sound.

mod chart;
mod checks;
mod engine;
mod gpu;
mod loads;
mod record;
mod runner;
mod table;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use topple_bench::worker::{Failure, serve};

use self::loads::LOADS;
use self::record::Records;
use self::runner::Runner;

/// Runs Topple and its peers on the same scenes. Exits with 1 if a result of Topple's is unsound.
#[derive(Parser)]
struct Arguments {
    /// Loads, or groups of them: rigid, accuracy, scale, machines, matter. By default, all
    names: Vec<String>,
    /// The numbers of threads to try
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<NonZero<usize>>,
    /// The best of this many runs counts
    #[arg(long, default_value = "3")]
    repeats: NonZero<usize>,
    /// Builds and runs no peers
    #[arg(long)]
    alone: bool,
    /// Lists the loads
    #[arg(long)]
    list: bool,
    /// Runs nothing, and shows the latest figures of every load that has been run
    #[arg(long)]
    recall: bool,
    /// Runs the dam break of a million particles instead. It needs a hardware GPU
    #[arg(long, exclusive = true)]
    gpu: bool,
    /// Where the chart goes [default: target/chart.svg in the benchmark's folder]
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Takes one job for Topple from standard input
    #[arg(long, hide = true)]
    worker: bool,
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    if arguments.worker {
        serve(|job| Ok(Box::new(engine::Topple::new(job)?)))?;
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.gpu {
        println!("{}", gpu::measure()?);
        return Ok(ExitCode::SUCCESS);
    }
    let loads = loads::named(&arguments.names)?;
    if arguments.list {
        LOADS.iter().for_each(|load| println!("{:16}{:10}{}", load.name, load.group, load.about));
        return Ok(ExitCode::SUCCESS);
    }
    if cfg!(debug_assertions) && !arguments.recall {
        return Err("this is a debug build, whose times mean nothing: add --release".into());
    }
    let (mut latest, mut fresh) = (Records::recall(), Records::default());
    if !arguments.recall {
        let runner = Runner::new(!arguments.alone && loads.iter().any(|load| !load.peers.is_empty()))?;
        for load in loads {
            for record in runner.measure(load, &arguments.threads, arguments.repeats)? {
                fresh.put(record.clone());
                latest.put(record);
            }
            latest.keep()?;
        }
    }
    let shown = if arguments.recall { latest } else { fresh };
    print!("{}", table::tables(&shown));
    if let Some(chart) = chart::draw(&shown) {
        let path = arguments.chart.unwrap_or_else(|| runner::target_folder().join("chart.svg"));
        std::fs::write(&path, chart).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        eprintln!("The chart is in {}", path.display());
    }
    Ok(if shown.all_sound() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
