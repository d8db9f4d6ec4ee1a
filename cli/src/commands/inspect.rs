//! `retake inspect`: a draw's state, shaders, resources and uniforms.

use super::subject::{self, OTHER_ANSWER, Subject, draw_in};
use crate::text::print_report;
use anyhow::bail;
use retake_format::EventKind;
use retake_replay::Inspection;
use retake_replay::inspect::Query;
use retake_report::inspect::{Bound, Document, Mesh};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The draw, as `profile` numbers it
    #[arg(long, value_name = "K")]
    draw: usize,
    /// How many of its vertices to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    vertices: usize,
    /// Print one JSON document, with every uniform and the shaders' text
    #[arg(long)]
    json: bool,
}

pub fn execute(Arguments { subject, draw, vertices, json }: Arguments) -> anyhow::Result<ExitCode> {
    let subject = Subject::open(&subject, [draw])?;
    let (details, (replay, usage)) = (subject.details(draw)?, subject.events()?);
    let (event, mut bound, mut input) = (draw_in(&replay, draw)?, Bound::new(&details, &usage), None);
    if event.kind == EventKind::Draw && vertices > 0 {
        let Inspection::Mesh(mesh) = subject.inspect(Query::Mesh(draw))? else { bail!(OTHER_ANSWER) };
        input = mesh.input.map_err(|why| bound.gaps.push(format!("the vertices, because {why}"))).ok();
    }
    let mesh = input.as_ref().map(|input| Mesh::new(input, vertices));
    let document = Document {
        draw,
        call: &event.call,
        place: replay.place(event),
        picture: &replay.picture,
        bound,
        mesh,
        stack: subject.callers(event.event),
    };
    print_report(json, &document, Document::text, (&subject.name, &replay.picture))
}
