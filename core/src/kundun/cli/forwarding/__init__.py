"""Run a command in the project's server, which has its imports done and its index current.

`client` runs before anything heavy is imported, so it and what it imports (`channel`, `registry`)
use little of the standard library, and not even `typing`.

After a handshake in which each side shows its token, the client sends its arguments, its folder and
its `KUNDUN_PROJECT_ROOT`. The server's messages start with one of the words below, and end with
DECLINED or FINISHED.
"""

WORKING = "working"  # a heartbeat, with (done, total, message) if there is progress to show
READ = "read"  # with a limit. The client answers with its standard input.
WRITING = "writing"  # the client answers, and from then on never runs the command itself
DECLINED = "declined"  # nothing was done, and the client runs the command itself
FINISHED = "finished"  # with the exit code, and a list of (text, is for standard error)
