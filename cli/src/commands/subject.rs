//! The capture that `inspect`, `pixel`, `export` and `try` ask about.

use crate::files;
use crate::progress::ProgressBar;
use anyhow::{Context, bail};
use retake_analysis::{EventReport, Replay};
use retake_format::Outline;
use retake_format::live::{DrawStacks, Function};
use retake_replay::inspect::{DrawDetails, Query, Usage};
use retake_replay::{Inspection, Measurements, event_of_draw, names};
use retake_replayer::{Answer, Error, Machine, Replayer, Watch};
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

pub struct Subject {
    pub name: String,
    outline: Outline,
    draw_stacks: DrawStacks,
    replayer: Replayer,
}

impl Subject {
    /// A draw that the capture lacks is refused before anything is loaded.
    pub fn open(
        Arguments { file, device }: &Arguments,
        draws: impl IntoIterator<Item = usize>,
    ) -> anyhow::Result<Self> {
        let (name, capture) = (file.display().to_string(), files::open_capture(file)?);
        let opened = retake_replayer::outline(&capture).map_err(Error::from).and_then(|outline| {
            draws.into_iter().try_for_each(|draw| event_of_draw(&outline, draw).map(drop))?;
            Ok((outline, Replayer::open(&Machine::local(), file, device.as_deref())?))
        });
        let (outline, replayer) = opened.with_context(|| name.clone())?;
        let draw_stacks = retake_report::saved::draw_stacks(&capture).with_context(|| name.clone())?;
        Ok(Self { name, outline, draw_stacks, replayer })
    }

    pub fn callers(&self, event: usize) -> Vec<Function> {
        self.draw_stacks.of_call(self.outline.events[event].call)
    }

    pub fn ask<T>(&self, question: impl FnOnce(&Replayer, &mut Watch) -> Result<T, Error>) -> anyhow::Result<T> {
        question(&self.replayer, &mut ProgressBar::default().watch()).with_context(|| self.name.clone())
    }

    pub fn inspect(&self, query: Query) -> anyhow::Result<Inspection> {
        Ok(self.ask(|replayer, watch| replayer.inspect(query, watch))?.value)
    }

    pub fn details(&self, draw: usize) -> anyhow::Result<DrawDetails> {
        let Inspection::Draw(details) = self.inspect(Query::Draw(draw))? else { bail!(OTHER_ANSWER) };
        Ok(details)
    }

    /// The events with no times, in passes that have their names, and the resources.
    pub fn events(&self) -> anyhow::Result<(Replay, Usage)> {
        let Answer { value, picture } = self.ask(|replayer, watch| replayer.inspect(Query::Usage, watch))?;
        let Inspection::Usage(usage) = value else { bail!(OTHER_ANSWER) };
        let mut outline = self.outline.clone();
        names::name_passes(&mut outline, &usage, &[]);
        Ok((Replay::of(&Measurements { outline, picture, ..Default::default() }), usage))
    }
}

pub const OTHER_ANSWER: &str = "the replayer answered another question";

pub fn draw_in(replay: &Replay, draw: usize) -> anyhow::Result<&EventReport> {
    replay.events.iter().find(|event| event.index == Some(draw)).with_context(|| format!("there is no draw {draw}"))
}
