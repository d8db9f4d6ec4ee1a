//! `retake pixel`: every event that reached a pixel, and what became of it.

use super::subject::{self, OTHER_ANSWER, Subject};
use crate::text::print_report;
use anyhow::bail;
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Query};
use retake_report::pixel::Document;
use std::process::ExitCode;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// From 0 at the left
    x: u32,
    /// From 0 at the top
    y: u32,
    /// A pixel of this draw's target, rather than of the presented picture
    #[arg(long, value_name = "K")]
    draw: Option<usize>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(Arguments { subject, x, y, draw, json }: Arguments) -> anyhow::Result<ExitCode> {
    let subject = Subject::open(&subject, draw)?;
    let query = Query::History { canvas: draw.map_or(Canvas::Presented, Canvas::Target), at: [x, y] };
    let Inspection::History(history) = subject.inspect(query)? else { bail!(OTHER_ANSWER) };
    let (replay, usage) = subject.events()?;
    let document = Document::new([x, y], &history, &replay, &usage);
    print_report(json, &document, Document::text, (&subject.name, &replay.picture))
}
