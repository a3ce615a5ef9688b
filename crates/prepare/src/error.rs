use std::fmt;

use cladix_core::{Explain, Names, Setting, counted};

use crate::{Missing, Transform};

/// Why a table could not be prepared. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// The table has another number of columns than the fitted one, or does not fit in memory.
    Core(cladix_core::Error),
    /// The limit on a row's missing cells is not a share from 0 to 1.
    BadLimit,
    /// The cell at `row` and `column` is the first of a `total` that are missing, and nothing says
    /// what to do about them. `rows` and `columns` are those that have any, and `ways` would work.
    MissingCell { row: usize, column: usize, total: usize, rows: Share, columns: Share, ways: Ways },
    /// A `row` has no values, as a heading or a footnote has none. `rows` are those that lack any.
    EmptyRow { row: usize, rows: Share },
    /// Every row would be dropped. These other ways would work.
    NoWholeRow(Ways),
    /// Every column would be dropped. These other ways would work.
    NoWholeColumn(Ways),
    /// A `row` lacks more of its `cells` than the share that is the `limit`. Rows can be dropped
    /// if `some_are_whole`.
    TooEmpty { row: usize, cells: Share, limit: f64, some_are_whole: bool },
    /// A `column` with missing cells holds categories, or nothing. The other `ways` would work.
    NoMean { column: usize, ways: Ways },
    /// A new `row` lacks a `column` that was kept because no fitted row lacked it.
    NewGap { row: usize, column: usize },
    /// The number that this transform takes is out of range.
    BadTransform(Transform),
    /// A cell has come to a `value` that the one of the `transforms` at this `step` cannot take.
    OutOfDomain { row: usize, column: usize, value: f64, transforms: Vec<Transform>, step: usize },
    /// A cell is infinite, or is missing where components are taken.
    NotFinite { row: usize, column: usize },
    /// No column is to be kept.
    NoFeatures,
    /// No component is to be kept.
    NoComponents,
    /// More components were asked than a table of so many `rows` and `columns` has.
    TooManyComponents { rows: usize, columns: usize },
    /// Components were asked of a table with categories.
    ComponentsOfCategories,
    /// Components were asked of a table that keeps its missing cells.
    ComponentsOfGaps,
    /// The `weight` of a `row` is not a finite number above 0.
    BadRowWeight { row: usize, weight: f64 },
    /// The weight of a `column` is negative, infinite or NaN.
    BadColumnWeight { column: usize },
    /// Every column that is left has a weight of 0.
    NoWeight,
    /// The parts of a saved preparation do not fit each other.
    Damaged,
}

/// The choices about missing cells that are open for a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ways {
    /// Those that would work.
    pub working: Vec<Missing>,
    /// Those that too much is missing for.
    pub overtaxed: Vec<Missing>,
}

impl Ways {
    /// Such as "; give a or b", with the `cost` of each choice after it.
    fn offered(&self, names: Names, cost: impl Fn(Missing) -> String) -> String {
        let offer = |&choice: &Missing| names.remedy(Setting::Missing.to(choice)) + &cost(choice);
        match self.working.iter().map(offer).collect::<Vec<_>>()[..] {
            [] => "; no choice about missing cells fits here, so fill them in".into(),
            ref offers => format!("; give {}", offers.join(" or ")),
        }
    }
}

/// So many of so many rows, columns or cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// Those that are meant.
    pub some: usize,
    /// All of them.
    pub all: usize,
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {}", self.some, self.all)
    }
}

impl Error {
    /// The same error, offering only the choices that are `allowed` by what is to follow.
    pub fn offering_only(mut self, allowed: impl Fn(Missing) -> bool) -> Self {
        if let Self::MissingCell { ways, .. }
        | Self::NoWholeRow(ways)
        | Self::NoWholeColumn(ways)
        | Self::NoMean { ways, .. } = &mut self
        {
            ways.working.retain(|&choice| allowed(choice));
            ways.overtaxed.retain(|&choice| allowed(choice));
        }
        self
    }

    /// Whether the recipe is at fault, and not the cells.
    pub fn is_of_recipe(&self) -> bool {
        matches!(
            self,
            Self::BadLimit
                | Self::BadTransform(_)
                | Self::NoFeatures
                | Self::NoComponents
                | Self::TooManyComponents { .. }
                | Self::ComponentsOfCategories
                | Self::ComponentsOfGaps
                | Self::BadColumnWeight { .. }
                | Self::NoWeight
        )
    }

    /// The error of one transform alone as that of this `step` among the `transforms`, which were
    /// given just these `columns`.
    pub(crate) fn at_step(self, transforms: &[Transform], step: usize, columns: &[usize]) -> Self {
        match self {
            Self::OutOfDomain { row, column, value, .. } => {
                let transforms = transforms.to_vec();
                Self::OutOfDomain { row, column: columns[column], value, transforms, step }
            }
            Self::NotFinite { row, column } => Self::NotFinite { row, column: columns[column] },
            other => other,
        }
    }
}

/// What can be done about a `value` that one `step` of the `transforms` cannot take.
fn way_out(names: Names, value: f64, transforms: &[Transform], step: usize) -> String {
    let with = |steps: &[Transform]| {
        let all = [&transforms[..step], steps, &transforms[step + 1..]].concat();
        names.remedy(Setting::Transform.to(Transform::listed(&all)))
    };
    match transforms[step] {
        Transform::Log if value == 0.0 => format!("give {}", with(&[Transform::Log1p])),
        Transform::Clr if value == 0.0 => {
            format!("give a pseudocount, as in {}", with(&[Transform::Add(1.0), Transform::Clr]))
        }
        logarithm if value == 0.0 => {
            format!(
                "give {} or {}",
                with(&[Transform::Log1p]),
                with(&[Transform::Add(1.0), logarithm])
            )
        }
        Transform::Total(_) | Transform::Hellinger => {
            format!(
                "it is for counts and amounts, and {} takes any number",
                with(&[Transform::Chord])
            )
        }
        _ => format!(
            "it is for counts and amounts, and {} takes any number",
            with(&[Transform::Rank])
        ),
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        let remedy = |choice: Missing| names.remedy(Setting::Missing.to(choice));
        let others = |ways: &Ways| ways.offered(names, |_| String::new());
        match *self {
            Self::Core(ref error) => error.explain(names),
            Self::BadLimit => "the limit on missing cells must be a share from 0 to 1".into(),
            Self::MissingCell { row, column, total, rows, columns, ref ways } => {
                let cost = |choice| match choice {
                    Missing::DropRows => format!(" (drops {rows})"),
                    Missing::DropColumns => format!(" (drops {columns})"),
                    Missing::Pairwise | Missing::Mean => String::new(),
                };
                let cell = format!("{}, {}", names.row(row), names.column(column));
                let offered = ways.offered(names, cost);
                let failing = ways
                    .overtaxed
                    .iter()
                    .map(|choice| format!("; too much is missing for {choice}"));
                format!("{cell} is missing ({total} in all){offered}{}", String::from_iter(failing))
            }
            Self::EmptyRow { row, rows } => format!(
                "{} has no values to cluster; remove it, or give {} (drops {rows})",
                names.row(row),
                remedy(Missing::DropRows)
            ),
            Self::NoWholeRow(ref ways) => format!("every row has a missing cell{}", others(ways)),
            Self::NoWholeColumn(ref ways) => {
                format!("every column has a missing cell{}", others(ways))
            }
            Self::TooEmpty { row, cells, limit, some_are_whole } => format!(
                "{} lacks {} of its {} cells; {}raise {} from {limit}",
                names.row(row),
                cells.some,
                cells.all,
                match some_are_whole {
                    true => format!("give {}, or ", remedy(Missing::DropRows)),
                    false => String::new(),
                },
                names.remedy(Setting::MaxMissing)
            ),
            Self::NoMean { column, ref ways } => format!(
                "{} has no mean to fill its missing cells with{}",
                names.column(column),
                others(ways)
            ),
            Self::NewGap { row, column } => format!(
                "{}, {} is missing, and none of the fitted rows lacked that column; give {}",
                names.row(row),
                names.column(column),
                remedy(Missing::DropRows)
            ),
            Self::BadTransform(transform) => {
                format!("{transform} needs a finite number, and a total is above 0")
            }
            Self::OutOfDomain { row, column, value, ref transforms, step } => format!(
                "{}, {} is {value}{}, which {} cannot take; {}",
                names.row(row),
                names.column(column),
                match step {
                    0 => String::new(),
                    _ => format!(" after {}", Transform::listed(&transforms[..step])),
                },
                transforms[step],
                way_out(names, value, transforms, step)
            ),
            Self::NotFinite { row, column } => {
                format!("{}, {} is missing or infinite", names.row(row), names.column(column))
            }
            Self::NoFeatures => {
                format!("{} must be at least 1", names.remedy(Setting::TopFeatures))
            }
            Self::NoComponents => format!("{} must be at least 1", names.remedy(Setting::Pca)),
            Self::TooManyComponents { rows, columns } => format!(
                "{} of {} have at most {}; give {} or fewer",
                counted(rows, "row"),
                counted(columns, "column"),
                counted(rows.min(columns), "component"),
                names.remedy(Setting::Pca.to(rows.min(columns)))
            ),
            Self::ComponentsOfCategories => format!(
                "categories have no principal components; leave out {}",
                names.remedy(Setting::Pca)
            ),
            Self::ComponentsOfGaps => format!(
                "principal components need every cell; give {}",
                names.either([Missing::Mean, Missing::DropRows].map(|to| Setting::Missing.to(to)))
            ),
            Self::BadRowWeight { row, weight } => {
                format!("the weight of {} is {weight}; it must be above 0", names.row(row))
            }
            Self::BadColumnWeight { column } => {
                format!("the weight of {} must be finite and not negative", names.column(column))
            }
            Self::NoWeight => "every column has a weight of 0".into(),
            Self::Damaged => "the parts of the saved preparation do not fit each other".into(),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
