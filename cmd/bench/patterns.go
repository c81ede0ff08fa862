package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/bench/internal/grouping"
	"github.com/canonurl/canonurl/cmd/bench/internal/markdown"
)

func patternsCommand() *cobra.Command {
	var templates string
	command := &cobra.Command{
		Use:   "patterns FILE...",
		Short: "Score the grouping of URLs by route beside grafana/clusterurl",
		Long: "Each line of a file is a URL, a tab and its true template, such as /users/{name}.\n" +
			"With --templates it is only a URL, and takes its template from that file.\n" +
			"Precision and recall are B-cubed; the last figure is the share of the templates' literal segments that stay.",
		Example: "  go run -tags sqlite_fts5 . patterns $CANONURL_DATA/routes-*.tsv\n" +
			"  go run -tags sqlite_fts5 . patterns --templates testdata/website-templates.txt $CANONURL_DATA/urls-reddit.txt",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			read := grouping.Read
			if templates != "" {
				read = func(file string) ([]grouping.Request, error) { return grouping.Label(file, templates) }
			}
			rows := [][]string{{"file", "requests", "tool", "precision", "recall", "literals kept"}}
			for _, file := range files {
				requests, err := read(file)
				if err != nil {
					return err
				}
				scores, err := grouping.Compare(requests)
				if err != nil {
					return err
				}
				for _, s := range scores {
					rows = append(rows, []string{
						filepath.Base(file), fmt.Sprint(len(requests)), s.Tool,
						fmt.Sprintf("%.4f", s.Precision), fmt.Sprintf("%.4f", s.Recall), fmt.Sprintf("%.2f%%", 100*s.LiteralsKept),
					})
				}
			}
			return markdown.Table(command.OutOrStdout(), rows)
		},
	}
	command.Flags().StringVar(&templates, "templates", "", "file of hosts' templates with which to label plain lists of URLs")
	return command
}
