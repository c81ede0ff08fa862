package sqlfunc

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const defaultLockWait = 30 * time.Second

// dataSource is a user's DSN with this driver's defaults.
type dataSource struct {
	dsn      string
	inMemory bool
	lockWait time.Duration // how long a statement may wait for a lock
}

func nameOf(dsn string) string {
	name, _, _ := strings.Cut(dsn, "?")
	return name
}

func parseDSN(dsn string) (dataSource, error) {
	name, query, _ := strings.Cut(dsn, "?")
	options, err := url.ParseQuery(query)
	if err != nil {
		return dataSource{}, fmt.Errorf("bad options after the ?: %w", err)
	}
	source := dataSource{lockWait: defaultLockWait}

	// The user's options keep their spelling, since SQLite and go-sqlite3 decode them differently.
	pairs := strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	// Connections that share a cache fail on each other's locks at once, and never wait.
	pairs = slices.DeleteFunc(pairs, func(pair string) bool { return pair == "cache=shared" })
	if identity, ok := memoryIdentity(name, options); ok {
		source.inMemory = true
		name = "file:" + memoryPrefix + identity
		pairs = append(slices.DeleteFunc(pairs, choosesStorage), "vfs="+memoryVFS)
	}
	if timeout := cmp.Or(options.Get("_timeout"), options.Get("_busy_timeout")); timeout != "" {
		milliseconds, err := strconv.ParseInt(timeout, 10, 32)
		if err != nil {
			return dataSource{}, fmt.Errorf("_busy_timeout is %q, not a number of milliseconds", timeout)
		}
		source.lockWait = time.Duration(milliseconds) * time.Millisecond
	}
	// go-sqlite3 must not wait by itself while it connects, since it would ignore the context.
	pairs = append(slices.DeleteFunc(pairs, setsTimeout), "_busy_timeout=1")
	// A deferred transaction that reads and then writes fails at once if another has written meanwhile.
	if !options.Has("_txlock") && !isTrue(options.Get("_query_only")) {
		pairs = append(pairs, "_txlock=immediate")
	}
	source.dsn = name + "?" + strings.Join(pairs, "&")
	return source, nil
}

// memoryIdentity reports whether the DSN names a database with no file, and what to call it. Pools get the
// same identity only where SQLite would share the database between them.
func memoryIdentity(name string, options url.Values) (identity string, ok bool) {
	path, isURI := strings.CutPrefix(name, "file:")
	if decoded, err := url.PathUnescape(path); isURI && err == nil {
		path = decoded
	}
	memdb := options.Get("vfs") == "memdb"
	if path != "" && path != ":memory:" && !memdb && (!isURI || options.Get("mode") != "memory") {
		return "", false
	}
	if (isURI && path != "" && options.Get("cache") == "shared") || (memdb && strings.HasPrefix(path, "/")) {
		return hex.EncodeToString([]byte(path)), true
	}
	return rand.Text(), true
}

func choosesStorage(pair string) bool {
	return pair == "mode=memory" || strings.HasPrefix(pair, "vfs=")
}

func setsTimeout(pair string) bool {
	return strings.HasPrefix(pair, "_timeout=") || strings.HasPrefix(pair, "_busy_timeout=")
}

func isTrue(option string) bool {
	return slices.Contains([]string{"1", "yes", "true", "on"}, strings.ToLower(option))
}
