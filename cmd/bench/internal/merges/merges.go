// Package merges finds which URLs a key function merges, and which rules are to blame.
package merges

import (
	"github.com/PuerkitoBio/purell"

	"github.com/canonurl/canonurl/canon"
)

// Purell is the key that purell gives with the flags that it calls usually safe, sorting and without fragments.
func Purell(raw string) string {
	key, _ := purell.NormalizeURLString(raw, purell.FlagsUsuallySafeGreedy|purell.FlagRemoveFragment|purell.FlagSortQuery)
	return key
}

// Merge is a URL that a unique key would turn away, and the earlier one that it equals.
type Merge struct {
	Kept, Merged string
}

// Find returns the merges among urls, which are distinct. An empty key equals nothing.
func Find(urls []string, key func(string) string) []Merge {
	var merges []Merge
	first := map[string]string{}
	for _, url := range urls {
		k := key(url)
		if kept, seen := first[k]; seen {
			merges = append(merges, Merge{kept, url})
		} else if k != "" {
			first[k] = url
		}
	}
	return merges
}

// ByRule lists each merge under every rule that treated its two URLs differently.
func ByRule(merges []Merge, rules *canon.Rules) map[string][]Merge {
	byRule := map[string][]Merge{}
	for _, merge := range merges {
		balance := map[canon.Step]int{}
		for _, step := range rules.Explain(merge.Kept).Steps {
			balance[step]++
		}
		for _, step := range rules.Explain(merge.Merged).Steps {
			balance[step]--
		}
		listed := map[string]bool{}
		for step, difference := range balance {
			if difference != 0 && !listed[step.Rule] {
				listed[step.Rule] = true
				byRule[step.Rule] = append(byRule[step.Rule], merge)
			}
		}
	}
	return byRule
}
