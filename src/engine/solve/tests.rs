//! Tests each method against exhaustive search, on seeded problems of every sort.

use fastrand::Rng;

use super::bound::duals::{Duals, Granularity};
use super::exact::frontier_search::FrontierSearch;
use super::exact::order::narrowest_order;
use super::*;

/// Stops the search at its `stop_at`-th question, and keeps what it is told.
#[derive(Default)]
pub(super) struct Recorder {
    stop_at: Option<u32>,
    asked: u32,
    standings: Vec<Standing>,
}

impl Watcher for Recorder {
    fn should_stop(&mut self) -> bool {
        self.asked += 1;
        self.stop_at.is_some_and(|stop_at| self.asked >= stop_at)
    }

    fn report(&mut self, standing: Standing) {
        self.standings.push(standing);
    }
}

fn tiny_problem(seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let demands = random.u32(1..=12);
    let most_need = random.u32(1..=3);
    let most_rivals = random.u32(1..=3);
    let (cheapest, dearest) = match random.u32(..5) {
        0 => (6, 6),
        1 => (1, i64::MAX as u64),
        2 => (i64::MAX as u64 - 3, i64::MAX as u64),
        _ => (1, 5),
    };
    let mut candidates = Candidates::default();
    let density = random.u32(2..=6);
    let sites = random.u32(0..=12 - 2 * most_rivals);
    let most_uses = random.u32(1..=3);
    for site in 0..sites {
        for _ in 0..random.u32(1..=most_rivals) {
            let serves: Vec<u32> = (0..demands)
                .filter(|_| random.u32(..10) < density)
                .collect();
            let others = (0..sites)
                .filter(|&other| other != site && random.u32(..2 * sites) + 1 < most_uses);
            let uses: Vec<u32> = std::iter::once(site).chain(others).collect();
            candidates.push(random.u64(cheapest..=dearest), uses, serves);
        }
    }
    let needs = (0..demands).map(|_| random.u32(1..=most_need)).collect();
    let per_target = random.u32(1..=2);
    let targets = (0..demands).map(|d| d / per_target).collect();
    let quota = Quota {
        pieces: random.u64(0..=4),
        miss: [1, 7, dearest][random.usize(..3)],
        targets,
    };
    let quota = (random.u32(..3) == 0).then_some(quota);
    if quota.is_some() && random.bool() {
        candidates.costs.fill(0);
    }
    Problem::new(candidates, needs, quota)
}

/// The loss of a layout, or `None` if it breaks a rule.
fn judge(problem: &Problem, chosen: &[u32]) -> Option<Loss> {
    let shares_a_site = |at: usize| {
        problem
            .rivals(chosen[at])
            .chain([chosen[at]])
            .any(|other| chosen[..at].contains(&other))
    };
    if (0..chosen.len()).any(shares_a_site) {
        return None;
    }
    let mut served = vec![0; problem.needs.len()];
    chosen
        .iter()
        .flat_map(|&c| problem.serves.get(c))
        .for_each(|&demand| served[demand as usize] += 1);
    let unmet = |&demand: &u32| served[demand as usize] < problem.needs[demand as usize];
    match &problem.quota {
        Some(quota) if chosen.len() as u64 > quota.pieces => None,
        Some(quota) => {
            let missed = problem
                .of_target
                .iter()
                .filter(|demands| demands.iter().any(unmet))
                .count() as Loss;
            Some(missed * Loss::from(quota.miss) + problem.cost(chosen))
        }
        None if problem.demands().any(|demand| unmet(&demand)) => None,
        None => Some(
            chosen
                .iter()
                .map(|&c| Loss::from(problem.costs[c as usize]))
                .sum(),
        ),
    }
}

fn optimum(problem: &Problem) -> Option<Loss> {
    fn from_site(problem: &Problem, site: u32, chosen: &mut Vec<u32>) -> Option<Loss> {
        if site as usize == problem.at_site.count() {
            return judge(problem, chosen);
        }
        let without = from_site(problem, site + 1, chosen);
        let with = problem
            .at_site
            .get(site)
            .iter()
            .filter(|&&candidate| problem.home(candidate) == site)
            .filter_map(|&candidate| {
                chosen.push(candidate);
                let loss = from_site(problem, site + 1, chosen);
                chosen.pop();
                loss
            });
        with.chain(without).min()
    }
    from_site(problem, 0, &mut Vec::new())
}

/// Each cell of a square serves itself and its four neighbours.
fn domination(side: u32) -> Problem {
    let mut candidates = Candidates::default();
    for cell in 0..side * side {
        let near = |other: &u32| {
            (cell / side).abs_diff(other / side) + (cell % side).abs_diff(other % side) <= 1
        };
        candidates.push(1, [cell], (0..side * side).filter(near));
    }
    Problem::new(candidates, vec![1; (side * side) as usize], None)
}

#[test]
fn tiny_problems_are_solved_and_proven() {
    let mut impossible = 0;
    for seed in 0..600 {
        let problem = tiny_problem(seed);
        let starts = [
            problem.candidates().collect(),
            problem.candidates().step_by(3).collect(),
        ];
        let mut recorder = Recorder::default();
        let verdict = solve(
            &problem,
            &Hints {
                starts: starts.into(),
                bound: 0,
            },
            Effort::DEFAULT,
            &mut recorder,
        )
        .verdict;
        match (verdict, optimum(&problem)) {
            (Verdict::Impossible, None) => impossible += 1,
            (Verdict::Found { layout, bound }, Some(optimum)) => {
                assert_eq!(
                    judge(&problem, &layout.chosen),
                    Some(optimum),
                    "seed {seed}"
                );
                assert_eq!((layout.loss, bound), (optimum, optimum), "seed {seed}");
                for Standing { best, bound } in recorder.standings {
                    assert!(
                        bound <= optimum && best.is_none_or(|best| best >= optimum),
                        "seed {seed}"
                    );
                }
            }
            (verdict, optimum) => {
                panic!("seed {seed}: {verdict:?}, but the optimum is {optimum:?}")
            }
        }
    }
    assert!(
        (100..400).contains(&impossible),
        "{impossible} of 600 were impossible"
    );
}

/// The local search finds these optima at once, which would hide a frontier search that prunes too
/// much.
#[test]
fn a_frontier_search_alone_is_right_with_any_duals_and_any_width() {
    for seed in 1000..1600 {
        let problem = tiny_problem(seed);
        let mut random = Rng::with_seed(seed);
        let optimum = optimum(&problem).unwrap_or(problem.ceiling());
        let scale = problem.costs.first().map_or(1.0, |&cost| cost as f64) * random.f64();
        let suggested: Vec<f64> = (0..24).map(|_| random.f64() * scale.max(1.0)).collect();
        let (demands, rents) = suggested.split_at(problem.needs.len());
        let duals = Duals::new(&problem, demands.iter().copied(), rents.iter().copied());
        let granularity = Granularity::of(&problem);
        assert!(
            granularity.round_up(duals.bound) <= optimum || optimum == problem.ceiling(),
            "seed {seed}"
        );
        for (width, to_beat) in [
            (1, problem.ceiling()),
            (3, problem.ceiling()),
            (1 << 20, optimum + 1),
        ] {
            let mut best = Layout {
                loss: to_beat.min(problem.ceiling()),
                chosen: Vec::new(),
            };
            let mut search =
                FrontierSearch::new(&problem, &narrowest_order(&problem), duals.clone(), width);
            let bound = granularity
                .round_up(search.advance(u64::MAX, &mut best).unwrap())
                .min(best.loss);
            assert!(bound <= optimum, "seed {seed}, width {width}");
            assert!(
                best.loss == problem.ceiling() || judge(&problem, &best.chosen) == Some(best.loss),
                "seed {seed}"
            );
            assert!(
                width <= 3 || (bound, best.loss) == (optimum, optimum),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn published_domination_numbers_are_proven() {
    for (side, number) in [(5, 7), (7, 12), (9, 20), (10, 24)] {
        let outcome = solve(
            &domination(side),
            &Hints::default(),
            Effort::DEFAULT,
            &mut Recorder::default(),
        );
        assert!(
            matches!(outcome.verdict, Verdict::Found { layout, bound } if (layout.loss, bound) == (number, number))
        );
        assert!(outcome.work < DEFAULT_WORK / 100, "a proof ends the search");
    }
}

#[test]
fn the_result_does_not_depend_on_the_number_of_threads() {
    let problem = domination(18);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            solve(
                &problem,
                &Hints::default(),
                Effort::exactly(10_000_000),
                &mut Recorder::default(),
            )
        })
    });
    assert_eq!(one, three);
    assert!(
        (10_000_000..11_000_000).contains(&one.work),
        "{} work",
        one.work
    );
}

#[test]
fn a_stopped_search_gives_its_best_layout_and_a_true_bound() {
    let problem = domination(18);
    for stop_at in [1, 5] {
        let mut recorder = Recorder {
            stop_at: Some(stop_at),
            ..Recorder::default()
        };
        let Verdict::Found { layout, bound } = solve(
            &problem,
            &Hints::default(),
            Effort::exactly(u64::MAX),
            &mut recorder,
        )
        .verdict
        else {
            panic!("no layout");
        };
        assert_eq!(judge(&problem, &layout.chosen), Some(layout.loss));
        assert!((60..=76).contains(&bound) && layout.loss >= 76);
        assert_eq!(recorder.asked, stop_at);
    }
}

#[test]
fn a_search_that_stops_improving_ends_early_unless_it_is_proving_or_was_given_an_effort() {
    let spent = |effort: Effort, is_proving: bool, improves_until: u64| {
        let mut pace = pace::Pace::new(effort, 0);
        let mut spent = 0;
        let standing = |spent: u64| Standing {
            best: Some((DEFAULT_WORK - spent.min(improves_until)).into()),
            bound: 0,
        };
        while let Some(round) =
            pace.next_round(spent, standing(spent), is_proving, &mut Recorder::default())
        {
            spent += 2 * round;
        }
        spent * 10 / DEFAULT_WORK
    };
    assert_eq!(spent(Effort::DEFAULT, false, 0), 4);
    assert_eq!(spent(Effort::DEFAULT, false, DEFAULT_WORK / 5), 6);
    assert_eq!(spent(Effort::DEFAULT, true, 0), 10);
    assert_eq!(spent(Effort::exactly(DEFAULT_WORK), false, 0), 10);
}

#[test]
fn only_the_default_effort_is_capped_for_a_whole_job() {
    let large = Effort::DEFAULT.for_size(u64::MAX);
    assert_eq!(large.limit(0), 4 * DEFAULT_WORK);
    assert_eq!(large.after(4 * DEFAULT_WORK).limit(0), 2 * DEFAULT_WORK);
    // A phase that starts past the cap still gets a short search.
    assert_eq!(large.after(u64::MAX).limit(7), 7 + DEFAULT_WORK / 4);
    let asked_for = Effort::exactly(50 * DEFAULT_WORK).after(9 * DEFAULT_WORK);
    assert_eq!(asked_for.limit(0), 50 * DEFAULT_WORK);
}
