//! Running one of the command's steps for Python, which stands in for its terminal and its input.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use cladix::core::{Bytes, Remedy, linkage_matrix};
use cladix::io::Tabular;
use cladix::{Analysis, Annotation, Dataset, Input, Progress};
use cladix_cli::{Failure, Host, Wanted};
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::frame::{of_items, rows_of_items};
use crate::given::{Copied, Handed, HandedColumn};
use crate::keywords::Grammar;
use crate::table::{Column, columns_of};
use crate::work::{Interruptible, locked, run_long};

/// The name under which the table is asked for as values.
const TABLE: &str = "table";

/// What a run has made of its input, for later ones.
#[pyclass(frozen, from_py_object, module = "cladix._native")]
#[derive(Clone)]
pub struct Kept {
    analysis: Arc<Analysis>,
    /// The columns that were named to be shown, and whether they were clustered too.
    shown: (Vec<String>, bool),
}

#[pymethods]
impl Kept {
    fn labels(&self) -> &[String] {
        self.analysis.labels()
    }

    /// The row of a frame that each item is, unless the items are not its rows.
    fn rows(&self) -> Option<Vec<usize>> {
        self.analysis.dataset().typed.as_ref().map(rows_of_items)
    }

    fn linkage<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray2<f64>>, Raised> {
        Ok(linkage_matrix(&self.analysis.clustering()?.tree.merges_as_drawn()?).into_pyarray(py))
    }
}

#[derive(FromPyObject)]
pub struct Request<'py> {
    words: Vec<OsString>,
    in_memory: Vec<(String, Handed<'py>)>,
    columns: Vec<HandedColumn<'py>>,
    labels: Option<Vec<String>>,
    formats: Vec<String>,
    invocation: String,
    earlier: Option<Kept>,
    reuses: bool,
}

/// The result in one format.
#[derive(IntoPyObject)]
pub enum Made {
    File(Vec<u8>),
    Table(Vec<(String, Column)>),
}

/// Runs a command, and calls `hear` with each line that it says.
#[pyfunction]
pub fn run(
    request: Request,
    hear: Bound<PyAny>,
) -> PyResult<(HashMap<String, Made>, Option<Kept>)> {
    let Request { words, in_memory, columns, labels, formats, invocation, earlier, reuses } =
        request;
    let columns = columns.into_iter().map(HandedColumn::into_annotation).collect();
    let given = in_memory.iter().map(|(name, handed)| Ok((name, handed.view()?)));
    let given = given.collect::<PyResult<Vec<_>>>()?;
    let memory = Bytes(given.iter().map(|(_, given)| given.memory().0).sum());

    let said = Arc::<Mutex<Vec<String>>>::default();
    let pass_on = |_: Python| {
        let lines = std::mem::take(&mut *locked(&said));
        lines.into_iter().try_for_each(|line| hear.call1((line,)).map(drop))
    };
    let result = run_long(hear.py(), memory, &pass_on, || {
        let grammar = Grammar::new();
        let matched = grammar.parse(&words)?;
        let copies = given.iter().map(|(name, given)| Ok(((*name).clone(), given.copied()?)));
        let caller = Rc::new(Caller {
            grammar,
            in_memory: RefCell::new(copies.collect::<Result<_, Raised>>()?),
            columns: RefCell::new(columns),
            labels,
            formats,
            invocation,
            earlier,
            reuses,
            said: said.clone(),
            shown: RefCell::default(),
            kept: RefCell::default(),
            made: RefCell::default(),
        });
        cladix_cli::run_for(caller.clone(), &matched).map_err(|failure| caller.raised(failure))?;
        Ok((caller.made.take(), caller.kept.take()))
    });
    pass_on(hear.py())?;
    result
}

struct Caller {
    grammar: Grammar,
    in_memory: RefCell<HashMap<String, Copied>>,
    /// Further annotations for the first input.
    columns: RefCell<Vec<Annotation>>,
    labels: Option<Vec<String>>,
    formats: Vec<String>,
    invocation: String,
    earlier: Option<Kept>,
    reuses: bool,
    said: Arc<Mutex<Vec<String>>>,
    shown: RefCell<(Vec<String>, bool)>,
    kept: RefCell<Option<Kept>>,
    made: RefCell<HashMap<String, Made>>,
}

impl Caller {
    fn read_with(&self, name: &Path, input: &Input) -> Result<Dataset, Failure> {
        let text = name.to_string_lossy();
        Ok(match self.in_memory.borrow_mut().remove(&*text) {
            Some(copy) => Dataset::read_with(name, input, |options| copy.read(&text, options))?,
            None => Dataset::read(name, input)?,
        })
    }

    fn raised(&self, Failure { class, message, remedies, .. }: Failure) -> Raised {
        let remedies = remedies.iter().map(|remedy| self.grammar.remedy(remedy)).collect();
        Raised { class, message, remedies }
    }

    /// The command would leave a column that is shown out of the clustering, and so show another tree.
    fn check_not_clustered(&self, shown: &[String]) -> Result<(), Failure> {
        let Some(Kept { analysis, .. }) = &self.earlier else { return Ok(()) };
        let columns = analysis.dataset().table().map_or(&[][..], |table| table.columns());
        let is_clustered = |name: &&String| {
            analysis.dataset().annotation(name).is_err()
                && columns.iter().any(|column| cladix::io::same_name(column, name))
        };
        match shown.iter().find(is_clustered) {
            Some(name) => Err(Failure::usage(format!(
                "{name:?} was clustered; give its values here, or give cluster() annotate={name:?} \
                 to set it aside"
            ))),
            None => Ok(()),
        }
    }
}

impl Host for Caller {
    fn read(&self, name: &Path, input: &Input) -> Result<Dataset, Failure> {
        self.check_not_clustered(&input.options.shown)?;
        let mut input = input.clone();
        input.options.labels.clone_from(&self.labels);
        if let Some(Kept { shown: (shown, are_clustered), .. }) = &self.earlier {
            input.options.shown.extend_from_slice(shown);
            input.options.cluster_shown = *are_clustered;
        }
        self.shown.replace((input.options.shown.clone(), input.options.cluster_shown));
        let mut dataset = self.read_with(name, &input)?;
        for column in self.columns.take() {
            let column = of_items(column, dataset.typed.as_ref());
            let what = "values, one for each item,";
            cladix::core::Error::check_count(what, dataset.labels().len(), column.texts().len())?;
            dataset.annotations.insert(0, column);
        }
        Ok(dataset)
    }

    fn read_as_it_is(&self, name: &Path) -> Result<Dataset, Failure> {
        self.read_with(name, &Input::default())
    }

    fn kept(&self, shown: &[String]) -> Result<Option<Arc<Analysis>>, Failure> {
        self.check_not_clustered(shown)?;
        Ok(self.earlier.as_ref().filter(|_| self.reuses).map(|kept| kept.analysis.clone()))
    }

    fn keep(&self, analysis: &Arc<Analysis>) {
        self.kept.replace(Some(Kept { analysis: analysis.clone(), shown: self.shown.take() }));
    }

    fn wanted(&self) -> Vec<Wanted> {
        let wanted =
            |name: &String| if name == TABLE { Wanted::Table } else { Wanted::File(name.clone()) };
        self.formats.iter().map(wanted).collect()
    }

    fn take_file(&self, format: &str, content: Vec<u8>) {
        self.made.borrow_mut().insert(format.into(), Made::File(content));
    }

    fn take_table(&self, table: &dyn Tabular) {
        self.made.borrow_mut().insert(TABLE.into(), Made::Table(columns_of(table)));
    }

    fn hear(&self, line: &str) {
        locked(&self.said).push(line.into());
    }

    fn progress(&self) -> Arc<dyn Progress + Send> {
        Arc::new(Interruptible)
    }

    fn remedy(&self, remedy: &Remedy) -> String {
        self.grammar.remedy(remedy)
    }

    fn respell(&self, message: &str) -> String {
        self.grammar.respell(message)
    }

    fn invocation(&self) -> String {
        self.invocation.clone()
    }
}
