package migrate

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/txn"
)

var shellSafe = regexp.MustCompile(`^[\w.,=/-]+$`)

// fileName names the database in a command.
func fileName(s *txn.Session) string {
	return cmp.Or(s.Text("SELECT file FROM pragma_database_list WHERE name = 'main'"), "DB")
}

// command returns the command line that asks for k, for use as a remedy. The
// command takes what it is not told from old, the key that the table has.
func (k Key) command(file string, old Key) string {
	words := []string{"canonurl", "migrate", file, k.Table, k.Column}
	flag := func(wanted bool, more ...string) {
		if wanted {
			words = append(words, more...)
		}
	}
	flag(k.KeyColumn != k.defaultColumn(), "--key-column", k.KeyColumn)
	flag(k.Kind != Text, "--"+string(k.Kind))
	flag(k.Kind == Text && old.Kind == Hash, "--hash=false")
	flag(k.NonUnique && k.Kind != Pattern, "--non-unique")
	flag(k.Rules != defaultRules || cmp.Or(old.Rules, defaultRules) != defaultRules, "--rules", k.Rules)
	flag(len(k.Per)+len(old.Per) > 0, "--per", strings.Join(k.Per, ","))
	flag(k.Where+old.Where != "", "--where", k.Where)
	for _, ref := range k.Refs {
		flag(true, "--ref", ref)
	}
	flag(k.Keep != "", "--keep", string(k.Keep))
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (k Key) merging() Key {
	k.Keep = KeepFirst
	return k
}
