//! The command's options as Python's keywords. They are read off its grammar, so there is no second list.

use std::any::TypeId;
use std::path::PathBuf;

use cladix::core::{Remedy, Setting, Suggested, visible};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};
use pyo3::prelude::*;

use crate::error::Raised;

/// One option of one command.
#[pyclass(frozen, get_all, module = "cladix._native")]
pub struct Keyword {
    name: String,
    aliases: Vec<String>,
    /// The option as the command takes it.
    flag: String,
    /// `bool` for a switch, and `int`, `float`, `path`, `text`, or `choice` for anything else.
    kind: &'static str,
    /// What the command's help shows for its value, such as `COL`.
    stand_in: String,
    is_repeated: bool,
    splits_at_commas: bool,
    /// `input` or `settings` if it decides the tree, or else the heading that it has in the help.
    group: String,
    help: String,
}

/// The keywords of each command that takes an input.
#[pyfunction]
pub fn grammar() -> Vec<(String, Vec<Keyword>)> {
    let grammar = Grammar::new();
    let [input, settings] = cladix_cli::deciding_options();
    let group = |option: &Arg| {
        let is_in = |group: &Command| group.get_arguments().any(|known| known == option);
        match option.get_help_heading() {
            _ if is_in(&input) => "input".into(),
            _ if is_in(&settings) => "settings".into(),
            heading => heading.unwrap_or_default().to_lowercase(),
        }
    };
    let keyword = |option: &Arg| Keyword {
        name: name(option),
        aliases: option.get_all_aliases().into_iter().flatten().map(as_identifier).collect(),
        flag: flag(option),
        kind: kind(option),
        stand_in: option.get_value_names().unwrap_or_default().join(" "),
        is_repeated: matches!(option.get_action(), ArgAction::Append),
        splits_at_commas: option.get_value_delimiter().is_some(),
        group: group(option),
        help: grammar.respell(&option.get_help().map(ToString::to_string).unwrap_or_default()),
    };
    let commands = grammar.0.get_subcommands().filter(|command| options(command).next().is_some());
    commands
        .map(|command| (command.get_name().into(), options(command).map(keyword).collect()))
        .collect()
}

/// Refuses `words` that no run would take, whatever its data.
#[pyfunction]
pub fn check_words(words: Vec<std::ffi::OsString>) -> Result<(), Raised> {
    Grammar::new().parse(&words).map(drop)
}

fn options(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|argument| !argument.is_positional())
}

fn flag(option: &Arg) -> String {
    match (option.get_long(), option.get_short()) {
        (Some(long), _) => format!("--{long}"),
        (None, short) => format!("-{}", short.expect("an option has a name")),
    }
}

fn name(option: &Arg) -> String {
    match flag(option).trim_start_matches('-') {
        // Python keeps that word for itself.
        "as" => Setting::Kind.to_string(),
        name => as_identifier(name),
    }
}

fn as_identifier(name: &str) -> String {
    name.replace('-', "_")
}

fn kind(option: &Arg) -> &'static str {
    let parsed = option.get_value_parser().type_id();
    let is_any = |types: &[TypeId]| types.iter().any(|known| parsed == *known);
    match () {
        () if !option.get_action().takes_values() => "bool",
        () if is_any(&[TypeId::of::<usize>(), TypeId::of::<u64>(), TypeId::of::<u32>()]) => "int",
        () if is_any(&[TypeId::of::<u16>()]) => "int",
        () if is_any(&[TypeId::of::<f64>()]) => "float",
        () if is_any(&[TypeId::of::<PathBuf>()]) => "path",
        () if is_any(&[TypeId::of::<String>()]) => "text",
        () => "choice",
    }
}

/// The commands and their options.
pub struct Grammar(Command);

impl Grammar {
    pub fn new() -> Self {
        Self(cladix_cli::grammar())
    }

    /// Reads `words`, in which each member of a list is given on its own and so may hold a comma.
    pub fn parse(&self, words: &[std::ffi::OsString]) -> Result<ArgMatches, Raised> {
        let whole = |command: Command| command.mut_args(|option| option.value_delimiter(None));
        let grammar = self.0.clone().no_binary_name(true).mut_subcommands(whole);
        grammar.try_get_matches_from(words).map_err(|error| Raised::settings(self.reason(&error)))
    }

    /// Why the keywords were refused, without the advice that is meant for a shell.
    fn reason(&self, error: &clap::Error) -> String {
        let named = |context| {
            let shown = error.get(context).map(ToString::to_string).unwrap_or_default();
            let options = shown.split([' ', ',', '<', '>', '|']).filter_map(|flag| self.find(flag));
            options.map(|option| format!("`{}`", name(option))).collect::<Vec<_>>().join(" or ")
        };
        let keyword = named(ContextKind::InvalidArg);
        let value = error.get(ContextKind::InvalidValue).map(ToString::to_string);
        let choices =
            error.get(ContextKind::ValidValue).map(|all| format!("expected one of {all}"));
        let cause = std::error::Error::source(error).map(ToString::to_string).or(choices);
        match (error.kind(), value, cause) {
            (ErrorKind::ArgumentConflict, ..) => {
                format!("{keyword} cannot be given with {}", named(ContextKind::PriorArg))
            }
            (ErrorKind::MissingRequiredArgument, ..) if !keyword.is_empty() => {
                format!("this also needs {keyword}")
            }
            (ErrorKind::MissingRequiredArgument, ..) => "this step lacks an input".into(),
            (_, Some(value), Some(cause)) => format!("{keyword} cannot be {value:?}: {cause}"),
            _ => {
                let text = error.to_string();
                let first = text.split("\n\n").next().unwrap_or_default();
                self.respell(first.trim_start_matches("error: "))
            }
        }
    }

    fn find(&self, wanted: &str) -> Option<&Arg> {
        self.0.get_subcommands().flat_map(options).find(|option| flag(option) == wanted)
    }

    /// `remedy` as it is typed, such as `missing="pairwise"`.
    pub fn remedy(&self, remedy: &Remedy) -> String {
        let value = visible(remedy.value.text());
        let Some(option) = self.find(&cladix_cli::flag(remedy.setting)) else {
            return format!("`{value}()`");
        };
        match remedy.value {
            Suggested::Unstated => mention(option),
            Suggested::Any(stand_in) => format!("{}={stand_in}", name(option)),
            Suggested::Name(_) => format!("{}={:?}", name(option), remedy.value.text()),
            Suggested::Choice(_) => setting(option, &value),
        }
    }

    /// `text` with a keyword in the place of each option, and of any value after it.
    pub fn respell(&self, text: &str) -> String {
        let mut respelled = Vec::new();
        let mut words = text.split(' ').map(Word::of).peekable();
        while let Some(word) = words.next() {
            let Some(option) = Some(word.core)
                .filter(|core| core.starts_with('-'))
                .and_then(|core| self.find(if core == "-o" { "--output" } else { core }))
            else {
                respelled.push([word.before, word.core, word.after].concat());
                continue;
            };
            let value = words.next_if(|next| word.after.is_empty() && is_value(option, next.core));
            respelled.push(match value {
                Some(value) => [word.before, &setting(option, value.core), value.after].concat(),
                None => [word.before, &mention(option), word.after].concat(),
            });
        }
        respelled.join(" ").replace("``", "`")
    }
}

/// A word, and the punctuation around it.
struct Word<'a> {
    before: &'a str,
    core: &'a str,
    after: &'a str,
}

impl<'a> Word<'a> {
    fn of(text: &'a str) -> Self {
        let rest = text.trim_start_matches(['(', '[', '`', '\'']);
        let core = rest.trim_end_matches([')', ']', '`', '\'', ',', ';', ':', '.']);
        Self { before: &text[..text.len() - rest.len()], core, after: &rest[core.len()..] }
    }
}

fn is_value(option: &Arg, word: &str) -> bool {
    match kind(option) {
        "bool" | "text" => false,
        "path" => word.contains('.'),
        _ => {
            let accepts = |word| {
                let value = Arg::new("value").value_parser(option.get_value_parser().clone());
                Command::new("").arg(value).try_get_matches_from(["", "--", word]).is_ok()
            };
            // An option that takes any word, as the name of a file, gives no hint.
            accepts(word) && !accepts("or")
        }
    }
}

fn mention(option: &Arg) -> String {
    match kind(option) {
        "bool" => format!("{}=True", name(option)),
        _ => format!("`{}`", name(option)),
    }
}

fn setting(option: &Arg, value: &str) -> String {
    match name(option).as_str() {
        "output" => format!("save({value:?})"),
        name if value.parse::<f64>().is_ok_and(f64::is_finite) => format!("{name}={value}"),
        name => format!("{name}={value:?}"),
    }
}
