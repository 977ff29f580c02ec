# The frozen application: `pyinstaller .build/kundun.spec`, with kundun-agent[all,desktop] installed.
import os
from importlib.metadata import distributions
from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_all, copy_metadata

from kundun_desktop.icon import draw_icon

# Plugins are found through metadata and imported by name, so no analysis can see them.
datas, binaries, modules = [], [], []
for name in sorted({distribution.name for distribution in distributions()}):
    package = name.replace("-", "_")
    if package.startswith(("kundun_", "tree_sitter")):
        datas += copy_metadata(name, recursive=True)
        if package != "kundun_agent":
            found = collect_all("kundun" if package == "kundun_core" else package, include_py_files=False)
            for whole, part in zip((datas, binaries, modules), found):
                whole += part

icon = os.path.join(workpath, "kundun.ico")
os.makedirs(workpath, exist_ok=True)
draw_icon(256).save(icon)

analysis = Analysis(
    [find_spec("kundun_desktop.launcher").origin],
    datas=datas,
    binaries=binaries,
    hiddenimports=modules,
    excludes=["pytest", "tkinter"],
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in (("kundun", True), ("kundun-desktop", False))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="kundun")
