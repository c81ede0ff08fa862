package recipes_test

import (
	"context"
	"fmt"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

type Link struct {
	ID     uint
	URL    string
	Title  string
	URLKey *string `gorm:"->;-:migration"` // GORM reads it, but neither writes nor creates it
}

// laterLink is Link in a later release. To make the title NOT NULL, GORM rebuilds the table.
type laterLink struct {
	Link
	Title string `gorm:"not null;default:''"`
}

func (laterLink) TableName() string { return "links" }

func Example_gorm() {
	ctx := context.Background()
	pool := must(sqlfunc.Open(":memory:"))
	defer pool.Close()
	db := must(gorm.Open(sqlite.New(sqlite.Config{Conn: pool.DB})))

	for _, model := range []any{&Link{}, &Link{}, &laterLink{}} { // three starts of the program
		check(db.AutoMigrate(model))
		report := must(migrate.Apply(ctx, pool, migrate.Key{Table: "links", Column: "url"}))

		result := db.Clauses(clause.OnConflict{DoNothing: true}).Create(&Link{URL: "https://Example.com/Post/?utm_source=tw"})
		check(result.Error)
		fmt.Printf("key: %s, new rows: %d\n", report.Outcome, result.RowsAffected)
	}

	var link Link
	check(db.First(&link, "url_key = canonical_url(?)", "https://example.com/Post#top").Error)
	link.Title = "A post"
	check(db.Save(&link).Error)
	fmt.Println(link.ID, *link.URLKey)
	// Output:
	// key: added, new rows: 1
	// key: unchanged, new rows: 0
	// key: renewed, new rows: 0
	// 1 https://example.com/Post
}

// keepStored makes a duplicate an update that changes nothing, so that SQLite returns a row for every link.
var keepStored = clause.OnConflict{
	Columns:   []clause.Column{{Name: "url_key"}},
	DoUpdates: clause.Assignments(map[string]any{"url": gorm.Expr("url")}),
}

func Example_gormBatch() {
	pool := must(sqlfunc.Open(":memory:"))
	defer pool.Close()
	db := must(gorm.Open(sqlite.New(sqlite.Config{Conn: pool.DB})))
	check(db.AutoMigrate(&Link{}))
	must(migrate.Apply(context.Background(), pool, migrate.Key{Table: "links", Column: "url"}))
	check(db.Create(&Link{URL: "https://example.com/old", Title: "Stored"}).Error)

	links := []Link{
		{URL: "https://example.com/a"}, {URL: "https://example.com/old/", Title: "Ignored"}, {URL: "no URL"},
		{URL: "https://example.com/a#top"}, {URL: "https://example.com/b"},
	}
	check(db.Clauses(keepStored).Create(&links).Error)
	for _, link := range links {
		var stored Link
		check(db.First(&stored, link.ID).Error)
		fmt.Printf("%s is stored as %s %q\n", link.URL, stored.URL, stored.Title)
	}
	// Output:
	// https://example.com/a is stored as https://example.com/a ""
	// https://example.com/old/ is stored as https://example.com/old "Stored"
	// no URL is stored as no URL ""
	// https://example.com/a#top is stored as https://example.com/a ""
	// https://example.com/b is stored as https://example.com/b ""
}
