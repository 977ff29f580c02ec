"""Changes to the memories for all projects, passed on as events of this project."""

from kundun.api import Job, Project

POLL_SECONDS = 0.5


class Relay:
    """Copies memory events from the user's own store, which no reader of a project follows."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._last_id = 0
        if user := project.host.user_project():
            with user.scope():
                self._last_id = user.events.last_id()

    def pass_on(self) -> float:
        if user := self._project.host.user_project():
            with user.scope():
                events = user.events.after(self._last_id)
            for event in events:
                self._last_id = event.id or 0
                if event.type.startswith("memory."):
                    self._project.events.append(event)
        return POLL_SECONDS


RELAY = Job(
    name="user-memories",
    run=lambda project: project.state(Relay).pass_on(),
    roles=("daemon",),
    delay=0,
)
