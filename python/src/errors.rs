//! The library's errors as the package's exceptions, with keywords in place of its settings.

use pegcount::{Error, Remedy, Setting};
use pyo3::{PyErr, import_exception};

import_exception!(pegcount._errors, InputError);
import_exception!(pegcount._errors, DamagedError);
import_exception!(pegcount._errors, ResourceError);
import_exception!(pegcount._errors, CheckError);
import_exception!(pegcount._errors, StoppedError);
import_exception!(pegcount._errors, FileError);

fn keyword(setting: Setting, value: &str) -> String {
    match (setting, setting.name()) {
        (Setting::Each, _) => "a call for each board".into(),
        (Setting::Positions, _) => "`position`".into(),
        (Setting::MaxPositions, _) => String::new(),
        (_, name) if setting.is_switch() => format!("{name}=True"),
        (_, name) if value.is_empty() => format!("`{name}`"),
        (Setting::Depth, name) => format!("{name}={value}"),
        (_, name) => format!("{name}={value:?}"),
    }
}

pub fn raise(error: Error) -> PyErr {
    let message = error.message().worded(|remedy| match remedy {
        Remedy::Give(Setting::Each, _) => String::new(),
        Remedy::Drop(setting) => format!("leave out `{}`", setting.name()),
        remedy => remedy.worded(keyword),
    });
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Damaged { .. } => DamagedError::new_err(message),
        Error::Check(_) => CheckError::new_err(message),
        Error::Stopped(_) => StoppedError::new_err(message),
        Error::Io { .. } => FileError::new_err(message),
        _ => ResourceError::new_err(message),
    }
}
