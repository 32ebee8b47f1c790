- id: unskip
  name: unskip
  description: Flag stale and expired skip entries, and block a commit that breaks the registry.
  entry: unskip hook run
  language: system
  pass_filenames: false
  always_run: true
  # Warnings leave the exit code at 0, and would not be shown otherwise.
  verbose: true
