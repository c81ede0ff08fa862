package postgres

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// IsURL reports whether a database argument names a PostgreSQL server.
func IsURL(arg string) bool {
	return strings.HasPrefix(arg, "postgres://") || strings.HasPrefix(arg, "postgresql://")
}

func connect(ctx context.Context, url string) (*pgx.Conn, error) {
	// A malformed URL puts pieces of the password in the host, port or database,
	// where messages would show them, so no detail is given.
	config, err := pgx.ParseConfig(url)
	if err != nil || strings.Contains(config.Host+config.Database, "@") || hasStrayAt(url) {
		return nil, errors.New("the PostgreSQL URL or one of its options is not valid: the form is " +
			"postgres://USER:PASSWORD@HOST:PORT/DATABASE, with @ / ? # % in the password percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "canonurl"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	// The staging table changes from batch to batch, so no statement may be cached.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	return pgx.ConnectConfig(ctx, config)
}

// hasStrayAt reports whether a ? or # cuts off what was meant as USER:PASSWORD@.
func hasStrayAt(url string) bool {
	before, _, found := strings.Cut(url, "@")
	i := strings.IndexAny(before, "?#")
	return found && i >= 0 && !strings.Contains(before[i:], "=")
}
