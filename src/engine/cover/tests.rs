//! Forces each method on the same seeded jobs, and shows that they agree.

use fastrand::Rng;

use super::method::Method;
use super::search::search_by;
use super::*;
use crate::engine::grid::{
    Area, Board, Budget, Design, Facing, Figure, Marks, Piece, Region, Shape,
};
use crate::engine::solve::{Effort, Standing, Watcher};

struct Unwatched;

impl Watcher for Unwatched {
    fn should_stop(&mut self) -> bool {
        false
    }

    fn report(&mut self, _: Standing) {}
}

/// The loss and the bound of a verified layout, or `None` if the job is proven impossible.
fn solved(seed: u64, method: Method) -> Option<(u128, u128)> {
    let mut random = Rng::with_seed(seed);
    let budget = Budget::new(None, &|| ());
    let size = [[1, 9, 11], [1, 4, 20], [3, 5, 6]][random.usize(..3)];
    let mut board = Board::new(size);
    let mut region = Region::default();
    for cell in Area::sized(size).cells().filter(|_| random.u32(..8) == 0) {
        board.mark_cell(Marks::Walls, cell, true, &budget).unwrap();
    }
    let mut choices = Vec::new();
    for kind in 0..random.u32(1..=2) {
        let figure = [
            Figure::Square(2),
            Figure::Diamond(3),
            Figure::Spread {
                steps: 4,
                shines: true,
            },
        ][random.usize(..3)]
        .clone();
        let size = [1, 1, random.u32(1..=2)];
        let shape = Shape::from(figure).swept(size);
        let design = Design {
            kind,
            facing: Facing::EAST,
            size,
            shape,
            solid: false,
            stacks: false,
            links: None,
        };
        choices.push(Choice {
            design,
            cost: random.u64(2..=3),
            barred: None,
        });
    }
    let all = region.all();
    let goal = if random.u32(..3) == 0 {
        Goal::Most(random.u64(1..4))
    } else {
        Goal::All
    };
    let job = Job {
        goal,
        preferred: random
            .bool()
            .then(|| region.boxes(&[Area::sized([1, 2, 6])])),
        region,
        cells: all,
        targets_pieces: false,
        sites: all,
        replaces_walls: false,
        choices,
        times: (goal == Goal::All && random.u32(..4) == 0).then_some(2),
        level: None,
        apart: false,
        linked: false,
        where_possible: false,
    };
    let mut plan = Plan::new(&mut board, job, &budget).unwrap();
    let effort = Effort {
        grows: false,
        ..Effort::exactly(if method == Method::Sliding {
            3_000_000
        } else {
            10_000_000
        })
    };
    let solution = match search_by(method, &plan, &board, effort, &mut Unwatched, &budget).unwrap()
    {
        Finding::Found(solution) => solution,
        Finding::Impossible(_) => return None,
        Finding::Unknown => panic!("seed {seed}: {method:?} found nothing"),
    };
    for addition in &solution.additions {
        let variant = board
            .variant(plan.job.choices[addition.choice].design.clone(), &budget)
            .unwrap();
        board
            .place(Piece::new(addition.cell, variant, 0), &budget)
            .unwrap();
    }
    assert!(
        verify(&mut plan, &solution, &mut board, &budget).unwrap(),
        "seed {seed}: {method:?}"
    );
    Some((solution.loss, solution.bound))
}

#[test]
fn sliding_and_the_table_agree() {
    let mut equal = 0;
    for seed in 0..16 {
        let results =
            [Method::Table, Method::Sliding, Method::Both].map(|method| solved(seed, method));
        assert!(
            results
                .iter()
                .all(|result| result.is_some() == results[0].is_some()),
            "seed {seed}"
        );
        let (losses, bounds): (Vec<u128>, Vec<u128>) = results.into_iter().flatten().unzip();
        assert!(
            bounds.iter().max() <= losses.iter().min(),
            "seed {seed}: {results:?}"
        );
        equal += usize::from(losses.first() == losses.get(1));
    }
    assert!(
        equal >= 11,
        "sliding matched the table on only {equal} of 16 jobs"
    );
}
