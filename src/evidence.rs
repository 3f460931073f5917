//! Settling a convention that the descriptions of a format leave open, from the file in hand.

/// How far apart two scores must be for the better one to rule the other out: `ratio` times the lower, plus `gap`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Margin {
    pub(crate) ratio: f64,
    pub(crate) gap: f64,
}

impl Margin {
    /// Any difference decides.
    pub(crate) const ANY: Self = Self { ratio: 1.0, gap: 0.0 };

    fn separates(self, a: f64, b: f64) -> bool {
        a.max(b) > a.min(b) * self.ratio + self.gap
    }
}

/// The readings of a convention with their scores, the best first. Among equals they keep their order.
#[derive(Debug, Clone)]
pub(crate) struct Ranking<T>(Vec<(T, f64)>);

impl<T: Copy> Ranking<T> {
    /// From what speaks against each reading. List the likeliest first.
    pub(crate) fn by_faults(scores: impl IntoIterator<Item = (T, f64)>) -> Self {
        let mut scores: Vec<_> = scores.into_iter().collect();
        scores.sort_by(|a, b| a.1.total_cmp(&b.1));
        Self(scores)
    }

    /// From what speaks for each reading. List the likeliest first.
    pub(crate) fn by_support(scores: impl IntoIterator<Item = (T, f64)>) -> Self {
        let mut scores: Vec<_> = scores.into_iter().collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(scores)
    }

    /// The best reading, and then those that it does not rule out.
    pub(crate) fn contenders(&self, margin: Margin) -> impl Iterator<Item = T> {
        self.0.iter().take_while(move |(_, score)| !margin.separates(self.0[0].1, *score)).map(|(reading, _)| *reading)
    }

    /// The reading that rules out all others, if there is one.
    pub(crate) fn winner(&self, margin: Margin) -> Option<T> {
        let mut contenders = self.contenders(margin);
        contenders.next().filter(|_| contenders.next().is_none())
    }
}

/// The reading that is in use, and what it rests on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Convention<T> {
    pub(crate) used: T,
    /// What the file shows, if it shows anything.
    pub(crate) shown: Option<T>,
    /// Whether the user chose the reading.
    pub(crate) is_given: bool,
}

impl<T: Copy + PartialEq> Convention<T> {
    /// The user's word comes first, then the file's, then the likeliest reading.
    pub(crate) fn settle(given: Option<T>, shown: Option<T>, likeliest: T) -> Self {
        Self { used: given.or(shown).unwrap_or(likeliest), shown, is_given: given.is_some() }
    }

    /// Whether neither the user nor the file settles it.
    pub(crate) fn is_guess(self) -> bool {
        !self.is_given && self.shown.is_none()
    }

    /// What the file shows, where the user chose otherwise.
    pub(crate) fn contradiction(self) -> Option<T> {
        self.shown.filter(|shown| *shown != self.used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_lead_wins() {
        let twice = Margin { ratio: 2.0, gap: 1.0 };
        let faults = Ranking::by_faults([('a', 5.0), ('b', 2.0), ('c', 9.0)]);
        assert_eq!((faults.winner(Margin::ANY), faults.winner(twice)), (Some('b'), None));
        assert_eq!(faults.contenders(twice).collect::<String>(), "ba");
        assert_eq!(Ranking::by_support([('a', 1.0), ('b', 4.0)]).winner(twice), Some('b'));
        assert_eq!(Ranking::by_support([('a', 1.0), ('b', 1.0)]).winner(Margin::ANY), None);
    }

    #[test]
    fn the_user_overrules_the_file_which_overrules_the_guess() {
        let overruled = Convention::settle(Some(1), Some(2), 3);
        assert_eq!((overruled.used, overruled.contradiction(), overruled.is_guess()), (1, Some(2), false));
        assert_eq!(Convention::settle(None, Some(2), 3).used, 2);
        assert!(Convention::settle(None, None, 3).is_guess());
    }
}
