use rust_stemmers::{Algorithm, Stemmer};

macro_rules! languages {
    ($($variant:ident $name:literal $code:literal),+) => {
        /// A language with a Snowball stemmer and an NLTK stop list.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum Language { $($variant),+ }

        cladix_core::named!(Language { $($name => Self::$variant),+ } aliases { $($code => Self::$variant),+ });

        impl Language {
            /// The language's commonest function words, in lower case.
            pub fn stop_words(self) -> Vec<String> {
                let code = match self { $(Self::$variant => $code),+ };
                stop_words::get(code).iter().map(|word| word.to_string()).collect()
            }

            pub(crate) fn stemmer(self) -> Stemmer {
                Stemmer::create(match self { $(Self::$variant => Algorithm::$variant),+ })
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
