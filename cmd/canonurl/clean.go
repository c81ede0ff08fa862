package main

import "github.com/spf13/cobra"

func newCleanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clean [URL...]",
		Short: "Print each URL without trackers, session ids and redirect wrappers",
		Long: `Print the link to store, fetch or share, for each URL given or each line of standard input.
Everything else stays as it is written, and the key stays the same.
There is one line out for each line in, empty where the input is no URL.`,
		Example: `  canonurl clean 'https://Example.com/Post/?utm_source=tw&page=2#top'
  canonurl clean < links.txt`,
	}
	rules := addRulesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return filterLines(cmd, args, rules.AppendClean)
	}
	return cmd
}
