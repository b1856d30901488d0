//! Choices that are read and printed by name.

use crate::error::{Error, Result};

/// The choice with that name, in either letter case, and with `-` and `_` alike.
pub(crate) fn find<T: Copy>(choices: &[(T, &str)], text: &str) -> Result<T> {
    let plain = |name: &str| name.trim().to_lowercase().replace('_', "-");
    let found = choices.iter().find(|(_, name)| plain(name) == plain(text));
    found.map(|(choice, _)| *choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(_, name)| *name)).join(", ");
        Error::input(format!("there is no `{}`; choose from {names}", text.escape_debug()))
    })
}

/// Gives an enum `NAMED`, `name`, `Display` and `FromStr`, from the name of each variant.
macro_rules! named {
    ($choice:ty: $($variant:ident $name:literal),* $(,)?) => {
        impl $choice {
            pub(crate) const NAMED: &[(Self, &str)] = &[$((Self::$variant, $name)),*];

            /// Its name in the command's options and output.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> $crate::error::Result<Self> {
                $crate::named::find(Self::NAMED, text)
            }
        }
    };
}
pub(crate) use named;
