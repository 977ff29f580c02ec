; The Windows installer, for Inno Setup: iscc /DVersion=0.3.0 .build\installer.iss
[Setup]
AppId=Kundun-Agent
AppName=Kundun-Agent
AppVersion={#Version}
DefaultDirName={autopf}\Kundun-Agent
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
SourceDir=..
LicenseFile=LICENSE
OutputDir=dist
OutputBaseFilename=kundun-agent-{#Version}-setup
UninstallDisplayIcon={app}\kundun-desktop.exe

[Files]
Source: "dist\kundun\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion
Source: "LICENSE"; DestDir: "{app}"
Source: "NOTICE"; DestDir: "{app}"

[Icons]
Name: "{autoprograms}\Kundun Control Center"; Filename: "{app}\kundun-desktop.exe"

[Run]
Filename: "{app}\kundun-desktop.exe"; Description: "Open Kundun Control Center"; Flags: postinstall nowait skipifsilent
