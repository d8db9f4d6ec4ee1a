//! Shows what a replay is doing.

use crate::text::printable;
use retake_replay::Activity;
use std::ops::ControlFlow;

/// Drawn on standard error if that is a terminal, and wiped when dropped.
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// Stands before each activity.
    prefix: String,
}

impl Default for ProgressBar {
    fn default() -> Self {
        let bar = indicatif::ProgressBar::no_length().with_finish(indicatif::ProgressFinish::AndClear);
        Self { bar, prefix: String::new() }
    }
}

impl ProgressBar {
    /// One of several that are shown together.
    pub fn among(others: &indicatif::MultiProgress, name: &str) -> Self {
        Self { bar: others.add(Self::default().bar), prefix: format!("{name}: ") }
    }

    /// A [`retake_replayer::Watch`] that never cancels.
    pub fn watch(&self) -> impl FnMut(&Activity) -> ControlFlow<()> {
        let mut shown = None;
        move |activity| {
            if shown.replace(activity.clone()).as_ref() == Some(activity) {
                self.bar.tick();
            } else {
                self.show(activity);
            }
            ControlFlow::Continue(())
        }
    }

    fn show(&self, activity: &Activity) {
        let template = if activity.total == 0 { "{spinner} {msg}" } else { "{spinner} {msg} {bar:30} {pos}/{len}" };
        self.bar.set_style(indicatif::ProgressStyle::with_template(template).expect("both templates are valid"));
        self.bar.set_length(activity.total);
        self.bar.set_position(activity.done);
        self.bar.set_message(printable(&format!("{}{}", self.prefix, activity.name)));
    }
}
