package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
)

// access is SQLite's "mode" parameter. readWrite opens a write-protected file too.
type access string

const (
	readOnly  access = "ro"
	readWrite access = "rw"
	create    access = "rwc"
)

// openDatabase opens the SQLite file at path, which is never read as a DSN.
func openDatabase(ctx context.Context, path string, mode access) (*sqlx.DB, error) {
	if isConnectionString(path) {
		return nil, errors.New("expected the path of an SQLite file; only import writes to a server, given as postgres://USER@HOST/DATABASE")
	}
	if slices.Contains([]string{"", "-", ":memory:"}, path) || strings.HasPrefix(path, "file:") {
		return nil, fmt.Errorf("expected the path of an SQLite file, not %q", path)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && mode != create:
		return nil, fmt.Errorf("%s: no such database file", path)
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s: a folder, not a database file", path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: "mode=" + string(mode)}
	db, err := driverFor(ctx).Connect(ctx, dsn.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// SQLite notices that a file is no database only when it first reads it.
	if _, err := db.ExecContext(ctx, "SELECT 1 FROM sqlite_master LIMIT 1"); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

func isConnectionString(arg string) bool {
	return regexp.MustCompile(`(?i)^[a-z][a-z0-9+]+://|(^|\s)(password|dbname)\s*=`).MatchString(arg)
}

// hidePasswords takes connection strings out of a message that quotes an
// argument, as one does when the arguments are in the wrong order.
func hidePasswords(message string, args []string) string {
	secret := regexp.MustCompile(`(?is)postgres(ql)?(\+\w+)?://.*|\w+:/+[^/:]*:.*@.*|^.*password\s*=.*`)
	for _, arg := range args {
		if text := secret.FindString(arg); text != "" {
			const hidden = "[connection string]"
			message = strings.NewReplacer(text, hidden, strings.Trim(strconv.Quote(text), `"`), hidden).Replace(message)
		}
	}
	return message
}
