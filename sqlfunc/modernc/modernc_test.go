package modernc_test

import (
	"database/sql"
	"fmt"
	"log"
	"testing"

	"github.com/canonurl/canonurl/sqlfunc/internal/functest"
	"github.com/canonurl/canonurl/sqlfunc/modernc"
)

func TestFunctions(t *testing.T) {
	for range 2 {
		if err := modernc.Register(); err != nil {
			t.Fatal(err)
		}
	}
	functest.Run(t, "sqlite")
}

func BenchmarkScan(b *testing.B) {
	if err := modernc.Register(); err != nil {
		b.Fatal(err)
	}
	functest.Benchmark(b, "sqlite")
}

func ExampleRegister() {
	if err := modernc.Register(); err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var key string
	if err := db.QueryRow(`SELECT canonical_url(?)`, "https://Example.com/Post/?utm_source=tw").Scan(&key); err != nil {
		log.Fatal(err)
	}
	fmt.Println(key)
	// Output: https://example.com/Post
}
