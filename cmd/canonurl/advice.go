package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/pflag"

	"github.com/canonurl/canonurl/migrate"
)

var answerFlags = map[migrate.Field]string{
	migrate.FieldPer: "--per", migrate.FieldWhere: "--where", migrate.FieldAcross: "--across", migrate.FieldRefs: "--ref", migrate.FieldNotRefs: "--not-ref",
}

// advise rewords the errors of package migrate, which name Go fields, with flags and a command to paste.
func (f *keyFlags) advise(err error) error {
	if review, ok := errors.AsType[*migrate.ReviewError](err); ok {
		return f.adviseOnReview(review.Report, "nothing was changed")
	}
	// The last line of these two is the advice for Go.
	withoutAdvice := func(err error) string { return err.Error()[:strings.LastIndex(err.Error(), "\n")] }
	if duplicates, ok := errors.AsType[*migrate.DuplicatesError](err); ok {
		return errors.New(withoutAdvice(duplicates) + f.waysOut())
	}
	if conflicts, ok := errors.AsType[*migrate.ConflictError](err); ok {
		return fmt.Errorf("%s\nChange or delete the rows in their way, or restore the rest and leave these in the archive:\n  %s",
			withoutAdvice(conflicts), f.commandLine("undo", f.key, "--skip-conflicts"))
	}
	if taken, ok := errors.AsType[*migrate.ColumnTakenError](err); ok {
		return errors.New(strings.Replace(taken.Error(), "Key.KeyColumn", "--key-column", 1))
	}
	if _, ok := errors.AsType[browserFileError](err); ok {
		return fmt.Errorf("%w.\nTo merge its duplicates without a key, close the browser and run:\n  %s", err, f.commandLine("merge", keeping(f.key)))
	}
	return err
}

func keeping(key migrate.Key) migrate.Key {
	key.Keep = cmp.Or(key.Keep, migrate.KeepFirst)
	return key
}

// waysOut says what to do about duplicates.
func (f *keyFlags) waysOut() string {
	text := "\nTo merge them, choose the survivors with --keep:\n  " + f.commandLine(f.cmd.Name(), keeping(f.key))
	if f.cmd.Name() == "migrate" {
		text += "\nIf every row counts, as in a log of visits, --non-unique adds the key and merges nothing."
	}
	return text
}

func (f *keyFlags) adviseOnReview(r migrate.Report, result string) error {
	key, settled := f.key, true
	for _, q := range r.Questions {
		if settled = settled && len(q.Answers) > 0; len(q.Answers) > 0 {
			key = key.With(q.Answers[0])
		}
	}
	text := describeQuestions(r, result)
	merges := r.Duplicates > 0 && key.Keep == "" && f.cmd.Name() != "dupes"
	if merges {
		key = keeping(key)
		text += fmt.Sprintf("\nThe table has %s, which only --keep merges", plural(r.Duplicates, "duplicate"))
		if f.cmd.Name() == "migrate" {
			text += "; if every row counts, as in a log of visits, use --non-unique instead"
		}
		text += "."
	}
	if settled {
		text += "\nThis gives the first answer to each; read them before you run it:\n  " + f.commandLine(f.cmd.Name(), key)
	}
	return errors.New(text)
}

// describeQuestions lists a review's questions, each with the flags that settle it.
func describeQuestions(r migrate.Report, result string) string {
	text := fmt.Sprintf("%s.%s needs answers first, so %s", r.Table, r.Column, result)
	for _, q := range r.Questions {
		var answers []string
		for _, a := range q.Answers {
			answers = append(answers, answerFlags[a.Field]+" "+shellWords(a.Value))
		}
		if text += "\n- " + safeText(q.Text); len(answers) > 0 {
			text += "\n    " + safeText(strings.Join(answers, "  or  "))
		}
	}
	return text
}

// adviseOnKey is advise for another verb than migrate, which has tried to give a table of the database at path its key.
func adviseOnKey(err error, path string, key migrate.Key) error {
	f := &keyFlags{cmd: newMigrateCommand(), args: []string{path, key.Table, cmp.Or(key.Column, "url")}, key: key}
	return f.advise(err)
}

// commandLine returns the command that is running, under a verb and with the settings of key.
func (f *keyFlags) commandLine(verb string, key migrate.Key, more ...string) string {
	words := append([]string{"canonurl", verb}, f.args...)
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, "--"+flag, value)
		}
	}
	given := f.cmd.Flags()
	onlyMigrate := []string{"key-column", "pattern", "hash", "non-unique", "sql"}
	given.Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		switch {
		case slices.Contains([]string{"rules", "per", "where", "across", "ref", "not-ref", "keep"}, flag.Name):
		case verb == "merge" && slices.Contains(onlyMigrate, flag.Name):
		case isList:
			add(flag.Name, list.GetSlice()...)
		case flag.Value.Type() == "bool":
			words = append(words, strings.TrimSuffix("--"+flag.Name+"="+flag.Value.String(), "=true"))
		default:
			add(flag.Name, flag.Value.String())
		}
	})
	if verb == "undo" {
		return shellWords(append(words, more...)...)
	}
	if given.Changed("rules") || key.Rules != "" && key.Rules != "default" {
		add("rules", key.Rules)
	}
	if given.Changed("per") || len(key.Per) > 0 {
		add("per", strings.Join(key.Per, ","))
	}
	if given.Changed("where") || key.Where != "" {
		add("where", key.Where)
	}
	add("across", key.Across...)
	add("ref", key.Refs...)
	add("not-ref", key.NotRefs...)
	if key.Keep != "" {
		add("keep", string(key.Keep))
	}
	return shellWords(append(words, more...)...)
}

// shellWords quotes words for this system's shell.
func shellWords(words ...string) string {
	quote := posixWord
	if runtime.GOOS == "windows" {
		quote = windowsWord
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// posixWord prefers double quotes, where those are safe, for SQL with strings in it.
func posixWord(word string) string {
	if strings.Contains(word, "'") && !strings.ContainsAny(word, "\"$`\\!") {
		return `"` + word + `"`
	}
	return shellescape.Quote(word)
}

// windowsWord quotes a word for both cmd.exe and PowerShell, or for PowerShell alone where no spelling suits both.
func windowsWord(word string) string {
	switch {
	case regexp.MustCompile(`^[\w.:/\\=-]+$`).MatchString(word):
		return word
	case !strings.ContainsAny(word, "\"$%`") && !strings.HasSuffix(word, `\`):
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", "''") + "'"
}
