# Chromium's test expectations, which Dawn uses too. Give a run's tags as --tag tags="linux intel release".
usual_path: '(^|/)[\w-]*([Ee]xpectations(\.txt)?|slow_tests\.txt)$'
usual_text: '^# results: \['
format: pattern
pattern: '^(?:(?<issue>(?:(?:crbug\.com|skbug\.com|webkit\.org|b)/\S+ +)+))?(?:\[ (?<tags>[^\]]+) \] +)?(?<test>\S+) +\[ (?<expect>[^\]]+) \]$'
write: '{test} [ {expect} ]'
matches: stars
against: name
statuses: {Failure: xfail, Skip: skip, RetryOnFailure: flaky, Crash: xfail, Timeout: xfail, Slow: none, Pass: none}
longest_wins: true
ignore: '^# (?:[a-z_]+: (?:\[|true|false|union|override)|END TAG HEADER)|^#\s{2,}.*\]$'
