use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

macro_rules! languages {
    ($($variant:ident $name:literal $code:literal),+) => {
        /// A language with a Snowball stemmer and an NLTK stop list.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[allow(missing_docs)]
        pub enum Language { $($variant),+ }

        cladix_core::named!(Language { $($name => Self::$variant),+ } aliases { $($code => Self::$variant),+ });

        impl Language {
            fn stop_list(self) -> &'static [&'static str] {
                stop_words::get(match self { $(Self::$variant => $code),+ })
            }

            pub(crate) fn stemmer(self) -> Stemmer {
                Stemmer::new(match self { $(Self::$variant => Algorithm::$variant),+ })
            }
        }
    };
}

languages!(
    Arabic "arabic" "ar", Danish "danish" "da", Dutch "dutch" "nl", English "english" "en",
    Finnish "finnish" "fi", French "french" "fr", German "german" "de", Greek "greek" "el",
    Hungarian "hungarian" "hu", Italian "italian" "it", Norwegian "norwegian" "no",
    Portuguese "portuguese" "pt", Romanian "romanian" "ro", Russian "russian" "ru",
    Spanish "spanish" "es", Swedish "swedish" "sv", Turkish "turkish" "tr"
);

impl Language {
    /// The language's commonest function words, in lower case.
    pub fn stop_words(self) -> Vec<String> {
        self.stop_list().iter().map(|word| word.to_string()).collect()
    }

    /// The language whose whole stop list is among `words`.
    pub(crate) fn of_stop_words(words: &[String]) -> Option<Self> {
        let words: FxHashSet<_> = words.iter().map(String::as_str).collect();
        let mut languages = Self::NAMES.iter().map(|&(_, language)| language);
        languages.find(|language| language.stop_list().iter().all(|word| words.contains(word)))
    }

    /// The function words that lose their vowel and join the next word by an apostrophe.
    pub(crate) fn elisions(self) -> &'static [&'static str] {
        match self {
            Self::French => &[
                "c", "ç", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu",
                "quoiqu",
            ],
            Self::Italian => &[
                "c", "d", "l", "m", "n", "s", "t", "v", "ch", "gl", "un", "all", "agl", "coll",
                "dall", "dagl", "dell", "degl", "nell", "negl", "sull", "sugl", "anch", "com",
                "cos", "dov", "quand", "quant", "quell", "quest", "tutt",
            ],
            Self::Greek => &["μ", "σ", "τ", "απ", "γι", "επ", "κατ", "μετ", "παρ"],
            _ => &[],
        }
    }

    /// A `word` in lower case, in one of the spellings that writers and the stop list vary between.
    pub(crate) fn without_variants(self, word: &str) -> String {
        let without_marks = || word.nfd().filter(|&letter| !is_combining_mark(letter));
        match self {
            Self::Arabic => without_marks().filter(|&letter| letter != 'ـ').collect(),
            Self::German => word.replace('ß', "ss"),
            Self::Greek => without_marks().collect(),
            // The list has these two as Latin-1 shows them.
            Self::Hungarian => word.replace('õ', "ő").replace('û', "ű"),
            Self::Romanian => word.replace('ş', "ș").replace('ţ', "ț"),
            Self::Russian => word.replace('ё', "е"),
            _ => word.into(),
        }
    }
}
