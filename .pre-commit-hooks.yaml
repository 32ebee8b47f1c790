- id: unskip
  name: unskip
  description: Flag stale and expired skip entries, and block a commit that breaks the registry.
  entry: unskip hook run
  language: system
  pass_filenames: false
  always_run: true
  # Warnings leave the exit code at 0, and would not be shown otherwise.
  verbose: true
- id: unskip-pip
  name: unskip
  description: The same, but pre-commit builds and installs unskip itself. That needs a C compiler and the libraries.
  entry: unskip hook run
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
