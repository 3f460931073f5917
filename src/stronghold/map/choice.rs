//! Which of a lord's castles the game takes. Both editions' rules are reported from the game's code.

use std::fmt;

use super::site::Fit;

/// Why the game takes a castle. It displays as a few words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// No tile of it is blocked.
    Whole,
    /// It has the most steps before its first obstacle.
    BestScore,
    /// It has the largest share of free tiles. Only the Definitive Edition goes by that.
    MostFree,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Whole => "fits whole",
            Self::BestScore => "best score",
            Self::MostFree => "most tiles free",
        })
    }
}

/// What the game takes of a lord's castles at one start.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Choice {
    /// The castles that can be taken, by their index. Chance decides among them.
    pub(super) castles: Vec<usize>,
    /// The quarter turns on top of the start's own. Only the Definitive Edition tries others.
    pub(super) further_turns: u8,
    /// Why those.
    pub(super) reason: Reason,
}

impl Choice {
    /// The classic game's choice among castles with these fits. `None` if it refuses them all, and builds a bare keep.
    pub(super) fn classic(fits: &[Fit]) -> Option<Self> {
        Self::whole(fits).or_else(|| Self::best_score(fits, 1))
    }

    /// The Definitive Edition's. `turns[0]` has the fits at the start's own turn, and each further one a quarter turn more.
    pub(super) fn definitive(turns: &[Vec<Fit>]) -> Option<Self> {
        let first = turns.first()?;
        let at_any_turn = |from: usize, choose: &dyn Fn(&[Fit]) -> Option<Self>| {
            let mut turns = (0..).zip(turns).skip(from);
            turns.find_map(|(further_turns, fits)| Some(Self { further_turns, ..choose(fits)? }))
        };
        (at_any_turn(0, &Self::whole))
            .or_else(|| Self::most_free(first, 95))
            .or_else(|| Self::best_score(first, 30))
            .or_else(|| Self::most_free(first, 90))
            .or_else(|| Self::best_score(first, 1))
            .or_else(|| at_any_turn(1, &|fits| Self::most_free(fits, 85)))
    }

    fn whole(fits: &[Fit]) -> Option<Self> {
        Self::highest(fits, Reason::Whole, |fit| fit.is_full().then_some(0))
    }

    fn best_score(fits: &[Fit], least: i64) -> Option<Self> {
        Self::highest(fits, Reason::BestScore, |fit| fit.score.filter(|&score| score >= least))
    }

    fn most_free(fits: &[Fit], over_percent: usize) -> Option<Self> {
        Self::highest(fits, Reason::MostFree, |fit| {
            let free = fit.tested - fit.blocked;
            (!fit.is_refused() && free * 100 > over_percent * fit.tested)
                .then(|| (free as i64) * (1 << 30) / fit.tested as i64)
        })
    }

    /// All that share the highest merit, among those that have any.
    fn highest(fits: &[Fit], reason: Reason, merit: impl Fn(Fit) -> Option<i64>) -> Option<Self> {
        let best = fits.iter().filter_map(|&fit| merit(fit)).max()?;
        let castles = (0..fits.len()).filter(|&index| merit(fits[index]) == Some(best)).collect();
        Some(Self { castles, further_turns: 0, reason })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Castles of 1,000 tiles, from the score and the blocked tiles of each.
    fn fits(castles: &[(i64, usize)]) -> Vec<Fit> {
        castles
            .iter()
            .map(|&(score, blocked)| Fit { score: (blocked > 0).then_some(score), tested: 1000, blocked })
            .collect()
    }

    #[test]
    fn the_classic_game_takes_any_whole_castle_or_else_the_best_score() {
        let chosen = |castles| Choice::classic(&fits(castles)).map(|choice| choice.castles);
        assert_eq!(chosen(&[(90, 1), (0, 0), (5, 9), (0, 0)]), Some(vec![1, 3]));
        assert_eq!(chosen(&[(3, 1), (7, 500), (7, 9)]), Some(vec![1, 2]));
        assert_eq!(chosen(&[(0, 1), (-1, 1)]), None);
    }

    #[test]
    fn the_definitive_edition_goes_down_its_list() {
        let chosen = |first, second| {
            Choice::definitive(&[fits(first), fits(second)]).map(|choice| (choice.castles[0], choice.further_turns))
        };
        let poor = &[(0, 500), (0, 500)];
        assert_eq!(chosen(&[(90, 1), (9, 9)], &[(1, 1), (0, 0)]), Some((1, 1)));
        assert_eq!(chosen(&[(90, 60), (9, 49)], poor), Some((1, 0)));
        assert_eq!(chosen(&[(30, 200), (9, 50)], poor), Some((0, 0)));
        assert_eq!(chosen(&[(29, 200), (9, 99)], poor), Some((1, 0)));
        assert_eq!(chosen(&[(29, 200), (9, 100)], poor), Some((0, 0)));
        assert_eq!(chosen(poor, &[(5, 150), (5, 149)]), Some((1, 1)));
        assert_eq!(chosen(poor, poor), None);
    }
}
