package speed

import (
	"fmt"
	"os"
	"os/exec"
)

var postgresSection = section{
	name: "postgres", title: "Import into PostgreSQL, ns a link", inputs: stretchedCorpora,
	contenders: func(t *trial) ([]contender, error) {
		server := os.Getenv("CANONURL_POSTGRES")
		if server == "" {
			return nil, fmt.Errorf("set CANONURL_POSTGRES to the URL of a scratch database: server %w", exec.ErrNotFound)
		}
		canonurl, links, err := t.commandAndLinks()
		if err != nil {
			return nil, err
		}
		psql := func(script string) func() error {
			return command("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--command", script, server)
		}
		if err := psql("CREATE SCHEMA canonurl_bench")(); err != nil {
			return nil, err
		}
		t.cleanups = append(t.cleanups, psql("DROP SCHEMA canonurl_bench CASCADE"))

		const table = "canonurl_bench.links"
		load, empty := command(canonurl, "import", server, links, "--table", table), psql("TRUNCATE "+table)
		copyRows := func(direction string) func() error {
			return psql(fmt.Sprintf(`\copy %s (url, url_key, url_hash) %s '%s'`, table, direction, t.path("finished.tsv")))
		}
		if err := load(); err != nil {
			return nil, err
		}
		return []contender{
			{name: "canonurl import", prepare: empty, run: load},
			{name: "COPY of the finished rows", prepare: empty, run: copyRows("FROM")},
		}, copyRows("TO")()
	},
	ratios: []ratio{{label: "import / COPY", target: "≤ 1.3", of: "canonurl import", to: "COPY of the finished rows"}},
}
