package canon_test

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/canonurl/canonurl/canon"
)

// The golden keys cannot show a new tracker, host or word. So the data itself is frozen: the site files, and every
// table, constant and word in the source of canon. It is read from the source, so that a new table needs no registering.
func TestGoldenData(t *testing.T) {
	got := frozenData(t)
	want := goldenFile(t, "data", func() []string { return got })
	for _, change := range []struct {
		what     string
		from, to []string
	}{{"new", got, want}, {"gone", want, got}} {
		for _, line := range change.from {
			if _, found := slices.BinarySearch(change.to, line); !found {
				t.Errorf("the data of key format %d changed; %s: %s", canon.Version, change.what, line)
			}
		}
	}
}

// frozenData returns sorted lines of a name and a digest.
func frozenData(t *testing.T) []string {
	lines := []string{"results on mutated URLs\t" + digest(mutatedResults(t))}
	for name, spec := range siteFiles(t) {
		for host, entry := range spec.Hosts {
			entry.Exact = true
			spec.Hosts[host] = entry
		}
		rules, err := spec.Compile() // whose normal form has no notes, examples or layout
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, "sites/"+path.Base(strings.ReplaceAll(name, `\`, "/"))+"\t"+digest([]string{rules.String()}))
	}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == "learn" || name == "sites" || entry.Name() == "gen" || entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			lines = append(lines, frozenSource(t, name)...)
		case slices.Contains([]string{".bin", ".txt", ".tsv", ".json"}, path.Ext(name)):
			data, err := os.ReadFile(name)
			lines = append(lines, name+"\t"+digest([]string{string(data)}))
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// mutatedResults shows changes in the logic, such as a threshold, that the golden keys miss.
func mutatedResults(t *testing.T) (results []string) {
	profiles, golden, random := newLaws(t).profiles, goldenKeys(t), rand.New(rand.NewPCG(3, 3))
	for range 20_000 {
		raw, _, _ := strings.Cut(golden[random.IntN(len(golden))], "\t")
		results = append(results, goldenLine(profiles, mutate(random, raw)))
	}
	return results
}

// frozenSource has a line for each variable or constant of the package that holds literals,
// and for each function that holds words.
func frozenSource(t *testing.T, name string) (lines []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			if values := literalsIn(node); len(values) > 0 {
				lines = append(lines, fmt.Sprintf("%s.%s\t%s", file.Name, node.Names[0], digest(values)))
			}
			return false
		case *ast.FuncDecl:
			if words := wordsIn(node); len(words) > 0 {
				lines = append(lines, fmt.Sprintf("%s.%s()\t%s", file.Name, node.Name, digest(words)))
			}
			return false
		}
		return true
	})
	return lines
}

// messageFunctions take text that is no part of any key.
var messageFunctions = []string{"New", "Errorf", "Sprintf", "panic", "note", "noteChange", "leaveAlone"}

// literalsIn returns the literals under node as they are written, but for the layout of white space in them.
func literalsIn(node ast.Node) (values []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			values = append(values, strings.Join(strings.Fields(node.Value), " "))
		case *ast.CallExpr:
			function := node.Fun
			if selector, ok := function.(*ast.SelectorExpr); ok {
				function = selector.Sel
			}
			return !slices.Contains(messageFunctions, fmt.Sprint(function))
		}
		return true
	})
	return values
}

func wordsIn(function *ast.FuncDecl) []string {
	words := map[string]bool{}
	for _, literal := range literalsIn(function) {
		if text, err := strconv.Unquote(literal); err == nil && strings.ContainsFunc(text, unicode.IsLetter) {
			words[literal] = true
		}
	}
	return slices.Sorted(maps.Keys(words))
}

func digest(values []string) string {
	sum := sha256.Sum256([]byte(strings.Join(values, "\n")))
	return fmt.Sprintf("%x", sum[:8])
}
