# Sums up the events of "go test -json", and fails if a test was skipped for a reason that is not listed here.
def expected_skip: test("CANONURL_DATA|CANONURL_FOREIGN|this SQLite has no");
def ended($action): any(.Action == $action);
def output: map(.Output // empty) | add // "";

(map(select(.Test)) | group_by([.Package, .Test])) as $tests
| ($tests | map(select(ended("skip")) | output)) as $skipped
| ($tests | map(select(ended("pass") or ended("skip") | not) | output)) as $failed
| ($skipped | map(select(expected_skip | not))) as $unexpected
| $skipped[], $failed[], (map(select(.Test | not)) | output),
  "\($tests | map(select(ended("pass"))) | length) passed, \($failed | length) failed, \($skipped | length) skipped\n",
  if $unexpected == [] then empty
  else "These tests must not be skipped; .ci/install should install what they need:\n\($unexpected | add)" | halt_error(1)
  end
