package postgres

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate"
)

// A plan says which rows get which keys. Rows are known by their hashes, which are unique.
// It has three steps, and no step gives a row a hash that another row has when that step begins.
type plan struct {
	Renewal
	// vacating gives stand-in keys to the rows whose hashes other rows need.
	vacating []move
	moves    []move
	// losers are the hashes of the rows to archive.
	losers [][]byte
}

// A move gives a key to the row that has the hash from.
type move struct {
	from []byte
	key  string
}

// columnsOf returns moves as arrays for SQL.
func columnsOf(moves []move) (from, to [][]byte, keys []string) {
	for _, m := range moves {
		from, to, keys = append(from, m.from), append(to, hashOf(m.key)), append(keys, m.key)
	}
	return from, to, keys
}

// A link is a row that is stale, or has the key that a stale one wants.
type link struct {
	id   int64 // 0 if the table has no order
	url  string
	hash []byte // as stored
	key  string // today's, or "" if url is no URL
}

func hashOf(key string) []byte {
	hash := canon.HashKey([]byte(key))
	return hash[:]
}

// plan reads the whole table once, and keeps only the rows that change.
func (r *renewer) plan(ctx context.Context) (plan, error) {
	links, err := r.readLinks(ctx, true, "url_hash IS NOT NULL")
	if err != nil {
		return plan{}, err
	}
	var wanted [][]byte
	for _, l := range links {
		wanted = append(wanted, hashOf(l.key))
	}
	holders, err := r.readLinks(ctx, false, "url_hash = ANY ($1)", wanted)
	if err != nil {
		return plan{}, err
	}
	links = append(holders, links...) // among rows in no order, the one that has the key keeps it
	slices.SortStableFunc(links, func(a, b link) int {
		if r.Keep == migrate.KeepLast {
			return cmp.Compare(b.id, a.id)
		}
		return cmp.Compare(a.id, b.id)
	})
	p := assignKeys(links, r.Keep != "")
	p.Table, p.Outcome, p.Archived = r.Table, migrate.Unchanged, len(p.losers)
	if p.Changed > 0 {
		if err := r.requireChildrenFollow(ctx); err != nil {
			return plan{}, err
		}
	}
	if p.Archived > 0 {
		if err := r.requireChildless(ctx); err != nil {
			return plan{}, err
		}
		p.Archive = r.sideTable("archive")[1]
	}
	if p.Changed+p.Archived > 0 || r.version != canon.Version {
		p.Outcome = migrate.Renewed
	}
	return p, nil
}

// assignKeys gives each key to the first of the links that want it.
func assignKeys(links []link, merge bool) plan {
	var p plan
	inUse, wanted, given := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, l := range links {
		inUse[string(l.hash)], wanted[string(hashOf(l.key))] = true, true
	}
	for _, l := range links {
		standIn := l.standIn(inUse)
		key := standIn
		switch {
		case l.key == "":
			p.Keyless++
		case !given[l.key]:
			key, given[l.key] = l.key, true
		case merge:
			p.losers = append(p.losers, hashOf(key))
		default:
			p.Held++
		}
		switch {
		case bytes.Equal(l.hash, hashOf(key)):
			continue
		case !wanted[string(l.hash)]:
			p.moves = append(p.moves, move{l.hash, key})
		case key == standIn:
			p.vacating = append(p.vacating, move{l.hash, standIn})
		default:
			p.vacating, p.moves = append(p.vacating, move{l.hash, standIn}), append(p.moves, move{hashOf(standIn), key})
		}
		p.Changed++
	}
	return p
}

// standIn reserves a key for l to be held under. No URL has such a key, so it takes no page's place.
// It is numbered if writers with different key formats have stored the same URL.
func (l link) standIn(inUse map[string]bool) string {
	key := "held:" + l.url
	for n := 2; inUse[string(hashOf(key))] && !bytes.Equal(l.hash, hashOf(key)); n++ {
		key = fmt.Sprintf("held:%d:%s", n, l.url)
	}
	inUse[string(hashOf(key))] = true
	return key
}

// readLinks returns those of the rows that meet a condition which are stale, or those which are not.
func (r *renewer) readLinks(ctx context.Context, stale bool, condition string, args ...any) ([]link, error) {
	id := "0"
	if slices.Contains([]string{"smallint", "integer", "bigint"}, r.writable("id")) {
		id = "coalesce(id, 0)"
	}
	var links []link
	var l link
	var key []byte
	rows, _ := r.conn.Query(ctx, "SELECT "+id+", url, url_hash FROM "+r.name()+" WHERE url IS NOT NULL AND "+condition, args...)
	_, err := pgx.ForEachRow(rows, []any{&l.id, &l.url, &l.hash}, func() error {
		var err error
		if key, err = r.rules.Append(key[:0], l.url); err != nil {
			key = key[:0] // no URL
		}
		if hash := canon.HashKey(key); stale != bytes.Equal(hash[:], l.hash) {
			l.key = string(key)
			links = append(links, l)
		}
		return nil
	})
	return links, err
}
