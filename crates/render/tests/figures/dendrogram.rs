use cladix_core::{Link, Merges, visible};
use cladix_render::{
    BranchText, Colour, Dendrogram, Inversions, Orientation, Palette, Point, Scene, Shape, Style,
};
use cladix_tree::{Cut, NodeId, Tree};

use crate::support::*;

/// The stem that ends nearest to `label`: its leaf's end, its length and its colour.
fn stem(scene: &Scene, label: &str) -> (Point, f64, Colour) {
    let at = find(scene, label).at;
    let ([leaf, top], colour) = lines(scene)
        .filter(|([from, to], _)| {
            let turn =
                (to[0] - from[0]) * (at[1] - from[1]) - (to[1] - from[1]) * (at[0] - from[0]);
            from != to && turn.abs() < 1e-6
        })
        .min_by(|a, b| distance(a.0[0], at).total_cmp(&distance(b.0[0], at)))
        .unwrap();
    (leaf, distance(leaf, top), colour)
}

#[test]
fn labels_fit_at_every_size_and_orientation() {
    for items in [1, 2, 10, 50, 190, 500, 5000] {
        let tree = tree(labels(items), 3.0);
        let strips = [kinds(items), weights(items)];
        let clusters = tree.cut(Cut::Count(items.min(12))).unwrap();
        for orientation in orientations() {
            let plain = Dendrogram { orientation, ..Dendrogram::new(&tree) };
            let scene = draw(&plain);
            let shown = scene.texts().filter(|text| text.text.starts_with("item")).count();
            assert_eq!(shown == items, items <= 190);
            assert_eq!(scene.notes.is_empty(), shown == items);
            let full = Dendrogram {
                clusters: Some(&clusters),
                strips: &strips,
                branch_text: BranchText::Length,
                ..plain
            };
            draw(&full);
            assert_eq!(check(&full, &sized("7x5in")).size, [504.0, 360.0]);
        }
    }
}

#[test]
fn each_label_stands_at_its_own_leaf() {
    let tree = tree(awkward_labels(), 3.0);
    let merged_at = |item| tree.height(tree.parent(NodeId::new(item)).unwrap()).unwrap();
    for orientation in orientations() {
        let scene = draw(&Dendrogram { orientation, ..Dendrogram::new(&tree) });
        assert_eq!(scene.texts().filter(|text| text.text == "twin").count(), 2);
        let per_height = stem(&scene, "Jane Eyre").1 / merged_at(0);
        for (item, label) in tree.labels().iter().enumerate().filter(|(_, label)| *label != "twin")
        {
            let length = stem(&scene, &visible(label)).1;
            assert!((length - per_height * merged_at(item)).abs() < 1e-6, "{label} {orientation}");
        }
    }
}

#[test]
fn colours_numbers_and_strips_agree_with_the_items() {
    let tree = tree(labels(40), 3.0);
    let strips = [kinds(40)];
    let clusters = tree.cut(Cut::Count(5)).unwrap();
    let colours = Palette::Safe.colours(5);
    for (orientation, axis) in orientations().zip([0, 0, 1, 1]) {
        let figure = Dendrogram {
            orientation,
            clusters: Some(&clusters),
            colour_by: Some(&strips[0]),
            ..Dendrogram::new(&tree)
        };
        let scene = draw(&figure);
        for (item, name) in tree.labels().iter().enumerate() {
            let label = find(&scene, name);
            let colour = colours[clusters.partition.clusters()[item]];
            assert_eq!(stem(&scene, name).2, colour);
            assert_eq!(strip_at(&scene, "Cluster", label, axis), colour);
            let kind = swatch(&scene, strips[0].texts()[item].as_deref().unwrap_or("missing"));
            assert_eq!(
                (strip_at(&scene, "Kind", label, axis), label.colour),
                (kind, kind.legible())
            );
            assert!(!colours.contains(&kind));
        }
        let numbers = scene
            .texts()
            .filter(|text| text.bold)
            .filter_map(|text| Some((text.text.parse::<usize>().ok()?, text.at)));
        assert_eq!(
            numbers
                .filter(|&(number, at)| fill_at(&scene, at) == Some(colours[number - 1]))
                .count(),
            5
        );
    }
}

#[test]
fn neighbouring_clusters_never_share_a_colour() {
    let tree = tree(labels(300), 1.0);
    let order = tree.layout().order;
    for count in 2..120 {
        let partition = tree.cut(Cut::Count(count)).unwrap().partition;
        let colours = Palette::Safe.for_clusters(&partition, &order);
        let mut ring: Vec<_> = order.iter().map(|&item| partition.clusters()[item]).collect();
        ring.dedup();
        ring.push(ring[0]);
        assert!(ring.windows(2).all(|pair| colours[pair[0]] != colours[pair[1]]), "k = {count}");
    }
}

#[test]
fn a_cut_at_the_height_of_a_merge_keeps_its_colour() {
    let tree = Tree::from_newick("(((a:1,b:1):1.5,c:2.5):3,d:5.5);").unwrap();
    let clusters = tree.cut(Cut::AtHeight(1.0)).unwrap();
    let scene = draw(&Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) });
    let [a, b, c] = ["a", "b", "c"].map(|label| stem(&scene, label));
    assert!(a.2 == b.2 && b.2 != c.2);
    assert!((find(&scene, "cut at 1").at[1] - (a.0[1] - a.1)).abs() < 1e-6);
}

#[test]
fn truncation_counts_every_item() {
    let tree = tree(labels(200), 1.0);
    let strips = [kinds(200), weights(200)];
    let scene = draw(&Dendrogram { top: Some(7), strips: &strips, ..Dendrogram::new(&tree) });
    let size = |text: &str| {
        if text.starts_with("item ") {
            Some(1)
        } else {
            text.strip_prefix('(')?.strip_suffix(')')?.parse().ok()
        }
    };
    let sizes: Vec<usize> = scene.texts().filter_map(|text| size(&text.text)).collect();
    assert_eq!((sizes.len(), sizes.iter().sum()), (7, 200));
}

#[test]
fn extreme_heights_still_have_an_axis() {
    for (scale, tick) in
        [(0.0, "1.0"), (1e-9, "e−10"), (1e160, "e159"), (1e-170, "e−171"), (1.7e308, "e308")]
    {
        let tree = tree(labels(30), scale);
        for orientation in orientations() {
            let clusters = tree.cut(Cut::Count(3)).unwrap();
            let scene = draw(&Dendrogram {
                orientation,
                clusters: Some(&clusters),
                ..Dendrogram::new(&tree)
            });
            assert!(scene.texts().any(|text| text.text.ends_with(tick)), "{scale} {orientation}");
        }
    }
}

#[test]
fn an_inversion_hangs_below_its_child() {
    let links = [Link { a: 0, b: 1, height: 2.0 }, Link { a: 0, b: 2, height: 1.8 }];
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), Some(labels(3))).unwrap();
    let scene = draw(&Dendrogram::new(&tree));
    assert!((stem(&scene, "item 2").1 / stem(&scene, "item 0").1 - 0.9).abs() < 1e-9);
}

#[test]
fn a_raised_inversion_lies_level_with_the_highest_merge_below() {
    let links =
        [(1, 5.0), (2, 1.0), (3, 2.0), (4, 6.0)].map(|(b, height)| Link { a: 0, b, height });
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), Some(labels(5))).unwrap();
    let figure = Dendrogram { inversions: Inversions::Raise, ..Dendrogram::new(&tree) };
    let skeleton = |top| Dendrogram { top, ..figure }.geometry(&Style::default()).unwrap().skeleton;
    assert_eq!(skeleton(None).levels[5..], [5.0, 5.0, 5.0, 6.0]);
    assert_eq!(skeleton(Some(3)).levels[3..], [5.0, 6.0]);
    let scene = draw(&figure);
    assert_eq!(scene.shapes.iter().filter(|shape| matches!(shape, Shape::Dot { .. })).count(), 2);
    assert!(scene.texts().any(|text| text.text.contains("is raised")));
}

#[test]
fn newick_trees_keep_their_lengths_and_support() {
    let tree = Tree::from_newick("((a:1,b:2,c:3)99.7:1,(d:0.5,e:1)Birds:2,f:1);").unwrap();
    let figure =
        Dendrogram { orientation: Orientation::Left, labels: true, ..Dendrogram::new(&tree) };
    assert_eq!(
        figure.geometry(&Style::default()).unwrap().skeleton.levels[..6],
        [2.0, 3.0, 4.0, 2.5, 3.0, 1.0]
    );
    let scene = draw(&figure);
    assert!(find(&scene, "99").at[1] < find(&scene, "Birds").at[1]);
    find(&scene, "Distance from the root");
    for text in ["((a,b),(c,d,e));", "a;", "((a:1):1,b:-2);", "(a:0,b);"] {
        let tree = Tree::from_newick(text).unwrap();
        for orientation in orientations() {
            find(&draw(&Dendrogram { orientation, ..Dendrogram::new(&tree) }), "a");
        }
    }
}

#[test]
fn a_long_chain_makes_a_small_file() {
    let links: Vec<_> = (1..100_000).map(|b| Link { a: 0, b, height: b as f64 }).collect();
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap();
    assert!(draw(&Dendrogram::new(&tree)).to_svg().unwrap().len() < 200_000);
}

#[test]
fn a_fixed_size_shortens_long_labels_and_says_so() {
    let scene = check(&Dendrogram::new(&tree(awkward_labels(), 1.0)), &sized("600x400"));
    assert!(scene.texts().any(|text| text.text.starts_with("long") && text.text.ends_with('…')));
    assert_eq!(scene.notes[0].to_string(), "Long labels are shortened.");
}
