"""What can go wrong. Each message names the cause, and any keyword that would help."""


class Error(Exception):
    """The base of all the package's errors."""


class InputError(Error, ValueError):
    """The input is malformed, contradictory or past a stated limit."""


class DamagedError(InputError):
    """A stored file does not match its checksum."""


class ResourceError(Error, RuntimeError):
    """The machine lacks the memory, the disk or the GPU for the job."""


class CheckError(Error, RuntimeError):
    """A check failed, so the figures were withheld."""


class StoppedError(Error, TimeoutError):
    """The time limit ran out. The message says how far the run came."""


class FileError(Error, OSError):
    """The operating system refused a read or a write."""
