"""Run a command in the project's server, which has its imports done and its index current.

`client` runs before anything heavy is imported, so it and what it imports (`channel`, `registry`)
use little of the standard library, and not even `typing`.

After each side has shown its token, the client sends (arguments, folder, root variable). The
server then sends messages that start with one of the words below, until DECLINED or FINISHED.
"""

WORKING = "working"  # a sign of life, with (done, total, message) if there is progress to show
READ = "read"  # with a limit. The client answers with its standard input.
WRITING = "writing"  # the client answers, and from then on never runs the command itself
DECLINED = "declined"  # nothing was done, and the client runs the command itself
FINISHED = "finished"  # with the exit code, and a list of (text, is for standard error)
