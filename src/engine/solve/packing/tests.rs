//! Tests each method for packing against exhaustive search.

use fastrand::Rng;

use super::*;
use crate::engine::solve::tests::Recorder;
use crate::engine::solve::{Lists, Verdict};

fn is_packing(packing: &Packing, chosen: &[u32]) -> bool {
    let mut sites: Vec<u32> = chosen
        .iter()
        .flat_map(|&candidate| packing.uses.get(candidate))
        .copied()
        .collect();
    sites.sort_unstable();
    sites.windows(2).all(|pair| pair[0] != pair[1])
}

fn optimum(packing: &Packing) -> Loss {
    let mut layouts = vec![Vec::new()];
    for candidate in packing.uses.indices() {
        let with = layouts
            .iter()
            .map(|layout| [layout.as_slice(), &[candidate]].concat());
        layouts.extend(
            with.filter(|layout| is_packing(packing, layout))
                .collect::<Vec<_>>(),
        );
    }
    layouts
        .iter()
        .map(|layout| packing.value(layout))
        .max()
        .unwrap()
}

#[test]
fn tiny_packings_are_solved_and_proven() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(..14);
        let sites = random.u32(1..12);
        let most_value = [1, 5, 1 << 50][random.usize(..3)];
        let uses = (0..count)
            .map(|_| {
                (0..sites)
                    .filter(|_| random.u32(..sites) < 3)
                    .collect::<Vec<u32>>()
            })
            .collect();
        let packing = Packing {
            uses,
            values: (0..count).map(|_| random.u64(1..=most_value)).collect(),
        };
        let Verdict::Found { layout, bound } =
            pack(&packing, &[], Effort::DEFAULT, &mut Recorder::default()).verdict
        else {
            panic!("seed {seed}: no layout");
        };
        assert!(is_packing(&packing, &layout.chosen), "seed {seed}");
        assert_eq!(
            (packing.value(&layout.chosen), bound),
            (optimum(&packing), layout.loss),
            "seed {seed}"
        );
    }
}

#[test]
fn both_sorts_of_matching_are_solved_without_a_search() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let edges: Lists = (0..random.u32(4..13))
            .map(|_| [random.u32(..5), random.u32(5..10)])
            .collect();
        for uses in [edges.transposed(edges.item_limit()), edges] {
            let packing = Packing {
                values: vec![1; uses.count()],
                uses,
            };
            let chosen = matching::solved(&packing).unwrap();
            assert!(is_packing(&packing, &chosen), "seed {seed}");
            assert_eq!(chosen.len() as Loss, optimum(&packing), "seed {seed}");
        }
    }
    let triangle = Packing {
        values: vec![1; 3],
        uses: [[0, 1], [1, 2], [0, 2]].into_iter().collect(),
    };
    assert_eq!(matching::solved(&triangle), None);
}

#[test]
fn the_cliques_of_a_graph_hold_all_its_edges_and_no_others() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let density = random.u32(1..10);
        let joined: Vec<bool> = (0..144).map(|_| random.u32(..10) < density).collect();
        let are_joined = |a: u32, b: u32| a != b && joined[(12 * a.min(b) + a.max(b)) as usize];
        let cliques = cliques(
            &(0..12)
                .map(|a| (0..12).filter(move |&b| are_joined(a, b)))
                .collect(),
        );
        for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert_eq!(
                cliques
                    .iter()
                    .any(|clique| clique.contains(&a) && clique.contains(&b)),
                are_joined(a, b)
            );
        }
    }
}

/// A matching and an independent set of one graph prove each other optimal if their sizes add up to
/// the number of vertices.
#[test]
fn large_matchings_meet_the_bound_of_their_independent_sets() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let left = random.u32(50..300);
        let right = random.u32(50..300);
        let edges: Lists = (0..random.u32(100..900))
            .map(|_| [random.u32(..left), left + random.u32(..right)])
            .collect();
        let vertices = edges.item_limit();
        let mut total = 0;
        for uses in [edges.transposed(vertices), edges] {
            let packing = Packing {
                values: vec![1; uses.count()],
                uses,
            };
            let chosen = matching::solved(&packing).unwrap();
            assert!(is_packing(&packing, &chosen), "seed {seed}");
            total += chosen.len();
        }
        assert_eq!(total, vertices, "seed {seed}");
    }
}
