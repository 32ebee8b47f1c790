# deqp-runner's skips and flakes, as Mesa keeps them. The start of a file's name is its config, unless it is `all`.
usual_path: '(^|/)(\.gitlab-ci/all-skips|ci/(?<star>[\w.-]+)-(skips|flakes))\.txt$'
usual_text: '(?i)deqp|piglit|\b(KHR|GTF)-GL|^[\w.-]+@'
format: pattern
pattern: '^(?<test>.+)$'
matches: regex
from:
  config: {$file: '^(?:all|(.+))-(?:skips|flakes)\.'}
  expect: {$file: '-(skips|flakes)\.'}
shown_as: absent
lookahead: false
