//! Answers that were given before. Those that were used longest ago go first.

use crate::protocol::{Answer, Question, Reply};
use std::collections::VecDeque;

/// Room for about 80 looks at full HD.
const MAX_BYTES: u64 = 512 << 20;
const MAX_ANSWERS: usize = 4096;

#[derive(Default)]
pub struct Cache {
    /// The latest last, each with its size.
    answers: VecDeque<(Question, Answer<Reply>, u64)>,
    bytes: u64,
}

impl Cache {
    pub fn get(&mut self, question: &Question) -> Option<Answer<Reply>> {
        let position = self.answers.iter().rposition(|(asked, ..)| asked == question)?;
        let found = self.answers.remove(position)?;
        let answer = found.1.clone();
        self.answers.push_back(found);
        Some(answer)
    }

    pub fn keep(&mut self, question: &Question, answer: &Answer<Reply>, bytes: u64) {
        // One huge texture must not drive out everything else.
        if !question.has_one_answer() || bytes > MAX_BYTES / 4 {
            return;
        }
        self.answers.push_back((question.clone(), answer.clone(), bytes));
        self.bytes += bytes;
        while (self.bytes > MAX_BYTES || self.answers.len() > MAX_ANSWERS)
            && let Some((.., bytes)) = self.answers.pop_front()
        {
            self.bytes -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MeasureOptions;

    fn answer() -> Answer<Reply> {
        Answer { value: Reply::IsConfined(true), picture: Default::default() }
    }

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let mut cache = Cache::default();
        (0..4).for_each(|draw| cache.keep(&Question::Look(draw), &answer(), MAX_BYTES / 4));
        assert!(cache.get(&Question::Look(0)).is_some());
        cache.keep(&Question::Look(4), &answer(), 1);
        cache.keep(&Question::Look(5), &answer(), MAX_BYTES);
        assert_eq!(
            [0, 1, 2, 4, 5].map(|draw| cache.get(&Question::Look(draw)).is_some()),
            [true, false, true, true, false]
        );
    }

    #[test]
    fn a_measurement_is_always_made_afresh() {
        let (mut cache, question) = (Cache::default(), Question::Measure(MeasureOptions::default()));
        cache.keep(&question, &answer(), 1);
        assert!(cache.get(&question).is_none());
    }
}
