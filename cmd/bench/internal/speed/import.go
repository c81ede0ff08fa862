package speed

import (
	"bufio"
	"database/sql"
	"errors"
	"os"

	"github.com/canonurl/canonurl/canon"
)

var importSection = section{
	name: "import", title: "Import, ns a link", inputs: stretchedCorpora,
	contenders: func(t *trial) ([]contender, error) {
		canonurl, all, err := t.commandAndLinks()
		if err != nil {
			return nil, err
		}
		half := len(t.urls) / 2
		firstHalf, err := t.file("first.txt", t.urls[:half])
		if err != nil {
			return nil, err
		}
		secondHalf, err := t.file("second.txt", t.urls[half:])
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, tool := range []struct {
			name string
			load func(database, links string) error
		}{
			{"canonurl import", func(database, links string) error { return command(canonurl, "import", database, links)() }},
			{"recipe", importWithRecipe},
		} {
			database, halfFull := t.path(tool.name+".db"), t.path(tool.name+", half.db")
			if err := tool.load(halfFull, firstHalf); err != nil {
				return nil, err
			}
			contenders = append(contenders, contender{
				name:    tool.name + ", into a new file",
				prepare: func() error { return os.RemoveAll(database) },
				run:     func() error { return tool.load(database, all) },
			}, contender{
				name: tool.name + ", the second half into the first", units: len(t.urls) - half,
				prepare: func() error { return copyFile(halfFull, database) },
				run:     func() error { return tool.load(database, secondHalf) },
			})
		}
		return contenders, nil
	},
	ratios: []ratio{
		{label: "recipe / import, into a new file", target: "≥ 2", of: "recipe, into a new file", to: "canonurl import, into a new file"},
		{
			label: "recipe / import, into a table that has rows", target: "≥ 2.5",
			of: "recipe, the second half into the first", to: "canonurl import, the second half into the first",
		},
	},
}

// importWithRecipe is a prepared loop. It has go-sqlite3's default journal and durability, as the command has.
func importWithRecipe(database, links string) error {
	file, err := os.Open(links)
	if err != nil {
		return err
	}
	defer file.Close()
	db, err := sql.Open(recipeDriver, database)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(keyedTable("recipe(url)")); err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, canon.MaxLength)
	err = insertAll(db, `INSERT OR IGNORE INTO links(url) VALUES (?)`, func(yield func(string) bool) {
		for lines.Scan() {
			if !yield(lines.Text()) {
				return
			}
		}
	})
	return errors.Join(err, lines.Err())
}
