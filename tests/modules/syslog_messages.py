# gorgon only: it points the module at a socket of its own
import os
import re
import socket
import syslog

from support import raises

syslog._ADDRESS = "log"
syslog.syslog("nobody listens")
with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as daemon:
    daemon.bind("log")
    syslog.openlog("me", syslog.LOG_PID, syslog.LOG_MAIL)
    assert syslog.setlogmask(syslog.LOG_UPTO(syslog.LOG_INFO)) == 0xFF
    syslog.syslog(syslog.LOG_DEBUG, "masked")
    syslog.syslog("100% é")
    assert re.fullmatch(rf"<22>\w\w\w .\d \d\d:\d\d:\d\d me\[{os.getpid()}\]: 100% é", daemon.recv(99).decode())
    syslog.syslog(syslog.LOG_ERR | syslog.LOG_CRON, "other")
    assert daemon.recv(99).startswith(b"<75>")
    syslog.closelog()
with raises(ValueError, "embedded null character"):
    syslog.syslog("a\0b")
