"""Send messages to the system's log, in the format of RFC 3164."""

import _socket
import _thread
import operator
import os
import sys
import time

LOG_EMERG, LOG_ALERT, LOG_CRIT, LOG_ERR, LOG_WARNING, LOG_NOTICE, LOG_INFO, LOG_DEBUG = range(8)
LOG_KERN, LOG_USER, LOG_MAIL, LOG_DAEMON, LOG_AUTH, LOG_SYSLOG = range(0, 48, 8)
LOG_LPR, LOG_NEWS, LOG_UUCP, LOG_CRON, LOG_AUTHPRIV, LOG_FTP = range(48, 96, 8)
LOG_LOCAL0, LOG_LOCAL1, LOG_LOCAL2, LOG_LOCAL3, LOG_LOCAL4, LOG_LOCAL5, LOG_LOCAL6, LOG_LOCAL7 = range(128, 192, 8)
LOG_PID, LOG_CONS, LOG_ODELAY, LOG_NDELAY, LOG_NOWAIT, LOG_PERROR = (1 << bit for bit in range(6))

_ADDRESS = "/var/run/syslog" if sys.platform == "darwin" else "/dev/log"
_LEVEL_BITS, _FACILITY_BITS = 0x7, 0x3F8

_lock = _thread.RLock()
_mask = 0xFF
_settings: tuple[str, int, int] | None = None
_connection: _socket.socket | None = None


def _check_text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be str, not {type(text).__name__}")
    if b"\0" in text.encode():
        raise ValueError("embedded null character")
    return text


def _connect() -> _socket.socket:
    global _connection
    if _connection is None:
        connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_DGRAM)
        try:
            connection.connect(_ADDRESS)
        except OSError:
            connection.close()
            raise
        _connection = connection
    return _connection


def _disconnect() -> None:
    global _connection
    if _connection is not None:
        _connection.close()
        _connection = None


def _send(record: bytes) -> None:
    # The second try reaches a daemon that has been restarted. With none, the message is dropped.
    for _ in range(2):
        try:
            _connect().send(record)
            return
        except OSError:
            _disconnect()


def openlog(ident: str | None = None, logoption: int = 0, facility: int = LOG_USER) -> None:
    """Set the name, options and default facility of later messages."""
    global _settings
    if ident is None:
        ident = os.path.basename(sys.argv[0]) if sys.argv and sys.argv[0] else "python"
    settings = _check_text(ident, "openlog() argument 'ident'"), operator.index(logoption), operator.index(facility)
    sys.audit("syslog.openlog", *settings)
    with _lock:
        _settings = settings
        if logoption & LOG_NDELAY:
            try:
                _connect()
            except OSError:
                pass  # each message tries again


def syslog(*args: int | str) -> None:
    """syslog([priority=LOG_INFO,] message): log a message."""
    if not 1 <= len(args) <= 2:
        raise TypeError("syslog.syslog requires 1 to 2 arguments")
    priority = operator.index(args[0]) if len(args) == 2 else LOG_INFO  # type: ignore[arg-type]
    message = _check_text(args[-1], f"syslog() argument {len(args)}")
    sys.audit("syslog.syslog", priority, message)
    with _lock:
        if _settings is None:
            openlog()
        assert _settings is not None
        ident, options, facility = _settings
        if not _mask & LOG_MASK(priority & _LEVEL_BITS):
            return
        text = f"{ident}[{os.getpid()}]: {message}" if options & LOG_PID else f"{ident}: {message}"
        priority = (priority & _FACILITY_BITS or facility) | priority & _LEVEL_BITS
        _send(f"<{priority}>{time.asctime()[4:19]} {text}".encode())
        if options & LOG_PERROR:
            os.write(2, text.removesuffix("\n").encode() + b"\n")


def closelog() -> None:
    """Close the connection, and forget what openlog has set."""
    global _settings
    sys.audit("syslog.closelog")
    with _lock:
        _settings = None
        _disconnect()


def setlogmask(maskpri: int, /) -> int:
    """Log only the levels in a mask, unless that is 0, and return the previous mask."""
    global _mask
    sys.audit("syslog.setlogmask", maskpri)
    with _lock:
        previous, _mask = _mask, operator.index(maskpri) or _mask
    return previous


def LOG_MASK(pri: int, /) -> int:
    """Return the mask of one level."""
    return 1 << pri


def LOG_UPTO(pri: int, /) -> int:
    """Return the mask of a level and all that are more urgent."""
    return (2 << pri) - 1
