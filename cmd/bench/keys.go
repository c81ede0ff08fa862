package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/bench/internal/markdown"
	"github.com/canonurl/canonurl/cmd/bench/internal/merges"
	"github.com/canonurl/canonurl/cmd/bench/internal/speed"
)

type keyTool struct {
	name string
	key  func(string) string
}

func keyTools() ([]keyTool, error) {
	tools := []keyTool{{"recipe", speed.Recipe}, {"purell", merges.Purell}}
	for _, profile := range []string{"strict", "default", "loose"} {
		rules, err := canon.ParseRules(profile)
		if err != nil {
			return nil, err
		}
		tools = append(tools, keyTool{"canonurl " + profile, keyFunc(rules)})
	}
	return tools, nil
}

func keyFunc(rules *canon.Rules) func(string) string {
	return func(raw string) string {
		key, _ := rules.URL(raw)
		return key
	}
}

func readLines(name string) ([]string, error) {
	data, err := os.ReadFile(name)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), err
}

func readDistinct(name string) ([]string, error) {
	urls, err := readLines(name)
	slices.Sort(urls)
	return slices.Compact(urls), err
}

func keysCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "keys PAIRS URLS",
		Short:   "Score keys beside peers: on labelled pairs, and by the merges in a file of URLs",
		Long:    "After a header, each line of PAIRS is \"same\" or \"different\" and two URLs, between tabs.",
		Example: "  go run -tags sqlite_fts5 . keys ../../testdata/pairs.tsv $CANONURL_DATA/urls-reddit.txt",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, files []string) error {
			pairs, err := readLines(files[0])
			if err != nil {
				return err
			}
			urls, err := readDistinct(files[1])
			if err != nil {
				return err
			}
			tools, err := keyTools()
			if err != nil {
				return err
			}
			rows := [][]string{{"tool", "duplicates caught", "false merges", fmt.Sprint("merges in ", len(urls), " distinct URLs")}}
			for _, tool := range tools {
				total, merged := map[string]int{}, map[string]int{}
				for _, line := range pairs {
					if fields := strings.Split(line, "\t"); len(fields) >= 3 {
						total[fields[0]]++
						merged[fields[0]] += len(merges.Find(fields[1:3], tool.key))
					}
				}
				share := func(verdict string) string { return fmt.Sprint(merged[verdict], " of ", total[verdict]) }
				rows = append(rows, []string{tool.name, share("same"), share("different"), fmt.Sprint(len(merges.Find(urls, tool.key)))})
			}
			return markdown.Table(command.OutOrStdout(), rows)
		},
	}
}

func auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "audit URLS",
		Short:   "Print the merges in a file of URLs by the rule that caused them, to read for false ones",
		Example: "  go run -tags sqlite_fts5 . audit $CANONURL_DATA/urls-reddit.txt",
		Args:    cobra.ExactArgs(1),
	}
	spec := command.Flags().String("rules", "default", "a profile's name or a JSON object")
	sample := command.Flags().Int("sample", 10, "merges to print for each rule")
	command.RunE = func(command *cobra.Command, files []string) error {
		rules, err := canon.ParseRules(*spec)
		if err != nil {
			return err
		}
		urls, err := readDistinct(files[0])
		if err != nil {
			return err
		}
		byRule := merges.ByRule(merges.Find(urls, keyFunc(rules)), rules)
		for _, rule := range slices.Sorted(maps.Keys(byRule)) {
			found := byRule[rule]
			fmt.Fprintf(command.OutOrStdout(), "%s: %d\n", rule, len(found))
			shown := min(*sample, len(found))
			for i := range shown {
				merge := found[i*len(found)/shown]
				fmt.Fprintf(command.OutOrStdout(), "  %q\n    %q\n", merge.Kept, merge.Merged)
			}
		}
		return nil
	}
	return command
}
