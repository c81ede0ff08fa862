package ncruces_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"

	"github.com/canonurl/canonurl/sqlfunc/internal/functest"
	"github.com/canonurl/canonurl/sqlfunc/ncruces"
)

func TestFunctions(t *testing.T) {
	sqlite3.AutoExtension(ncruces.Register)
	functest.Run(t, "sqlite3")
}

func BenchmarkScan(b *testing.B) {
	sqlite3.AutoExtension(ncruces.Register)
	functest.Benchmark(b, "sqlite3")
}

func ExampleRegister() {
	db, err := driver.Open(":memory:", ncruces.Register)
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
