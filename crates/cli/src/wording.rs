//! The library's errors and notes in the command's words.

use cladix::core::{Explain, Names, Remedy, Setting, Suggested, visible};

use crate::host;

/// An error or a note, with its rows counted from 1 and its remedies as options.
pub fn worded(message: &dyn Explain) -> String {
    message.explain(Names::new(&[], &[]).worded(&option))
}

/// A message of the command's own, with the options in it as the user types them.
pub fn spelled(message: &str) -> String {
    host::current().map_or_else(|| message.into(), |host| host.respell(message))
}

/// `remedy` as it is typed, such as `--missing pairwise`.
pub fn option(remedy: &Remedy) -> String {
    if let Some(host) = host::current() {
        return host.remedy(remedy);
    }
    let value = visible(remedy.value.text());
    if remedy.setting == Setting::Step {
        return format!("`cladix {value}`");
    }
    let flag = flag(remedy.setting);
    match remedy.value {
        Suggested::Unstated => flag,
        Suggested::Name(_) => format!("{flag} \"{value}\""),
        _ if value == ";" => format!("{flag} ';'"),
        _ => format!("{flag} {value}"),
    }
}

/// The option for `setting`.
pub fn flag(setting: Setting) -> String {
    match setting {
        Setting::Count => "-k".into(),
        Setting::Kind => "--as".into(),
        setting => format!("--{setting}").replace('_', "-"),
    }
}
