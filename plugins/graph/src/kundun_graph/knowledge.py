"""What other plugins know about some code, as one line each for a terminal."""

from kundun.api import Reply


def memory_line(memory: Reply) -> str:
    marks = filter(None, (memory["type"], memory.get("outcome"), memory.get("stale") and "STALE"))
    content = " ".join(memory["content"].split())
    return f"#{memory['id']} {memory['title']} ({', '.join(marks)}): {content}"


def task_line(task: Reply) -> str:
    return f"#{task['id']} {task['title']} ({task['status']}, {task['priority']})"


def finding_line(finding: Reply) -> str:
    return f"line {finding['line']}, {finding['severity']} {finding['code']}: {finding['message']}"
