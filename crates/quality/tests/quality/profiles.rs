use cladix_core::ndarray::{Axis, array, concatenate};
use cladix_core::sprs::CsMat;
use cladix_quality::{Cells, Distances, Partition, contrasts, medoids};
use cladix_testkit::{assert_close, euclidean, line, seeded};
use proptest::prelude::*;

use crate::{are_close, clustered_points, groups};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_member_is_more_central_than_the_medoid((points, [partition, _]) in clustered_points()) {
        let distances = euclidean(&points);
        let found = medoids(&distances, &partition).unwrap();
        prop_assert_eq!(found.len(), partition.count());
        let all = Vec::from_iter(0..points.nrows());
        prop_assert_eq!(&medoids(&*distances.subset(&all).unwrap(), &partition).unwrap(), &found);
        for (members, medoid) in partition.members().iter().zip(found) {
            let total = |item| members.iter().map(|&other| distances.pair(item, other)).sum::<f64>();
            prop_assert!(members.contains(&medoid));
            prop_assert!(members.iter().all(|&member| total(medoid) <= total(member) + 1e-12));
        }
    }

    #[test]
    fn contrasts_follow_their_definition_dense_or_sparse((points, [partition, _]) in clustered_points()) {
        let points = points.mapv(|cell| if cell < 0.3 { 0.0 } else { cell });
        let groups = groups(&points, &partition);
        let views: Vec<_> = groups.iter().map(|group| group.view()).collect();
        let Ok(assigned) = concatenate(Axis(0), &views) else { return Ok(()) };
        let varies = |&column: &usize| assigned.column(column).iter().any(|&cell| cell != assigned[[0, column]]);
        for cells in [Cells::from(CsMat::csr_from_dense(points.view(), 0.0)), points.clone().into()] {
            for (group, found) in groups.iter().zip(contrasts(&cells, &partition).unwrap()) {
                prop_assert_eq!(found.len(), (0..2).filter(varies).count());
                prop_assert!(found.is_sorted_by_key(|contrast| -contrast.z.abs()));
                for contrast in found {
                    let all = assigned.column(contrast.column);
                    let mean = group.column(contrast.column).mean().unwrap();
                    let z = (mean - all.mean().unwrap()) / all.std(1.0);
                    prop_assert!(are_close(Some(contrast.mean), Some(mean)));
                    prop_assert!(are_close(Some(contrast.overall), all.mean()));
                    prop_assert!(are_close(Some(contrast.z), Some(z)));
                }
            }
        }
    }
}

#[test]
fn profiles_name_the_middle_and_the_difference() {
    let points = array![[0.0, 5.0], [1.0, 6.0], [2.0, 4.0], [10.0, 5.0], [11.0, f64::NAN]];
    let partition = Partition::from_numbers([0, 0, 0, 1, 1]);
    assert_eq!(medoids(&euclidean(&line(&points.column(0).to_vec())), &partition).unwrap(), [1, 3]);
    let found = &contrasts(&(points + 1e9).into(), &partition).unwrap()[1];
    assert_eq!((found[0].column, found[1].z), (0, 0.0));
    assert_close(
        &[found[0].mean, found[0].overall, found[0].z],
        &[1e9 + 10.5, 1e9 + 4.8, 5.7 / 27.7f64.sqrt()],
        1e-12,
    );
}
