# `system` runs your own install, so that the hook has your language packs and shares your index.
- id: kundun-check
  name: Kundun rules and failed approaches
  description: Stop a commit whose added lines a memory forbids.
  entry: kundun git-hook pre-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: kundun-capture
  name: Kundun commit capture
  description: Record each commit as a memory of low importance.
  entry: kundun git-hook post-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [post-commit]
