package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("a file that the PostgreSQL connection needs: %w", file)
	}
	if err != nil || strings.Contains(config.Host+config.Database, "@") || hasStrayAt(url) {
		return nil, errors.New("the PostgreSQL URL or one of its options is not valid: the form is " +
			"postgres://USER:PASSWORD@HOST:PORT/DATABASE, with @ / ? # % in the password percent-encoded")
	}
	if err := applyLibpqOptions(config); err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "canonurl"
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	// A pooler may give each transaction another server connection, so no statement may be cached.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	return pgx.ConnectConfig(ctx, config)
}

// applyLibpqOptions deals with the options that pgx does not know, and would send to the server as settings.
func applyLibpqOptions(config *pgx.ConnConfig) error {
	options := config.RuntimeParams
	if addresses := cmp.Or(options["hostaddr"], os.Getenv("PGHOSTADDR")); addresses != "" {
		if strings.Contains(addresses, ",") || strings.HasPrefix(config.Host, "/") {
			return errors.New("the PostgreSQL option hostaddr takes one address, and needs a host name beside it")
		}
		config.LookupFunc = func(context.Context, string) ([]string, error) { return []string{addresses}, nil }
	}
	// These only tune the connection. Go turns TCP keepalives on by itself.
	for _, name := range []string{"hostaddr", "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
		"tcp_user_timeout", "fallback_application_name", "sslcompression", "load_balance_hosts"} {
		delete(options, name)
	}
	if options["gssencmode"] != "require" {
		delete(options, "gssencmode")
	}
	for _, name := range []string{"gssencmode", "sslcrl", "sslcrldir", "requirepeer", "ssl_min_protocol_version", "ssl_max_protocol_version"} {
		if _, given := options[name]; given {
			return fmt.Errorf("the PostgreSQL option %s is not supported", name)
		}
	}
	return nil
}

// hasStrayAt reports whether a ? or # cuts off what was meant as USER:PASSWORD@.
func hasStrayAt(url string) bool {
	before, _, found := strings.Cut(url, "@")
	i := strings.IndexAny(before, "?#")
	return found && i >= 0 && !strings.Contains(before[i:], "=")
}
