//! Options that flags, JSON and Python all spell the same way.

/// Gives an enum `FromStr`, `Display` and serde, by the word for each variant. `or Variant` takes a number.
macro_rules! spelled {
    ($type:ident as $name:literal { $($word:literal => $variant:ident),* } $(or $number:ident)?) => {
        impl std::str::FromStr for $type {
            type Err = crate::Error;

            fn from_str(given: &str) -> Result<Self, crate::Error> {
                let word = given.trim().to_lowercase().replace("centred", "centered").replace("tf-idf", "tfidf");
                $(if word == $word {
                    return Ok(Self::$variant);
                })*
                $(if let Ok(number) = word.parse() {
                    return Ok(Self::$number(number));
                })?
                let choices = [$($word,)* $(spelled!(@number $number))?];
                Err(crate::Error::invalid($name, format!("{given:?}"), choices.join(" or ")))
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant => formatter.write_str($word),)*
                    $(Self::$number(number) => number.fmt(formatter),)?
                }
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
    (@number $variant:ident) => {
        "a whole number"
    };
}

pub(crate) use spelled;
